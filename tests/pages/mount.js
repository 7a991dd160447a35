// A plain game that a test can put anywhere in a page of its own, any number of times.

import { KEYS, gridOf, slid } from "./rules.js";

/** Tells the test's server. It waits, so that nothing is lost when the browser ends. */
export function log(news) {
  const request = new XMLHttpRequest();
  request.open("GET", `/log?${news}`, false);
  request.send();
}

/** Lays `html` over the whole page and blocks the keys, until a click that is logged as `name`. */
export function overlay(name, html) {
  const element = document.body.appendChild(document.createElement("div"));
  element.className = "blocks";
  element.style.cssText = "position: fixed; inset: 0; background: #fffc";
  element.innerHTML = html;
  element.onclick = () => log(name, element.remove());
}

/**
 * Options:
 *   board         16 ranks to start the first game from
 *   plays         "keys" (the default), "never", or "itself"
 *   spawn(cells)  gives the new tile as [cell, value], in place of chance
 *   linger        for this many ms after a move, its tiles also stay where they were
 *   hidesNew      and the new tile is not drawn until they have left
 *   afterMove(cells)  gives true to end the game
 */
export function mount(element, options = {}) {
  const { board, plays = "keys", spawn, linger = 0, hidesNew, afterMove } = options;
  let [cells, score, moves, hasEnded, timer] = [[], 0, 0, false, 0];
  const box = (text, cell) =>
    `<div style="position: absolute; width: 60px; height: 60px; line-height: 60px; text-align: center;
      left: ${(cell % 4) * 70}px; top: ${(cell >> 2) * 70}px">${text}</div>`;
  const tiles = (values) => values.map((value, cell) => (value ? box(value, cell) : "")).join("");
  const rows = () => [0, 4, 8, 12].map((first) => cells.slice(first, first + 4));

  element.innerHTML = `<p>Score: <b></b> <button>New Game</button></p>
    <div style="position: relative; width: 280px; height: 280px">
      ${Array(16).fill("").map(box).join("")}<span></span>
    </div>`;

  function draw(html = tiles(cells)) {
    element.querySelector("span").innerHTML = html;
    element.querySelector("b").textContent = score;
  }

  function addTile() {
    const empty = [...cells.keys()].filter((cell) => !cells[cell]);
    const [cell, value] = spawn?.(cells) ?? [empty[Math.floor(Math.random() * empty.length)], Math.random() < 0.3 ? 4 : 2];
    cells = cells.with(cell, value);
  }

  function start(ranks) {
    [cells, score, moves, hasEnded] = [gridOf(ranks).flat(), 0, 0, false];
    if (!ranks) [0, 1].forEach(addTile);
    draw();
  }

  function move(turns) {
    const outcome = slid(rows(), turns);
    if (!outcome) return;
    const [before, after] = [cells, outcome.grid.flat()];
    [cells, score, moves] = [after, score + outcome.points, moves + 1];
    addTile();
    clearTimeout(timer);
    if (linger) {
      draw(tiles(hidesNew ? after : cells) + tiles(before.map((value, cell) => (after[cell] ? 0 : value))));
      timer = setTimeout(draw, linger);
    } else draw();
    if (plays === "keys") log(`${moves}:${score}:${cells.map((value) => Math.log2(value || 1).toString(36)).join("")}`);
    hasEnded = afterMove?.(cells);
  }

  element.querySelector("button").onclick = () => start(log(`restart-${plays}`));
  if (plays === "itself") setInterval(() => move(Math.floor(Math.random() * 4)), 250);
  addEventListener("keydown", ({ key }) => {
    if (plays === "keys" && KEYS.includes(key) && !hasEnded && !document.querySelector(".blocks")) move(KEYS.indexOf(key));
  });
  start(board);
}
