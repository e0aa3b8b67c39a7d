// Mouse, touch and keys on a plot over time.

import { element } from "../dom.js";

/** @import { Clock } from "../clock.js" */

/** A shorter drag, in pixels, is a click. */
const LEAST_DRAG = 8;

/**
 * Pointing moves the cursor, a click leaves it there, and a drag zooms.
 * @param {HTMLElement} frame
 * @param {Clock} clock
 * @param {(pixel: number) => number} timeAt
 */
export function listenToPointer(frame, clock, timeAt) {
  const band = element("div", { class: "band", hidden: "" });
  frame.append(band);
  const pixelOf = (/** @type {MouseEvent} */ e) => e.clientX - frame.getBoundingClientRect().left;
  /** @type {number | null} */
  let pressed = null;
  const letGo = () => {
    pressed = null;
    band.hidden = true;
  };

  frame.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    pressed = pixelOf(event);
    frame.setPointerCapture(event.pointerId);
  });
  frame.addEventListener("pointermove", (event) => {
    const pixel = pixelOf(event);
    clock.hover(timeAt(pixel));
    if (pressed === null) return;
    band.hidden = Math.abs(pixel - pressed) < LEAST_DRAG;
    band.style.left = `${Math.min(pixel, pressed)}px`;
    band.style.width = `${Math.abs(pixel - pressed)}px`;
  });
  frame.addEventListener("pointerup", (event) => {
    if (pressed === null) return;
    const [from, to] = [timeAt(pressed), timeAt(pixelOf(event))];
    if (band.hidden) clock.seek(to);
    else if (from !== to) clock.show(Math.min(from, to), Math.abs(to - from));
    letGo();
  });
  frame.addEventListener("pointercancel", letGo);
  frame.addEventListener("pointerleave", () => clock.hover(null));
  frame.addEventListener("dblclick", () => clock.showAll());
  const pinch = (/** @type {WheelEvent} */ event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    clock.zoom(2 ** Math.tanh(-event.deltaY / 100));
  };
  frame.addEventListener("wheel", pinch, { passive: false });
}

/**
 * @param {HTMLElement} frame
 * @param {Clock} clock
 */
export function listenToKeys(frame, clock) {
  /** Moves the cursor by a fraction of the window, which follows it. */
  const move = (/** @type {number} */ fraction) => {
    const width = clock.to - clock.from;
    clock.seek(clock.cursor + fraction * width);
    if (clock.time < clock.from) clock.show(clock.time, width);
    else if (clock.time > clock.to) clock.show(clock.time - width, width);
  };
  frame.tabIndex = 0;
  frame.addEventListener("keydown", (event) => {
    const stride = event.shiftKey ? 0.1 : 0.005;
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowLeft: () => move(-stride),
      ArrowRight: () => move(stride),
      Home: () => move(-Infinity),
      End: () => move(Infinity),
      "+": () => clock.zoom(2),
      "=": () => clock.zoom(2),
      "-": () => clock.zoom(0.5),
      0: () => clock.showAll(),
    };
    if (event.ctrlKey || event.metaKey || event.altKey || !actions[event.key]) return;
    event.preventDefault();
    actions[event.key]();
  });
}
