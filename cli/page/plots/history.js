// A plot of some columns over time.

import { element, fill, math } from "../dom.js";
import { rounded } from "../format.js";
import { colour, ink } from "../surface.js";
import { padded, paintFrame } from "./axes.js";
import { Chart, legendKey } from "./chart.js";
import { listenToKeys, listenToPointer } from "./gestures.js";

/** @import { Clock } from "../clock.js" */
/** @import { Child } from "../dom.js" */
/** @import { Run } from "../motion/run.js" */
/** @import { Context } from "../surface.js" */
/** @import { Axis } from "./axes.js" */

/**
 * @typedef {object} Curve
 * @property {Run} run
 * @property {number} column
 * @property {number} scale  What its values are multiplied by.
 * @property {string} colour
 */

export class HistoryPlot {
  chart = new Chart((context) => this.#paint(context));
  #clock;
  #cursor = element("div", { class: "cursor" });
  /** @type {Curve[]} The first is of the shown model, and lies on top. */
  #curves = [];
  /** @type {HTMLElement[]} */
  #readings = [];
  /** @type {HTMLElement[]} The legend's entries, which hide their curves. */
  #switches = [];
  /** @type {Axis | null} */
  #time = null;

  /**
   * @param {Clock} clock
   * @param {string} subject  For those who cannot see it.
   */
  constructor(clock, subject) {
    this.#clock = clock;
    const { frame } = this.chart;
    frame.ariaLabel = `${subject} over time. Arrows move the cursor, + and − zoom, 0 shows all.`;
    frame.append(this.#cursor);
    this.chart.label("across", [math("t")], "s");
    listenToPointer(frame, clock, (pixel) => this.#time?.value(pixel) ?? clock.from);
    listenToKeys(frame, clock);
  }

  /** @param {{colour: string, label: Child[]}[]} keys  One for each curve. */
  setLegend(keys) {
    this.#readings = keys.map(() => element("b"));
    this.#switches = keys.map(({ colour, label }, i) => {
      const button = legendKey(colour, [...label, this.#readings[i]], "button");
      Object.assign(button, { ariaPressed: "true", title: "Hide or show" });
      button.addEventListener("click", () => {
        button.ariaPressed = String(button.ariaPressed !== "true");
        this.chart.surface.refresh();
      });
      return button;
    });
    fill(this.chart.legend, ...this.#switches);
  }

  /** @param {Curve[]} curves */
  show(curves) {
    this.#curves = curves;
    this.chart.surface.refresh();
  }

  moveCursor() {
    const { cursor, from, to } = this.#clock;
    this.#cursor.hidden = cursor < from || cursor > to;
    this.#cursor.style.transform = `translateX(${this.#time?.pixel(cursor) ?? 0}px)`;
    this.#curves.forEach(({ run, column, scale }, i) => {
      this.#readings[i].textContent = rounded((run.at(cursor)?.[column] ?? NaN) * scale);
    });
  }

  /** @param {Context} context */
  #paint(context) {
    if (this.#curves.length === 0) return;
    const { from, to } = this.#clock;
    const { surface } = this.chart;
    const lines = this.#curves
      .filter((_, i) => this.#switches[i].ariaPressed === "true")
      .map((curve) => ({ ...curve, ...thinned(curve, from, to, surface.width) }));
    // A compared run that blows up must not flatten the shown one.
    const fitted = lines.filter(({ run }) => run === lines[0].run || !run.failure);
    const least = Math.min(...fitted.map((line) => line.least));
    const most = Math.max(...fitted.map((line) => line.most));
    const isReal = fitted.some(({ run, column }) => run.shadow.confirms(column));
    const { x, y } = paintFrame(context, surface, [from, to], padded(least, most, isReal));
    this.#time = x;

    context.lineJoin = "bevel";
    shadeInvalid(context, this.#curves[0].run, x, surface.height);
    markEvents(context, this.#curves[0].run, x);
    for (const { points, colour } of lines.reverse()) {
      context.beginPath();
      for (let k = 0; k < points.length; k += 2) {
        // What is not finite leaves a gap.
        const [atX, atY] = [x.pixel(points[k]), y.pixel(points[k + 1])];
        if (Number.isFinite(points[k - 1])) context.lineTo(atX, atY);
        else context.moveTo(atX, atY);
      }
      ink(context, colour, colour === "compared" || lines.length > 3 ? 1 : 1.5);
    }
    this.moveCursor();
  }
}

/**
 * The times and values of a curve in a window. Of the samples in one pixel it keeps the lowest and
 * the highest, so that no peak is lost.
 * @param {Curve} curve
 * @param {number} from
 * @param {number} to
 * @param {number} pixels
 */
function thinned({ run, column, scale }, from, to, pixels) {
  const { samples, width } = run;
  const [first, last] = [run.sampleBefore(from), Math.min(run.sampleBefore(to) + 1, run.count - 1)];
  const perPixel = (to - from) / pixels / (run.grid.time(run.stride) - run.grid.start);
  const bucket = Math.max(1, Math.floor(perPixel));
  /** @type {number[]} */
  const points = [];
  let [least, most] = [Infinity, -Infinity];
  const keep = (/** @type {number} */ place) => {
    const value = samples[place] * scale;
    points.push(samples[place - column], value);
    if (Number.isFinite(value)) [least, most] = [Math.min(least, value), Math.max(most, value)];
  };
  for (let start = first; start <= last; start += bucket) {
    let low = start * width + column;
    let high = low;
    const end = Math.min(start + bucket, last + 1) * width;
    for (let place = low; place < end; place += width) {
      if (samples[place] < samples[low]) low = place;
      if (samples[place] > samples[high]) high = place;
    }
    // Where the curve only rises or falls, one point will do.
    const isSteady = Math.abs(high - low) === (bucket - 1) * width;
    if (start === first || !isSteady) keep(Math.min(low, high));
    keep(Math.max(low, high));
  }
  return { points, least, most };
}

/**
 * A tick for each event, in the room above the curves.
 * @param {Context} context
 * @param {Run} run
 * @param {Axis} x
 */
function markEvents(context, run, x) {
  const times = [...run.events.values()].flat().filter((t) => x.least <= t && t <= x.most);
  context.beginPath();
  for (const pixel of new Set(times.map((t) => Math.round(x.pixel(t))))) {
    context.moveTo(pixel, 0);
    context.lineTo(pixel, 10);
  }
  ink(context, "muted", 1);
}

/**
 * Shades where a requirement fails, and all that follows a failure or cannot be trusted.
 * @param {Context} context
 * @param {Run} run
 * @param {Axis} x
 * @param {number} height
 */
function shadeInvalid(context, run, x, height) {
  const trusted = run.shadow.parted ?? (run.failure ? run.reached : null);
  const lost = trusted === null ? [] : [{ from: trusted, to: run.grid.end }];
  context.beginPath();
  for (const stretches of [...run.validity.failures, lost]) {
    let covered = -Infinity;
    for (const { from, to } of stretches) {
      if (to < x.least || from > x.most || x.pixel(to) < covered) continue;
      const left = x.pixel(Math.max(from, x.least));
      covered = Math.max(x.pixel(Math.min(to, x.most)), left + 1);
      context.rect(left, 0, covered - left, height);
    }
  }
  context.fillStyle = colour("invalid");
  context.fill();
}
