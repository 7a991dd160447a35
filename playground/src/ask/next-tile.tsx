// The board after the chosen move. One tap on an empty cell says where the new tile fell, and which.

import { Undo2 } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { Tile } from "../board/board";
import { cellName, face, ranksOf, withTile } from "../board/cells";
import { Button } from "../common/controls";
import { board, canUndo, chosen, setBoard, slides, undo } from "./state";

const NEW_RANKS = [1, 2];

export function NextTile(): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  const after = chosen.value && slides.value?.[chosen.value];

  function place(next: string): void {
    // The button is about to go, and Tab should lead on to the next ones.
    heading.current?.focus({ preventScroll: true });
    setBoard(next);
  }

  return (
    <>
      <div class="row">
        <h3 ref={heading} class="grow" tabIndex={-1}>
          {after ? `After ${chosen.value}, tap the new tile` : "The new tile comes next"}
        </h3>
        <Button icon={Undo2} label="Undo" isIconOnly isDisabled={!canUndo.value} onClick={undo} />
      </div>
      <div class="board-frame">
        <div class="board" role="group" aria-label="The new tile">
          {ranksOf(after ?? board.value).map((rank, cell) => (
            <div class="cell">
              <Tile rank={rank} />
              {after &&
                rank === 0 &&
                NEW_RANKS.map((newRank) => (
                  <button
                    type="button"
                    class="new-tile"
                    aria-label={`${face(newRank)} in ${cellName(cell)}`}
                    onClick={() => place(withTile(after, cell, newRank))}
                  >
                    {face(newRank)}
                  </button>
                ))}
            </div>
          ))}
        </div>
      </div>
    </>
  );
}
