"""Measures agents and players on seeded games, as `augur bench` and `augur compare` do."""

import json
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike
from typing_extensions import Unpack

from _augur2048 import native

from ._arrays import Flags, Ranks, as_moves, view
from ._options import MAX_SEED, GameOptions, game_options, real, thread_count, whole
from ._player import Player
from ._results import BenchResult, Comparison, read_comparison, read_result
from ._strategy import Strategy

Agent: TypeAlias = Callable[[Ranks, Flags], ArrayLike]
"""Takes (N, 4, 4) boards and their (N, 4) legal moves, and gives (N,) legal moves."""

Entrant: TypeAlias = Agent | Player | Strategy | str | os.PathLike[str]
_Path: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True)
class _LabOptions:
    games: int | None
    margin: float | None
    seed: int
    game: GameOptions
    batch_size: int
    threads: int | None
    record: str | None
    report: str | None
    force: bool


class LabSettings(TypedDict, total=False):
    """The keywords that `bench` and `compare` share. `bench` describes them."""

    four_chance: float | None
    board: ArrayLike | None
    until_tile: int | None
    max_moves: int | None
    batch_size: int
    threads: int | None
    record: _Path | None
    report: _Path | None
    force: bool


def bench(
    agent: Entrant, games: int = 100, seed: int = 1, **settings: Unpack[LabSettings]
) -> BenchResult:
    """Plays games, and gives the statistics of `augur bench`.

    Args:
        agent: A function over batches, a `Player`, or anything that a `Player` is made from. A
            function gets the boards of the games that are going on, in no fixed order, and their
            legal moves. It is called on the caller's thread, and its exceptions pass through.
        games: How many to play.
        seed: The first game's. Each later game adds 1.
        **settings: `four_chance`, `board`, `until_tile` and `max_moves` are as for `GameEnv`.
            `batch_size` is the most boards that a function gets at once, 4096 by default.
            `threads` play a player's games; the default is all cores.
            `record` is a file for the games, move by move, which `review` reads. `report` is a file
            for a page with charts. With `force`, they may replace what cannot be made again.

    Raises:
        ValueError: The function chose an illegal move, or gave the wrong number of moves.
    """
    results = _play([agent], whole("games", games), None, seed, **settings)
    return read_result(results["command"], results["entrants"][0], seed)


def compare(
    first: Entrant,
    second: Entrant,
    *others: Entrant,
    games: int | None = None,
    margin: float | None = None,
    seed: int = 1,
    **settings: Unpack[LabSettings],
) -> Comparison:
    """Plays entrants on the same seeds, and compares each later one with the first.

    Args:
        first: Each entrant is as for `bench`, and so are `seed` and `settings`.
        games: How many each plays. With none, they play until the verdict is clear.
        margin: Play until the verdict is clear, or any difference is below this share of the
            score. The default is 0.05. `games` is then the most that each plays.
    """
    if games is not None:
        games = whole("games", games)
    if margin is not None:
        margin = real("margin", margin, 0.001, 1)
    results = _play([first, second, *others], games, margin, seed, **settings)
    return read_comparison(results, seed)


def _play(
    entrants: Sequence[Entrant],
    games: int | None,
    margin: float | None,
    seed: int,
    /,
    *,
    four_chance: float | None = None,
    board: ArrayLike | None = None,
    until_tile: int | None = None,
    max_moves: int | None = None,
    batch_size: int = 4096,
    threads: int | None = None,
    record: _Path | None = None,
    report: _Path | None = None,
    force: bool = False,
    **unknown: object,
) -> Any:
    if unknown:
        raise TypeError(
            f"there is no keyword {next(iter(unknown))!r};"
            " a search's settings, such as depth, belong to a Player"
        )
    chance = 0.1 if four_chance is None else four_chance
    threads = thread_count(threads)
    # Python runs one function at a time. One thread gives it the same batches in every run.
    if all(callable(entrant) for entrant in entrants):
        threads = 1
    options = _LabOptions(
        games=games,
        margin=margin,
        seed=whole("seed", seed, least=0, most=MAX_SEED - (games or 2**32) + 1),
        game=game_options(board, chance, max_moves, until_tile),
        batch_size=whole("batch_size", batch_size, most=2**20),
        threads=threads,
        record=None if record is None else os.fspath(record),
        report=None if report is None else os.fspath(report),
        force=bool(force),
    )
    named: dict[str, Any] = {}
    for number, entrant in enumerate(entrants, 1):
        name, player = _enter(entrant, four_chance, with_flags=len(entrants) > 1)
        named[f"{name} ({number})" if name in named else name] = player
    return json.loads(native.bench(list(named.items()), options))


def _enter(
    entrant: Entrant, four_chance: float | None, *, with_flags: bool
) -> tuple[str, Any]:
    """What results call an entrant, and what the native module plays it by."""
    if callable(entrant):
        name = getattr(entrant, "__name__", type(entrant).__name__)
        return name, _on_buffers(entrant, name)
    if isinstance(entrant, Player):
        flags = entrant._native.flags() if with_flags else []
        return " ".join([entrant.strategy.name, *flags]), entrant._assuming(four_chance)
    if not isinstance(entrant, Strategy | str | os.PathLike):
        raise TypeError(
            "an agent is a function of (boards, legal), a Player, or a strategy's name,"
            f" not {type(entrant).__name__}"
        )
    player = Player(entrant, four_chance=four_chance)
    return player.strategy.name, player._native


def _on_buffers(agent: Agent, name: str) -> Callable[[bytearray, bytearray], bytes]:
    what = f"the moves of the agent `{name}`"

    def ask(boards: bytearray, legal: bytearray) -> bytes:
        count = len(legal) // 4
        moves = agent(
            view(boards, np.uint8, (count, 4, 4)), view(legal, np.bool_, (count, 4))
        )
        return as_moves(moves, what, (count,)).tobytes()

    return ask
