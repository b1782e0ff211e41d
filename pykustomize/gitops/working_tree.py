"""The repository that holds the target. It stands for the git sources that name it."""

import os
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from pykustomize.base.lazy import lazy
from pykustomize.errors import BuildError
from pykustomize.sources.files.paths import absolute_path, is_within
from pykustomize.sources.git.aliases import Aliases
from pykustomize.sources.git.url import GitLocation
from pykustomize.sources.loader import Loader
from pykustomize.sources.remotes import source_identity

_USUAL_BRANCHES = ("HEAD", "main", "master")


class SourceFiles(NamedTuple):
    """The files of a repository: the real path of their folder, and what they stand for."""

    folder: str
    location: GitLocation
    is_download: bool = False


def local_source(folder: str) -> SourceFiles:
    return SourceFiles(folder, GitLocation(f"file://{folder}"))


class WorkingTree:
    def __init__(self, target: Loader) -> None:
        self._files = target.files
        if target.checkout and target.location:
            self.source = SourceFiles(target.checkout, target.location, target.is_download)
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
        identities = {self._identity(each) for each in (url, self._aliases.rewritten(url))}
        return bool(identities & self._identities or identities & self._identities_behind_ssh)

    def is_only_on(self, branch: str, path: str, own_commits: Collection[str]) -> bool:
        """Say whether a path that is missing here is another branch's, and was not deleted."""
        from pykustomize.sources.git.repository import Repository

        if not os.path.lexists(os.path.join(self.source.folder, ".git")):
            return branch not in (*_USUAL_BRANCHES, self.source.location.ref)
        git = Repository(self.source.folder, offline=True)
        if branch == git.current_branch() or not git.has_commit("HEAD"):
            return False
        tips = git.tips_of(branch)
        forks = filter(None, (git.common_ancestor("HEAD", tip) for tip in tips))
        if any(git.has_path(commit, path) for commit in {"HEAD", *own_commits, *forks}):
            return False
        return (
            any(git.has_path(tip, path) for tip in tips) if tips else branch not in _USUAL_BRANCHES
        )

    def has_tag(self, name: str) -> bool:
        return name not in ("", *_USUAL_BRANCHES) and name in self._tags

    @lazy
    def _tags(self) -> set[str]:
        from pykustomize.sources.git.repository import Repository

        if os.path.lexists(os.path.join(self.source.folder, ".git")):
            with suppress(BuildError):  # A build needs neither git nor a repository that it reads.
                return set(Repository(self.source.folder, offline=True).tags())
        return set()

    @lazy
    def _aliases(self) -> Aliases:
        return Aliases(self.source.folder)

    @lazy
    def _identities(self) -> set[str]:
        folder, location, _ = self.source
        return set(map(self._identity, [folder, location.repository, *self._aliases.remote_urls()]))

    @lazy
    def _identities_behind_ssh(self) -> set[str]:
        return set(map(self._identity, self._aliases.urls_behind_ssh_hosts()))

    def _identity(self, url: str) -> str:
        path = url
        if url.startswith("file:///"):
            from urllib.request import url2pathname

            path = url2pathname(url.removeprefix("file://"))
        if not os.path.isabs(path):
            return source_identity(url).lower()
        return self._files.real_path(os.path.normpath(path)).removesuffix(f"{os.sep}.git")
