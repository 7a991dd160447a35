import { Trash2, Undo2 } from "lucide-preact";
import type { VNode } from "preact";
import { EMPTY_BOARD } from "../board/cells";
import { Chances } from "../board/chances";
import { Busy, Button, Failure } from "../common/controls";
import { useKeys } from "../common/keys";
import { linkToBoard } from "../common/links";
import { ShareButton } from "../common/share";
import type { Direction } from "../engine/protocol";
import { BoardEditor } from "./board-editor";
import { NextTile } from "./next-tile";
import { PastePanel } from "./paste-panel";
import { advice, advise, advising, board, canUndo, chosen, picked } from "./state";
import { setBoard, slides, undo } from "./state";

/** A crowded board, on which the moves differ. */
const EXAMPLE = "a9673584231210a1";
const KEYS = { u: undo };

export function AskScreen(): VNode {
  useKeys(KEYS);
  const isEmpty = board.value === EMPTY_BOARD;
  return (
    <div class="ask">
      <section class="card stack setup-panel" aria-label="Your board">
        <div>
          <h2>Your board</h2>
          <p class="muted">Choose a cell, then tap or type its tile.</p>
        </div>
        <BoardEditor />
        <div class="row even">
          <Button icon={Undo2} label="Undo" isDisabled={!canUndo.value} onClick={undo} />
          <Button
            icon={Trash2}
            label="Clear"
            isDisabled={isEmpty}
            onClick={() => setBoard(EMPTY_BOARD)}
          />
          <ShareButton what="board" makeLink={() => linkToBoard(board.value)} />
        </div>
      </section>
      <section class="card stack advice-panel" aria-label="Advice">
        {isEmpty ? <Invitation /> : <Answer />}
      </section>
      <PastePanel />
    </div>
  );
}

function Invitation(): VNode {
  return (
    <div class="invitation">
      <h2>What would augur play?</h2>
      <p class="muted">
        Set up the board of your game. The adviser gives its move, and each move's chance of
        lasting. After that, one tap a move keeps it in step with your game.
      </p>
      <Button isPrimary label="Try an example" onClick={() => setBoard(EXAMPLE)} />
    </div>
  );
}

function Answer(): VNode {
  const legal = Object.keys(slides.value ?? {}) as Direction[];
  const isLost = slides.value !== null && legal.length === 0;
  const best = advice.value?.best;
  return (
    <>
      <div class="reason" aria-live="polite">
        <h2>{best ? `Play ${best}` : isLost ? "Game over" : "Advice"}</h2>
        {isLost ? <p>No move is legal on this board.</p> : <Reason />}
      </div>
      <Chances
        advice={advice.value}
        legal={legal}
        chosen={chosen.value}
        choose={(direction) => (picked.value = direction)}
      />
      <NextTile />
    </>
  );
}

function Reason(): VNode {
  if (advice.value) return <p>{advice.value.reason}</p>;
  if (advising.error.value !== null) return <Failure text={advising.error.value} retry={advise} />;
  if (!advising.isRunning.value) return <Button label="Ask again" onClick={advise} />;
  return <Busy stop={() => advising.stop()}>The adviser is thinking…</Busy>;
}
