"""How large a chart may be, with all its subcharts."""

from __future__ import annotations

from collections.abc import Mapping

from pykustomize import limits
from pykustomize.limits import Budget


class ChartSize:
    """A chart's files and bytes, with archives unpacked, links followed and aliases counted."""

    __slots__ = ("entries", "length")

    def __init__(self, label: str) -> None:
        past = "the chart, with its subcharts, is past the limit of"
        self.entries = Budget(limits.CHART_FILES, f"{past} {limits.CHART_FILES:,} files", label)
        mebibytes = limits.CHART_BYTES // limits.MIB
        self.length = Budget(limits.CHART_BYTES, f"{past} {mebibytes} MiB", label)

    def add(self, contents: Mapping[str, bytes]) -> None:
        self.entries.spend(len(contents))
        self.length.spend(sum(map(len, contents.values())))
