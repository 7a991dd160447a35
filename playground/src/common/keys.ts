// Keys that work anywhere on a screen.

import { useLayoutEffect } from "preact/hooks";

/** By the key's name in lower case. */
export type Keys = Record<string, () => void>;

export function isInField(event: Event): boolean {
  return event.target instanceof Element && !!event.target.closest("input, textarea, select");
}

export function useKeys(keys: Keys): void {
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const key = event.key.toLowerCase();
      const isTaken = event.defaultPrevented || event.ctrlKey || event.altKey || event.metaKey;
      if (isTaken || isInField(event) || !Object.hasOwn(keys, key)) return;
      event.preventDefault();
      keys[key]();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, [keys]);
}
