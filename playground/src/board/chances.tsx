// The four moves, with the adviser's chance for each.

import type { VNode } from "preact";
import { capitalised } from "../common/format";
import { DIRECTIONS, type Advice, type Direction } from "../engine/protocol";
import { ARROWS } from "./moves";

interface Props {
  /** Null until it is known. */
  advice: Advice | null;
  legal: Direction[];
  chosen?: Direction | null;
  choose: (direction: Direction) => void;
}

export function Chances({ advice, legal, chosen, choose }: Props): VNode {
  return (
    <div class="chances" role="group" aria-label="Each move's chance">
      {DIRECTIONS.map((direction) => {
        const Arrow = ARROWS[direction];
        const isLegal = legal.includes(direction);
        const isBest = direction === advice?.best;
        const interval = advice?.interval_words[direction];
        return (
          <button
            type="button"
            class={isBest ? "chance best" : "chance"}
            aria-pressed={chosen === undefined ? undefined : chosen === direction}
            aria-disabled={!isLegal}
            onClick={isLegal ? () => choose(direction) : undefined}
          >
            <Arrow aria-hidden="true" />
            <span>
              {capitalised(direction)} {isBest && <span class="badge">best</span>}
            </span>
            <span class="bar" style={{ "--share": advice?.chances[direction] ?? 0 }} />
            <span class="number">{isLegal ? advice?.chance_words[direction] : "–"}</span>
            {interval && (
              <span class="interval muted" title="The chance's 95% interval">
                likely {interval}
              </span>
            )}
          </button>
        );
      })}
    </div>
  );
}
