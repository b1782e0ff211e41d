"""What loading a chart, or preparing one release, may still cost."""

from __future__ import annotations

from collections.abc import Mapping

from pykustomize import limits
from pykustomize.errors import LimitError


class Allowance:
    """A limit that is used up bit by bit. `excess` is the message for going past it."""

    __slots__ = ("_excess", "_file", "_left")

    def __init__(self, limit: int, excess: str, file: str | None = None) -> None:
        self._left = limit
        self._excess = excess
        self._file = file

    def spend(self, amount: int) -> None:
        self._left -= amount
        if self._left < 0:
            raise LimitError(self._excess, self._file)


class ChartSize:
    """A chart's files and bytes, with archives unpacked, links followed and aliases counted."""

    __slots__ = ("entries", "length")

    def __init__(self, label: str) -> None:
        past = "the chart, with its subcharts, is past the limit of"
        self.entries = Allowance(limits.CHART_FILES, f"{past} {limits.CHART_FILES:,} files", label)
        mebibytes = limits.CHART_BYTES // limits.MIB
        self.length = Allowance(limits.CHART_BYTES, f"{past} {mebibytes} MiB", label)

    def add(self, contents: Mapping[str, bytes]) -> None:
        self.entries.spend(len(contents))
        self.length.spend(sum(map(len, contents.values())))
