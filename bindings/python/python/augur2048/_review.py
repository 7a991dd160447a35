"""Judges a recorded game, as `augur review` does."""

import json
import os
from dataclasses import dataclass
from html import escape
from typing import Any

from _augur2048 import native

from ._options import thread_count, whole
from ._player import Player
from ._strategy import Strategy


@dataclass(frozen=True, repr=False)
class Review:
    """A game's moves, judged. In a notebook it shows its page."""

    moves: int
    score: int
    judge: str
    accuracy: float
    """1 if every move was the best, and 0 if they cost as much as random moves would have."""
    grades: dict[str, int]
    """How many moves got each grade."""
    mistakes: list[dict[str, Any]]
    """The costliest first, each with its `move`, `board`, `played`, `best`, `grade` and `cost`."""
    explanation: str
    """Why the game ended, in words."""
    json: dict[str, Any]
    """All that the command prints with `--json`."""
    page: str
    """An HTML page with a chart of the game, and a board to step through."""

    def __repr__(self) -> str:
        grades = ", ".join(f"{grade} {count:,}" for grade, count in self.grades.items())
        return (
            f"{self.score:,} points in {self.moves:,} moves, judged by {self.judge}\n"
            f"accuracy {self.accuracy:.1%}: {grades}\n{self.explanation}"
        )

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 720px; border: 0; background: white"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(self.page)}"></iframe>'


def review(
    record: str | os.PathLike[str],
    game: int = 1,
    *,
    judge: Player | Strategy | str | os.PathLike[str] | None = None,
    threads: int | None = None,
) -> Review:
    """Grades each move of one game, and finds where it went wrong.

    Args:
        record: A file from `bench(record=...)` or `augur run --record`, or a 2048verse replay.
        game: Its number in the file, from 1. `BenchResult.record_numbers` has it for each seed.
        judge: A player or a strategy, in place of the adviser.
        threads: The default is all cores.
    """
    number, threads = whole("game", game), thread_count(threads)
    if judge is not None and not isinstance(judge, Player):
        judge = Player(judge)
    player = None if judge is None else judge._native
    text, explanation, page = native.review(os.fspath(record), number, player, threads)
    fields = {"game": number} | json.loads(text)
    plain = ["moves", "score", "judge", "accuracy", "grades", "mistakes"]
    return Review(
        **{key: fields[key] for key in plain},
        explanation=explanation,
        json=fields,
        page=page,
    )
