// The ways to make a move: keys, a swipe, and buttons.

import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useRef } from "preact/hooks";
import { Button } from "../common/controls";
import { capitalised } from "../common/format";
import type { Keys } from "../common/keys";
import type { Direction } from "../engine/protocol";

export const ARROWS = { up: ArrowUp, right: ArrowRight, down: ArrowDown, left: ArrowLeft };
const BUTTON_ORDER: Direction[] = ["left", "up", "down", "right"];
const LETTERS = { up: "w", right: "d", down: "s", left: "a" };
/** A shorter stroke is a tap. */
const SWIPE_PIXELS = 24;

type Move = (direction: Direction) => void;

export function moveKeys(move: Move): Keys {
  const keys: Keys = {};
  for (const direction of BUTTON_ORDER) {
    keys[`arrow${direction}`] = () => move(direction);
    keys[LETTERS[direction]] = () => move(direction);
  }
  return keys;
}

export function Swipe({ move, children }: { move: Move; children: ComponentChildren }): VNode {
  const start = useRef<PointerEvent | null>(null);
  const follow = (event: PointerEvent): void => {
    if (start.current?.pointerId !== event.pointerId || event.buttons === 0) return;
    const across = event.clientX - start.current.clientX;
    const down = event.clientY - start.current.clientY;
    if (Math.hypot(across, down) < SWIPE_PIXELS) return;
    start.current = null;
    if (Math.abs(across) > Math.abs(down)) move(across > 0 ? "right" : "left");
    else move(down > 0 ? "down" : "up");
  };
  const begin = (event: PointerEvent): void => {
    start.current = event;
  };
  const end = (): void => {
    start.current = null;
  };
  return (
    <div class="swipe" onPointerDown={begin} onPointerMove={follow} onPointerUp={end}>
      {children}
    </div>
  );
}

export function MoveButtons({ legal, move }: { legal: Direction[]; move: Move }): VNode {
  return (
    <div class="row even" role="group" aria-label="Moves">
      {BUTTON_ORDER.map((direction) => (
        <Button
          icon={ARROWS[direction]}
          label={capitalised(direction)}
          isIconOnly
          isDisabled={!legal.includes(direction)}
          onClick={() => move(direction)}
        />
      ))}
    </div>
  );
}
