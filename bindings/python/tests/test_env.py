import copy
import json
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from conftest import CORNER, LOST, augur, slide
from gymnasium.utils.env_checker import check_env, data_equivalence

import augur2048
from augur2048 import Board

GAME = "augur2048/Game-v0"


def play_out(env, info):
    """Each step of the first legal move, to the episode's end."""
    steps = [env.step(info["action_mask"].argmax())]
    while not any(steps[-1][2:4]):
        steps.append(env.step(steps[-1][4]["action_mask"].argmax()))
    return steps


@pytest.mark.parametrize("render_mode", [None, "ansi", "rgb_array"])
def test_it_passes_gymnasiums_checker(render_mode):
    check_env(gymnasium.make(GAME, render_mode=render_mode).unwrapped)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"four_chance": 0.5, "until_tile": 64},
        {"board": "fedc89ab00000011", "max_moves": 30},
        {"board": "1000000000000000", "four_chance": 1, "max_moves": 5},
        {"board": "gff0000000000001"},
    ],
)
def test_a_seed_gives_the_commands_game(options):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    augur("bench", "snake", "--depth=1", "--games=1", "--seed=7", "--record=a", *flags)
    record = json.loads(Path("a").read_text())
    result = record["result"]

    env = gymnasium.make(GAME, **options)
    board, info = env.reset(seed=7)
    assert Board(board).digits == record["start"]
    terminated = truncated = False
    for word in record["steps"].split():
        assert not (terminated or truncated)
        expected, points = slide(board, "urdl".index(word[0]))
        expected = expected.copy()
        expected.flat[int(word[1], 16)] = int(word[2]) // 2
        board, reward, terminated, truncated, info = env.step("urdl".index(word[0]))
        assert (board == expected).all()
        assert reward == points
        assert info["max_tile"] == 2 ** int(board.max())
        assert (info["action_mask"] == augur2048.legal_moves(board)).all()
        assert (info["action_mask"] == env.get_wrapper_attr("action_masks")()).all()
    assert (info["score"], info["max_tile"]) == (result["score"], result["max_tile"])
    assert truncated == (result["end"] == "max_moves") != terminated


def test_an_illegal_move_changes_nothing_not_even_later_tiles():
    env, twin = (gymnasium.make(GAME, board=CORNER) for _ in range(2))
    env.reset(seed=1)
    board, reward, terminated, truncated, info = env.step(augur2048.UP)
    assert (board == CORNER).all()
    assert (reward, terminated, truncated, info["illegal"]) == (0, False, False, True)
    assert data_equivalence(play_out(env, info), play_out(twin, twin.reset(seed=1)[1]))


@pytest.mark.parametrize(("options", "limit"), [({}, 100), ({"max_illegal": 3}, 3)])
def test_only_illegal_moves_in_a_row_truncate(options, limit):
    env = gymnasium.make(GAME, board=CORNER, **options)
    env.reset(seed=1)
    truncations = [env.step(augur2048.UP)[3] for _ in range(limit)]
    assert truncations == [False] * (limit - 1) + [True]
    assert (env.step(augur2048.DOWN)[0] == CORNER).all()

    _, info = env.reset(seed=1)
    for _ in range(20):
        for _ in range(0 if info["action_mask"].all() else limit - 1):
            env.step(info["action_mask"].argmin())
        *_, truncated, info = env.step(info["action_mask"].argmax())
        assert not truncated


def test_a_lost_start_ends_at_the_first_step():
    env = gymnasium.make(GAME)
    board, _ = env.reset(options={"board": LOST})
    assert env.step(augur2048.Player("snake").moves(board))[2]
    assert np.count_nonzero(env.reset()[0]) == 2


def test_later_episodes_follow_from_the_seed_and_differ_from_a_neighbours():
    def seeds(first):
        env = augur2048.GameEnv()
        return [
            (env.reset(seed=seed), env.game_seed)[1] for seed in [first, None, None]
        ]

    assert seeds(1) == seeds(np.int64(1))
    assert len({*seeds(1), *seeds(2), *seeds(None), *seeds(None)}) == 12
    assert seeds(2**64 + 5) == seeds(5)


def test_a_generator_that_is_put_in_decides_the_games():
    env = augur2048.GameEnv()
    seeds = set()
    for _ in range(2):
        env.np_random = np.random.default_rng(3)
        env.reset()
        seeds.add(env.game_seed)
    assert len(seeds) == 1


@pytest.mark.parametrize("board", [None, "gf00000000000001"])
@pytest.mark.parametrize(
    "clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]
)
def test_a_copy_goes_on_with_the_same_game(board, clone):
    env = clone(gymnasium.make(GAME, board=board, four_chance=0.3, max_moves=60))
    _, info = env.reset(seed=3)
    for _ in range(20):
        *_, info = env.step(info["action_mask"].argmax())
    twin = clone(env)
    assert data_equivalence(play_out(env, info), play_out(twin, info))
    assert data_equivalence(env.reset(), twin.reset())


def test_it_renders_the_board():
    text, picture = (
        gymnasium.make(GAME, render_mode=mode) for mode in ["ansi", "rgb_array"]
    )
    board, _ = text.reset(seed=1)
    picture.reset(seed=1)
    assert text.render() == f"{Board(board)}\nscore 0\n"
    assert (picture.render() == Board(board).image()).all()


def test_the_action_space_samples_with_the_mask():
    env = gymnasium.make(GAME, board=CORNER)
    mask = env.reset()[1]["action_mask"]
    env.action_space.seed(1)
    assert {env.action_space.sample(mask) for _ in range(50)} == {1, 2}
    assert env.action_space == gymnasium.spaces.Discrete(4)


@pytest.mark.parametrize(
    ("move", "error", "cause"),
    [
        (4, ValueError, "4 is out of range"),
        (-1, ValueError, "-1 is out of range"),
        (2**70, ValueError, "out of range"),
        (1.0, TypeError, "one integer"),
        (True, TypeError, "one integer"),
        ([1, 2], TypeError, "one integer"),
        ("up", TypeError, "one integer"),
    ],
)
def test_a_bad_move_is_refused(move, error, cause):
    env = augur2048.GameEnv()
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    env.reset()
    with pytest.raises(error, match=cause):
        env.step(move)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"four_chance": 10}, "four_chance is 10"),
        ({"four_chance": float("nan")}, "four_chance is nan"),
        ({"until_tile": 11}, "until_tile is 11, but must be a tile"),
        ({"max_moves": 0}, "max_moves is 0"),
        ({"max_illegal": -1}, "max_illegal is -1"),
        ({"board": 0 * CORNER}, "no tiles"),
        ({"board": [CORNER]}, r"shape \(4, 4\)"),
        ({"render_mode": "video"}, "render_mode"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        augur2048.GameEnv(**options)


def test_an_unknown_reset_option_is_refused():
    with pytest.raises(ValueError, match="no option 'bord'"):
        augur2048.GameEnv().reset(options={"bord": CORNER})
