// The board that the strategy plays on, with its controls.

import { useSignal } from "@preact/signals";
import { Pause, Play, RotateCcw, StepBack, StepForward } from "lucide-preact";
import type { VNode } from "preact";
import { BoardView } from "../board/board";
import { isLost } from "../board/game";
import { Scores } from "../board/scores";
import { Button } from "../common/controls";
import { complain, withdraw } from "../common/notices";
import { Values } from "./values";
import { frame, game, isPaused, speed, SPEEDS, type Speed } from "./watching";
import { restart, startWithSeed, step, stepBack, togglePause } from "./watching";

export function GamePanel(): VNode {
  return (
    <section class="card stack game-panel" aria-label="The strategy's game">
      <Position />
      <Controls />
      <div class="stack next-move">
        <GameOver />
        <Values />
      </div>
    </section>
  );
}

function Position(): VNode {
  const isSlowEnough = isPaused.value || SPEEDS[speed.value] >= SPEEDS.Normal;
  const { board, destinations } = frame.value;
  return (
    <>
      <Scores frame={frame.value}>
        <Seed />
      </Scores>
      <BoardView board={board} destinations={isSlowEnough ? destinations : null} />
    </>
  );
}

function GameOver(): VNode | null {
  if (!isLost(frame.value)) return null;
  const next = String(BigInt.asUintN(64, BigInt(game.value.seed) + 1n));
  return (
    <div class="row outcome">
      <strong class="grow" role="status">
        Game over
      </strong>
      <Button isPrimary label="Play the next seed" onClick={() => setSeed(next)} />
    </div>
  );
}

let lastSeedError: unknown = null;

function setSeed(seed: string): void {
  withdraw(lastSeedError);
  startWithSeed(seed).catch((error: unknown) => {
    lastSeedError = error;
    complain(error);
  });
}

function Seed(): VNode {
  // What is being typed must outlast the moves that are made meanwhile.
  const typed = useSignal<string | null>(null);
  return (
    <label class="field seed">
      Seed
      <input
        inputMode="numeric"
        autocomplete="off"
        value={typed.value ?? game.value.seed}
        onInput={({ currentTarget }) => (typed.value = currentTarget.value)}
        onChange={({ currentTarget }) => {
          setSeed(currentTarget.value.trim());
          typed.value = null;
        }}
      />
    </label>
  );
}

function Controls(): VNode {
  const isAtStart = frame.value.moves === 0;
  return (
    <div class="row transport">
      <Button
        isPrimary
        icon={isPaused.value ? Play : Pause}
        label={isPaused.value ? "Play" : "Pause"}
        onClick={togglePause}
      />
      <Button
        icon={StepBack}
        label="Step back"
        isIconOnly
        isDisabled={isAtStart}
        onClick={stepBack}
      />
      <Button
        icon={StepForward}
        label="Step"
        isIconOnly
        isDisabled={isLost(frame.value)}
        onClick={step}
      />
      <Button icon={RotateCcw} label="Restart" isIconOnly onClick={restart} />
      <SpeedChoice />
    </div>
  );
}

function SpeedChoice(): VNode {
  return (
    <select
      class="grow"
      aria-label="Speed"
      value={speed.value}
      onChange={({ currentTarget }) => (speed.value = currentTarget.value as Speed)}
    >
      {Object.keys(SPEEDS).map((name) => (
        <option>{name}</option>
      ))}
    </select>
  );
}
