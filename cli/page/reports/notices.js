// Warnings: where a run is not to be trusted, and why.

import { element, fill, part } from "../dom.js";
import { rounded, sentence } from "../format.js";
import { ACCURACY } from "../motion/shadow.js";

/** @import { Run } from "../motion/run.js" */

/** @typedef {{lead: string, text: string, isMinor?: boolean}} Notice */

/** @param {Notice[]} notices */
export function showNotices(notices) {
  const made = notices.map(({ lead, text, isMinor }) =>
    element(
      "p",
      { class: isMinor ? "notice minor" : "notice" },
      element("b", {}, lead),
      ` ${text}`,
    ),
  );
  const list = part("notices", HTMLElement);
  // Screen readers would repeat what is put there again.
  if (list.textContent !== made.map((notice) => notice.textContent).join("")) fill(list, ...made);
}

/**
 * @param {Run[]} runs  The shown one, and any compared one.
 * @returns {Notice[]}
 */
export function noticesOf(runs) {
  return runs.flatMap((run, place) => {
    const notices = [violations, impulses, doubt, breakdown, energy, undersampling].flatMap((of) =>
      of(run),
    );
    if (place === 0) return notices;
    return notices.map(({ lead, text }) => ({
      lead: `In ${run.name}: ${lead}`,
      text,
      isMinor: true,
    }));
  });
}

/** @param {Run} run */
function violations({ mechanism, validity }) {
  const broken = mechanism.outline.requirements.flatMap((requirement, i) =>
    validity.failures[i].slice(0, 1).map(({ from }) => ({ ...requirement, from })),
  );
  return broken
    .sort((a, b) => a.from - b.from)
    .map(({ name, description, from }) => ({
      lead: sentence(`At t = ${rounded(from)} s, ${description ?? "the model stops being valid"}`),
      text: `The requirement “${name}” fails, so what follows is not the real motion.`,
    }));
}

/** @param {Run} run */
function impulses({ mechanism }) {
  if (!mechanism.outline.hasImpulses) return [];
  const text =
    "A corner or a jump in the model may give an impulse, which “eulagrange simulate” applies and this page does not.";
  return [{ lead: "This may not be the real motion.", text }];
}

/** @param {Run} run */
function doubt({ shadow: { parted } }) {
  if (parted === null) return [];
  const text = `A coarser run differs by over ${100 * ACCURACY} % from there on, as it does where a motion is chaotic or unstable. Periods and peaks are in doubt too.`;
  return [{ lead: `After t = ${rounded(parted)} s, the motion cannot be trusted.`, text }];
}

/** @param {Run} run */
function undersampling({ mechanism, undersampled, stride }) {
  if (undersampled.length === 0) return [];
  const { name } = mechanism.columns[undersampled[0]];
  const text = `It moves to and fro between their points. Try a shorter ${stride > 1 ? "run" : "step"}.`;
  return [{ lead: `The plots miss swings of ${name}.`, text }];
}

/** @param {Run} run */
function breakdown({ failure, ended }) {
  return failure ? [{ lead: `The run ends at t = ${rounded(ended)} s:`, text: `${failure}.` }] : [];
}

/** @param {Run} run */
function energy({ audit, measures, failure, mechanism, shadow }) {
  const { jump } = audit;
  if (jump) {
    const lead = `At t = ${rounded(jump.t)} s, the energy jumps by ${rounded(jump.size, 2)}.`;
    const text =
      "A jump in an energy, as at a corner of a track, exerts no impulse, so what follows may not be the real motion. Round it off.";
    return [{ lead, text }];
  }
  // In a model at rest, rounding is the only energy there is.
  const moves = mechanism.outline.state.some((_, i) => shadow.confirms(1 + i));
  const drift = failure || !moves ? 0 : audit.drift(measures);
  const text = `It varies by ${rounded(drift, 2)}, although the model conserves it: look for a singular position.`;
  return drift > 0 ? [{ lead: "The energy drifts.", text }] : [];
}
