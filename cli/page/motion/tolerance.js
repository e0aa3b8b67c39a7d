// How far each entry of the state may err in a step. Each counts against its own size, so that no
// unit matters. One that is only rounding could never keep to that, so it may err by its noise.

/** As shares of the largest entry: the most that an entry's size is raised to, and the least. */
const SIZE_FLOOR = { most: 1e-5, least: 1e-40 };
/** The largest entry of a motion that has yet to begin. */
const LEAST_SIZE = 1e-7;

/** How many times its estimated noise an entry may err by. The estimate can be far too low. */
const NOISE_MARGIN = 16;
/** The share of an estimate that is still believed after a step. */
const NOISE_MEMORY = 0.98;

export class Tolerance {
  #share;
  #largest = LEAST_SIZE;
  /** The largest that each entry has been. */
  sizes;
  /** About how far rounding moves each entry's rate. */
  noise;
  /** What the errors of the step that is being tried count against. */
  scales;
  /** Whether the last errors that were judged would pass, if all small entries were noise. */
  mayBeNoise = false;

  /**
   * @param {number} share  Of an entry's size.
   * @param {number} count  Of the entries, without the modes.
   */
  constructor(share, count) {
    this.#share = share;
    this.sizes = new Float64Array(count);
    this.noise = new Float64Array(count);
    this.scales = new Float64Array(count);
  }

  /** The most that an entry's size is raised to. */
  get floor() {
    return SIZE_FLOOR.most * this.#largest;
  }

  /** @param {Float64Array} x  A state of the motion. */
  see(x) {
    const { sizes, noise } = this;
    for (let i = 0; i < sizes.length; i++) {
      const size = Math.abs(x[i]);
      if (size > sizes[i]) sizes[i] = size;
      if (size > this.#largest) this.#largest = size;
      noise[i] *= NOISE_MEMORY;
    }
  }

  /**
   * Sets the scales for a step.
   * @param {number} h
   * @param {boolean} isLenient  Whether all small entries are taken for noise.
   */
  prepare(h, isLenient) {
    const { sizes, noise, scales, floor } = this;
    const least = isLenient ? floor : SIZE_FLOOR.least * this.#largest;
    const weight = (NOISE_MARGIN * h) / this.#share;
    for (let i = 0; i < sizes.length; i++) {
      const raised = weight * noise[i] < floor ? weight * noise[i] : floor;
      const own = sizes[i] > least ? sizes[i] : least;
      scales[i] = own > raised ? own : raised;
    }
  }

  /**
   * What noise does to an entry in a step, where that is more than its size allows. Else 0.
   * @param {number} i
   * @param {number} h
   */
  excess(i, h) {
    const error = Math.min(h * this.noise[i], this.#share * this.floor);
    return NOISE_MARGIN * error > this.#share * this.sizes[i] ? error : 0;
  }

  /**
   * The largest of these errors over what is allowed. Infinite if one is not a number.
   * @param {Float64Array} errors
   * @param {Float64Array} x  The state that has them.
   */
  ratio(errors, x) {
    const { scales, floor } = this;
    let most = 0;
    this.mayBeNoise = true;
    for (let i = 0; i < scales.length; i++) {
      const error = Math.abs(errors[i]);
      const size = Math.abs(x[i]);
      const ratio = error / (size < scales[i] ? scales[i] : size);
      if (!(ratio <= this.#share || error <= this.#share * floor)) this.mayBeNoise = false;
      if (ratio > most) most = ratio;
      else if (!(ratio >= 0)) return Infinity;
    }
    return most / this.#share;
  }
}
