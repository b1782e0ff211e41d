"""A chart as it was loaded, which rendering never changes, and its place in one release."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from typing import Any

from pykustomize import limits
from pykustomize.limits import Budget


class Chart:
    """A chart and the charts in its `charts/` folder.

    `metadata` is Chart.yaml under the field names that templates use, and `lock` is Chart.lock in
    the same form. `templates` and `files` go by "/"-separated path within the chart. `label` is
    the chart's folder as messages show it. `values_data` is values.yaml, even where .helmignore
    keeps it out of `values`. `compiled` keeps what one render parsed, such as templates and the
    schema, for the next.
    """

    __slots__ = (
        "compiled",
        "default_files",
        "files",
        "label",
        "lock",
        "metadata",
        "real_names",
        "schema",
        "subcharts",
        "templates",
        "values",
        "values_data",
    )

    def __init__(self, label: str, metadata: dict[str, Any], lock: dict[str, Any] | None) -> None:
        self.label = label
        self.real_names: dict[str, str] = {}
        """How messages show the files that were copied into the chart from elsewhere."""
        self.metadata = metadata
        self.lock = lock
        self.values: dict[str, Any] = {}
        self.default_files: list[tuple[str, bytes]] = []
        """The name and the content of each file that `values` was read from."""
        self.values_data: bytes | None = None
        self.schema: bytes | None = None
        self.templates: dict[str, bytes] = {}
        self.files: dict[str, bytes] = {}
        self.subcharts: list[Chart] = []
        self.compiled: dict[Hashable, Any] = {}

    @property
    def name(self) -> str:
        return str(self.metadata["Name"])

    @property
    def version(self) -> str:
        return str(self.metadata["Version"])

    @property
    def is_library(self) -> bool:
        return bool(self.metadata["Type"] == "library")

    @property
    def crds(self) -> dict[str, bytes]:
        return {
            path: data
            for path, data in self.files.items()
            if path.startswith("crds/") and path.lower().endswith((".yaml", ".yml", ".json"))
        }

    @property
    def lock_file(self) -> str:
        return "requirements.lock" if self.metadata["APIVersion"] == "v1" else "Chart.lock"

    @property
    def values_file(self) -> str:
        return self.display("values.yaml")

    def display(self, path: str) -> str:
        """Return the path of one of the chart's files as messages show it."""
        return self.real_names.get(path) or f"{self.label}/{path}"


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
