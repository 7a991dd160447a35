"""Draws docs/strength.svg, score against time a move, from data/strength.csv.

A row with a `command` is one of augur's players. `--time AUGUR` measures those rows' times again, and
`--score AUGUR` their scores, which takes hours. The other rows are what their authors report.
It needs matplotlib.
"""

import argparse
import csv
import json
import shlex
import subprocess
from itertools import groupby
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "data" / "strength.csv"
CHART = ROOT / "docs" / "strength.svg"
PEER_COLOUR = "#6b6b6b"
MICROS = {
    0.1: "0.1 µs",
    1: "1 µs",
    10: "10 µs",
    100: "0.1 ms",
    1e3: "1 ms",
    1e4: "10 ms",
    1e5: "100 ms",
}

Row = dict[str, str]


def bench(augur: str, row: Row, *flags: str) -> Any:
    command = [augur, *shlex.split(row["command"]), *flags, "--json", "--quiet"]
    return json.loads(subprocess.check_output(command))


def measure_time(augur: str, row: Row) -> None:
    result = bench(augur, row, "--games", row["timed_games"], "--threads", "1")
    row["micros"] = f"{1e6 / result['moves_per_second']:.3g}"


def measure_score(augur: str, row: Row) -> None:
    result = bench(augur, row, "--games", row["games"])
    low, high = result["ci95"]
    row["mean"] = f"{result['mean']:.0f}"
    row["ci95"] = f"{(high - low) / 2:.0f}"


def draw_player(axes: Axes, name: str, rows: list[Row]) -> None:
    scores = [float(row["mean"]) / 1000 for row in rows]
    is_ours = bool(rows[0]["command"])
    if not rows[0]["micros"]:
        axes.axhline(scores[0], color=PEER_COLOUR, linestyle=":", linewidth=1)
        label = f"{name} {rows[0]['label']}, as its author reports"
        place = axes.get_yaxis_transform()
        axes.text(
            0.005, scores[0] + 5, label, transform=place, color=PEER_COLOUR, size=8
        )
        return
    times = [float(row["micros"]) for row in rows]
    if is_ours:
        errors = [float(row["ci95"]) / 1000 for row in rows]
        line = axes.errorbar(times, scores, errors, marker="o", capsize=2, label=name)[
            0
        ]
    else:
        marker = "s" if len(rows) > 1 else "D"
        label = f"{name}, as its author reports"
        [line] = axes.plot(
            times, scores, f"{marker}--", color=PEER_COLOUR, mfc="white", label=label
        )
    for row, time, score in zip(rows, times, scores, strict=True):
        axes.annotate(
            row["label"],
            (time, score),
            (-5, 5),
            ha="right",
            textcoords="offset points",
            color=line.get_color(),
            size=8,
        )


def draw(rows: list[Row]) -> None:
    # Text stays text, and the same results give the same file.
    matplotlib.rcParams["svg.fonttype"] = "none"
    matplotlib.rcParams["svg.hashsalt"] = "augur"
    figure = Figure(figsize=(8.5, 4.8), layout="constrained")
    axes = figure.subplots()
    for name, own_rows in groupby(rows, lambda row: row["player"]):
        draw_player(axes, name, list(own_rows))
    axes.set_xscale("log")
    axes.set_xticks(list(MICROS), list(MICROS.values()))
    axes.set_xlim(0.015, 2e5)
    axes.set_ylim(0, 840)
    axes.set_xlabel(
        "Time a move. augur's is on one thread of a Zen 3; the others' are on their authors' machines"
    )
    axes.set_ylabel("Mean score in thousands, with its 95% interval")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.2)
    axes.legend(loc="lower right", frameon=False, fontsize=9)
    figure.savefig(CHART, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", metavar="AUGUR", help="a release build")
    parser.add_argument("--score", metavar="AUGUR", help="a release build")
    parser.add_argument("--player", help="measure only this player's rows")
    arguments = parser.parse_args()
    with RESULTS.open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        if not row["command"] or arguments.player not in (None, row["player"]):
            continue
        if arguments.time:
            measure_time(arguments.time, row)
        if arguments.score:
            measure_score(arguments.score, row)
    with RESULTS.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    draw(rows)


if __name__ == "__main__":
    main()
