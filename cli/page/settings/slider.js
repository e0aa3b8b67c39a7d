// The values that a slider offers. A model states no ranges, so they come from the value.

import { roundUp } from "../format.js";

/**
 * @typedef {object} Track  A slider's positions are the whole numbers from `first` to `last`.
 * @property {number} first
 * @property {number} last
 * @property {(position: number) => number} value
 * @property {(value: number) => number} position
 */

/**
 * @param {number} least
 * @param {number} most
 * @param {number} notch
 * @returns {Track}
 */
function evenTrack(least, most, notch) {
  const position = (/** @type {number} */ value) => Math.round(value / notch);
  return { first: position(least), last: position(most), value: (at) => at * notch, position };
}

/**
 * To either side of 0.
 * @param {number} value
 */
export function signedTrack(value) {
  const reach = Math.abs(value) > 1e-12 ? roundUp(2 * Math.abs(value)) : 1;
  return evenTrack(-reach, reach, roundUp(reach / 200));
}

/**
 * A positive value stays positive, as masses and lengths must.
 * @param {number} value
 */
export function parameterTrack(value) {
  if (!(value > 0)) return signedTrack(value);
  const most = roundUp(2 * value);
  const notch = roundUp(most / 500);
  return evenTrack(notch, most, notch);
}

/** @param {number} degrees */
export function angleTrack(degrees) {
  const reach = 90 * Math.ceil(0.5 + Math.abs(degrees || 0) / 90);
  return evenTrack(-reach, reach, reach / 180);
}

/**
 * 1, 2, 5, 10 and so on, for two decades to either side.
 * @param {number} value
 * @returns {Track}
 */
export function decadeTrack(value) {
  const position = (/** @type {number} */ time) => Math.round(3 * Math.log10(time));
  const [first, last] = [position(value) - 6, position(value) + 6];
  return { first, last, value: (at) => roundUp(0.9 * 10 ** (at / 3)), position };
}
