// Any page that shows its tiles as text, found by where they are drawn and not by their markup.

import { isApparent, ancestors, middle } from "../dom.js";
import { cellAt, cellLattices, encloses, frameLattices } from "./lattice.js";
import { shownTexts } from "./shown.js";

/**
 * @typedef {import("../dom.js").Piece} Piece
 * @typedef {import("./lattice.js").Lattice} Lattice
 * @typedef {{x: number, y: number, value: number, element: Element, isMoving: boolean}} Label a number on the page
 * @typedef {{lattice: Lattice, cells: Label[][], fit: number}} Board
 */

const LOSS = /\b(game over|you(?:['’]ve| have)? los[et]|no (more |legal |possible )?moves|out of moves)\b/i;

/** @type {(value: number) => boolean} */
const isTile = (value) => value >= 2 && Number.isInteger(Math.log2(value));

/** @type {(lattice: Lattice) => boolean} */
const isFourByFour = ({ xs, ys }) => xs.length === 4 && ys.length === 4;

/**
 * A merged cell may keep its old tiles under the new one.
 * @type {(cell: Label[]) => number}
 */
const largest = (cell) => Math.max(0, ...cell.map(({ value }) => value));

/**
 * The numbers that can be seen, or that are on their way in or out.
 * @param {Piece[]} pieces
 * @returns {Label[]}
 */
function labelsOf(pieces) {
  const animated = document.getAnimations().flatMap(({ playState, effect }) => {
    const willEnd = playState === "running" && effect?.getComputedTiming().endTime !== Infinity;
    return willEnd && effect instanceof KeyframeEffect && effect.target ? [effect.target] : [];
  });
  return pieces
    .filter(({ text }) => /^\d{1,7}$/.test(text))
    .map(({ text, element }) => {
      const isMoving = animated.some((target) => target.contains(element));
      return { value: Number(text), element, isMoving, ...middle(element) };
    })
    .filter(({ element, isMoving }) => isMoving || isApparent(element));
}

/**
 * A tile that is between cells is left out, so a board in motion seldom looks like a finished move.
 * @param {Lattice} lattice
 * @param {Label[]} labels
 * @returns {Board}
 */
function fill(lattice, labels) {
  /** @type {Label[][]} */
  const cells = Array.from({ length: lattice.xs.length * lattice.ys.length }, () => []);
  for (const label of labels) {
    if (label.value) cells[cellAt(lattice, label)]?.push(label);
  }
  const values = cells.map(largest).filter(Boolean);
  const tiles = values.filter(isTile).length;
  return { lattice, cells, fit: tiles - (values.length - tiles) / 2 };
}

/**
 * The page's boards, in the order of its elements. Of two that overlap, the likelier is kept.
 * @param {Piece[]} pieces
 * @param {boolean} onlyFourByFour tiles that are exactly half-way look like a finer grid
 * @returns {Board[]}
 */
function findBoards(pieces, onlyFourByFour) {
  const labels = labelsOf(pieces);
  /** @type {Board[]} */
  const boards = [];
  /** @type {(point: {x: number, y: number}) => boolean} */
  const isFree = (point) => !boards.some(({ lattice }) => encloses(lattice, point));
  /** @type {(lattices: Lattice[], leastFit: number) => void} */
  const add = (lattices, leastFit) => {
    const filled = lattices.map((lattice) => fill(lattice, labels)).filter(({ fit }) => fit >= leastFit);
    filled.sort((a, b) => Number(isFourByFour(b.lattice)) - Number(isFourByFour(a.lattice)) || b.fit - a.fit || b.cells.length - a.cells.length);
    for (const board of filled) {
      if (board.cells.flat().every(isFree)) boards.push(board);
    }
  };
  add(cellLattices().filter((lattice) => !onlyFourByFour || isFourByFour(lattice)), 0.5);
  const loose = labels.filter((label) => isTile(label.value) && isFree(label)).slice(0, 64);
  add(loose.flatMap(({ element }) => frameLattices(element)), 1.5);
  const follows = Node.DOCUMENT_POSITION_FOLLOWING;
  return boards.sort((a, b) => (a.lattice.container.compareDocumentPosition(b.lattice.container) & follows ? -1 : 1));
}

/**
 * The path to a board's container from the nearest element that has an id.
 * @param {Board} board
 * @returns {string}
 */
function placeOf({ lattice }) {
  const steps = [];
  for (const element of ancestors(lattice.container)) {
    steps.unshift(element.id || [...(element.parentElement?.children ?? [])].indexOf(element));
    if (element.id) break;
  }
  return steps.join("/");
}

/**
 * The texts that may be about a board: first those of its own part of the page, then those of no board's.
 * @param {Board} board
 * @param {Board[]} boards
 * @param {Piece[]} pieces
 * @returns {Piece[]}
 */
function piecesAbout(board, boards, pieces) {
  const parts = boards.map(({ lattice }) => {
    const others = boards.filter((other) => other.lattice !== lattice);
    const isOwn = (/** @type {Element} */ element) => !others.some((other) => element.contains(other.lattice.container));
    return ancestors(lattice.container).findLast(isOwn) ?? lattice.container;
  });
  const own = parts[boards.indexOf(board)];
  const shared = pieces.filter(({ element }) => !parts.some((part) => part.contains(element)));
  return [...pieces.filter(({ element }) => own.contains(element)), ...shared];
}

/**
 * The number after the word "score", or else in an element named so.
 * @param {Piece[]} pieces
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

/**
 * Whether a text is a bare "Game over" that lies on top of the board.
 * @param {Piece} piece
 * @param {Lattice} lattice
 * @returns {boolean}
 */
function isGameOverSign({ text, element }, lattice) {
  if (!/^game over\W*$/i.test(text)) return false;
  const point = middle(element);
  return encloses(lattice, point) && element.contains(document.elementFromPoint(point.x, point.y));
}

/**
 * @param {string | null} followed
 * @returns {Reading[]}
 */
export function read(followed) {
  if (!document.body) return [];
  const pieces = shownTexts(document.body);
  const boards = findBoards(pieces, followed !== null);
  return boards.map((board) => {
    const { lattice, cells } = board;
    const about = piecesAbout(board, boards, pieces);
    // Some messages are always in the page, and only fade in. Some are split, as in "You <b>lose</b>".
    const losses = about.filter(({ text, element }, index) => {
      const next = about[index + 1]?.text ?? "";
      return LOSS.test(`${text} ${next}`) && !LOSS.test(next) && isApparent(element);
    });
    const values = cells.map(largest);
    const width = lattice.xs.length;
    return {
      place: placeOf(board),
      grid: lattice.ys.map((_, row) => values.slice(row * width, (row + 1) * width)),
      score: score(about),
      over: about.some((piece) => isGameOverSign(piece, lattice) && isApparent(piece.element)),
      lossMessages: losses.length,
      drawing: {
        isMoving: cells.flat().some(({ isMoving }) => isMoving),
        stacked: cells.map((cell) => cell.some(({ value }) => value !== cell[0].value)),
      },
    };
  });
}

/**
 * The nearest element round both the cells and the tiles.
 * @param {string} place
 * @returns {Element | null}
 */
export function locate(place) {
  const boards = document.body ? findBoards(shownTexts(document.body), true) : [];
  const board = boards.length === 1 ? boards[0] : boards.find((board) => placeOf(board) === place);
  if (!board) return null;
  const tiles = board.cells.flat().filter(({ value }) => isTile(value));
  return ancestors(board.lattice.container).find((outer) => tiles.every(({ element }) => outer.contains(element))) ?? null;
}
