"""The one way in which work is counted against a limit."""

from __future__ import annotations

from pykustomize.errors import LimitError


class Budget:
    """A limit that is used up bit by bit. `excess` is the message for going past it."""

    __slots__ = ("_excess", "_file", "left")

    def __init__(self, limit: int, excess: str, file: str | None = None) -> None:
        self.left = limit
        self._excess = excess
        self._file = file

    def spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise LimitError(self._excess, self._file)
