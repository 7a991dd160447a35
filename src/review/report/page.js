// Draws a review from the data in the element `games`, and steps through it.

/** @typedef {(number | null)[]} ByMove One number for each direction; null if it is illegal. */
/** @typedef {[string, number, number, number, string, ByMove, ByMove]} StoredMove */
/**
 * @typedef {object} About
 * @property {number} number
 * @property {string} summary
 * @property {string} ending
 * @property {string} lastBoard
 * @property {number} lastScore
 * @property {number[]} mistakes Indexes of moves, the costliest first.
 */
/** @typedef {{about: About, moves: StoredMove[]}} Game */

const DIRECTIONS = ["up", "right", "down", "left"];
const MISTAKES_SHOWN = 15;
const MISTAKES_MARKED = 500;
// Places in the chart's view box.
const LEFT = 48;
const WIDTH = 902;
const CERTAIN = 10;
const HOPELESS = 140;
const FLOOR = 225;
const TALLEST_MARK = 70;

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {Game[]} */
const games = JSON.parse(element("games").textContent ?? "");
let game = games[0];
/** The index of the move shown. One past the last move is the final board. */
let shown = 0;

/** @param {number} index */
function moveAt(index) {
  const [board, score, played, best, grade, costs, risks] = game.moves[index];
  const cost = costs[played] ?? 1;
  return { board, score, played, best, grade, costs, risks, cost, risk: risks[played] ?? 1 };
}

/** @param {number} chance */
function percent(chance) {
  return chance === 0 ? "0%" : `${(100 * chance).toFixed(2)}%`;
}

/** @param {string[]} cells */
function tableRow(cells) {
  const row = document.createElement("tr");
  for (const text of cells) row.insertCell().textContent = text;
  return row;
}

/** @param {number} index */
function xOf(index) {
  return LEFT + (WIDTH * index) / Math.max(game.moves.length, 1);
}

function drawChart() {
  // Each column of the chart shows its worst move, so that no dip is lost in a long game.
  /** @type {Map<number, number>} */
  const worst = new Map();
  for (let index = 0; index < game.moves.length; index++) {
    const x = Math.round(xOf(index));
    worst.set(x, Math.max(worst.get(x) ?? 0, moveAt(index).risk));
  }
  const points = [...worst].map(([x, risk]) => `${x} ${CERTAIN + (HOPELESS - CERTAIN) * risk}`);
  element("survival").setAttribute("d", points.length ? `M${points.join("L")}` : "");

  const marks = game.about.mistakes.slice(0, MISTAKES_MARKED).reverse().map((index) => {
    const { cost, grade } = moveAt(index);
    const mark = document.createElementNS("http://www.w3.org/2000/svg", "path");
    // The root keeps small costs in sight beside large ones.
    mark.setAttribute("d", `M${xOf(index)} ${FLOOR}v${-4 - TALLEST_MARK * Math.sqrt(cost)}`);
    mark.setAttribute("class", grade);
    return mark;
  });
  element("marks").replaceChildren(...marks);
  element("last-move").textContent = `move ${game.moves.length.toLocaleString("en")}`;
}

/** @param {string} board 16 ranks. */
function drawBoard(board) {
  const tiles = [...board].map((digit) => {
    const rank = parseInt(digit, 36);
    const tile = document.createElement("div");
    tile.textContent = rank ? String(2 ** rank) : "";
    tile.style.background = rank ? `hsl(${70 - 22 * rank} 75% ${92 - 2 * rank}%)` : "#d6d0c5";
    return tile;
  });
  element("board").replaceChildren(...tiles);
}

/** @param {number} index */
function show(index) {
  shown = Math.min(Math.max(index, 0), game.moves.length);
  element("cursor").setAttribute("d", `M${xOf(shown)} ${CERTAIN}V${FLOOR}`);
  const comment = element("comment");
  if (shown === game.moves.length) {
    drawBoard(game.about.lastBoard);
    element("place").textContent = `The end, at ${game.about.lastScore.toLocaleString("en")} points`;
    comment.textContent = game.about.ending;
    comment.className = "";
    element("choices").replaceChildren();
    return;
  }
  const { board, score, played, best, grade, costs, risks, cost } = moveAt(shown);
  drawBoard(board);
  element("place").textContent = `Move ${shown + 1}, at ${score.toLocaleString("en")} points`;
  const better = cost > 0 ? ` The best was ${DIRECTIONS[best]}.` : "";
  comment.textContent = `Played ${DIRECTIONS[played]}: ${grade}.${better}`;
  comment.className = grade;
  const rows = DIRECTIONS.map((name, direction) => {
    const itsCost = costs[direction];
    if (itsCost === null) return tableRow([name, "illegal", "", ""]);
    const notes = [direction === played && "played", direction === best && "best"];
    const note = notes.filter(Boolean).join(", ");
    return tableRow([name, percent(itsCost), percent(risks[direction] ?? 1), note]);
  });
  element("choices").replaceChildren(...rows);
}

/** @param {number} most */
function listMistakes(most) {
  const rows = document.createDocumentFragment();
  for (const index of game.about.mistakes.slice(0, most)) {
    const { played, best, grade, cost } = moveAt(index);
    const row = tableRow([`${index + 1}`, DIRECTIONS[played], DIRECTIONS[best], grade, percent(cost)]);
    row.cells[3].className = grade;
    row.onclick = () => {
      show(index);
      element("board").scrollIntoView({ block: "nearest" });
    };
    rows.append(row);
  }
  element("mistakes").replaceChildren(rows);
  element("all-mistakes").hidden = game.about.mistakes.length <= most;
}

/** @param {1 | -1} way */
function jumpToMistake(way) {
  const mistakes = new Set(game.about.mistakes);
  for (let index = shown + way; index >= 0 && index < game.moves.length; index += way) {
    if (mistakes.has(index)) return show(index);
  }
}

/** @param {Game} chosen */
function open(chosen) {
  game = chosen;
  element("summary").textContent = game.about.summary;
  element("ending").textContent = game.about.ending;
  drawChart();
  listMistakes(MISTAKES_SHOWN);
  show(0);
}

/** @type {[string, string, () => void][]} A button's id, its key, and what they do. */
const CONTROLS = [
  ["first", "home", () => show(0)],
  ["back", "arrowleft", () => show(shown - 1)],
  ["forward", "arrowright", () => show(shown + 1)],
  ["last", "end", () => show(game.moves.length)],
  ["previous-mistake", "p", () => jumpToMistake(-1)],
  ["next-mistake", "n", () => jumpToMistake(1)],
];
for (const [id, , act] of CONTROLS) element(id).onclick = act;
document.onkeydown = (event) => {
  const control = CONTROLS.find(([, key]) => key === event.key.toLowerCase());
  if (!control || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  control[2]();
};
element("chart").onclick = (event) => {
  const box = element("chart").getBoundingClientRect();
  const x = (960 * (event.clientX - box.left)) / box.width;
  // A mark is thinner than a finger, so a click beside one means it.
  const marked = game.about.mistakes.slice(0, MISTAKES_MARKED);
  const near = marked.find((index) => Math.abs(xOf(index) - x) < 3);
  show(near ?? Math.round(((x - LEFT) / WIDTH) * game.moves.length));
};
element("all-mistakes").onclick = () => listMistakes(Infinity);

const chooser = /** @type {HTMLSelectElement} */ (element("game"));
chooser.append(...games.map(({ about }) => new Option(`${about.number}`)));
chooser.onchange = () => open(games[chooser.selectedIndex]);
element("chooser").hidden = games.length === 1;
open(game);
