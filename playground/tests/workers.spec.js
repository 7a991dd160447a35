// Work can be stopped, and a worker that fails is replaced.

import { button, choose, expect, openPaused, SHORT, test, write } from "./support/site.js";

const ENDLESS = SHORT.replace("max_depth: 1", "max_depth: 99  max_time: none  pruning: none");
const values = (page) => page.getByRole("rowheader", { name: "gaps" });

/** Does something, and waits until that has ended a worker. */
async function endsWorker(page, action) {
  const ended = Promise.race(page.workers().map((one) => new Promise((it) => one.on("close", it))));
  await action();
  await ended;
}

test("an endless search can be stopped, or edited away", async ({ page }) => {
  await openPaused(page);
  await write(page, ENDLESS);
  await expect(page.getByText("The strategy is thinking")).toBeVisible();
  await endsWorker(page, () => button(page, "Stop").click());

  await button(page, "Play").click();
  await expect(page.getByText("The strategy is thinking")).toBeVisible();
  await endsWorker(page, () => write(page, SHORT));
  await expect(values(page)).toBeVisible();
});

test("a comparison shows its verdict so far, and can be stopped", async ({ page }) => {
  await openPaused(page);
  await write(page, SHORT.replace("max_depth: 1", "max_depth: 5"));
  await button(page, "Compare").click();
  await expect(page.getByText("So far:")).toBeVisible();
  await endsWorker(page, () => button(page, "Stop").click());
  await expect(page.getByText("Stopped:")).toBeVisible();
});

test("a worker that fails inside the library gives a message, and another starts", async ({
  page,
}) => {
  await openPaused(page);
  await write(page, SHORT);
  await expect(values(page)).toBeVisible();
  // The search reads the clock, so this unwinds the module as a trap does.
  for (const worker of page.workers()) {
    await worker.evaluate(() => {
      performance.now = () => {
        throw new WebAssembly.RuntimeError("unreachable");
      };
    });
  }
  await button(page, "Step").click();
  await expect(page.getByRole("alert")).toContainText("The work failed");
  await button(page, "Try again").click();
  await expect(values(page)).toBeVisible();
});

test("weights load when they are needed, with progress, and can be asked for again", async ({
  page,
}) => {
  const held = [];
  await page.route("**/*.weights", (route) => held.push(route));
  await openPaused(page);
  await expect(page.getByText("No problems")).toBeVisible();
  expect(held).toHaveLength(0);

  await choose(page, "learner");
  await expect(page.getByRole("progressbar", { name: /learner.* of \d+\.\d MB/ })).toBeVisible();
  await expect.poll(() => held.length).toBe(1);
  await page.route("**/*.weights", (route) => route.fulfill({ status: 503 }));
  await held[0].fulfill({ status: 503 });
  const game = page.getByRole("region", { name: "The strategy's game" });
  await expect(game.getByRole("alert")).toContainText("503");

  await page.unrouteAll();
  await button(game, "Try again").click();
  await expect(page.getByRole("rowheader", { name: "survival" })).toBeVisible();
});

test("a page whose library does not load says so", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto("./");
  await expect(page.getByRole("alert")).toContainText("could not be loaded");
});
