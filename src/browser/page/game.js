// augur's own 2048 page. It saves its state in the original game's format, so one reader serves both.

/** @typedef {{cells: number[], score: number, won: boolean, keepPlaying: boolean}} Game */

/** @type {(selector: string) => HTMLElement} */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const FOUR = [0, 1, 2, 3];

/**
 * For each key, the cell that is `step` from the wall in a line.
 * @type {Record<string, (line: number, step: number) => number>}
 */
const WAYS = {
  ArrowUp: (line, step) => 4 * step + line,
  ArrowRight: (line, step) => 4 * line + 3 - step,
  ArrowDown: (line, step) => 4 * (3 - step) + line,
  ArrowLeft: (line, step) => 4 * line + step,
};

/** @type {(cells: number[]) => number[]} */
function withNewTile(cells) {
  const empty = [...cells.keys()].filter((cell) => !cells[cell]);
  return cells.with(empty[Math.floor(Math.random() * empty.length)], Math.random() < 0.1 ? 4 : 2);
}

/** @type {(cells: number[], key: string) => {cells: number[], points: number} | null} */
function slide(cells, key) {
  const slid = cells.map(() => 0);
  let points = 0;
  for (const line of FOUR) {
    const tiles = FOUR.map((step) => cells[WAYS[key](line, step)]).filter(Boolean);
    for (let step = 0; step < tiles.length; step++) {
      if (tiles[step] === tiles[step + 1]) {
        tiles.splice(step, 2, 2 * tiles[step]);
        points += tiles[step];
      }
      slid[WAYS[key](line, step)] = tiles[step];
    }
  }
  return slid.some((value, cell) => value !== cells[cell]) ? { cells: slid, points } : null;
}

/** @returns {Game} */
function freshGame() {
  return { cells: withNewTile(withNewTile(Array(16).fill(0))), score: 0, won: false, keepPlaying: false };
}

/** @returns {Game} */
function savedGame() {
  const saved = JSON.parse(localStorage.getItem("gameState") ?? "null");
  if (!saved) return freshGame();
  return { ...saved, cells: FOUR.flatMap((y) => FOUR.map((x) => saved.grid.cells[x][y]?.value ?? 0)) };
}

const boxes = Array.from({ length: 16 }, () => find(".cells").appendChild(document.createElement("div")));
let game = savedGame();

/** @param {Game} next */
function show(next) {
  game = next;
  const { cells, score, won, keepPlaying } = game;
  const over = Object.keys(WAYS).every((key) => !slide(cells, key));
  const columns = FOUR.map((x) => FOUR.map((y) => (cells[4 * y + x] ? { position: { x, y }, value: cells[4 * y + x] } : null)));
  localStorage.setItem("gameState", JSON.stringify({ grid: { size: 4, cells: columns }, score, over, won, keepPlaying }));
  cells.forEach((value, cell) => {
    // Drawing is most of a move's time.
    if (Number(boxes[cell].textContent) === value) return;
    boxes[cell].className = value ? "tile" : "";
    boxes[cell].textContent = value ? String(value) : "";
    boxes[cell].style.cssText = `--rank: ${Math.log2(value || 1)}; --digits: ${String(value).length}`;
  });
  find(".score-container").textContent = String(score);
  find(".game-message").className = `game-message ${over ? "game-over" : won && !keepPlaying ? "game-won" : ""}`;
  find(".game-message p").textContent = over ? "Game over" : "2048!";
}

addEventListener("keydown", (event) => {
  if (!Object.hasOwn(WAYS, event.key)) return;
  event.preventDefault();
  const move = game.won && !game.keepPlaying ? null : slide(game.cells, event.key);
  if (move) show({ ...game, cells: withNewTile(move.cells), score: game.score + move.points, won: game.won || move.cells.includes(2048) });
});
find(".restart-button").addEventListener("click", () => show(freshGame()));
find(".keep-playing-button").addEventListener("click", () => show({ ...game, keepPlaying: true }));
show(game);
