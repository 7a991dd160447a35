// Links, files and storage: nothing of the user's is lost, and nothing from outside is obeyed.

import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { asWindowsSaves, button, choose, dropFile, editor, expect, test } from "./support/site.js";
import { linkTo, openPaused, pickFiles, savedFile, SHORT, write } from "./support/site.js";

const OWN = `// my own\n${SHORT}`;
const THEIRS = `// theirs: <img src=x onerror="document.title='run'"> é 🐍\n${SHORT}`;

test("a link holds the text, and never replaces one's own", async ({ page, context }) => {
  await openPaused(page);
  await write(page, THEIRS);
  await button(page, "Share").click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await button(page, "Done").click();
  await write(page, OWN);

  // In the same tab, where only the fragment changes.
  await page.goto(link);
  await expect(editor(page)).toContainText("theirs: <img");
  expect((await savedFile(page)).text).toBe(THEIRS);
  await button(page, "Back to mine.strat").click();
  await expect(editor(page)).toContainText("my own");

  // In another tab, which edits it too.
  const other = await context.newPage();
  await other.goto(link);
  await expect(editor(other)).toContainText("theirs");
  await page.reload();
  await expect(editor(page)).toContainText("my own");
  await write(other, `${THEIRS}// edited`);
  await expect(other).toHaveURL(/#write$/);
  await other.reload();
  await expect(editor(other)).toContainText("edited");
  await choose(other, "mine.strat");
  expect((await savedFile(other)).text).toBe(OWN);

  // Both have the same strategy open now.
  await write(other, `${OWN}// from the other tab`);
  await expect(editor(page)).toContainText("from the other tab");
});

test("markup in a link stays text in messages and hovers", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await openPaused(page, linkTo(`IMPORT "${markup}"\n${SHORT}`));
  await expect(page.getByRole("listitem")).toContainText(markup);
  await page.locator(".cm-lintRange-error").first().hover();
  await expect(page.locator(".cm-tooltip-lint")).toContainText(markup);
  await page.goto(`#ask?board=${encodeURIComponent(markup)}`);
  await expect(page.getByRole("alert")).toContainText("The link cannot be opened");
  await expect(page.locator("main img, aside img")).toHaveCount(0);
});

test("a damaged or oversized link gets a message", async ({ page }) => {
  await openPaused(page);
  await write(page, OWN);
  const good = linkTo(THEIRS);
  const flipped = good.slice(0, 60) + (good[60] === "A" ? "B" : "A") + good.slice(61);
  for (const [link, message] of [
    [good.slice(0, -9), "damaged or cut off"],
    [flipped, "damaged or cut off"],
    ["#write?strategy=%%%", "damaged or cut off"],
    ["#write?strategy=", "damaged or cut off"],
    ["#write?strate", "neither a strategy nor a board"],
    [linkTo(" ".repeat(50_000_000)), "too large"],
    [linkTo(randomBytes(80_000)), "longer than 100,000 characters"],
  ]) {
    await page.goto(link);
    await expect(page.getByRole("alert")).toContainText(message);
    await button(page, "Dismiss").click();
    await expect(editor(page)).toContainText("my own");
  }
});

test("files open as people save them, with their imports and weights", async ({ page }) => {
  await openPaused(page);
  const main = `// naïve\nIMPORT "base.strat"\n`;
  await pickFiles(page, { "main.strat": asWindowsSaves(main), "base.strat": `\ufeff${SHORT}` });
  await expect(page.getByRole("rowheader", { name: "gaps" })).toBeVisible();
  expect(await savedFile(page)).toEqual({ name: "main.strat", text: main });

  await dropFile(page, "main.strat", OWN);
  await expect(editor(page)).toContainText("my own");
  expect((await savedFile(page)).name).toBe("main.strat");
  await button(page, "Delete").click();
  await expect(editor(page)).not.toContainText("my own");
  await button(page, "Bring it back").click();
  await expect(editor(page)).toContainText("my own");

  const stored = (name) => readFileSync(`../tests/stored/v2/${name}`);
  await pickFiles(page, { "net.strat": stored("net.strat") });
  await expect(page.getByRole("alert")).toContainText("net.weights");
  await pickFiles(page, { "net.weights": stored("net.weights") });
  await expect(page.getByRole("table")).toBeVisible();
});

test("a file that is opened again keeps its name, and the earlier text moves", async ({ page }) => {
  await openPaused(page);
  const main = `IMPORT "base.strat"\n`;
  const changed = SHORT.replace("gaps", "room");
  const names = page.getByRole("combobox", { name: "Strategy" }).getByText(/\.strat$/);
  await pickFiles(page, { "main.strat": main, "base.strat": SHORT });
  await expect(page.getByRole("rowheader", { name: "gaps" })).toBeVisible();
  await pickFiles(page, { "main.strat": main, "base.strat": changed });
  await expect(page.getByText("Your earlier base.strat is now base-2.strat")).toBeVisible();
  await expect(page.getByRole("rowheader", { name: "room" })).toBeVisible();

  await pickFiles(page, { "base.strat": asWindowsSaves(changed), "main.strat": main });
  await expect(editor(page)).toContainText("room");
  await page.reload();
  await expect(names).toHaveCount(3);
  await choose(page, "base-2.strat");
  expect((await savedFile(page)).text).toBe(SHORT);
});

test("a file that is no strategy gets a message", async ({ page }) => {
  await openPaused(page);
  for (const [contents, message] of [
    [Buffer.alloc(2_000_000, "a"), "larger than the limit"],
    [Buffer.alloc(300_000, "a"), "at most 256 KB"],
    [readFileSync("../tests/stored/v2/net.weights"), "not a text file"],
  ]) {
    await pickFiles(page, { "bad.strat": contents });
    await expect(page.getByRole("alert")).toContainText(message);
    await button(page, "Dismiss").click();
  }
  await write(page, "a".repeat(300_000));
  await expect(page.getByRole("alert")).toContainText("too much text");
  await expect(editor(page)).toContainText("Keep room to move");
});

const BROKEN_STORAGE = {
  full: () => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  },
  refused: () => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("refused", "SecurityError");
      },
    });
  },
};

for (const [how, breakStorage] of Object.entries(BROKEN_STORAGE)) {
  test(`with storage that is ${how}, the page works and says so`, async ({ page }) => {
    await page.addInitScript(breakStorage);
    await openPaused(page);
    await write(page, OWN);
    await expect(page.getByRole("rowheader", { name: "gaps" })).toBeVisible();
    await expect(page.getByRole("alert")).toContainText("will not survive a reload");
    await page.getByRole("link", { name: "Ask" }).click();
    await expect(button(page, "Try an example")).toBeVisible();
    await expect(page.getByRole("alert")).toContainText("will not survive a reload");
  });
}

test("damaged storage is reported, and a damaged text is not written over", async ({ page }) => {
  await page.addInitScript(() => {
    localStorage["augur.1.strategy.mine.strat"] = '"cut o';
    localStorage["augur.1.watched"] = JSON.stringify({
      seed: "1",
      moves: "uuuuuuuuuuuuuuuuuuuuuuuuuuuu",
    });
    localStorage["augur.1.asked"] = "[7]";
  });
  await openPaused(page);
  await expect(page.getByRole("alert").filter({ hasText: "is damaged" })).toHaveCount(3);
  await write(page, OWN);
  await expect(page.getByRole("rowheader", { name: "gaps" })).toBeVisible();
  expect(await page.evaluate(() => localStorage["augur.1.strategy.mine.strat"])).toBe('"cut o');
});
