"""The teacher: a strategy's values and moves for batches of boards."""

import os
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from _augur2048 import native

from ._arrays import Flags, Floats, Integers, as_boards, view
from ._options import optional_whole, real, thread_count
from ._strategy import Strategy


class Decisions(NamedTuple):
    """A player's answers for a batch of boards."""

    moves: Integers
    """(N,): the move to play, or -1 where the game is lost."""
    values: Floats
    """(N, 4): each move's value, or NaN where it is illegal."""
    from_table: Flags
    """(N,): whether an endgame table decided. The values are then chances of reaching its goal."""


@dataclass(frozen=True)
class _SearchOptions:
    depth: int | None
    budget_ms: float | None
    nodes: int | None
    pruning: str | None
    four_chance: float | None
    orient: bool
    memory_mb: int | None


class Player:
    """A strategy with the settings of its search. It answers as `augur hint` does.

    Its methods take a batch of boards, or one board with no leading axis. Threads can share it. If
    the strategy has endgame tables that are not solved yet, making a player solves them.

    Args:
        strategy: A shipped strategy's name, a path, a strategy's text, or a `Strategy`.
        depth: Search this many plies deep. A move is one ply, and a new tile is one.
        budget_ms: Search each board for this long. Answers then do not repeat exactly.
        nodes: Deepen each search until it has simulated this many moves. Any of these three
            replaces all of the strategy's own limits.
        pruning: As the command's `--pruning`, such as "probability(0.001)".
        four_chance: The chance of a 4 that the search assumes.
        orient: Turn each board to the rotation or mirror that the strategy likes best. Use it to
            ask a strategy that keeps to one corner about another player's boards.
        memory_mb: The most memory that one thread's search may use.
        threads: How many threads share a batch. The default is all cores.

    Raises:
        StrategyError: The strategy cannot be read, or has mistakes.
    """

    def __init__(
        self,
        strategy: Strategy | str | os.PathLike[str],
        *,
        depth: int | None = None,
        budget_ms: float | None = None,
        nodes: int | None = None,
        pruning: str | None = None,
        four_chance: float | None = None,
        orient: bool = False,
        memory_mb: int | None = None,
        threads: int | None = None,
    ) -> None:
        if budget_ms is not None:
            budget_ms = real("budget_ms", budget_ms, 0.001, 86_400_000)
        if four_chance is not None:
            four_chance = real("four_chance", four_chance, 0, 1)
        self._search = _SearchOptions(
            depth=optional_whole("depth", depth, most=99),
            budget_ms=budget_ms,
            nodes=optional_whole("nodes", nodes),
            pruning=None if pruning is None else str(pruning),
            four_chance=four_chance,
            orient=bool(orient),
            memory_mb=optional_whole("memory_mb", memory_mb),
        )
        self._threads = thread_count(threads)
        if not isinstance(strategy, Strategy):
            strategy = Strategy(strategy)
        self._strategy = strategy
        self._native = native.Player(self._strategy._native, self._search)

    @property
    def strategy(self) -> Strategy:
        """What it plays by."""
        return self._strategy

    def decide(self, boards: ArrayLike) -> Decisions:
        """The moves and the values together, from one search of each board."""
        ranks = as_boards(boards)
        each = ranks.shape[:-2]
        moves, values, from_table = self._native.decide(ranks.tobytes(), self._threads)
        return Decisions(
            view(moves, np.int8, each).astype(np.int64)[()],
            view(values, np.float64, (*each, 4)),
            view(from_table, np.bool_, each)[()],
        )

    def values(self, boards: ArrayLike) -> Floats:
        """(N, 4): each move's value in the strategy's own units, or NaN where it is illegal."""
        return self.decide(boards).values

    def moves(self, boards: ArrayLike) -> Integers:
        """(N,): the move that it plays, or -1 where the game is lost."""
        return self.decide(boards).moves

    def _assuming(self, four_chance: float | None) -> native.Player:
        """Its native player, for games with this chance of a 4 unless it was given its own."""
        if four_chance is None or self._search.four_chance is not None:
            return self._native
        search = replace(self._search, four_chance=four_chance)
        return native.Player(self._strategy._native, search)

    def __repr__(self) -> str:
        given = asdict(self._search).items()
        settings = [
            f", {name}={value!r}"
            for name, value in given
            if value is not None and value is not False
        ]
        return f"Player({self._strategy.name!r}{''.join(settings)})"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_native"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._native = native.Player(self._strategy._native, self._search)
