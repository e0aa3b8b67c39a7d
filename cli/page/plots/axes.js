// Ranges, ticks and the frame of a plot.

import { clamp, roundUp, rounded } from "../format.js";
import { colour } from "../surface.js";

/** @import { Context, Surface } from "../surface.js" */

/** @typedef {[number, number]} Range */

/** Pixels around the frame, for the numbers. */
const MARGIN = { left: 48, right: 14, top: 6, bottom: 20 };

/**
 * A range with some room around the data. It never magnifies rounding.
 * @param {number} least
 * @param {number} most
 * @param {boolean} isReal  Whether the data are known to be more than rounding, however small.
 * @returns {Range}
 */
export function padded(least, most, isReal) {
  if (!Number.isFinite(most - least)) return [-1, 1];
  const size = Math.max(-least, most);
  if (size === 0 || (size < 1e-11 && !isReal)) return [-1, 1];
  const room = most - least < 1e-6 * size ? 0.1 * size : 0.06 * (most - least);
  return [least - room, most + room];
}

/** Maps values to pixels. */
export class Axis {
  /**
   * @param {Range} range
   * @param {number} first  The pixel of the range's lower end.
   * @param {number} last
   */
  constructor([least, most], first, last) {
    this.least = least;
    this.most = most;
    this.first = first;
    this.last = last;
    this.slope = (last - first) / (most - least);
  }

  /** @param {number} value */
  pixel(value) {
    return this.first + (value - this.least) * this.slope;
  }

  /** @param {number} pixel */
  value(pixel) {
    return clamp(this.least + (pixel - this.first) / this.slope, this.least, this.most);
  }

  /**
   * Round values with their labels.
   * @param {number} spacing  The least number of pixels between two.
   */
  ticks(spacing) {
    const step = roundUp(Math.abs(spacing / this.slope));
    const first = Math.ceil(this.least / step - 1e-9);
    const length = clamp(Math.floor(this.most / step + 1e-9) - first + 1, 0, 100);
    const tick = (/** @type {number} */ value) => ({
      pixel: Math.round(this.pixel(value)) + 0.5,
      label: rounded(value, 12),
    });
    return Array.from({ length }, (_, i) => tick((first + i) * step));
  }
}

/**
 * Paints the grid and its numbers, and confines further painting to the frame.
 * @param {Context} context
 * @param {Surface} surface
 * @param {Range} across
 * @param {Range} up
 */
export function paintFrame(context, { width, height }, across, up) {
  const y = new Axis(up, height - MARGIN.bottom, MARGIN.top);
  const levels = y.ticks(24);
  const widest = Math.max(...levels.map(({ label }) => context.measureText(label).width));
  const x = new Axis(across, Math.max(MARGIN.left, widest + 8), width - MARGIN.right);

  context.fillStyle = colour("muted");
  context.beginPath();
  Object.assign(context, { textAlign: "right", textBaseline: "middle" });
  for (const { pixel, label } of levels) {
    context.moveTo(x.first, pixel);
    context.lineTo(x.last, pixel);
    context.fillText(label, x.first - 6, pixel);
  }
  Object.assign(context, { textAlign: "center", textBaseline: "top" });
  for (const { pixel, label } of x.ticks(56)) {
    context.moveTo(pixel, y.first);
    context.lineTo(pixel, y.last);
    context.fillText(label, pixel, y.first + 6);
  }
  context.strokeStyle = colour("grid");
  context.stroke();

  context.beginPath();
  context.rect(x.first, y.last, x.last - x.first, y.first - y.last);
  context.clip();
  return { x, y };
}
