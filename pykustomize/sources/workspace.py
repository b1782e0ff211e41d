"""The local and remote sources of one build."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from pykustomize.base.parses import ParseCache
from pykustomize.errors import InputError
from pykustomize.options import option_name
from pykustomize.sources.files.paths import display_path, is_within
from pykustomize.sources.files.view import Files
from pykustomize.sources.remotes import Remotes

if TYPE_CHECKING:
    from pykustomize.sources.charts.request import ChartRequest
    from pykustomize.sources.downloads import Downloads
    from pykustomize.sources.git.url import GitLocation
    from pykustomize.sources.loader import Copies


class Workspace:
    def __init__(self, files: Files, remotes: Remotes, parses: ParseCache) -> None:
        self.files = files
        self.parses = parses
        self.stand_ins_used: set[str] = set()
        """The URLs given to `--source` that this build asked for."""
        self.copies: Copies = {}
        self._remotes = remotes
        self._offered_charts: dict[str, ChartRequest] = {}

    @property
    def downloads(self) -> Downloads:
        return self._remotes.downloads

    def fetch(self, url: str) -> bytes:
        path = self.stand_in_file(url)
        return self.files.read_bytes(path) if path else self.downloads.file(url)

    def stand_in_path(self, url: str) -> str | None:
        """Return the folder or the file that `--source` gives for a URL."""
        found = self._remotes.stand_in(url)
        if found is None:
            return None
        given, path = found
        if not (self.files.is_folder(path) or self.files.is_file(path)):
            option = option_name("source")
            raise InputError(f"{option} names {display_path(path)}, which is no folder or file")
        self.stand_ins_used.add(given)
        return self.files.real_path(path)

    def stand_in(self, url: str) -> str | None:
        """Like `stand_in_path`, for a repository, which only a folder can stand for."""
        if file := self.stand_in_file(url):
            option = option_name("source")
            raise InputError(f"{option} names {display_path(file)}, which is no folder")
        return self.stand_in_path(url)

    def stand_in_file(self, url: str) -> str | None:
        path = self.stand_in_path(url)
        return path if path and self.files.is_file(path) else None

    def chart_stand_in(self, request: ChartRequest) -> str | None:
        return self.stand_in_path(f"{request.repo.rstrip('/')}/{request.name}")

    def checkout(self, location: GitLocation) -> str:
        folder = self.files.real_path(self.downloads.checkout(location))
        self._remotes.checkouts.add(folder)
        return folder

    def offer_chart(self, folder: str, request: ChartRequest) -> None:
        """Note where kustomize would unpack a chart, since a kustomization may read files there."""
        self._offered_charts.setdefault(folder, request)

    def mount_offered_chart(self, path: str) -> None:
        """Get the offered chart that would hold this path, if there is one."""
        for folder, request in list(self._offered_charts.items()):
            if not is_within(path, folder):
                continue
            if (stand_in := self.chart_stand_in(request)) and self.files.is_folder(stand_in):
                own = self.files.real_path(os.path.join(stand_in, os.path.relpath(path, folder)))
                if is_within(own, stand_in) and self.files.is_file(own):
                    self.files.mount({path: self.files.read_bytes(own)})
            else:
                self.mount_chart(folder, self.chart_files(request))

    def chart_files(self, request: ChartRequest) -> Mapping[str, bytes]:
        """Return the files of a chart for which no folder stands."""
        if archive := self.chart_stand_in(request):
            from pykustomize.sources.charts.archive import read_archive

            return read_archive(self.files.read_bytes(archive), display_path(archive))
        return self.downloads.charts([request])[0]

    def mount_chart(self, folder: str, chart: Mapping[str, bytes]) -> None:
        """Make a downloaded chart readable in a folder, without writing there."""
        self._offered_charts.pop(folder, None)
        self.files.mount({os.path.join(folder, *n.split("/")): data for n, data in chart.items()})
