// Periods and peaks of both models, side by side.

import { element, fill, math, part } from "../dom.js";
import { amount, rounded } from "../format.js";
import { legendKey } from "../plots/chart.js";

/** @import { Happening, Quantity } from "../content.js" */
/** @import { Period } from "../motion/period.js" */
/** @import { Run } from "../motion/run.js" */

/**
 * With the spread of its cycles where that is above 0.1 %, as `simulate` prints it.
 * @param {Period | null} period
 * @param {Quantity} time
 */
function periodText(period, time) {
  const spread = period && period.spread > 1e-3 ? ` ± ${rounded(50 * period.spread, 1)} %` : "";
  return amount(period?.mean ?? NaN, time) + spread;
}

/** @param {Run[]} runs  The shown one, and any compared one. */
export function showSummary(runs) {
  const { time, state, positions, outputs } = runs[0].mechanism.outline;
  /** @type {(quantity: Quantity, measure: "period" | "peak") => HTMLElement} */
  const row = (quantity, measure) => {
    const cells = runs.map((run) => {
      const column = run.column(quantity.name);
      if (measure === "period") return element("td", {}, periodText(run.period(column), time));
      return element("td", {}, amount(column < 0 ? NaN : run.measures.peak(column), quantity));
    });
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, `${measure} of `, math(quantity.name)),
      ...cells,
    );
  };
  const names = runs.map(({ name }, place) =>
    element("th", { scope: "col" }, legendKey(place ? "compared" : "shown", [name])),
  );
  /** @type {(event: Happening) => HTMLElement} */
  const tally = ({ name, kind }) => {
    const counts = runs.map((run) => {
      const own = [...run.events].find(([event]) => event.name === name && event.kind === kind);
      const count = own?.[1].length ?? 0;
      return element("td", {}, count === 1 ? "once" : `${count} times`);
    });
    return element("tr", {}, element("th", { scope: "row" }, `${name}: ${kind}`), ...counts);
  };
  const coordinates = state.slice(0, positions);
  const rows = [
    ...coordinates.flatMap((quantity) => [row(quantity, "period"), row(quantity, "peak")]),
    ...outputs.map((quantity) => row(quantity, "peak")),
    ...[...runs[0].events.keys()].map(tally),
  ];
  fill(
    part("summary", HTMLTableElement),
    element("thead", {}, element("tr", {}, element("td"), ...names)),
    element("tbody", {}, ...rows),
  );
}
