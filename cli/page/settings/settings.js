// What the user has chosen and typed. It lives in the address, after the #.

import { content } from "../content.js";

/** @import { Quantity } from "../content.js" */

/** The cases of all models. */
export const CASES = [
  ...new Set(content.models.flatMap(({ variants }) => variants.flatMap((v) => v.case ?? []))),
];

/**
 * The key of a parameter or a start. The prefix keeps it apart from `case`, `step` and the like.
 * @param {Quantity} quantity
 */
export function keyOf({ name }) {
  return `set.${name}`;
}

export class Settings {
  /** Text as it was typed, so angles are in degrees. */
  #entries = new URLSearchParams();
  #timer = 0;

  /** Reads the address. */
  load() {
    clearTimeout(this.#timer);
    this.#entries = new URLSearchParams(location.hash.slice(1));
  }

  /** @param {string} key */
  get(key) {
    return this.#entries.get(key);
  }

  /**
   * @param {string} key
   * @param {string | null} text  Null goes back to the default.
   */
  set(key, text) {
    if (text === null) this.#entries.delete(key);
    else this.#entries.set(key, text);
    // Browsers refuse to change the address as often as a slider moves.
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => history.replaceState(null, "", this.address), 150);
  }

  get address() {
    return `${location.href.split("#")[0]}#${this.#entries}`;
  }

  /** Drops the parameters and starts that were set. */
  forgetValues() {
    for (const key of [...this.#entries.keys()]) if (key.startsWith("set.")) this.set(key, null);
  }

  /** The name of the case, or null for the values in the file. */
  get case() {
    const name = this.get("case") ?? content.case;
    return CASES.find((known) => known === name) ?? null;
  }

  get shown() {
    return content.models.find(({ name }) => name === this.get("model")) ?? content.models[0];
  }

  get compared() {
    const others = content.models.filter((model) => model !== this.shown);
    const name = this.get("compare");
    return (name === null ? others[0] : others.find((model) => model.name === name)) ?? null;
  }

  /** The choices in the address that this page does not offer. */
  unknown() {
    const models = content.models.map(({ name }) => name);
    const quantities = content.outlines.flatMap(({ parameters, state }) => [
      ...parameters,
      ...state,
    ]);
    const offered = new Map([
      ["case", CASES],
      ["model", models],
      ["compare", models],
    ]);
    const keys = new Set(quantities.map(keyOf));
    const isUnknown = (/** @type {string[]} */ [key, text]) =>
      key.startsWith("set.") ? !keys.has(key) : text && offered.get(key)?.includes(text) === false;
    return [...this.#entries].filter(isUnknown).map((entry) => entry.join("="));
  }
}
