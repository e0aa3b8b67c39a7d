// From the settings to mechanisms that can run.

import { content } from "../content.js";
import { sentence, shownUnit } from "../format.js";
import { Mechanism } from "../motion/mechanism.js";
import { Motion } from "../motion/motion.js";
import { isMet } from "../motion/validity.js";
import { BadEntry, evaluate } from "./expression.js";
import { keyOf } from "./settings.js";

/** @import { Model, Quantity, Times } from "../content.js" */
/** @import { Settings } from "./settings.js" */

const MOST_STEPS = 1e8;

/**
 * The value of a parameter or a start, from an entry in the unit that is shown.
 * @param {string} text
 * @param {Quantity} quantity
 */
export function readValue(text, quantity) {
  const { unit, scale } = shownUnit(quantity);
  if (unit !== "°") return evaluate(text);
  const number = text.replace(/°\s*$/, "");
  if (/\bdeg\b|°/.test(number)) throw new BadEntry("This is in degrees already: leave out deg.");
  return evaluate(number) / scale;
}

/** @param {string} text */
export function readTime(text) {
  const time = evaluate(text);
  if (time <= 0) throw new BadEntry("This must be more than 0.");
  return time;
}

export class Scenario {
  /** @type {Map<string, string>} Entries of the address that cannot be read, and why. */
  badEntries = new Map();
  #settings;

  /** @param {Settings} settings */
  constructor(settings) {
    this.#settings = settings;
    const time = (/** @type {keyof Times} */ key) =>
      this.#read(key, readTime) ?? content.times[key];
    /** @type {Times} */
    this.times = { duration: time("duration"), step: time("step"), every: time("every") };
    this.shown = this.#mechanism(settings.shown);
    this.compared = settings.compared && this.#mechanism(settings.compared);
    /** Why there can be no run, if there cannot. */
    this.fault = this.shown.fault ?? this.#timeFault();
    /** What the model itself holds against its start. It is run all the same. */
    this.objection = this.fault ? null : this.#objection();
  }

  #objection() {
    const { shown } = this;
    const { t, x, failure } = new Motion(shown);
    if (failure) return `At the start, ${failure}.`;
    shown.report(t, x);
    const broken = shown.outline.requirements.find((it, i) => !isMet(it, shown.margins[i]));
    return broken
      ? sentence(`At the start, ${broken.description ?? `“${broken.name}” fails`}`)
      : null;
  }

  #timeFault() {
    const { duration, step } = this.times;
    const start = this.shown.variant.startTime;
    if (start + Math.min(duration, step) === start) return "The step is lost in the rounding of t.";
    if (duration / step <= MOST_STEPS) return null;
    return "That is over 100 million steps: shorten the run, or lengthen the step.";
  }

  /**
   * @param {string} key
   * @param {(text: string) => number} read
   */
  #read(key, read) {
    const text = this.#settings.get(key);
    try {
      return text === null ? null : read(text);
    } catch (error) {
      if (!(error instanceof BadEntry)) throw error;
      this.badEntries.set(key, error.message);
      return null;
    }
  }

  /** @param {Model} model */
  #mechanism(model) {
    const name = this.#settings.case;
    const own = model.variants.find((variant) => variant.case === name);
    const variant = own ?? model.variants[0];
    const given = own ? new Map() : changesOf(name);
    const { parameters, state } = content.outlines[variant.outline];
    for (const quantity of [...parameters, ...state]) {
      const value = this.#read(keyOf(quantity), (text) => readValue(text, quantity));
      if (value !== null) given.set(quantity.name, value);
    }
    return new Mechanism(variant, given);
  }
}

/**
 * The values that a case changes in the first model that has it, for models that do not.
 * @param {string | null} name
 */
function changesOf(name) {
  for (const { variants } of content.models) {
    const variant = variants.find((known) => known.case === name);
    if (!variant) continue;
    const [before, after] = [variants[0], variant].map((v) => new Mechanism(v, new Map()).values());
    return new Map([...after].filter(([key, value]) => !Object.is(before.get(key), value)));
  }
  return new Map();
}
