// The explicit Runge–Kutta pair of orders 5 and 4 of Dormand and Prince, "A family of embedded
// Runge-Kutta formulae" (1980), which SciPy has as `RK45`.

/** @import { Mechanism } from "./mechanism.js" */
/** @import { Tolerance } from "./tolerance.js" */

const DOPRI_NODES = [0, 1 / 5, 3 / 10, 4 / 5, 8 / 9, 1, 1];
/** The last stage is at the step's result. */
const DOPRI_WEIGHTS = [
  [],
  [1 / 5],
  [3 / 40, 9 / 40],
  [44 / 45, -56 / 15, 32 / 9],
  [19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729],
  [9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656],
  [35 / 384, 0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84],
].map((row) => Float64Array.from(row));
const DOPRI_ERROR = [71 / 57600, 0, -71 / 16695, 71 / 1920, -17253 / 339200, 22 / 525, -1 / 40];

export class DormandPrince {
  /** The power of the step with which the error estimate grows. */
  order = 5;
  #mechanism;
  #tolerance;
  #rates;
  #errors;

  /**
   * @param {Mechanism} mechanism
   * @param {Tolerance} tolerance
   */
  constructor(mechanism, tolerance) {
    this.#mechanism = mechanism;
    this.#tolerance = tolerance;
    this.#rates = DOPRI_NODES.map(() => new Float64Array(mechanism.start.length));
    /** The rates at the ends of the last step. */
    this.firstRates = this.#rates[0];
    this.lastRates = this.#rates[DOPRI_NODES.length - 1];
    this.#errors = new Float64Array(tolerance.sizes.length);
  }

  /**
   * Takes a step, and gives its error over what is allowed.
   * @param {number} from
   * @param {number} to
   * @param {Float64Array} x
   * @param {Float64Array} next  It holds `x`, and gets the result.
   */
  attempt(from, to, x, next) {
    const h = to - from;
    const rates = this.#rates;
    const errors = this.#errors;
    for (let stage = 0; stage < rates.length; stage++) {
      const weights = DOPRI_WEIGHTS[stage];
      for (let i = 0; i < errors.length; i++) {
        let slope = 0;
        for (let j = 0; j < stage; j++) slope += weights[j] * rates[j][i];
        next[i] = x[i] + h * slope;
      }
      this.#mechanism.ratesWithin(from, to, DOPRI_NODES[stage], next, rates[stage]);
    }
    for (let i = 0; i < errors.length; i++) {
      let slope = 0;
      for (let j = 0; j < rates.length; j++) slope += DOPRI_ERROR[j] * rates[j][i];
      errors[i] = h * slope;
    }
    return this.#tolerance.ratio(errors, next);
  }
}
