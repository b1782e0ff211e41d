"""Runs the templates of all the charts in a release, in Helm's order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from pykustomize import limits
from pykustomize.base.trees import KeyPath
from pykustomize.base.tuples import NamedTuple
from pykustomize.go.template import Chance, Function, TemplateSet, from_bytes
from pykustomize.go.template.parser import ParsedTemplate
from pykustomize.go.template.templates import ACTIVE_SET, ParsedStrings
from pykustomize.helm.chart import Chart, Instance
from pykustomize.helm.context import Values
from pykustomize.helm.functions import FUNCTIONS
from pykustomize.limits import Budget

if TYPE_CHECKING:
    from pykustomize.helm.tracing import TracingSet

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
    values: tuple[KeyPath, ...]
    """The keys that the line printed, as paths from the top chart's values.

    A key also stands for all that lies below it, as when a list is printed on one line. Each line
    of a string that `toYaml` wrote has the keys of the whole string.
    """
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
) -> list[Rendered]:
    """Return the output of each template that is no partial, ordered by name."""
    sources = {f"{source.folder}/{source.path}": source for source in _sources(root, root.name)}
    order = in_running_order(sources)
    tracer = None if trace is None else _new_tracer(root, contexts, chance, trace)
    templates = tracer or TemplateSet(_FUNCTIONS, chance, _strings_of(root.chart, TemplateSet))
    for name in order:
        _add_file(templates, name, sources[name].instance.chart, sources[name].path)

    outputs = {}
    length = _output_budget(limits.RENDERED_CHARACTERS, "characters", root)
    documents = _output_budget(limits.RENDERED_DOCUMENTS, "documents", root)
    for name in order:
        if not is_partial(name):
            source = sources[name]
            context = contexts[source.instance]
            context["Template"] = Values(Name=name, BasePath=f"{source.folder}/templates")
            outputs[name] = templates.execute(name, context).replace(_NO_VALUE, "")
            length.spend(len(outputs[name]))
            documents.spend(outputs[name].count("\n---"))
            if tracer and trace is not None:
                trace[name] = _line_sources(tracer, source.file)
    return [Rendered(name, sources[name].file, outputs[name]) for name in sorted(outputs)]


def in_running_order(names: Iterable[str]) -> list[str]:
    """Deepest first: the last definition of a name wins, so a parent overrides its subcharts."""
    return sorted(names, key=lambda name: (name.count("/"), name), reverse=True)


def _new_tracer(
    root: Instance, contexts: Mapping[Instance, Values], chance: Chance | None, trace: Trace
) -> TracingSet:
    from pykustomize.helm.tracing import BranchSet, BranchTrace, TracingSet

    if isinstance(trace, BranchTrace):
        tracer: TracingSet = BranchSet(
            _FUNCTIONS, chance, _strings_of(root.chart, BranchSet), trace
        )
    else:
        tracer = TracingSet(_FUNCTIONS, chance, _strings_of(root.chart, TracingSet))
    tracer.add_values(root, contexts)
    return tracer


def _line_sources(tracer: TracingSet, file: str) -> list[LineSource]:
    start = file, 1
    return [
        LineSource(*(line.place or start), line.keys, line.complete) for line in tracer.last_lines()
    ]


def _strings_of(chart: Chart, kind: type[TemplateSet]) -> ParsedStrings:
    strings: ParsedStrings = chart.compiled.setdefault((kind.__name__, "tpl"), ParsedStrings())
    return strings


def parsed_templates(chart: Chart) -> dict[str, ParsedTemplate]:
    """Return the chart's own templates by path, but none that Helm would leave unread."""
    templates = TemplateSet(_FUNCTIONS)
    return {path: _add_file(templates, path, chart, path) for path in _paths(chart)}


def parsed_text(text: str) -> ParsedTemplate:
    """Parse a text as `tpl` does."""
    return TemplateSet(_FUNCTIONS).parse("tpl", text)


def _add_file(templates: TemplateSet, name: str, chart: Chart, path: str) -> ParsedTemplate:
    """Add one of a chart's templates to a set. It is parsed once, and then kept with the chart."""
    key = type(templates).__name__, path
    parsed: ParsedTemplate | None = chart.compiled.get(key)
    if parsed:
        templates.reuse(name, parsed)
    else:
        parsed = templates.parse(name, from_bytes(chart.templates[path]), chart.display(path))
        chart.compiled[key] = parsed
    return parsed


def _output_budget(limit: int, unit: str, root: Instance) -> Budget:
    excess = f"the templates' output is past the limit of {limit:,} {unit}"
    return Budget(limit, excess, root.chart.label)


def _sources(instance: Instance, folder: str) -> Iterator[_Source]:
    for subchart in instance.subcharts:
        yield from _sources(subchart, f"{folder}/charts/{subchart.name}")
    for path in _paths(instance.chart):
        yield _Source(instance, folder, path)


def _paths(chart: Chart) -> Iterable[str]:
    return filter(is_partial, chart.templates) if chart.is_library else chart.templates


def is_partial(path: str) -> bool:
    return path.rpartition("/")[2].startswith("_")


def _include(name: str, data: Any) -> str:
    return ACTIVE_SET.get().execute(name, data)


def _tpl(source: str, data: Any) -> str:
    return ACTIVE_SET.get().execute_source(source, data).replace(_NO_VALUE, "")


_FUNCTIONS = FUNCTIONS | {
    "include": Function(_include, "string, any"),
    "tpl": Function(_tpl, "string, any"),
}
