// `node checks.js CHECK PAGE.html`. The tests in ../commands/view.rs build the pages and call this.

import assert from "node:assert/strict";
import { assertClose, withPage } from "./browser.js";

/** The colour of the first plot near its top edge, at a fraction of its width. */
function isShaded(page, fraction) {
  return page.$eval(
    ".chart canvas",
    (canvas, at) => {
      const [red, green] = canvas.getContext("2d").getImageData(at * canvas.width, 8, 1, 1).data;
      return red > green + 50;
    },
    fraction,
  );
}

const CHECKS = {
  // On the groove, compared with its linear model.

  async resonance(user) {
    await user.choose("Case", "parametric");
    assert.equal(await user.field("theta").inputValue(), "1");
    assert.deepEqual(await user.measure("peak of θ"), [31.14, 1]);
    const [, linear] = await user.measure("period of θ");
    assertClose(linear, 2 * Math.PI * Math.sqrt((1.5 * 0.5) / 9.81), 1e-3);
    assert.equal(await user.notices(), "");

    await user.choose("Model", "groove_linear");
    assert.deepEqual(await user.measure("peak of θ"), [1, 31.14]);
    await user.choose("Model", "groove");
    await user.type("k", "200");
    const [detuned] = await user.measure("peak of θ");
    assert(detuned >= 1 && detuned < 2, `${detuned}°`);
  },

  async liftOff(user, page) {
    await user.choose("Case", "model1");
    await user.type("duration", "1");
    assert.equal(await user.notices(), "");
    assert(!(await isShaded(page, 0.11)));
    // The block starts with a downward acceleration of k y/(M + m) > g.
    await user.type("y", "0.6");
    assert.match(await user.notices(), /At t = 0 s, the cylinder lifts off/);
    assert((await isShaded(page, 0.11)) && !(await isShaded(page, 0.7)));
  },

  async entries(user, page) {
    await user.type("theta", "0.25*180/pi");
    assertClose((await user.table()).theta[0], 0.25, 1e-12);
    const before = await user.picture(".chart");
    for (const [name, text, why] of [
      ["k", "2*", /missing at the end/],
      ["k", "0,5", /with a point/],
      ["k", "1/0", /not a finite number/],
      ["k", "constructor(1)", /not known/],
      ["y", "2 pi", /operator/],
      ["theta", "30*deg", /in degrees already/],
      ["step", "-1", /more than 0/],
      ["R", "0.03", /not finite/],
    ]) {
      await user.type(name, text);
      assert.match(await user.complaint(name), why);
      assert.equal(await user.picture(".chart"), before);
    }
    await user.type("R", "-2^2 + 2**3^0*(1 + 1.5e0)");
    assert.equal(await user.complaint("R"), null);
    assert.match(
      await page.getByLabel("R, slider", { exact: true }).getAttribute("aria-valuetext"),
      /^1 m/,
    );
    await page.click("#reset");
    await user.settle();
    assert.equal(await user.complaint("k"), null);
    assert.equal(await user.field("k").inputValue(), "100");
  },

  async address(user, page) {
    await user.choose("Case", "model2");
    await user.choose("Compare with", "");
    await user.type("theta'", "1/8 + 1/8");
    await page.waitForFunction(() => location.hash.includes("set.theta"));
    await page.reload();
    await user.settle();
    assert.equal(await user.field("R").inputValue(), "3");
    assert.equal((await user.table())["theta'"][0], 0.25);
    assert.equal((await user.measure("peak of θ")).length, 1);

    await page.evaluate(() => (location.hash = "case=gone&set.k=oops"));
    await page.waitForSelector(".notice");
    assert.match(await user.notices(), /Ignored in the address: case=gone, set.k/);
    assert.match(await user.complaint("k"), /not known/);
  },

  async keyboard(user, page) {
    await page.getByLabel("k, slider").press("ArrowRight");
    await user.settle();
    assert.equal(await user.field("k").inputValue(), "100.5");

    const [plot, scene] = [await user.picture(".chart"), await user.picture("#stage")];
    await page.locator(".frame").first().press("Shift+ArrowRight");
    assert.equal(await page.textContent("#time"), "2.00 s");
    assert.notEqual(await user.picture("#stage"), scene);
    // The cursor is shared, and forces are in weights.
    const reading = await page.locator(".chart").nth(2).locator("b").first().textContent();
    assertClose(Number(reading), (await user.table()).N[40] / (0.5 * 9.81), 1e-3);
    await page.keyboard.press("+");
    assert.notEqual(await user.picture(".chart"), plot);
    await page.keyboard.press("0");
    assert.equal(await user.picture(".chart"), plot);
    await page.keyboard.press("Space");
    await page.waitForFunction(() => document.querySelector("#time").textContent !== "2.00 s");
  },

  async mouse(user, page) {
    const { x, y, width, height } = await page.locator(".frame").first().boundingBox();
    const point = (share) => page.mouse.move(x + share * width, y + height / 2);
    const time = async () => parseFloat(await page.textContent("#time"));
    const energy = () => user.picture(".chart:nth-child(4)");
    const whole = await energy();
    await point(0.4);
    const from = await time();
    await page.mouse.down();
    await point(0.6);
    const to = await time();
    await page.mouse.up();
    assert(0 < from && from < to && to < 20);
    assert.notEqual(await energy(), whole);
    await point(0.99);
    assertClose(await time(), to, 0.01);
    await page.click("#zoom-all");
    assert.equal(await energy(), whole);
    await page.locator(".chart:nth-child(4) .key").first().click();
    assert.notEqual(await energy(), whole);
  },

  async longRun(user, page) {
    await user.enter("duration", "100000");
    // A frozen page would show nothing between the two ends, and take no entry there.
    await page.waitForFunction(() => {
      const { value } = document.querySelector("#progress");
      return value > 0 && value < 1;
    });
    await user.type("duration", "600");
    await user.type("every", "0.0007");
    // Not every step is kept now, and rows lie between steps. The linear model has a closed form.
    await user.choose("Model", "groove_linear");
    await page.fill("#page", "8000");
    await page.press("#page", "Enter");
    const { t, y } = await user.table();
    assertClose(t[0], 799_900 * 0.0007, 1e-9);
    t.forEach((time, i) => assertClose(y[i], 0.1 * Math.cos(Math.sqrt(100 / 5.5) * time), 1e-8));
  },

  // On the groove, compared with the paper's equations.

  async equations(user, page) {
    assert.equal(await page.locator(".equation:has(math)").count(), 4);
    assert.deepEqual(await page.locator(".verdict").allTextContents(), ["differs", "differs"]);
    assert((await page.locator(".terms tbody math").count()) >= 9);
    await user.choose("Compare with", "");
    assert(await page.isHidden("#differences"));
  },

  // On the spring of harness.rs, where k follows m.

  async following(user) {
    await user.type("m", "3");
    assert.equal(await user.field("k").inputValue(), "12");
    assertClose((await user.measure("period of x"))[0], Math.PI, 1e-3);
    await user.type("k", "3");
    await user.type("m", "0.75");
    assertClose((await user.measure("period of x"))[0], Math.PI, 1e-3);
    await user.type("k", "");
    await user.type("unit_time", "0.5");
    assert.equal(await user.field("k").inputValue(), "12");
  },

  async failures(user) {
    // x = 4 cos 2t reaches -2 at t = π/3.
    await user.type("x", "4");
    assert.match(await user.notices(), /At t = 1.047 s, the mass hits the wall/);
    assert.equal(await user.complaint("x"), null);
    await user.type("x", "-3");
    assert.equal(await user.complaint("x"), "At the start, the mass hits the wall.");
    await user.type("x", "1");
    assert.equal(await user.complaint("x"), null);
    // x = cosh 2t, and its rate reaches 10¹² at t = 13.8.
    await user.type("k", "-4");
    assert.match(await user.notices(), /The run ends at t = 13.82 s: x' grows without bound/);
  },

  async errorControl(user) {
    // A step of 0.01 s is 1.6 periods.
    await user.type("step", "0.01");
    await user.type("k", "1e6");
    const { t, x } = await user.table();
    t.forEach((time, i) => assertClose(x[i], Math.cos(1000 * time), 1e-5));
    assertClose((await user.measure("period of x"))[0], (2 * Math.PI) / 1000, 1e-6);
    assert.match(await user.notices(), /The plots miss swings of x/);
  },

  async stiffness(user) {
    // The roots are −1 and −10⁹, so an explicit method would need some 10⁹ steps.
    await user.type("c", "1e9 + 1");
    await user.type("k", "1e9");
    const { t, x } = await user.table();
    assert.equal(t.length, 100);
    t.forEach((time, i) => assertClose(x[i], Math.exp(-time), 1e-8));
    assert.equal(await user.notices(), "");
  },

  // On that spring, compared with one that has no cases and no value for its mass.

  async sharing(user) {
    assert.match(await user.notices(), /plain cannot run. m has no finite value/);
    await user.type("m", "1");
    await user.choose("Case", "soft");
    await user.choose("Model", "plain");
    assert.match(await user.complaint("m"), /needs a value/);
    await user.type("m", "4");
    // The case has k = 1.
    assert.deepEqual(await user.measure("peak of a"), [0.25, 0.25]);
  },

  // On the rod of harness.rs.

  async constraints(user) {
    await user.type("x", "0.8");
    assert.equal(await user.field("y").inputValue(), "-0.6");
    assert.equal(await user.notices(), "");
    // Over so long a run, only projection keeps the bob on its circle.
    await user.type("step", "0.2");
    await user.type("duration", "1000");
    await user.type("every", "10");
    const { x, y } = await user.table();
    x.forEach((_, i) => assertClose(Math.hypot(x[i], y[i]), 1, 2e-10));
    await user.type("x", "2");
    assert.match(await user.complaint("x"), /cannot be made to meet the constraints/);
  },

  // On any page.

  /** Prints the CSV, after checking that the table shows the same. */
  async csv(user) {
    const [table, csv] = [await user.table(), await user.download()];
    const [titles, ...rows] = csv
      .trim()
      .split("\n")
      .map((line) => line.split(","));
    assert.deepEqual(Object.keys(table), titles);
    titles.forEach((title, i) =>
      table[title].forEach((shown, row) =>
        assertClose(shown, Number(rows[row][i]), 1e-9 * Math.abs(shown)),
      ),
    );
    process.stdout.write(csv);
  },

  /** Prints the title, the heading, the descriptions and the notices. */
  async texts(user, page) {
    assert.equal(await page.locator("script").count(), 3);
    const descriptions = await page.locator(".description").allTextContents();
    const texts = [await page.title(), await page.textContent("h1"), ...descriptions];
    console.log([...texts, await user.notices()].join("\n"));
  },

  async longNames(user, page) {
    await page.setViewportSize({ width: 390, height: 844 });
    const { x, width } = await page.locator(".entry input").first().boundingBox();
    assert(x + width < 390, `a field ends at ${x + width}`);
  },

  /** Prints the notices. */
  async notices(user) {
    console.log(await user.notices());
  },

  /** Prints the period of x, or NaN. */
  async period(user) {
    console.log((await user.measure("period of x"))[0]);
  },

  /** On a mass whose only motion is a tiny, quick swing of its second coordinate. */
  async tiny(user, page) {
    const rowsInked = await page.$eval(".chart:nth-child(2) canvas", (canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const isBlue = (at) => data[at + 2] > data[at] + 100 && data[at + 3] > 100;
      const places = Array.from({ length: data.length / 4 }, (_, pixel) => 4 * pixel);
      return new Set(places.filter(isBlue).map((at) => Math.floor(at / 4 / canvas.width))).size;
    });
    assert(rowsInked > 50, `the curve is ${rowsInked} pixels high`);
    assert.equal(await page.getByLabel("Coordinate of the phase portrait").inputValue(), "y");
    assert.equal(await page.inputValue("#speed"), "1e-7");
  },

  async animation(user, page) {
    const start = await user.picture("#stage");
    await page.locator("#scrub").fill("370");
    assert.notEqual(await user.picture("#stage"), start);
    assert.doesNotMatch(await user.notices(), /The run ends|cannot be trusted/);
  },
};

const [check, ...files] = process.argv.slice(2);
assert(files.length > 0, "name a check and at least one page");
for (const file of files) await withPage(file, CHECKS[check]);
