// Settings → a scenario → runs → all that shows them.

import { Player } from "./animation/player.js";
import { Scene } from "./animation/scene.js";
import { Clock } from "./clock.js";
import { breathe, part } from "./dom.js";
import { Run } from "./motion/run.js";
import { ACCURACY } from "./motion/shadow.js";
import { Plots } from "./plots/plots.js";
import { showEquations } from "./reports/equations.js";
import { noticesOf, showNotices } from "./reports/notices.js";
import { showSummary } from "./reports/summary.js";
import { Table } from "./reports/table.js";
import { Controls } from "./settings/controls.js";
import { Scenario } from "./settings/scenario.js";
import { Settings } from "./settings/settings.js";
import { darkScheme } from "./surface.js";

/** @import { Notice } from "./reports/notices.js" */

/** In milliseconds: work between two breaths, and time between two pictures of an unfinished run. */
const SLICE = 30;
const GLIMPSE = 200;

class Simulator {
  #settings = new Settings();
  #clock = new Clock();
  #controls = new Controls(this.#settings, () => this.#update());
  #plots = new Plots(this.#clock, this.#settings);
  #scene = new Scene(this.#clock);
  #player = new Player(this.#clock);
  #table = new Table();
  #results = part("results", HTMLElement);
  #progress = part("progress", HTMLProgressElement);
  /** @type {Run[]} The last good ones: the shown one, and any compared one. */
  #runs = [];
  /** @type {Notice[]} About the settings. */
  #notices = [];
  #lastPicture = 0;

  constructor() {
    part("accuracy", HTMLElement).textContent = `${100 * ACCURACY} %`;
    addEventListener("hashchange", () => this.load());
    // A link would change the address, which holds the settings.
    part("skip", HTMLElement).addEventListener("click", () => part("play", HTMLElement).focus());
    darkScheme.addEventListener("change", () => this.#show());
  }

  /** Starts over from the address. */
  load() {
    this.#settings.load();
    this.#controls.clear();
    this.#plots.clear();
    this.#update();
  }

  #update() {
    const settings = this.#settings;
    const scenario = new Scenario(settings);
    const { shown, compared, times, fault } = scenario;
    this.#controls.show(scenario);
    const unknown = [...settings.unknown(), ...scenario.badEntries.keys()].join(", ");
    this.#notices = unknown
      ? [{ lead: "Ignored in the address:", text: unknown, isMinor: true }]
      : [];
    if (fault) {
      const text = this.#runs.length > 0 ? "The last good result is shown." : "";
      this.#notices.unshift({ lead: fault, text });
      this.#report();
      return;
    }
    const runs = [new Run(settings.shown.name, shown, times)];
    if (compared && settings.compared) {
      const { name } = settings.compared;
      if (compared.fault) this.#notices.push({ lead: `${name} cannot run.`, text: compared.fault });
      else runs.push(new Run(name, compared, times));
    }
    this.#integrate(runs, times.every);
  }

  /**
   * Works on the runs until they are done, or others have taken their place.
   * @param {Run[]} runs
   * @param {number} every
   */
  async #integrate(runs, every) {
    this.#runs = runs;
    this.#results.ariaBusy = "true";
    this.#clock.cover(runs[0].grid.start, runs[0].grid.end);
    this.#table.wait();
    const isDone = () => runs.every((run) => run.isDone);
    for (let slices = 0; this.#runs === runs; slices++) {
      for (const pause = performance.now() + SLICE; !isDone() && performance.now() < pause;) {
        runs.forEach((run) => run.advance(32));
      }
      if (isDone()) {
        this.#table.show(runs[0], every);
        this.#show();
        return;
      }
      // A run that is nearly done is not worth a picture of its own.
      if (slices > 1 && performance.now() - this.#lastPicture > GLIMPSE) this.#show();
      await breathe();
    }
  }

  #show() {
    const runs = this.#runs;
    if (runs.length === 0) return;
    this.#results.hidden = false;
    this.#plots.show(runs);
    this.#scene.show(runs[0]);
    this.#player.show();
    showSummary(runs);
    showEquations(runs);
    this.#report();
    this.#lastPicture = performance.now();
  }

  #report() {
    showNotices([...this.#notices, ...noticesOf(this.#runs)]);
    this.#progress.value = Math.min(1, ...this.#runs.map((run) => run.progress));
    this.#progress.hidden = this.#progress.value === 1;
    this.#results.ariaBusy = String(!this.#progress.hidden);
  }
}

new Simulator().load();
