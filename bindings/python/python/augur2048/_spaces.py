"""Gymnasium's spaces. Its own sample only with int8 masks, and loop over a batch in Python."""

from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces

from ._arrays import MAX_RANK, Integers

# Early versions of Gymnasium do not take these type arguments.
if TYPE_CHECKING:
    _Discrete = spaces.Discrete[np.int64]
    _MultiDiscrete = spaces.MultiDiscrete[np.int64]
else:
    _Discrete, _MultiDiscrete = spaces.Discrete, spaces.MultiDiscrete

# Each count of legal moves divides it.
_DRAWS = 12


def _choices(bits: int) -> list[int]:
    legal = [move for move in range(4) if bits >> move & 1] or [0]
    return legal * (_DRAWS // len(legal))


# For each set of legal moves, a move for each draw.
_CHOICES = np.array([_choices(bits) for bits in range(16)], np.int64).ravel()


def board_space() -> spaces.Space[Any]:
    """A board of ranks."""
    return spaces.Box(0, MAX_RANK, (4, 4), np.uint8)


class MoveSpace(_Discrete):
    """`Discrete(4)`, whose `sample` also takes a boolean mask."""

    def __init__(self) -> None:
        super().__init__(4)

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        """A random move: a legal one, if `mask` is `info["action_mask"]`."""
        if mask is not None:
            mask = np.asarray(mask, np.int8)
        return super().sample(mask, probability)


class MoveBatchSpace(_MultiDiscrete):
    """`MultiDiscrete([4] * N)`, whose `sample` also takes an (N, 4) mask."""

    def __init__(self, count: int) -> None:
        super().__init__(np.full(count, 4))

    def sample(self, mask: Any = None, probability: Any = None) -> Integers:
        """Random moves: legal ones, if `mask` is `info["action_mask"]`, and 0 if none is legal."""
        if mask is None or probability is not None:
            return super().sample(mask, probability)
        legal = np.ascontiguousarray(mask, np.bool_)
        if legal.shape != (len(self), 4):
            raise ValueError(
                f"the mask must have the shape {(len(self), 4)}, not {legal.shape}"
            )
        # The product gathers a row's four bytes as four bits in its top byte.
        bits = legal.view("<u4")[:, 0] * np.uint32(0x01020408) >> 24
        draws = self.np_random.integers(_DRAWS, size=len(self), dtype=np.uint16)
        moves: Integers = _CHOICES.take(bits * _DRAWS + draws)
        return moves
