"""Merges `valuesInline` with a values file. kustomize does this itself, before Helm sees either.

It alters values on the way: it reads one document of the file as a resource (`no` stays text),
loses entries that are aliases, and uses up nulls. We do that only under the `upstream` policy.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from pykustomize import yaml
from pykustomize.base.field_paths import spelled
from pykustomize.base.parses import ParseCache
from pykustomize.base.places import Place
from pykustomize.base.records import warn_of_odd_spaces
from pykustomize.errors import InputError
from pykustomize.kube.fields import Tree
from pykustomize.kube.merge import merge_trees
from pykustomize.kustomize.generators.chart_entry import HelmChart
from pykustomize.yaml.nodes import ALIAS, MAPPING, Node, parse
from pykustomize.yaml.reader import normalize

_Keys = tuple[str, ...]

_ALIAS = r"\*([\w-]+)"
_ANCHOR = r"&([\w-]+)"
_ADVICE = "put the values in a file under additionalValuesFiles, where aliases work"


def merged_as_written(entry: HelmChart, in_file: Tree) -> Tree:
    """Merge with the values of a `valuesFile`, as Helm reads them. Nulls are left for Helm."""
    merged = _merged(entry, in_file, entry.values_inline)
    _keep_nulls(in_file if entry.values_merge == "merge" else entry.values_inline, merged)
    return merged


def merged_with_defaults(entry: HelmChart, defaults: Tree, data: bytes, parses: ParseCache) -> Tree:
    """Merge with the chart's own values.yaml, which is `data`. A null there is no wish to remove.

    Its keys without a value are left out, as by kustomize, and by Helm among a chart's defaults.
    """
    if entry.values_merge == "merge":
        return _merged(entry, defaults, entry.values_inline)
    if _has_null(defaults):
        spelled = parses.get(("spelled values", data), len(data), lambda: _spelled(data))
        defaults = _without_bare_keys(defaults, spelled)
    return merged_as_written(entry, defaults)


def merged_as_kustomize_does(
    entry: HelmChart, data: bytes, file: str, parses: ParseCache, warn: Callable[[str], None]
) -> Tree:
    in_file, nodes = parses.get(("merged values", data), len(data), lambda: _parse(data, file))
    if entry.values_file:
        warn_of_odd_spaces([(in_file, Place(file, yaml.decode(data, file)))], warn)
    inline = entry.values_inline
    unexpanded = _Unexpanded(entry, file, warn)
    if nodes is not None:
        in_file, inline = yaml.copy_tree(in_file), yaml.copy_tree(inline)
        unexpanded.take_out(nodes, in_file, inline, ())
    merged = _merged(entry, in_file, inline)
    unexpanded.put_back(merged)
    return merged


def _merged(entry: HelmChart, in_file: Tree, inline: Tree) -> Tree:
    base, over = (inline, in_file) if entry.values_merge == "merge" else (in_file, inline)
    with entry.inline_place:
        return yaml.to_plain(merge_trees(base, over)) or {}


def _keep_nulls(winner: Tree, merged: Tree) -> None:
    for key, value in winner.items():
        if value is None:
            merged[key] = None
        elif type(value) is dict and type(merged.get(key)) is dict:
            _keep_nulls(value, merged[key])


def _has_null(values: Tree) -> bool:
    return any(each is None or (type(each) is dict and _has_null(each)) for each in values.values())


def _spelled(data: bytes) -> Any:
    """Read values so that `key:` differs from `key: null`, or not at all if only Helm can."""
    try:
        return yaml.read(yaml.decode(data, ""), yaml.KYAML, None, yaml.last_wins)
    except InputError:
        return None


def _without_bare_keys(values: Any, spelled: Any) -> Any:
    if type(values) is not dict or type(spelled) is not dict:
        return values
    return {
        key: _without_bare_keys(value, spelled.get(key))
        for key, value in values.items()
        if value is not None or spelled.get(key) != yaml.EMPTY
    }


def _parse(data: bytes, file: str) -> tuple[Tree, Node | None]:
    """Return the file's values and, if it may have aliases, its nodes too."""
    text = yaml.decode(data, file)
    values = yaml.read(text, yaml.KYAML, file, yaml.last_wins)
    if yaml.is_null(values):
        values = {}
    if type(values) is not dict:
        raise InputError("values must be a mapping", file)
    return values, parse(normalize(text, file)) if _may_have_aliases(text) else None


def _may_have_aliases(text: str) -> bool:
    """Only the slow parser tells where they are, and charts often show them in comments."""
    if "<<:" not in text and ("&" not in text or "*" not in text):
        return False
    text = "\n".join(line for line in text.split("\n") if not line.lstrip().startswith("#"))
    return "<<:" in text or not set(re.findall(_ANCHOR, text)).isdisjoint(re.findall(_ALIAS, text))


class _Unexpanded:
    """The entries that the reader expanded, and that kustomize's merge does not see."""

    def __init__(self, entry: HelmChart, file: str, warn: Callable[[str], None]) -> None:
        self._entry = entry
        self._file = file
        self._warn = warn
        self._surviving: list[tuple[_Keys, Tree]] = []

    def take_out(self, node: Node, values: Tree, inline: Tree, path: _Keys) -> None:
        written = {key.text: child for key, child in node.entries()}
        inherited = {key: values.pop(key) for key in list(values) if key not in written}
        for key, child in written.items():
            if child.kind == ALIAS:
                self._lose((*path, key), child.row + 1, values, inline)
            elif key == "<<":
                self._surviving.append((path, inherited))
            elif child.kind == MAPPING and type(values.get(key)) is dict:
                inner = inline[key] if type(inline.get(key)) is dict else {}
                self.take_out(child, values[key], inner, (*path, key))

    def _lose(self, path: _Keys, line: int, values: Tree, inline: Tree) -> None:
        key, place = path[-1], self._entry.inline_place.child(*path)
        alias = f"the alias at {self._file}:{line}"
        values.pop(key, None)
        if inline.get(key) is not None and self._entry.values_merge == "merge":
            raise place.error(f"{spelled(path)} cannot be merged with {alias}; {_ADVICE}")
        if key in inline:
            del inline[key]
            self._warn(f"{place}: {spelled(path)} is ignored, because of {alias}; {_ADVICE}")
        elif self._entry.values_file:
            # What the chart's own file loses, Helm fills in again.
            self._warn(f"{self._file}:{line}: valuesInline makes this alias be dropped; {_ADVICE}")

    def put_back(self, merged: Tree) -> None:
        """A `<<` that holds a list or a mapping passes through the merge, and acts after it."""
        for path, inherited in self._surviving:
            table = merged
            for key in path:
                table = table[key] if type(table.get(key)) is dict else {}
            for key, value in inherited.items():
                table.setdefault(key, yaml.to_plain(value))
