// What the other scripts share. augur joins modules by dropping their `import` lines, so each import
// is one line, and no two modules that are used together may declare the same name.

/** @typedef {{x: number, y: number}} Point */

/**
 * @param {Element} element
 * @returns {Point}
 */
export function middle(element) {
  const box = element.getBoundingClientRect();
  return { x: Math.round(box.left + box.width / 2), y: Math.round(box.top + box.height / 2) };
}

/**
 * The element, its parent, and so on outwards.
 * @param {Element} element
 * @returns {Element[]}
 */
export function ancestors(element) {
  const chain = [element];
  for (let parent = element.parentElement; parent; parent = parent.parentElement) chain.push(parent);
  return chain;
}

/** @typedef {{text: string, element: Element}} Piece */

/**
 * Every piece of text that is laid out, with its element. It may still be transparent.
 * @param {Node} root
 * @returns {Piece[]}
 */
export function texts(root) {
  const found = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode.textContent?.trim();
    const element = walker.currentNode.parentElement;
    if (text && element?.checkVisibility({ visibilityProperty: true })) found.push({ text, element });
  }
  return found;
}

/**
 * Whether an element is neither transparent nor shrunk to nothing.
 * @param {Element} element
 * @returns {boolean}
 */
export function isApparent(element) {
  return element.checkVisibility({ opacityProperty: true }) && element.getBoundingClientRect().width > 0;
}

/**
 * Whether an element is laid over others.
 * @param {Element} element
 * @returns {boolean}
 */
export function floats(element) {
  const { position } = getComputedStyle(element);
  return ["fixed", "absolute", "sticky"].includes(position) || element.matches("dialog, [role=dialog], [role=alertdialog]");
}

/**
 * A canvas inside a link is an advert.
 * @returns {Element | null}
 */
export function largestCanvas() {
  const canvases = [...document.querySelectorAll("canvas")].filter((canvas) => !canvas.closest("a[href]"));
  return canvases.sort((a, b) => b.clientWidth - a.clientWidth)[0] ?? null;
}
