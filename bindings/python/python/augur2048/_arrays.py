"""Checks the arrays that callers give, and lays arrays on the native module's bytes."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Ranks: TypeAlias = NDArray[np.uint8]
Flags: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]

MAX_RANK = 17
MOVES_ARE = "moves are 0 (up), 1 (right), 2 (down) and 3 (left)"


def view(buffer: bytearray, dtype: DTypeLike, shape: tuple[int, ...]) -> NDArray[Any]:
    """An array that shares the buffer."""
    return np.ndarray(shape, dtype, buffer)


def as_integers(given: ArrayLike, what: str) -> NDArray[np.integer[Any]]:
    """Any array or nested list of integers. Errors call it `what`."""
    try:
        array = np.asarray(given)
        # Such as the boards in a vector environment's `final_obs`.
        if array.dtype == object:
            array = np.asarray(array.tolist())
    except ValueError as error:
        raise ValueError(f"{what} must have a regular shape: {error}") from None
    if array.dtype.kind in "iu":
        return array
    if array.size == 0:
        return array.astype(np.int64)
    if array.dtype.kind in "US":
        raise TypeError(f"{what} must be integers, not text")
    if array.dtype == object:
        items = (item for item in array.flat if not _fits(item))
        raise TypeError(
            f"{what} must be integers of at most 64 bits, not {next(items, given)!r:.60}"
        )
    raise TypeError(f"{what} must be integers, not {array.dtype}")


def _fits(item: object) -> bool:
    return isinstance(item, int) and abs(item) < 2**63


def as_grids(given: ArrayLike, what: str) -> NDArray[np.integer[Any]]:
    """Integers in the shape of a board or of a batch."""
    array = as_integers(given, what)
    if array.shape == (0,):
        return array.reshape(0, 4, 4)
    if array.ndim not in (2, 3) or array.shape[-2:] != (4, 4):
        raise ValueError(
            f"{what} must have the shape (N, 4, 4), or (4, 4) for one board, not {array.shape}"
        )
    return array


def as_boards(boards: ArrayLike) -> Ranks:
    """A board or a batch, whose shape is kept."""
    array = as_grids(boards, "boards")
    if array.size and (array.max() > MAX_RANK or array.min() < 0):
        wrong = (array > MAX_RANK) | (array < 0)
        place = first_place(wrong)
        number = int(array[place])
        message = f"boards{list(place)} is {number}, but a cell holds a rank from 0 to {MAX_RANK}"
        if number > 0:
            message += (
                " (1 for a 2, 11 for 2048); if these are tile values,"
                " convert them with augur2048.from_tiles"
            )
        raise ValueError(message)
    return array.astype(np.uint8, copy=False)


def as_moves(
    moves: ArrayLike, what: str, shape: tuple[int, ...] | None = None
) -> NDArray[np.int8]:
    """Moves, of this shape if one is given. -1 passes, as a player's answer for a lost board."""
    array = as_integers(moves, what)
    if shape is not None and array.shape != shape:
        raise ValueError(
            f"{what} must have the shape {shape}, one for each board, not {array.shape}"
        )
    if array.size and (array.max() > 3 or array.min() < -1):
        number = array[first_place((array > 3) | (array < -1))]
        raise ValueError(f"{what} include {number}, which is out of range: {MOVES_ARE}")
    return array.astype(np.int8)


def first_place(flags: Flags) -> tuple[int, ...]:
    """The index of the first true entry."""
    return tuple(int(index) for index in np.unravel_index(flags.argmax(), flags.shape))
