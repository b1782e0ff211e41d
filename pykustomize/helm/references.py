"""A chart as Helm's command line names it: a path, a URL, `REPO/NAME`, or a name with `--repo`."""

import os
import posixpath
import re
from typing import TYPE_CHECKING, NamedTuple

from pykustomize.errors import ChartError, DownloadError, InputError
from pykustomize.helm.chart import Chart
from pykustomize.helm.loader import chart_from_archive
from pykustomize.sources.charts.request import Access, ChartRequest
from pykustomize.sources.files.paths import absolute_path, system_path
from pykustomize.sources.urls import display_url, is_http_url
from pykustomize.sources.workspace import Workspace

if TYPE_CHECKING:
    from pykustomize.sources.charts.index import IndexEntry


class Pulled(NamedTuple):
    file_name: str
    version: str
    archive: bytes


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
        if self._is_archive_url():
            return workspace.downloads.file(self.name, self.access)
        return workspace.downloads.archive(self._request()[0]).archive

    def pull(self, workspace: Workspace) -> Pulled:
        """Download the archive, and name it as Helm does: by its URL, or else by its version."""
        if self._is_archive_url():
            return Pulled(_file_name(self.name), "", self.archive(workspace))
        request, entry = self._request()
        if entry is None and is_http_url(request.repo):
            from pykustomize.sources.charts.index import ChartIndex

            data = workspace.downloads.index(request.repo, request.access)
            entry = ChartIndex(data, display_url(request.repo)).find(request.name, request.wanted)
            request = request._replace(version=entry.version)
        version, archive, _ = workspace.downloads.archive(request)
        if entry and not entry.url.startswith("oci://"):
            return Pulled(_file_name(entry.url), entry.version, archive)
        name = request.name.partition("@")[0].partition(":")[0]
        return Pulled(_file_name(f"{name}-{version}.tgz"), version, archive)

    def _is_archive_url(self) -> bool:
        return is_http_url(self.name) and not self.repo

    def _request(self) -> tuple[ChartRequest, "IndexEntry | None"]:
        """Say what to ask for, and what a saved index says of it."""
        request = ChartRequest(self.repo, self.name, self.version, self.devel, access=self.access)
        if self.repo:
            return request, None
        if self.name.startswith("oci://"):
            registry, _, name = self.name.rpartition("/")
            return request._replace(repo=registry, name=name), None
        return self._in_added_repository(request)

    def _in_added_repository(
        self, request: ChartRequest
    ) -> tuple[ChartRequest, "IndexEntry | None"]:
        """As in Helm, the newest version is the newest that `helm repo update` saw."""
        from pykustomize.helm.repositories import saved_index
        from pykustomize.sources.charts.helm_config import read_repositories

        repository, slash, name = self.name.partition("/")
        if not slash or "://" in self.name:
            shown = display_url(self.name)
            raise InputError(f'"{shown}" is not REPO/NAME, nor an https://, http:// or oci:// URL')
        urls = {known.name: known.url for known in read_repositories(self.access)}
        if repository not in urls:
            raise ChartError(f'repo {repository} not found, and there is no path "{self.name}"')
        index = saved_index(repository, self.repository_cache)
        entry = index.find(name, request.wanted) if index else None
        version = entry.version if entry else request.version
        return request._replace(repo=urls[repository], name=name, version=version), entry


def _file_name(url: str) -> str:
    """Return the last part of a URL's path. A server chooses it, so it must name no folder."""
    from urllib.parse import unquote

    name = re.split(r"[/\\:]", unquote(display_url(url).partition("#")[0]))[-1]
    if name in ("", ".", "..") or "\0" in name:
        raise DownloadError(f"{display_url(url)} does not end in the name of a file")
    return name
