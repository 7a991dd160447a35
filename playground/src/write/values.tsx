// Each move's value, and what each component makes of the board that the move leaves.

import type { VNode } from "preact";
import { ARROWS } from "../board/moves";
import { Busy, Failure, Message } from "../common/controls";
import { capitalised, counted, short } from "../common/format";
import { DIRECTIONS, type Decision, type Direction } from "../engine/protocol";
import { decision, isWaiting, stopWatching, watch, watching } from "./watching";

export function Values(): VNode | null {
  if (watching.error.value !== null) {
    const retry = watching.isRefused.value ? undefined : () => watch();
    return <Failure text={watching.error.value} retry={retry} />;
  }
  if (isWaiting.value) return <Busy stop={stopWatching}>The strategy is thinking…</Busy>;
  if (!decision.value?.verdict) return null;
  const { hint, verdict } = decision.value;
  return (
    <>
      <Table decision={decision.value} />
      <p class="verdict">
        <Message text={capitalised(verdict)} />{" "}
        <span class="muted">The search tried {counted(hint.nodes, "move")}.</span>
      </p>
    </>
  );
}

function Table({ decision: { hint, scores } }: { decision: Decision }): VNode {
  const components = Object.values(scores).find((score) => score !== null)?.components ?? [];
  const classOf = (direction: Direction): string => (direction === hint.best ? "best" : "");
  const row = (name: string, valueOf: (direction: Direction) => number | null): VNode => (
    <tr>
      <th scope="row" title={name}>
        {name}
      </th>
      {DIRECTIONS.map((direction) => (
        <td class={classOf(direction)} title={valueOf(direction)?.toString()}>
          {scores[direction] ? short(valueOf(direction)) : "–"}
        </td>
      ))}
    </tr>
  );
  return (
    <table class="values" aria-label="Each move's value">
      <thead>
        <tr>
          <th scope="col">Next move</th>
          {DIRECTIONS.map((direction) => {
            const Arrow = ARROWS[direction];
            return (
              <th scope="col" class={classOf(direction)}>
                <Arrow aria-hidden="true" />
                <span class="unseen">
                  {direction === hint.best ? `${direction}, best` : direction}
                </span>
              </th>
            );
          })}
        </tr>
      </thead>
      <tbody>
        {components.map(({ name }, place) =>
          row(name, (direction) => scores[direction]?.components[place].score ?? null),
        )}
      </tbody>
      <tfoot>
        {row("Score", (direction) => scores[direction]?.total ?? null)}
        {row(`At depth ${hint.depth}`, (direction) => hint.values[direction])}
      </tfoot>
    </table>
  );
}
