"""A board as a picture."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from ._arrays import Ranks
from ._rules import TILES

_FRAME = "#39424e"
_INK = "#14181d"
# By rank. They follow the terminal app's.
_COLOURS = (
    *("#4f5a68", "#eeeeee", "#ffffd7", "#ffaf87", "#ff875f", "#ff5f5f"),
    *("#ff3b3b", "#ffff87", "#ffff5f", "#ffff00", "#ffd700", "#ffaf00"),
    *("#87ff87", "#5fff87", "#5fffff", "#5fafff", "#af87ff", "#ff87ff"),
)
# In pixels. The side is a multiple of 16, as video encoders like.
_CELL = 90
_GAP = 8
_SIDE = 4 * _CELL + 5 * _GAP
# The digits 0 to 9, each 3 dots wide and followed by a gap.
_FONT = (
    "###  #  ### ### # # ### ### ### ### ### ",
    "# # ##    #   # # # #   #     # # # # # ",
    "# #  #  ### ### ### ### ###   # ### ### ",
    "# #  #  #     #   #   # # #   # # #   # ",
    "### ### ### ###   # ### ###   # ### ### ",
)


def _corner(line: int) -> int:
    return _GAP + line * (_CELL + _GAP)


def svg(board: Ranks, pixels: int) -> str:
    """A square drawing of one board."""
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{pixels}" height="{pixels}"',
        f' viewBox="0 0 {_SIDE} {_SIDE}" font-family="sans-serif" font-weight="bold"',
        f' text-anchor="middle"><rect width="100%" height="100%" rx="12" fill="{_FRAME}"/>',
    ]
    for (row, column), rank in np.ndenumerate(board):
        x, y = _corner(column), _corner(row)
        parts.append(
            f'<rect x="{x}" y="{y}" width="{_CELL}" height="{_CELL}" rx="6"'
            f' fill="{_COLOURS[rank]}"/>'
        )
        if rank:
            label = str(TILES[rank])
            parts.append(
                f'<text x="{x + _CELL // 2}" y="{y + _CELL // 2}" dy="0.35em" fill="{_INK}"'
                f' font-size="{min(46, 120 // len(label))}">{label}</text>'
            )
    return "".join(parts) + "</svg>"


def image(board: Ranks) -> NDArray[np.uint8]:
    """One board as rows of RGB pixels."""
    pixels = _square(_SIDE, _FRAME)
    for (row, column), rank in np.ndenumerate(board):
        top, left = _corner(row), _corner(column)
        pixels[top : top + _CELL, left : left + _CELL] = _tile(int(rank))
    return pixels


def _rgb(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def _square(side: int, colour: str) -> NDArray[np.uint8]:
    return np.tile(np.array(_rgb(colour), np.uint8), (side, side, 1))


@cache
def _tile(rank: int) -> NDArray[np.uint8]:
    pixels = _square(_CELL, _COLOURS[rank])
    if rank:
        starts = [4 * int(digit) for digit in str(TILES[rank])]
        lines = ["".join(line[at : at + 4] for at in starts)[:-1] for line in _FONT]
        dots = np.array([[mark == "#" for mark in line] for line in lines])
        scale = min(8, (_CELL - 2 * _GAP) // dots.shape[1])
        ink = dots.repeat(scale, axis=0).repeat(scale, axis=1)
        height, width = ink.shape
        top, left = (_CELL - height) // 2, (_CELL - width) // 2
        pixels[top : top + height, left : left + width][ink] = _rgb(_INK)
    return pixels
