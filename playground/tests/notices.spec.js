import { button, expect, openPaused, test } from "./support/site.js";

async function enterSeed(page, seed) {
  await page.getByLabel("Seed", { exact: true }).fill(seed);
  await page.keyboard.press("Enter");
}

test("an error leaves when it is put right, or with its screen", async ({ page }) => {
  await openPaused(page);
  const alert = page.getByRole("alert");
  await enterSeed(page, "abc");
  await expect(alert).toContainText("whole number");
  await enterSeed(page, "7");
  await expect(alert).toHaveCount(0);

  await enterSeed(page, "abc");
  await expect(alert).toContainText("whole number");
  await page.getByRole("link", { name: "Ask" }).click();
  await expect(alert).toHaveCount(0);

  // This link changes the screen too.
  await page.goto("#write?strategy=cut");
  await expect(button(page, "Compare")).toBeVisible();
  await expect(alert).toContainText("The link cannot be opened");
  await expect(alert).toBeInViewport();
});

test("notices have room of their own, below every control", async ({ page }) => {
  await openPaused(page);
  await enterSeed(page, "abc");
  await expect(page.getByRole("alert")).toBeInViewport();
  for (const width of [1280, 360]) {
    await page.setViewportSize({ width, height: 740 });
    await page.evaluate(() => scrollTo(0, document.documentElement.scrollHeight));
    const screen = await page.getByRole("main").boundingBox();
    const notice = await page.getByRole("alert").boundingBox();
    expect(notice.y).toBeGreaterThanOrEqual(screen.y + screen.height);
  }
});
