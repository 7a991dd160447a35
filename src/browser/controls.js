// A game's buttons and its focus, found the way a player would find them.

/**
 * Clicks the first visible element that matches `selector`, or whose whole text matches `label`.
 * @param {string} selector
 * @param {RegExp} label
 * @returns {boolean} whether there was one
 */
function clickButton(selector, label) {
  const labelled = [...document.querySelectorAll("a, button, input, div, span")].filter((element) => {
    const text = element instanceof HTMLInputElement ? element.value : element.textContent;
    return label.test((text ?? "").trim());
  });
  // Innermost first: a click on a wrapper would not reach the button inside it.
  const button = [...document.querySelectorAll(selector), ...labelled.reverse()].find((element) =>
    element.checkVisibility({ visibilityProperty: true }),
  );
  if (!(button instanceof HTMLElement)) return false;
  button.click();
  return true;
}

/** @returns {boolean} */
export function keepPlaying() {
  return clickButton(".keep-playing-button", /^(keep (going|playing)|continue( playing| game)?)[.!]?$/i);
}

/** @returns {boolean} */
export function restart() {
  return clickButton(".restart-button, .retry-button", /^(new game|try again|play again|restart( game)?)[.!?]?$/i);
}

/**
 * Takes the focus from text fields and frames, and gives the middle of the game's canvas, which
 * needs a real click. Gives null if there is none, or if the click would land on something else.
 * @returns {number[] | null}
 */
export function focus() {
  const active = document.activeElement;
  if (active instanceof HTMLElement && active.matches("input, textarea, select, iframe")) active.blur();
  const [canvas] = [...document.querySelectorAll("canvas")].sort((a, b) => b.clientWidth - a.clientWidth);
  if (!canvas) return null;
  canvas.scrollIntoView({ block: "nearest" });
  const box = canvas.getBoundingClientRect();
  const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
  return document.elementFromPoint(x, y) === canvas ? [x, y] : null;
}
