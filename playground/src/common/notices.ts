// Messages that belong to no one part of the page.

import { signal } from "@preact/signals";
import { messageOf } from "./task";

const MOST_SHOWN = 3;
const NEWS_MS = 10_000;

export interface Notice {
  text: string;
  isError: boolean;
  undo?: () => void;
}

export const notices = signal<Notice[]>([]);

function show(notice: Notice): void {
  const others = notices.peek().filter((other) => other.text !== notice.text);
  notices.value = [...others, notice].slice(-MOST_SHOWN);
}

export function dismiss(notice: Notice): void {
  notices.value = notices.peek().filter((other) => other !== notice);
}

/** It stays until it is dismissed. */
export function complain(error: unknown): void {
  show({ text: messageOf(error), isError: true });
}

export function inform(text: string, undo?: () => void): void {
  const notice = { text, isError: false, undo };
  show(notice);
  setTimeout(() => dismiss(notice), NEWS_MS);
}
