// Finds and presses a game's own buttons. A label proves nothing, because a consent banner also says
// "Continue" and a failed payment "Try again": the words around a button must be the game's too.
// `board` is the board's element, or null if the reader knows none.

import { floats, isApparent, ancestors, texts } from "./dom.js";
import { hitTestBoard } from "./focus.js";

const GO_ON = /^(keep (going|playing)|continue( playing| game)?)[.!]?$/i;
const NEW_GAME = /^(new game|play again|restart game)[.!?]?$/i;
/** Labels that only a game's message makes a game's. */
const AGAIN = /^(try again|restart|retry)[.!?]?$/i;

const WIN = /\b(you(?:['’]ve| have)? w[io]n|winner|victory|congrat\w*|good job|well done|(reached|made|got|hit) (the )?\d+)\b/i;
const GAME_WORDS = /\b(game over|you(?:['’]ve| have)? los[et]|moves|score|tiles?|2048)\b/i;
const OTHER_SUBJECTS = new RegExp(
  "cookie|consent|privacy|\\btrack|\\bterms\\b|\\bagree|\\baccept|subscri|newsletter|\\bads?\\b|advert|sponsor|partners|" +
    "premium|upgrade|\\bpay|\\bbuy|purchase|[$€£]|prize|\\bclaim|\\boffer|\\b(sign|log) ?(in|up)\\b|e-?mail|download|install",
  "i",
);
const LETTER = /\p{L}/u;
const CONTROL = "a, button, input, [role=button]";

/**
 * The part of the page that a button belongs to.
 * @typedef {object} Panel
 * @property {string} prose its text, apart from buttons and links
 * @property {boolean} isOverlay it floats over the page
 * @property {boolean} isForeign it is about something other than the game
 */

/** @type {(element: Element) => string} */
const labelOf = (element) => (element instanceof HTMLInputElement ? element.value : (element.textContent ?? "")).trim();

/** @type {(phrases: RegExp, text: string) => number} */
const wordsBesides = (phrases, text) => text.replace(new RegExp(phrases, "gi"), " ").match(/\p{L}+/gu)?.length ?? 0;

/** @type {(element: Element) => string} */
function proseOf(element) {
  const pieces = texts(element).filter((piece) => !piece.element.closest(CONTROL));
  const prose = pieces.map(({ text }) => text).filter((text) => ![GO_ON, NEW_GAME, AGAIN].some((label) => label.test(text)));
  return prose.join(" ");
}

/**
 * The nearest overlay round a button that says something, or else the nearest element that does.
 * @param {Element} button
 * @param {Element | null} board
 * @returns {Panel}
 */
function panelOf(button, board) {
  const around = ancestors(button).filter((element) => !element.contains(board) && !element.contains(document.body));
  const overlays = around.filter(floats);
  const choices = overlays.length ? overlays : around;
  const panel = choices.find((element) => proseOf(element)) ?? overlays.at(-1) ?? button;
  const words = texts(panel).map(({ text }) => text);
  return {
    prose: proseOf(panel),
    isOverlay: overlays.length > 0,
    isForeign: OTHER_SUBJECTS.test(words.join(" ")) || Boolean(panel.querySelector("input[type=checkbox], input[type=password]")),
  };
}

/** @type {(element: Element) => boolean} */
function leavesThePage(element) {
  const link = element.closest("a[href]");
  if (!(link instanceof HTMLAnchorElement) || link.protocol === "javascript:") return false;
  return link.origin !== location.origin || link.pathname !== location.pathname;
}

/**
 * The visible elements that match `selector`, or whose whole text is one of `labels`. Those nearest
 * to the board come first, because another board may have buttons too.
 * @param {string} selector
 * @param {RegExp[]} labels
 * @param {Element | null} board
 * @returns {HTMLElement[]}
 */
function buttons(selector, labels, board) {
  const labelled = [...document.querySelectorAll(`${CONTROL}, div, span`)].filter((element) =>
    labels.some((label) => label.test(labelOf(element))),
  );
  // A click on a wrapper would not reach the button inside it.
  const innermost = labelled.filter((element) => !labelled.some((other) => other !== element && element.contains(other)));
  const outwards = board ? ancestors(board) : [];
  /** @type {(button: Element) => number} */
  const distance = (button) => outwards.findIndex((element) => element.contains(button));
  return [...document.querySelectorAll(selector), ...innermost]
    .filter((element) => element instanceof HTMLElement)
    .filter((element) => element.checkVisibility({ visibilityProperty: true }) && !leavesThePage(element))
    .sort((a, b) => distance(a) - distance(b));
}

/**
 * @param {Element | null} board
 * @param {boolean} hasWon the game's state or its largest tile says so
 * @returns {boolean} whether there was a button to press
 */
export function keepPlaying(board, hasWon) {
  const button = buttons(".keep-playing-button", [GO_ON], board).find((button) => {
    // The original's markup, which forks keep in any language.
    if (button.closest(".game-message.game-won")) return true;
    const { prose, isForeign } = panelOf(button, board);
    if (isForeign) return false;
    // A game may be won below 2048, but then its message must be beyond doubt.
    if (!hasWon) return WIN.test(prose) && wordsBesides(WIN, prose) === 0;
    if (WIN.test(prose) || button.matches(".keep-playing-button")) return true;
    // A bare button, or as little as "Nice! 2048".
    return wordsBesides(GAME_WORDS, prose) <= (GAME_WORDS.test(prose) ? 1 : 0);
  });
  button?.click();
  return Boolean(button);
}

/**
 * @param {Element | null} board
 * @returns {boolean} whether there was a button to press
 */
export function restart(board) {
  const originals = ".restart-button, .retry-button";
  const button = buttons(originals, [NEW_GAME, AGAIN], board).find((button) => {
    if (button.matches(originals) && button.closest(".game-message, .above-game")) return true;
    const { prose, isOverlay, isForeign } = panelOf(button, board);
    if (isForeign) return false;
    if (!LETTER.test(prose) || GAME_WORDS.test(prose) || WIN.test(prose)) return true;
    return !isOverlay && (NEW_GAME.test(labelOf(button)) || button.matches(".restart-button"));
  });
  button?.click();
  return Boolean(button);
}

/**
 * Whether the page announces a win, with no button beside that but one for a new game.
 * @param {Element | null} board
 * @returns {boolean}
 */
export function endsAtWin(board) {
  const { cover } = hitTestBoard(board);
  if (cover && !WIN.test(cover)) return false;
  const isAnnouncement = (/** @type {string} */ text) => WIN.test(text) && text.length <= 20;
  const messages = texts(document.body).filter(({ text, element }) => isAnnouncement(text) && isApparent(element));
  return messages.some(({ element }) => {
    if (panelOf(element, board).isForeign) return false;
    const overlay = ancestors(element).findLast((outer) => floats(outer) && !outer.contains(board));
    const offers = [...(overlay?.querySelectorAll(CONTROL) ?? [])].filter(isApparent);
    return offers.every((offer) => NEW_GAME.test(labelOf(offer)) || AGAIN.test(labelOf(offer)));
  });
}
