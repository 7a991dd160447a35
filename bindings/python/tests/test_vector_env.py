import copy
import pickle

import gymnasium
import numpy as np
import pytest
from conftest import CORNER, LOST, augur, random_boards
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

import augur2048

GAME = "augur2048/Game-v0"


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"four_chance": 0.5, "until_tile": 32, "max_moves": 22, "max_illegal": 2},
        {"board": "fedc89ab00000011", "max_episode_steps": 9},
    ],
)
def test_it_equals_gymnasiums_loop_over_single_games(mode, options):
    envs = gymnasium.make_vec(GAME, 5, autoreset_mode=mode, **options)
    loop = gymnasium.make_vec(GAME, 5, "sync", {"autoreset_mode": mode}, **options)
    assert type(envs) is augur2048.GameVectorEnv
    assert envs.metadata == loop.metadata
    assert envs.observation_space == loop.observation_space
    assert envs.action_space == loop.action_space
    assert data_equivalence(envs.reset(seed=9), loop.reset(seed=9), exact=True)
    envs.action_space.seed(1)
    episodes = 0
    for _ in range(350):
        moves = envs.action_space.sample()
        step = envs.step(moves)
        assert data_equivalence(step, loop.step(moves), exact=True)
        over = step[2] | step[3]
        episodes += over.sum()
        if mode is AutoresetMode.DISABLED and over.any():
            boards, info = envs.reset(options={"reset_mask": over})
            expected, their_info = loop.reset(options={"reset_mask": over})
            assert (boards == expected).all()
            assert (info["_score"] == their_info["_score"]).all()
            assert (info["action_mask"] == augur2048.legal_moves(boards)).all()
    assert episodes >= 5


def test_game_i_has_the_commands_seed_plus_i():
    envs = gymnasium.make_vec(GAME, 100, autoreset_mode="Disabled")
    player = augur2048.Player("snake", depth=1)
    boards, info = envs.reset(seed=41)
    terminated = np.zeros(100, bool)
    while not terminated.all():
        boards, _, terminated, _, info = envs.step(player.moves(boards))
    games = augur("run", "snake", "--depth=1", "--games=100", "--seed=41")
    assert info["score"].tolist() == [game["score"] for game in games]


def test_seeds_may_be_listed_or_left_out():
    envs = augur2048.GameVectorEnv(3)
    envs.reset()
    assert len(set(envs.game_seeds)) == 3
    envs.reset(seed=np.array([7, 7, 2]))
    assert envs.game_seeds == [7, 7, 2]
    envs.reset(seed=[None, 1, None], options={"reset_mask": [True, True, False]})
    first, *others = envs.game_seeds
    assert first != 7
    assert others == [1, 2]
    envs.reset(seed=2**64 - 1)
    assert envs.game_seeds == [2**64 - 1, 0, 1]


def test_each_game_can_have_a_start_board():
    envs = augur2048.GameVectorEnv(2)
    assert (envs.reset(options={"board": CORNER})[0] == CORNER).all()
    assert (envs.reset(options={"board": [CORNER, LOST]})[0] == [CORNER, LOST]).all()
    assert envs.step([1, -1])[2].tolist() == [False, True]
    assert np.count_nonzero(envs.step([1, -1])[0][1]) == 2


@pytest.mark.parametrize("mode", AutoresetMode)
def test_what_it_returns_is_the_callers_own(mode):
    envs, twin = (
        augur2048.GameVectorEnv(70, max_moves=3, autoreset_mode=mode) for _ in range(2)
    )
    envs.reset(seed=1)
    twin.reset(seed=1)
    kept, copies = [], []
    for number in range(12):
        moves = np.full(70, number % 4)
        kept.append(envs.step(moves))
        scribbled = twin.step(moves)
        copies.append(copy.deepcopy(scribbled))
        for array in [
            *scribbled[:4],
            scribbled[4]["action_mask"],
            scribbled[4]["_score"],
        ]:
            array.fill(0)
    assert data_equivalence(kept, copies, exact=True)


def test_a_pickle_goes_on_with_the_same_games():
    envs = gymnasium.make_vec(GAME, 20, max_episode_steps=30, max_illegal=3)
    envs.reset(seed=1)
    envs.action_space.seed(1)
    for _ in range(80):
        twin = pickle.loads(pickle.dumps(envs))
        moves = envs.action_space.sample()
        assert data_equivalence(envs.step(moves), twin.step(moves), exact=True)


def test_gymnasiums_wrappers_work_on_it():
    envs = DictInfoToList(
        RecordEpisodeStatistics(gymnasium.make_vec(GAME, 3, max_moves=9))
    )
    _, infos = envs.reset(seed=1)
    for _ in range(9):
        *_, infos = envs.step([info["action_mask"].argmax() for info in infos])
    assert [info["episode"]["r"] for info in infos] == [info["score"] for info in infos]


def test_it_renders_each_game():
    envs = augur2048.GameVectorEnv(2, render_mode="ansi")
    boards, _ = envs.reset(seed=1)
    assert envs.render() == tuple(
        f"{augur2048.Board(one)}\nscore 0\n" for one in boards
    )


def test_the_action_space_samples_legal_moves_evenly():
    masks = np.array(
        [[bits >> move & 1 for move in range(4)] for bits in range(1, 16)], bool
    )
    space = augur2048.GameVectorEnv(15 * 4000).action_space
    space.seed(1)
    moves = space.sample(masks.repeat(4000, axis=0)).reshape(15, 4000)
    shares = (moves[..., np.newaxis] == np.arange(4)).mean(axis=1)
    assert not shares[~masks].any()
    assert np.allclose(shares, masks / masks.sum(axis=1, keepdims=True), atol=0.03)


@pytest.mark.parametrize(
    ("moves", "error", "cause"),
    [
        ([1, 1], ValueError, r"shape \(3,\)"),
        ([[1], [1], [1]], ValueError, r"shape \(3,\)"),
        ([1, 1, 4], ValueError, "4, which is out of range"),
        ([1, 1, 257], ValueError, "257, which is out of range"),
        ([1, 1, -1], ValueError, "-1 is out of range for game 2"),
        ([1.0, 1.0, 1.0], TypeError, "not float64"),
    ],
)
def test_bad_moves_are_refused_before_any_is_made(moves, error, cause):
    envs = augur2048.GameVectorEnv(3, board=CORNER)
    envs.reset()
    with pytest.raises(error, match=cause):
        envs.step(moves)
    assert (envs.step([0, 0, 0])[0] == CORNER).all()


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"seed": [1, 2]}, ValueError, "2 seeds for 3 games"),
        ({"seed": -1}, ValueError, "seed is -1"),
        ({"seed": 0.5}, TypeError, "seed must be a whole number"),
        ({"options": {"reset_mask": [0, 1, 2]}}, TypeError, "booleans"),
        ({"options": {"reset_mask": [True]}}, ValueError, r"shape \(3,\)"),
        (
            {"options": {"board": random_boards(2) + CORNER}},
            ValueError,
            "2 start boards",
        ),
    ],
)
def test_a_bad_reset_is_refused(arguments, error, cause):
    with pytest.raises(error, match=cause):
        augur2048.GameVectorEnv(3).reset(**arguments)
