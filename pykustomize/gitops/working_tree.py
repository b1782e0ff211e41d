"""The repository that holds the target. It stands for the git sources that name it."""

import os
from typing import NamedTuple

from pykustomize.base.lazy import lazy
from pykustomize.sources.files.paths import absolute_path, is_within
from pykustomize.sources.git.url import GitLocation
from pykustomize.sources.loader import Loader
from pykustomize.sources.remotes import source_identity

_GIT_SECONDS = 30


class Source(NamedTuple):
    """The files of a repository: the real path of their folder, and what they stand for."""

    folder: str
    location: GitLocation
    is_download: bool = False


def local_source(folder: str) -> Source:
    return Source(folder, GitLocation(f"file://{folder}"))


class WorkingTree:
    def __init__(self, target: Loader) -> None:
        self._files = target.files
        if target.checkout and target.location:
            is_download = target.workspace.stand_in(target.location.repository) is None
            self.source = Source(target.checkout, target.location, is_download)
            self.is_repository = True
            return
        repository = target.files.enclosing_repository(target.root)
        here = target.files.real_path(absolute_path(os.curdir))
        folder = repository or (here if is_within(target.root, here) else target.root)
        self.source = local_source(folder)
        self.is_repository = repository is not None
        """If not, the working directory is taken for its top, or else the target."""

    def has_url(self, url: str) -> bool:
        """Say whether a URL is that of the repository itself, or of one of its remotes."""
        return self._identity(url) in self._identities

    @lazy
    def _identities(self) -> set[str]:
        folder, location, _ = self.source
        urls = [folder, location.repository, *_remote_urls(folder)]
        return {self._identity(url) for url in urls}

    def _identity(self, url: str) -> str:
        path = url
        if url.startswith("file:///"):
            from urllib.request import url2pathname

            path = url2pathname(url.removeprefix("file://"))
        if not os.path.isabs(path):
            return source_identity(url).lower()
        return self._files.real_path(os.path.normpath(path)).removesuffix(f"{os.sep}.git")


def _remote_urls(repository: str) -> list[str]:
    from pykustomize.sources.programs import find_program, run_program

    git_folder = os.path.join(repository, ".git")
    if not (os.path.exists(git_folder) and find_program("git")):
        return []
    command = ["git", f"--git-dir={git_folder}", "config", "--get-regexp", r"^remote\..*url$"]
    lines = run_program(command, _GIT_SECONDS).stdout.splitlines()
    return [line.partition(" ")[2] for line in lines]
