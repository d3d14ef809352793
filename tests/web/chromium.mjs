// Builds pages, and drives Chromium by its DevTools protocol over a pipe.
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const repository = path.resolve(import.meta.dirname, "../..");
export const gplc = process.env.GPLC ?? path.join(repository, "target/release/gplc");
export const folder = fs.mkdtempSync(path.join(os.tmpdir(), "gplc-web-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

/** Returns the path of the result. */
export function build(script, name, target = "web") {
  execFileSync(gplc, [script, "--target", target, "-o", path.join(folder, name)]);
  return path.join(folder, name);
}

export function buildText(text, name, target) {
  fs.writeFileSync(path.join(folder, "game.gpl"), text);
  return build(path.join(folder, "game.gpl"), name, target);
}

export async function until(what, check) {
  for (const deadline = Date.now() + 60000; Date.now() < deadline; await sleep(20)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`gave up waiting until ${what}`);
}

export class Browser {
  #answers = new Map();
  #listeners = new Map();

  constructor() {
    const flags = `--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run --disable-background-networking
      --disable-component-update --disable-sync --disable-site-isolation-trials --disable-features=IsolateSandboxedIframes`.split(/\s+/);
    flags.push(`--user-data-dir=${fs.mkdtempSync(path.join(folder, "profile-"))}`);
    if (process.getuid() === 0) flags.push("--no-sandbox");
    this.process = spawn(process.env.CHROMIUM ?? "chromium", flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
    let unread = "";
    this.process.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (unread + text).split("\0");
      unread = messages.pop();
      for (const message of messages.map((one) => JSON.parse(one)))
        (message.id ? this.#answers.get(message.id) : this.#listeners.get(message.sessionId))?.(message);
    });
  }

  send(method, params = {}, sessionId) {
    const id = this.#answers.size + 1;
    this.process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    return new Promise((resolve, reject) =>
      this.#answers.set(id, ({ result, error }) => (error ? reject(new Error(`${method}: ${error.message}`)) : resolve(result))),
    );
  }

  /** `prelude` runs in each frame before the page's own scripts do. */
  async open(url, { prelude = "", width = 800, height = 600 } = {}) {
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await this.send("Target.attachToTarget", { targetId, flatten: true });
    const tab = new Tab((method, params) => this.send(method, params, sessionId));
    this.#listeners.set(sessionId, (message) => tab.hear(message));
    for (const domain of ["Page", "Runtime", "Network"]) await tab.send(`${domain}.enable`);
    await tab.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
    await tab.send("Page.addScriptToEvaluateOnNewDocument", { source: prelude });
    await tab.send("Page.navigate", { url });
    return tab;
  }

  async close() {
    await this.send("Browser.close");
    await until("the browser has ended", () => this.process.exitCode !== null);
  }
}

class Tab {
  /** What has been written to the console, and any uncaught errors. */
  lines = [];
  requests = [];
  /** The innermost frame's. */
  #contextId;

  constructor(send) {
    this.send = send;
  }

  hear({ method, params }) {
    if (method === "Runtime.consoleAPICalled") this.lines.push(`${params.args.at(-1).value}`.replace(/^print\[\d+\]: /, ""));
    if (method === "Runtime.exceptionThrown") this.lines.push(`uncaught ${params.exceptionDetails.exception?.description}`);
    if (method === "Runtime.executionContextCreated") this.#contextId = params.context.id;
    if (method === "Network.requestWillBeSent" && !params.request.url.startsWith("data:")) this.requests.push(params.request.url);
  }

  async evaluate(expression) {
    const asked = { expression, contextId: this.#contextId, returnByValue: true, awaitPromise: true };
    return (await this.send("Runtime.evaluate", asked)).result.value;
  }

  /** Waits for a line that has these words, and forgets all up to it. */
  async line(words) {
    const position = () => this.lines.findIndex((line) => line.includes(words));
    await until(`"${words}" is printed`, () => position() >= 0).catch((error) => {
      throw new Error(`${error.message}, after ${JSON.stringify(this.lines)}`);
    });
    return this.lines.splice(0, position() + 1).at(-1);
  }

  async key(code, key, windowsVirtualKeyCode, modifiers = 0) {
    for (const type of ["keyDown", "keyUp"]) await this.send("Input.dispatchKeyEvent", { type, code, key, windowsVirtualKeyCode, modifiers });
  }

  async click(x, y) {
    for (const type of ["mouseMoved", "mousePressed", "mouseReleased"])
      await this.send("Input.dispatchMouseEvent", { type, x, y, button: type === "mouseMoved" ? "none" : "left", clickCount: 1 });
  }

  async touch(x, y) {
    await this.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
    await this.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  /** The colour of a pixel of the game's canvas, as `RRGGBB`. */
  pixel(x, y) {
    return this.evaluate(`document.querySelector("canvas").getContext("2d").getImageData(${x}, ${y}, 1, 1).data.slice(0, 3)
      .reduce((digits, channel) => digits + channel.toString(16).padStart(2, "0"), "")`);
  }
}
