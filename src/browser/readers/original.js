// Gabriele Cirulli's game and its forks, which save their state after every move. Forks rename its
// key, so a state is known by its shape, and a board's place is its key.

/**
 * @typedef {{x?: number, y?: number, row?: number, column?: number, col?: number}} Position
 * @typedef {Position & {position?: Position, value: number}} Tile
 */

/** Follows the key in the place of a state that is read by rows. */
const BY_ROWS = "\nby rows";

/**
 * @param {string | null} followed
 * @returns {Reading[]}
 */
export function read(followed) {
  // Another game on the same host may have left its state behind.
  if (!document.querySelector(".tile-container, .game-message, .score-container")) return [];
  const keys = followed ? [followed.replace(BY_ROWS, "")] : Object.keys(localStorage).sort();
  const saved = keys.flatMap(readSaved).filter(({ place }) => !followed || place === followed);
  if (followed && saved.length) return saved;
  if (!document.querySelector(".game-message.game-over")) return saved;
  const finished = saved.filter(({ over }) => over);
  return finished.length ? finished : [readFinished(followed ?? "")];
}

/**
 * @param {string} key
 * @returns {Reading[]}
 */
function readSaved(key) {
  const text = localStorage.getItem(key);
  if (!text?.includes('"cells"')) return [];
  try {
    const state = JSON.parse(text);
    /** @type {(Tile | null)[][]} */
    const lists = state.grid.cells;
    // Forks that count `points` of their own keep the largest tile in `score`.
    const score = "points" in state ? null : state.score;
    const rest = { score, over: state.over, won: state.won && !state.keepPlaying };
    const placed = gridOfPlacedTiles(lists);
    if (placed) return [{ place: key, grid: placed, ...rest }];
    // The original saves by columns, and its imitations often by rows. The keys will tell which.
    const rows = lists.map((list) => list.map((tile) => tile?.value ?? 0));
    const byColumns = rows[0].map((_, y) => rows.map((column) => column[y]));
    return [
      { place: key, grid: byColumns, ...rest },
      { place: key + BY_ROWS, grid: rows, ...rest },
    ];
  } catch {
    return [];
  }
}

/**
 * Null unless every tile states a place of its own on the board.
 * @param {(Tile | null)[][]} lists
 * @returns {number[][] | null}
 */
function gridOfPlacedTiles(lists) {
  const grid = lists[0].map(() => lists.map(() => 0));
  for (const tile of lists.flat()) {
    if (!tile?.value) continue;
    const position = tile.position ?? tile;
    const row = position.row ?? position.y ?? -1;
    const column = position.column ?? position.col ?? position.x ?? -1;
    if (grid[row]?.[column] !== 0) return null;
    grid[row][column] = tile.value;
  }
  return grid;
}

/**
 * At game over the saved state is removed, and only the page is left.
 * @param {string} place
 * @returns {Reading}
 */
function readFinished(place) {
  const grid = [0, 1, 2, 3].map((y) =>
    [0, 1, 2, 3].map((x) => {
      // A merged cell keeps its two old tiles under the new one.
      const tiles = [...document.querySelectorAll(`.tile-position-${x + 1}-${y + 1}`)];
      return Math.max(0, ...tiles.map((tile) => Number(/\btile-(\d+)\b/.exec(tile.className)?.[1] ?? tile.textContent)));
    }),
  );
  // The last gain follows the score, as in "116+16".
  const score = Number(document.querySelector(".score-container")?.firstChild?.textContent ?? NaN);
  const animations = document.querySelector(".tile-container")?.getAnimations({ subtree: true }) ?? [];
  const isMoving = animations.some(({ playState }) => playState === "running");
  return { place, grid, score, over: true, drawing: { isMoving } };
}

/** @returns {Element | null} */
export function locate() {
  const board = document.querySelector(".tile-container, .game-message")?.parentElement ?? null;
  return board === document.body ? null : board;
}

/** @param {string} place */
export function forget(place) {
  localStorage.removeItem(place.replace(BY_ROWS, ""));
}
