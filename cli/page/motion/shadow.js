// A second, coarser run beside the one that is shown. Each step keeps to a tolerance, but errors add
// up, and in chaos they grow: where the two runs part, the motion is no longer known.

import { Motion, TOLERANCE } from "./motion.js";

/** @import { Measures } from "./measures.js" */
/** @import { Mechanism } from "./mechanism.js" */

/** By what share of its range a position or a first-order state may differ between the two. */
export const ACCURACY = 1e-3;

/** How many times longer its steps may be, and how many times larger their errors. */
export const SHADOW = { steps: 5, errors: 30 };

/** An entry that may be only rounding is judged by this share of the largest position. */
const LEAST_RANGE = 1e-6;
/** The range of a motion that has yet to begin. */
const NO_RANGE = 1e-13;

/** Rounding differs between the runs. So what both move alike so many times in a row is real. */
const CONFIRMATIONS = 24;

export class Shadow {
  /** @type {number | null} When the runs parted, if they have. */
  parted = null;
  #mechanism;
  #motion;
  /** The places in the state of the entries that must agree. */
  #judged;
  /** @type {number | null} The time of the last comparison, if they differed then. */
  #suspect = null;
  /** The shown run's row at this comparison and the last. */
  #row;
  #lastRow;
  /** For each column, how many times in a row both runs have moved it alike. */
  #agreements;

  /** @param {Mechanism} mechanism */
  constructor(mechanism) {
    const { state, positions, velocities } = mechanism.outline;
    this.#mechanism = mechanism;
    this.#motion = new Motion(mechanism, { tolerance: SHADOW.errors * TOLERANCE });
    this.#judged = [...state.keys()].filter((i) => i < positions || i >= positions + velocities);
    this.#row = mechanism.row.slice();
    this.#lastRow = mechanism.row.slice();
    this.#agreements = mechanism.columns.map(() => 0);
  }

  /**
   * Whether a column is known to be more than rounding, however small it is.
   * @param {number} column
   */
  confirms(column) {
    return this.#agreements[column] >= CONFIRMATIONS;
  }

  /**
   * @param {Motion} shown  The mechanism holds its row.
   * @param {Measures} measures  Of the shown one.
   */
  compare({ t, x }, measures) {
    if (this.parted !== null) return;
    const own = this.#motion;
    own.reach(t);
    this.#confirm();
    let floor = NO_RANGE;
    for (let i = 1; i <= this.#mechanism.outline.positions; i++) {
      floor = Math.max(floor, LEAST_RANGE * measures.peak(i));
    }
    let agrees = !own.failure;
    for (const i of this.#judged) {
      const least = this.confirms(1 + i) ? TOLERANCE * measures.peak(1 + i) : floor;
      agrees &&= Math.abs(x[i] - own.x[i]) <= ACCURACY * Math.max(measures.swing(1 + i), least);
    }
    // Once is not enough: an event may move a position just before `t` in one, and just after in the other.
    if (!agrees) this.parted = own.failure ? t : this.#suspect;
    this.#suspect = agrees ? null : t;
  }

  #confirm() {
    const { row: own } = this.#mechanism;
    const shown = this.#row;
    shown.set(own);
    this.#mechanism.report(this.#motion.t, this.#motion.x);
    for (let i = 0; i < this.#agreements.length; i++) {
      if (this.confirms(i)) continue;
      const change = Math.abs(shown[i] - this.#lastRow[i]);
      if (!(Math.abs(shown[i] - own[i]) <= ACCURACY * change)) this.#agreements[i] = 0;
      else if (change > TOLERANCE * Math.abs(shown[i])) this.#agreements[i]++;
    }
    this.#lastRow.set(shown);
  }
}
