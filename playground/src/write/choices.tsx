// Every strategy that can be chosen, as the options of a `select`.

import type { VNode } from "preact";
import { own, shipped, STARTER } from "./strategies";

export function Choices(): VNode {
  const names = Object.keys(own.value).sort();
  return (
    <>
      {names.length > 0 && (
        <optgroup key="own" label="Yours">
          {names.map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </optgroup>
      )}
      <optgroup key="shipped" label="Shipped">
        {[STARTER, ...shipped.value].map(({ name, summary }) => (
          <option key={name} value={name} title={summary}>
            {name}
          </option>
        ))}
      </optgroup>
    </>
  );
}
