// Plays a game's page under Node.js, as its executable would play with `--headless`: `node headless.mjs PAGE FLAGS...`
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";

const kinds = {
  boolean: "headless stdin transcript profile",
  string: "seed frames input record screenshot dump-pixels dump-sound data-dir restore save language error-format dump-symbols",
};
const options = Object.entries(kinds).flatMap(([type, names]) =>
  names.split(" ").map((name) => [name, { type, multiple: name === "dump-symbols" }]),
);
const { values, positionals } = parseArgs({ options: Object.fromEntries(options), allowPositionals: true });
const flags = Object.entries(values).map(([name, value]) => [
  name.replace("-", "_"),
  ["seed", "frames"].includes(name) ? value >>> 0 : value,
]);

const parts = { runtime: [], code: [], manifest: [] };
for (const [, name, base64] of fs.readFileSync(positionals[0], "latin1").matchAll(/^<script>arrive\("(\w+)", [^"]*"(.*)"/gm))
  parts[name].push(Buffer.from(base64, "base64"));

const Engine = new Function(`${fs.readFileSync(new URL("../../runtime/web/engine.js", import.meta.url))}; return Engine;`)();
const engine = new Engine({
  write: (isError, text) => (isError ? process.stderr : process.stdout).write(text),
  readInput: () => fs.readFileSync(0),
  startSpeaker: () => false,
  hasStorage: false,
  readFile: (file) => (fs.existsSync(file) ? fs.readFileSync(file) : null),
  writeFile(file, bytes) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, bytes);
  },
  removeFile: (file) => fs.rmSync(file),
  listFiles: (folder) => fs.readdirSync(folder),
  place() {},
  patience: Infinity,
});
await engine.load(parts);
const start = performance.now();
engine.start({ ...Object.fromEntries(flags), headless: true });
if (process.env.TIMED) console.log(`milliseconds ${performance.now() - start}`);
process.exitCode = engine.status;
