"""Fills the user's values in from the defaults of a chart and its subcharts.

Templates can change their values, so it matters which tables a chart shares with its subcharts.
Tables are shared and copied here just where Helm shares and copies them.
"""

from __future__ import annotations

from typing import Any

from pykustomize import limits
from pykustomize.errors import ChartError, LimitError
from pykustomize.helm.chart import Instance
from pykustomize.helm.values import Table
from pykustomize.limits import Budget

_NOT_SHARED = frozenset((dict, list, int))
_COST_OF_A_COLLECTION = 8


class Coalescer:
    """Merges the values of one release, within a limit: aliases and imports can multiply them."""

    __slots__ = ("_budget", "_label")

    def __init__(self, label: str) -> None:
        limit = limits.COPIED_VALUES
        excess = f"sharing the values among the charts copies more than the limit of {limit:,}"
        self._budget = Budget(limit, excess, label)
        self._label = label

    def coalesce(self, instance: Instance, values: Table, keep_nulls: bool = False) -> Table:
        """Return the values as templates see them. A null removes a default, or is kept."""
        result: Table = self.copy(values)
        self._coalesce_in_place(instance, result, keep_nulls)
        return result

    def _coalesce_in_place(self, instance: Instance, values: Table, keep_nulls: bool) -> None:
        self._enter(instance.defaults, 0)
        subchart_names = {subchart.name for subchart in instance.subcharts}
        for key, default in instance.defaults.items():
            if key not in values:
                if default is not None or keep_nulls:
                    values[key] = self.copy(default, keep_nulls)
            elif values[key] is None:
                if not keep_nulls:
                    del values[key]
            elif type(values[key]) is dict and type(default) is dict:
                # Nulls for a subchart must survive until they meet its own defaults.
                keep = keep_nulls or key in subchart_names
                self.fill(values[key], self.copy(default, keep), keep)

        for subchart in instance.subcharts:
            own = values.setdefault(subchart.name, {})
            if type(own) is not dict:
                message = f"the value {subchart.name!r} must be a mapping, as it is for a subchart"
                raise ChartError(message, instance.chart.label)
            self._inherit_globals(own, values)
            self._coalesce_in_place(subchart, own, keep_nulls)

    def _inherit_globals(self, own: Table, parent: Table) -> None:
        """The parent's globals win, except where just one side is a table."""
        own_globals, inherited = own.get("global", {}), parent.get("global", {})
        if type(own_globals) is not dict or type(inherited) is not dict:
            return
        self._enter(inherited, 0)
        for key, value in inherited.items():
            is_table = type(value) is dict
            if key not in own_globals or is_table == (type(own_globals[key]) is dict):
                if is_table:
                    self._enter(value, 0)
                    value = dict(value)
                    self.fill(value, own_globals.get(key, {}))
                own_globals[key] = value
        own["global"] = own_globals

    def fill(self, table: Table, defaults: Table, keep_nulls: bool = True, depth: int = 0) -> None:
        """Give `table` what it lacks from `defaults`, at every depth and without copying."""
        depth = self._enter(defaults, depth)
        # Imports can make `table` one of the tables within `defaults`.
        for key, default in list(defaults.items()):
            if key not in table:
                table[key] = default
            elif table[key] is None:
                if default is not None and not keep_nulls:
                    del table[key]
            elif type(default) is dict and type(table[key]) is dict:
                self.fill(table[key], default, keep_nulls, depth)

    def copy(self, node: Any, keep_nulls: bool = True, depth: int = 0) -> Any:
        """Return a deep copy in which every number is a float. Nulls within lists always stay."""
        kind = type(node)
        if kind is dict:
            depth = self._enter(node, depth)
            table = node.copy()
            for key, value in node.items():
                if type(value) in _NOT_SHARED:
                    table[key] = self.copy(value, keep_nulls, depth)
                elif value is None and not keep_nulls:
                    del table[key]
            return table
        if kind is list:
            depth = self._enter(node, depth)
            return [self.copy(item, True, depth) for item in node] if node else []
        return float(node) if kind is int else node

    def _enter(self, collection: Table | list[Any], depth: int) -> int:
        if depth > limits.VALUE_DEPTH:
            message = f"the values are nested deeper than the limit of {limits.VALUE_DEPTH}"
            raise LimitError(message, self._label)
        self._budget.spend(len(collection) + _COST_OF_A_COLLECTION)
        return depth + 1
