// A game's score and length, in a row with whatever else is given.

import type { ComponentChildren, VNode } from "preact";
import { whole } from "../common/format";
import type { Frame } from "../engine/protocol";

export function Scores({ frame, children }: { frame: Frame; children?: ComponentChildren }): VNode {
  return (
    <div class="row">
      <dl class="figures grow">
        <div>
          <dt>Score</dt>
          <dd>{whole(frame.score)}</dd>
        </div>
        <div>
          <dt>Moves</dt>
          <dd>{whole(frame.moves)}</dd>
        </div>
      </dl>
      {children}
    </div>
  );
}
