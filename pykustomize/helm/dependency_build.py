"""Gives a chart the dependencies that its `charts/` folder lacks, without writing anything."""

from __future__ import annotations

import copy

from pykustomize import limits
from pykustomize.errors import BuildError, ChartError, LimitError, NotAllowedError
from pykustomize.helm.chart import Chart
from pykustomize.helm.dependencies import Dependency, missing_dependencies, satisfies
from pykustomize.helm.dependency_sources import (
    check_fits,
    check_range,
    local_folder,
    out_of_sync,
    repository_url,
)
from pykustomize.helm.loader import LocalChart, chart_from_files, stand_in_chart
from pykustomize.limits import Budget
from pykustomize.options import option_name
from pykustomize.sources.charts.request import Access, ChartRequest
from pykustomize.sources.files.paths import display_path, is_within
from pykustomize.sources.workspace import Workspace

_Provider = LocalChart | ChartRequest


class DependencyBuild:
    """Serves one chart. A dependency from a folder gets its own missing dependencies too."""

    def __init__(self, workspace: Workspace, config_home: str = "") -> None:
        self._workspace = workspace
        self._config_home = config_home
        self._open_folders: list[str] = []
        limit = limits.SUBCHARTS
        self._charts = Budget(limit, f"dependencies multiply past the limit of {limit:,}")

    def completed(self, chart: Chart, home: LocalChart | None) -> Chart:
        """Return a chart with all its dependencies. `home` is where it lies, if in a folder."""
        missing = missing_dependencies(chart)
        if not missing:
            return chart
        try:
            self._charts.spend(len(missing))
            wanted = [_as_locked(dependency, chart) for dependency in missing]
            origins = [self._origin(dependency, home) for dependency in wanted]
            if requests := [each for each in origins if isinstance(each, ChartRequest)]:
                self._workspace.downloads.charts(requests)
            found = [self._load(*pair, chart) for pair in zip(origins, wanted, strict=True)]
        except BuildError as error:
            raise error._at(chart.display("Chart.yaml")) from None
        size = sum(map(len, chart.templates.values()))
        key = "completed chart", chart, *found
        return self._workspace.parses.get(key, size, lambda: _with(chart, missing, found))

    def _origin(self, dependency: Dependency, home: LocalChart | None) -> _Provider:
        name = dependency["Name"]
        if not dependency["Repository"]:
            raise ChartError(f"the dependency {name} is not in charts/, and has no repository")
        if folder := local_folder(dependency, home.path if home else ""):
            if home is None:
                raise ChartError(
                    f"the dependency {name} is a file:// path, which a packed chart cannot have"
                )
            return self._within_bounds(folder, name, home)
        repository = repository_url(dependency, Access(), self._config_home)
        request = ChartRequest(repository, name, dependency["Version"], False, self._config_home)
        return stand_in_chart(request, self._workspace) or request

    def _within_bounds(self, folder: str, name: str, home: LocalChart) -> LocalChart:
        files, boundary = self._workspace.files, home.link_boundary
        real = files.real_path(folder)
        if boundary and not any(is_within(real, files.real_path(p)) for p in (boundary, home.path)):
            raise NotAllowedError(
                f"the dependency {name} lies outside {display_path(boundary)}; "
                f"{option_name('load_restrictor', 'LoadRestrictionsNone')} allows that"
            )
        if not files.is_folder(real):
            raise ChartError(f"there is no folder {display_path(real)} for the dependency {name}")
        return LocalChart(real, boundary)

    def _load(self, origin: _Provider, dependency: Dependency, parent: Chart) -> Chart:
        if isinstance(origin, ChartRequest):
            label = parent.display(f"charts/{origin.name}")
            contents = self._workspace.chart_files(origin)
            return chart_from_files(contents, label, self._workspace.parses)
        if origin.path in self._open_folders:
            raise ChartError(f"the dependency {dependency['Name']} depends on itself")
        if len(self._open_folders) > limits.CHART_DEPTH:
            raise LimitError(f"dependencies are nested past the limit of {limits.CHART_DEPTH}")
        chart = origin.load(self._workspace)
        is_stand_in = not dependency["Repository"].startswith("file://")
        check_fits(chart, dependency | {"Version": chart.version} if is_stand_in else dependency)
        self._open_folders.append(origin.path)
        chart = self.completed(chart, origin)
        self._open_folders.pop()
        return chart


def _as_locked(dependency: Dependency, chart: Chart) -> Dependency:
    """Return the dependency at the version, and in the repository, that the lock file gives."""
    check_range(dependency)
    if chart.lock is None or not dependency["Repository"]:
        return dependency
    entries: list[Dependency] = chart.lock["Dependencies"] or []
    # One chart may be listed twice, under two aliases. The lock file keeps their order.
    position = chart.metadata["Dependencies"].index(dependency)
    for entry in (*entries[position : position + 1], *entries):
        if _locks(entry, dependency):
            return entry
    raise out_of_sync(chart)


def _locks(entry: Dependency, dependency: Dependency) -> bool:
    repository, version = dependency["Repository"].rstrip("/"), dependency["Version"]
    return (
        entry["Name"] == dependency["Name"]
        and (entry["Repository"].rstrip("/") == repository or "://" not in repository)
        and (entry["Version"] == version or satisfies(entry["Version"], version))
    )


def _with(chart: Chart, missing: list[Dependency], found: list[Chart]) -> Chart:
    """Return a copy of a chart with more subcharts. The chart itself may be in a cache."""
    declared = list(chart.metadata["Dependencies"])
    for dependency, subchart in zip(missing, found, strict=True):
        # An alias or a condition holds only for a version in the range, which a stand-in may lack.
        if not satisfies(subchart.version, dependency["Version"]):
            declared[declared.index(dependency)] = dependency | {"Version": subchart.version}
    completed = copy.copy(chart)
    completed.metadata = chart.metadata | {"Dependencies": declared}
    # As in a charts/ folder, the archives are in the order of their names.
    added = {f"{subchart.name}-{subchart.version}.tgz": subchart for subchart in found}
    completed.subcharts = [*chart.subcharts, *(added[name] for name in sorted(added))]
    completed.compiled = {}
    return completed
