// Shows a review in an element: its verdict, one position at a time, a chart, and its episodes.
// The page that `review --report` writes and the playground both use it. `view.rs` makes its data.

/** @typedef {"up" | "right" | "down" | "left"} Direction */
/** @typedef {[Direction, string]} Outcome A move, and the board that it leaves. */
/**
 * @typedef {object} Move
 * @property {string} board Before the move, as 16 ranks.
 * @property {number} score
 * @property {number} chance Of lasting, if the best move is played.
 * @property {number} chancePlayed
 * @property {(number | null)[]} figures For each direction; null if it is illegal.
 * @property {(number | null)[]} risks
 * @property {Outcome} played
 * @property {Outcome} [best] If that is another move.
 * @property {string} grade
 * @property {string} [criticism] Only of an inaccuracy, a mistake or a blunder.
 */
/** @typedef {{first: number, last: number, worst: number, title: string, detail: string}} Episode */
/**
 * @typedef {object} ReviewData
 * @property {string} summary
 * @property {string} ending
 * @property {string} chartTitle
 * @property {string} figure
 * @property {string} legend
 * @property {number | null} turningPoint An index into `moves`, as are an episode's numbers.
 * @property {Move[]} moves
 * @property {Episode[]} episodes The costliest first.
 * @property {string} lastBoard
 * @property {number} lastScore
 * @property {boolean} isLost
 */
/**
 * @typedef {object} ReviewOptions Each adds its buttons.
 * @property {(episode: number | null) => void} [onDrill] Is given an episode's index, or null for all.
 * @property {(board: string) => void} [onAsk] Is given the board that is shown, as 16 ranks.
 */
/** @typedef {(index: number) => void} GoTo The index past the last move is the end of the game. */
/** @typedef {{element: HTMLElement, show: (index: number) => void}} Part */

const ARROWS = { up: "↑", right: "→", down: "↓", left: "←" };
const FAULTS = ["inaccuracy", "mistake", "blunder"];
const EPISODES_AT_FIRST = 8;
// The chart's view box, which is stretched to fit.
const CHART_WIDTH = 1000;
const CHART_HEIGHT = 100;
const CHART_RULES = [1, 0.99, 0.9, 0.5, 0];
/** A mark is thinner than a finger, so a click within this many pixels of one means it. */
const MARK_REACH = 8;

/**
 * Replaces what `element` holds with the review, open at its turning point.
 * @param {Element} element
 * @param {ReviewData} data
 * @param {ReviewOptions} [options]
 * @returns {{focus: () => void}} The keys work while the focus is within the review.
 */
export function showReview(element, data, options = {}) {
  const end = data.moves.length;
  const faults = data.moves.flatMap((move, index) => (move.criticism ? [index] : []));
  let shown = 0;

  /** @type {GoTo} */
  const goTo = (index) => {
    shown = Math.min(Math.max(index, 0), end);
    for (const part of parts) part.show(shown);
  };
  /** @type {Record<string, () => void>} */
  const keys = {
    arrowleft: () => goTo(shown - 1),
    arrowright: () => goTo(shown + 1),
    p: () => goTo(faults.filter((index) => index < shown).pop() ?? shown),
    n: () => goTo(faults.find((index) => index > shown) ?? shown),
    home: () => goTo(0),
    end: () => goTo(end),
  };
  const controls = make("div", "review-controls", [
    button("Back", keys.arrowleft),
    button("Next", keys.arrowright),
    ...(faults.length ? [button("Previous mistake", keys.p), button("Next mistake", keys.n)] : []),
  ]);
  const { onAsk } = options;
  if (onAsk) {
    controls.append(button("Ask about this board", () => onAsk(data.moves[shown]?.board ?? data.lastBoard)));
  }

  const position = positionPart(data);
  const chart = chartPart(data, faults, goTo);
  const episodes = episodesPart(data, options, (index) => {
    goTo(index);
    position.element.scrollIntoView({ block: "nearest" });
  });
  const parts = [position, chart, episodes];
  const root = make("div", "review", [
    make("div", "review-verdict", [make("p", "review-ending", [data.ending]), make("p", "", [data.summary])]),
    position.element,
    controls,
    make("p", "review-note", [data.legend]),
    make("p", "review-note review-keys", ["Keys: ← and → step, P and N jump between mistakes, Home and End go to the ends."]),
    chart.element,
    episodes.element,
  ]);
  root.tabIndex = -1;
  root.addEventListener("keydown", (event) => {
    const act = keys[event.key.toLowerCase()];
    if (!act || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    act();
  });
  goTo(data.turningPoint ?? end);
  element.replaceChildren(root);
  return { focus: () => root.focus({ preventScroll: true }) };
}

/**
 * The board before a move, the four moves' figures, and the played and the better move side by side.
 * @param {ReviewData} data
 * @returns {Part}
 */
function positionPart(data) {
  const heading = make("h2");
  const comment = make("p", "review-comment");
  const words = make("div", "", [heading, comment]);
  words.setAttribute("aria-live", "polite");
  const boards = make("div", "review-position");
  const element = make("div", "review-shown", [words, boards]);

  /** @param {number} index */
  const show = (index) => {
    const move = data.moves[index];
    element.dataset.grade = move?.grade ?? "";
    if (!move) {
      heading.textContent = `The end, at ${thousands(data.lastScore)} points`;
      comment.textContent = data.isLost ? "No move is left." : "The game stopped here.";
      boards.replaceChildren(figure("review-before", "The last board", data.lastBoard));
      return;
    }
    const place = index === data.turningPoint ? "The turning point: move" : "Move";
    heading.textContent = `${place} ${thousands(index + 1)}, at ${thousands(move.score)} points`;
    comment.textContent = move.criticism ?? approval(move);
    boards.replaceChildren(
      figure("review-before", "Before the move", move.board),
      figuresTable(data.figure, move),
      outcomeFigure("review-played", "Played", move.played),
    );
    if (move.best) boards.append(outcomeFigure("review-better", move.criticism ? "Better" : "As good", move.best));
  };
  return { element, show };
}

/** @param {Move} move One that the judge found no fault with. */
function approval({ played: [played], best, grade }) {
  if (grade === "forced") return `The only legal move was ${played}.`;
  return best ? `Playing ${played} was about as good as ${best[0]}.` : `Playing ${played} was best.`;
}

/**
 * @param {string} name What the figures are.
 * @param {Move} move
 */
function figuresTable(name, move) {
  const rows = Object.entries(ARROWS).map(([direction, arrow], index) => {
    const [value, risk] = [move.figures[index], move.risks[index]];
    const cells = value === null || risk === null ? ["illegal", ""] : [percent(value), percent(risk)];
    return make("tr", "", [make("th", "", [`${arrow} ${direction}`]), ...cells.map((text) => make("td", "", [text]))]);
  });
  const headings = ["move", name, "risk"].map((text) => make("th", "", [text]));
  return make("table", "", [make("thead", "", [make("tr", "", headings)]), make("tbody", "", rows)]);
}

/**
 * @param {string} className
 * @param {string} title
 * @param {Outcome} outcome
 */
function outcomeFigure(className, title, [direction, board]) {
  return figure(className, `${title}: ${direction} ${ARROWS[direction]}`, board);
}

/**
 * @param {string} className
 * @param {string} caption
 * @param {string} board 16 ranks.
 */
function figure(className, caption, board) {
  const tiles = [...board].map((digit) => {
    const rank = parseInt(digit, 36);
    const value = rank ? String(2 ** rank) : "";
    const tile = make("div", "review-tile", [value]);
    tile.dataset.rank = String(rank);
    tile.dataset.digits = String(value.length);
    return tile;
  });
  const spoken = tiles.map((tile, cell) => `${cell % 4 ? "" : `row ${cell / 4 + 1}: `}${tile.textContent || "empty"}`);
  const grid = make("div", "review-board", tiles);
  grid.setAttribute("role", "img");
  grid.setAttribute("aria-label", spoken.join(", "));
  return make("figure", className, [make("figcaption", "", [caption]), grid]);
}

/**
 * The chance over the whole game, with a mark for each fault and a slider.
 * @param {ReviewData} data
 * @param {number[]} faults Their indexes.
 * @param {GoTo} goTo
 * @returns {Part}
 */
function chartPart(data, faults, goTo) {
  const end = data.moves.length;
  const chances = data.moves.map((move) => move.chance);
  chances.push(data.isLost ? 0 : (chances[end - 1] ?? 1));
  const x = (/** @type {number} */ index) => (CHART_WIDTH * index) / Math.max(end, 1);
  // Most of a game is nearly safe, and would be a flat line on an even scale.
  const y = (/** @type {number} */ chance) => CHART_HEIGHT * Math.cbrt(1 - chance);

  // Each column shows its lowest chance, so that no dip is lost in a long game.
  /** @type {Map<number, number>} */
  const lowest = new Map();
  chances.forEach((chance, index) => {
    const column = Math.round(x(index));
    lowest.set(column, Math.min(lowest.get(column) ?? 1, chance));
  });
  const curve = `M${[...lowest].map(([column, chance]) => `${column} ${y(chance)}`).join("L")}`;
  // A fault hangs from the curve, down to the chance that it left.
  const marks = FAULTS.flatMap((grade) => {
    const marked = faults.filter((index) => data.moves[index].grade === grade);
    const low = (/** @type {number} */ index) => `M${x(index)} ${y(data.moves[index].chancePlayed)}`;
    const stems = path("review-stem", marked.map((index) => `${low(index)}V${y(chances[index])}`).join(""));
    const dots = path("review-mark", marked.map((index) => `${low(index)}h0`).join(""));
    stems.dataset.grade = dots.dataset.grade = grade;
    return [stems, dots];
  });
  const cursor = path("review-cursor", "");
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", `0 0 ${CHART_WIDTH} ${CHART_HEIGHT}`);
  svg.setAttribute("preserveAspectRatio", "none");
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", `${data.chartTitle}, from ${percent(chances[0])} at the start to ${percent(chances[end])} at the end`);
  svg.append(
    path("review-rules", CHART_RULES.map((chance) => `M0 ${y(chance)}H${CHART_WIDTH}`).join("")),
    path("review-area", `${curve}V${CHART_HEIGHT}H0Z`),
    path("review-curve", curve),
    cursor,
    ...marks,
  );
  svg.addEventListener("click", (event) => {
    const box = svg.getBoundingClientRect();
    const clicked = (end * (event.clientX - box.left)) / box.width;
    const distance = (/** @type {number} */ index) => Math.abs(index - clicked);
    const near = faults.filter((index) => distance(index) <= (end * MARK_REACH) / box.width);
    goTo(near.sort((one, other) => distance(one) - distance(other))[0] ?? Math.round(clicked));
  });

  const slider = make("input");
  Object.assign(slider, { type: "range", min: "0", max: String(end) });
  slider.setAttribute("aria-label", "The move that is shown");
  slider.addEventListener("input", () => goTo(slider.valueAsNumber));
  const scale = CHART_RULES.map((chance) => {
    const label = make("span", "", [`${100 * chance}%`]);
    label.style.top = `${(100 * y(chance)) / CHART_HEIGHT}%`;
    return label;
  });
  const ends = end ? ["move 1", `move ${thousands(end)}`] : [];
  const kinds = FAULTS.flatMap((grade) => [" ", graded(grade, `●\u00a0${grade}`)]);
  const legend = ["A dot is at the chance that a bad move left:", ...kinds];
  // The labels are not in the SVG, whose stretching would distort them.
  const element = make("div", "", [
    make("h2", "", [data.chartTitle]),
    make("div", "review-chart", [
      make("div", "review-note review-chances", scale),
      svg,
      slider,
      make("div", "review-note review-moves", ends.map((text) => make("span", "", [text]))),
    ]),
    make("p", "review-note", ["The scale is finer towards 100%. ", ...(faults.length ? legend : [])]),
  ]);

  /** @param {number} index */
  const show = (index) => {
    cursor.setAttribute("d", `M${x(index)} 0V${CHART_HEIGHT}`);
    slider.valueAsNumber = index;
    slider.setAttribute("aria-valuetext", index < end ? `move ${index + 1}` : "the end");
  };
  return { element, show };
}

/**
 * @param {ReviewData} data
 * @param {ReviewOptions} options
 * @param {GoTo} goTo
 * @returns {Part}
 */
function episodesPart({ episodes, moves }, { onDrill }, goTo) {
  const buttons = episodes.map(({ worst, title, detail }) => {
    const open = button("", () => goTo(worst));
    open.className = "review-episode";
    open.dataset.grade = moves[worst].grade;
    open.append(graded(moves[worst].grade, title), make("br"), detail);
    return open;
  });
  const items = buttons.map((open, index) => {
    const item = make("li", "", [open]);
    if (onDrill) item.append(button("Practise this", () => onDrill(index)));
    item.hidden = index >= EPISODES_AT_FIRST;
    return item;
  });
  const list = make("ol");
  for (const item of items) list.append(item);
  const showAll = button(`Show all ${thousands(items.length)}`, () => {
    for (const item of items) item.hidden = false;
    showAll.hidden = true;
    buttons[EPISODES_AT_FIRST].focus();
  });
  showAll.hidden = items.length <= EPISODES_AT_FIRST;
  const controls = make("div", "review-controls", [showAll]);
  if (onDrill) controls.append(button("Practise all", () => onDrill(null)));
  const element = make("div", "", [
    make("h2", "", ["Where it went wrong, the costliest first"]),
    ...(items.length ? [list, controls] : [make("p", "", ["The judge found no mistake."])]),
  ]);

  /** @param {number} shown */
  const show = (shown) => {
    episodes.forEach(({ first, last }, index) => {
      buttons[index].setAttribute("aria-current", String(first <= shown && shown <= last));
    });
  };
  return { element, show };
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} [className]
 * @param {(Node | string)[]} [children] A string becomes text, never markup.
 */
function make(tag, className = "", children = []) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} text
 * @param {() => void} act
 */
function button(text, act) {
  const element = make("button", "", [text]);
  element.type = "button";
  element.addEventListener("click", act);
  return element;
}

/**
 * Text in its grade's colour.
 * @param {string} grade
 * @param {string} text
 */
function graded(grade, text) {
  const element = make("span", "review-grade", [text]);
  element.dataset.grade = grade;
  return element;
}

/**
 * @param {string} className
 * @param {string} commands
 */
function path(className, commands) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", "path");
  element.setAttribute("class", className);
  element.setAttribute("d", commands);
  return element;
}

/** @param {number} number */
function thousands(number) {
  return number.toLocaleString("en");
}

/** @param {number} share From 0 to 1. It is never rounded to a certainty. */
function percent(share) {
  if (share <= 0) return "0%";
  if (share >= 1) return "100%";
  if (share < 0.001) return "<0.1%";
  if (share > 0.999) return ">99.9%";
  return `${(100 * share).toFixed(1)}%`;
}
