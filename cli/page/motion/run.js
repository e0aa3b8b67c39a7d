// A simulation that goes on a little at a time, so that the page stays alive.

import { roundUp } from "../format.js";
import { aliasedColumns } from "./aliasing.js";
import { EnergyAudit } from "./energy.js";
import { Grid } from "./grid.js";
import { Measures } from "./measures.js";
import { Motion } from "./motion.js";
import { SHADOW, Shadow } from "./shadow.js";
import { Validity } from "./validity.js";

/** @import { Happening, Times } from "../content.js" */
/** @import { Mechanism } from "./mechanism.js" */
/** @import { Listener } from "./motion.js" */

/** However long the step may be, the plots get about so many points or more. */
const LEAST_SAMPLES = 2000;

/** A longer run keeps only every so many steps. */
const MOST_SAMPLES = 200_000;
const MOST_NUMBERS = 8_000_000;

/** A state that grows by this factor has blown up. */
const EXPLOSION = 1e12;

/** What is below this share of the largest value in the run may be rounding. */
const ROUNDING = 1e-9;

export class Run {
  /** @type {string | null} Why it ended early. */
  failure = null;
  /** How many rows are kept in `samples`. */
  count = 0;
  /** @type {Map<Happening, number[]>} The times of each kind of event. */
  events = new Map();
  /** How many times of the grid it has passed. The method may take several steps to each. */
  #steps = 0;
  #motion;
  #bound;
  /** For `at`, so that looking at the run does not change it. */
  #replay;
  #found;
  /** @type {number[] | null} */
  #aliased = null;

  /**
   * @param {string} name
   * @param {Mechanism} mechanism
   * @param {Times} times
   */
  constructor(name, mechanism, { duration, step }) {
    const { start, outline, variant, row } = mechanism;
    this.name = name;
    this.mechanism = mechanism;
    const interval = Math.min(step, roundUp(duration / LEAST_SAMPLES));
    this.grid = new Grid(variant.startTime, interval, variant.startTime + duration);
    this.width = row.length;
    /** Steps from one sample to the next. */
    this.stride = Math.ceil(this.grid.last / Math.min(MOST_SAMPLES, MOST_NUMBERS / this.width));
    /** Rows, one after another. */
    this.samples = new Float64Array((Math.ceil(this.grid.last / this.stride) + 1) * this.width);
    this.measures = new Measures(this.width, outline.positions);
    this.validity = new Validity(outline.requirements);
    this.audit = new EnergyAudit(mechanism);
    this.#bound = EXPLOSION * Math.max(1, ...start.map(Math.abs));
    this.shadow = new Shadow(mechanism);
    this.#motion = new Motion(mechanism, { listener: this.#note });
    this.#replay = new Motion(mechanism);
    this.#found = new Float64Array(this.width).fill(NaN);
    this.failure = this.#motion.failure;
    this.audit.resume(this.#motion.x);
    this.#observe();
    this.#keep();
  }

  /** @type {Listener} */
  #note = (t, before, events) => {
    for (const event of events) {
      const times = this.events.get(event) ?? [];
      times.push(t);
      this.events.set(event, times);
    }
    if (t === this.grid.start) return;
    this.mechanism.report(t, before);
    this.measures.see(this.mechanism.row);
    this.validity.see(t, this.mechanism.margins);
    this.audit.resume(this.#motion.x);
  };

  get isDone() {
    return this.failure !== null || this.#steps === this.grid.last;
  }

  /** The time that it has got to. */
  get reached() {
    return this.grid.time(this.#steps);
  }

  /** The time of its last step, which may be off the grid if that failed. */
  get ended() {
    return this.#motion.t;
  }

  /** From 0 to 1. */
  get progress() {
    return this.isDone ? 1 : this.#steps / this.grid.last;
  }

  /** @param {number} steps  How many to take, if so many are left. */
  advance(steps) {
    const motion = this.#motion;
    for (let left = steps; left > 0 && !this.isDone; left--) {
      const to = this.grid.time(this.#steps + 1);
      motion.step(to);
      this.failure = motion.failure ?? this.#explosion();
      if (this.failure) return;
      this.#observe();
      if (motion.t < to) continue;
      const isLast = ++this.#steps === this.grid.last;
      if (isLast || this.#steps % this.stride === 0) this.#keep();
      if (isLast || this.#steps % SHADOW.steps === 0) this.shadow.compare(motion, this.measures);
    }
  }

  #explosion() {
    const { state } = this.mechanism.outline;
    const { x } = this.#motion;
    for (let i = 0; i < state.length; i++) {
      if (Math.abs(x[i]) > this.#bound) return `${state[i].name} grows without bound`;
    }
    return null;
  }

  #observe() {
    const { mechanism } = this;
    mechanism.report(this.#motion.t, this.#motion.x);
    this.measures.see(mechanism.row);
    this.validity.see(this.#motion.t, mechanism.margins);
    this.audit.see(this.#motion.t, this.#motion.x);
  }

  /** Keeps the row that was last observed. */
  #keep() {
    this.samples.set(this.mechanism.row, this.width * this.count++);
    this.measures.noteSample();
  }

  /**
   * Whether a change of a column may be only rounding.
   * @param {number} column
   */
  isRounding(column, change = this.measures.swing(column)) {
    const isLostBeside = (/** @type {number} */ other) =>
      other > 0 && change <= ROUNDING * this.measures.peak(other);
    return !this.shadow.confirms(column) && [...this.mechanism.columns.keys()].some(isLostBeside);
  }

  /** The columns that swing between the samples, so that their plots mislead. */
  get undersampled() {
    const columns = Array.from({ length: this.mechanism.outline.positions }, (_, i) => 1 + i);
    const fast = columns.filter((it) => this.measures.isUndersampled(it) && !this.isRounding(it));
    if (this.isDone) this.#aliased ??= aliasedColumns(this);
    return [...fast, ...(this.#aliased ?? [])];
  }

  /** @param {number} column */
  period(column) {
    if (this.isRounding(column)) return null;
    return this.measures.period(column, this.samples.subarray(0, this.count * this.width));
  }

  /** @param {number} number */
  sample(number) {
    return this.samples.subarray(number * this.width, (number + 1) * this.width);
  }

  /**
   * The number of the last sample that is not after `t`, or of the first.
   * @param {number} t
   */
  sampleBefore(t) {
    const step = this.grid.before(Math.max(t, this.grid.start));
    return Math.min(Math.floor(step / this.stride), this.count - 1);
  }

  /**
   * The row at any time, integrated from the sample before it; null outside the run. The next call
   * overwrites it.
   * @param {number} t
   */
  at(t) {
    const { grid, mechanism } = this;
    const [found, replay] = [this.#found, this.#replay];
    if (t < grid.start || t > this.reached) return null;
    if (found[0] === t) return found;
    const sample = this.sample(this.sampleBefore(t));
    if (replay.failure || replay.t > t || replay.t < sample[0]) {
      replay.resume(sample[0], mechanism.stateIn(sample));
    }
    for (let step = grid.before(replay.t) + 1; step <= grid.before(t); step++) {
      replay.reach(grid.time(step));
    }
    replay.reach(t);
    mechanism.report(t, replay.x);
    found.set(mechanism.row);
    return found;
  }

  /**
   * The place of a quantity in a row, or -1.
   * @param {string} name
   */
  column(name) {
    return this.mechanism.columns.findIndex((column) => column.name === name);
  }
}
