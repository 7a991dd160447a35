// The difference in score and its interval, game by game.

import type { VNode } from "preact";
import { counted, whole } from "../common/format";
import type { Interim } from "../engine/protocol";

/** The first intervals are very wide. The chart reaches this many times as far as the last. */
const HEADROOM = 2;

export function Chart({ points }: { points: Interim[] }): VNode {
  const first = points[0];
  const last = points[points.length - 1];
  const means = points.map((point) => point.difference.mean);
  const reach = HEADROOM * Math.max(1, ...(last.difference.ci95 ?? means).map(Math.abs));
  const end = Number(reach.toPrecision(2));

  // The drawing is 100 wide and 100 high, and is stretched to its place.
  const at = ({ games }: Interim, difference: number): string => {
    const x = (100 * (games - first.games)) / Math.max(last.games - first.games, 1);
    return `${x},${50 - (50 * difference) / end}`;
  };
  // The first few games rule nothing out.
  const edge = (side: 0 | 1): string[] =>
    points.map((point) => at(point, (point.difference.ci95 ?? [-end, end])[side]));

  return (
    <figure class="chart">
      <div class="axis" aria-hidden="true">
        <span>+{whole(end)}</span>
        <span>0</span>
        <span>−{whole(end)}</span>
      </div>
      <svg
        viewBox="0 0 100 100"
        preserveAspectRatio="none"
        role="img"
        aria-label="The difference in score, by the number of games"
      >
        <polygon class="interval" points={[...edge(0), ...edge(1).reverse()].join(" ")} />
        <path class="zero" d="M0 50H100" />
        <polyline class="mean" points={points.map((it) => at(it, it.difference.mean)).join(" ")} />
      </svg>
      <figcaption class="row muted">
        <span class="grow">The lead in points, with its 95% interval</span>
        <span>{counted(last.games, "game")} each</span>
      </figcaption>
    </figure>
  );
}
