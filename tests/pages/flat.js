// A game on a flat list of 16 face values, for pages that draw it and keep its score in their own way.

import { KEYS, slid } from "./rules.js";

/**
 * `opening` has the two cells of the first tiles. `draw` gets the cells and the score. `showScore` is
 * called at each merge, and `onRestart` when a game begins.
 */
export function playFlat({ opening, draw, showScore, onRestart = () => showScore(0) }) {
  let cells, score;

  function restart() {
    cells = Array(16).fill(0);
    for (const cell of opening) cells[cell] = 2;
    score = 0;
    onRestart();
    draw(cells, score);
  }

  window.onkeydown = ({ key }) => {
    if (!KEYS.includes(key)) return;
    const rows = [0, 4, 8, 12].map((first) => cells.slice(first, first + 4));
    const after = slid(rows, KEYS.indexOf(key));
    if (!after) return;
    cells = after.grid.flat();
    score += after.points;
    if (after.points > 0) showScore(score);
    const empty = [...cells.keys()].filter((cell) => !cells[cell]);
    cells[empty[Math.floor(Math.random() * empty.length)]] = 2;
    draw(cells, score);
  };
  document.querySelector("button").onclick = restart;
  restart();
}
