import { ChartLine, Download, Lightbulb, Plus, Undo2 } from "lucide-preact";
import type { VNode } from "preact";
import { BoardView } from "../board/board";
import { Chances } from "../board/chances";
import { isLost } from "../board/game";
import { MoveButtons, moveKeys, Swipe } from "../board/moves";
import { Scores } from "../board/scores";
import { Busy, Button, Failure } from "../common/controls";
import { saveFile } from "../common/files";
import { useKeys } from "../common/keys";
import { complain } from "../common/notices";
import { reviewOwnGame } from "../review/state";
import { askForHint, frame, hint, hinting, move, newGame, recordFile, undo } from "./state";

const KEYS = { ...moveKeys(move), h: askForHint, u: undo };

export function PlayScreen(): VNode {
  useKeys(KEYS);
  const isAtStart = frame.value.moves === 0;
  return (
    <div class="play">
      <section class="card stack" aria-label="Your game">
        <Scores frame={frame.value}>
          <Button icon={Plus} label="New game" onClick={newGame} />
        </Scores>
        <Swipe move={move}>
          <BoardView board={frame.value.board} destinations={frame.value.destinations}>
            {isLost(frame.value) && (
              <div class="game-over">
                <strong role="status">Game over</strong>
                <Button isPrimary label="See what went wrong" onClick={reviewOwnGame} />
              </div>
            )}
          </BoardView>
        </Swipe>
        <MoveButtons legal={frame.value.legal} move={move} />
      </section>
      <div class="stack">
        <section class="card stack" aria-label="Help">
          <div class="row even">
            <Button
              isPrimary
              icon={Lightbulb}
              label="Hint"
              isDisabled={isLost(frame.value)}
              onClick={askForHint}
            />
            <Button icon={Undo2} label="Undo" isDisabled={isAtStart} onClick={undo} />
          </div>
          <div class="stack" aria-live="polite">
            <Hint />
          </div>
        </section>
        <section class="card stack" aria-label="Afterwards">
          <div>
            <h2>Learn from it</h2>
            <p class="muted">
              A review finds the moves that cost most, and lets you practise them.
            </p>
          </div>
          <div class="row even">
            <Button
              icon={ChartLine}
              label="Review"
              isDisabled={isAtStart}
              onClick={reviewOwnGame}
            />
            <Button
              icon={Download}
              label="Save"
              isDisabled={isAtStart}
              onClick={() => void saveRecord().catch(complain)}
            />
          </div>
        </section>
      </div>
    </div>
  );
}

async function saveRecord(): Promise<void> {
  const file = await recordFile();
  saveFile(file.name, await file.text());
}

function Hint(): VNode {
  if (hinting.error.value !== null) return <Failure text={hinting.error.value} />;
  if (hinting.isRunning.value) {
    return <Busy stop={() => hinting.stop()}>The adviser is thinking…</Busy>;
  }
  if (!hint.value) {
    return (
      <p class="muted">
        Swipe the board to move.{" "}
        <span class="for-keyboards">
          The arrow keys and <kbd>W</kbd> <kbd>A</kbd> <kbd>S</kbd> <kbd>D</kbd> do too.{" "}
          <kbd>H</kbd> asks for a hint, and <kbd>U</kbd> undoes a move.
        </span>
      </p>
    );
  }
  return (
    <>
      <p>{hint.value.reason}</p>
      <Chances advice={hint.value} legal={frame.value.legal} choose={move} />
    </>
  );
}
