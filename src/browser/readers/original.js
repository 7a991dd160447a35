// Gabriele Cirulli's game and its forks, which save `gameState` after every move.

/** @returns {Reading | null} */
export function read() {
  // Another game on the same host may have left its state behind.
  if (!document.querySelector(".tile-container, .game-message, .score-container")) return null;
  const state = JSON.parse(localStorage.getItem("gameState") ?? "null");
  /** @type {({value: number} | null)[][] | undefined} */
  const columns = state?.grid?.cells;
  if (columns) {
    const grid = columns[0].map((_, y) => columns.map((column) => column[y]?.value ?? 0));
    return { grid, score: state.score, over: state.over, won: state.won && !state.keepPlaying };
  }
  return document.querySelector(".game-message.game-over") ? readFinished() : null;
}

/**
 * At game over the saved state is removed, and only the page is left.
 * @returns {Reading}
 */
function readFinished() {
  const grid = [0, 1, 2, 3].map((y) =>
    [0, 1, 2, 3].map((x) => {
      // A merged cell keeps its two old tiles under the new one.
      const tiles = [...document.querySelectorAll(`.tile-position-${x + 1}-${y + 1}`)];
      return Math.max(0, ...tiles.map((tile) => Number(/\btile-(\d+)\b/.exec(tile.className)?.[1] ?? tile.textContent)));
    }),
  );
  // The last gain follows the score, as in "116+16".
  const score = parseInt(document.querySelector(".score-container")?.firstChild?.textContent ?? "", 10);
  return { grid, score, over: true };
}
