"""What a kustomization may read, and from where."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from pykustomize import yaml
from pykustomize.errors import InputError, NotAllowedError
from pykustomize.sources.files import Files, display_path, is_within, system_path
from pykustomize.sources.urls import display_url, is_http_url

if TYPE_CHECKING:
    from pykustomize.sources.downloads import ChartRequest, Downloads
    from pykustomize.sources.git_url import GitLocation


def git_location(reference: str) -> GitLocation | None:
    # Most references are local paths, and need not pay for the import.
    if ":" not in reference and "@" not in reference and "github.com" not in reference.lower():
        return None
    from pykustomize.sources.git_url import parse_git_url

    return parse_git_url(reference)


class Workspace:
    """The local and remote sources of one build."""

    def __init__(self, files: Files, open_downloads: Callable[[], Downloads]) -> None:
        self.files = files
        self._open_downloads = open_downloads
        self._downloads: Downloads | None = None
        self._awaited_charts: dict[str, ChartRequest] = {}
        self._checkouts: set[str] = set()

    @property
    def downloads(self) -> Downloads:
        if self._downloads is None:
            self._downloads = self._open_downloads()
        return self._downloads

    def fetch(self, url: str) -> bytes:
        return self.downloads.file(url)

    def await_chart(self, folder: str, request: ChartRequest) -> None:
        """Note a chart to download, so that several can be fetched at once."""
        self._awaited_charts.setdefault(folder, request)

    def fetch_awaited_charts(self) -> None:
        """Make each awaited chart readable in its folder, without writing there."""
        awaited, self._awaited_charts = self._awaited_charts, {}
        if not awaited:
            return
        charts = self.downloads.charts(list(awaited.values()))
        for folder, chart in zip(awaited, charts, strict=True):
            self.files.mount({os.path.join(folder, *n.split("/")): d for n, d in chart.items()})

    def checkout(self, location: GitLocation) -> str:
        folder = self.files.real_path(self.downloads.checkout(location))
        self._checkouts.add(folder)
        return folder

    def local_files_read(self) -> list[str]:
        """Return what was read from the disk, but for clones, which do not outlast the build."""
        return [
            path
            for path in self.files.read_from_disk
            if not any(is_within(path, folder) for folder in self._checkouts)
        ]

    def close(self) -> None:
        if self._downloads is not None:
            self._downloads.close()


class Loader:
    """Resolves the references of one kustomization, and holds them to their bounds."""

    def __init__(
        self,
        workspace: Workspace,
        root: str,
        restricted: bool,
        checkout: str | None = None,
        location: GitLocation | None = None,
    ) -> None:
        self.workspace = workspace
        self.files = workspace.files
        self.root = root
        self.restricted = restricted
        # For a remote base: the folder that holds its repository, and where that came from.
        self.checkout = checkout
        self.location = location

    def path_of(self, reference: str) -> str:
        if "\0" in reference:
            raise InputError("a path cannot hold a NUL character")
        return os.path.normpath(os.path.join(self.root, system_path(reference)))

    def display(self, reference: str) -> str:
        """Name a file as messages do."""
        if is_http_url(reference):
            return display_url(reference)
        path = self.path_of(reference)
        if self.location and self.checkout and is_within(path, self.checkout):
            inside = os.path.relpath(path, self.checkout).replace(os.sep, "/")
            return f"{self.display_repository()}//{inside}"
        return display_path(path)

    def display_repository(self) -> str:
        return display_url(self.location.repository) if self.location else ""

    def is_file(self, reference: str) -> bool:
        path = self.path_of(reference)
        if self.files.is_file(path):
            return True
        if self.files.is_folder(path):
            return False
        self.workspace.fetch_awaited_charts()
        return self.files.is_file(path)

    def read_bytes(self, reference: str) -> bytes:
        if is_http_url(reference):
            return self.workspace.fetch(reference)
        path = self.path_of(reference)
        if not self.is_file(reference):
            cause = "is a folder, not a file" if self.files.is_folder(path) else "does not exist"
            raise InputError(f"{self.display(reference)} {cause}")
        self.check_bounds(reference)
        return self.files.read_bytes(path)

    def check_bounds(self, reference: str) -> None:
        if not self.restricted or is_http_url(reference):
            return
        if not is_within(self.files.real_path(self.path_of(reference)), self.root):
            advice = "" if self.checkout else "; --load-restrictor=LoadRestrictionsNone allows that"
            raise NotAllowedError(
                f"{self.display(reference)} lies outside the kustomization's folder{advice}"
            )

    def read_text(self, reference: str) -> str:
        return yaml.decode(self.read_bytes(reference), self.display(reference))

    def folder(self, reference: str) -> str:
        """Resolve a folder, such as a base or a chart. It may lie outside, but not a remote's."""
        folder = self.files.real_path(self.path_of(reference))
        if self.checkout and not is_within(folder, self.checkout):
            raise NotAllowedError(
                f"{reference} lies outside the repository {self.display_repository()}"
            )
        return folder

    def enter(self, reference: str) -> Loader:
        """Return the loader of a base: a folder, or a git URL."""
        location = git_location(reference)
        if location is not None:
            if self.checkout and location.repository.startswith("file://"):
                self._refuse_local_repository(location)
            checkout = self.workspace.checkout(location)
            repository = Loader(self.workspace, checkout, True, checkout, location)
            return repository._enter_folder(location.subfolder)
        return self._enter_folder(reference)

    def _refuse_local_repository(self, location: GitLocation) -> None:
        if self.location and not self.location.repository.startswith("file://"):
            raise NotAllowedError(f"a remote base may not read the local repository {location}")

    def _enter_folder(self, reference: str) -> Loader:
        folder = self.folder(reference)
        if not self.files.is_folder(folder):
            cause = "is a file, not a folder" if self.files.is_file(folder) else "does not exist"
            raise InputError(f"{self.display(reference)} {cause}")
        return Loader(self.workspace, folder, self.restricted, self.checkout, self.location)
