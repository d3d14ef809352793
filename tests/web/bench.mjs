// The browser's rows of `make bench`. Any arguments are further scripts to time as scenes.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { Browser, build, folder, repository, until } from "./chromium.mjs";

const median = (times) => times.sort((one, other) => one - other)[times.length >> 1];
const thrice = (measure) => median([0, 1, 2].map(measure));
const timed = (action) => () => {
  const start = performance.now();
  action();
  return performance.now() - start;
};
const entries = (inner, pattern) => fs.globSync(path.join(repository, inner, pattern)).sort();

/** Notes when each frame is shown. */
const WATCHER = `shown = []; const put = CanvasRenderingContext2D.prototype.putImageData;
CanvasRenderingContext2D.prototype.putImageData = function (...given) { put.apply(this, given); shown.push(performance.now()); };`;

const browser = new Browser();
async function watch(page, milliseconds) {
  const tab = await browser.open(`file://${page}`, { prelude: WATCHER, width: 1280, height: 720 });
  await until("a frame is shown", () => tab.evaluate("shown.length").catch(() => 0));
  await sleep(milliseconds);
  const shown = await tab.evaluate("shown");
  await tab.send("Page.close");
  return shown;
}

const platformer = () => build(path.join(repository, "examples/platformer/main.gpl"), "platformer.html");
console.log(`\nthe platformer's page: built in ${thrice(timed(platformer)).toFixed(0)} ms`);
console.log(`  ${(gzipSync(fs.readFileSync(platformer())).length / 1e6).toFixed(2)} MB gzipped`);
const starts = [];
while (starts.length < 5) starts.push((await watch(platformer(), 0))[0]);
console.log(`  first frame after ${median(starts).toFixed(0)} ms`);

for (const scene of [...entries("tests/bench/scenes", "*/main.gpl"), ...process.argv.slice(2)]) {
  // Its files may lie in the folder above its own.
  fs.cpSync(path.dirname(path.dirname(scene)), path.join(folder, "scenes"), { recursive: true });
  const copy = path.join(folder, "scenes", ...scene.split(path.sep).slice(-2));
  fs.appendFileSync(copy, "int tick_rate = 60;");
  const shown = await watch(build(copy, "scene.html"), 4000);
  const late = shown.filter((time) => time > shown.at(-1) - 2000);
  console.log(`${path.basename(path.dirname(scene)).padEnd(12)}${(late.length / 2).toFixed(0).padStart(4)} frames a second`);
}
await browser.close();

const shares = entries("tests/bench", "{programs,kernels}/*.gpl").map((script) => {
  const [native, page] = [build(script, "native", "linux"), build(script, "script.html")];
  const natively = thrice(timed(() => execFileSync(native, ["--headless"])));
  const underNode = () => execFileSync("node", [path.join(import.meta.dirname, "headless.mjs"), page], { env: { ...process.env, TIMED: "1" } });
  const share = natively / thrice(() => Number(`${underNode()}`.match(/milliseconds (.*)/)[1]));
  console.log(`${path.basename(script, ".gpl").padEnd(12)}${share.toFixed(2).padStart(6)}x its native speed`);
  return share;
});
const mean = Math.exp(shares.reduce((sum, share) => sum + Math.log(share), 0) / shares.length);
console.log(`geometric mean ${mean.toFixed(2)}x, worst ${Math.min(...shares).toFixed(2)}x`);
