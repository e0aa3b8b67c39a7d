// Starts the Chromium or the Firefox on PATH through Puppeteer. Playwright, which the other checks
// use, cannot drive a stock Firefox.

import puppeteer from "puppeteer-core";
import { CHROMIUM_FLAGS, chromiumPath, installed } from "./browser.js";

/** With those that Puppeteer sets, these keep Firefox from calling anyone. */
const QUIET_FIREFOX = {
  "app.normandy.enabled": false,
  "app.update.auto": false,
  "browser.region.network.url": "",
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "toolkit.telemetry.enabled": false,
  "toolkit.telemetry.server": "",
  "toolkit.telemetry.unified": false,
};

export const LAUNCHERS = {
  // Chromium's sandbox does not start as root. Playwright leaves it off too.
  chromium: () =>
    puppeteer.launch({ executablePath: chromiumPath(), args: [...CHROMIUM_FLAGS, "--no-sandbox"] }),
  firefox: () =>
    puppeteer.launch({
      browser: "firefox",
      executablePath: installed("firefox-esr", "firefox"),
      extraPrefsFirefox: QUIET_FIREFOX,
    }),
};
