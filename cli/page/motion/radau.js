// Radau IIA collocation with three stages, of order 5, for stiff motions. It is the scheme of Hairer
// and Wanner that runtime/src/methods/radau.rs explains, with one linear system for all stages.

import { linearSolver } from "./lu.js";

/** @import { Mechanism } from "./mechanism.js" */
/** @import { Tolerance } from "./tolerance.js" */

const ROOT_6 = Math.sqrt(6);
const RADAU_NODES = [(4 - ROOT_6) / 10, (4 + ROOT_6) / 10, 1];
/** From the stages' changes of state to the collocation polynomial's slopes there, and at the start. */
const STAGE_SLOPES = [
  [2 + ROOT_6 / 2, -1.2 + (29 * ROOT_6) / 30, 0.4 - (4 * ROOT_6) / 15],
  [-1.2 - (29 * ROOT_6) / 30, 2 - ROOT_6 / 2, 0.4 + (4 * ROOT_6) / 15],
  [-1 + (8 * ROOT_6) / 3, -1 - (8 * ROOT_6) / 3, 5],
];
const FIRST_SLOPE = [(13 + 7 * ROOT_6) / 3, (13 - 7 * ROOT_6) / 3, 1 / 3];
/** The real eigenvalue of `STAGE_SLOPES`. */
const GAMMA = 3.637834252744496;

/** The error estimate is two orders below the result, so it may be this much larger. */
const RADAU_SLACK = 100;
const NEWTON_ITERATIONS = 8;

export class Radau {
  /** The power of the step with which the error estimate grows. */
  order = 4;
  #mechanism;
  #tolerance;
  #size;
  #rates;
  /** The change of state at each stage, one after another, and Newton's correction to it. */
  #changes;
  #correction;

  /**
   * @param {Mechanism} mechanism
   * @param {Tolerance} tolerance
   */
  constructor(mechanism, tolerance) {
    this.#mechanism = mechanism;
    this.#tolerance = tolerance;
    this.#size = tolerance.sizes.length;
    this.#rates = new Float64Array(mechanism.start.length);
    /** The rates at the ends of the last step. The last stage is evaluated last. */
    this.firstRates = this.#rates.slice();
    this.lastRates = this.#rates;
    this.#changes = new Float64Array(3 * this.#size);
    this.#correction = new Float64Array(3 * this.#size);
  }

  /**
   * Takes a step, and gives its error over what is allowed.
   * @param {number} from
   * @param {number} to
   * @param {Float64Array} x
   * @param {Float64Array} next  It holds `x`, and gets the result.
   */
  attempt(from, to, x, next) {
    const [h, n] = [to - from, this.#size];
    const first = new Float64Array(x.length);
    this.#mechanism.ratesWithin(from, to, 0, x, first);
    this.firstRates.set(first);
    const jacobian = this.#jacobian(from, to, x, first);
    if (!this.#collocate(from, to, x, next, jacobian)) return Infinity;

    // The defect at the start, filtered so that a fast motion which has died away does not count.
    for (let i = 0; i < n; i++) first[i] -= this.#weigh(FIRST_SLOPE, i) / h;
    linearSolver(n, (i, j) => (i === j ? GAMMA / h : 0) - jacobian[j][i])(first);
    return this.#tolerance.ratio(first, next) / RADAU_SLACK;
  }

  /**
   * The columns of the rates' derivative by the state, from forward differences.
   * @param {number} from
   * @param {number} to
   * @param {Float64Array} x
   * @param {Float64Array} first  The rates at `x`.
   */
  #jacobian(from, to, x, first) {
    const { scales, sizes, floor } = this.#tolerance;
    const columns = Array.from(scales, (scale, j) => {
      const moved = x.slice();
      moved[j] += 1e-8 * (sizes[j] > 0 ? scale : floor);
      this.#mechanism.ratesWithin(from, to, 0, moved, this.#rates);
      return this.#rates.map((rate, i) => (rate - first[i]) / (moved[j] - x[j]));
    });
    // An entry that only events change is kept out of the elimination, which would round it.
    const isConstant = (/** @type {number} */ i) => !first[i] && columns.every((it) => !it[i]);
    return columns.map((column, j) => (isConstant(j) ? new Float64Array(x.length) : column));
  }

  /**
   * Solves for the stages by Newton's method with one Jacobian, and tells whether it converged.
   * @param {number} from
   * @param {number} to
   * @param {Float64Array} x
   * @param {Float64Array} next  It gets the last stage.
   * @param {Float64Array[]} jacobian
   */
  #collocate(from, to, x, next, jacobian) {
    const [h, n] = [to - from, this.#size];
    const [changes, correction] = [this.#changes.fill(0), this.#correction];
    const solve = linearSolver(3 * n, (row, column) => {
      const [a, b, i, j] = [Math.floor(row / n), Math.floor(column / n), row % n, column % n];
      return (i === j ? STAGE_SLOPES[a][b] / h : 0) - (a === b ? jacobian[j][i] : 0);
    });
    for (let iteration = 0; iteration < NEWTON_ITERATIONS; iteration++) {
      for (let stage = 0; stage < 3; stage++) {
        for (let i = 0; i < n; i++) next[i] = x[i] + changes[stage * n + i];
        this.#mechanism.ratesWithin(from, to, RADAU_NODES[stage], next, this.#rates);
        for (let i = 0; i < n; i++) {
          correction[stage * n + i] = this.#rates[i] - this.#weigh(STAGE_SLOPES[stage], i) / h;
        }
      }
      solve(correction);
      for (let i = 0; i < 3 * n; i++) changes[i] += correction[i];
      for (let i = 0; i < n; i++) next[i] = x[i] + changes[2 * n + i];
      const isSolved = (/** @type {number} */ stage) =>
        this.#tolerance.ratio(correction.subarray(stage * n), next) < 1;
      if ([0, 1, 2].every(isSolved)) return true;
    }
    return false;
  }

  /**
   * The weighted sum of an entry's changes at the three stages.
   * @param {number[]} weights
   * @param {number} i
   */
  #weigh(weights, i) {
    const changes = this.#changes;
    const n = this.#size;
    return weights[0] * changes[i] + weights[1] * changes[n + i] + weights[2] * changes[2 * n + i];
  }
}
