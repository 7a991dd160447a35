// The canvas game of 2048game.online. It saves its state only after a move that changed something.

import { largestCanvas } from "../dom.js";

const KEY = "phaser2048_game_state";

/** @returns {Reading[]} */
export function read() {
  // Another game on the same host may have left its state behind.
  if (!document.querySelector("canvas")) return [];
  const state = JSON.parse(localStorage.getItem(KEY) ?? "null");
  // Its `keepPlaying` often stays false after a win, so the overlay is found by the keys it swallows.
  return state?.grid ? [{ grid: state.grid, score: state.score, over: state.over }] : [];
}

/** @returns {Element | null} */
export function locate() {
  return largestCanvas();
}

export function forget() {
  localStorage.removeItem(KEY);
}
