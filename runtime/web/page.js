// The page around a game: its canvas, its storage, and what the player does.

const PIXELS_PER_NOTCH = 100;
const MOUSE_BUTTONS = ["leftmouse", "middlemouse", "rightmouse"];

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const progress = /** @type {HTMLProgressElement} */ (document.querySelector("progress"));
const notice = /** @type {HTMLElement} */ (document.querySelector("#notice"));
/** @type {Parts} */
const parts = { runtime: [], code: [], manifest: [] };
const speaker = new Speaker();
let wantsFullscreen = false;

/** @param {string} base64 */
function fromBase64(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let position = 0; position < text.length; position++) bytes[position] = text.charCodeAt(position);
  return bytes;
}

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

const engine = new Engine({
  write: (isError, text) => (isError ? console.error : console.log)("%s", text.replace(/\n$/, "")),
  readInput: () => new Uint8Array(),
  startSpeaker: () => (speaker.isWanted = true),
  // Where storage is blocked each use of it throws, and the game hears why.
  hasStorage: true,
  readFile(path) {
    const base64 = localStorage.getItem(path);
    return base64 === null ? null : fromBase64(base64);
  },
  writeFile: (path, bytes) => localStorage.setItem(path, toBase64(bytes)),
  removeFile: (path) => localStorage.removeItem(path),
  listFiles: (folder) =>
    Object.keys(localStorage)
      .filter((path) => path.startsWith(`${folder}/`))
      .map((path) => path.slice(folder.length + 1)),
  setTitle: (title) => (document.title = title),
  place(left, top, width, height) {
    const length = (/** @type {number} */ pixels) => `${pixels / devicePixelRatio}px`;
    Object.assign(canvas.style, { left: length(left), top: length(top), width: length(width), height: length(height) });
    canvas.dataset.width = `${width}`;
    chooseFilter();
  },
  wish(isFullscreen, hidesPointer) {
    if (isFullscreen !== wantsFullscreen) setFullscreen((wantsFullscreen = isFullscreen));
    canvas.style.cursor = hidesPointer ? "none" : "";
  },
  show(pixels, width, height) {
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    chooseFilter();
    canvas.getContext("2d", { alpha: false })?.putImageData(new ImageData(pixels, width, height), 0, 0);
  },
  patience: 10000,
});

/** Pixels stay sharp where that leaves them all of about one size. */
function chooseFilter() {
  const scale = Number(canvas.dataset.width) / canvas.width;
  canvas.style.imageRendering = Number.isInteger(scale) || scale > 3 ? "pixelated" : "auto";
}

/** A browser refuses unless the player has just done something. @param {boolean} isWanted */
function setFullscreen(isWanted) {
  if (isWanted) document.documentElement.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
}

/** @param {KeyboardEvent} event */
function press(event) {
  if (event.altKey && event.key === "Enter") return void (event.repeat || setFullscreen(!document.fullscreenElement));
  const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
  const isCharacter = [...event.key].length === 1;
  // The browser keeps the keys that reload the page or open its tools. Any other might scroll, or move the focus.
  if (!(isShortcut && isCharacter && event.key !== " ") && !/^F1[12]$/.test(event.key)) event.preventDefault();
  engine.hear({ Press: [event.code || event.key, event.key, isCharacter && !isShortcut ? event.key : "", event.repeat] });
}

function listenToPointer() {
  let [held, scrolled] = [0, 0];
  // A second button does not get an event of its own, so each event is compared with the one before.
  const follow = (/** @type {PointerEvent} */ event) => {
    if (!event.isPrimary) return;
    if (event.type !== "pointercancel") engine.hear({ Move: [event.clientX * devicePixelRatio, event.clientY * devicePixelRatio] });
    [1, 4, 2].forEach((bit, button) => {
      if ((held ^ event.buttons) & bit) engine.hear({ Button: [MOUSE_BUTTONS[button], (event.buttons & bit) !== 0] });
    });
    held = event.buttons;
  };
  for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"]) addEventListener(type, /** @type {EventListener} */ (follow));
  addEventListener("pointerdown", () => focus());
  addEventListener("contextmenu", (event) => event.preventDefault());
  const scroll = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    scrolled -= event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? PIXELS_PER_NOTCH : 3);
    if (Math.abs(scrolled) >= 1) engine.hear({ Wheel: Math.trunc(scrolled) });
    scrolled %= 1;
  };
  addEventListener("wheel", scroll, { passive: false });
}

function listen() {
  listenToPointer();
  addEventListener("keydown", press);
  addEventListener("keyup", (event) => engine.hear({ Release: event.code || event.key }));
  addEventListener("blur", () => engine.hear({ Blur: null }));
  for (const gesture of ["keydown", "pointerdown", "pointerup"]) addEventListener(gesture, () => speaker.wake());
  document.addEventListener("visibilitychange", () => document.hidden && engine.hide());
  addEventListener("pagehide", (event) => (event.persisted ? engine.hide() : engine.quit()));
}

/** @type {string[]} What the game was last told of each pad. */
const padStates = [];

function followPads() {
  /** @type {(Gamepad | null)[]} */
  let pads = [];
  try {
    pads = navigator.getGamepads();
  } catch {
    // A frame may be forbidden to ask.
  }
  for (let position = 0; position < Math.max(pads.length, padStates.length); position++) {
    const state = [position, pads[position]?.buttons.map((button) => button.value) ?? [], pads[position]?.axes ?? []];
    if (padStates[position] !== (padStates[position] = state.join(";"))) engine.hear({ Pad: state });
  }
}

/** A browser gives no frames to a page that is hidden, so the game pauses then. @param {number} [before] */
function awaitFrame(before) {
  requestAnimationFrame((now) => {
    const milliseconds = now - (before ?? now);
    followPads();
    engine.frame(milliseconds, Math.round(innerWidth * devicePixelRatio), Math.round(innerHeight * devicePixelRatio));
    if (!engine.fault) speaker.feed(engine, milliseconds);
    if (engine.status === PLAYING) awaitFrame(now);
    else end(engine.fault && `Sorry, ${engine.fault}.`);
  });
}

/** @param {string} problem */
function end(problem) {
  progress.hidden = true;
  canvas.style.cursor = "";
  notice.textContent = `${problem || "The game has ended."} Click here to start again.`;
  notice.onclick = () => location.reload();
  notice.hidden = false;
}

/** The rest of the page calls this for each piece of the game. @param {string} name @param {number} share @param {string} base64 */
async function arrive(name, share, base64) {
  parts[name].push(fromBase64(base64));
  progress.value = share;
  if (share < 1) return;
  try {
    await engine.load(parts);
  } catch (error) {
    console.error(error);
    return end(`This browser cannot play the game (${/** @type {Error} */ (error).message}).`);
  }
  progress.hidden = true;
  if (location.hash === "#licenses") engine.printNotices();
  listen();
  engine.start({});
  awaitFrame();
}
