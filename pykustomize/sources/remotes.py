"""The remote sources that the builds of one run share, and the paths that stand in for some."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from pykustomize.errors import DownloadError, InputError
from pykustomize.options import BuildOptions, FilePath, option_name
from pykustomize.sources.files.paths import absolute_path, system_path
from pykustomize.sources.urls import display_url

if TYPE_CHECKING:
    from pykustomize.sources.downloads import Downloads


class Remotes:
    def __init__(self, options: BuildOptions) -> None:
        self.checkouts: set[str] = set()
        """The real path of each clone."""
        self._options = options
        self._downloads: Downloads | None = None
        self._stand_ins = {
            _checked_identity(url, path): (url, absolute_path(system_path(os.fspath(path))))
            for url, path in (options["source"] or {}).items()
        }

    @property
    def downloads(self) -> Downloads:
        if self._downloads is None:
            from pykustomize.sources.downloads import Downloads

            options = self._options
            cache_dir = options["cache_dir"]
            self._downloads = Downloads(
                os.fspath(cache_dir) if cache_dir else None,
                options["offline"],
                options["plain_http"],
                options["progress"],
                options["ignore_index_digest"],
            )
        return self._downloads

    @property
    def are_pinned(self) -> bool:
        """Say whether all that was asked for so far is sure to be the same in a later run."""
        return not (self.checkouts or (self._downloads and self._downloads.has_floating))

    def stand_in(self, url: str) -> tuple[str, str] | None:
        """Return the URL as `--source` spelled it, and the path that it gave for it."""
        return self._stand_ins.get(source_identity(url)) if self._stand_ins else None

    def close(self) -> None:
        if self._downloads is not None:
            self._downloads.close()


class NoDownloads(Remotes):
    """Has only the paths that stand in for remote sources."""

    @property
    def downloads(self) -> Downloads:
        raise DownloadError("nothing is downloaded for an object that is skipped")


def source_identity(url: str) -> str:
    """Return the same text for each spelling of a repository: HTTPS or SSH, with `.git` or not."""
    _, has_scheme, address = url.removeprefix("git::").rpartition("://")
    if not has_scheme:
        address = re.sub(r"^([^/:]{2,}):/?", r"\1/", address)  # as in git@host:path
    authority, _, path = address.partition("/")
    host = re.sub(r":(22|80|443)$", "", authority.rpartition("@")[2].lower())
    return f"{host}/{path.strip('/').removesuffix('.git')}"


def _checked_identity(url: str, path: FilePath) -> str:
    if ("?" in url or "//" in url.rpartition("://")[2]) and not os.path.isfile(path):
        raise InputError(
            f"{option_name('source')} stands for a whole repository at any version, "
            f"so leave the subfolder and the ref out of {display_url(url)}"
        )
    return source_identity(url)
