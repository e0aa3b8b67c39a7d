// Numbers and units as people read them.

/** @import { Quantity } from "./content.js" */

/**
 * At most so many significant digits, in a form that a field reads back.
 * @param {number} value
 */
export function plain(value, digits = 6) {
  const near = Number(value.toPrecision(digits));
  const size = Math.abs(near);
  const isExtreme = size >= 1e7 || (size > 0 && size < 1e-4);
  return isExtreme ? near.toExponential().replace("+", "") : String(near);
}

/**
 * The same with a proper minus, and a dash for what is not a number.
 * @param {number} value
 */
export function rounded(value, digits = 4) {
  return Number.isNaN(value) ? "–" : plain(value, digits).replaceAll("-", "−");
}

/**
 * With a full stop, unless the model's author has ended it already.
 * @param {string} text
 */
export function sentence(text) {
  return /[.!?…。]$/.test(text) ? text : `${text}.`;
}

/**
 * `kg*m^2` as kg·m².
 * @param {string | null} unit
 */
export function unitText(unit) {
  if (unit === null || unit === "1") return "";
  const raised = (/** @type {string} */ sign) => "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"["-0123456789".indexOf(sign)];
  const powers = unit.replace(/\^(-?\d+)/g, (_, power) => [...power].map(raised).join(""));
  return powers.replaceAll("*", "·").replaceAll("ohm", "Ω");
}

/**
 * The unit that a quantity is shown in, and what its values are multiplied by for that.
 * @param {Quantity} quantity
 */
export function shownUnit({ unit }) {
  return unit === "rad" ? { unit: "°", scale: 180 / Math.PI } : { unit: unitText(unit), scale: 1 };
}

/**
 * A value with its unit.
 * @param {number} value
 * @param {Quantity} quantity
 */
export function amount(value, quantity) {
  const { unit, scale } = shownUnit(quantity);
  if (Number.isNaN(value)) return rounded(value);
  return rounded(value * scale) + (unit === "°" || unit === "" ? unit : `\u00a0${unit}`);
}

/**
 * The least of 1, 2 or 5 times a power of ten that is no less than `value`.
 * @param {number} value
 */
export function roundUp(value) {
  const decade = Math.floor(Math.log10(value));
  const candidates = [1, 2, 5, 10].map((digit) => Number(`${digit}e${decade}`));
  return candidates.find((round) => round >= value * (1 - 1e-12)) ?? value;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}
