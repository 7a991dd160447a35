// Where a page draws grids. A *lattice* is the middles of a grid's columns and rows.

import { ancestors, middle } from "../dom.js";

/**
 * @typedef {{xs: number[], ys: number[], container: Element}} Lattice
 * @typedef {{x: number, y: number, element: Element}} Box
 */

/**
 * The size in the layout, which a tile's pop-in animation does not change.
 * @param {Element} element
 * @returns {number[]}
 */
function size(element) {
  if (element instanceof HTMLElement) return [element.offsetWidth, element.offsetHeight];
  const box = element.getBoundingClientRect();
  return [Math.round(box.width), Math.round(box.height)];
}

/**
 * The places along one axis at which three or more boxes line up.
 * @param {Box[]} boxes
 * @param {"x" | "y"} along
 * @param {"x" | "y"} across
 * @returns {number[]}
 */
function lines(boxes, along, across) {
  /** @type {(line: number) => number} */
  const count = (line) => new Set(boxes.filter((box) => box[along] === line).map((box) => box[across])).size;
  return [...new Set(boxes.map((box) => box[along]))].filter((line) => count(line) >= 3).sort((a, b) => a - b);
}

/**
 * A row of tiles in mid-slide adds a line that is out of step with the others.
 * @param {number[]} places
 * @returns {boolean}
 */
function isEven(places) {
  const pitch = places[1] - places[0];
  return places.length >= 3 && places.slice(1).every((place, i) => Math.abs((place - places[i]) / pitch - 1) < 0.1);
}

/**
 * The lattices that boxes of one size fill. Each container is tried alone, as two boards may be alike.
 * @param {Box[]} boxes
 * @returns {Lattice[]}
 */
function filledLattices(boxes) {
  /** @type {Map<Element, Box[]>} */
  const contents = new Map();
  for (const box of boxes) {
    for (const container of ancestors(box.element).slice(1)) {
      if (!contents.has(container)) contents.set(container, []);
      contents.get(container)?.push(box);
    }
  }
  const found = [];
  for (const [container, inside] of contents) {
    if (inside.length < 9 || inside.length > 200) continue;
    const isWrapper = [...container.children].some((child) => contents.get(child)?.length === inside.length);
    if (isWrapper) continue;
    const xs = lines(inside, "x", "y");
    const ys = lines(inside, "y", "x");
    const isFilled = () => xs.every((x) => ys.every((y) => inside.some((box) => box.x === x && box.y === y)));
    if (isEven(xs) && isEven(ys) && isFilled()) found.push({ xs, ys, container });
  }
  return found;
}

/**
 * Grids of boxes of one size: most games draw their empty cells.
 * @returns {Lattice[]}
 */
export function cellLattices() {
  /** @type {Map<string, Box[]>} */
  const bySize = new Map();
  for (const element of document.body.querySelectorAll("*")) {
    const [width, height] = size(element);
    if (Math.min(width, height) < 16) continue;
    const key = `${width}x${height}`;
    if (!bySize.has(key)) bySize.set(key, []);
    bySize.get(key)?.push({ element, ...middle(element) });
  }
  return [...bySize.values()].filter((boxes) => boxes.length >= 9).flatMap(filledLattices);
}

/**
 * Where no cells are drawn: the box round a tile that has room for four of it each way.
 * @param {Element} label the element with the tile's number
 * @returns {Lattice[]}
 */
export function frameLattices(label) {
  const chain = ancestors(label);
  for (const container of chain) {
    const outer = size(container);
    const fits = (/** @type {number} */ length, /** @type {number} */ axis) => outer[axis] > 3.7 * length && outer[axis] < 5.4 * length;
    const inner = chain.slice(0, 3).map(size).find((tile) => tile.every(fits));
    if (!inner) continue;
    const { x, y } = middle(container);
    const [xs, ys] = [x, y].map((centre, axis) => [-1.5, -0.5, 0.5, 1.5].map((step) => centre + (step * (outer[axis] + inner[axis])) / 5));
    return [{ xs, ys, container }];
  }
  return [];
}

/**
 * The index of the cell at whose middle a point lies, or -1.
 * @param {Lattice} lattice
 * @param {{x: number, y: number}} point
 * @returns {number}
 */
export function cellAt({ xs, ys }, { x, y }) {
  /** @type {(places: number[], position: number) => number} */
  const nearest = (places, position) => places.findIndex((place) => Math.abs(place - position) < 0.25 * (places[1] - places[0]));
  const row = nearest(ys, y);
  const column = nearest(xs, x);
  return row < 0 || column < 0 ? -1 : row * xs.length + column;
}

/**
 * Whether a point lies within the outermost cells.
 * @param {Lattice} lattice
 * @param {{x: number, y: number}} point
 * @returns {boolean}
 */
export function encloses({ xs, ys }, { x, y }) {
  /** @type {(places: number[], position: number) => boolean} */
  const spans = (places, position) => {
    const margin = (places[1] - places[0]) / 2;
    return position > places[0] - margin && position < places[places.length - 1] + margin;
  };
  return spans(xs, x) && spans(ys, y);
}
