// Messages that belong to no one part of the page.

import { signal } from "@preact/signals";
import { screen } from "./route";
import { messageOf } from "./task";

const MOST_SHOWN = 3;
const NEWS_MS = 10_000;

export interface Notice {
  text: string;
  isError: boolean;
  endsWithScreen?: boolean;
  undo?: () => void;
}

export const notices = signal<Notice[]>([]);

screen.subscribe(() => {
  notices.value = notices.peek().filter((notice) => !notice.endsWithScreen);
});

function show(notice: Notice): void {
  const others = notices.peek().filter((other) => other.text !== notice.text);
  notices.value = [...others, notice].slice(-MOST_SHOWN);
}

export function dismiss(notice: Notice): void {
  notices.value = notices.peek().filter((other) => other !== notice);
}

/** Takes back a complaint that no longer holds. */
export function withdraw(error: unknown): void {
  notices.value = notices.peek().filter((notice) => notice.text !== messageOf(error));
}

/** It stays until it is dismissed or withdrawn, or the screen changes. */
export function complain(error: unknown): void {
  show({ text: messageOf(error), isError: true, endsWithScreen: true });
}

/** For what holds on every screen. It stays until it is dismissed. */
export function warn(text: string): void {
  show({ text, isError: true });
}

export function inform(text: string, undo?: () => void): void {
  const notice = { text, isError: false, undo };
  show(notice);
  setTimeout(() => dismiss(notice), NEWS_MS);
}
