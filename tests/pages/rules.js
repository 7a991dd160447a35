// The rules of 2048 on a square grid of face values.

/** In the order of the quarter turns that bring each one's wall to the left. */
export const KEYS = ["ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"];

export function gridOf(ranks, size = 4) {
  const places = [...Array(size).keys()];
  const value = (rank) => (rank ? 2 ** rank : 0);
  return places.map((y) => places.map((x) => value(parseInt(ranks?.[4 * y + x] ?? "0", 36))));
}

export function slid(start, turns) {
  const places = [...start.keys()];
  const turn = (grid) => places.map((y) => places.map((x) => grid[x][start.length - 1 - y]));
  let [grid, points] = [start, 0];
  for (let i = 0; i < turns; i++) grid = turn(grid);
  grid = grid.map((row) => {
    const tiles = row.filter(Boolean);
    for (let i = 0; i < tiles.length; i++) {
      if (tiles[i] === tiles[i + 1]) points += tiles[i] += tiles.splice(i + 1, 1)[0];
    }
    return places.map((x) => tiles[x] ?? 0);
  });
  for (let i = turns; i < 4; i++) grid = turn(grid);
  return String(grid) === String(start) ? null : { grid, points };
}

export function isLost(grid) {
  return KEYS.every((_, turns) => !slid(grid, turns));
}
