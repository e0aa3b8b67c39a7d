// Chooses the method and the length of each step, so that its error keeps to a tolerance.

import { clamp } from "../format.js";
import { DormandPrince } from "./dopri.js";
import { NoiseProbe } from "./noise.js";
import { Pulses } from "./pulses.js";
import { Radau } from "./radau.js";
import { Tolerance } from "./tolerance.js";

/** @import { Mechanism } from "./mechanism.js" */

/**
 * After every so many short explicit steps, the stiff method tries one that is `gain` times as long.
 * If that keeps to the tolerance, it takes the next `steps`.
 */
const STIFF_TRIAL = { every: 32, gain: 8, steps: 1000 };

/** A jump in a force takes a few steps as short as the rounding of t. A singularity takes more. */
const MOST_INSTANTS = 8;

/** The shortest pulse that is looked for, as a share of the longest step. */
const SHORTEST_PULSE = 1e-6;

/**
 * A motion that begins as a power of time errs by the same share of itself in any step, so in steps
 * below this share of the longest, small entries are let off. No run gets far with such steps.
 */
const ONSET = 2e-5;

export class Integrator {
  /** @type {string | null} Why the last step failed, if it did. */
  failure = null;
  #mechanism;
  #tolerance;
  #noise;
  #pulses;
  #explicit;
  #stiff;
  /** @type {DormandPrince | Radau} That of the last step. */
  #method;
  #next;
  /** The length to try next. */
  #h = Infinity;
  /** The longest step that it has been offered. */
  #longest = 0;
  #shortSteps = 0;
  #stiffStepsLeft = 0;
  /** How many steps in a row were kept only because they could be no shorter. */
  #instants = 0;

  /**
   * @param {Mechanism} mechanism
   * @param {number} tolerance
   */
  constructor(mechanism, tolerance) {
    this.#mechanism = mechanism;
    this.#tolerance = new Tolerance(tolerance, mechanism.outline.state.length);
    this.#noise = new NoiseProbe(mechanism, this.#tolerance);
    this.#pulses = new Pulses(mechanism);
    this.#method = this.#explicit = new DormandPrince(mechanism, this.#tolerance);
    this.#stiff = new Radau(mechanism, this.#tolerance);
    this.#next = mechanism.start.slice();
  }

  /**
   * Takes one step, and gives its end.
   * @param {number} from
   * @param {number} limit  It ends there at the latest.
   * @param {Float64Array} x  It is moved.
   */
  step(from, limit, x) {
    this.#tolerance.see(x);
    this.#longest = Math.max(this.#longest, limit - from);
    this.#chooseMethod(from, limit, x);
    const shortest = 16 * Number.EPSILON * Math.max(Math.abs(from), Math.abs(limit));
    let end = limit;
    let isNoiseKnown = false;
    for (;;) {
      // Equal steps to the end leave no sliver.
      const pieces = Math.ceil((end - from) / Math.max(this.#h, shortest));
      const to = pieces > 1 ? from + (end - from) / pieces : end;
      const h = to - from;
      const isShortest = this.#h <= shortest;
      const error = this.#attempt(from, to, x);
      if (error > 1 && !isNoiseKnown && this.#tolerance.mayBeNoise) {
        this.#noise.measure(from, to, x);
        isNoiseKnown = true;
        continue;
      }
      const factor = error < 1e-4 ? 5 : clamp(0.9 * error ** (-1 / this.#method.order), 0.1, 5);
      // A step that its end cut short is no reason for short ones after it.
      this.#h = Math.max(factor * h, to === end && factor > 1 ? this.#h : 0);
      if (error > 1 && !isShortest) continue;
      const isLong = !isShortest && h > Math.max(SHORTEST_PULSE * this.#longest, 4 * shortest);
      const share = isLong ? this.#pulses.safeShare(from, to, x, this.#next, this.#method) : 1;
      const cut = from + Math.max(share * h, shortest);
      if (share < 1 && cut < to) {
        end = cut;
        continue;
      }

      x.set(this.#next);
      this.#instants = error > 1 ? this.#instants + 1 : 0;
      this.failure = error > 1 ? this.#diagnose(error) : null;
      return to;
    }
  }

  /**
   * Takes a part of the last step again.
   * @param {number} from
   * @param {number} to
   * @param {Float64Array} start
   * @param {Float64Array} x  It gets the result.
   */
  retake(from, to, start, x) {
    this.#attempt(from, to, start);
    x.set(this.#next);
  }

  /**
   * @param {number} from
   * @param {number} limit
   * @param {Float64Array} x
   */
  #chooseMethod(from, limit, x) {
    if (this.#stiffStepsLeft-- > 0) return;
    this.#method = this.#explicit;
    const h = STIFF_TRIAL.gain * this.#h;
    if (from + h > limit || ++this.#shortSteps % STIFF_TRIAL.every !== 0) return;
    this.#next.set(x);
    this.#tolerance.prepare(h, false);
    if (this.#stiff.attempt(from, from + h, x, this.#next) > 1) return;
    [this.#method, this.#h, this.#stiffStepsLeft] = [this.#stiff, h, STIFF_TRIAL.steps];
  }

  /**
   * Steps, goes back onto the constraints, and gives the error over what is allowed.
   * @param {number} from
   * @param {number} to
   * @param {Float64Array} x
   */
  #attempt(from, to, x) {
    this.#next.set(x);
    this.#tolerance.prepare(to - from, to - from < ONSET * this.#longest);
    const error = this.#method.attempt(from, to, x, this.#next);
    return this.#mechanism.project(to, this.#next) ? error : Infinity;
  }

  /**
   * Why the motion cannot go on after a step that could be no shorter, if it cannot.
   * @param {number} error
   */
  #diagnose(error) {
    if (error < Infinity && this.#instants <= MOST_INSTANTS) return null;
    const causes = this.#mechanism.outline.isProjected ? "forces or constraints" : "forces";
    return `no step is short enough, so the ${causes} are singular or have no value there`;
  }
}
