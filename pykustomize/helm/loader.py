"""Makes a Chart from a folder or an archive."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from pykustomize import limits
from pykustomize.base.parses import ParseCache
from pykustomize.base.tuples import NamedTuple
from pykustomize.errors import ChartError, LimitError
from pykustomize.helm.chart import Chart, ChartSize
from pykustomize.helm.folder import ChartFolder
from pykustomize.helm.metadata import read_metadata
from pykustomize.helm.values import read_values
from pykustomize.sources.files.paths import display_path
from pykustomize.sources.files.view import Files
from pykustomize.sources.workspace import Workspace

if TYPE_CHECKING:
    from pykustomize.sources.charts.request import ChartRequest

# Parsed values and templates take far more memory than parsed resources of the same length.
_CACHE_WEIGHT = 4


class LocalChart(NamedTuple):
    """A folder or an archive, and the folder that no link in it may lead out of."""

    path: str
    link_boundary: str | None
    label: str = ""

    def load(self, workspace: Workspace) -> Chart:
        files, parses = workspace.files, workspace.parses
        # A chart that was copied into a Flux artifact goes by the folder that it came from.
        originals = workspace.copies.get(os.path.join(self.path, "Chart.yaml"))
        label = os.path.dirname(originals[0].name) if originals else self.label
        return load_chart(files, self.path, self.link_boundary, parses, label)


def stand_in_chart(request: ChartRequest, workspace: Workspace) -> LocalChart | None:
    """Return the folder or the archive that `--source` gives for a chart."""
    path = workspace.chart_stand_in(request)
    if path is None:
        return None
    return LocalChart(path, workspace.files.enclosing_repository(path) or os.path.dirname(path))


def load_chart(
    files: Files,
    path: str,
    link_boundary: str | None,
    parses: ParseCache | None = None,
    label: str = "",
) -> Chart:
    """Load a chart's folder or .tgz file. No link in it may lead out of `link_boundary`."""
    label = label or display_path(path)
    if not files.is_folder(path):
        return chart_from_archive(files.read_bytes(path), label, parses)
    reader = ChartFolder(files, path, link_boundary, ChartSize(label))
    contents = reader.read()
    ignored_values = None if "values.yaml" in contents else reader.read_top_file("values.yaml")
    return chart_from_files(contents, label, parses, ignored_values)


def chart_from_archive(data: bytes, label: str, parses: ParseCache | None = None) -> Chart:
    return chart_from_files(_unpack(data, label, ChartSize(label)), label, parses)


def chart_from_files(
    contents: Mapping[str, bytes],
    label: str,
    parses: ParseCache | None = None,
    ignored_values: bytes | None = None,
) -> Chart:
    """`ignored_values` is a values.yaml that .helmignore lists, which kustomize reads anyway."""

    def assemble() -> Chart:
        size = ChartSize(label)
        size.add(contents)
        chart = _assemble(contents, label, size)
        if ignored_values is not None:
            chart.values_data = ignored_values
        return chart

    if parses is None:
        return assemble()
    key = "chart", label, ignored_values, *contents.items()
    return parses.get(key, _CACHE_WEIGHT * sum(map(len, contents.values())), assemble)


def _unpack(data: bytes, file: str, size: ChartSize) -> dict[str, bytes]:
    from pykustomize.sources.charts.archive import read_archive

    contents = read_archive(data, file, size.length.spend)
    size.entries.spend(len(contents))
    return contents


def _assemble(contents: Mapping[str, bytes], label: str, size: ChartSize, depth: int = 0) -> Chart:
    if depth > limits.CHART_DEPTH:
        raise LimitError(f"the chart is nested past the limit of {limits.CHART_DEPTH}", label)
    chart = Chart(label, *read_metadata(contents, label))
    unlisted = {"Chart.yaml", "Chart.lock", "values.yaml", "values.schema.json"}
    if chart.metadata["APIVersion"] != "v1":
        unlisted |= {"requirements.yaml", "requirements.lock"}
    subcharts: dict[str, dict[str, bytes]] = {}
    for path, data in contents.items():
        if path.startswith("templates/"):
            chart.templates[path] = data
        elif path.startswith("charts/") and not path.endswith(".prov"):
            name, _, inner_path = path.removeprefix("charts/").partition("/")
            if not name.startswith(("_", ".")):
                subcharts.setdefault(name, {})[inner_path] = data
        elif path not in unlisted:
            chart.files[path] = data

    chart.schema = contents.get("values.schema.json")
    chart.values_data = contents.get("values.yaml")
    if chart.values_data is not None:
        chart.values = read_values(chart.values_data, chart.values_file)
        chart.default_files = [(chart.values_file, chart.values_data)]
    for name, inner in subcharts.items():
        inner_label = chart.display(f"charts/{name}")
        if name.endswith(".tgz"):
            if "" not in inner:
                raise ChartError("is named like an archive but is a folder", inner_label)
            inner = _unpack(inner[""], inner_label, size)
        chart.subcharts.append(_assemble(inner, inner_label, size, depth + 1))
    return chart
