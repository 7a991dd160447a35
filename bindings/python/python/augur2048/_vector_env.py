"""The Gymnasium vector environment, which steps all its games in one native call."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from _augur2048 import native

from ._arrays import Flags, Floats, Ranks, as_moves, view
from ._env import (
    METADATA,
    check_reset_options,
    checked_render_mode,
    checked_seed,
    frame,
    random_seeds,
    started,
    warn_of_no_render_mode,
)
from ._options import MAX_SEED, episode_options, game_options, start_boards, whole
from ._spaces import MoveBatchSpace, MoveSpace, board_space

_Step: TypeAlias = tuple[Ranks, Floats, Flags, Flags, dict[str, Any]]


class GameVectorEnv(VectorEnv[Ranks, Any, Any]):
    """Many games, as `gymnasium.make_vec("augur2048/Game-v0", num_envs=N)` gives them.

    It plays the games that a `SyncVectorEnv` of `GameEnv`s would, and takes `GameEnv`'s options.

    Args:
        num_envs: How many games are played at once.
        autoreset_mode: When an episode that is over gives way to the next: in the next step, in the
            same step, or only by `reset`.
        max_episode_steps: This many steps, legal or not, truncate an episode, as in `make`.
    """

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        *,
        four_chance: float = 0.1,
        board: ArrayLike | None = None,
        until_tile: int | None = None,
        max_moves: int | None = None,
        max_illegal: int = 100,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
    ) -> None:
        game = game_options(board, four_chance, max_moves, until_tile)
        self._options = episode_options(game, max_illegal, max_episode_steps)
        self._episodes: native.Episodes | None = None
        self.num_envs = whole("num_envs", num_envs, most=2**24)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = METADATA | {"autoreset_mode": self.autoreset_mode}
        self.render_mode = checked_render_mode(render_mode)
        self.single_observation_space = board_space()
        self.single_action_space = MoveSpace()
        self.observation_space = batch_space(board_space(), self.num_envs)
        self.action_space = MoveBatchSpace(self.num_envs)
        self._all = np.ones(self.num_envs, np.bool_)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Ranks, dict[str, Any]]:
        """Starts new games. With one seed, game i has `seed + i`, as in `augur bench`.

        `seed` may also list a seed or None for each game. `options["reset_mask"]` chooses the games
        that start anew, and `options["board"]` gives them one start board, or one each.
        """
        check_reset_options(options, ["board", "reset_mask"])
        options = options or {}
        chosen = self._chosen(options.get("reset_mask"))
        cells = self._start_cells(options.get("board"))
        seeds = self._seeds(seed)
        if np.ndim(seed) == 0:  # type: ignore[arg-type]
            super().reset(seed=checked_seed(seed))
        if self._episodes is None:
            first_seeds = random_seeds(self.np_random, self.num_envs)
            self._episodes = native.Episodes(self._options, first_seeds)
        self._episodes.reset(chosen.tobytes(), seeds, cells)
        boards, *_, info = self._step_result(self._episodes.observe(), chosen)
        return boards, info

    def step(self, actions: ArrayLike) -> _Step:
        """Tries a move in each game. A game that is over ignores its move, which may be -1."""
        episodes = started(self._episodes)
        moves = as_moves(actions, "the moves", (self.num_envs,))
        restarts = self.autoreset_mode is AutoresetMode.NEXT_STEP
        result = self._step_result(episodes.step(moves.tobytes(), restarts), self._all)
        if self.autoreset_mode is AutoresetMode.SAME_STEP:
            return self._restart_at_once(episodes, result)
        return result

    def action_masks(self) -> Flags:
        """(N, 4): whether each move is legal."""
        return view(started(self._episodes).observe()[1], np.bool_, (self.num_envs, 4))

    @property
    def game_seeds(self) -> list[int]:
        """The seed of each game that is being played."""
        return started(self._episodes).seeds()

    def render(self) -> tuple[str | NDArray[np.uint8], ...] | None:
        """Each board as text or as a picture, by `render_mode`."""
        if self.render_mode is None:
            warn_of_no_render_mode()
            return None
        seen = started(self._episodes).observe()
        boards, *_, info = self._step_result(seen, self._all)
        games = zip(boards, info["score"], strict=True)
        return tuple(frame(self.render_mode, board, score) for board, score in games)

    def _chosen(self, reset_mask: ArrayLike | None) -> Flags:
        if reset_mask is None:
            return self._all
        mask = np.asarray(reset_mask)
        if mask.dtype != np.bool_:
            raise TypeError(f"reset_mask must be booleans, not {mask.dtype}")
        if mask.shape != self._all.shape:
            raise ValueError(
                f"reset_mask must have the shape {self._all.shape}, not {mask.shape}"
            )
        return mask

    def _start_cells(self, board: ArrayLike | None) -> bytes:
        if board is None:
            return b""
        ranks = start_boards(board)
        if ranks.ndim == 3 and len(ranks) != self.num_envs:
            raise ValueError(
                f"there are {len(ranks)} start boards for {self.num_envs} games"
            )
        return np.broadcast_to(ranks, (self.num_envs, 4, 4)).tobytes()

    def _seeds(self, seed: Any) -> list[int | None]:
        if np.ndim(seed) == 0:
            first = checked_seed(seed)
            if first is None:
                return []
            return [first + game & MAX_SEED for game in range(self.num_envs)]
        if len(seed) != self.num_envs:
            raise ValueError(f"there are {len(seed)} seeds for {self.num_envs} games")
        seeds = map(checked_seed, seed)
        return [None if one is None else one & MAX_SEED for one in seeds]

    def _step_result(self, seen: list[bytearray], present: Flags) -> _Step:
        boards, legal, rewards, terminated, truncated, illegal, scores, max_tiles = seen
        each = (self.num_envs,)
        info = {
            "action_mask": view(legal, np.bool_, (*each, 4)),
            "illegal": view(illegal, np.bool_, each),
            "score": view(scores, np.int64, each),
            "max_tile": view(max_tiles, np.int64, each),
        }
        # Gymnasium's masks of the games that each entry is about.
        info |= {f"_{key}": present.copy() for key in info}
        return (
            view(boards, np.uint8, (*each, 4, 4)),
            view(rewards, np.float64, each),
            view(terminated, np.bool_, each),
            view(truncated, np.bool_, each),
            info,
        )

    def _restart_at_once(self, episodes: native.Episodes, result: _Step) -> _Step:
        last_boards, rewards, terminated, truncated, last_info = result
        over = terminated | truncated
        if not over.any():
            return result
        episodes.reset(over.tobytes(), [], b"")
        boards, *_, info = self._step_result(episodes.observe(), self._all)
        info["illegal"] = last_info["illegal"] & ~over

        final_boards = np.full(self.num_envs, None)
        for game in np.flatnonzero(over):
            final_boards[game] = last_boards[game].copy()
        # As Gymnasium has it: zeros for the games that go on, in the masks too.
        going_on = ~over
        for column in last_info.values():
            column[going_on] = 0
        info["final_obs"], info["_final_obs"] = final_boards, over
        info["final_info"], info["_final_info"] = last_info, over.copy()
        return boards, rewards, terminated, truncated, info
