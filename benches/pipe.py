"""Answers a second for a client that waits for each: `python3 benches/pipe.py AUGUR`.

`cat`, which only echoes, is timed beside it, to show what the pipe itself costs.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

TARGET = 5000
POSITIONS = Path(__file__).parent.parent / "data" / "positions.txt"


def answers_a_second(command: list[str], lines: list[str]) -> float:
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        assert server.stdin and server.stdout
        times = []
        for line in lines:
            print(line, file=server.stdin, flush=True)
            json.loads(server.stdout.readline())
            times.append(time.perf_counter())
    # From the first answer on, so that loading the strategy does not count.
    return (len(times) - 1) / (times[-1] - times[0])


boards = [line for line in POSITIONS.read_text().splitlines() if line[0] != "#"] * 100
hint = [sys.argv[1], "hint", "champion", "--depth", "1", "--boards", "-", "--json"]
ours = answers_a_second(hint, boards)
echo = answers_a_second(["cat"], [json.dumps(board) for board in boards])
print(f"augur: {ours:,.0f} a second (target {TARGET:,}); cat: {echo:,.0f}")
sys.exit(ours < TARGET)
