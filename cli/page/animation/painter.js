// How shapes look. Here all points are in pixels.

import { clamp } from "../format.js";
import { colour, ink } from "../surface.js";

/** @import { Context } from "../surface.js" */
/** @import { Shape } from "./figures.js" */

const HATCH = 9;
const COILS = 8;

/**
 * @param {Context} context
 * @param {number[][]} points
 */
export function outlinePath(context, points) {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
}

/**
 * @param {Context} context
 * @param {string} name  Of the colour.
 */
function flood(context, name) {
  context.fillStyle = colour(name);
  context.fill();
}

/**
 * Coordinates along a segment and to its right.
 * @param {number[][]} ends
 */
function along([[x, y], [toX, toY]]) {
  const length = Math.hypot(toX - x, toY - y);
  const [dx, dy] = length > 0 ? [(toX - x) / length, (toY - y) / length] : [1, 0];
  /** @type {(ahead: number, right: number) => [number, number]} */
  const at = (ahead, right) => [x + ahead * dx - right * dy, y + ahead * dy + right * dx];
  /** @type {(point: number[]) => number} */
  const aheadOf = ([atX, atY]) => (atX - x) * dx + (atY - y) * dy;
  return { length, at, aheadOf };
}

/**
 * @typedef {(context: Context, points: number[][], extras: Extras) => void} Brush
 * @typedef {{mark?: number[][], origin: number[], reach: number}} Extras  `reach` spans the picture.
 * @type {Record<Shape["kind"], Brush>}
 */
export const BRUSHES = {
  dot(context, [[x, y]]) {
    context.beginPath();
    context.arc(x, y, 5.5, 0, 2 * Math.PI);
    flood(context, "shown");
    ink(context, "card", 1.5);
  },

  line(context, points) {
    outlinePath(context, points);
    ink(context, "steel", 2.5);
  },

  body(context, points, { mark }) {
    if (mark) {
      outlinePath(context, points);
      flood(context, "wheel");
      outlinePath(context, mark);
      flood(context, "shown");
    }
    outlinePath(context, points);
    context.closePath();
    if (!mark) flood(context, "body");
    ink(context, mark ? "shown" : "steel", 1.75);
  },

  spring(context, ends) {
    const { length, at } = along(ends);
    const [lead, side] = [Math.min(0.12 * length, 14), clamp(0.14 * length, 3, 9)];
    const coils = Array.from({ length: 2 * COILS }, (_, i) =>
      at(lead + ((length - 2 * lead) * (i + 0.5)) / (2 * COILS), i % 2 ? side : -side),
    );
    outlinePath(context, [ends[0], at(lead, 0), ...coils, at(length - lead, 0), ends[1]]);
    ink(context, "green", 1.5);
  },

  ground(context, ends, { origin, reach }) {
    const { length, at, aheadOf } = along(ends);
    // The strokes are fixed in the world, so that they show what moves past them.
    const [anchor, corner] = [aheadOf(origin), aheadOf([0, 0])];
    const [from, to] = [Math.max(HATCH, corner - reach), Math.min(length, corner + reach)];
    const first = anchor + HATCH * Math.ceil((from - anchor) / HATCH);
    context.beginPath();
    for (let i = 0; i <= Math.min(to - first, 2 * reach) / HATCH; i++) {
      context.moveTo(...at(first + i * HATCH, 0));
      context.lineTo(...at(first + (i - 1) * HATCH, HATCH));
    }
    ink(context, "muted", 1);
    outlinePath(context, ends);
    ink(context, "steel", 1.75);
  },

  /** The points are its past, which fades. */
  trace(context, points) {
    const piece = Math.ceil(points.length / 12);
    for (let end = points.length; end > 1; end -= piece) {
      context.globalAlpha = (0.9 * end) / points.length;
      outlinePath(context, points.slice(Math.max(0, end - piece - 1), end));
      ink(context, "pink", 1.25);
    }
    context.globalAlpha = 1;
  },

  arrow(context, ends) {
    const { length, at } = along(ends);
    const head = Math.min(10, length);
    outlinePath(context, [ends[0], at(length - head, 0)]);
    ink(context, "purple", 2);
    outlinePath(context, [ends[1], at(length - head, head / 2), at(length - head, -head / 2)]);
    flood(context, "purple");
  },
};
