"""From the folders that a caller names to the roots that are built."""

import os
import posixpath
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from pykustomize.errors import InputError
from pykustomize.kustomize.output import OWN_FILE
from pykustomize.kustomize.roots import find_roots
from pykustomize.kustomize.session import Session
from pykustomize.sources.files.paths import absolute_path
from pykustomize.sources.loader import git_location
from pykustomize.sources.urls import display_url


class Root(NamedTuple):
    folder: str
    """The folder or git URL as the caller named it."""
    below: str = os.curdir
    """The way from there to the root, with `/`."""

    @property
    def target(self) -> str:
        if self.below == os.curdir:
            return self.folder
        location = git_location(self.folder)
        if location is None:
            return os.path.join(self.folder, self.below)
        address, mark, query = self.folder.partition("?")
        separator = "/" if location.subfolder.strip("./") else "//"
        return f"{address.rstrip('/')}{separator}{self.below}{mark}{query}"

    @property
    def name(self) -> str:
        """The root as messages show it."""
        if git_location(self.folder) is not None:
            return display_url(self.target)
        return os.path.normpath(self.target).replace(os.sep, "/")


def roots_in(session: Session, folders: Sequence[str], recursive: bool) -> list[Root]:
    """Return the folders or, if `recursive`, the roots below them. None comes twice."""
    roots = [
        Root(folder, below)
        for folder in folders
        for below in (roots_below(session, folder, required=True) if recursive else [os.curdir])
    ]
    if len(folders) == 1:
        return roots
    distinct: dict[str, Root] = {}
    for root in roots:
        is_local = git_location(root.folder) is None
        key = os.path.realpath(absolute_path(root.target)) if is_local else root.target
        distinct.setdefault(key, root)
    return list(distinct.values())


def roots_below(session: Session, folder: str, required: bool) -> list[str]:
    found = find_roots(session.new_loader(folder if os.path.isabs(folder) else ".").enter(folder))
    if required and not found:
        raise InputError(f"there is no kustomization to build in or below {Root(folder).name}")
    return found


def output_folders(roots: Sequence[Root]) -> list[str]:
    """Return where each root's output goes, below the output folder: its path below its folder.

    A root that is itself one of several named folders goes by its path below their common parent.
    """
    named = {root.folder: _steps(root.folder) for root in roots}
    columns = zip(*named.values(), strict=False)
    shared = len(list(takewhile(lambda steps: len(set(steps)) == 1, columns)))
    owners: dict[str, Root] = {}
    for root in roots:
        own = named[root.folder][shared:] if root.below == os.curdir else [root.below]
        folder = posixpath.normpath(posixpath.join(os.curdir, *own))
        other = owners.setdefault(folder, root)
        if other is not root:
            raise InputError(
                f"{other.name} and {root.name} would both be written to {folder}/{OWN_FILE}; "
                "name the folder that holds them both"
            )
    return list(owners)


def _steps(folder: str) -> list[str]:
    is_local = git_location(folder) is None
    path = absolute_path(folder).replace(os.sep, "/") if is_local else display_url(folder)
    return [step.rstrip(":") for step in path.split("/") if step.strip(".")]
