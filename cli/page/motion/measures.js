// Extremes and periods. They see every step, also of a run too long to keep whole.

/** A swing below this is rounding, and has no period. */
const STILL = 1e-12;

export class Measures {
  #time = NaN;
  #velocities;
  /** For each coordinate, how many maxima it has passed, and when the first and the last. */
  #maxima;

  /**
   * @param {number} columns  Of a row, which begins with t, the coordinates and their velocities.
   * @param {number} coordinates
   */
  constructor(columns, coordinates) {
    this.least = new Float64Array(columns).fill(Infinity);
    this.most = new Float64Array(columns).fill(-Infinity);
    this.#velocities = new Float64Array(coordinates);
    this.#maxima = Array.from({ length: coordinates }, () => ({ count: 0, first: 0, last: 0 }));
  }

  /** @param {Float64Array} row */
  see(row) {
    const { least, most } = this;
    for (let i = 0; i < row.length; i++) {
      if (row[i] < least[i]) least[i] = row[i];
      if (row[i] > most[i]) most[i] = row[i];
    }
    const before = this.#velocities;
    for (let i = 0; i < before.length; i++) {
      const now = row[1 + before.length + i];
      if (before[i] > 0 && now <= 0) {
        const maxima = this.#maxima[i];
        maxima.last = this.#time + ((row[0] - this.#time) * before[i]) / (before[i] - now);
        if (maxima.count++ === 0) maxima.first = maxima.last;
      }
      before[i] = now;
    }
    this.#time = row[0];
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
   * The mean time between a coordinate's maxima. NaN for other columns, or with fewer than two.
   * @param {number} column
   */
  period(column) {
    const maxima = this.#maxima[column - 1];
    if (!maxima || maxima.count < 2 || this.swing(column) < STILL) return NaN;
    return (maxima.last - maxima.first) / (maxima.count - 1);
  }
}
