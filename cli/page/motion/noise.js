// How far rounding moves the rates, found by shaking the last digits of the time and the state.

/** @import { Mechanism } from "./mechanism.js" */
/** @import { Tolerance } from "./tolerance.js" */

const SHAKE = 16 * Number.EPSILON;
/** Each shake passes the noise on by one entry, as from a velocity to its position. */
const SHAKES = 4;

export class NoiseProbe {
  #mechanism;
  #tolerance;
  #shaken;
  #rates;
  #shakenRates;
  /** The last of a sequence between 0 and 1. */
  #draw = 0;

  /**
   * @param {Mechanism} mechanism
   * @param {Tolerance} tolerance
   */
  constructor(mechanism, tolerance) {
    this.#mechanism = mechanism;
    this.#tolerance = tolerance;
    this.#shaken = mechanism.start.slice();
    this.#rates = mechanism.start.slice();
    this.#shakenRates = mechanism.start.slice();
  }

  /**
   * Raises the tolerance's noise to that at the start of a step.
   * @param {number} from
   * @param {number} to
   * @param {Float64Array} x
   */
  measure(from, to, x) {
    const { sizes, noise } = this.#tolerance;
    const h = to - from;
    this.#mechanism.ratesWithin(from, to, 0, x, this.#rates);
    this.#shaken.set(x);
    for (let shake = 0; shake < SHAKES; shake++) {
      for (let i = 0; i < sizes.length; i++) {
        this.#shaken[i] = x[i] + this.#weight() * (SHAKE * sizes[i] + this.#tolerance.excess(i, h));
      }
      const node = (SHAKE * Math.abs(to)) / h;
      this.#mechanism.ratesWithin(from, to, node, this.#shaken, this.#shakenRates);
      for (let i = 0; i < sizes.length; i++) {
        const change = Math.abs(this.#shakenRates[i] - this.#rates[i]);
        if (change > noise[i] && change < Infinity) noise[i] = change;
      }
    }
  }

  /** From 0.5 to 1 in size, and never the same, so that no difference of entries stays unshaken. */
  #weight() {
    this.#draw = (this.#draw + 0.618_033_988_75) % 1;
    return this.#draw < 0.5 ? this.#draw - 1 : this.#draw;
  }
}
