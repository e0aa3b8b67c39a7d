// Evenly spaced times, for steps and for rows.

/** Times from a start at a fixed interval, and then the end. */
export class Grid {
  #numerator;
  #denominator = 1;

  /**
   * @param {number} start
   * @param {number} interval
   * @param {number} end
   */
  constructor(start, interval, end) {
    this.start = start;
    this.end = end;
    /** The number of the last time. One that only rounding parts from the end is the end. */
    this.last = Math.ceil(((end - start) / interval) * (1 - 1e-12));
    // As a decimal fraction, so that three times 0.1 is 0.3.
    this.#numerator = interval;
    for (let power = 1; power <= 1e12; power *= 10) {
      if (Math.round(interval * power) / power === interval) {
        this.#numerator = Math.round(interval * power);
        this.#denominator = power;
        break;
      }
    }
  }

  /** @param {number} number */
  time(number) {
    if (number >= this.last) return this.end;
    return this.start + (number * this.#numerator) / this.#denominator;
  }

  /**
   * The number of the last time that is not after `t`, which is not before the start.
   * @param {number} t
   */
  before(t) {
    if (t >= this.end) return this.last;
    const nearest = Math.round(((t - this.start) * this.#denominator) / this.#numerator);
    return this.time(nearest) > t ? nearest - 1 : nearest;
  }
}
