"""The private part of `augur2048`: its native module, and the `augur` command.

It is a package of its own so that the command starts without importing NumPy and Gymnasium.
"""
