// A signal's period, from the times at which it crosses a level. The definition is that of
// runtime/src/measures/period.rs.

/** By how much of their mean the longest and the shortest cycle may differ. */
const MOST_SPREAD = 0.5;
/** A swing below this share of the signal's range is taken for noise. */
export const NOISE = 1e-7;

/** @typedef {{mean: number, spread: number}} Period  `spread` is a share of the mean. */

/** One time in each cycle. */
class Marks {
  count = 0;
  first = 0;
  last = 0;
  shortest = Infinity;
  longest = 0;

  /** @param {number} t */
  add(t) {
    if (this.count++ === 0) {
      this.first = t;
    } else {
      this.shortest = Math.min(this.shortest, t - this.last);
      this.longest = Math.max(this.longest, t - this.last);
    }
    this.last = t;
  }

  /** @returns {Period} */
  get period() {
    const mean = (this.last - this.first) / (this.count - 1);
    return { mean, spread: (this.longest - this.shortest) / mean };
  }
}

export class Crossings {
  #rises = new Marks();
  /** The middles between a rise and the next fall, which do not shift as a motion dies away. */
  #crests = new Marks();
  #isUp = false;
  /** How far the signal has been from the level: since it last crossed, and before crossings. */
  #swing = 0;
  #swings = { first: 0, last: 0, largest: 0 };
  #time = NaN;
  #value = NaN;

  /**
   * @param {number} t
   * @param {number} value  Above the level.
   * @param {number} range  Of the signal so far.
   */
  see(t, value, range) {
    const before = this.#value;
    if (before < 0 ? value >= 0 : before >= 0 && value < 0) {
      this.#cross(this.#time + ((t - this.#time) * before) / (before - value), before < 0, range);
    }
    this.#swing = Math.max(this.#swing, Math.abs(value));
    this.#time = t;
    this.#value = value;
  }

  /**
   * @param {number} t
   * @param {boolean} rises
   * @param {number} range
   */
  #cross(t, rises, range) {
    const swing = this.#swing;
    this.#swing = 0;
    if (this.#swings.first < NOISE * swing) {
      [this.#rises, this.#crests, this.#isUp] = [new Marks(), new Marks(), false];
      this.#swings = { first: swing, last: 0, largest: 0 };
    }
    this.#swings.last = swing;
    this.#swings.largest = Math.max(this.#swings.largest, swing);
    const [wasUp, isReal] = [this.#isUp, swing >= NOISE * range];
    this.#isUp = rises && isReal;
    if (this.#isUp) this.#rises.add(t);
    else if (wasUp && isReal) this.#crests.add((this.#rises.last + t) / 2);
  }

  /**
   * The spacing of the rises, or of the crests where the signal dies away and that is far more even.
   * Null if it is not even, or is that of noise.
   * @param {number} range
   */
  period(range) {
    const { last, largest } = this.#swings;
    if (this.#rises.count < 2 || largest < NOISE * range) return null;
    const [rises, crests] = [this.#rises.period, this.#crests.period];
    const diesAway = last < 0.1 * largest && this.#crests.count >= 3;
    const period = diesAway && rises.spread > Math.max(10 * crests.spread, 1e-6) ? crests : rises;
    return period.spread <= MOST_SPREAD ? period : null;
  }
}
