// Where keys and clicks go, and what lies in their way. `board` is the board's element, or null if
// the reader knows none.

import { floats, isApparent, largestCanvas, ancestors, middle, texts } from "./dom.js";

/**
 * A point of this frame, and in words whatever else a click there would hit.
 * @typedef {{point?: number[], cover?: string}} HitTest
 */

/** @type {ScrollIntoViewOptions} */
const INTO_VIEW = { block: "nearest", behavior: "instant" };

/**
 * Takes the focus from text fields and other frames. A frame that is out of view is not drawn.
 * @param {Element | null} board
 */
export function focus(board) {
  const active = document.activeElement;
  if (active instanceof HTMLElement && active.matches("input, textarea, select, iframe")) active.blur();
  window.focus();
  const listener = board?.closest("[tabindex]");
  if (listener instanceof HTMLElement) listener.focus({ preventScroll: true });
  board?.scrollIntoView(INTO_VIEW);
}

/** @returns {Promise<unknown>} */
export function drawnTwice() {
  return new Promise((done) => {
    requestAnimationFrame(() => requestAnimationFrame(() => done(null)));
    setTimeout(done, 1000);
  });
}

/**
 * An element's first words in quotes, or else its tag.
 * @param {Element} element
 * @returns {string}
 */
function describe(element) {
  const pieces = texts(element).filter((piece) => isApparent(piece.element));
  const words = pieces.flatMap(({ text }) => text.split(/\s+/)).join(" ");
  if (/\p{L}/u.test(words)) return `"${[...words].slice(0, 120).join("")}"`;
  return `<${element.localName}${element.id ? ` id="${element.id.slice(0, 40)}"` : ""}>`;
}

/** @type {(description: string) => boolean} */
const hasWords = (description) => description.startsWith('"');

/**
 * Whether anything of an element can be seen. A message that has yet to fade in cannot, nor can a
 * clear layer that catches swipes.
 * @param {Element} element
 * @returns {boolean}
 */
function showsAnything(element) {
  const isPainted = (/** @type {Element} */ part) => {
    const { backgroundColor, backgroundImage, backdropFilter } = getComputedStyle(part);
    const hasBackground = !/^rgba\(.*, 0\)$/.test(backgroundColor) || backgroundImage !== "none" || backdropFilter !== "none";
    return hasBackground || part.matches("img, svg, canvas, video, iframe, input, button");
  };
  const painted = [element, ...element.querySelectorAll("*")].filter(isPainted);
  const parts = [...painted, ...texts(element).map((piece) => piece.element)];
  return parts.some((part) => isApparent(part) && part.checkVisibility({ visibilityProperty: true }));
}

/**
 * What can be seen to lie over `target` at a point, in words.
 * @param {Element} target
 * @param {number[]} point
 * @returns {string | undefined}
 */
function coverAt(target, [x, y]) {
  // From the top down. A layer is undefined once the target itself is reached.
  const layers = document.elementsFromPoint(x, y).map((hit) => ancestors(hit).findLast((element) => !element.contains(target)));
  const cover = layers.find((layer) => !layer || showsAnything(layer));
  if (!cover) return undefined;
  const description = describe(cover);
  if (!target.contains(cover)) return description;
  // Inside the board, all but a floating message is a tile or a cell.
  const isMessage = floats(cover) && hasWords(description) && !cover.matches(".tile-container, .tile");
  return isMessage ? description : undefined;
}

/**
 * @param {Element | null} board
 * @returns {HitTest}
 */
export function hitTestBoard(board) {
  const target = board ?? largestCanvas();
  if (!target) return {};
  const box = target.getBoundingClientRect();
  const shares = [0.5, 0.125, 0.875];
  const points = shares.flatMap((x) => shares.map((y) => [box.left + x * box.width, box.top + y * box.height]));
  const covers = points.map((point) => coverAt(target, point)).filter((cover) => cover !== undefined);
  // A dialog says more than its backdrop.
  return { point: points[0], cover: covers.find(hasWords) ?? covers[0] };
}

/**
 * A canvas needs a real click before it takes keys.
 * @param {Element | null} board
 * @returns {HitTest}
 */
export function hitTestCanvas(board) {
  const canvas = board ?? largestCanvas();
  if (!(canvas instanceof HTMLCanvasElement)) return {};
  canvas.scrollIntoView(INTO_VIEW);
  const { x, y } = middle(canvas);
  return document.elementFromPoint(x, y) === canvas ? { point: [x, y] } : {};
}

/**
 * Tests a canvas that no reader can read yet. In a frame that is not named 2048 it may be an advert.
 * @returns {HitTest}
 */
export function hitTestUnreadGame() {
  const mayBeGame = window === top || `${document.title} ${location.pathname}`.includes("2048");
  const test = mayBeGame ? hitTestCanvas(null) : {};
  if (test.point) focus(null);
  return test;
}

/**
 * This frame's index in its parent, after that of its parent and so on. Any origin may ask for these.
 * @returns {number[]}
 */
export function framePath() {
  const path = [];
  for (let /** @type {Window} */ inner = window; inner !== inner.parent; inner = inner.parent) {
    const outer = inner.parent;
    path.unshift(Array.from({ length: outer.length }, (_, index) => outer[index]).indexOf(inner));
  }
  return path;
}

/**
 * Turns a point of one of this frame's children into a point of this frame.
 * @param {number} index
 * @param {number[]} point
 * @returns {HitTest}
 */
export function hitTestThroughFrame(index, [x, y]) {
  const frame = [...document.querySelectorAll("iframe")].find((frame) => frame.contentWindow === window[index]);
  if (!frame) return {};
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const scale = box.width / frame.offsetWidth;
  const point = [
    box.left + scale * (frame.clientLeft + parseFloat(style.paddingLeft) + x),
    box.top + scale * (frame.clientTop + parseFloat(style.paddingTop) + y),
  ];
  if (document.elementFromPoint(point[0], point[1]) === frame) return { point };
  return { cover: coverAt(frame, point) };
}
