// Plays a game's sound, by keeping a little of it queued ahead of the present.

const SAMPLE_RATE = 44100;
/** The queue has to outlast a slow frame, and each second in it is one that an effect is late by. */
const QUEUED_SECONDS = 0.08;

class Speaker {
  /** @type {AudioContext | undefined} A browser allows one only after the player has done something. */
  #context;
  /** The frame of the context's own time up to which sound is queued. */
  #end = 0;
  isWanted = false;

  wake() {
    this.#context ??= new AudioContext({ sampleRate: SAMPLE_RATE });
    this.#context.resume();
  }

  /** @param {Engine} engine @param {number} milliseconds The time since the last call. */
  feed(engine, milliseconds) {
    const context = this.#context;
    if (!this.isWanted) return;
    if (context?.state !== "running") {
      // What cannot be heard yet is used up, or it would all come at the first click.
      engine.mix(2 * Math.ceil((Math.min(milliseconds, 250) / 1000) * SAMPLE_RATE));
      return;
    }
    const now = Math.ceil(context.currentTime * SAMPLE_RATE);
    const ahead = Math.round(QUEUED_SECONDS * SAMPLE_RATE);
    if (this.#end < now) this.#end = now + (ahead >> 2);
    const length = now + ahead - this.#end;
    if (length <= 0) return;
    const samples = engine.mix(2 * length);
    const buffer = context.createBuffer(2, length, SAMPLE_RATE);
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let frame = 0; frame < length; frame++) channel[frame] = samples[2 * frame + side] / 32767;
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(this.#end / SAMPLE_RATE);
    this.#end += length;
  }
}
