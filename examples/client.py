"""Asks augur for moves through a pipe: `python3 client.py BOARD...`."""

import json
import subprocess
import sys

COMMAND = ["augur", "hint", "champion", "--depth", "3", "--boards", "-", "--json"]

with subprocess.Popen(
    COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
) as augur:
    assert augur.stdin and augur.stdout
    for board in sys.argv[1:]:
        print(board, file=augur.stdin, flush=True)
        answer = json.loads(augur.stdout.readline())
        print(answer.get("error") or answer["best"])
