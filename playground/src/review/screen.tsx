import { ChartLine, FolderOpen } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { showReview, type ReviewData } from "../../../src/review/report/view.js";
import { setBoard } from "../ask/state";
import { Busy, Button, Failure, FileButton } from "../common/controls";
import { whole } from "../common/format";
import { go } from "../common/route";
import { frame } from "../play/state";
import { DrillDialog } from "./drill";
import { drill, drilling, startDrill } from "./drill-state";
import { progress, review, reviewFile, reviewing, reviewOwnGame, subject } from "./state";

export function ReviewScreen(): VNode {
  if (!subject.value) {
    return (
      <section class="card invitation drop-zone" aria-label="A game to review">
        <h2>Where did the game go wrong?</h2>
        <p class="muted">
          Drop a record or a 2048verse replay here, or review the game that you are playing. You get
          a chart of your chances, the better moves, and drills on them. No file leaves your device.
        </p>
        <Openers />
      </section>
    );
  }
  const { file, game } = subject.value;
  return (
    <div class="stack reviewed">
      <section class="card stack" aria-label="The game to review">
        <div class="row wrap">
          <h2 class="grow file-name">{file.name}</h2>
          {review.value && review.value.games > 1 && (
            <GameChoice file={file} game={game} games={review.value.games} />
          )}
          <Openers />
        </div>
        {!review.value && <Waiting retry={() => reviewFile(file, game)} />}
      </section>
      {review.value && <View data={review.value.view} />}
      {drill.value ? <DrillDialog drill={drill.value} /> : <Failure text={drilling.error.value} />}
    </div>
  );
}

function Openers(): VNode {
  return (
    <div class="row wrap">
      <FileButton
        isPrimary={!subject.value}
        icon={FolderOpen}
        label="Open"
        onFiles={([file]) => reviewFile(file)}
      />
      <Button
        icon={ChartLine}
        label="Review my game"
        isDisabled={frame.value.moves === 0}
        onClick={reviewOwnGame}
      />
    </div>
  );
}

function GameChoice({ file, game, games }: { file: File; game: number; games: number }): VNode {
  return (
    <label class="row game-choice">
      Game
      <input
        type="number"
        required
        min={1}
        max={games}
        defaultValue={game}
        onChange={({ currentTarget }) => {
          if (currentTarget.reportValidity()) reviewFile(file, currentTarget.valueAsNumber);
        }}
      />
      of {whole(games)}
    </label>
  );
}

function Waiting({ retry }: { retry: () => void }): VNode {
  if (!reviewing.isRunning.value) {
    const error = reviewing.error.value;
    const isFinal = error !== null && reviewing.isRefused.value;
    return (
      <Failure text={error ?? "The review was stopped."} retry={isFinal ? undefined : retry} />
    );
  }
  const count = progress.value;
  return (
    <>
      <Busy stop={() => reviewing.stop()}>
        {count ? `Judged ${whole(count.done)} of ${whole(count.total)} moves…` : "Getting ready…"}
      </Busy>
      <progress aria-label="Moves judged" value={count?.done ?? 0} max={count?.total || 1} />
    </>
  );
}

function askAbout(board: string): void {
  setBoard(board);
  go("ask");
}

/** The view that `augur review --report` shows. */
function View({ data }: { data: ReviewData }): VNode {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (element.current)
      showReview(element.current, data, { onDrill: startDrill, onAsk: askAbout });
  }, [data]);
  return (
    <section class="card" aria-label="The review">
      <div ref={element} />
    </section>
  );
}
