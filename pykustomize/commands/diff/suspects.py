"""Rules out most kustomizations by their text, which is far quicker than to parse them.

To list apps/web/base, the kustomization in apps/db must have `/web` in its text, as in
`../web/base`. One that lacks it leads to nothing in apps/web. A *suspect* is a kustomization that
cannot be ruled out in this way.
"""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable

from pykustomize.errors import BuildError
from pykustomize.kustomize.kustomization import FILE_NAMES
from pykustomize.kustomize.roots import kustomization_folders
from pykustomize.sources.files.paths import is_within
from pykustomize.sources.files.view import Files
from pykustomize.sources.git.commits import with_parents

# Charts and configs have paths in other files. Escapes, tags and UTF-16 hide the letters of a path.
_UNCLEAR_WORDS = ("helm", "generators", "transformers", "validators", "\\", "!!", "\0")
# After a step down, as in `../a/../../b`, a run of `../` no longer shows how high a path goes.
_DETOUR = re.compile(r"/\.\.(?<!\.\./\.\.)")
_START_OF_STEP = re.compile(r"/([\w.-]*)", re.ASCII)


def suspects(files: Files, top: str, changed: Iterable[str]) -> list[str]:
    """Return the kustomizations below `top` that may lead to a change, and those that list them."""
    unseen: list[str] = []
    found = list(kustomization_folders(files, top, unseen.append))
    steps = {folder: _steps_named_by(files, folder, top) for folder in found}
    cleared = {folder: names for folder, names in steps.items() if names is not None}
    targets = _Targets()
    new = [*changed, *unseen, *(steps.keys() - cleared.keys())]
    while new:
        targets.add(new)
        new = [folder for folder, names in cleared.items() if targets.are_near(folder, names)]
        for folder in new:
            del cleared[folder]
    return [folder for folder in found if folder not in cleared]


class _Targets:
    """The paths that may lead to a change."""

    def __init__(self) -> None:
        self._folders: set[str] = set()
        self._ways_by_step = defaultdict[str, set[str]](set)

    def add(self, paths: Iterable[str]) -> None:
        for path in with_parents(paths) - self._folders:
            self._folders.add(path)
            for step in _START_OF_STEP.findall(f"/{os.path.basename(path)}"):
                self._ways_by_step[step.lower()].add(path)

    def are_near(self, folder: str, steps: set[str]) -> bool:
        """Say whether a folder holds one, or names a step that turns off towards one."""
        return folder in self._folders or any(
            is_within(folder, os.path.dirname(way)) and not is_within(folder, way)
            for step in steps & self._ways_by_step.keys()
            for way in self._ways_by_step[step]
        )


def _steps_named_by(files: Files, folder: str, top: str) -> set[str] | None:
    """Return how each step of its paths may start, or None if they may lead anywhere."""
    try:
        paths = (os.path.join(folder, name) for name in FILE_NAMES)
        data = files.read_bytes(next(filter(files.is_file, paths), folder))
    except BuildError:
        return None
    text = data.decode("latin-1").lower()
    way_out = "../" * (folder[len(top) :].count(os.sep) + 1)
    if way_out in text or _DETOUR.search(text) or any(word in text for word in _UNCLEAR_WORDS):
        return None
    return set(_START_OF_STEP.findall(text))
