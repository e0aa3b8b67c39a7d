// Finds what comes and goes within a step, unfelt by its stages and unseen at its ends: a pulse, an
// event, or a requirement that fails for a moment. It looks along the cubic between the step's ends.

/** @import { Mechanism } from "./mechanism.js" */

/** @typedef {{firstRates: Float64Array, lastRates: Float64Array}} Slopes  At a step's ends. */

/** How often a search halves a step, and how many times it samples it, at most. */
const SEARCH = { depth: 20, samples: 400 };

export class Pulses {
  #mechanism;
  /** How many of the watched values count by their sign. The others are phases. */
  #signs;
  /** The watched values at the step's ends, and in the middle of an interval at each depth. */
  #first;
  #last;
  #middles;
  #state;
  /** The time and the state that `#last` is of, since most steps begin where one ended. */
  #lastTime = NaN;
  #lastState;
  #from = 0;
  #h = 0;
  /** @type {Float64Array} */
  #x;
  /** @type {Slopes} */
  #slopes;
  #samplesLeft = 0;

  /** @param {Mechanism} mechanism */
  constructor(mechanism) {
    const { start, watched } = mechanism;
    this.#mechanism = mechanism;
    this.#signs = watched.all.length - watched.phases.length;
    this.#first = watched.all.slice();
    this.#last = watched.all.slice();
    this.#middles = Array.from({ length: SEARCH.depth }, () => watched.all.slice());
    this.#state = start.slice();
    this.#lastState = start.slice();
    this.#x = start;
    this.#slopes = { firstRates: start, lastRates: start };
  }

  /**
   * The share of a step that hides nothing: 1, or else one that ends in what the step hides.
   * @param {number} from
   * @param {number} to
   * @param {Float64Array} x
   * @param {Float64Array} next
   * @param {Slopes} slopes
   */
  safeShare(from, to, x, next, slopes) {
    if (this.#first.length === 0) return 1;
    this.#watchEnds(from, to, x, next);
    this.#from = from;
    this.#h = to - from;
    this.#x = x;
    this.#slopes = slopes;
    this.#samplesLeft = SEARCH.samples;
    const found = this.#search(0, 1, this.#first, this.#last, 0);
    return this.#isPhaseFast() ? Math.min(found, 0.5) : found;
  }

  /**
   * @param {number} from
   * @param {number} to
   * @param {Float64Array} x
   * @param {Float64Array} next
   */
  #watchEnds(from, to, x, next) {
    let goesOn = from === this.#lastTime;
    for (let i = 0; i < x.length; i++) {
      goesOn &&= x[i] === this.#lastState[i];
      this.#lastState[i] = next[i];
    }
    this.#lastTime = to;
    const spare = this.#first;
    this.#first = this.#last;
    this.#last = spare;
    if (!goesOn) this.#mechanism.watch(from, x, this.#first);
    this.#mechanism.watch(to, next, this.#last);
  }

  /** Whether a phase changes by more than 1. */
  #isPhaseFast() {
    for (let i = this.#signs; i < this.#first.length; i++) {
      const [a, b, c] = [this.#first[i], this.#middles[0][i], this.#last[i]];
      if (Math.abs(a - b) > 1 || Math.abs(b - c) > 1 || Math.abs(a - c) > 1) return true;
    }
    return false;
  }

  /**
   * A share of the step within an interval, at which the signs are those of neither end of the
   * step. 1 if none is found.
   * @param {number} early
   * @param {number} late
   * @param {Float64Array} left  The values at `early`.
   * @param {Float64Array} right
   * @param {number} depth
   * @returns {number}
   */
  #search(early, late, left, right, depth) {
    if (depth === SEARCH.depth || this.#samplesLeft-- <= 0) return 1;
    const share = (early + late) / 2;
    const middle = this.#middles[depth];
    this.#watchAt(share, middle);
    let leftFirst = false;
    let leftLast = false;
    let mayVanish = false;
    for (let i = 0; i < this.#signs; i++) {
      const value = middle[i];
      leftFirst ||= value > 0 !== this.#first[i] > 0;
      leftLast ||= value > 0 !== this.#last[i] > 0;
      const nearest = Math.min(Math.abs(left[i]), Math.abs(value), Math.abs(right[i]));
      mayVanish ||= nearest < Math.abs(left[i] - value) + Math.abs(right[i] - value);
    }
    if (leftFirst && leftLast) return share;
    if (!mayVanish) return 1;
    const found = this.#search(early, share, left, middle, depth + 1);
    return found < 1 ? found : this.#search(share, late, middle, right, depth + 1);
  }

  /**
   * @param {number} s  A share of the step.
   * @param {Float64Array} values
   */
  #watchAt(s, values) {
    const { firstRates, lastRates } = this.#slopes;
    const x = this.#x;
    const h = this.#h;
    for (let i = 0; i < x.length; i++) {
      const change = this.#lastState[i] - x[i];
      const bend = (1 - s) * (h * firstRates[i] - change) - s * (h * lastRates[i] - change);
      this.#state[i] = x[i] + s * (change + (1 - s) * bend);
    }
    this.#mechanism.watch(this.#from + s * h, this.#state, values);
  }
}
