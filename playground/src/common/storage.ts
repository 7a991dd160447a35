// What survives a reload. Storage may be full, refused or damaged, and the page then works without it.

import { signal, type Signal } from "@preact/signals";
import { parse, type GenericSchema } from "valibot";
import { complain, warn } from "./notices";

/** With the format's version. */
const PREFIX = "augur.1.";

/** The keys whose last write failed, so that the user hears of it once. */
const unsaved = new Set<string>();

export function storedKeys(): string[] {
  try {
    const ours = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return ours.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

export function read<T>(key: string, schema: GenericSchema<T>): T | null {
  if (!storedKeys().includes(key)) return null;
  try {
    return parse(schema, JSON.parse(localStorage.getItem(PREFIX + key) ?? ""));
  } catch {
    complain(`What this browser kept as \`${key}\` is damaged, and was left out.`);
    return null;
  }
}

/** Null removes the key. */
export function write(key: string, value: unknown): void {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    if (!unsaved.has(key)) {
      warn(
        "This browser's storage is full or turned off, so your work will not survive a reload. Save it as a file.",
      );
    }
    unsaved.add(key);
  }
}

export function onWriteByOtherTab(listener: (key: string) => void): void {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(PREFIX)) listener(key.slice(PREFIX.length));
  });
}

/**
 * A signal that is written to storage whenever it changes. If it `followsOtherTabs`, a tab that was
 * left open cannot undo the work done in another.
 */
export function stored<T>(
  key: string,
  schema: GenericSchema<T>,
  initial: T,
  { followsOtherTabs = false } = {},
): Signal<T> {
  let known = read(key, schema) ?? initial;
  const state = signal(known);
  state.subscribe((value) => {
    if (value !== known) write(key, value);
    known = value;
  });
  onWriteByOtherTab((written) => {
    if (!followsOtherTabs || written !== key) return;
    known = read(key, schema) ?? initial;
    state.value = known;
  });
  return state;
}
