// One position of a drill, and what the answer was worth.

import { X } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { BoardView } from "../board/board";
import { MoveButtons, moveKeys, Swipe } from "../board/moves";
import { Button, Failure } from "../common/controls";
import { counted } from "../common/format";
import { useKeys } from "../common/keys";
import type { Drill } from "../engine/protocol";
import { answerDrill, drilling, endDrill, nextQuestion } from "./drill-state";

const KEYS = moveKeys(answerDrill);

/** A dialog, so that closing it returns to the same place in the review. */
export function DrillDialog({ drill }: { drill: Drill }): VNode {
  useKeys(KEYS);
  const dialog = useRef<HTMLDialogElement>(null);
  const controls = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  // Enter then goes on to the next position.
  useLayoutEffect(() => {
    (controls.current?.querySelector<HTMLElement>(".primary") ?? controls.current)?.focus();
  }, [drill]);

  const close = (): void => dialog.current?.close();
  const board = drill.answer?.board ?? drill.question?.board;
  return (
    <dialog ref={dialog} class="card drill" aria-label="Drill" onClose={endDrill}>
      <div class="stack">
        <div class="row">
          <h2 class="grow">Drill</h2>
          <Button icon={X} label="Close" isIconOnly onClick={close} />
        </div>
        {board && (
          <Swipe move={answerDrill}>
            <BoardView board={board} />
          </Swipe>
        )}
        <div ref={controls} class="stack drill-controls" tabIndex={-1} aria-live="polite">
          <Prompt drill={drill} close={close} />
        </div>
        <Failure text={drilling.error.value} />
      </div>
    </dialog>
  );
}

function Prompt({ drill, close }: { drill: Drill; close: () => void }): VNode {
  const { answer, question, legal, tally } = drill;
  if (answer) {
    return (
      <>
        <p class={answer.is_right ? "outcome better" : "outcome worse"}>{answer.comment}</p>
        <Button isPrimary label="Next" onClick={nextQuestion} />
      </>
    );
  }
  if (!question) {
    return (
      <>
        <p class="outcome better">{tally}</p>
        <Button isPrimary label="Back to the review" onClick={close} />
      </>
    );
  }
  return (
    <>
      <p class="outcome">
        <strong>Find the best move.</strong> {question.is_repeat && "You missed this one before. "}
        {counted(question.remaining, "position")} to go.
      </p>
      <MoveButtons legal={legal} move={answerDrill} />
    </>
  );
}
