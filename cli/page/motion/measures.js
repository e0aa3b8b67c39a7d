// Extremes and periods. They see every step, also of a run too long to keep whole.

import { Crossings, NOISE } from "./period.js";

/** A swing below this share of the value is rounding. */
const STILL = 1e-12;

/** What is known of a position, beside its extremes. */
class Course {
  crossings = new Crossings();
  value = NaN;
  integral = 0;
  /** How often it changed between rising and falling. */
  reversals = 0;
  rises = false;
  /** Since the last sample, how far it has risen and fallen. */
  risen = 0;
  fallen = 0;
  /** The farthest that it has gone there and back between two samples. */
  unsampled = 0;

  /**
   * @param {number} value
   * @param {number} h  The time since the last one.
   */
  extend(value, h) {
    const change = value - this.value;
    if (change > 0) this.risen += change;
    if (change < 0) this.fallen -= change;
    if (this.rises ? change < 0 : change > 0) {
      this.rises = !this.rises;
      this.reversals++;
    }
    if (h > 0) this.integral += (h * (value + this.value)) / 2;
    this.value = value;
  }
}

export class Measures {
  #start = NaN;
  #time = NaN;
  #courses;

  /**
   * @param {number} columns  Of a row, which begins with t and the positions.
   * @param {number} positions
   */
  constructor(columns, positions) {
    this.least = new Float64Array(columns).fill(Infinity);
    this.most = new Float64Array(columns).fill(-Infinity);
    this.#courses = Array.from({ length: positions }, () => new Course());
  }

  /** @param {Float64Array} row */
  see(row) {
    const { least, most } = this;
    for (let i = 0; i < row.length; i++) {
      if (row[i] < least[i]) least[i] = row[i];
      if (row[i] > most[i]) most[i] = row[i];
    }
    for (let column = 1; column <= this.#courses.length; column++) {
      const course = this.#courses[column - 1];
      course.crossings.see(row[0], row[column], this.swing(column));
      course.extend(row[column], row[0] - this.#time);
    }
    if (Number.isNaN(this.#start)) this.#start = row[0];
    this.#time = row[0];
  }

  /** Takes note that the last row is kept as a sample. */
  noteSample() {
    for (const course of this.#courses) {
      course.unsampled = Math.max(course.unsampled, Math.min(course.risen, course.fallen));
      course.risen = course.fallen = 0;
    }
  }

  /**
   * The largest absolute value.
   * @param {number} column
   */
  peak(column) {
    const peak = Math.max(-this.least[column], this.most[column]);
    return peak < 0 ? NaN : peak;
  }

  /** @param {number} column */
  swing(column) {
    return this.most[column] - this.least[column];
  }

  /**
   * Whether a position swings widely between two samples, so that a line through them misleads.
   * @param {number} column
   */
  isUndersampled(column) {
    const { unsampled } = this.#courses[column - 1];
    return unsampled > this.swing(column) / 4;
  }

  /**
   * A position's period, by its crossings of zero, or of its mean if it keeps to one side.
   * @param {number} column
   * @param {Float64Array} samples  The mean is known only now, so its crossings come from these rows.
   */
  period(column, samples) {
    const course = this.#courses[column - 1];
    if (!course) return null;
    const range = this.swing(column);
    const oscillates = course.reversals >= 3 && range > STILL * Math.abs(this.most[column]);
    // One that only touches zero may pass it by the error of the run.
    const isOneSided = Math.min(-this.least[column], this.most[column]) <= NOISE * range;
    if (!oscillates || !isOneSided) return course.crossings.period(range);
    if (this.isUndersampled(column)) return null;

    const mean = course.integral / (this.#time - this.#start);
    const crossings = new Crossings();
    for (let row = 0; row < samples.length; row += this.least.length) {
      crossings.see(samples[row], samples[row + column] - mean, range);
    }
    return crossings.period(range);
  }
}
