"""Boards that print and draw themselves."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from _augur2048 import native

from . import _drawing
from ._arrays import Ranks, as_boards, view

# A notebook slows down with many more drawings.
_MOST_SHOWN = 24


class Board:
    """One board, which prints as a grid of tiles and draws itself in a notebook.

    It is made from a (4, 4) array of ranks, or from text in any form that `augur hint` reads, such
    as "2 2 0 0 / 0 0 0 0 / 0 0 0 0 / 0 0 0 4". It serves wherever an array does.
    """

    def __init__(self, board: ArrayLike) -> None:
        if isinstance(board, str):
            board = view(native.parse_board(board), np.uint8, (4, 4))
        ranks = as_boards(board)
        if ranks.ndim != 2:
            raise ValueError(f"a board must have the shape (4, 4), not {ranks.shape}")
        self._cells = ranks.tobytes()

    @property
    def ranks(self) -> Ranks:
        """A new (4, 4) array."""
        return view(bytearray(self._cells), np.uint8, (4, 4))

    @property
    def digits(self) -> str:
        """The 16 ranks as the `augur` command takes and prints them."""
        return native.board_text(self._cells)[0]

    def image(self) -> NDArray[np.uint8]:
        """A (400, 400, 3) picture."""
        return _drawing.image(self.ranks)

    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[Any]:
        return np.asarray(self.ranks, dtype)

    def __len__(self) -> int:
        return 4

    def __getitem__(self, index: Any) -> Any:
        return self.ranks[index]

    def __eq__(self, other: object) -> bool:
        return (
            self._cells == other._cells if isinstance(other, Board) else NotImplemented
        )

    def __hash__(self) -> int:
        return hash(self._cells)

    def __str__(self) -> str:
        return native.board_text(self._cells)[1]

    def __repr__(self) -> str:
        return f"Board({self.digits!r})"

    def _repr_svg_(self) -> str:
        return _drawing.svg(self.ranks, 200)

    def _repr_html_(self) -> str:
        return self._repr_svg_()


class Boards:
    """A batch, whose first 24 boards print, or draw themselves side by side in a notebook."""

    def __init__(self, boards: ArrayLike) -> None:
        self._ranks = as_boards(boards).reshape(-1, 4, 4).copy()

    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[Any]:
        return np.array(self._ranks, dtype)

    def _rest(self) -> list[str]:
        count = len(self._ranks) - _MOST_SHOWN
        return [f"and {count:,} more"] if count > 0 else []

    def __repr__(self) -> str:
        grids = [str(Board(board)) for board in self._ranks[:_MOST_SHOWN]]
        return "\n\n".join(grids + self._rest())

    def _repr_html_(self) -> str:
        drawings = [_drawing.svg(board, 140) for board in self._ranks[:_MOST_SHOWN]]
        style = "display: flex; flex-wrap: wrap; gap: 8px; align-items: center"
        return f'<div style="{style}">{"".join(drawings + self._rest())}</div>'
