// The typeset equations, and the terms in which models differ.

import { content } from "../content.js";
import { element, fill, math, part } from "../dom.js";

/** @import { Judgement, Model } from "../content.js" */
/** @import { Run } from "../motion/run.js" */

const VERDICTS = {
  proved: "agrees, proved",
  agrees_numerically: "agrees numerically",
  holds: "holds",
  defines: "defines",
  differs: "differs",
  unchecked: "unchecked",
};

/** @type {Record<string, string>} */
const TERM_KINDS = { missing: "missing", extra: "extra", coefficient: "other coefficient" };

let equationsShown = "";

/** @param {Run[]} runs  The shown one, and any compared one. */
export function showEquations(runs) {
  const wanted = JSON.stringify(
    runs.map(({ name, mechanism }) => [name, mechanism.variant.outline]),
  );
  if (wanted === equationsShown) return;
  equationsShown = wanted;

  const blocks = runs.flatMap(({ name, mechanism }) => {
    const lines = mechanism.outline.equations.map((line) =>
      element(
        "p",
        { class: "equation" },
        ...breakable(math(line)).map((it) => element("span", {}, it)),
      ),
    );
    const lack = element("p", { class: "note" }, "They are too long to show here.");
    return [
      runs.length > 1 && element("h3", {}, name),
      lines.length > 0 ? scrolling(...lines) : lack,
    ];
  });
  fill(part("equations", HTMLElement), ...blocks);

  const others = content.models
    .slice(1)
    .filter(({ name }) => runs.some((run) => run.name === name));
  part("differences", HTMLElement).hidden = others.length === 0;
  fill(part("diff", HTMLElement), ...others.flatMap(diffOf));
}

/**
 * An equation in pieces, between which a line may end: browsers do not break MathML.
 * @param {Node} formula
 */
function breakable(formula) {
  const isJoint = (/** @type {Node} */ node) => ["+", "−", "="].includes(node.textContent ?? "");
  /** @type {(node: Node) => Node[]} */
  const flat = (node) =>
    node.nodeName === "mrow" && [...node.childNodes].some(isJoint)
      ? [...node.childNodes].flatMap(flat)
      : [node];
  const pieces = [formula.cloneNode()];
  for (const node of [...formula.childNodes].flatMap(flat)) {
    const before = pieces[pieces.length - 1].lastChild;
    // A sign right after `=`, or at the very start, belongs to its term.
    if (node instanceof Element && isJoint(node) && before && !isJoint(before)) {
      node.setAttribute("form", "infix");
      pieces.push(formula.cloneNode());
    } else if (node instanceof Element && isJoint(node)) node.setAttribute("form", "prefix");
    pieces[pieces.length - 1].appendChild(node);
  }
  return pieces;
}

/** @param {...Node} children */
function scrolling(...children) {
  return element("div", { class: "scroll", tabindex: "0" }, ...children);
}

/** @param {Model} model */
function diffOf({ name, diff }) {
  const heading = element("h3", {}, `${name} against ${content.models[0].name}`);
  if (!diff)
    return [heading, element("p", { class: "note" }, "These two cannot be compared by terms.")];
  const remarks = [
    diff.linearized && `The equations of ${content.models[0].name} are linearized for this.`,
    diff.flip && `All would agree if ${diff.flip} had the other sign.`,
    diff.items.length === 0 && "Nothing is stated differently.",
  ];
  const remark = element("p", { class: "note" }, remarks.filter(Boolean).join(" "));
  return [heading, remark, ...diff.items.flatMap((item) => judgementOf(item, name))];
}

/**
 * @param {Judgement} item
 * @param {string} model  Whose equation it is.
 */
function judgementOf({ name, verdict, identity, against, factor, terms, unit_errors }, model) {
  const times = factor && factor !== "1" ? [" times ", math(factor)] : [];
  const basis = against ? ["against ", math(against), ...times] : [];
  const lead = element(
    "p",
    { class: "judgement" },
    element("code", {}, name),
    element("span", { class: `verdict ${verdict}` }, VERDICTS[verdict]),
    element(
      "span",
      { class: "note" },
      ...(identity ? ["It holds for any motion, and so says nothing."] : basis),
    ),
  );
  const titles = ["Term", `In ${content.models[0].name}`, `In ${model}`, ""];
  const rows = terms.map(({ kind, term, derived, stated }) => {
    const cells = [term, derived, stated].map((text) => element("td", {}, math(text)));
    return element("tr", {}, ...cells, element("td", { class: "note" }, TERM_KINDS[kind] ?? kind));
  });
  const table = element(
    "table",
    { class: "terms" },
    element("thead", {}, element("tr", {}, ...titles.map((title) => element("th", {}, title)))),
    element("tbody", {}, ...rows),
  );
  const clashes = unit_errors.map((error) =>
    element(
      "p",
      { class: "complaint" },
      ...error.split("`").map((text, i) => (i % 2 ? element("code", {}, text) : text)),
    ),
  );
  return [lead, rows.length > 0 && scrolling(table), ...clashes];
}
