import pickle
import threading
from html import escape
from pathlib import Path

import numpy as np
import pytest
from conftest import LOST, augur, first_legal

import augur2048
from augur2048 import Player

SNAKE = Player("snake", depth=1)


def untimed(summary):
    return {key: value for key, value in summary.items() if key != "moves_per_second"}


def test_a_players_bench_is_the_commands():
    result = augur2048.bench(SNAKE, 30, 5, four_chance=0.3, until_tile=512)
    flags = [
        "--depth=1",
        "--games=30",
        "--seed=5",
        "--four-chance=0.3",
        "--until-tile=512",
    ]
    [expected] = augur("bench", "snake", *flags)
    assert untimed(result.json) == untimed(expected)
    assert (result.mean, list(result.ci95)) == (expected["mean"], expected["ci95"])
    assert result.reached[512] == expected["reached"]["512"]
    assert result.scores[result.worst_seed - 5] == result.worst == result.scores.min()


def test_a_player_searches_with_the_games_chance_of_a_four():
    result = augur2048.bench(
        Player("snake", depth=3), 2, four_chance=0.9, max_moves=300
    )
    flags = ["--depth=3", "--games=2", "--four-chance=0.9", "--max-moves=300"]
    assert result.mean == augur("bench", "snake", *flags)[0]["mean"]


@pytest.mark.parametrize("batch_size", [1, 7, 4096])
def test_a_function_plays_the_same_games_in_batches(batch_size):
    sizes = []

    def agent(boards, legal):
        assert threading.current_thread() is threading.main_thread()
        assert (boards.dtype, legal.dtype) == (np.uint8, np.bool_)
        assert (legal == augur2048.legal_moves(boards)).all()
        sizes.append(len(boards))
        moves = SNAKE.moves(boards).tolist()
        # They are the agent's own.
        boards.fill(0)
        legal.fill(False)
        return moves

    result = augur2048.bench(agent, 20, batch_size=batch_size, max_moves=40)
    assert (result.scores == augur2048.bench(SNAKE, 20, max_moves=40).scores).all()
    assert max(sizes) == min(batch_size, 20)


def test_an_agent_with_a_seeded_generator_repeats():
    def mean():
        rng = np.random.default_rng(1)
        return augur2048.bench(
            lambda _, legal: (legal * rng.random(legal.shape)).argmax(axis=1),
            200,
            batch_size=64,
        ).mean

    assert mean() == mean()


def test_a_comparison_is_the_commands():
    comparison = augur2048.compare("greedy", SNAKE, first_legal, games=40, seed=3)
    [expected] = augur("compare", "greedy", "snake --depth=1", "--games=40", "--seed=3")
    assert comparison.json["differences"][0] == expected["differences"][0]
    greedy, snake, agent = comparison.results
    assert comparison.mean == pytest.approx(snake.mean - greedy.mean)
    assert comparison.verdict == expected["differences"][0]["verdict"]
    assert agent.mean == augur2048.bench(first_legal, 40, 3).mean
    assert "first_legal against greedy" in repr(comparison)


def test_with_no_number_of_games_a_comparison_stops_when_it_is_decided():
    [expected] = augur("compare", "greedy", "snake --depth=1")
    comparison = augur2048.compare("greedy", SNAKE)
    assert comparison.json["differences"] == expected["differences"]

    comparison = augur2048.compare(
        SNAKE, lambda boards, _: SNAKE.moves(boards), margin=0.2
    )
    assert comparison.verdict == "no_difference"
    assert [len(one.scores) for one in comparison.results] == [
        comparison.results[0].games
    ] * 2


def test_entrants_with_one_name_stay_apart():
    comparison = augur2048.compare(first_legal, first_legal, games=3)
    assert [one.name for one in comparison.results] == [
        "first_legal",
        "first_legal (2)",
    ]


def test_results_print_draw_and_pickle():
    result = augur2048.bench(
        lambda boards, legal: legal.argmax(axis=1), 20, report="a.html"
    )
    result = pickle.loads(pickle.dumps(result))
    assert f"{result.mean:,.0f}" in repr(result)
    assert "reached 128" in result._repr_html_()
    assert "&lt;lambda&gt;" in result._repr_html_()
    assert "<svg" in Path("a.html").read_text()


def test_one_game_that_is_lost_at_the_start_has_a_result():
    result = augur2048.bench(first_legal, 1, board=LOST)
    assert (result.mean, result.ci95) == (0, None)
    assert "none" in repr(result)


@pytest.mark.parametrize(
    "error", [KeyError("mine"), SystemExit(3), KeyboardInterrupt()]
)
@pytest.mark.parametrize("others", [[], [SNAKE]])
def test_an_agents_exception_comes_through_as_it_is(error, others):
    calls = []

    def failing(boards, legal):
        calls.append(len(boards))
        raise error

    with pytest.raises(type(error)) as raised:
        (augur2048.compare if others else augur2048.bench)(*others, failing, games=50)
    assert raised.value is error
    assert raised.traceback[-1].name == "failing"
    assert len(calls) == 1


@pytest.mark.parametrize(
    ("agent", "error", "cause"),
    [
        (
            lambda boards, _: [0] * len(boards),
            ValueError,
            r"chose 0 \(up\), which is illegal",
        ),
        (lambda boards, _: [-1] * len(boards), ValueError, r"-1 \(out of range\)"),
        (lambda boards, _: [4] * len(boards), ValueError, "4, which is out of range"),
        (lambda _, legal: legal.astype(int), ValueError, r"shape \(5,\).*\(5, 4\)"),
        (lambda _, legal: legal.argmax(), ValueError, r"shape \(5,\)"),
        (lambda _, legal: legal.argmax(axis=1) / 1, TypeError, "not float64"),
        (lambda *_: None, TypeError, "not None"),
        (7, TypeError, "an agent is a function"),
    ],
)
def test_a_bad_agent_is_refused_with_the_cause(agent, error, cause):
    with pytest.raises(error, match=cause):
        augur2048.bench(agent, 5)


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"games": 0}, ValueError, "games is 0"),
        ({"depth": 3}, TypeError, "no keyword 'depth'"),
        ({"seed": -1}, ValueError, "seed is -1"),
        ({"record": "no/such/folder"}, OSError, "cannot write no/such/folder"),
    ],
)
def test_bad_settings_are_refused(arguments, error, cause):
    with pytest.raises(error, match=cause):
        augur2048.bench(first_legal, **arguments)


def test_an_agents_games_are_recorded_and_reviewed():
    result = augur2048.bench(first_legal, 4, record=Path("games.jsonl"))
    number = result.record_numbers[result.worst_seed]
    review = augur2048.review("games.jsonl", number, judge=Player("champion", depth=3))
    flags = [f"--game={number}", "--with=champion", "--depth=3"]
    assert [review.json] == augur("review", "games.jsonl", *flags)
    assert review.score == result.worst
    assert review.explanation in repr(review)
    assert escape(review.page) in review._repr_html_()

    with pytest.raises(FileExistsError, match="force=True"):
        augur2048.bench(first_legal, 1, record="games.jsonl")
    augur2048.bench(first_legal, 1, record="games.jsonl", force=True, max_moves=5)
    assert augur2048.review("games.jsonl").moves == 5
    with pytest.raises(ValueError, match="the last in games.jsonl is 1"):
        augur2048.review("games.jsonl", 2)
    with pytest.raises(FileNotFoundError, match="nowhere"):
        augur2048.review("nowhere")
