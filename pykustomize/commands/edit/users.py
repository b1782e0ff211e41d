"""Finds the kustomizations that use another, as a base, a Component or a folder of configs."""

from __future__ import annotations

import os
import tempfile
from contextlib import closing

from pykustomize.errors import InputError
from pykustomize.kustomize.roots import Listing, listings
from pykustomize.kustomize.session import Session
from pykustomize.options import checked_options
from pykustomize.sources.files.paths import is_within
from pykustomize.sources.files.view import Files

_LEVELS_ABOVE = 2


class Users:
    """Folders are given by their real paths."""

    def __init__(self) -> None:
        self._listings: dict[str, Listing] = {}

    def search_around(self, folder: str, warnings: list[str]) -> None:
        """Read the kustomizations of the project that a folder is in.

        A search leaves out hidden folders and charts. So if it does not come upon the folder
        itself, as with `.deploy/base`, the next one starts further down.
        """
        for top in _from_project_down_to(folder):
            if folder in self._listings:
                return
            try:
                with closing(Session.start(checked_options({}))) as session:
                    self._listings |= listings(session.new_loader(top))
            except InputError as error:
                warnings.append(f"some overlays may not be compared: {error}")

    def of(self, folder: str) -> list[str]:
        """Return the folders that use one, directly or through others, the nearest first."""
        found = [folder]
        for used in found:
            direct = (user for user, listing in self._listings.items() if used in listing.paths)
            found += [user for user in direct if user not in found]
        return found[1:]


def _from_project_down_to(folder: str) -> list[str]:
    """The project is the git repository. Without one, it starts a few folders up."""
    files, folders = Files(), [folder]
    if repository := files.enclosing_repository(folder):
        while folders[0] != repository:
            folders.insert(0, os.path.dirname(folders[0]))
        return folders
    too_wide = [files.real_path(path) for path in (os.path.expanduser("~"), tempfile.gettempdir())]
    for _ in range(_LEVELS_ABOVE):
        parent = os.path.dirname(folders[0])
        if not any(is_within(path, parent) for path in too_wide):
            folders.insert(0, parent)
    return folders
