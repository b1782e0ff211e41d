"""A release that has been rendered, for those who look for mistakes in its values."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, takewhile
from typing import Any, NamedTuple

from pykustomize import yaml
from pykustomize.base.lazy import lazy
from pykustomize.base.places import Place
from pykustomize.base.trees import KeyPath, walk
from pykustomize.errors import DownloadError
from pykustomize.go.template import Chance
from pykustomize.helm.chart import Chart
from pykustomize.helm.manifests import Manifest
from pykustomize.helm.release import Rendering, render
from pykustomize.helm.settings import ValueSettings, ignore_warning
from pykustomize.helm.spec import ReleaseSpec
from pykustomize.helm.templates import LineSource, Trace
from pykustomize.helm.values import Table


def entries_in(node: Any, above: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    """Like `walk`, without the node itself."""
    return islice(walk(node, above), 1, None)


def charts_in(chart: Chart, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Chart]]:
    """Yield each chart, enabled or not, with the path of its values. Subcharts come first."""
    dependencies = chart.metadata["Dependencies"] or ()
    for subchart in chart.subcharts:
        names = [d["Alias"] or d["Name"] for d in dependencies if d["Name"] == subchart.name]
        for name in dict.fromkeys(names or [subchart.name]):
            yield from charts_in(subchart, (*path, name))
    yield path, chart


class PrintedObject(NamedTuple):
    """One document of a release's output."""

    manifest: Manifest
    document: yaml.Document

    @property
    def body(self) -> Any:
        return self.document.value

    @property
    def name(self) -> str:
        return f"{yaml.text_at(self.body, 'kind')} {yaml.text_at(self.body, 'metadata', 'name')}"

    def sources_of(
        self, path: KeyPath, trace: Trace, wanted: Callable[[str], bool]
    ) -> list[LineSource]:
        """Return the source of a field's `wanted` lines or, if there are none, of them all."""
        text = self.manifest.text
        first = yaml.locate(text, path, self.document.line) or self.document.line
        lines = dict(enumerate(block_at(text, first), first))
        numbers = [number for number, line in lines.items() if wanted(line)] or list(lines)
        sources = dict(enumerate(trace.get(self.manifest.name, ()), 1))
        unknown = LineSource(self.manifest.template, 1, (), False)
        return [sources.get(self.manifest.line_in_output(number), unknown) for number in numbers]


def objects_of(rendering: Rendering) -> list[PrintedObject]:
    """Return what the templates printed, and so nothing of the `crds` folder."""
    manifests = (manifest for manifest in rendering.manifests if not manifest.is_crd_file)
    return [
        PrintedObject(m, d) for m in manifests for d in m.documents if isinstance(d.value, dict)
    ]


def block_at(text: str, line: int) -> list[str]:
    """Return a line of YAML, and those after it that are indented below it."""
    first, *rest = text.split("\n")[line - 1 :] or [""]
    column = len(first) - len(first.lstrip(" "))
    return [first, *takewhile(lambda each: each[: column + 1].strip() in ("", "#"), rest)]


class LayerEntries(NamedTuple):
    """One source of values, with each of its entries by its path from the top chart."""

    entries: dict[KeyPath, Any]
    place: Place

    def place_of(self, path: KeyPath) -> Place:
        return self.place.child(*path)


class FinishedRelease(ValueSettings):
    def __init__(self, spec: ReleaseSpec, chart: Chart, rendering: Rendering) -> None:
        super().__init__(spec, chart)
        self.rendering = rendering
        self.subject = f"release {rendering.release_name}"

    @lazy
    def user_layers(self) -> list[LayerEntries]:
        """What the user wrote, the weakest first."""
        return [LayerEntries(dict(entries_in(values)), place) for values, place in self.layers]

    @lazy
    def default_layers(self) -> list[LayerEntries]:
        """The values.yaml of each chart, the weakest first."""
        return [
            LayerEntries(dict(entries_in(chart.values, path)), Place(chart.values_file))
            for path, chart in charts_in(self.chart)
        ]

    @lazy
    def final_values(self) -> dict[KeyPath, Any]:
        """`.Values`, by path."""
        return dict(entries_in(self.rendering.values))

    def has_text(self, text: str) -> bool:
        """Whether someone wrote this text: in a template, a chart's file, or a value."""
        sought, charts = text.encode(), [chart for _, chart in charts_in(self.chart)]
        files = (data for each in charts for data in (each.templates | each.files).values())
        values = (value for value in self.final_values.values() if isinstance(value, str))
        return any(text in value for value in values) or any(sought in data for data in files)

    def render_again(
        self, values: Table, chance: Chance | None = None, trace: Trace | None = None
    ) -> Rendering:
        """Render with these in place of `user_values`. A schema with remote parts is skipped."""
        options = self.spec.options._replace(name=self.rendering.release_name, name_template="")
        run = partial(render, self.chart, [values], chance=chance, trace=trace, dialect=yaml.CONFIG)
        try:
            return run(options, _no_download, ignore_warning)
        except DownloadError:
            return run(options._replace(skip_schema_validation=True), _no_download, ignore_warning)


def _no_download(url: str) -> bytes:
    raise DownloadError(f"{url} is not fetched a second time")
