"""The `.` of a template: `.Values`, `.Chart`, `.Release` and the other built-in objects."""

from __future__ import annotations

from _weakref import ref
from collections.abc import Callable
from typing import Any, ClassVar, Self

from pykustomize.go.template import EvaluationError, FunctionTable, Map, StringMap
from pykustomize.helm.capabilities import Capabilities
from pykustomize.helm.chart import Instance
from pykustomize.helm.files import FilesValue
from pykustomize.helm.functions import must_to_yaml
from pykustomize.helm.values import Table, dotted_value


class _SharedMap(Map):
    """A map that Go knows under two types at once, so that a change to one shows in the other.

    A subchart's `.Values` and its parent's `.Values.NAME` are such a pair.
    """

    go_type: ClassVar[str] = "map[string]interface {}"
    _viewed: Table | None = None
    # A weak reference, so that a render's values are freed without the garbage collector.
    _view: Callable[[], _SharedMap | None] | None = None

    @classmethod
    def viewing(cls, table: Table) -> Self:
        view = cls(table)
        view._viewed = table
        if isinstance(table, _SharedMap) and table._twin() is None:
            table._view = ref(view)
        return view

    def _twin(self) -> Table | None:
        return self._view() if self._view else self._viewed

    def __setitem__(self, key: str, value: Any) -> None:
        dict.__setitem__(self, key, value)
        if (twin := self._twin()) is not None:
            dict.__setitem__(twin, key, value)

    def __delitem__(self, key: str) -> None:
        dict.__delitem__(self, key)
        if (twin := self._twin()) is not None:
            dict.__delitem__(twin, key)

    def pop(self, key: str, *default: Any) -> Any:
        if (twin := self._twin()) is not None:
            dict.pop(twin, key, None)
        return dict.pop(self, key, *default)


def original_of(value: Any) -> Any:
    """Return the map of which a value is a view, or else the value itself."""
    while isinstance(value, _SharedMap) and value._viewed is not None:
        value = value._viewed
    return value


class Values(_SharedMap):
    go_type = "common.Values"
    methods = FunctionTable()

    def as_plain(self) -> Table:
        twin = self._twin()
        return _SharedMap.viewing(self) if twin is None else twin

    @methods.define("AsMap")
    def as_map(self) -> Table:
        return self.as_plain() if self else {}

    @methods.define("YAML")
    def as_yaml(self) -> str:
        return must_to_yaml(self) + "\n"

    @methods.define("Table", "string")
    def table(self, path: str) -> Self:
        table = dotted_value(self, path)
        if not isinstance(table, dict):
            raise EvaluationError('"%s" is not a table', path)
        return self.viewing(table)

    @methods.define("PathValue", "string")
    def path_value(self, path: str) -> Any:
        parent, dot, key = path.rpartition(".")
        table = dotted_value(self, parent) if dot else self
        if not isinstance(table, dict) or isinstance(table.get(key, {}), dict):
            raise EvaluationError('"%s" is not a value', path)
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
    contexts: dict[Instance, Values] = {}
    _add_context(contexts, root, Values(values), release, capabilities, is_root=True)
    return contexts


def _add_context(
    contexts: dict[Instance, Values],
    instance: Instance,
    values: Values,
    release: Table,
    capabilities: Capabilities,
    is_root: bool = False,
) -> _SharedMap:
    """Add the contexts of a chart and its subcharts. Return the chart's as its parent sees it."""
    subcharts = {
        sub.name: _add_context(contexts, sub, _values_of(sub, values), release, capabilities)
        for sub in instance.subcharts
    }
    context = _SharedMap(
        Chart=_chart_object(instance, is_root),
        Files=FilesValue(instance.chart.files),
        Release=release,
        Capabilities=capabilities,
        Values=values,
        Subcharts=subcharts,
    )
    contexts[instance] = Values.viewing(context)
    return context


def _values_of(subchart: Instance, parent_values: Values) -> Values:
    # Helm takes the name for a path, so a subchart with a dot in its name finds no values.
    if "." in subchart.name:
        table = dotted_value(parent_values, subchart.name)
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
