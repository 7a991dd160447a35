"""2048 for reinforcement learning: environments, the rules on arrays, a teacher and a benchmark.

A board is a (4, 4) array of *ranks*: 0 for an empty cell, 1 for a 2, 11 for 2048, up to 17. A batch
is (N, 4, 4). Moves are 0 to 3: up, right, down, left. Importing the package registers the Gymnasium
environment `augur2048/Game-v0`.
"""

import gymnasium as _gymnasium

from _augur2048.native import VERSION as _VERSION

from ._adviser import Advice, Adviser
from ._board import Board, Boards
from ._env import GameEnv
from ._lab import Agent, bench, compare
from ._player import Decisions, Player
from ._results import BenchResult, Comparison, Difference
from ._review import Review, review
from ._rules import (
    DOWN,
    LEFT,
    MOVES,
    RIGHT,
    UP,
    Afterstates,
    afterstates,
    from_tiles,
    legal_moves,
    symmetric_moves,
    symmetric_values,
    symmetries,
    to_tiles,
)
from ._strategy import Strategy, StrategyError
from ._vector_env import GameVectorEnv

__version__ = _VERSION

__all__ = [
    "DOWN",
    "LEFT",
    "MOVES",
    "RIGHT",
    "UP",
    "Advice",
    "Adviser",
    "Afterstates",
    "Agent",
    "BenchResult",
    "Board",
    "Boards",
    "Comparison",
    "Decisions",
    "Difference",
    "GameEnv",
    "GameVectorEnv",
    "Player",
    "Review",
    "Strategy",
    "StrategyError",
    "afterstates",
    "bench",
    "compare",
    "from_tiles",
    "legal_moves",
    "review",
    "symmetric_moves",
    "symmetric_values",
    "symmetries",
    "to_tiles",
]

_gymnasium.register(
    "augur2048/Game-v0",
    entry_point="augur2048:GameEnv",
    vector_entry_point="augur2048:GameVectorEnv",
)
