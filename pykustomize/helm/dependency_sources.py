"""Where a dependency in Chart.yaml comes from: a folder, a chart repository or a registry."""

from __future__ import annotations

import os

from pykustomize.errors import ChartError
from pykustomize.go.versions import parse_constraint
from pykustomize.helm.chart import Chart
from pykustomize.helm.dependencies import Dependency, satisfies
from pykustomize.sources.charts.helm_config import read_repositories
from pykustomize.sources.charts.request import Access
from pykustomize.sources.files.paths import system_path
from pykustomize.sources.urls import display_url


def local_folder(dependency: Dependency, chart_folder: str) -> str | None:
    """Return the folder that a `file://` repository names."""
    repository = dependency["Repository"]
    if not repository.startswith("file://"):
        return None
    path = system_path(repository.removeprefix("file://"))
    return os.path.normpath(os.path.join(chart_folder, path))


def repository_url(dependency: Dependency, access: Access, config_home: str = "") -> str:
    """Return the repository, with `@name` and `alias:name` looked up in Helm's own list."""
    repository: str = dependency["Repository"]
    if not repository.startswith(("@", "alias:")):
        return repository
    name = repository.removeprefix("@" if repository.startswith("@") else "alias:")
    for known in read_repositories(access, config_home):
        if known.name == name:
            return known.url
    raise ChartError(f"no repository definition for {repository}; add it with `helm repo add`")


def check_range(dependency: Dependency) -> None:
    try:
        parse_constraint(dependency["Version"])
    except ValueError:
        name = dependency["Name"]
        raise ChartError(f"the dependency {name} needs a version or a range of versions") from None


def check_fits(found: Chart, dependency: Dependency) -> None:
    """Refuse a local chart that is not the one that the dependency asks for."""
    name, wanted = dependency["Name"], dependency["Version"]
    if found.name != name or not satisfies(found.version, wanted):
        raise ChartError(
            f"the dependency is {name} {wanted}, but the chart in "
            f"{display_url(dependency['Repository']) or 'charts/'} is {found.name} {found.version}"
        )


def out_of_sync(chart: Chart) -> ChartError:
    return ChartError(
        "the lock file is out of sync with the chart's dependencies; run `helm dependency update`",
        chart.display(chart.lock_file),
    )
