"""Finds the roots of a folder at two commits, and reads no more than the change calls for."""

from __future__ import annotations

import os

from pykustomize.batch.roots import Root
from pykustomize.diffing.reach import Reach
from pykustomize.diffing.suspects import suspects
from pykustomize.engine.kustomization import FILE_NAMES
from pykustomize.engine.roots import (
    find_roots,
    kustomization_folders,
    listing_of,
    roots_among,
)
from pykustomize.engine.session import Session
from pykustomize.errors import InputError
from pykustomize.sources.loader import Loader
from pykustomize.sources.paths import absolute_path


class RootSearch:
    def __init__(self, old: Session, new: Session, changed: set[str], old_links: list[str]) -> None:
        self._session = new
        self._old, self._new = old.new_loader(), new.new_loader()
        self._changed = changed
        self._reach = Reach(new, changed)
        self._has_changed_link = any(
            side.tree.follow_link(path) != path for side in (old, new) for path in changed
        )
        self._has_linked_kustomization = any(os.path.basename(p) in FILE_NAMES for p in old_links)

    def roots_in(self, folder: str, recursive: bool) -> tuple[list[str], list[str]]:
        """Return the ways from a folder to its roots, on the old side and on the new.

        Roots that no change reaches may be missing.
        """
        old, new = (s.at(s.folder(absolute_path(folder))) for s in (self._old, self._new))
        if not any(self._has_roots(side, recursive) for side in (new, old)):
            where = "in or below" if recursive else "in"
            raise InputError(f"there is no kustomization to build {where} {Root(folder).name}")
        if not recursive:
            olds, news = ([os.curdir] if self._has_roots(s, False) else [] for s in (old, new))
            return olds, news
        if self._may_have_other_roots():
            return find_roots(old), find_roots(new)
        if self._reach.is_everything:
            roots = find_roots(new)
        else:
            folders = suspects(new.files, new.root, self._changed)
            roots = roots_among({each: listing_of(new.at(each)) for each in folders}, new.root)
        return roots, roots

    def is_reached(self, root: str) -> bool:
        return bool(self._changed) and (self._has_changed_link or self._reach.includes(root))

    def _has_roots(self, loader: Loader, recursive: bool) -> bool:
        if recursive:
            return any(kustomization_folders(loader.files, loader.root))
        names = loader.files.names_in(loader.root)
        return bool(names if self._session.options["follow"] else set(names) & set(FILE_NAMES))

    def _may_have_other_roots(self) -> bool:
        if self._has_changed_link or self._has_linked_kustomization:
            return True
        # A path that is a folder stands for all below it, as that of a submodule does.
        return any(
            self._old.files.is_folder(path)
            or self._new.files.is_folder(path)
            or _as_searched(self._old, path) != _as_searched(self._new, path)
            for path in self._changed
        )


def _as_searched(loader: Loader, path: str) -> tuple[bool, set[str]] | None:
    """Return what the search for roots learns from a file, if it looks at it."""
    folder, name = os.path.split(path)
    if name not in (*FILE_NAMES, "Chart.yaml") or not loader.files.is_file(path):
        return None
    listing = listing_of(loader.at(folder))
    return listing.is_component, listing.paths
