"""Checked settings. The native module reads these records by their fields' names."""

import numbers
import operator
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from ._arrays import Ranks, as_boards
from ._board import Board
from ._rules import TILES

MAX_SEED = 2**64 - 1


def whole(name: str, value: Any, least: int = 1, most: int = 2**63 - 1) -> int:
    """An integer within a range. A float such as 1e6 will do, if it is whole."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {value!r:.60}")
    number = operator.index(value)
    if number < least:
        raise ValueError(f"{name} is {number}, but must be at least {least}")
    if number > most:
        raise ValueError(f"{name} is {number}, but must be at most {most}")
    return number


def optional_whole(name: str, value: Any, most: int = 2**63 - 1) -> int | None:
    """None, or an integer from 1."""
    return None if value is None else whole(name, value, most=most)


def real(name: str, value: Any, least: float, most: float) -> float:
    """A number within a range."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r:.60}")
    if not least <= float(value) <= most:
        raise ValueError(f"{name} is {value}, but must be from {least:g} to {most:g}")
    return float(value)


def thread_count(threads: int | None) -> int | None:
    """None stands for all cores."""
    return optional_whole("threads", threads, most=1024)


def start_boards(board: ArrayLike) -> Ranks:
    """One board, which may be text, or a batch."""
    ranks = Board(board).ranks if isinstance(board, str) else as_boards(board)
    if not ranks.any(axis=(-2, -1)).all():
        raise ValueError("a start board has no tiles, so there is no legal move")
    return ranks


def start_board(board: ArrayLike) -> bytes:
    """The cells of one board."""
    return Board(start_boards(board)).ranks.tobytes()


@dataclass(frozen=True)
class GameOptions:
    """How a game starts, spawns and stops."""

    board: bytes | None
    four_chance: float
    max_moves: int | None
    until_tile: int | None


def game_options(
    board: ArrayLike | None,
    four_chance: float,
    max_moves: int | None,
    until_tile: int | None,
) -> GameOptions:
    """Checks the options that the environments and the lab share."""
    until_tile = optional_whole("until_tile", until_tile)
    if until_tile is not None and until_tile not in TILES:
        raise ValueError(
            f"until_tile is {until_tile}, but must be a tile's value:"
            f" a power of two from 2 to {TILES[-1]}"
        )
    return GameOptions(
        board=None if board is None else start_board(board),
        four_chance=real("four_chance", four_chance, 0, 1),
        max_moves=optional_whole("max_moves", max_moves),
        until_tile=until_tile,
    )


@dataclass(frozen=True)
class EpisodeOptions:
    """A game's options, and the limits that only an environment has."""

    game: GameOptions
    max_illegal: int
    max_episode_steps: int | None


def episode_options(
    game: GameOptions, max_illegal: int, max_episode_steps: int | None
) -> EpisodeOptions:
    """Checks those limits."""
    return EpisodeOptions(
        game,
        whole("max_illegal", max_illegal, most=2**31),
        optional_whole("max_episode_steps", max_episode_steps),
    )
