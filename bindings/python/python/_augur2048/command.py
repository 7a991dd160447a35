"""The `augur` command."""

import os
import signal
import sys

from . import native


def main() -> int:
    """Runs the command as a program of its own would, and gives its exit code."""
    # Python's handler only sets a flag, which nothing would read while the command runs.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A file that took the number of a closed stream would get what is printed.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    return native.run_command(os.path.abspath(sys.argv[0]), sys.argv[1:])
