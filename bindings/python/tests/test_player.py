import json
import os
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import LOST, ROOT, augur, random_boards

import augur2048
from augur2048 import MOVES, Board, Player, Strategy, StrategyError

TEXT = """SEARCH { max_depth: 1 }
PARAMS { gap: 10 }
COMPONENT empty_cells { formula: gap * count }
"""
BOARDS = np.concatenate([random_boards(150), [LOST]])


@pytest.mark.parametrize(
    ("name", "settings", "flags"),
    [
        ("learner", {"depth": 1}, ["--depth=1"]),
        ("snake", {"depth": 3, "orient": True}, ["--depth=3", "--orient"]),
        (
            "champion",
            {"nodes": 500, "four_chance": 0.4, "pruning": "none"},
            ["--nodes=500", "--four-chance=0.4", "--pruning=none"],
        ),
    ],
)
def test_it_answers_as_the_command_does(name, settings, flags):
    boards = BOARDS[augur2048.legal_moves(BOARDS).any(axis=1)]
    lines = "".join(f"{Board(board).digits}\n" for board in boards)
    hints = augur("hint", name, "--boards=-", *flags, stdin=lines)
    player = Player(name, **settings)
    values = [[hint["values"][move] for move in MOVES] for hint in hints]
    np.testing.assert_array_equal(player.values(boards), np.array(values, float))
    assert [MOVES[move] for move in player.moves(boards)] == [
        hint["best"] for hint in hints
    ]


def test_illegal_moves_are_nan_and_a_lost_game_has_no_move():
    moves, values, from_table = Player("snake", depth=3).decide(BOARDS)
    legal = augur2048.legal_moves(BOARDS)
    assert (np.isnan(values) == ~legal).all()
    assert ((moves == -1) == ~legal.any(axis=1)).all()
    assert moves[-1] == -1
    assert not from_table.any()


def test_a_large_batch_keeps_its_order_on_any_number_of_threads():
    expected = Player(TEXT, threads=1).values(BOARDS)
    values = Player(TEXT, threads=3).values(np.tile(BOARDS, (1000, 1, 1)))
    np.testing.assert_array_equal(values, np.tile(expected, (1000, 1)))


@pytest.mark.parametrize("depth", [1, 3, 5])
def test_a_board_alone_has_the_values_that_it_has_in_a_batch(depth):
    player = Player("snake", depth=depth)
    alone = [player.values(board) for board in BOARDS]
    np.testing.assert_array_equal(player.values(BOARDS), alone)


def test_a_strategy_comes_from_a_name_a_path_or_text():
    Path("mine.strat").write_text(TEXT, encoding="utf-16")
    expected = Player(Strategy.from_text(TEXT)).values(BOARDS)
    for source in [TEXT, "mine.strat", Path("mine.strat"), Strategy(TEXT)]:
        np.testing.assert_array_equal(Player(source).values(BOARDS), expected)
    doubled = Player(Strategy(TEXT, {"gap": 20})).values(BOARDS)
    np.testing.assert_array_equal(doubled, 2 * expected)

    Path("snake").mkdir()
    assert Strategy("snake").text == (ROOT / "strategies/snake.strat").read_text()
    assert "snake" in Strategy.shipped()


def test_a_strategys_errors_and_warnings_show_their_lines():
    Path("mine.strat").write_text(TEXT.replace("* count", "* cuont"))
    with pytest.raises(StrategyError, match="mine.strat:3:") as raised:
        Player("mine.strat")
    assert "COMPONENT empty_cells { formula: gap * cuont }" in str(raised.value)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
    with pytest.raises(
        StrategyError, match="did you mean the shipped strategy `learner`"
    ):
        Player("lerner")
    assert "PARAMS { gap: 10 }" in "".join(
        Strategy(TEXT.replace("gap *", "")).warnings()
    )


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"depth": 0}, "depth is 0"),
        ({"depth": 2**40}, "at most 99"),
        ({"budget_ms": -1}, "budget_ms is -1"),
        ({"threads": 0}, "threads is 0"),
        ({"memory_mb": 10**6}, "memory_mb is 1000000"),
        ({"pruning": "some"}, "pruning"),
    ],
)
def test_bad_settings_are_refused(settings, cause):
    with pytest.raises(ValueError, match=cause):
        Player("snake", **settings)


def test_a_pickle_needs_none_of_the_files():
    Path("mine/parts").mkdir(parents=True)
    os.symlink("parts", "mine/link")
    Path("mine/parts/gaps.strat").write_text(TEXT)
    shutil.copy(ROOT / "weights/sage/sage.weights", "mine/parts/own.weights")
    Path("mine/all.strat").write_text(
        'IMPORT "link/gaps.strat"\nCOMPONENT learned { weights: "link/own.weights" }\n'
    )
    player = Player(Strategy("mine/all.strat", {"gap": 0.01}), depth=2)
    shutil.rmtree("mine")
    twin = pickle.loads(pickle.dumps(player))
    assert repr(twin) == "Player('mine/all.strat', depth=2)"
    np.testing.assert_array_equal(twin.values(BOARDS), player.values(BOARDS))


def test_it_solves_and_asks_tables(caplog):
    player = Player(ROOT / "tests/tables/last_rows.strat")
    assert "solving the table `last_rows`" in caplog.text
    lines = (ROOT / "tests/tables/last_rows.jsonl").read_text().splitlines()
    known = json.loads(lines[0])
    _, values, from_table = player.decide(Board(known["board"]))
    assert from_table
    assert np.allclose(values, [known["values"][move] for move in MOVES], atol=1e-4)


def test_the_adviser_gives_a_crowded_boards_chances():
    adviser = pickle.loads(pickle.dumps(augur2048.Adviser(effort=0.1)))
    crowded = Board("ba98456798a31120")
    boards = [crowded, LOST, np.eye(4, dtype=int)]
    moves, chances, ci95, risks, reasons = adviser.advise(boards)
    legal = augur2048.legal_moves(boards)
    assert (np.isnan(chances) == ~legal).all()
    assert (np.isnan(risks) == ~legal).all()
    assert (ci95[..., 0] <= chances)[legal].all()
    assert (chances <= ci95[..., 1])[legal].all()
    assert (chances <= 1 - risks + 1e-9)[legal].all()
    assert chances[0, moves[0]] == np.nanmax(chances[0])
    assert moves[1] == -1
    assert MOVES[moves[0]] in reasons[0].lower()
    assert np.nanmin(chances[0]) < 0.9 < chances[2].min()
    np.testing.assert_array_equal(adviser.chances(crowded), chances[0])
    assert adviser.chances([]).shape == (0, 4)
