"""Which subcharts a release uses, under which names, and what is imported from them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pykustomize import limits
from pykustomize.errors import ChartError, LimitError
from pykustomize.go.template import StringMap, format_value
from pykustomize.go.versions import parse_constraint, parse_version
from pykustomize.helm.chart import Chart, ChartSize, Instance
from pykustomize.helm.coalesce import Coalescer
from pykustomize.helm.values import Table, dotted_value
from pykustomize.options import option_name

Dependency = dict[str, Any]


def resolve_dependencies(
    chart: Chart, values: Table, coalescer: Coalescer, warn: Callable[[str], None]
) -> Instance:
    """Return the tree of the charts that these values enable."""
    _check_present(chart)
    root = Instance(chart)
    _Selection(coalescer, warn).select(root, values, "")
    size = ChartSize(chart.label)
    for instance in root.walk():
        size.add(instance.chart.templates)
        size.add(instance.chart.files)
    _import_values(root, coalescer)
    return root


def satisfies(version: str, constraint: str) -> bool:
    """As in Helm, nothing satisfies a constraint that is malformed or empty."""
    try:
        return parse_constraint(constraint).allows(parse_version(version))
    except ValueError:
        return False


def missing_dependencies(chart: Chart) -> list[Dependency]:
    """Helm checks only the names, and only for the top chart."""
    present = {subchart.name for subchart in chart.subcharts}
    return [each for each in chart.metadata["Dependencies"] or () if each["Name"] not in present]


def _check_present(chart: Chart) -> None:
    if names := dict.fromkeys(each["Name"] for each in missing_dependencies(chart)):
        raise ChartError(
            f"dependencies are missing from the chart's charts/ folder: {', '.join(names)}; "
            f"{option_name('helm_dependency_build')} fetches them",
            chart.display("Chart.yaml"),
        )


class _Selection:
    __slots__ = ("_coalescer", "_instances", "_warn")

    def __init__(self, coalescer: Coalescer, warn: Callable[[str], None]) -> None:
        self._coalescer = coalescer
        self._warn = warn
        self._instances = 0

    def select(self, instance: Instance, values: Table, prefix: str) -> None:
        """Apply aliases, tags and conditions. `prefix` is the instance's path in `values`."""
        # Below a chart that declares no dependencies, Helm applies none of them.
        if instance.dependencies is None:
            return
        self._apply_aliases(instance, instance.dependencies)
        # At every level Helm lays the chart's defaults under the top chart's values, not under
        # the chart's own table. Leave out what no condition can reach, to spare copying it.
        reachable = {"tags", "global", prefix.partition(".")[0]}
        reachable.update(each.name for each in instance.walk())
        for dependency in instance.dependencies:
            reachable.update(path.partition(".")[0] for path in conditions_of(dependency))
        values = {key: values[key] for key in reachable if key in values}
        values = self._coalescer.coalesce(instance, values)

        disabled = set()
        for dependency in instance.dependencies:
            dependency["Enabled"] = self._is_enabled(dependency, values, prefix, instance.chart)
            if not dependency["Enabled"]:
                disabled.add(dependency["Name"])
        instance.subcharts = [each for each in instance.subcharts if each.name not in disabled]
        instance.dependencies = [each for each in instance.dependencies if each["Enabled"]] or None
        for subchart in instance.subcharts:
            self.select(subchart, values, f"{prefix}{subchart.name}.")

    def _apply_aliases(self, instance: Instance, dependencies: list[Dependency]) -> None:
        """A subchart that fits no dependency's name and version stays, under its own name."""
        by_name: dict[str, list[Instance]] = {}
        for subchart in instance.subcharts:
            by_name.setdefault(subchart.name, []).append(subchart)
        claimed, declared = set(), []
        for dependency in dependencies:
            named = by_name.get(dependency["Name"], [])
            self._count(len(named[1:]), instance.chart)
            fitting = [s for s in named if satisfies(s.chart.version, dependency["Version"])]
            if fitting:
                claimed.update(fitting)
                declared.append(self._new_instance(fitting[0].chart, dependency["Alias"]))
            dependency["Name"] = dependency["Alias"] or dependency["Name"]
        instance.subcharts = [s for s in instance.subcharts if s not in claimed] + declared

    def _new_instance(self, chart: Chart, alias: str) -> Instance:
        instance = Instance(chart, alias)
        self._count(sum(1 for _ in instance.walk()), chart)
        return instance

    def _count(self, instances: int, chart: Chart) -> None:
        self._instances += instances
        if self._instances > limits.SUBCHARTS:
            message = f"aliases and subcharts multiply past the limit of {limits.SUBCHARTS:,}"
            raise LimitError(message, chart.label)

    def _is_enabled(self, dependency: Dependency, values: Table, prefix: str, chart: Chart) -> bool:
        """The first condition that is a boolean decides; failing that, the tags do."""
        for path in conditions_of(dependency):
            value = dotted_value(values, prefix + path)
            if isinstance(value, bool):
                return value
            if value is not None and not isinstance(value, dict):
                self._warn(
                    f"{chart.display('Chart.yaml')}: the condition {prefix}{path} is ignored, "
                    "as its value is not true or false"
                )
        tags = values.get("tags")
        if not isinstance(tags, dict):
            return True
        votes = [tags[tag] for tag in dependency["Tags"] or () if isinstance(tags.get(tag), bool)]
        return any(votes) or not votes


def conditions_of(dependency: Dependency) -> list[str]:
    """Helm leaves a space after a comma in, so the path after it is seldom found."""
    return [path for path in dependency["Condition"].strip().split(",") if path]


def _import_values(instance: Instance, coalescer: Coalescer) -> None:
    """Add `import-values` to the defaults. They come from defaults, never from the user."""
    for subchart in instance.subcharts:
        _import_values(subchart, coalescer)
    if instance.dependencies is None:
        return
    defaults = coalescer.coalesce(instance, {}, keep_nulls=True)
    imported: Table = {}
    for dependency in instance.dependencies:
        dependency["ImportValues"] = import_paths(dependency)
        for entry in dependency["ImportValues"]:
            table = dotted_value(defaults, f"{dependency['Name']}.{entry['child']}")
            if isinstance(table, dict):
                coalescer.fill(imported, _nest(table, entry["parent"], instance.chart))
    if imported:
        defaults = coalescer.copy(defaults)
        coalescer.fill(defaults, imported)
    instance.defaults = defaults


def import_paths(dependency: Dependency) -> list[StringMap]:
    """Return the `child` and the `parent` path of each entry of `import-values`."""
    entries = dependency["ImportValues"] or ()
    return [_import(entry) for entry in entries if isinstance(entry, str | dict)]


def _import(entry: str | dict[str, Any]) -> StringMap:
    if isinstance(entry, str):
        return StringMap(child=f"exports.{entry}", parent=".")
    return StringMap({side: format_value(entry.get(side)) for side in ("child", "parent")})


def _nest(table: Table, path: str, chart: Chart) -> Table:
    keys = [] if path == "." else path.split(".")
    if len(keys) > limits.CHART_DEPTH:
        message = f"a path in import-values is nested past the limit of {limits.CHART_DEPTH}"
        raise LimitError(message, chart.display("Chart.yaml"))
    for key in reversed(keys):
        table = {key: table}
    return table
