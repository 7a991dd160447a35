// The choice of an opponent, and how the comparison stands.

import { Scale, Square } from "lucide-preact";
import type { VNode } from "preact";
import { Button, Failure } from "../common/controls";
import { whole } from "../common/format";
import { Choices } from "../write/choices";
import { source } from "../write/strategies";
import { Chart } from "./chart";
import { compare, comparing, comparison, depth, opponent } from "./state";

const DEPTHS = [1, 3, 5];

export function ComparePanel(): VNode {
  const isRunning = comparing.isRunning.value;
  return (
    <section class="card stack" aria-label="Comparison">
      <div>
        <h2>Is it better?</h2>
        <p class="muted">Both play the same seeds until the difference is clear.</p>
      </div>
      <div class="row compare-form">
        <label class="field grow">
          Against
          <select
            value={opponent.value}
            onChange={({ currentTarget }) => (opponent.value = currentTarget.value)}
          >
            <Choices />
          </select>
        </label>
        <label class="field grow">
          Search
          <select
            value={String(depth.value ?? "")}
            onChange={({ currentTarget }) => (depth.value = Number(currentTarget.value) || null)}
          >
            <option value="">As written</option>
            {DEPTHS.map((plies) => (
              <option value={plies}>Both at depth {plies}</option>
            ))}
          </select>
        </label>
        <Button
          isPrimary
          icon={isRunning ? Square : Scale}
          label={isRunning ? "Stop" : "Compare"}
          onClick={isRunning ? () => comparing.stop() : compare}
        />
      </div>
      {comparing.error.value === null ? <Standing /> : <Failure text={comparing.error.value} />}
    </section>
  );
}

function Standing(): VNode | null {
  if (!comparison.value) return null;
  const { sources, points, verdict } = comparison.value;
  const isRunning = comparing.isRunning.value;
  const last = points.at(-1);
  if (!last) {
    const waiting = "Playing the first games. A deep search takes minutes for each.";
    return <p class="muted">{isRunning ? waiting : "Stopped before both had finished a game."}</p>;
  }
  const state = isRunning ? "So far" : verdict === null ? "Stopped" : "Verdict";
  return (
    <>
      <dl class="figures">
        {[1, 0].map((side) => (
          <div>
            <dt>{sources[side].name}</dt>
            <dd>{whole(last.means[side])}</dd>
          </div>
        ))}
      </dl>
      <Chart points={points} />
      <p class={`outcome ${last.difference.verdict}`} role="status" aria-busy={isRunning}>
        <strong>{state}:</strong> {verdict ?? last.sentence}.
      </p>
      {sources[1].text !== source.value.text && (
        <p class="muted">The text has changed since this comparison began.</p>
      )}
    </>
  );
}
