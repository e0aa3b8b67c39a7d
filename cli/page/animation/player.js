// Play, pause, scrub and speed.

import { offer, part } from "../dom.js";
import { clamp } from "../format.js";

/** @import { Clock } from "../clock.js" */

const SPEEDS = [0.001, 0.01, 0.1, 0.25, 0.5, 1, 2, 5, 10, 100];

export class Player {
  #clock;
  #button = part("play", HTMLButtonElement);
  #scrubber = part("scrub", HTMLInputElement);
  #speed = part("speed", HTMLSelectElement);
  /** The frame that is awaited, or 0 when paused. */
  #frame = 0;

  /**
   * @param {Clock} clock
   * @param {number} duration  Of the first run. A brief one plays in slow motion.
   */
  constructor(clock, duration) {
    this.#clock = clock;
    offer(
      this.#speed,
      SPEEDS.map((speed) => [String(speed), `${speed}×`]),
    );
    this.#speed.value = String(SPEEDS.findLast((s) => s <= Math.min(1, duration / 2)) ?? SPEEDS[0]);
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
    const decimals = clamp(3 - Math.floor(Math.log10(to - from)), 0, 12);
    const text = `${cursor.toFixed(decimals)} s`;
    this.#scrubber.valueAsNumber = ((cursor - start) / (end - start)) * Number(this.#scrubber.max);
    this.#scrubber.ariaValueText = part("time", HTMLElement).textContent = text;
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
