"""A source as Flux packs it: without the files that `.sourceignore` and `spec.ignore` name."""

import os
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from pykustomize.base.lazy import lazy
from pykustomize.sources.files.paths import is_within, path_below
from pykustomize.sources.files.tree import FileTree
from pykustomize.sources.loader import Loader

_IGNORE_FILE = ".sourceignore"
_GIT_FILES = (".git", ".gitignore", ".gitmodules", ".gitattributes")
# These go only if the user gives no pattern at all.
_DEFAULT_SUFFIXES = (".jpg", ".jpeg", ".gif", ".png", ".wmv", ".flv", ".tar.gz", ".zip")
_DEFAULT_NAMES = (
    *(".github", ".circleci", ".travis.yml", ".gitlab-ci.yml", "appveyor.yml", ".drone.yml"),
    *("cloudbuild.yaml", "codeship-services.yml", "codeship-steps.yml"),
    *(".goreleaser.yml", ".sops.yaml", ".flux.yaml"),
)


class Artifact:
    """A FileTree that lacks a source's ignored files. `top` is a loader that sees them all."""

    def __init__(self, tree: FileTree, top: Loader, more_patterns: str) -> None:
        self._tree = tree
        self._top = top
        self._more_patterns = _patterns(more_patterns)
        self._patterns_by_folder: dict[str, list[Any]] = {}

    def is_file(self, path: str) -> bool:
        return self._tree.is_file(path) and not self._is_ignored(path)

    def is_folder(self, path: str) -> bool:
        """Unlike git, Flux lets a pattern bring back a file in an ignored folder."""
        if not self._tree.is_folder(path):
            return False
        if not self._is_ignored(path, "/"):
            return True
        return self.follow_link(path) == path and bool(self.names_in(path))

    def follow_link(self, path: str) -> str:
        return self._tree.follow_link(path)

    def on_disk(self, folder: str) -> str:
        return self._tree.on_disk(folder)

    def names_in(self, folder: str) -> list[str]:
        names = (name for name in self._tree.names_in(folder) if name != ".git")
        return [name for name in names if not self.lacks(os.path.join(folder, name))]

    def lacks(self, path: str) -> bool:
        """Say whether a file or a folder is there, but ignored."""
        if self._tree.is_file(path):
            return not self.is_file(path)
        return self._tree.is_folder(path) and not self.is_folder(path)

    def read_bytes(self, path: str) -> bytes:
        return self._tree.read_bytes(path)

    def _is_ignored(self, path: str, ending: str = "") -> bool:
        """The last pattern that matches decides. Those of deeper folders come later."""
        if not is_within(path, self._top.root) or path == self._top.root:
            return False
        steps = path_below(path, self._top.root).split("/")
        rules = [(self._patterns_in("/".join(steps[:n])), steps[n:]) for n in range(len(steps))]
        for patterns, below in reversed([*rules, (self._more_patterns, steps)]):
            for pattern in reversed(patterns):
                if _matches(pattern, below, ending):
                    return bool(pattern.include)
        if any(step in _GIT_FILES for step in steps):
            return True
        is_default = any(s in _DEFAULT_NAMES or s.endswith(_DEFAULT_SUFFIXES) for s in steps)
        return is_default and not self._has_patterns

    def _patterns_in(self, folder: str) -> list[Any]:
        if folder not in self._patterns_by_folder:
            file = os.path.join(folder, _IGNORE_FILE)
            text = self._top.read_text(file) if self._top.is_file(file) else ""
            self._patterns_by_folder[folder] = _patterns(text)
        return self._patterns_by_folder[folder]

    @lazy
    def _has_patterns(self) -> bool:
        return bool(self._more_patterns) or any(map(self._patterns_in, self._folders("")))

    def _folders(self, folder: str) -> Iterable[str]:
        yield folder
        for name in self._tree.names_in(self._top.path_of(folder)):
            path = self._top.path_of(os.path.join(folder, name))
            if name != ".git" and self._tree.is_folder(path) and self.follow_link(path) == path:
                yield from self._folders(os.path.join(folder, name))


def _matches(pattern: Any, steps: list[str], ending: str) -> bool:
    """A pattern that matches a folder matches all that is in it."""
    folders = ("/".join(steps[:count]) + "/" for count in range(1, len(steps)))
    return any(pattern.match_file(path) for path in ("/".join(steps) + ending, *folders))


@lru_cache(maxsize=64)
def _patterns(text: str) -> list[Any]:
    if not text:
        return []
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in text.splitlines():
        try:
            patterns += GitIgnoreSpec.from_lines([line]).patterns
        except ValueError:
            continue  # To Flux, a malformed pattern matches nothing.
    return [pattern for pattern in patterns if pattern.include is not None]
