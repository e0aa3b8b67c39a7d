// The phase portrait: a velocity against its coordinate.

import { element, fill, math, offer } from "../dom.js";
import { shownUnit } from "../format.js";
import { ink } from "../surface.js";
import { padded, paintFrame } from "./axes.js";
import { Chart, legendKey } from "./chart.js";

/** @import { Clock } from "../clock.js" */
/** @import { Run } from "../motion/run.js" */
/** @import { Settings } from "../settings/settings.js" */
/** @import { Context } from "../surface.js" */
/** @import { Axis } from "./axes.js" */

/** Segments are about so many pixels long, and so many at most: more would only be slow. */
const SEGMENT = 4;
const MOST_SEGMENTS = 20_000;

export class PhasePlot {
  chart = new Chart((context) => this.#paint(context));
  #clock;
  #choice = element("select", { "aria-label": "Coordinate of the phase portrait" });
  #dot = element("div", { class: "dot" });
  #outline;
  /** Until the user chooses a coordinate, it is the first that moves. */
  #isChosen;
  /** @type {Run[]} */
  #runs = [];
  /** @type {{x: Axis, y: Axis} | null} */
  #axes = null;

  /**
   * @param {Clock} clock
   * @param {Settings} settings
   * @param {Run[]} runs  The shown one, and any compared one.
   */
  constructor(clock, settings, runs) {
    this.#clock = clock;
    this.#outline = runs[0].mechanism.outline;
    const names = this.#outline.state.slice(0, this.#outline.positions).map(({ name }) => name);
    offer(
      this.#choice,
      names.map((name) => [name, name]),
    );
    const chosen = names.indexOf(settings.get("phase") ?? "");
    this.#choice.selectedIndex = Math.max(0, chosen);
    this.#isChosen = chosen >= 0;
    this.#choice.addEventListener("change", () => {
      this.#isChosen = true;
      settings.set("phase", this.#choice.value);
      this.#label();
      this.chart.surface.refresh();
    });
    const { heading, tools, legend, frame } = this.chart;
    heading.append("Phase portrait");
    if (names.length > 1) tools.append(this.#choice);
    if (runs.length > 1)
      fill(legend, legendKey("shown", [runs[0].name]), legendKey("compared", [runs[1].name]));
    frame.append(this.#dot);
    this.#label();
  }

  /** The chosen coordinate and its velocity. */
  get #pair() {
    const place = this.#choice.selectedIndex;
    const { state, rates } = this.#outline;
    return [state[place], state[rates[place]]];
  }

  #label() {
    const [position, velocity] = this.#pair;
    this.chart.label("across", [math(position.name)], shownUnit(position).unit);
    this.chart.label("up", [math(velocity.name)], shownUnit(velocity).unit);
    this.chart.frame.ariaLabel = `${velocity.name} against ${position.name}`;
  }

  /** @param {Run[]} runs */
  show(runs) {
    this.#runs = runs;
    const moving = [...this.#choice.options].findIndex((_, i) => !runs[0].isRounding(1 + i));
    if (!this.#isChosen && moving >= 0 && moving !== this.#choice.selectedIndex) {
      this.#choice.selectedIndex = moving;
      this.#label();
    }
    this.chart.surface.refresh();
  }

  moveCursor() {
    const [run, { cursor, from, to }] = [this.#runs[0], this.#clock];
    const row = from <= cursor && cursor <= to ? run?.at(cursor) : null;
    this.#dot.hidden = !row;
    if (!row || !this.#axes) return;
    const [q, v] = this.#pair.map((part) => row[run.column(part.name)] * shownUnit(part).scale);
    this.#dot.style.transform = `translate(${this.#axes.x.pixel(q)}px, ${this.#axes.y.pixel(v)}px)`;
  }

  /** @param {Context} context */
  #paint(context) {
    if (this.#runs.length === 0) return;
    const { from, to } = this.#clock;
    const pair = this.#pair;
    const { scale } = shownUnit(pair[0]);
    const orbits = this.#runs.flatMap((run, place) => {
      const [q, v] = pair.map(({ name }) => run.column(name));
      const [first, last] = [from, to].map((t) => run.sampleBefore(t) * run.width);
      return q < 0 || v < 0
        ? []
        : [{ run, q, v, first, last, colour: place ? "compared" : "shown" }];
    });
    let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
    for (const { run, q, v, first, last } of orbits.filter(
      ({ run }, i) => i === 0 || !run.failure,
    )) {
      const { samples, width } = run;
      for (let row = first; row <= last; row += width) {
        left = Math.min(left, samples[row + q]);
        right = Math.max(right, samples[row + q]);
        bottom = Math.min(bottom, samples[row + v]);
        top = Math.max(top, samples[row + v]);
      }
    }
    const [{ run: shown, q: position, v: velocity }] = orbits;
    const across = padded(left * scale, right * scale, shown.shadow.confirms(position));
    const up = padded(bottom, top, shown.shadow.confirms(velocity));
    const { x, y } = (this.#axes = paintFrame(context, this.chart.surface, across, up));

    for (const { run, q, v, first, last, colour } of orbits.reverse()) {
      const { samples, width } = run;
      /** @type {number[]} */
      const points = [];
      let [lastX, lastY] = [Infinity, Infinity];
      for (let row = first; row <= last; row += width) {
        const [atX, atY] = [x.pixel(samples[row + q] * scale), y.pixel(samples[row + v])];
        if (row < last && Math.abs(atX - lastX) + Math.abs(atY - lastY) < SEGMENT) continue;
        points.push((lastX = atX), (lastY = atY));
      }
      // Too dense a portrait becomes dots, since lines between scattered samples would be false.
      const stride = Math.ceil(points.length / 2 / MOST_SEGMENTS);
      context.beginPath();
      for (let k = 0; k < points.length; k += 2 * stride) {
        if (stride > 1) context.moveTo(points[k] - 1, points[k + 1]);
        context.lineTo(points[k], points[k + 1]);
      }
      ink(context, colour, 1);
    }
    this.moveCursor();
  }
}
