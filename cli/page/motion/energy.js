// The audit of the energy: where it jumps with nothing to account for that, and how far it drifts.

/** @import { Measures } from "./measures.js" */
/** @import { Mechanism } from "./mechanism.js" */

/** By what share of the motion's energy the total may drift, and may jump. */
const ALLOWED = { drift: 1e-3, jump: 1e-6 };
/** What is below this share of an energy may be rounding. */
const ENERGY_ROUNDING = 1e-9;
/** Only the order of the kinetic energy matters, so it is sampled once in so many steps. */
const KINETIC_STRIDE = 7;

export class EnergyAudit {
  #mechanism;
  #steps = 0;
  /** The most that the velocities have added to the energy. */
  #kinetic = 0;
  /** @type {{t: number, size: number}[]} Each jump that was larger than all before it. */
  #jumps = [];
  /** The state that was last seen, and room for another. */
  #before;
  #state;
  /** The watched values there. */
  #sides;
  #otherSides;

  /** @param {Mechanism} mechanism */
  constructor(mechanism) {
    this.#mechanism = mechanism;
    this.#before = mechanism.start.slice();
    this.#state = mechanism.start.slice();
    this.#sides = mechanism.watched.all.slice();
    this.#otherSides = mechanism.watched.all.slice();
  }

  /**
   * Takes in the end of a step.
   * @param {number} t
   * @param {Float64Array} x
   */
  see(t, x) {
    if (this.#steps++ % KINETIC_STRIDE === 0) this.#sampleKinetic(t, x);
    if (this.#mechanism.watched.switches.length === 0) return;
    this.#findJump(t, x);
    this.#before.set(x);
  }

  /**
   * Goes on from the state after an event, which may change the energy as it likes.
   * @param {Float64Array} x
   */
  resume(x) {
    this.#before.set(x);
  }

  /**
   * @param {number} t
   * @param {Float64Array} x
   */
  #sampleKinetic(t, x) {
    const mechanism = this.#mechanism;
    const { positions, velocities } = mechanism.outline;
    this.#state.set(x);
    this.#state.fill(0, positions, positions + velocities);
    const kinetic = Math.abs(mechanism.energy(t, x) - mechanism.energy(t, this.#state));
    if (kinetic > this.#kinetic && kinetic < Infinity) this.#kinetic = kinetic;
  }

  /**
   * Closes in on a switch between the last state and this one. Time is held still, since whatever
   * throws a switch in time also does the work.
   * @param {number} t
   * @param {Float64Array} x
   */
  #findJump(t, x) {
    const mechanism = this.#mechanism;
    const count = mechanism.watched.switches.length;
    const stateAt = (/** @type {number} */ share) => {
      this.#before.forEach((from, i) => (this.#state[i] = from + share * (x[i] - from)));
      return this.#state;
    };
    const isPast = (/** @type {number} */ share) => {
      mechanism.watch(t, stateAt(share), this.#otherSides);
      // Both ways, for a switch that is exactly 0.
      return this.#sides.some(
        (value, i) => i < count && Math.sign(value) * this.#otherSides[i] < 0,
      );
    };
    mechanism.watch(t, this.#before, this.#sides);
    if (!isPast(1)) return;
    let [early, late] = [0, 1];
    for (let halving = 0; halving < 50; halving++) {
      const middle = (early + late) / 2;
      if (isPast(middle)) late = middle;
      else early = middle;
    }
    const [before, after] = [early, late].map((share) => mechanism.energy(t, stateAt(share)));
    const least = Math.max(
      ENERGY_ROUNDING * Math.abs(before),
      Math.abs(this.#jumps.at(-1)?.size ?? 0),
    );
    if (Math.abs(after - before) > 2 * least) this.#jumps.push({ t, size: after - before });
  }

  /** The first jump that matters, if there is one. */
  get jump() {
    return this.#jumps.find(({ size }) => Math.abs(size) > ALLOWED.jump * this.#kinetic) ?? null;
  }

  /**
   * How far an energy that should be constant has varied, if that is too far. Else 0.
   * @param {Measures} measures
   */
  drift(measures) {
    const { outline, columns, variant } = this.#mechanism;
    const places = outline.energies.map((_, i) => columns.length - 1 - i);
    const drift = measures.swing(places[0]);
    const rounding = ENERGY_ROUNDING * Math.max(...places.map((place) => measures.peak(place)));
    const isLarge = drift > Math.max(ALLOWED.drift * this.#kinetic, rounding);
    return variant.conservesEnergy && isLarge ? drift : 0;
  }
}
