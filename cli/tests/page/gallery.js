// `node gallery.js BROWSER PAGE.html...` checks each page against the CSV of `simulate` that has its
// name, and at a phone's width. It prints the largest error of each.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { LAUNCHERS } from "./launchers.js";

const LAPTOP = { width: 1440, height: 900 };
const PHONE = { width: 390, height: 844 };

/** The range of a coordinate that is held still, of which only rounding is left. */
const LEAST_RANGE = 1e-7;

/** The columns of a CSV, in order. */
function columnsOf(csv) {
  const [titles, ...rows] = csv
    .trim()
    .split("\n")
    .map((line) => line.match(/"[^"]*"|[^,]+/g));
  return titles.map((title, i) => ({ title, values: rows.map((row) => Number(row[i])) }));
}

/** In the page: the text that its button would download. */
function download() {
  return new Promise((resolve) => {
    URL.createObjectURL = (blob) => resolve(blob.text());
    HTMLAnchorElement.prototype.click = () => {};
    document.querySelector("#download").click();
  });
}

/** In the page: what it says of its own run. */
function claims() {
  const { models, outlines } = JSON.parse(document.querySelector("#content").textContent);
  return {
    positions: outlines[models[0].variants[0].outline].positions,
    accuracy: parseFloat(document.querySelector("#accuracy").textContent) / 100,
    notices: [...document.querySelectorAll(".notice b")].map((lead) => lead.textContent),
  };
}

/** In the page: whether scrubbing changes the animation. */
async function isAnimated() {
  // A canvas learns its size in the frames after it appears.
  for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  const [canvas, scrubber] = ["#stage canvas", "#scrub"].map((it) => document.querySelector(it));
  const start = canvas.toDataURL();
  scrubber.value = 370;
  scrubber.dispatchEvent(new Event("input"));
  return canvas.toDataURL() !== start;
}

/** Whether dragging over the animation changes it. */
async function turns(page) {
  const picture = () => page.$eval("#stage canvas", (canvas) => canvas.toDataURL());
  const { x, y } = await (await page.$("#stage")).boundingBox();
  const before = await picture();
  await page.mouse.move(x + 100, y + 100);
  await page.mouse.down();
  await page.mouse.move(x + 160, y + 120, { steps: 2 });
  await page.mouse.up();
  return (await picture()) !== before;
}

/** In the page: the parts that are wider than their room, and were not made to scroll. */
function overflowing() {
  const parts = [...document.querySelectorAll("html, .panel, .card")];
  return parts
    .filter((part) => part.scrollWidth > part.clientWidth)
    .map((part) => `${part.className || part.tagName}: ${part.querySelector("h2")?.textContent}`);
}

/** The largest error of a coordinate over its range, for as long as the page trusts its run. */
async function errorOf(page, csv) {
  const [found, expected] = [await page.evaluate(download), csv].map(columnsOf);
  const titles = (columns) => columns.map(({ title }) => title);
  assert.deepEqual(titles(found), titles(expected));
  const times = expected[0].values;
  assert.equal(found[0].values.length, times.length);

  const { positions, accuracy, notices } = await page.evaluate(claims);
  const doubts = notices.map((lead) => /^After t = (\S+) s, the motion cannot be/.exec(lead)?.[1]);
  const trusted = Math.min(...doubts.map(Number));
  assert(trusted > times.at(-1) / 2, `it gives up: ${notices}`);
  const errors = expected.slice(1, 1 + positions).map(({ title, values }, i) => {
    const range = Math.max(Math.max(...values) - Math.min(...values), LEAST_RANGE);
    const misses = values.map((value, row) => Math.abs(found[1 + i].values[row] - value));
    const error = Math.max(...misses.filter((_, row) => times[row] < trusted)) / range;
    assert(error <= accuracy, `${title} is off by ${error} of its range`);
    return error;
  });
  return Math.max(...errors);
}

const [name, ...files] = process.argv.slice(2);
assert(files.length > 0, "name a browser and at least one page");
const browser = await LAUNCHERS[name]();
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  for (const file of files) {
    // First, so that a failure has its page's name before it.
    console.error(`${basename(file)} in ${name}`);
    await page.setViewport(LAPTOP);
    await page.goto(pathToFileURL(file).href);
    assert.deepEqual(faults, []);
    await page.waitForSelector("#table[aria-busy=false]");
    const error = await errorOf(page, readFileSync(file.replace(/html$/, "csv"), "utf8"));
    assert(await page.evaluate(isAnimated), "the animation stands still");
    if (await page.$("#stage.spatial")) assert(await turns(page), "the scene does not turn");
    assert.deepEqual(await page.evaluate(overflowing), []);
    await page.setViewport(PHONE);
    await page.waitForFunction((width) => innerWidth === width, {}, PHONE.width);
    assert.deepEqual(await page.evaluate(overflowing), []);
    assert.deepEqual(faults, []);
    console.log(basename(file), error.toExponential(1));
  }
} finally {
  await browser.close();
}
