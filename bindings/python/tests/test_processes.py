"""Threads, other processes, signals and the command."""

import multiprocessing
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from conftest import AUGUR, CORNER, augur, random_boards

import augur2048
from augur2048 import Player

BOARDS = random_boards(40, top=10)
# Only a hang takes this long.
PATIENCE = 120


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_players_and_environments_work_in_other_processes(method):
    player = Player("snake", depth=5)
    expected = player.values(BOARDS)
    env = gymnasium.make("augur2048/Game-v0")
    env.reset(seed=1)
    with multiprocessing.get_context(method).Pool(1) as pool:
        values = pool.apply_async(player.values, [BOARDS]).get(PATIENCE)
        step = pool.apply_async(env.step, [1]).get(PATIENCE)
    np.testing.assert_array_equal(values, expected)
    assert (step[0] == env.step(1)[0]).all()


def test_threads_share_a_player():
    player = Player("snake", depth=3)
    with ThreadPoolExecutor(4) as pool:
        values = list(pool.map(player.values, BOARDS))
    np.testing.assert_array_equal(values, player.values(BOARDS))


def test_other_threads_run_during_a_search():
    player = Player("snake", budget_ms=300)
    search = threading.Thread(target=player.values, args=[CORNER])
    search.start()
    turns = 0
    while search.is_alive():
        turns += 1
        time.sleep(0.001)
    assert turns > 5


# The signal comes from another thread, which can run only if the call has released the lock.
INTERRUPTED = """
import os, signal, threading, time, numpy as np, augur2048
signal.signal(signal.SIGINT, signal.default_int_handler)
slow = augur2048.Player("snake", budget_ms=3_600_000)
board = np.eye(4, dtype=int)
first_legal = lambda boards, legal: legal.argmax(axis=1)
augur2048.bench(first_legal, 1, record="games.jsonl")
for call in [
    lambda: slow.values(board),
    lambda: slow.values([board] * 9),
    lambda: augur2048.bench(slow),
    lambda: augur2048.bench(first_legal, 10**12),
    lambda: augur2048.bench(lambda boards, legal: time.sleep(3600)),
    lambda: augur2048.compare(first_legal, slow, games=10),
    lambda: augur2048.review("games.jsonl", judge=slow),
    lambda: augur2048.Adviser().chances([board] * 100_000),
    lambda: augur2048.Player("grandmaster"),
]:
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        call()
    except KeyboardInterrupt:
        print("stopped")
# Work that was left running would keep its thread.
while os.path.exists("/proc/self/task") and len(os.listdir("/proc/self/task")) > 1:
    time.sleep(0.05)
"""


def test_ctrl_c_stops_every_long_call(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    command = [sys.executable, "-c", INTERRUPTED]
    printed = subprocess.check_output(command, text=True, timeout=PATIENCE)
    assert printed.split() == ["stopped"] * 9


def start(*arguments):
    return subprocess.Popen(
        [AUGUR, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell has its background jobs ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    )


def test_ctrl_c_ends_the_commands_wait_for_input():
    with start("eval", "snake", "--boards=-", "--json") as command:
        print("1100000000000000", file=command.stdin, flush=True)
        assert "total" in command.stdout.readline()
        command.send_signal(signal.SIGINT)
        assert command.wait(PATIENCE) == -signal.SIGINT


def test_ctrl_c_winds_the_commands_games_down():
    with start("run", "snake", "--depth=3", "--games=1000000", "--json") as command:
        assert "score" in command.stdout.readline()
        command.send_signal(signal.SIGINT)
        _, errors = command.communicate(timeout=PATIENCE)
    assert (command.returncode, errors.strip()) == (130, "interrupted")


def test_the_command_gives_its_exit_codes():
    def run(*arguments):
        return subprocess.run(
            [AUGUR, *arguments], capture_output=True, text=True, check=False
        )

    assert run("--version").stdout == f"augur {augur2048.__version__}\n"
    assert run("check", "nothing").returncode == 1
    assert run("--nothing").returncode == 2
    assert "Usage: augur" in run("--help").stdout


def test_the_command_starts_itself_for_a_runner():
    flags = [
        "--depth=1",
        "--generations=1",
        "--games=2",
        "--auto",
        "--runner=env",
        "--out=tuned.strat",
    ]
    augur("tune", "snake", *flags)
    assert Path("tuned.strat").exists()


def test_the_command_does_not_import_numpy():
    code = "import sys, _augur2048.command; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
