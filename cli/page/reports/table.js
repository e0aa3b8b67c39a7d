// The results, a page at a time, and all of them as CSV.

import { breathe, element, fill, part } from "../dom.js";
import { clamp, plain, unitText } from "../format.js";
import { Grid } from "../motion/grid.js";

/** @import { Run } from "../motion/run.js" */

const PAGE_ROWS = 100;
const MOST_CSV_NUMBERS = 20_000_000;

/** How long the table waits for changes to stop, in milliseconds. */
const TABLE_DELAY = 120;

export class Table {
  /** @type {{run: Run, grid: Grid} | null} */
  #source = null;
  #page = part("page", HTMLInputElement);
  #table = part("table", HTMLTableElement);
  #download = part("download", HTMLButtonElement);
  #status = part("rows", HTMLElement);
  #timer = 0;

  constructor() {
    this.#page.addEventListener("change", () => this.#fill());
    for (const [id, pages] of Object.entries({ earlier: -1, later: 1 })) {
      part(id, HTMLButtonElement).addEventListener("click", () => {
        this.#page.valueAsNumber += pages;
        this.#fill();
      });
    }
    this.#download.addEventListener("click", () => this.#save());
  }

  /** Says that what it holds is out of date. */
  wait() {
    clearTimeout(this.#timer);
    this.#table.ariaBusy = "true";
    this.#source = null;
    this.#download.disabled = true;
  }

  /**
   * @param {Run} run  It is done.
   * @param {number} every
   */
  show(run, every) {
    this.#source = { run, grid: new Grid(run.grid.start, every, run.reached) };
    this.#download.disabled = false;
    this.#timer = setTimeout(() => this.#fill(), TABLE_DELAY);
  }

  #fill() {
    if (!this.#source) return;
    const { run, grid } = this.#source;
    const pages = Math.ceil((grid.last + 1) / PAGE_ROWS);
    const page = clamp(Math.round(this.#page.valueAsNumber) || 1, 1, pages);
    Object.assign(this.#page, { value: page, max: pages });
    this.#status.textContent = `of ${pages}`;

    const first = (page - 1) * PAGE_ROWS;
    const rows = Array.from({ length: Math.min(PAGE_ROWS, grid.last + 1 - first) }, (_, i) => {
      const row = run.at(grid.time(first + i));
      const cells = run.mechanism.columns.map((_, column) => plain(row?.[column] ?? NaN, 10));
      const isInvalid = run.validity.failingAt(grid.time(first + i)).length > 0;
      return element(
        "tr",
        isInvalid ? { class: "invalid" } : {},
        ...cells.map((c) => element("td", {}, c)),
      );
    });
    const titles = run.mechanism.columns.map(({ name, unit }) =>
      element(
        "th",
        { scope: "col" },
        name,
        " ",
        element("span", { class: "unit" }, unitText(unit).replace(/.+/, "($&)")),
      ),
    );
    fill(
      this.#table,
      element("thead", {}, element("tr", {}, ...titles)),
      element("tbody", {}, ...rows),
    );
    this.#table.ariaBusy = "false";
  }

  async #save() {
    if (!this.#source) return;
    const { run, grid } = this.#source;
    const isTooLarge = (grid.last + 1) * run.width > MOST_CSV_NUMBERS;
    const complaint = "That is over 20 million numbers: lengthen the time between rows.";
    part("csv-complaint", HTMLElement).textContent = isTooLarge ? complaint : "";
    if (isTooLarge || this.#download.ariaBusy === "true") return;

    this.#download.ariaBusy = "true";
    // Of all that a name may hold, only the comma of `A[1,2]` needs quotes.
    const names = run.mechanism.columns.map(({ name }) =>
      name.includes(",") ? `"${name}"` : name,
    );
    const pieces = [new Blob([`${names.join()}\n`])];
    for (let row = 0; row <= grid.last; await breathe()) {
      let text = "";
      for (
        const pause = performance.now() + 20;
        row <= grid.last && performance.now() < pause;
        row++
      ) {
        text += `${run.at(grid.time(row))?.subarray(0, names.length).join()}\n`;
      }
      pieces.push(new Blob([text]));
    }
    const href = URL.createObjectURL(new Blob(pieces, { type: "text/csv" }));
    element("a", { href, download: `${run.name}.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    this.#download.ariaBusy = "false";
  }
}
