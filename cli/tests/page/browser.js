// Opens a page in the Chromium on PATH, and works it as a user would.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic"];

/** The first of these programs that is on PATH. */
export function installed(...names) {
  const folders = process.env.PATH.split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = paths.find((it) => existsSync(it));
  assert(path, `${names[0]} is not on PATH; .ci/install-page installs it`);
  return path;
}

export function chromiumPath() {
  return installed("chromium", "chromium-browser", "google-chrome");
}

/** Runs `check` on the page in `file`. Any console message or request fails it. */
export async function withPage(file, check) {
  const browser = await chromium.launch({ executablePath: chromiumPath(), args: CHROMIUM_FLAGS });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(120_000);
    const url = pathToFileURL(file).href;
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => {
      // Chromium's advice to a test that reads pixels is no fault of the page.
      if (!message.text().includes("willReadFrequently")) faults.push(message.text());
    });
    page.on("request", (request) => {
      if (request.url().split("#")[0] !== url) faults.push(`request for ${request.url()}`);
    });
    await page.goto(url);
    assert.deepEqual(faults, []);
    const user = new User(page);
    await user.settle();
    await check(user, page);
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
}

class User {
  constructor(page) {
    this.page = page;
  }

  /** Waits for the run, and for the frames in which new plots learn their size. */
  async settle() {
    await this.page.waitForSelector("#results[aria-busy=false]", { state: "attached" });
    for (let frame = 0; frame < 2; frame++) {
      await this.page.evaluate(() => new Promise(requestAnimationFrame));
    }
  }

  field(name) {
    return this.page.locator(`input[name="${name}"]`);
  }

  async enter(name, text) {
    await this.field(name).fill(text);
    await this.field(name).press("Enter");
  }

  async type(name, text) {
    await this.enter(name, text);
    await this.settle();
  }

  async choose(label, value) {
    await this.page.getByLabel(label, { exact: true }).selectOption(value);
    await this.settle();
  }

  /** What the page says is wrong with a field, or null if it is not marked. */
  async complaint(name) {
    const field = this.field(name);
    if ((await field.getAttribute("aria-invalid")) !== "true") return null;
    return this.page.textContent(`#${await field.getAttribute("aria-describedby")}`);
  }

  notices() {
    return this.page.textContent("#notices");
  }

  /** A row of the periods and peaks, such as `peak of θ`: a number for each model. */
  async measure(heading) {
    const rows = await this.page.$$eval("#summary tbody tr", (all) =>
      all.map((row) => [...row.cells].map((cell) => cell.textContent)),
    );
    const row = rows.find(([first]) => first === heading);
    assert(row, `no “${heading}” in ${rows}`);
    return row.slice(1).map(parseFloat);
  }

  /** The page of the table that is shown, by column. */
  async table() {
    await this.page.waitForSelector("#table[aria-busy=false]");
    const [titles, ...rows] = await this.page.$$eval("#table tr", (all) =>
      all.map((row) => [...row.cells].map((cell) => cell.firstChild.textContent)),
    );
    rows.forEach((row) => assert.equal(row.length, titles.length));
    return Object.fromEntries(titles.map((title, i) => [title, rows.map((row) => Number(row[i]))]));
  }

  async download() {
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.page.click("#download"),
    ]);
    return readFileSync(await download.path(), "utf8");
  }

  /** The pixels of the first canvas within `selector`. */
  picture(selector) {
    return this.page.$eval(`${selector} canvas`, (canvas) => canvas.toDataURL());
  }
}

export function assertClose(found, expected, tolerance) {
  assert(Math.abs(found - expected) <= tolerance, `found ${found}, expected ${expected}`);
}
