"""Finds the roots of a folder at two commits, and reads no more than the change calls for."""

from __future__ import annotations

import os

from pykustomize.commands.diff.reach import Reach
from pykustomize.commands.diff.suspects import suspects
from pykustomize.errors import InputError
from pykustomize.kustomize.batch.roots import Root
from pykustomize.kustomize.kustomization import FILE_NAMES
from pykustomize.kustomize.roots import find_roots, kustomization_folders, listing_of, roots_among
from pykustomize.kustomize.session import Session
from pykustomize.sources.files.paths import absolute_path
from pykustomize.sources.loader import Loader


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
        if self._needs_full_search():
            olds, news = find_roots(old), find_roots(new)
        else:
            relisted = {path for changed in self._changed for path in self._relisted_by(changed)}
            news = _suspected_roots(new, self._changed | relisted)
            olds = _suspected_roots(old, self._changed | relisted) if relisted else news
        return on_both_sides(old, olds, new, news)

    def is_reached(self, root: str) -> bool:
        return bool(self._changed) and (self._has_changed_link or self._reach.includes(root))

    def _has_roots(self, loader: Loader, recursive: bool) -> bool:
        if recursive:
            return any(kustomization_folders(loader.files, loader.root))
        names = loader.files.names_in(loader.root)
        return bool(
            names if self._session.options["follow"] else {*FILE_NAMES, "Chart.yaml"} & {*names}
        )

    def _needs_full_search(self) -> bool:
        """Links, charts and submodules decide which folders a search enters."""
        if self._reach.is_everything or self._has_changed_link or self._has_linked_kustomization:
            return True
        old, new = self._old.files, self._new.files
        return any(
            old.is_folder(path)
            or new.is_folder(path)
            or (os.path.basename(path) == "Chart.yaml" and old.is_file(path) != new.is_file(path))
            for path in self._changed
        )

    def _relisted_by(self, changed: str) -> set[str]:
        """Return the folders that a changed file may turn into roots, or into bases."""
        folder, name = os.path.split(changed)
        if name not in FILE_NAMES:
            return set()
        sides = self._old, self._new
        old, new = (listing_of(side.at(folder)) for side in sides)
        relisted = {p for p in old.paths ^ new.paths if any(s.files.is_folder(p) for s in sides)}
        came_or_went = self._old.files.is_file(changed) != self._new.files.is_file(changed)
        if came_or_went or old.is_component != new.is_component:
            relisted.add(folder)
        return relisted


def on_both_sides(
    old: Loader, olds: list[str], new: Loader, news: list[str]
) -> tuple[list[str], list[str]]:
    """Add to each side's roots those of the other that it has as bases: they did not come or go."""
    bases = [way for way in set(olds) ^ set(news) if _can_build(old, way) and _can_build(new, way)]
    return [*olds, *bases], [*news, *bases]


def _can_build(top: Loader, way: str) -> bool:
    loader = top.at(top.folder(way))
    return any(map(loader.is_file, FILE_NAMES)) and not listing_of(loader).is_component


def _suspected_roots(top: Loader, changed: set[str]) -> list[str]:
    folders = suspects(top.files, top.root, changed)
    return roots_among({folder: listing_of(top.at(folder)) for folder in folders}, top.root)
