// A canvas that keeps itself sharp, and the colours to paint it in.

import { element } from "./dom.js";

/** @typedef {CanvasRenderingContext2D} Context */

/** @type {Map<string, string>} */
const colours = new Map();
export const darkScheme = matchMedia("(prefers-color-scheme: dark)");
darkScheme.addEventListener("change", () => colours.clear());

/**
 * A colour of the style sheet.
 * @param {string} name
 */
export function colour(name) {
  const found = colours.get(name) ?? getComputedStyle(document.body).getPropertyValue(`--${name}`);
  colours.set(name, found);
  return found;
}

/**
 * Strokes the path.
 * @param {Context} context
 * @param {string} name  Of the colour.
 * @param {number} width
 */
export function ink(context, name, width) {
  Object.assign(context, { strokeStyle: colour(name), lineWidth: width, lineCap: "round" });
  context.stroke();
}

/** How long a surface out of sight waits for changes to stop, in milliseconds. */
const PATIENCE = 250;

export class Surface {
  canvas = element("canvas");
  width = 0;
  height = 0;
  #isVisible = true;
  #timer = 0;
  #paint;

  /** @param {(context: Context) => void} paint  It works in CSS pixels. */
  constructor(paint) {
    this.#paint = paint;
    new ResizeObserver(([{ contentRect }]) => {
      [this.width, this.height] = [contentRect.width, contentRect.height];
      this.refresh();
    }).observe(this.canvas);
    new IntersectionObserver((entries) => {
      this.#isVisible = entries[entries.length - 1].isIntersecting;
      if (this.#timer) this.refresh();
    }).observe(this.canvas);
  }

  /** Paints at once what can be seen, and the rest when there is time. */
  refresh() {
    clearTimeout(this.#timer);
    if (this.#isVisible) this.#repaint();
    else this.#timer = setTimeout(() => this.#repaint(), PATIENCE);
  }

  #repaint() {
    this.#timer = 0;
    const { canvas } = this;
    const [width, height] = [this.width, this.height].map((n) => Math.round(n * devicePixelRatio));
    const context = canvas.getContext("2d");
    if (!context || width === 0 || height === 0) return;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    context.save();
    context.clearRect(0, 0, width, height);
    context.scale(width / this.width, height / this.height);
    context.font = "11px Inter, system-ui, sans-serif";
    context.lineJoin = "round";
    this.#paint(context);
    context.restore();
  }
}
