// Play, pause, scrub and speed.

import { offer, part } from "../dom.js";
import { clamp, plain } from "../format.js";

/** @import { Clock } from "../clock.js" */

/** As multiples of the speed that suits the run. */
const SPEEDS = [0.001, 0.01, 0.1, 0.25, 0.5, 1, 2, 5, 10, 100];

/** A run plays in real time if it lasts so many seconds. */
const WATCHABLE = { least: 2, most: 200 };

/**
 * The power of ten nearest to 1 at which a run is watchable.
 * @param {number} duration
 */
function suitableSpeed(duration) {
  const slowest = Math.ceil(Math.log10(duration / WATCHABLE.most));
  const fastest = Math.floor(Math.log10(duration / WATCHABLE.least));
  return 10 ** clamp(0, slowest, fastest);
}

export class Player {
  #clock;
  #button = part("play", HTMLButtonElement);
  #scrubber = part("scrub", HTMLInputElement);
  #speed = part("speed", HTMLSelectElement);
  /** The frame that is awaited, or 0 when paused. */
  #frame = 0;
  /** The speed that those on offer are multiples of. */
  #suitable = NaN;

  /** @param {Clock} clock */
  constructor(clock) {
    this.#clock = clock;
    this.#button.addEventListener("click", () => this.#toggle());
    this.#scrubber.addEventListener("input", () => {
      const fraction = this.#scrubber.valueAsNumber / Number(this.#scrubber.max);
      clock.seek(clock.start + fraction * (clock.end - clock.start));
    });
    document.addEventListener("keydown", (event) => {
      const isTaken = event.target instanceof Element && event.target.matches(TAKES_SPACE);
      if (event.key !== " " || isTaken) return;
      event.preventDefault();
      this.#toggle();
    });
    clock.addEventListener("move", () => this.show());
  }

  show() {
    const { cursor, start, end, from, to } = this.#clock;
    this.#offerSpeeds(suitableSpeed(end - start));
    const decimals = Math.max(0, 3 - Math.floor(Math.log10(to - from)));
    const isTiny = Math.max(-start, end) < 1e-4;
    const text = `${isTiny ? plain(cursor, 4) : cursor.toFixed(Math.min(decimals, 12))} s`;
    this.#scrubber.valueAsNumber = ((cursor - start) / (end - start)) * Number(this.#scrubber.max);
    this.#scrubber.ariaValueText = part("time", HTMLElement).textContent = text;
  }

  /** @param {number} suitable */
  #offerSpeeds(suitable) {
    if (suitable === this.#suitable) return;
    this.#suitable = suitable;
    // A phone has room for few digits.
    const text = (/** @type {number} */ speed) =>
      speed < 1e4 ? plain(speed) : Number(plain(speed)).toExponential().replace("+", "");
    const speeds = SPEEDS.map((multiple) => text(multiple * suitable));
    offer(
      this.#speed,
      speeds.map((speed) => [speed, `${speed}×`]),
    );
    this.#speed.value = text(suitable);
  }

  #toggle() {
    const plays = this.#frame === 0;
    this.#button.ariaLabel = plays ? "Pause" : "Play";
    this.#button.classList.toggle("playing", plays);
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    if (!plays) return;
    this.#clock.seek(this.#clock.cursor);
    this.#frame = requestAnimationFrame((now) => this.#tick(now, now));
  }

  /**
   * Goes round and round the window of the plots.
   * @param {number} before  In milliseconds.
   * @param {number} now
   */
  #tick(before, now) {
    const clock = this.#clock;
    if (clock.hovered === null) {
      // A hidden tab gets no frames, and should not leap when it is back.
      const next = clock.time + Math.min((now - before) / 1000, 0.1) * Number(this.#speed.value);
      clock.seek(next < clock.from || next > clock.to ? clock.from : next);
    }
    this.#frame = requestAnimationFrame((later) => this.#tick(now, later));
  }
}

const TAKES_SPACE = "button, select, summary, input[type=text], .scroll";
