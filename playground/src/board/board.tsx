// A board whose tiles slide.

import type { ComponentChildren, VNode } from "preact";
import type { Board, Frame } from "../engine/protocol";
import { describe, face, ranksOf } from "./cells";

interface TileProps {
  rank: number;
  motion?: "slides" | "merges" | "appears" | "grows";
  /** How many columns and rows away it starts. */
  from?: [number, number];
}

/** It has the colours of the review's tiles. */
export function Tile({ rank, motion, from }: TileProps): VNode | null {
  if (rank === 0) return null;
  return (
    <span
      class={`tile review-tile ${motion ?? ""}`}
      data-rank={rank}
      style={{ "--digits": face(rank).length, "--columns": from?.[0], "--rows": from?.[1] }}
    >
      {face(rank)}
    </span>
  );
}

interface Props {
  board: Board;
  /** With these, the tiles arrive as the last move brought them. */
  destinations?: Frame["destinations"];
  /** Laid over the board. */
  children?: ComponentChildren;
}

export function BoardView({ board, destinations, children }: Props): VNode {
  return (
    <div class="board-frame">
      <div key={board} class="board" role="img" aria-label={describe(board)} data-board={board}>
        {ranksOf(board).map((rank, cell) => (
          <div class="cell">
            {destinations ? arrival(rank, cell, destinations) : <Tile rank={rank} />}
          </div>
        ))}
      </div>
      {children}
    </div>
  );
}

/** No tile came to a new one's cell, and two came to a merged one's. */
function arrival(rank: number, cell: number, destinations: (number | null)[]): VNode {
  const sources = [...destinations.keys()].filter((source) => destinations[source] === cell);
  const offsets = sources.map((source): [number, number] => [
    (source % 4) - (cell % 4),
    Math.floor(source / 4) - Math.floor(cell / 4),
  ]);
  if (offsets.length === 0) return <Tile rank={rank} motion="appears" />;
  if (offsets.length === 1) return <Tile rank={rank} motion="slides" from={offsets[0]} />;
  return (
    <>
      {offsets.map((from) => (
        <Tile rank={rank - 1} motion="merges" from={from} />
      ))}
      <Tile rank={rank} motion="grows" />
    </>
  );
}
