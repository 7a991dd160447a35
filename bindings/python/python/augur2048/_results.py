"""The lab's results, which print as tables and draw themselves in a notebook."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from ._arrays import Integers

_Interval = tuple[float, float]


@dataclass(frozen=True, repr=False, eq=False)
class BenchResult:
    """One entrant's games. The figures are those of `augur bench --json`."""

    name: str
    games: int
    mean: float
    ci95: _Interval | None
    """The mean's 95% interval. One game gives none."""
    median: float
    best: int
    worst: int
    worst_seed: int
    reached: dict[int, float]
    """By tile, the share of the games that reached it."""
    reached_ci95: dict[int, _Interval]
    moves_per_second: float
    cut_short: int
    """Games that a limit stopped before they were lost."""
    scores: Integers
    """Each game's, in the order of their seeds."""
    record_numbers: dict[int, int]
    """By seed, the game's number in the file of records, which `review` takes."""
    json: dict[str, Any]
    """All that the command prints with `--json`."""
    _shares: dict[int, str]

    def __repr__(self) -> str:
        return _text(_rows([self]))

    def _repr_html_(self) -> str:
        return _html([self])


@dataclass(frozen=True)
class Difference:
    """The score of `b` minus that of `a`, over the same seeds."""

    a: str
    b: str
    mean: float
    ci95: _Interval | None
    verdict: str
    """Of `b`: "better", "worse", "no_difference" (above the margin) or "unclear"."""
    games_to_settle: int | None
    """If unclear: about how many games would show a true difference of this size."""
    sentence: str


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """Entrants on the same seeds. The figures are those of `augur compare --json`."""

    results: list[BenchResult]
    differences: list[Difference]
    """Each later entrant against the first."""
    json: dict[str, Any]
    """All that the command prints with `--json`."""

    @property
    def mean(self) -> float:
        """The second entrant's mean score minus the first's."""
        return self.differences[0].mean

    @property
    def ci95(self) -> _Interval | None:
        """The 95% interval of that difference."""
        return self.differences[0].ci95

    @property
    def verdict(self) -> str:
        """What that interval says of the second entrant."""
        return self.differences[0].verdict

    def __repr__(self) -> str:
        sentences = [f"{difference.sentence}." for difference in self.differences]
        return "\n\n".join([_text(_rows(self.results)), *sentences])

    def _repr_html_(self) -> str:
        sentences = [f"<p>{escape(one.sentence)}.</p>" for one in self.differences]
        return "".join([_html(self.results), *sentences])


def read_result(summary: Any, extra: Any, first_seed: int) -> BenchResult:
    """From the command's JSON, and what the native module adds to it."""
    plain = "games mean median best worst worst_seed moves_per_second cut_short"
    intervals = summary["reached_ci95"].items()
    return BenchResult(
        **{key: summary[key] for key in plain.split()},
        name=summary["strategy"],
        ci95=_interval(summary["ci95"]),
        reached={int(tile): share for tile, share in summary["reached"].items()},
        reached_ci95={int(tile): (low, high) for tile, (low, high) in intervals},
        scores=np.array(extra["scores"], np.int64),
        record_numbers=dict(enumerate(extra["record_numbers"], int(first_seed))),
        json=summary,
        _shares=dict(extra["shares"]),
    )


def read_comparison(given: Any, first_seed: int) -> Comparison:
    """From the native module's JSON."""
    command = given["command"]
    entrants = zip(command["results"], given["entrants"], strict=True)
    differences = zip(command["differences"], given["sentences"], strict=True)
    plain = ["a", "b", "mean", "verdict", "games_to_settle"]
    return Comparison(
        [read_result(summary, extra, first_seed) for summary, extra in entrants],
        [
            Difference(
                **{key: one[key] for key in plain},
                ci95=_interval(one["ci95"]),
                sentence=sentence,
            )
            for one, sentence in differences
        ],
        command,
    )


def _interval(ends: list[float] | None) -> _Interval | None:
    return None if ends is None else (ends[0], ends[1])


def _rows(
    results: Sequence[BenchResult],
    cell: Callable[[str, float | None], str] = lambda text, share: text,
) -> list[list[str]]:
    """A column for each entrant. `cell` gets each text, and the share that it states, if any."""
    figures: dict[str, Callable[[BenchResult], str]] = {
        "": lambda one: one.name,
        "games": lambda one: f"{one.games:,}",
        "mean": lambda one: f"{one.mean:,.0f}",
        "95% interval": lambda one: (
            "{:,.0f} to {:,.0f}".format(*one.ci95) if one.ci95 else "none"
        ),
        "median": lambda one: f"{one.median:,.0f}",
        "best": lambda one: f"{one.best:,}",
        "worst": lambda one: f"{one.worst:,} (seed {one.worst_seed})",
    }
    if any(one.cut_short for one in results):
        figures["cut short by a limit"] = lambda one: f"{one.cut_short:,}"
    rows = [
        [label, *(cell(figure(one), None) for one in results)]
        for label, figure in figures.items()
    ]
    for tile in results[0]._shares:
        shares = [cell(one._shares[tile], _share(one, tile)) for one in results]
        rows.append([f"reached {tile}", *shares])
    return rows


def _share(result: BenchResult, tile: int) -> float:
    shares = (share for reached, share in result.reached.items() if reached >= tile)
    return max(shares, default=0.0)


def _text(rows: list[list[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([label.ljust(first), *map(str.rjust, cells, widths)])
        for label, *cells in rows
    )


def _html(results: Sequence[BenchResult]) -> str:
    def cell(text: str, share: float | None) -> str:
        style = "text-align: right; padding: 0.2em 0.8em"
        if share is not None:
            bar = f"to right, #5fafff66 {share:.1%}, transparent 0"
            style += f"; background: linear-gradient({bar})"
        return f'<td style="{style}">{escape(text)}</td>'

    lines = [
        f'<tr><th style="text-align: left">{label}</th>{"".join(cells)}</tr>'
        for label, *cells in _rows(results, cell)
    ]
    return f"<table>{''.join(lines)}</table>"
