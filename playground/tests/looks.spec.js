// Every screen, on a phone and a desktop, light and dark. The pictures go to `test-results`.

import axe from "axe-core";
import { recordOf } from "./support/command.js";
import { button, editor, expect, openSeededGame, pickFiles, test } from "./support/site.js";

const DEVICES = {
  phone: { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
  desktop: { viewport: { width: 1280, height: 800 } },
};

async function inspect(page, name) {
  await page.evaluate(axe.source);
  await page.evaluate(() => scrollTo(0, 0));
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const path = test.info().outputPath(`${name}-${colorScheme}.png`);
    await page.screenshot({ path, fullPage: true });
    const { violations } = await page.evaluate(() =>
      window.axe.run({ resultTypes: ["violations"] }),
    );
    const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
    expect.soft(found, `${name}, ${colorScheme}`).toEqual([]);
  }
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect.soft(width, name).toBeLessThanOrEqual(page.viewportSize().width);
}

async function go(page, name) {
  await page.getByRole("link", { name }).click();
}

for (const [device, options] of Object.entries(DEVICES)) {
  test.describe(device, () => {
    test.use(options);

    test("each screen fits, and axe finds nothing", async ({ page }) => {
      await openSeededGame(page);
      for (const name of ["Up", "Left", "Down", "Left", "Hint"]) await button(page, name).click();
      await expect(page.getByText("best", { exact: true })).toBeVisible();
      await inspect(page, "play");

      await go(page, "Ask");
      await inspect(page, "ask-empty");
      await button(page, "Try an example").click();
      await expect(page.getByText("tap the new tile")).toBeVisible();
      await inspect(page, "ask");

      await go(page, "Review");
      await inspect(page, "review-empty");
      await pickFiles(page, { "game.jsonl": recordOf("random --seed 1") });
      await expect(button(page, "Practise all")).toBeVisible();
      await inspect(page, "review");
      await button(page, "Practise all").click();
      await expect(page.getByText("Find the best move")).toBeVisible();
      await inspect(page, "drill");
      await button(page, "Close").click();

      await go(page, "Write");
      await page.getByLabel("Speed").selectOption("Fastest");
      await expect(page.getByText("Game over")).toBeVisible();
      await button(page, "Step back").click();
      await page.getByLabel("Against").selectOption("greedy");
      await button(page, "Compare").click();
      await expect(page.getByText("Verdict:")).toBeVisible();
      await inspect(page, "write");

      await editor(page).press("ControlOrMeta+End");
      await page.keyboard.insertText("COMPONENT mobility { formula: legal_move }");
      await expect(button(page, "Fix")).toBeVisible();
      await page.goto("#write?strategy=cut");
      await expect(page.getByText("The link cannot be opened")).toBeVisible();
      await inspect(page, "write-errors");
    });
  });
}

test("Tab reaches every control of the first screen, and gets past them all", async ({ page }) => {
  await page.goto("./");
  await expect(page.getByRole("slider")).toHaveCount(3);
  const controls = page
    .locator("a, button, select, input, [role=textbox]")
    .filter({ visible: true });
  for (const control of await controls.all()) {
    await page.keyboard.press("Tab");
    await expect(control).toBeFocused();
  }
});
