// The time that the plots, the animation and the player share.

import { clamp } from "./format.js";

/** Sends `move` when the cursor moves, and `zoom` when the window does. */
export class Clock extends EventTarget {
  /** The whole run. */
  start = 0;
  end = 1;
  /** The window that the plots show. */
  from = 0;
  to = 1;
  /** Where the player is. */
  time = 0;
  /** @type {number | null} The time under the mouse, which wins while it is there. */
  hovered = null;

  get cursor() {
    return this.hovered ?? this.time;
  }

  get isZoomed() {
    return this.from > this.start || this.to < this.end;
  }

  /**
   * Takes on a new run, and keeps the window if it still fits.
   * @param {number} start
   * @param {number} end
   */
  cover(start, end) {
    if (!this.isZoomed || this.from < start || this.to > end) [this.from, this.to] = [start, end];
    [this.start, this.end] = [start, end];
    this.time = clamp(this.time, start, end);
  }

  /** @param {number} time */
  seek(time) {
    this.time = clamp(time, this.start, this.end);
    this.hover(null);
  }

  /** @param {number | null} time */
  hover(time) {
    this.hovered = time;
    this.dispatchEvent(new Event("move"));
  }

  /**
   * Shows a window of this width, as near to `from` as the run allows.
   * @param {number} from
   * @param {number} width
   */
  show(from, width) {
    const whole = this.end - this.start;
    const shown = clamp(width, 1e-7 * whole, whole);
    this.from = clamp(from, this.start, this.end - shown);
    this.to = shown === whole ? this.end : this.from + shown;
    this.dispatchEvent(new Event("zoom"));
  }

  /**
   * Narrows the window around the cursor.
   * @param {number} factor
   */
  zoom(factor) {
    const fixed = clamp(this.cursor, this.from, this.to);
    this.show(fixed - (fixed - this.from) / factor, (this.to - this.from) / factor);
  }

  showAll() {
    this.show(this.start, Infinity);
  }
}
