"""Finds the kustomizations below a folder, and which of them are roots."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from pykustomize.errors import BuildError
from pykustomize.kustomize import kustomization
from pykustomize.kustomize.kustomization import FILE_NAMES, Kustomization
from pykustomize.sources.files.paths import path_below
from pykustomize.sources.files.view import Files
from pykustomize.sources.loader import Loader

_FIELDS_WITH_FOLDERS = (
    *("resources", "bases", "components"),
    *("generators", "transformers", "validators"),
)


def kustomization_folders(
    files: Files, top: str, pass_over: Callable[[str], None] = lambda path: None
) -> Iterator[str]:
    """Yield each folder, from `top` down, that holds a kustomization file.

    Hidden folders, charts, and links to folders are not entered. `pass_over` is told of all that
    is hidden, a chart or a link.
    """
    waiting = [top]
    while waiting:
        folder = waiting.pop()
        names = files.names_in(folder)
        if "Chart.yaml" in names and folder != top:
            pass_over(folder)
            continue
        if any(name in names for name in FILE_NAMES):
            yield folder
        for name in reversed(names):
            path = os.path.join(folder, name)
            if name[0] == "." or files.real_path(path) != path:
                pass_over(path)
            elif files.is_folder(path):
                waiting.append(path)


class Listing(NamedTuple):
    own: Kustomization | None
    """None if it cannot be read."""
    paths: set[str]
    """The real paths of all that a kustomization lists where a folder may stand."""

    @property
    def is_component(self) -> bool:
        return self.own is not None and self.own.is_component


def folders_reached(top: Loader) -> set[str]:
    """Return a kustomization's folder and the local paths that it lists, at any depth."""
    reached: set[str] = set()
    waiting = {top.root}
    while waiting:
        reached |= waiting
        folders = filter(top.files.is_folder, waiting)
        waiting = set().union(*(listing_of(top.at(f)).paths for f in folders)) - reached
    return reached


def listings(top: Loader) -> dict[str, Listing]:
    """Read each kustomization below a loader's folder. One that cannot be read lists nothing."""
    return {
        folder: listing_of(top.at(folder)) for folder in kustomization_folders(top.files, top.root)
    }


def listing_of(loader: Loader) -> Listing:
    try:
        own, _ = kustomization.load(loader, lambda warning: None)
        references = (each for field in _FIELDS_WITH_FOLDERS for each in getattr(own, field))
        return Listing(own, {loader.folder(reference) for reference in references})
    except BuildError:
        return Listing(None, set())


def find_roots(top: Loader) -> list[str]:
    return roots_among(listings(top), top.root)


def roots_among(found: dict[str, Listing], top: str) -> list[str]:
    """Return the paths, below the folder `top`, of the kustomizations that are to be built.

    Those are the ones that are no Component and that no other one lists. One that cannot be read,
    or that only a cycle leads to, is a root too, so that building it says what is wrong.
    """
    lists = {folder: listing.paths for folder, listing in found.items()}
    unlisted = lists.keys() - set().union(*lists.values())
    bases = _reached_from(unlisted, lists) - unlisted
    roots = (f for f, listing in found.items() if not listing.is_component and f not in bases)
    return [path_below(folder, top) for folder in roots]


def _reached_from(starts: set[str], lists: dict[str, set[str]]) -> set[str]:
    reached: set[str] = set()
    while starts:
        reached |= starts
        starts = set().union(*(lists.get(folder, ()) for folder in starts)) - reached
    return reached
