// Today's play2048.co, whose game is a store that one of its modules exports.

/**
 * @typedef {{position?: {x: number, y: number}, value: number} | null} Cell
 * @typedef {{state: string, score: number, board: Cell[][]}} Game
 * @typedef {{subscribe(listener: (game: Game) => void): void, sanitize(): void, reset(): void,
 *   continueAfterWin(): void}} Store
 * @typedef {{store: Store, game?: Game}} Link
 */

/** @returns {Promise<Link | undefined>} */
async function link() {
  const page = /** @type {{augurLink?: Link}} */ (window);
  for (const script of page.augurLink ? [] : document.scripts) {
    if (script.type !== "module" || !script.src) continue;
    const exported = Object.values(await import(script.src).catch(() => ({})));
    const store = exported.find((value) => value?.subscribe && value.move && value.sanitize);
    if (!store) continue;
    /** @type {Link} */
    const found = { store };
    found.store.subscribe((game) => (found.game = game));
    found.store.sanitize();
    page.augurLink = found;
    break;
  }
  return page.augurLink;
}

/** @returns {Promise<Reading[]>} */
export async function read() {
  const game = (await link())?.game;
  if (!game) return [];
  const grid = game.board.map((row) => row.map(() => 0));
  game.board.forEach((row, y) =>
    row.forEach((cell, x) => {
      if (cell) grid[cell.position?.y ?? y][cell.position?.x ?? x] = cell.value;
    }),
  );
  return [{ grid, score: game.score, over: game.state === "gameOver", won: game.state === "gameWon" }];
}

/** @returns {Promise<boolean>} */
export async function keepPlaying() {
  const found = await link();
  if (found?.game?.state !== "gameWon") return false;
  found.store.continueAfterWin();
  return true;
}

/** @returns {Promise<boolean>} */
export async function restart() {
  const found = await link();
  found?.store.reset();
  return Boolean(found);
}
