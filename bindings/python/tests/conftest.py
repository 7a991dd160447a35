import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

AUGUR = str(Path(sys.executable).with_name("augur"))
ROOT = Path(__file__).parents[3]

LOST = np.array([[1, 2, 1, 2], [2, 1, 2, 1], [1, 2, 1, 2], [2, 1, 2, 1]], np.uint8)
# Only right and down are legal.
CORNER = np.array([[1, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]], np.uint8)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AUGUR_CACHE", str(tmp_path / "cache"))


def augur(*arguments, stdin=None):
    """The lines that the command prints with --json."""
    command = [AUGUR, *map(str, arguments), "--json"]
    done = subprocess.run(
        command, input=stdin, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def random_boards(count, top=17, seed=1):
    """Boards of every density, with few enough ranks on each for merges to be common."""
    rng = np.random.default_rng(seed)
    lowest = rng.integers(1, top - 1, (count, 1, 1))
    ranks = lowest + rng.integers(0, 3, (count, 4, 4))
    is_filled = rng.random((count, 4, 4)) < rng.uniform(0.1, 1.4, (count, 1, 1))
    return (ranks * is_filled).astype(np.uint8)


def first_legal(boards, legal):
    return legal.argmax(axis=1)


def slide(board, move):
    """The rules in the plainest way: the board after a move, and its points."""
    turns = (move + 1) % 4
    rows, points = [], 0
    for row in np.rot90(board, turns).tolist():
        tiles, slid = [rank for rank in row if rank], []
        while tiles:
            rank = tiles.pop(0)
            if tiles and tiles[0] == rank < 17:
                rank = tiles.pop(0) + 1
                points += 2**rank
            slid.append(rank)
        rows.append(slid + [0] * (4 - len(slid)))
    return np.rot90(np.array(rows, np.uint8), -turns), points
