"""A release that has been rendered, for those who look for mistakes in its values."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from pykustomize import yaml
from pykustomize.helm.chart import Chart
from pykustomize.helm.manifests import Manifest
from pykustomize.helm.release import Rendering, render
from pykustomize.helm.spec import ReleaseSpec, WrittenValues
from pykustomize.helm.templates import LineSource, Trace
from pykustomize.helm.values import Table
from pykustomize.lazy import lazy
from pykustomize.records import Place
from pykustomize.template import Chance

Path = tuple[str | int, ...]


def entries_in(node: Any, above: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Yield each entry of a mapping or a list at any depth, after the one that holds it."""
    if isinstance(node, dict | list):
        for step, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield (*above, step), child
            yield from entries_in(child, (*above, step))


def charts_in(chart: Chart, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Chart]]:
    """Yield each chart, enabled or not, with the path of its values. Subcharts come first."""
    dependencies = chart.metadata["Dependencies"] or ()
    for subchart in chart.subcharts:
        names = [d["Alias"] or d["Name"] for d in dependencies if d["Name"] == subchart.name]
        for name in dict.fromkeys(names or [subchart.name]):
            yield from charts_in(subchart, (*path, name))
    yield path, chart


def source_of(trace: Trace, manifest: Manifest, document: yaml.Document, path: Path) -> LineSource:
    """Return where a field of the output comes from."""
    line = yaml.locate(manifest.text, path, document.line) or document.line
    sources = trace.get(manifest.name, [])[: manifest.line_in_output(line)]
    return sources[-1] if sources else LineSource(manifest.template, 1, (), False)


class Layer(NamedTuple):
    """One source of values, by their paths from the top chart. `place` is that of `root`."""

    entries: dict[Path, Any]
    place: Place
    root: Path = ()

    def place_of(self, path: Path) -> Place:
        return self.place.child(*path[len(self.root) :])


class FinishedRelease:
    def __init__(self, spec: ReleaseSpec, chart: Chart, rendering: Rendering) -> None:
        self.spec = spec
        self.chart = chart
        self.rendering = rendering
        self.subject = f"release {rendering.release_name}"

    @lazy
    def written(self) -> list[WrittenValues]:
        return [each for layer in self.spec.layers for each in layer.written(self.chart)]

    @lazy
    def user_layers(self) -> list[Layer]:
        """What the user wrote, the weakest first."""
        return [Layer(dict(entries_in(values)), place) for values, place in self.written]

    @lazy
    def default_layers(self) -> list[Layer]:
        """The values.yaml of each chart, the weakest first."""
        return [
            Layer(dict(entries_in(chart.values, path)), _place_of_defaults(chart), path)
            for path, chart in charts_in(self.chart)
        ]

    @lazy
    def user_values(self) -> Table:
        return self.spec.user_values(self.chart, _ignore)

    @lazy
    def final_values(self) -> dict[Path, Any]:
        """`.Values`, by path."""
        return dict(entries_in(self.rendering.values))

    def render_again(
        self, values: Table, chance: Chance | None = None, trace: Trace | None = None
    ) -> Rendering:
        """Render with these in place of `user_values`. Nothing is fetched, and nothing said."""
        options = self.spec.options._replace(
            name=self.rendering.release_name, name_template="", skip_schema_validation=True
        )
        return render(
            self.chart,
            [values],
            options,
            lambda url: b"",
            _ignore,
            chance=chance,
            trace=trace,
            dialect=yaml.CONFIG,
        )


def _place_of_defaults(chart: Chart) -> Place:
    return Place(chart.values_file, (chart.values_data or b"").decode(errors="replace"))


def _ignore(warning: str) -> None:
    """The first render has given the warnings."""
