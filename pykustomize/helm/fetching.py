"""Gets the charts that release specs name, from the disk or by download."""

from __future__ import annotations

import os
from collections.abc import Iterable

from pykustomize.errors import ChartError
from pykustomize.helm.chart import Chart
from pykustomize.helm.loader import chart_from_files, load_chart
from pykustomize.helm.spec import ChartSource
from pykustomize.sources.paths import display_path
from pykustomize.sources.workspace import Workspace


def download_together(sources: Iterable[ChartSource], workspace: Workspace) -> None:
    """Download several charts at once, so that `fetch_chart` need not wait for each in turn."""
    requests = [
        s.download
        for s in sources
        if s.download and not (stand_in_for(s, workspace) or _is_local(s, workspace))
    ]
    if len(set(requests)) > 1:
        workspace.downloads.charts(requests)


def fetch_chart(source: ChartSource, workspace: Workspace) -> Chart:
    files, parses = workspace.files, workspace.parses
    if folder := stand_in_for(source, workspace):
        boundary = files.enclosing_repository(folder) or os.path.dirname(folder)
        return load_chart(files, folder, boundary, parses)
    if not _is_local(source, workspace):
        if source.download is None:
            missing = display_path(source.path)
            raise ChartError(f"there is no chart at {missing}, and no repo to download it from")
        contents = workspace.chart_files(source.download)
        if not source.path:
            return chart_from_files(contents, source.download.name, parses)
        workspace.mount_chart(source.path, contents)
    return load_chart(files, source.path, source.link_boundary, parses)


def stand_in_for(source: ChartSource, workspace: Workspace) -> str | None:
    """Return the folder that `--source` gives for a chart."""
    request = source.download
    return request and workspace.stand_in(f"{request.repo.rstrip('/')}/{request.name}")


def _is_local(source: ChartSource, workspace: Workspace) -> bool:
    files = workspace.files
    return bool(source.path) and (files.is_folder(source.path) or files.is_file(source.path))
