"""Strategies, from a name, a path or text."""

import os
import sys
from collections.abc import Mapping
from typing import Any

from _augur2048 import native

from ._options import real


class StrategyError(ValueError):
    """A strategy cannot be read or has mistakes. The message shows each in its source line."""


class Strategy:
    """A strategy that has been read and checked.

    A pickle holds the files that it was read from, weights included, so it opens anywhere.

    Args:
        source: A file's path; or else a shipped strategy's name, such as "learner"; or else, if it
            has a `{`, a `"` or a line break, the strategy's text.
        parameters: Other values for its parameters, as the command's `--set` gives them.

    Raises:
        StrategyError: It cannot be read, or has mistakes.
    """

    def __init__(
        self,
        source: str | os.PathLike[str],
        parameters: Mapping[str, float] | None = None,
    ) -> None:
        self._parameters = _pairs(parameters)
        if isinstance(source, str) and _is_text(source):
            self._native = native.Strategy.from_text(source, self._parameters)
        elif isinstance(source, str | os.PathLike):
            self._native = native.Strategy.open(os.fspath(source), self._parameters)
        else:
            raise TypeError(
                f"a strategy is a name, a path or text, not {type(source).__name__}"
            )

    @classmethod
    def from_text(
        cls, text: str, parameters: Mapping[str, float] | None = None
    ) -> "Strategy":
        """Reads a strategy's text. The paths in it start from the current folder."""
        strategy = cls.__new__(cls)
        strategy._parameters = _pairs(parameters)
        strategy._native = native.Strategy.from_text(text, strategy._parameters)
        return strategy

    @staticmethod
    def shipped() -> list[str]:
        """The names of the strategies that come with augur."""
        return native.shipped_strategies()

    @property
    def name(self) -> str:
        """The name or path that it was opened by."""
        return self._native.name()

    @property
    def text(self) -> str:
        """Its text, without that of its imports."""
        return self._native.text()

    def warnings(self) -> list[str]:
        """What `augur check` says of it, each with its source line."""
        return self._native.warnings()

    def __repr__(self) -> str:
        return f"Strategy({self.name!r})"

    def __deepcopy__(self, memo: object) -> "Strategy":
        # It never changes, and a copy would have to be compiled again.
        return self

    def __getstate__(self) -> tuple[Any, ...]:
        return self.name, self._native.save(), self._parameters

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        name, files, self._parameters = state
        self._native = native.Strategy.restore(name, files, self._parameters)


def _is_text(source: str) -> bool:
    return any(mark in source for mark in '{"\n') and not os.path.isfile(source)


def _pairs(parameters: Mapping[str, float] | None) -> list[tuple[str, float]]:
    most = sys.float_info.max
    given = (parameters or {}).items()
    return [(name, real(name, value, -most, most)) for name, value in given]
