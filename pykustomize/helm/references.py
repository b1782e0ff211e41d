"""A chart as Helm's command line names it: a path, a URL, `REPO/NAME`, or a name with `--repo`."""

from __future__ import annotations

import os
import posixpath
from typing import NamedTuple

from pykustomize.errors import ChartError, InputError
from pykustomize.helm.chart import Chart
from pykustomize.helm.loader import chart_from_archive
from pykustomize.sources.chart_request import Access, ChartRequest
from pykustomize.sources.paths import absolute_path, system_path
from pykustomize.sources.urls import display_url, is_http_url
from pykustomize.sources.workspace import Workspace


class ChartReference(NamedTuple):
    name: str
    repo: str = ""
    version: str = ""
    devel: bool = False
    access: Access = Access()
    repository_cache: str = ""
    """The folder of the indexes that `helm repo update` saved, if not Helm's usual one."""

    def local_path(self, workspace: Workspace) -> str | None:
        """Return the path of a folder or an archive, or None if the chart is to be downloaded."""
        if self.repo or "://" in self.name:
            return None
        path = absolute_path(system_path(self.name))
        if self.name and (workspace.files.is_folder(path) or workspace.files.is_file(path)):
            return path
        if os.path.isabs(self.name) or self.name.startswith(".") or "/" not in self.name:
            raise ChartError(f'path "{self.name}" not found')
        return None

    def download(self, workspace: Workspace) -> Chart:
        label = posixpath.basename(display_url(self.name))
        return chart_from_archive(self.archive(workspace), label)

    def archive(self, workspace: Workspace) -> bytes:
        if is_http_url(self.name) and not self.repo:
            return workspace.downloads.file(self.name, self.access)
        return workspace.downloads.archive(self.request()).archive

    def request(self) -> ChartRequest:
        """Say what to ask a repository or a registry for. A chart's own URL has no request."""
        request = ChartRequest(self.repo, self.name, self.version, self.devel, access=self.access)
        if self.repo:
            return request
        if self.name.startswith("oci://"):
            registry, _, name = self.name.rpartition("/")
            return request._replace(repo=registry, name=name)
        return self._in_added_repository(request)

    def _in_added_repository(self, request: ChartRequest) -> ChartRequest:
        """As in Helm, the newest version is the newest that `helm repo update` saw."""
        from pykustomize.helm.repositories import saved_index
        from pykustomize.sources.helm_config import read_repositories

        repository, slash, name = self.name.partition("/")
        if not slash or "://" in self.name:
            raise InputError(
                f'"{display_url(self.name)}" is not REPO/NAME, '
                "nor an https://, http:// or oci:// URL"
            )
        urls = {known.name: known.url for known in read_repositories(self.access)}
        if repository not in urls:
            raise ChartError(f'repo {repository} not found, and there is no path "{self.name}"')
        index = saved_index(repository, self.repository_cache)
        version = index.find(name, request.wanted).version if index else request.version
        return request._replace(repo=urls[repository], name=name, version=version)
