// A game's score, and its board.

import type { ComponentChildren, VNode } from "preact";
import { whole } from "../common/format";
import type { Frame } from "../engine/protocol";
import { BoardView } from "./board";
import { isLost } from "./game";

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

interface Props {
  frame: Frame;
  isAnimated?: boolean;
  /** What to offer once the game is lost. */
  children: ComponentChildren;
}

export function GameBoard({ frame, isAnimated = true, children }: Props): VNode {
  return (
    <BoardView board={frame.board} destinations={isAnimated ? frame.destinations : null}>
      {isLost(frame) && (
        <div class="game-over">
          <strong role="status">Game over</strong>
          {children}
        </div>
      )}
    </BoardView>
  );
}
