import { KEYS, gridOf, isLost, slid } from "./rules.js";

const options = new URLSearchParams(location.search);
const [show, storage] = [options.get("show"), options.get("store")];
const number = (name) => Number(options.get(name) ?? 0);
const size = number("size") || 4;
const places = [...Array(size).keys()];
const [frame, overlay] = ["frame", "overlay"].map((id) => document.getElementById(id));
let [game, keys, listener, hasFocus] = [null, 0, null, show !== "none"];

function spawn() {
  const empty = places.flatMap((y) => places.filter((x) => !game.grid[y][x]).map((x) => [y, x]));
  const [y, x] = empty[Math.floor(Math.random() * empty.length)];
  game.grid[y][x] = options.has("eights") ? 8 : Math.random() < 0.1 ? 4 : 2;
}

function save() {
  const { grid, score, over } = game;
  const cell = (y, x) => (grid[y][x] ? { position: { x, y }, value: grid[y][x] } : null);
  const write = (key, state) => {
    const json = JSON.stringify(state);
    const commit = () => (over ? localStorage.removeItem(key) : localStorage.setItem(key, json));
    if (number("late")) setTimeout(commit, number("late"));
    else commit();
  };
  const cells = places.map((x) => places.map((y) => cell(y, x)));
  if (storage === "original") write(options.get("key") ?? "gameState", { grid: { size, cells }, score, won: game.won, keepPlaying: false });
  if (storage === "canvas" && game.moves) write("phaser2048_game_state", { grid, score, won: game.won, keepPlaying: false });
  const state = over ? "gameOver" : overlay.hidden ? "playing" : "gameWon";
  listener?.({ state, score, board: places.map((y) => places.map((x) => cell(y, x))) });
}

function draw() {
  const tile = (value, y, x) =>
    `<div class="loose tile-${value} tile-position-${x + 1}-${y + 1}" style="top:${10 + 90 * y}px;left:${10 + 90 * x}px">${options.has("pictures") ? "🧁" : value}</div>`;
  if (show === "text") frame.innerHTML = `<table>${game.grid.map((row) => `<tr>${row.map((value) => `<td>${value || ""}`).join("")}`).join("")}</table>`;
  if (show === "tiles") frame.innerHTML = game.grid.flatMap((row, y) => row.map((value, x) => (value ? tile(value, y, x) : ""))).join("");
  document.getElementById("score").textContent = show === "none" ? "" : game.score;
  document.getElementById("message").classList.toggle("game-over", game.over && storage === "original");
}

function start(ranks) {
  window.game = game = { score: 0, moves: 0, over: false, won: false };
  game.grid = gridOf(ranks, size);
  if (!ranks) [0, 1].forEach(spawn);
}

// For a moment, shows a tile half-way between every two rows, as a slide can.
function drawHalfway() {
  const tile = (y, x) => `<div class="loose" style="top:${10 + 45 * y}px;left:${10 + 90 * x}px">2</div>`;
  frame.innerHTML = [0, 1, 2, 3, 4, 5, 6].flatMap((y) => places.map((x) => tile(y, x))).join("");
  setTimeout(draw, 30);
}

function update() {
  save();
  if (options.has("halfway") && game.moves % 5 === 4) drawHalfway();
  else draw();
}

function press(event) {
  const turns = KEYS.indexOf(event.code);
  const isIgnored = !hasFocus || !overlay.hidden || ++keys % number("drop") === 0 || (options.has("deaf") && game.moves >= number("deaf"));
  const move = turns < 0 || isIgnored || event.which !== 37 + turns ? null : slid(game.grid, turns);
  if (!move) return;
  Object.assign(game, { grid: move.grid, score: game.score + move.points, moves: game.moves + 1 });
  spawn();
  game.over = isLost(game.grid);
  if (!game.won && game.grid.flat().includes(2048)) [game.won, overlay.hidden] = [true, false];
  update();
  // The tests' server keeps these, to compare with what augur reports.
  if (game.over) navigator.sendBeacon(`/log?${game.score}:${game.moves}`);
  if (options.has("alert") && (game.over || game.moves === 3)) alert("Look!");
  if (game.moves === number("reload")) {
    sessionStorage.game = JSON.stringify(game);
    hasFocus = false;
    location.reload();
  }
}

export const store = storage === "module" && {
  subscribe: (callback) => (listener = callback),
  move() {},
  sanitize: save,
  reset: () => update(start()),
  continueAfterWin: () => update((overlay.hidden = true)),
};

if (options.has("litter")) {
  // What other games on this host have left behind.
  const grid = places.map(() => [2, 0, 0, 0]);
  localStorage.gameState = JSON.stringify({ grid: { cells: grid.map(() => [{ value: 2 }, null, null, null]) } });
  localStorage.phaser2048_game_state = JSON.stringify({ grid });
  for (const id of ["score", "message"]) document.getElementById(id).className = "";
}
if (options.has("neighbour")) {
  // Another fork on this host has saved a game too.
  localStorage.anotherFork = JSON.stringify({ grid: { cells: places.map((x) => places.map((y) => (x === y ? { value: 8 } : null))) }, score: 9 });
}
if (show === "none") frame.appendChild(document.createElement("canvas")).onclick = (event) => (hasFocus = event.isTrusted);
if (storage === "module") overlay.replaceChildren();
else overlay.firstChild.onclick = () => (overlay.hidden = true);
document.getElementById("again").onclick = () => update(start());
addEventListener(options.has("keyup") ? "keyup" : "keydown", press);
if (sessionStorage.game) window.game = game = JSON.parse(sessionStorage.game);
else start(options.get("board"));
update();
