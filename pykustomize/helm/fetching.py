"""Gets the charts that release specs name, from the disk or by download."""

from __future__ import annotations

from collections.abc import Iterable

from pykustomize.errors import ChartError
from pykustomize.helm.chart import Chart
from pykustomize.helm.loader import LocalChart, chart_from_files, stand_in_chart
from pykustomize.helm.spec import ChartSource
from pykustomize.sources.files.paths import display_path
from pykustomize.sources.workspace import Workspace


def download_together(sources: Iterable[ChartSource], workspace: Workspace) -> None:
    """Download several charts at once, so that `fetch_chart` need not wait for each in turn."""
    requests = [
        s.download
        for s in sources
        if s.download and not (stand_in_for(s, workspace) or _is_local(s, workspace))
    ]
    if len(set(requests)) > 1:
        workspace.downloads.prefetch(requests)


def fetch_chart(source: ChartSource, workspace: Workspace) -> Chart:
    if source.loaded:
        return source.loaded
    local = source.download and stand_in_chart(source.download, workspace)
    if not local and _is_local(source, workspace):
        local = _at_path(source)
    chart = local.load(workspace) if local else _download(source, workspace)
    if not source.build_dependencies:
        return chart
    from pykustomize.helm.dependency_build import DependencyBuild

    in_folder = local and workspace.files.is_folder(local.path)
    build = DependencyBuild(workspace, source.config_home)
    return build.completed(chart, local if in_folder else None)


def stand_in_for(source: ChartSource, workspace: Workspace) -> str | None:
    """Return the folder or the archive that `--source` gives for a chart."""
    return source.download and workspace.chart_stand_in(source.download)


def _download(source: ChartSource, workspace: Workspace) -> Chart:
    if source.download is None:
        missing = source.label or display_path(source.path)
        raise ChartError(f"there is no chart at {missing}, and no repo to download it from")
    contents = workspace.chart_files(source.download)
    if not source.path:
        return chart_from_files(contents, source.download.name, workspace.parses)
    workspace.mount_chart(source.path, contents)
    return _at_path(source).load(workspace)


def _at_path(source: ChartSource) -> LocalChart:
    return LocalChart(source.path, source.link_boundary, source.label)


def _is_local(source: ChartSource, workspace: Workspace) -> bool:
    files = workspace.files
    return bool(source.path) and (files.is_folder(source.path) or files.is_file(source.path))
