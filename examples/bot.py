"""Plays the first legal move in a fixed order: `augur bench "cmd:python3 bot.py"`."""

import sys
from itertools import pairwise


def can_slide(line: str) -> bool:
    """Whether a tile of this line can move towards its start. "0" is an empty cell."""
    # Two 131072s, each written "h", do not merge.
    return any(b != "0" and (a == "0" or a == b != "h") for a, b in pairwise(line))


for board in sys.stdin:
    rows = [board[start : start + 4] for start in (0, 4, 8, 12)]
    columns = [board[start:16:4] for start in range(4)]
    moves = {
        "up": columns,
        "left": rows,
        "right": [row[::-1] for row in rows],
        "down": [column[::-1] for column in columns],
    }
    legal = [move for move, lines in moves.items() if any(map(can_slide, lines))]
    print(legal[0], flush=True)
