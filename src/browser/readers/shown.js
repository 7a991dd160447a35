// What a page shows as text, whether it is in the markup, in a style sheet or in an attribute.

/** A string or a counter in the computed value of `content`, where `attr()` is a string already. */
const CONTENT_PART = /"((?:[^"\\]|\\.)*)"|counter\(([^,)]+)/g;

/**
 * The value that a style gives to a counter, as in `counter-reset: tile 8`.
 * @param {CSSStyleDeclaration} style
 * @param {string} name
 * @returns {string | undefined}
 */
function counterIn(style, name) {
  const words = `${style.counterSet} ${style.counterReset}`.split(" ");
  return words.includes(name) ? words[words.indexOf(name) + 1] : undefined;
}

/**
 * @param {Element} element
 * @param {"::before" | "::after"} pseudo
 * @returns {string}
 */
function generatedText(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  if (style.content === "none" || style.display === "none" || style.visibility !== "visible" || style.opacity === "0") return "";
  const parts = [...style.content.replace(/url\("[^"]*"\)/g, "").matchAll(CONTENT_PART)];
  const text = parts.map(([, string, counter]) => string ?? counterIn(style, counter) ?? counterIn(getComputedStyle(element), counter)).join("");
  // Icons and punctuation would only come between a label and its number.
  return /[\p{L}\d]/u.test(text) ? text.trim() : "";
}

/**
 * The number in a form's field, or the one that a picture stands for.
 * @param {Element} element
 * @returns {string}
 */
function attributeText(element) {
  const isField = element instanceof HTMLInputElement && ["text", "number", "button"].includes(element.type);
  const text = isField ? element.value : element instanceof HTMLImageElement ? element.alt : "";
  return /^\d+$/.test(text) ? text : "";
}

/**
 * Every piece of text that is laid out, in reading order. It may still be transparent.
 * @param {Element} element
 * @returns {import("../dom.js").Piece[]}
 */
export function shownTexts(element) {
  const isVisible = element.checkVisibility({ visibilityProperty: true });
  const piece = (/** @type {string | undefined} */ text) => (isVisible && text ? [{ text, element }] : []);
  const inside = [...element.childNodes].flatMap((node) => {
    if (node instanceof Element) return shownTexts(node);
    return node instanceof Text ? piece(node.data.trim()) : [];
  });
  if (!isVisible) return inside;
  const after = generatedText(element, "::after");
  const own = [...piece(generatedText(element, "::before")), ...piece(attributeText(element)), ...inside];
  // A word is a label for what the element holds, on whichever side it is written.
  return /^\d/.test(after) ? [...own, ...piece(after)] : [...piece(after), ...own];
}
