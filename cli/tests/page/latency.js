// `node latency.js PAGE.html [NAME]` measures how soon the page answers the slider of a parameter,
// and how long it goes without a frame during a long run. It is a benchmark, and asserts no time.

import { withPage } from "./browser.js";

const [file, name = "k"] = process.argv.slice(2);

/** From each input event until the frame that shows its finished run has been painted. */
async function drag(slider) {
  const results = document.querySelector("#results");
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const times = [];
  for (let move = 0; move < 100; move++) {
    const start = performance.now();
    slider.stepUp(move < 50 ? 1 : -1);
    slider.dispatchEvent(new Event("input"));
    do await painted();
    while (results.ariaBusy === "true");
    times.push(performance.now() - start);
  }
  return times;
}

/** The gaps between frames, for five seconds. */
async function frames() {
  const times = [];
  for (let last = performance.now(), end = last + 5000; last < end; last = performance.now()) {
    await new Promise(requestAnimationFrame);
    times.push(performance.now() - last);
  }
  return times;
}

function report(what, times) {
  const at = (share) => times.sort((a, b) => a - b)[Math.round(share * (times.length - 1))];
  const [median, most, worst] = [0.5, 0.9, 1].map((share) => at(share).toFixed(0));
  console.log(`${what}: median ${median} ms, 90% within ${most} ms, worst ${worst} ms`);
}

await withPage(file, async (user, page) => {
  report(
    "slider to picture",
    await page.getByLabel(`${name}, slider`, { exact: true }).evaluate(drag),
  );
  await user.enter("duration", "100000");
  report("between frames of a long run", await page.evaluate(frames));
});
