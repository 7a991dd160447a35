// Any page that shows its tiles as text, found by where they are drawn and not by their markup.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {Point & {value: number, element: Element}} Label
 * @typedef {{xs: number[], ys: number[]}} Lattice the middles of the columns and of the rows
 */

/** @type {(element: Element) => Point} */
const middle = (element) => {
  const box = element.getBoundingClientRect();
  return { x: Math.round(box.left + box.width / 2), y: Math.round(box.top + box.height / 2) };
};

/**
 * The size in the layout, which a tile's pop-in animation does not change.
 * @type {(element: Element) => number[]}
 */
const size = (element) => {
  if (element instanceof HTMLElement) return [element.offsetWidth, element.offsetHeight];
  const box = element.getBoundingClientRect();
  return [Math.round(box.width), Math.round(box.height)];
};

/** @type {(value: number) => boolean} */
const isTile = (value) => value >= 2 && Number.isInteger(Math.log2(value));

/**
 * Every visible piece of text, with its element.
 * @param {Node} root
 * @returns {{text: string, element: Element}[]}
 */
function texts(root) {
  const found = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const [text, element] = [walker.currentNode.textContent?.trim(), walker.currentNode.parentElement];
    if (text && element?.checkVisibility({ visibilityProperty: true })) found.push({ text, element });
  }
  return found;
}

/**
 * Grids of boxes of one size: most games draw their empty cells.
 * @returns {Lattice[]}
 */
function cellLattices() {
  /** @type {Map<string, Point[]>} */
  const bySize = new Map();
  for (const element of document.body.querySelectorAll("*")) {
    const [width, height] = size(element);
    if (Math.min(width, height) < 16) continue;
    const key = `${width}x${height}`;
    if (!bySize.has(key)) bySize.set(key, []);
    bySize.get(key)?.push(middle(element));
  }
  /** @type {(points: Point[], along: "x" | "y", across: "x" | "y") => number[]} */
  const lines = (points, along, across) =>
    [...new Set(points.map((point) => point[along]))]
      .filter((line) => new Set(points.filter((point) => point[along] === line).map((point) => point[across])).size >= 3)
      .sort((a, b) => a - b);
  // A row of tiles in mid-slide adds a line that is out of step with the others.
  /** @type {(lines: number[]) => boolean} */
  const isEven = (lines) => lines.length >= 3 && lines.slice(1).every((line, i) => Math.abs((line - lines[i]) / (lines[1] - lines[0]) - 1) < 0.1);
  return [...bySize.values()]
    .filter((points) => points.length >= 9 && points.length <= 200)
    .map((points) => ({ points, xs: lines(points, "x", "y"), ys: lines(points, "y", "x") }))
    .filter(({ xs, ys }) => isEven(xs) && isEven(ys))
    .filter(({ points, xs, ys }) => xs.every((x) => ys.every((y) => points.some((point) => point.x === x && point.y === y))))
    .sort((a, b) => b.xs.length * b.ys.length - a.xs.length * a.ys.length);
}

/**
 * Where no cells are drawn: the box round a tile that has room for four of it each way.
 * @param {Label} label
 * @returns {Lattice[]}
 */
function frameLattices(label) {
  const chain = [];
  for (let /** @type {Element | null} */ element = label.element; element; element = element.parentElement) chain.push(element);
  for (const frame of chain) {
    const outer = size(frame);
    const fits = (/** @type {number} */ length, /** @type {number} */ axis) => outer[axis] > 3.7 * length && outer[axis] < 5.4 * length;
    const inner = chain.slice(0, 3).map(size).find((tile) => tile.every(fits));
    if (!inner) continue;
    const { x, y } = middle(frame);
    const [xs, ys] = [x, y].map((centre, axis) => [-1.5, -0.5, 0.5, 1.5].map((step) => centre + (step * (outer[axis] + inner[axis])) / 5));
    return [{ xs, ys }];
  }
  return [];
}

/**
 * A tile that is between cells is left out, so a board in motion never looks like a finished move.
 * @param {Lattice} lattice
 * @param {Label[]} labels
 * @returns {number[][]}
 */
function place({ xs, ys }, labels) {
  /** @type {(lines: number[], position: number) => number} */
  const nearest = (lines, position) => lines.findIndex((line) => Math.abs(line - position) < 0.25 * (lines[1] - lines[0]));
  const grid = ys.map(() => xs.map(() => 0));
  for (const { x, y, value } of labels) {
    const [row, column] = [nearest(ys, y), nearest(xs, x)];
    // A merged cell may keep its old tiles under the new one.
    if (row >= 0 && column >= 0) grid[row][column] = Math.max(grid[row][column], value);
  }
  return grid;
}

/**
 * The number after the word "score", or else in an element named so.
 * @param {{text: string, element: Element}[]} pieces
 * @returns {number | null}
 */
function score(pieces) {
  const isOther = /best|high|top|record|max/i;
  for (const [index, { text, element }] of pieces.entries()) {
    const names = `${element.id} ${element.getAttribute("class")}`;
    if (isOther.test(`${text} ${names}`)) continue;
    const labelled = /^(?:your |current )?score\W*?(\d[\d,]*)/i.exec(`${text} ${pieces[index + 1]?.text}`)?.[1];
    const digits = labelled ?? (/score/i.test(names) && /^\d[\d,]*$/.test(text) ? text : null);
    if (digits) return Number(digits.replaceAll(",", ""));
  }
  return null;
}

/** @returns {Reading | null} */
export function read() {
  const pieces = document.body ? texts(document.body) : [];
  const numbers = pieces.filter(({ text }) => /^\d{1,7}$/.test(text));
  const labels = numbers.map(({ text, element }) => ({ value: Number(text), element, ...middle(element) }));
  /** @type {(grid: number[][]) => number} */
  const merit = (grid) => grid.flat().reduce((sum, value) => sum + (isTile(value) ? 1 : value ? -0.5 : 0), 0);
  /** @type {(lattices: Lattice[], least: number) => number[][] | undefined} */
  const best = (lattices, least) =>
    lattices.map((lattice) => place(lattice, labels)).filter((grid) => merit(grid) >= least).sort((a, b) => merit(b) - merit(a))[0];
  // Tiles that are exactly half-way look like a finer grid, so a page that has shown 4×4 is held to it.
  const page = /** @type {{augurSawFourByFour?: boolean}} */ (window);
  const lattices = cellLattices().filter(({ xs, ys }) => !page.augurSawFourByFour || (xs.length === 4 && ys.length === 4));
  const grid = best(lattices, 0.5) ?? best(labels.filter(({ value }) => isTile(value)).slice(0, 64).flatMap(frameLattices), 1.5);
  if (!grid) return null;
  page.augurSawFourByFour = grid.length === 4 && grid[0].length === 4;
  // Some overlays are always in the page, and only fade in.
  const over = pieces.some(({ text, element }) => /^game over\W*$/i.test(text) && element.checkVisibility({ opacityProperty: true }) && coversItself(element));
  return { grid, score: score(pieces), over };
}

/** @type {(element: Element) => boolean} */
function coversItself(element) {
  const { x, y } = middle(element);
  return element.contains(document.elementFromPoint(x, y));
}
