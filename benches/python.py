"""Times the Python package: `pip install . && python benches/python.py [CARGO_FLAG...]`.

It times the vector environment; labelling, beside the Rust library; and `bench` of a NumPy agent,
beside the same agent behind `cmd:`. Each figure is the median of rounds that take turns.
"""

import json
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import gymnasium
import numpy as np
from numpy.typing import NDArray

import augur2048

GAME = "augur2048/Game-v0"
ENVIRONMENTS = 4096
BOARDS = 1_000_000
GAMES = 1000
ROUNDS = 3


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def time_steps() -> None:
    envs = gymnasium.make_vec(GAME, ENVIRONMENTS)
    steps = 2000

    def play() -> None:
        _, info = envs.reset(seed=1)
        for _ in range(steps):
            *_, info = envs.step(envs.action_space.sample(info["action_mask"]))

    rate = steps * ENVIRONMENTS / median(seconds(play) for _ in range(ROUNDS))
    print(f"{ENVIRONMENTS} games, random legal moves: {rate:,.0f} steps a second")


def played_boards() -> NDArray[np.uint8]:
    """From the first 4,000 moves of the learner's games."""
    envs = gymnasium.make_vec(GAME, BOARDS // 4000, autoreset_mode="SameStep")
    player = augur2048.Player("learner", depth=1)
    batches = [envs.reset(seed=1)[0]]
    while len(batches) < 4000:
        batches.append(envs.step(player.moves(batches[-1]))[0])
    return np.concatenate(batches)


def time_labelling(name: str, depth: int, file: Path) -> None:
    boards = np.fromfile(file, np.uint8).reshape(-1, 4, 4)
    player = augur2048.Player(name, depth=depth)
    cargo = ["cargo", "bench", "--quiet", "--bench=label", *sys.argv[1:]]
    command = [*cargo, "--", name, str(depth), str(file)]
    player.decide(boards[: len(boards) // 10])
    ours, theirs = [], []
    for _ in range(ROUNDS):
        library_seconds, move_sum = subprocess.check_output(command).split()
        theirs.append(float(library_seconds))
        started = time.perf_counter()
        moves = player.decide(boards).moves
        ours.append(time.perf_counter() - started)
        assert moves.sum() == int(move_sum)
    print(
        f"{len(boards):,} boards by {name} at depth {depth}: {median(ours):.3f} s,"
        f" {median(ours) / median(theirs):.2f} times the library's {median(theirs):.3f} s"
    )


def agent(boards: NDArray[np.uint8], legal: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Plays the move that scores the most points."""
    points = augur2048.afterstates(boards).points
    moves: NDArray[np.int64] = np.where(legal, points, -1).argmax(axis=1)
    return moves


def serve_agent() -> None:
    for line in sys.stdin:
        ranks = [int(digit, 18) for digit in line.strip()]
        boards = np.array(ranks, np.uint8).reshape(1, 4, 4)
        [move] = agent(boards, augur2048.legal_moves(boards))
        print(augur2048.MOVES[move], flush=True)


def time_bench() -> None:
    bot = shlex.join([sys.executable, __file__, "--serve"])
    augur = Path(sys.executable).with_name("augur")
    command = [str(augur), "bench", f"cmd:{bot}", f"--games={GAMES}", "--json", "-q"]
    ours, theirs = [], []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        piped = json.loads(subprocess.check_output(command))
        theirs.append(time.perf_counter() - started)
        started = time.perf_counter()
        result = augur2048.bench(agent, GAMES)
        ours.append(time.perf_counter() - started)
        assert result.mean == piped["mean"]
    print(
        f"bench of a NumPy agent, {GAMES} games: {median(ours):.3f} s,"
        f" {median(theirs) / median(ours):.0f} times as fast as cmd: ({median(theirs):.1f} s)"
    )


def main() -> None:
    time_steps()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "boards")
        played_boards().tofile(file)
        for name, depth in [("champion", 1), ("learner", 1), ("champion", 3)]:
            time_labelling(name, depth, file)
    time_bench()


if __name__ == "__main__":
    if sys.argv[1:] == ["--serve"]:
        serve_agent()
    else:
        main()
