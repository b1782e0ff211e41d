"""A chart's place in one release."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pykustomize.helm.chart import Chart


class Instance:
    """One use of a chart: a subchart with two aliases is two instances.

    It starts as a mirror of the chart. Resolving dependencies then renames and removes its
    `subcharts` and `dependencies`, and adds imported values to its `defaults`.
    """

    __slots__ = ("chart", "defaults", "dependencies", "name", "subcharts")

    def __init__(self, chart: Chart, alias: str = "") -> None:
        self.chart = chart
        self.name = alias or chart.name
        self.defaults = chart.values
        self.subcharts = [Instance(subchart) for subchart in chart.subcharts]
        declared = chart.metadata["Dependencies"]
        self.dependencies: list[dict[str, Any]] | None = declared and list(map(dict, declared))

    def walk(self) -> Iterator[Instance]:
        yield self
        for subchart in self.subcharts:
            yield from subchart.walk()

    def folders(self, above: str = "") -> Iterator[tuple[str, Instance]]:
        """Like `walk`, with Helm's path for each, such as `chart/charts/alias`."""
        folder = above + self.name
        yield folder, self
        for subchart in self.subcharts:
            yield from subchart.folders(f"{folder}/charts/")
