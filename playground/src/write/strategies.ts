// The user's strategies, and the one that is open.
//
// A shipped or linked strategy is only looked at. Its first edit makes it the user's own, under a
// name that is free, so opening one never replaces any text.

import { batch, computed, signal } from "@preact/signals";
import { string } from "valibot";
import { inform } from "../common/notices";
import { forgetLink } from "../common/route";
import { onWriteByOtherTab, read, storedKeys, write } from "../common/storage";
import type { Shipped, Source } from "../engine/protocol";
import starterText from "./starter.strat?raw";

/** Each has a key of its own, so that two tabs can work on two of them. */
const KEY = "strategy.";
const LAST_OPEN = "open";

export interface Strategy {
  /** That of one's own ends in `.strat`, and no other does. */
  name: string;
  text: string;
}

export const STARTER = {
  name: "starter",
  summary: "A short one to start from.",
  text: starterText,
};
export const LINKED = "linked";

export const shipped = signal<Shipped[]>([]);
/** Their texts, by name. */
export const own = signal<Record<string, string>>({});
export const current = signal<Strategy>(STARTER);
/** It goes up each time that the user opens a strategy. */
export const openings = signal(0);
export const source = computed(() => sourceOf(current.value));

export function sourceOf({ name, text }: Strategy): Source {
  const others = Object.entries(own.value).filter(([other]) => other !== name);
  return { name, text, others: Object.fromEntries(others) };
}

export function isOwn(name: string): boolean {
  return name.endsWith(".strat");
}

export function find(name: string): Strategy | undefined {
  if (Object.hasOwn(own.value, name)) return { name, text: own.value[name] };
  return [STARTER, ...shipped.value].find((strategy) => strategy.name === name);
}

export function lastOpen(): Strategy {
  return find(read(LAST_OPEN, string()) ?? "") ?? STARTER;
}

/** Reads the user's strategies from storage, and keeps up with other tabs. */
export function restoreStrategies(): void {
  storedKeys().forEach(takeFromStorage);
  current.value = lastOpen();
  onWriteByOtherTab(takeFromStorage);
}

function takeFromStorage(key: string): void {
  if (!key.startsWith(KEY)) return;
  const name = key.slice(KEY.length);
  const text = read(key, string());
  batch(() => {
    list(name, text);
    if (text !== null && name === current.value.name) current.value = { name, text };
  });
}

/** The editor has only `\n`, and the text must be the same as there. */
function asInEditor(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

export function open(strategy: Strategy): void {
  batch(() => {
    current.value = { name: strategy.name, text: asInEditor(strategy.text) };
    openings.value += 1;
  });
  if (strategy.name === LINKED) return;
  write(LAST_OPEN, strategy.name);
  forgetLink();
}

export function edit(text: string): void {
  const old = current.value.name;
  const name = isOwn(old) ? old : freeName(old === STARTER.name ? "mine" : `my-${old}`);
  batch(() => {
    keep(name, text);
    current.value = { name, text };
  });
  write(LAST_OPEN, name);
  forgetLink();
}

/**
 * Makes a file's text the user's own under the file's name, by which others import it. A different
 * text of that name moves to a free one, `movedTo`.
 */
export function addFile(file: Strategy): { name: string; movedTo?: string } {
  const name = `${stemOf(file.name)}.strat`;
  const text = asInEditor(file.text);
  const earlier = find(name);
  if (!earlier) return { name: add(name, text).name };
  if (asInEditor(earlier.text) === text) return { name };

  const movedTo = freeName(stemOf(name));
  keep(movedTo, earlier.text);
  // If storage had no room for the copy, the earlier text stays where it is stored.
  if (storedKeys().includes(KEY + movedTo)) keep(name, text);
  else list(name, text);
  return { name, movedTo };
}

/** Makes a text the user's own, beside any other text of that name. */
function add(wantedName: string, text: string): Strategy {
  if (own.value[wantedName] === text) return { name: wantedName, text };
  const name = freeName(stemOf(wantedName));
  keep(name, text);
  return { name, text };
}

function stemOf(fileName: string): string {
  return fileName.replace(/\.[^.]*$/, "") || "mine";
}

export function removeCurrent(): void {
  const { name, text } = current.value;
  keep(name, null);
  open(find(Object.keys(own.value)[0] ?? "") ?? STARTER);
  inform(`Deleted ${name}.`, () => open(add(name, text)));
}

function keep(name: string, text: string | null): void {
  list(name, text);
  write(KEY + name, text);
}

function list(name: string, text: string | null): void {
  const texts = { ...own.value };
  if (text === null) delete texts[name];
  else texts[name] = text;
  own.value = texts;
}

/** Storage is asked too, since it may hold a damaged text, or one that another tab has just added. */
function freeName(stem: string): string {
  const isTaken = (name: string): boolean => name in own.value || storedKeys().includes(KEY + name);
  let name = `${stem}.strat`;
  for (let number = 2; isTaken(name); number++) name = `${stem}-${number}.strat`;
  return name;
}
