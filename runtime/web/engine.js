// Joins a game's code to the runtime, and the runtime to what is around it. Nothing here needs a page.

/**
 * @typedef {object} Surroundings
 * @property {(isError: boolean, text: string) => void} write
 * @property {() => Uint8Array} readInput
 * @property {() => boolean} startSpeaker
 * @property {boolean} hasStorage
 * @property {(path: string) => Uint8Array | null} readFile It gives null if there is no such file.
 * @property {(path: string, bytes: Uint8Array) => void} writeFile
 * @property {(path: string) => void} removeFile
 * @property {(folder: string) => string[]} listFiles
 * @property {(title: string) => void} setTitle
 * @property {(left: number, top: number, width: number, height: number) => void} place
 * @property {(isFullscreen: boolean, hidesPointer: boolean) => void} wish
 * @property {(pixels: Uint8ClampedArray<ArrayBuffer>, width: number, height: number) => void} show
 * @property {number} patience The milliseconds after which a game that has not paused counts as stuck.
 */

/** @typedef {Record<string, Uint8Array<ArrayBuffer>[]>} Parts The pieces of the runtime, the code and the manifest. */

/** What the runtime returns while the game goes on. */
const PLAYING = -1;

class Engine {
  /** @type {any} The runtime's exports. */
  #runtime;
  #entry = 0;
  #deadline = Infinity;
  #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  /** @type {Surroundings} */
  #around;
  /** The game's exit status, once it has ended. */
  status = PLAYING;
  /** Why it was stopped, if it was. */
  fault = "";

  /** @param {Surroundings} around */
  constructor(around) {
    this.#around = around;
  }

  /** @param {Parts} parts */
  async load(parts) {
    const unpack = (/** @type {string} */ name) =>
      new Response(new Blob(parts[name]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
    const [runtime, code, manifest] = await Promise.all(["runtime", "code", "manifest"].map(unpack));
    this.#runtime = (await WebAssembly.instantiate(runtime, { page: this.#imports() })).instance.exports;
    const builtins = { ...this.#runtime, "gpl.still_running": () => this.#stopIfStuck() };
    const game = /** @type {any} */ ((await WebAssembly.instantiate(code, { runtime: builtins })).instance.exports);
    this.#entry = this.#runtime.__indirect_function_table.grow(1, game["gpl.entry"]);
    this.#give(new Uint8Array(manifest));
    game.stack.value = this.#runtime.load();
  }

  /** @param {object} flags The fields of `GameOptions`. */
  start(flags) {
    this.#run(() => (this.#give(JSON.stringify(flags)), this.#runtime.start(this.#entry)));
  }

  /** @param {number} milliseconds @param {number} width @param {number} height */
  frame(milliseconds, width, height) {
    this.#run(() => this.#runtime.frame(milliseconds, width, height));
  }

  /** @param {object} news One of the session's `News`. */
  hear(news) {
    this.#run(() => (this.#give(JSON.stringify(news)), this.#runtime.hear()));
  }

  printNotices() {
    this.#runtime.print_notices();
  }

  hide() {
    this.#run(() => this.#runtime.hide());
  }

  quit() {
    this.#run(() => this.#runtime.quit());
  }

  /** @param {number} count @returns {Int16Array} */
  mix(count) {
    const address = this.#runtime.mix(count) >>> 0;
    return new Int16Array(this.#runtime.memory.buffer, address, count);
  }

  /**
   * A call that is thrown out of leaves the runtime in no state to go on.
   * @param {() => number | undefined} call
   */
  #run(call) {
    if (this.status !== PLAYING) return;
    this.#deadline = performance.now() + this.#around.patience;
    try {
      this.status = call() ?? PLAYING;
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      this.status = 1;
      this.fault = message;
      if (/call stack|recursion/.test(message)) this.fault = "a function recurses more deeply than this browser allows";
      else if (error instanceof WebAssembly.RuntimeError) this.fault = `the game cannot go on, perhaps for lack of memory (${message})`;
      this.#around.write(true, `error: ${this.fault}\n`);
    }
  }

  #stopIfStuck() {
    if (performance.now() > this.#deadline) throw new Error("the game was stopped while stuck: some code loops without ever waiting");
  }

  /** @param {Uint8Array | string} given */
  #give(given) {
    const bytes = typeof given === "string" ? new TextEncoder().encode(given) : given;
    this.#bytes(this.#runtime.reserve(bytes.length), bytes.length).set(bytes);
  }

  /** @param {number} address @param {number} length @returns {Uint8Array<ArrayBuffer>} */
  #bytes(address, length) {
    return new Uint8Array(this.#runtime.memory.buffer, address >>> 0, length);
  }

  /** @param {number} address @param {number} length */
  #text(address, length) {
    return this.#decoder.decode(this.#bytes(address, length));
  }

  /**
   * Makes one of the imports for files, as `host.rs` describes them.
   * @param {(path: string, bytes: Uint8Array) => Uint8Array | string | null | void} action
   * @returns {(path: number, length: number, bytes?: number, count?: number) => number}
   */
  #onFile(action) {
    return (path, length, bytes = 0, count = 0) => {
      try {
        const result = action(this.#text(path, length), this.#bytes(bytes, count));
        this.#give(result ?? "");
        return result === null ? 1 : 0;
      } catch (error) {
        this.#give(/** @type {Error} */ (error).message);
        return 2;
      }
    };
  }

  /** @returns {Record<string, (...numbers: number[]) => unknown>} */
  #imports() {
    const around = this.#around;
    // A character can be split between two writes.
    const output = new TextDecoder("utf-8", { ignoreBOM: true });
    return {
      print: (isError, text, length) =>
        around.write(!!isError, isError ? this.#text(text, length) : output.decode(this.#bytes(text, length), { stream: true })),
      read_input: () => this.#give(around.readInput()),
      milliseconds: () => performance.now(),
      today() {
        const now = new Date();
        return now.getFullYear() * 10000 + (now.getMonth() + 1) * 100 + now.getDate();
      },
      fresh_seed: () => Math.random() * 2 ** 32,
      start_speaker: () => around.startSpeaker(),
      has_storage: () => around.hasStorage,
      read_file: this.#onFile(around.readFile),
      write_file: this.#onFile(around.writeFile),
      remove_file: this.#onFile(around.removeFile),
      list_files: this.#onFile((folder) => around.listFiles(folder).join("\n")),
      set_title: (text, length) => around.setTitle(this.#text(text, length)),
      place: around.place,
      wish: (isFullscreen, hidesPointer) => around.wish(!!isFullscreen, !!hidesPointer),
      show: (pixels, width, height) =>
        around.show(new Uint8ClampedArray(this.#runtime.memory.buffer, pixels >>> 0, 4 * width * height), width, height),
    };
  }
}
