// Which screen is shown. It is in the address's fragment, which no host sees: `#ask`.

import { signal } from "@preact/signals";

export const SCREENS = { write: "Write", ask: "Ask", play: "Play", review: "Review" };
export type Screen = keyof typeof SCREENS;

function screenOfAddress(): Screen {
  const [name] = location.hash.slice(1).split("?", 1);
  return Object.hasOwn(SCREENS, name) ? (name as Screen) : "write";
}

export const screen = signal(screenOfAddress());

addEventListener("hashchange", () => {
  screen.value = screenOfAddress();
});

export function go(next: Screen): void {
  location.hash = next;
  screen.value = next;
}

/** Takes a link's content out of the address, so that a reload does not open it again. */
export function forgetLink(): void {
  if (location.hash.includes("?")) history.replaceState(null, "", `#${screen.peek()}`);
}
