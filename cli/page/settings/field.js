// One number to set: a label, a text field and a slider.

import { element } from "../dom.js";
import { plain } from "../format.js";
import { BadEntry } from "./expression.js";

/** @import { Child } from "../dom.js" */
/** @import { Track } from "./slider.js" */

let entries = 0;

/** A text field that explains what is wrong with it. */
export class Entry {
  input = element("input", { type: "text", autocomplete: "off", autocapitalize: "off" });
  complaint = element("p", { class: "complaint", id: `complaint-${entries++}`, role: "alert" });
  /** Whether it holds text that cannot be read, which then stays for the user to mend. */
  isUnreadable = false;

  /**
   * @param {string} label
   * @param {(text: string) => unknown} check  It throws a `BadEntry`.
   * @param {(text: string) => void} accept  It gets good text, or none.
   */
  constructor(label, check, accept) {
    Object.assign(this.input, { spellcheck: false, ariaLabel: label });
    this.input.setAttribute("aria-describedby", this.complaint.id);
    this.input.addEventListener("change", () => {
      const text = this.input.value.trim();
      this.isUnreadable = false;
      this.complain(null);
      try {
        if (text) check(text);
      } catch (error) {
        if (!(error instanceof BadEntry)) throw error;
        this.isUnreadable = true;
        return this.complain(error.message);
      }
      accept(text);
    });
  }

  /** @param {string | null} message */
  complain(message) {
    this.input.ariaInvalid = String(message !== null);
    if (this.complaint.textContent !== (message ?? "")) this.complaint.textContent = message;
  }
}

/**
 * @typedef {object} FieldKind
 * @property {string} name  For those who cannot see the label.
 * @property {Child[]} label
 * @property {string} unit
 * @property {string | null} description
 * @property {(text: string) => unknown} check
 * @property {(value: number) => Track} track
 */

export class Field {
  #entry;
  #slider = element("input", { type: "range" });
  #undo = element("button", { type: "button", class: "undo", title: "Back to the default" }, "↺");
  #remark = element("p", { class: "remark" });
  #kind;
  /** @type {Track | null} */
  #track = null;
  /** @type {string | null} The text that the field was last given. */
  #text = null;

  /**
   * @param {FieldKind} kind
   * @param {(text: string | null) => void} change  Null asks for the default.
   */
  constructor(kind, change) {
    const { name, label, unit, description, check } = kind;
    this.#kind = kind;
    const accept = (/** @type {string | null} */ text) => {
      this.#entry.isUnreadable = false;
      this.#text = null;
      change(text || null);
    };
    this.#entry = new Entry(unit ? `${name} in ${unit}` : name, check, accept);
    const { input, complaint } = this.#entry;
    input.name = name;
    this.#slider.ariaLabel = `${name}, slider`;
    this.#slider.addEventListener("input", () => {
      if (this.#track) accept(plain(this.#track.value(this.#slider.valueAsNumber), 10));
    });
    this.#undo.ariaLabel = `Reset ${name}`;
    this.#undo.addEventListener("click", () => {
      accept(null);
      this.#slider.focus();
    });
    this.element = element(
      "div",
      { class: "field" },
      element(
        "div",
        { class: "naming" },
        element("span", { class: "symbol", title: name }, ...label),
        element("span", { class: "description" }, description),
      ),
      this.#slider,
      element("label", { class: "entry" }, input, element("span", { class: "unit" }, unit)),
      this.#undo,
      complaint,
      this.#remark,
    );
  }

  /** Forgets unreadable text and the slider's range. */
  clear() {
    this.#entry.isUnreadable = false;
    this.#track = this.#text = null;
  }

  /**
   * @param {object} state
   * @param {number} state.value  In the unit that is shown.
   * @param {string | null} state.typed  What the user has set.
   * @param {string | null} state.complaint
   * @param {string} state.remark
   */
  show({ value, typed, complaint, remark }) {
    const isKnown = Number.isFinite(value);
    const text = typed ?? (isKnown ? plain(value) : "");
    if (!this.#entry.isUnreadable) {
      if (text !== this.#text) this.#entry.input.value = this.#text = text;
      this.#entry.complain(complaint);
    }
    this.#undo.hidden = typed === null;
    if (this.#remark.textContent !== remark) this.#remark.textContent = remark;

    const fits = (/** @type {Track} */ { first, last, position }) =>
      !isKnown || (first <= position(value) && position(value) <= last);
    if (!this.#track || !fits(this.#track)) this.#track = this.#kind.track(value);
    const { first, last, position } = this.#track;
    Object.assign(this.#slider, { min: first, max: last, value: isKnown ? position(value) : 0 });
    this.#slider.ariaValueText = `${plain(value)} ${this.#kind.unit}`;
  }
}
