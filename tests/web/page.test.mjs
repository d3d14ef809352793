// Plays games in Chromium.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Browser, build, buildText, folder, gplc, repository, until } from "./chromium.mjs";

const GAME = `import graphics; import input; import saves; import sound;
string game_name = "web test"; string window_title = "</title><b>&amp;";
int window_width = 200; int window_height = 100; int window_y_down = 1; int tick_rate = 50;
stored int visits; int presses;
rectangle mark(x = -50, red = 0, green = 1);
initialization { print("visit " + (visits + 1)); visits++; }
on leftmouse_down { mark.x = mouse_x; mark.y = mouse_y; print(\`click {mouse_x} {mouse_y}\`); }
on space_down { presses++; print("space " + presses); }
on text_typed { print("typed " + typed()); }
on mouse_wheel { print("wheel " + wheel()); }
on pad_a_down { print(\`pad {pad_player()}\`); }
on bkey { beep(441, 60, WAVE_SINE); }
on skey { save("slot"); }
on rkey { restore("slot"); }
on tkey { print("tick " + ticks()); }
on xkey { while (true) presses++; }
int deeper(int depth) { return deeper(depth + 1) + presses; }
on dkey { print(deeper(0)); }
on saved { print("saved"); }
on restored { print("restored " + presses); }
on save_failed { print("failed " + save_error()); }`;

/** Keeps what the page sends to the speaker. */
const LISTENER = `heard = []; const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when) { heard.push(...this.buffer.getChannelData(0)); start.call(this, when); };`;

const page = buildText(GAME, "game.html");
const browser = new Browser();
after(() => browser.close());

const letter = (tab, key) => tab.key(`Key${key.toUpperCase()}`, key, key.toUpperCase().charCodeAt(0));

async function opened(url, prelude) {
  const tab = await browser.open(url, { prelude });
  await tab.line("visit");
  await until("a frame is shown", async () => (await tab.pixel(0, 0)) === "ffffff");
  return tab;
}

/** The game is four times its size, between borders 100 high. */
async function play(url) {
  const tab = await opened(url, LISTENER);
  await tab.click(41, 181);
  await tab.line("click 10 20");
  await tab.touch(401, 301);
  await tab.line("click 100 50");
  await until("the mark has moved", async () => (await tab.pixel(105, 55)) === "00ff00");
  assert.equal(await tab.pixel(15, 25), "ffffff");
  await tab.key("Space", " ", 32);
  await tab.line("space 1");
  await tab.key("Digit2", "é", 50);
  await tab.line("typed é");
  await tab.send("Input.dispatchMouseEvent", { type: "mouseWheel", x: 50, y: 200, deltaX: 0, deltaY: -100 });
  await tab.line("wheel 1");
  assert.equal(await tab.evaluate("document.title + document.querySelectorAll('b').length"), "</title><b>&amp;0");

  await letter(tab, "b");
  await until("the beep is heard", () => tab.evaluate("heard.filter(Boolean).length > 9000"));
  const samples = await tab.evaluate("heard.slice(heard.findIndex(Boolean) - 1).slice(1000, 8000)");
  assert.ok(samples.every((sample, frame) => Math.abs(sample - 0.2 * Math.sin((2 * Math.PI * frame) / 100)) < 0.002));

  await letter(tab, "s");
  await tab.line("saved");
  await tab.send("Page.reload");
  await tab.line("visit 2");
  await tab.click(41, 181);
  await letter(tab, "r");
  await tab.line("restored 1");
  assert.equal(await tab.evaluate("scrollY + (parent === self ? 0 : 1000)"), url.startsWith("file:") ? 0 : 1000);
  return tab;
}

test("a game plays from a file, and asks for nothing", async () => {
  const tab = await play(`file://${page}`);
  assert.deepEqual([...new Set(tab.requests)], [`file://${page}`]);
});

test("a game that gplc serves plays in another site's frame", async (context) => {
  fs.writeFileSync(path.join(folder, "game.gpl"), GAME);
  const server = spawn(gplc, ["run", "--target", "web", path.join(folder, "game.gpl")], { env: { PATH: "" } });
  context.after(() => server.kill());
  const [link] = `${(await once(server.stdout, "data"))[0]}`.match(/http:\/\/127\.0\.0\.1:\d+\//);
  const frame = `<body style="margin: 0; height: 5000px"><iframe src="${link}" width="800" height="600" style="border: 0"></iframe>`;
  const site = http.createServer((_, response) => response.setHeader("Content-Type", "text/html").end(frame)).listen(0, "127.0.0.1");
  context.after(() => site.close().closeAllConnections());
  await once(site, "listening");
  const tab = await play(`http://localhost:${site.address().port}/`);
  assert.equal((await tab.send("Page.getLayoutMetrics")).cssVisualViewport.pageY, 0, "space has scrolled the site");
  const [stranger] = await once(http.get(link, { headers: { Host: "example.org" } }), "response");
  assert.equal(stranger.resume().statusCode, 404);
});

test("a native save opens", async () => {
  const [input, data] = ["keys.txt", "data"].map((name) => path.join(folder, name));
  fs.writeFileSync(input, "1 key space\n2 key space\n3 key space\n4 key s\n");
  execFileSync(buildText(GAME, "native", "linux"), ["--headless", "--frames=9", "--input", input, "--data-dir", data]);
  const save = fs.readdirSync(data, { recursive: true }).find((name) => name.endsWith(".save"));
  const tab = await opened(`file://${page}`, `localStorage.setItem("gplc/${save}", "${fs.readFileSync(path.join(data, save), "base64")}")`);
  await letter(tab, "r");
  await tab.line("restored 3");
});

test("a game is told when storage is full or blocked", async () => {
  const fill = `localStorage.clear(); let filler = "";
    for (let size = 1 << 23; size >= 1; size >>= 1) try { localStorage.filler = filler + "x".repeat(size); filler = localStorage.filler; } catch {}`;
  const full = await opened(`file://${page}`, fill);
  await letter(full, "s");
  assert.match(await full.line("failed"), /quota/);
  await full.evaluate("localStorage.clear()");

  const outer = path.join(folder, "sandbox.html");
  fs.writeFileSync(outer, `<iframe sandbox="allow-scripts" src="game.html" width="700" height="500"></iframe>`);
  const blocked = await opened(`file://${outer}`);
  await blocked.click(300, 300);
  await letter(blocked, "s");
  assert.match(await blocked.line("failed"), /sandbox/);
});

test("it ticks by the clock, takes gamepads, and fills the screen", async () => {
  const tab = await opened(`file://${page}`, "pads = []; navigator.getGamepads = () => pads;");
  const look = async () => (await letter(tab, "t"), [(await tab.line("tick")).slice(5), performance.now()]);
  const [ticksBefore, before] = await look();
  await sleep(2000);
  const [ticks, now] = await look();
  assert.ok(ticks - ticksBefore > 0 && ticks - ticksBefore < (now - before) / 20 + 15, `${ticks - ticksBefore} ticks`);
  await tab.evaluate("pads = [null, { buttons: [{ value: 1 }], axes: [0, 0] }]");
  await tab.line("pad 2");
  await tab.key("Enter", "Enter", 13, 1);
  await until("it fills the screen", () => tab.evaluate("document.fullscreenElement !== null"));
});

test("a runaway recursion and a stuck game end with a message", async () => {
  const deep = await opened(`file://${page}`);
  await letter(deep, "d");
  assert.match(await deep.line("error"), /game.gpl:\d+:\d+: error: `deeper` recurses more than 5000 calls deep/);
  const stuck = await opened(`file://${page}`);
  await letter(stuck, "x");
  await stuck.line("stopped while stuck");
  await until("the page says so", () => stuck.evaluate("document.body.innerText.includes('stuck')"));
});

test("each example shows its picture", async () => {
  for (const name of fs.readdirSync(path.join(repository, "examples"))) {
    const tab = await browser.open(`file://${build(path.join(repository, "examples", name, "main.gpl"), `${name}.html`)}`);
    const colours = `{ const canvas = document.querySelector("canvas");
      new Set(new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer)).size }`;
    await until(`${name} is drawn`, async () => (await tab.evaluate(colours).catch(() => 0)) > 2);
    assert.deepEqual(tab.lines.filter((line) => /^uncaught|error/.test(line)), []);
    if (process.env.SCREENSHOTS) {
      await sleep(700);
      fs.writeFileSync(path.join(process.env.SCREENSHOTS, `${name}.png`), (await tab.send("Page.captureScreenshot")).data, "base64");
    }
    await tab.send("Page.close");
  }
});

test("a page prints its notices", async () => {
  const tab = await browser.open(`file://${page}#licenses`);
  assert.match(await tab.line("made with gplc"), /The fonts[^]*symphonia/);
});

test("an archive has the page as its index", () => {
  const archive = buildText(GAME, "game.zip");
  execFileSync("python3", ["-m", "zipfile", "-e", archive, folder]);
  assert.ok(fs.readFileSync(path.join(folder, "index.html")).equals(fs.readFileSync(page)));
});
