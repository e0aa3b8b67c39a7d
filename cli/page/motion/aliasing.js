// Whether a line through a run's samples misleads, judged by rows between them. This sees what the
// steps need not follow, such as a fast input or output.

/** @import { Run } from "./run.js" */

/** How many rows are tried, and how many must stray. One alone may be a spike at an event. */
const TRIALS = { tried: 48, straying: 4 };

/**
 * The columns that are often a quarter of their range outside the samples on both sides.
 * @param {Run} run  It is done.
 */
export function aliasedColumns(run) {
  const strays = run.mechanism.columns.map(() => 0);
  for (let trial = 1; trial <= TRIALS.tried && run.count > 1; trial++) {
    // Irrational steps cannot fall in with a period.
    const number = Math.floor(((trial * 0.618_033_988_75) % 1) * (run.count - 1));
    const [before, after] = [run.sample(number), run.sample(number + 1)];
    const row = run.at(before[0] + ((trial * Math.SQRT2) % 1) * (after[0] - before[0]));
    row?.subarray(0, strays.length).forEach((value, i) => {
      const [low, high] = [Math.min(before[i], after[i]), Math.max(before[i], after[i])];
      const outside = Math.max(low - value, value - high);
      if (outside > run.measures.swing(i) / 4 && !run.isRounding(i, outside)) strays[i]++;
    });
  }
  return strays.flatMap((count, i) => (count >= TRIALS.straying ? [i] : []));
}
