// A model with values for its parameters: its start, its rates and what it reports.

import { content, functions } from "../content.js";
import { clamp } from "../format.js";
import { Transitions } from "./transitions.js";

/** @import { Routine, Variant } from "../content.js" */

export class Mechanism {
  /** @type {Record<string, Routine>} */
  #code;
  #constants;
  /** Stretches of the row. */
  #parts;
  #inputs;
  /** Room for a state. */
  #trial;
  #energy = new Float64Array(1);
  /** @type {Transitions | null} */
  transitions = null;

  /**
   * @param {Variant} variant
   * @param {Map<string, number>} given  Parameters and starts. The others are as the model says.
   */
  constructor(variant, given) {
    const outline = content.outlines[variant.outline];
    const { time, parameters, state, inputs, multipliers, outputs, energies } = outline;
    this.variant = variant;
    this.outline = outline;
    const routines = Object.entries(variant.routines);
    this.#code = Object.fromEntries(routines.map(([name, place]) => [name, functions[place]]));

    /** What a row holds: the columns of `eulagrange simulate`. */
    this.columns = [time, ...state, ...inputs, ...multipliers, ...outputs, ...energies];
    /** The columns, and then the modes. */
    this.row = new Float64Array(this.columns.length + outline.modes);
    let end = 1;
    const next = (/** @type {number} */ length) => this.row.subarray(end, (end += length));
    this.#parts = {
      state: next(state.length),
      inputs: next(inputs.length),
      multipliers: next(multipliers.length),
      outputs: next(outputs.length),
      energies: next(energies.length - 1),
      energy: next(1),
      modes: next(outline.modes),
    };
    const size = state.length + outline.modes;
    /** For each requirement, at the time of the row. */
    this.margins = new Float64Array(outline.requirements.length);
    this.#inputs = new Float64Array(inputs.length);
    this.#trial = new Float64Array(size);

    const stated = parameters.map(({ name }, i) => given.get(name) ?? Number(variant.defaults[i]));
    /** @type {number[]} */
    const constants = [];
    this.#code.setup(stated, constants);
    this.#constants = Float64Array.from(constants);
    this.parameters = new Float64Array(parameters.length);
    this.#code.parameters(this.#constants, this.parameters);

    const held = Float64Array.from({ length: size }, (_, i) => given.get(state[i]?.name) ?? NaN);
    /** Before any event there. */
    this.start = new Float64Array(size);
    this.#code.stated_start(this.#constants, variant.startTime, held, this.start);
    if (outline.guards.length > 0) {
      this.transitions = new Transitions(outline, this.#code, this.#constants);
    }
    /** The values that a step is searched for, where they were last watched. */
    this.watched = this.#roomToWatch();
    /** Why it cannot run, if it cannot. */
    this.fault = this.#lack() ?? this.#assemble(held) ?? this.#singularity();
  }

  /** The parameters and the start, by name. */
  values() {
    const numbers = [...this.parameters, ...this.start];
    const quantities = [...this.outline.parameters, ...this.outline.state];
    return new Map(quantities.map(({ name }, i) => [name, numbers[i]]));
  }

  #lack() {
    const lacking = [...this.values()].find(([, value]) => !Number.isFinite(value));
    return lacking ? `${lacking[0]} has no finite value.` : null;
  }

  /**
   * Moves the start onto the constraints.
   * @param {Float64Array} held  NaN where the user has given no start.
   */
  #assemble(held) {
    const next = this.#trial;
    this.#code.start(this.#constants, this.variant.startTime, held, next);
    if (next.some(Number.isNaN)) {
      return "The start cannot be made to meet the constraints. Starts that you set are held.";
    }
    this.start.set(next);
    return null;
  }

  #singularity() {
    this.#evaluate(this.variant.startTime, this.start, this.#trial);
    if (this.#trial.every(Number.isFinite)) return null;
    return "The accelerations at the start are not finite: look for a mass or a length of 0.";
  }

  /**
   * @param {number} t
   * @param {Float64Array} x
   * @param {Float64Array} rates
   */
  #evaluate(t, x, rates) {
    if (this.#inputs.length > 0) this.#code.default_inputs(this.#constants, t, x, this.#inputs);
    this.#code.rhs(this.#constants, t, x, this.#inputs, rates);
  }

  /**
   * The rates at a stage of a step.
   * @param {number} from
   * @param {number} to
   * @param {number} node  The share of the step that has passed.
   * @param {Float64Array} x
   * @param {Float64Array} rates
   */
  ratesWithin(from, to, node, x, rates) {
    // A step that begins or ends at a switch in time must not feel its other side.
    const edge = Math.min(4 * Number.EPSILON * Math.abs(to), (to - from) / 4);
    this.#evaluate(clamp(from + node * (to - from), from + edge, to - edge), x, rates);
  }

  /**
   * The values at whose change of sign the motion takes another branch, an event is due or a
   * requirement fails, and then the phases of pulses. `all` holds them in that order.
   */
  #roomToWatch() {
    const { guards, requirements } = this.outline;
    const [switches, phases] = ["switch_values", "phase_values"].map((name) => {
      /** @type {number[]} */
      const values = [];
      this.#code[name]?.(this.#constants, this.variant.startTime, this.start, this.#inputs, values);
      return values.length;
    });
    const all = new Float64Array(switches + guards.length + requirements.length + phases);
    let end = 0;
    const next = (/** @type {number} */ length) => all.subarray(end, (end += length));
    return {
      all,
      switches: next(switches),
      guards: next(guards.length),
      margins: next(requirements.length),
      phases: next(phases),
    };
  }

  /**
   * @param {number} t
   * @param {Float64Array} x
   * @param {Float64Array} values  It gets all that is watched.
   */
  watch(t, x, values) {
    const code = this.#code;
    const c = this.#constants;
    const inputs = this.#inputs;
    const { all, switches, guards, margins, phases } = this.watched;
    if (inputs.length > 0) code.default_inputs(c, t, x, inputs);
    if (switches.length > 0) code.switch_values(c, t, x, inputs, switches);
    if (guards.length > 0) code.guards(c, t, x, inputs, guards);
    if (margins.length > 0) code.margins(c, t, x, inputs, margins);
    if (phases.length > 0) code.phase_values(c, t, x, inputs, phases);
    for (let i = 0; i < all.length; i++) values[i] = all[i];
  }

  /**
   * @param {number} t
   * @param {Float64Array} x
   */
  energy(t, x) {
    this.#code.default_inputs(this.#constants, t, x, this.#inputs);
    this.#code.energy(this.#constants, t, x, this.#inputs, this.#energy);
    return this.#energy[0];
  }

  /**
   * Moves a state onto the constraints, and tells whether it could.
   * @param {number} t
   * @param {Float64Array} x
   */
  project(t, x) {
    if (!this.outline.isProjected) return true;
    this.#code.default_inputs(this.#constants, t, x, this.#inputs);
    this.#code.projection(this.#constants, t, x, this.#inputs, this.#trial);
    if (Number.isNaN(this.#trial[0])) return false;
    x.set(this.#trial);
    return true;
  }

  /**
   * Fills the row and the margins.
   * @param {number} t
   * @param {Float64Array} x
   */
  report(t, x) {
    const code = this.#code;
    const c = this.#constants;
    const { state, inputs, multipliers, outputs, energies, energy, modes } = this.#parts;
    this.row[0] = t;
    for (let i = 0; i < state.length; i++) state[i] = x[i];
    for (let i = 0; i < modes.length; i++) modes[i] = x[state.length + i];
    if (inputs.length > 0) code.default_inputs(c, t, x, inputs);
    if (multipliers.length > 0) code.multipliers(c, t, x, inputs, multipliers);
    code.outputs(c, t, x, inputs, outputs);
    code.energies(c, t, x, inputs, energies);
    code.energy(c, t, x, inputs, energy);
    code.margins(c, t, x, inputs, this.margins);
  }

  /**
   * The whole state in a row.
   * @param {Float64Array} row
   */
  stateIn(row) {
    const stated = row.subarray(1, 1 + this.outline.state.length);
    return Float64Array.of(...stated, ...row.subarray(this.columns.length));
  }

  /**
   * The arguments of all drawings.
   * @param {Float64Array} row
   */
  drawings(row) {
    const inputs = row.subarray(1 + this.outline.state.length);
    /** @type {number[]} */
    const numbers = [];
    this.#code.drawings(this.#constants, row[0], this.stateIn(row), inputs, numbers);
    return numbers;
  }
}
