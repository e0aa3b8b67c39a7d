// The card around a plot: its heading, its legend and the labels of its axes.

import { element, fill } from "../dom.js";
import { Surface } from "../surface.js";

/** @import { Child } from "../dom.js" */
/** @import { Context } from "../surface.js" */

export class Chart {
  heading = element("h2");
  /** For the plot's own controls. */
  tools = element("div", { class: "tools" });
  legend = element("div", { class: "legend" });
  #across = element("div", { class: "label across" });
  #up = element("div", { class: "label up" });

  /** @param {(context: Context) => void} paint */
  constructor(paint) {
    this.surface = new Surface(paint);
    this.frame = element("div", { class: "frame", role: "img" }, this.surface.canvas);
    this.element = element(
      "section",
      { class: "card chart" },
      element("header", {}, this.heading, this.tools),
      this.legend,
      this.#up,
      this.frame,
      this.#across,
    );
  }

  /**
   * @param {"across" | "up"} axis
   * @param {Child[]} name
   * @param {string} unit
   */
  label(axis, name, unit) {
    const label = element("span", {}, ...name, unit ? ` (${unit})` : null);
    fill(axis === "up" ? this.#up : this.#across, label);
  }
}

/**
 * An entry of a legend.
 * @param {string} colour  Its name in the style sheet.
 * @param {Child[]} label
 * @param {"span" | "button"} tag
 */
export function legendKey(colour, label, tag = "span") {
  return element(tag, { class: "key", style: `--key: var(--${colour})` }, ...label);
}
