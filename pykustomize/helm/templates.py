"""Runs the templates of all the charts in a release, in Helm's order."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from pykustomize import limits
from pykustomize.budget import Budget
from pykustomize.helm.context import Values
from pykustomize.helm.functions import FUNCTIONS
from pykustomize.helm.instance import Instance
from pykustomize.template import Chance, Function, TemplateSet, from_bytes

_NO_VALUE = "<no value>"


class Rendered(NamedTuple):
    """What one template printed."""

    name: str
    """Helm's name for the template, such as `chart/charts/sub/templates/service.yaml`."""
    file: str
    """The template's file, as messages show it."""
    text: str

    @property
    def is_notes(self) -> bool:
        return self.name.endswith("NOTES.txt")


class LineSource(NamedTuple):
    """Where one line of a template's output comes from."""

    file: str
    line: int
    values: tuple[tuple[str | int, ...], ...]
    """The keys that the line printed, as paths from the top chart's values."""
    complete: bool
    """False if the line may also have printed values that could not be followed."""


Trace = dict[str, list[LineSource]]
"""For each `Rendered.name`, an entry for each item of `Rendered.text.split("\\n")`."""


class _Source:
    __slots__ = ("folder", "instance", "path")

    def __init__(self, instance: Instance, folder: str, path: str) -> None:
        self.instance = instance
        self.folder = folder
        self.path = path

    @property
    def file(self) -> str:
        return self.instance.chart.display(self.path)


def render_templates(
    root: Instance,
    contexts: Mapping[Instance, Values],
    chance: Chance | None = None,
    trace: Trace | None = None,
) -> list[tuple[str, str]]:
    """Return the output of each template that is no partial, ordered by name."""
    sources = {f"{source.folder}/{source.path}": source for source in _sources(root, root.name)}
    # Deepest first: the last definition of a name wins, so a parent overrides its subcharts.
    order = sorted(sources, key=lambda name: (name.count("/"), name), reverse=True)
    templates = _new_template_set(chance)
    for name in order:
        source = sources[name]
        templates.parse(name, from_bytes(source.instance.chart.templates[source.path]), source.file)

    outputs = {}
    length = _output_budget(limits.RENDERED_CHARACTERS, "characters", root)
    documents = _output_budget(limits.RENDERED_DOCUMENTS, "documents", root)
    for name in order:
        if not _is_partial(name):
            source = sources[name]
            context = contexts[source.instance]
            context["Template"] = Values(Name=name, BasePath=f"{source.folder}/templates")
            outputs[name] = templates.execute(name, context).replace(_NO_VALUE, "")
            length.spend(len(outputs[name]))
            documents.spend(outputs[name].count("\n---"))
    rendered = [Rendered(name, sources[name].file, outputs[name]) for name in sorted(outputs)]
    return [(each.file, each.text) for each in rendered if not each.is_notes]


def _output_budget(limit: int, unit: str, root: Instance) -> Budget:
    excess = f"the templates' output is past the limit of {limit:,} {unit}"
    return Budget(limit, excess, root.chart.label)


def _sources(instance: Instance, folder: str) -> Iterator[_Source]:
    for subchart in instance.subcharts:
        yield from _sources(subchart, f"{folder}/charts/{subchart.name}")
    for path in instance.chart.templates:
        if _is_partial(path) or not instance.chart.is_library:
            yield _Source(instance, folder, path)


def _is_partial(path: str) -> bool:
    return path.rpartition("/")[2].startswith("_")


def _new_template_set(chance: Chance | None) -> TemplateSet:
    def include(name: str, data: Any) -> str:
        return templates.execute(name, data)

    def tpl(source: str, data: Any) -> str:
        return templates.execute_source(source, data).replace(_NO_VALUE, "")

    own = {"include": Function(include, "string, any"), "tpl": Function(tpl, "string, any")}
    templates = TemplateSet(FUNCTIONS | own, chance)
    return templates
