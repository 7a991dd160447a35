// Gabriele Cirulli's game and its forks, which save their state after every move. Forks rename its
// key, so a state is known by its shape, and a board's place is its key.

/**
 * @param {string | null} followed
 * @returns {Reading[]}
 */
export function read(followed) {
  // Another game on the same host may have left its state behind.
  if (!document.querySelector(".tile-container, .game-message, .score-container")) return [];
  const saved = (followed ? [followed] : Object.keys(localStorage).sort()).flatMap(readSaved);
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
    /** @type {({value: number} | null)[][]} */
    const columns = state.grid.cells;
    const grid = columns[0].map((_, y) => columns.map((column) => column[y]?.value ?? 0));
    // Forks that count `points` of their own keep the largest tile in `score`.
    const score = "points" in state ? null : state.score;
    return [{ place: key, grid, score, over: state.over, won: state.won && !state.keepPlaying }];
  } catch {
    return [];
  }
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
  localStorage.removeItem(place);
}
