"""The adviser: each move's chance of lasting, as `augur hint` gives it with no strategy."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from _augur2048 import native

from ._arrays import Floats, Integers, as_boards, view
from ._options import real, thread_count


class Advice(NamedTuple):
    """The adviser's answers for a batch of boards. An illegal move has NaN."""

    moves: Integers
    """(N,): the move to play, or -1 where the game is lost."""
    chances: Floats
    """(N, 4): each move's chance of lasting `Adviser.horizon` moves, when augur plays on."""
    ci95: Floats
    """(N, 4, 2): the 95% interval of each chance."""
    risks: Floats
    """(N, 4): each move's exact chance of losing within `Adviser.risk_tiles` new tiles."""
    reasons: list[str]
    """For each board, why that move, in a sentence or two."""


@dataclass(frozen=True)
class _AdviserOptions:
    four_chance: float
    effort: float
    use_tables: bool
    threads: int | None


class Adviser:
    """Measures each move's chance of lasting, by playing on from it.

    Its methods take a batch of boards, or one board with no leading axis. A board costs tens of
    milliseconds if it is safe, and up to about half a second of one core if it is crowded.

    Args:
        four_chance: The game's chance that a new tile is a 4.
        effort: Scales the most work for one board, by 0 to 100. Less gives wider intervals.
        use_tables: Whether endgame tables that are solved already choose among the safest moves.
            Without them, its answers are the same on every machine. It never solves one.
        threads: The default is all cores.
    """

    horizon = native.HORIZON
    """The number of moves that the chances are for."""
    risk_tiles = native.RISK_TILES
    """The number of new tiles that the risks are for."""

    def __init__(
        self,
        *,
        four_chance: float = 0.1,
        effort: float = 1.0,
        use_tables: bool = True,
        threads: int | None = None,
    ) -> None:
        self._options = _AdviserOptions(
            real("four_chance", four_chance, 0, 1),
            real("effort", effort, 0, 100),
            bool(use_tables),
            thread_count(threads),
        )

    def advise(self, boards: ArrayLike) -> Advice:
        """All that it has to say of each board."""
        ranks = as_boards(boards)
        each = ranks.shape[:-2]
        arrays, reasons = native.advise(ranks.tobytes(), self._options)
        moves, chances, intervals, risks = arrays
        return Advice(
            view(moves, np.int8, each).astype(np.int64)[()],
            view(chances, np.float64, (*each, 4)),
            view(intervals, np.float64, (*each, 4, 2)),
            view(risks, np.float64, (*each, 4)),
            reasons,
        )

    def chances(self, boards: ArrayLike) -> Floats:
        """(N, 4): each move's chance of lasting `horizon` moves, or NaN where it is illegal."""
        return self.advise(boards).chances

    def moves(self, boards: ArrayLike) -> Integers:
        """(N,): the move that it advises, or -1 where the game is lost."""
        return self.advise(boards).moves
