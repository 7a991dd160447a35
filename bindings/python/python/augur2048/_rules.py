"""The rules on arrays. Each function takes a batch, or one board with no leading axis."""

from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from _augur2048 import native

from ._arrays import (
    MAX_RANK,
    Flags,
    Integers,
    Ranks,
    as_boards,
    as_grids,
    as_moves,
    first_place,
    view,
)

UP: Final = 0
RIGHT: Final = 1
DOWN: Final = 2
LEFT: Final = 3
MOVES: Final = ("up", "right", "down", "left")
"""Each move's name."""

TILES: Final = np.array([0] + [2**rank for rank in range(1, MAX_RANK + 1)], np.int64)

# By symmetry and cell of the image: the board's cell.
_CELL_IMAGES = view(native.cell_images(), np.uint8, (8, 4, 4))
# By move and symmetry: the move on the image.
_MOVE_IMAGES = view(native.move_images(), np.uint8, (4, 8)).astype(np.int64)


class Afterstates(NamedTuple):
    """What each of the four moves does, before the new tile."""

    boards: Ranks
    """(N, 4, 4, 4), by board and then by move. An illegal move leaves the board as it is."""
    points: Integers
    """(N, 4): the sum of the tiles that the move's merges make."""


def legal_moves(boards: ArrayLike) -> Flags:
    """(N, 4): whether each move would slide a tile. A board with no legal move is lost."""
    ranks = as_boards(boards)
    return view(native.legal_moves(ranks.tobytes()), np.bool_, (*ranks.shape[:-2], 4))


def afterstates(boards: ArrayLike) -> Afterstates:
    """The boards after each move and before its new tile, and the moves' points."""
    ranks = as_boards(boards)
    by_move = (*ranks.shape[:-2], 4)
    after, points = native.afterstates(ranks.tobytes())
    return Afterstates(
        view(after, np.uint8, (*by_move, 4, 4)),
        view(points, np.uint32, by_move).astype(np.int64),
    )


def symmetries(boards: ArrayLike) -> Ranks:
    """(N, 8, 4, 4): each board's eight rotations and mirrors, the board itself first."""
    ranks = as_boards(boards)
    return ranks.reshape(*ranks.shape[:-2], 16).take(_CELL_IMAGES, axis=-1)


def symmetric_moves(moves: ArrayLike) -> Integers:
    """(N, 8): the move that does the same on each of the `symmetries`. -1 stays -1."""
    numbers = as_moves(moves, "moves")[..., np.newaxis]
    return np.where(numbers < 0, -1, _MOVE_IMAGES[numbers, np.arange(8)])


def symmetric_values(values: ArrayLike) -> NDArray[Any]:
    """(N, 8, 4): an (N, 4) array by move, such as values or a mask, for each of the `symmetries`."""
    array = np.asarray(values)
    if array.shape[-1:] != (4,):
        raise ValueError(f"values must have the shape (N, 4), not {array.shape}")
    return array.take(_MOVE_IMAGES.T.argsort(axis=1), axis=-1)


def from_tiles(tiles: ArrayLike) -> Ranks:
    """The ranks of boards that hold tile values: 0, 2, 4, 8 and so on."""
    array = as_grids(tiles, "tiles")
    ranks = TILES.searchsorted(array).clip(max=MAX_RANK)
    wrong = TILES[ranks] != array
    if wrong.any():
        place = first_place(wrong)
        raise ValueError(
            f"tiles{list(place)} is {array[place]}, but a cell holds 0"
            f" or a power of two from 2 to {TILES[-1]}"
        )
    return np.asarray(ranks, np.uint8)


def to_tiles(boards: ArrayLike) -> Integers:
    """The tile values of boards that hold ranks, with 0 for an empty cell."""
    return TILES[as_boards(boards)]
