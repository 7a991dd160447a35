// A slider for each number in PARAMS. Moving it edits the text.

import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { short } from "../common/format";
import { setParameter, sliders } from "../editor/editor";
import type { Slider } from "../editor/parameters";
import { findings } from "./checking";

/** A slider has at least this many steps, each a power of ten. */
const STEPS = 100;

export function Sliders(): VNode | null {
  if (sliders.value.length === 0) return null;
  return (
    <section class="card stack sliders-panel" aria-label="Parameters">
      <h2>Parameters</h2>
      <div class="sliders">
        {sliders.value.map((slider) => (
          <Control key={slider.name} {...slider} />
        ))}
      </div>
    </section>
  );
}

function Control({ name, value, bounds }: Slider): VNode {
  // Ends that followed the value would run away from the pointer.
  const guessed = useRef(boundsAround(value));
  if (value < guessed.current[0] || value > guessed.current[1]) {
    guessed.current = boundsAround(value);
  }
  const [low, high] = bounds ?? guessed.current;
  return (
    <label class="slider">
      <span class="name">{name}</span>
      <span class="number" aria-hidden="true">
        {short(value)}
      </span>
      <input
        type="range"
        min={low}
        max={high}
        step={`1e${Math.floor(Math.log10((high - low) / STEPS))}`}
        value={value}
        disabled={findings.value?.parameters === null}
        onInput={({ currentTarget }) => setParameter(name, currentTarget.valueAsNumber)}
      />
    </label>
  );
}

/** For a parameter that states no range. */
function boundsAround(value: number): [number, number] {
  if (value === 0) return [-1, 1];
  return value > 0 ? [0, 2 * value] : [2 * value, 0];
}
