"""The `.` of a template: `.Values`, `.Chart`, `.Release` and the other built-in objects."""

from __future__ import annotations

from typing import Any, ClassVar, Self

from pykustomize.helm.capabilities import Capabilities
from pykustomize.helm.files import ChartFiles
from pykustomize.helm.functions import must_to_yaml
from pykustomize.helm.instance import Instance
from pykustomize.helm.values import Table, value_at
from pykustomize.template import EvaluationError, FunctionTable, Map, StringMap


class _SharedMap(Map):
    """A map that Go knows under two types at once, so that a change to one shows in the other.

    A subchart's `.Values` and its parent's `.Values.NAME` are such a pair.
    """

    go_type: ClassVar[str] = "map[string]interface {}"
    _twin: Table | None = None

    @classmethod
    def viewing(cls, table: Table) -> Self:
        view = cls(table)
        view._twin = table
        if isinstance(table, _SharedMap) and table._twin is None:
            table._twin = view
        return view

    def __setitem__(self, key: str, value: Any) -> None:
        dict.__setitem__(self, key, value)
        if self._twin is not None:
            dict.__setitem__(self._twin, key, value)

    def __delitem__(self, key: str) -> None:
        dict.__delitem__(self, key)
        if self._twin is not None:
            dict.__delitem__(self._twin, key)

    def pop(self, key: str, *default: Any) -> Any:
        if self._twin is not None:
            dict.pop(self._twin, key, None)
        return dict.pop(self, key, *default)


class Values(_SharedMap):
    go_type = "common.Values"
    methods = FunctionTable()

    def as_plain(self) -> Table:
        return _SharedMap.viewing(self) if self._twin is None else self._twin

    @methods.define("AsMap")
    def as_map(self) -> Table:
        return self.as_plain() if self else {}

    @methods.define("YAML")
    def as_yaml(self) -> str:
        return must_to_yaml(self) + "\n"

    @methods.define("Table", "string")
    def table(self, path: str) -> Self:
        table = value_at(self, path)
        if not isinstance(table, dict):
            raise EvaluationError(f"{path!r} is not a table")
        return self.viewing(table)

    @methods.define("PathValue", "string")
    def path_value(self, path: str) -> Any:
        parent, dot, key = path.rpartition(".")
        table = value_at(self, parent) if dot else self
        if not isinstance(table, dict) or isinstance(table.get(key, {}), dict):
            raise EvaluationError(f"{path!r} is not a value")
        return table[key]


class _NoAnnotations(StringMap):
    __slots__ = ()
    is_nil = True


def make_contexts(
    root: Instance,
    values: Table,
    release_name: str,
    namespace: str,
    capabilities: Capabilities,
    is_upgrade: bool = False,
) -> dict[Instance, Values]:
    """Return the `.` of each chart in a release. `values` becomes part of them."""
    release = {
        "Name": release_name,
        "Namespace": namespace,
        "IsUpgrade": is_upgrade,
        "IsInstall": not is_upgrade,
        "Revision": 1,
        "Service": "Helm",
    }
    contexts = {}

    def add(instance: Instance, own_values: Values) -> _SharedMap:
        subcharts = {sub.name: add(sub, _values_of(sub, own_values)) for sub in instance.subcharts}
        context = _SharedMap(
            Chart=_chart_object(instance, is_root=instance is root),
            Files=ChartFiles(instance.chart.files),
            Release=release,
            Capabilities=capabilities,
            Values=own_values,
            Subcharts=subcharts,
        )
        contexts[instance] = Values.viewing(context)
        return context

    add(root, Values(values))
    return contexts


def _values_of(subchart: Instance, parent_values: Values) -> Values:
    # Helm takes the name for a path, so a subchart with a dot in its name finds no values.
    if "." in subchart.name:
        table = value_at(parent_values, subchart.name)
        return Values(table if isinstance(table, dict) else {})
    shared = parent_values[subchart.name] = _SharedMap(parent_values[subchart.name])
    return Values.viewing(shared)


def _chart_object(instance: Instance, is_root: bool) -> Table:
    metadata = instance.chart.metadata
    annotations = metadata["Annotations"]
    return _with_lists(metadata) | {
        "Name": instance.name,
        "IsRoot": is_root,
        "Annotations": _NoAnnotations() if annotations is None else StringMap(annotations),
        "Maintainers": [dict(each) for each in metadata["Maintainers"] or ()],
        "Dependencies": [_with_lists(each) for each in instance.dependencies or ()],
    }


def _with_lists(record: Table) -> Table:
    """Copy a record of metadata, with an empty list for each list that was left out."""
    return {
        field: list(value or ()) if value is None or type(value) is list else value
        for field, value in record.items()
    }
