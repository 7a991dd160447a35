import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { augur, augurJson, augurJsonLines } from "./support/command.js";
import { boardOf, button, choose, editor, expect, figure, test } from "./support/site.js";
import { openPaused, savedFile, SHORT, write } from "./support/site.js";

const problems = (page) => page.getByRole("region", { name: "Problems" });
const row = (page, name) => page.getByRole("row", { name: new RegExp(`^${name} `) });

test("the first screen plays, with no problem, after at most 1.5 MB", async ({ page, site }) => {
  const fetched = new Set();
  page.context().on("request", (request) => fetched.add(request.url().slice(site.length)));
  await page.goto("./");
  await expect.poll(() => figure(page, "Moves")).toBeGreaterThan(3);
  await expect(problems(page)).toHaveAttribute("aria-busy", "false");
  await expect(problems(page)).toContainText("No problems");
  await expect(page.locator(".syntax-keyword").first()).toHaveText("PARAMS");

  const files = [...fetched].map((path) => readFileSync(`dist/${path || "index.html"}`));
  const bytes = files.reduce((sum, file) => sum + gzipSync(file).length, 0);
  console.log(`    ${files.length} files, ${bytes} bytes with gzip`);
  expect([...fetched].filter((path) => /worker|wasm/.test(path))).toHaveLength(2);
  expect(bytes).toBeLessThanOrEqual(1_500_000);
});

test("an edit takes over the game, and each move is valued by component", async ({ page }) => {
  await openPaused(page);
  await button(page, "Restart").click();
  await write(page, SHORT);
  await expect(row(page, "gaps")).toBeVisible();
  for (let steps = 0; steps < 5; steps++) await button(page, "Step").click();
  await expect.poll(() => figure(page, "Moves")).toBe(5);
  const files = { "s.strat": SHORT };
  expect(await boardOf(page)).toBe(augurJson("run s.strat --seed 1 --max-moves 5", files).board);

  const { why } = augurJson(`hint s.strat ${await boardOf(page)} --why`, files);
  const scores = Object.values(why).map((parts) => String(parts?.[0].score ?? "–"));
  await expect(row(page, "gaps").getByRole("cell")).toHaveText(scores);
  await button(page, "Step back").click();
  await expect.poll(() => figure(page, "Moves")).toBe(4);
});

test("an error shows at its place, and its fix mends it", async ({ page }) => {
  await openPaused(page);
  await write(page, `// 🐍\n${SHORT.replace("count", "/* 🐍 */ cuont")}`);
  await expect(page.locator(".cm-lintRange-error")).toHaveText("cuont");
  await expect(problems(page)).toContainText("Line 3");
  await expect(page.getByRole("alert")).toContainText("The strategy has an error");
  await button(page, "Fix").click();
  await expect(editor(page)).toContainText("/* 🐍 */ count }");
  await expect(row(page, "gaps")).toBeVisible();

  await write(page, `PARAMS { spare: 1 }\n${SHORT}`);
  await expect(problems(page).getByRole("listitem")).toContainText("spare");
});

test("the editor completes, explains and formats, and Tab leaves it", async ({ page }) => {
  await openPaused(page);
  await write(page, "SEARCH{max_depth:1}\nCOMPONENT ");
  await page.keyboard.type("empt");
  await page.getByRole("option", { name: "empty_cells" }).click();
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("F1");
  await expect(page.locator(".cm-tooltip")).toContainText("scores the number of empty cells");
  await page.keyboard.press("End");
  await page.keyboard.insertText("{formula:2*count}");
  await expect(problems(page)).toContainText("No problems");
  await page.locator(".syntax-key", { hasText: "max_depth" }).hover();
  await expect(page.locator(".cm-tooltip")).toContainText("max_depth");

  const untidy = (await savedFile(page)).text;
  await button(page, "Format").click();
  await expect(editor(page)).toContainText("2 * count");
  expect((await savedFile(page)).text).toBe(augur("fmt -", { "-": untidy }));

  await editor(page).press("Tab");
  await expect(editor(page)).not.toBeFocused();
});

test("a slider edits its number, faster than checks can follow", async ({ page }) => {
  await openPaused(page);
  const text = (gain) => `PARAMS { gain: ${gain} in -200..800  bias: 3 }\n${SHORT}`;
  const withUse = (gain) => text(gain).replace("count", "gain + bias + 0 * count");
  await write(page, withUse(7));
  await expect(page.getByRole("slider", { name: "bias" })).toHaveValue("3");
  await page.getByRole("slider", { name: "gain" }).evaluate((slider) => {
    for (const value of [-200, 0, 550]) {
      slider.value = value;
      slider.dispatchEvent(new Event("input"));
    }
  });
  await expect(row(page, "gaps")).toContainText("553");
  expect((await savedFile(page)).text).toBe(withUse(550));
});

test("each shipped strategy opens, and one with tables asks for the command", async ({ page }) => {
  await openPaused(page);
  for (const { name } of augurJsonLines("list")) {
    await choose(page, name);
    if (["grandmaster", "sage"].includes(name)) {
      await expect(page.getByRole("alert")).toContainText("needs the command");
      continue;
    }
    await expect.poll(() => figure(page, "Moves")).toBe(0);
    await button(page, "Step").click();
    await expect.poll(() => figure(page, "Moves"), name).toBe(1);
  }
});

test("Compare draws a chart, and ends with the command's verdict", async ({ page }) => {
  await openPaused(page);
  await write(page, SHORT);
  await page.getByLabel("Against").selectOption("nneonneo");
  await page.getByLabel("Search").selectOption("1");
  await button(page, "Compare").click();
  const verdict = page.getByRole("status").filter({ hasText: "Verdict:" });
  await expect(verdict).toContainText("worse");
  const sentence = (await verdict.textContent()).replace("Verdict: ", "");
  const printed = augur("compare nneonneo mine.strat --depth 1", { "mine.strat": SHORT });
  expect(printed).toContain(sentence);
  const points = await page.locator(".chart .mean").getAttribute("points");
  expect(points.split(" ").length).toBeGreaterThan(5);
});
