"""Which keys of its values a chart can read, with any of its features on or off."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import reduce

from pykustomize.base.trees import KeyPath
from pykustomize.commands.check.values.shapes import (
    ANY,
    UNKNOWN,
    Collection,
    Key,
    Shapes,
    only,
    reachable,
    use_whole,
)
from pykustomize.commands.check.values.walking import Walker
from pykustomize.errors import BuildError
from pykustomize.go.template import from_bytes
from pykustomize.go.template.parser import Template
from pykustomize.helm import Chart
from pykustomize.helm.dependencies import conditions_of, import_paths
from pykustomize.helm.finished import FinishedRelease, LayerEntries, charts_in
from pykustomize.helm.templates import in_running_order, is_partial, parsed_templates, parsed_text

_Texts = list[tuple[KeyPath, str]]
"""The keys and values that `tpl` could run, each with its path."""

_PRINTS_RELEASE_FIELD = r"\{\{-?\s*\$?\.Release\.\w+\s*-?\}\}"


def keys_read(release: FinishedRelease) -> Key | None:
    """Return the top of the values with all that is read below it, or None if that is not known.

    What a chart can read is learnt once, for all its releases. Templates among the user's values
    can only add to it, so they are followed only if some key of the user's is still unread.
    """
    chart = release.chart
    if keys_read not in chart.compiled:
        chart.compiled[keys_read] = _read(chart, _texts_that_read(release.default_layers))
    top: Key | None = chart.compiled[keys_read]
    users_texts = _texts_that_read(release.user_layers)
    users_keys = (path for layer in release.user_layers for path in layer.entries)
    if top is None or not users_texts or all(map(top.is_read_at, users_keys)):
        return top
    return _read(chart, _texts_that_read(release.default_layers) + users_texts)


def _read(chart: Chart, texts_in_values: _Texts) -> Key | None:
    try:
        return _Reading(chart, texts_in_values).run()
    except (BuildError, RecursionError):
        # Helm never parses a subchart that is off, and never takes every branch.
        return None


def _texts_that_read(layers: list[LayerEntries]) -> _Texts:
    """The commonest template in values, such as `{{ .Release.Name }}-db`, reads none of them."""
    return [
        (path, text)
        for layer in layers
        for path, value in layer.entries.items()
        for text in (path[-1], value)
        if isinstance(text, str) and "{{" in text
        if "{{" in re.sub(_PRINTS_RELEASE_FIELD, "", text)
    ]


class _Files(Collection):
    """`.Files`, and whatever its methods return."""

    def __init__(self, chart: Chart) -> None:
        super().__init__()
        self.texts = [from_bytes(data) for data in chart.files.values() if b"{{" in data]

    def own(self, name: str) -> list[Shapes]:
        return [only(self)]


class _Reading:
    def __init__(self, chart: Chart, texts_in_values: _Texts) -> None:
        self._top = Key()
        self._charts = dict(charts_in(chart))
        self._contexts: dict[KeyPath, Collection] = {}
        self._named: dict[str, Template] = {}
        self._parsed: dict[str, Template | None] = {}
        self._texts_in_values = texts_in_values

    def run(self) -> Key:
        outermost: dict[str, tuple[Template, Collection]] = {}
        for path, chart in self._charts.items():
            folder = "/charts/".join((self._charts[()].name, *path))
            context = self._contexts[path] = self._context(path, chart, folder)
            self._read_dependencies(path, chart)
            for file, parsed in parsed_templates(chart).items():
                self._named |= parsed.defined | {f"{folder}/{file}": parsed.main}
                if not is_partial(file):
                    outermost[f"{folder}/{file}"] = parsed.main, context
        roots = [*self._contexts.values(), *map(self._key_at, self._charts)]
        walker = Walker(self._named, self._templates_in, roots)
        # The order counts, since a template may move values for those that run after it.
        for name in in_running_order(outermost):
            template, context = outermost[name]
            use_whole(walker.output_of(template, only(context)))
        return self._top

    def _key_at(self, path: Iterable[str]) -> Key:
        return reduce(Key.child, path, self._top)

    def _context(self, path: tuple[str, ...], chart: Chart, folder: str) -> Collection:
        values = self._key_at(path)
        values.is_chart_root = True
        for depth in range(len(path)):
            values.add("global", only(self._key_at((*path[:depth], "global"))))
        below = {str(p[-1]): only(each) for p, each in self._contexts.items() if p[:-1] == path}
        fields: dict[str, Collection] = {
            "Values": values,
            "Files": _Files(chart),
            "Subcharts": Collection(below.items()),
            "Chart": Collection([("Name", only(folder.rpartition("/")[2]))]),
            "Template": Collection([("BasePath", only(f"{folder}/templates")), ("Name", UNKNOWN)]),
        }
        return Collection((name, only(field)) for name, field in fields.items())

    def _read_dependencies(self, path: tuple[str, ...], chart: Chart) -> None:
        for dependency in chart.metadata["Dependencies"] or ():
            for condition in conditions_of(dependency):
                self._key_at((*path, *condition.split(".")))
            for tag in dependency["Tags"] or ():
                self._key_at(("tags", tag))
            name = dependency["Alias"] or dependency["Name"]
            for entry in import_paths(dependency):
                use_whole(only(self._key_at((*path, name, *entry["child"].split(".")))))

    def _templates_in(self, value: Shapes) -> Iterator[Template]:
        for text in sorted(set(self._texts_in(value))):
            if text not in self._parsed:
                self._parsed[text] = self._parse(text)
            if template := self._parsed[text]:
                yield template

    def _texts_in(self, value: Shapes) -> Iterator[str]:
        """Text that was put together in a way that we did not follow may be any of the values."""
        for shape in value:
            if isinstance(shape, str) and ANY in shape:
                yield from (text for _, text in self._texts_in_values)
            if isinstance(shape, str) and "{{" in shape:
                yield shape
        for each in reachable(value, stop=lambda each: False):
            if isinstance(each, _Files):
                yield from each.texts
            elif isinstance(each, Key):
                yield from (text for path, text in self._texts_in_values if _holds(each, path))

    def _parse(self, text: str) -> Template | None:
        try:
            parsed = parsed_text(text)
        except BuildError:
            return None  # It is for another program, as the {{label}} of a dashboard is.
        for name, template in parsed.defined.items():
            self._named.setdefault(name, template)
        return parsed.main


def _holds(key: Key, path: KeyPath) -> bool:
    pairs = zip(key.path, path, strict=False)
    return len(path) >= len(key.path) and all(name in (ANY, str(step)) for name, step in pairs)
