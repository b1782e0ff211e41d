"""Fills the user's values in from the defaults of a chart and its subcharts.

Templates can change their values, so it matters which tables a chart shares with its subcharts.
Tables are shared and copied here just where Helm shares and copies them.
"""

from __future__ import annotations

from typing import Any

from pykustomize.errors import ChartError
from pykustomize.helm.instance import Instance
from pykustomize.helm.values import Table, copy_values


def coalesce(instance: Instance, values: Table, keep_nulls: bool = False) -> Table:
    """Return the values as templates see them. Unless kept, a null removes a default."""
    result: Table = copy_values(values)
    _coalesce_in_place(instance, result, keep_nulls)
    return result


def _coalesce_in_place(instance: Instance, values: Table, keep_nulls: bool) -> None:
    subchart_names = {subchart.name for subchart in instance.subcharts}
    copy = copy_values if keep_nulls else _copy_without_nulls
    for key, default in instance.defaults.items():
        if key not in values:
            if default is not None or keep_nulls:
                values[key] = copy(default)
        elif values[key] is None:
            if not keep_nulls:
                del values[key]
        elif type(values[key]) is dict and type(default) is dict:
            if key in subchart_names:
                # Nulls must survive until they meet the subchart's own defaults.
                fill(values[key], copy_values(default), keep_nulls=True)
            else:
                fill(values[key], copy(default), keep_nulls)

    for subchart in instance.subcharts:
        own = values.setdefault(subchart.name, {})
        if type(own) is not dict:
            message = f"the value {subchart.name!r} must be a mapping, as it is for a subchart"
            raise ChartError(message, instance.chart.label)
        _inherit_globals(own, values)
        _coalesce_in_place(subchart, own, keep_nulls)


def _copy_without_nulls(node: Any) -> Any:
    """Copy a default, leaving out null entries except within lists."""
    if type(node) is not dict:
        return copy_values(node)
    return {
        key: _copy_without_nulls(value) if type(value) in (dict, list) else value
        for key, value in node.items()
        if value is not None
    }


def fill(table: Table, defaults: Table, keep_nulls: bool) -> None:
    """Give `table` what it lacks from `defaults`, at every depth and without copying."""
    for key, default in defaults.items():
        if key not in table:
            table[key] = default
        elif table[key] is None:
            if default is not None and not keep_nulls:
                del table[key]
        elif type(default) is dict and type(table[key]) is dict:
            fill(table[key], default, keep_nulls)


def _inherit_globals(own: Table, parent: Table) -> None:
    """The parent's globals win, except where just one side is a table."""
    own_globals, inherited = own.get("global", {}), parent.get("global", {})
    if type(own_globals) is not dict or type(inherited) is not dict:
        return
    for key, value in inherited.items():
        is_table = type(value) is dict
        if key not in own_globals or is_table == (type(own_globals[key]) is dict):
            if is_table:
                value = dict(value)
                fill(value, own_globals.get(key, {}), keep_nulls=True)
            own_globals[key] = value
    own["global"] = own_globals
