import { defineConfig } from "@playwright/test";
import { findChromium } from "./tests/support/browser.js";

export default defineConfig({
  testDir: "tests",
  reporter: "list",
  // No test measures time, so these only end one that hangs.
  timeout: 300_000,
  expect: { timeout: 120_000 },
  workers: 1,
  use: {
    launchOptions: { executablePath: findChromium() },
    actionTimeout: 120_000,
    // A board that is drawn anew for each frame would take most of the tests' time.
    contextOptions: { reducedMotion: "reduce" },
  },
});
