// Quantities on one axis. A lone one, and the total energy, have the compared model's beside them.

import { element, fill, math } from "../dom.js";
import { shownUnit } from "../format.js";
import { BadEntry, evaluate } from "../settings/expression.js";
import { Entry } from "../settings/field.js";
import { HistoryPlot } from "./history.js";

/** @import { Clock } from "../clock.js" */
/** @import { Quantity } from "../content.js" */
/** @import { Run } from "../motion/run.js" */
/** @import { Settings } from "../settings/settings.js" */

const PALETTE = ["shown", "green", "purple", "pink", "olive", "cyan"];

export class Panel {
  #plot;
  #quantities;
  #lines;
  #runs;
  /** An expression in the parameters, or none. */
  #divisor = "";
  /** @type {Entry | null} Where it is typed. */
  #entry = null;

  /**
   * @param {Clock} clock
   * @param {string} heading
   * @param {Quantity[]} quantities
   * @param {Run[]} runs
   */
  constructor(clock, heading, quantities, runs) {
    this.#plot = new HistoryPlot(clock, quantities.map(({ name }) => name).join(", "));
    this.chart = this.#plot.chart;
    this.#quantities = quantities;
    this.#runs = runs;
    const [first, isLone] = [quantities[0].name, quantities.length === 1];
    const isEnergy = first === "energy";
    const symbol = (/** @type {string} */ name) => (name === "energy" ? "total" : math(name));
    this.#lines = quantities.map(({ name, description }, i) => ({
      run: 0,
      name,
      colour: name === "energy" ? "ink" : PALETTE[(i - Number(isEnergy)) % PALETTE.length],
      label: [
        isLone && runs[1]
          ? runs[0].name
          : element("span", { title: description ?? "" }, symbol(name)),
      ],
    }));
    if ((isLone || isEnergy) && runs[1]?.column(first) > 0) {
      const label = isLone ? runs[1].name : `total in ${runs[1].name}`;
      this.#lines.push({ run: 1, name: first, colour: "compared", label: [label] });
    }
    this.#plot.setLegend(this.#lines);
    fill(this.chart.heading, isLone && !isEnergy && math(first), element("span", {}, heading));
    this.#label();
  }

  #label() {
    const [first, ...others] = this.#quantities;
    const few = others.length > 3 ? [math(first.name), ", …"] : null;
    const listed = few ?? [math(first.name), ...others.flatMap(({ name }) => [", ", math(name)])];
    const names = first.name === "energy" ? ["energy"] : listed;
    if (this.#divisor) this.chart.label("up", [...names, ` over ${this.#divisor}`], "");
    else this.chart.label("up", names, shownUnit(first).unit);
  }

  /**
   * Lets the user divide the values. Forces are in weights where the model has an `m` and a `g`.
   * @param {Settings} settings
   */
  offerDivisor(settings) {
    const [{ name, unit }] = this.#quantities;
    const { parameters } = this.#runs[0].mechanism.outline;
    const unitOf = (/** @type {string} */ wanted) =>
      parameters.find((p) => p.name === wanted)?.unit;
    const hasWeight = unit === "N" && unitOf("m") === "kg" && unitOf("g") === "m/s^2";
    const key = `over.${name}`;
    const check = (/** @type {string} */ text) => {
      if (evaluate(text, this.#runs[0].mechanism.values()) === 0) throw new BadEntry("This is 0.");
    };
    const entry = new Entry(`Divide ${name} by`, check, (text) => {
      settings.set(key, (this.#divisor = text));
      this.#label();
      this.show(this.#runs);
    });
    entry.input.placeholder = "1";
    entry.input.value = this.#divisor = settings.get(key) ?? (hasWeight ? "m*g" : "");
    this.#entry = entry;
    this.chart.tools.append(element("label", {}, "over ", entry.input), entry.complaint);
    this.#label();
  }

  /** @param {Run[]} runs */
  show(runs) {
    this.#runs = runs;
    const scale = this.#scale();
    const curve = (
      /** @type {{run: number, name: string, colour: string}} */ { run, name, colour },
    ) => ({ run: runs[run], column: runs[run].column(name), scale, colour });
    this.#plot.show(this.#lines.map(curve));
  }

  #scale() {
    if (!this.#divisor) return shownUnit(this.#quantities[0]).scale;
    let [scale, complaint] = [NaN, "This is 0."];
    try {
      scale = 1 / evaluate(this.#divisor, this.#runs[0].mechanism.values());
    } catch (error) {
      if (!(error instanceof BadEntry)) throw error;
      complaint = error.message;
    }
    if (!this.#entry?.isUnreadable)
      this.#entry?.complain(Number.isFinite(scale) ? null : complaint);
    return scale;
  }

  moveCursor() {
    this.#plot.moveCursor();
  }
}
