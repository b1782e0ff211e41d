"""What a kustomization may read, and from where."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from pykustomize import yaml
from pykustomize.errors import InputError, NotAllowedError
from pykustomize.options import option_name
from pykustomize.sources.files.paths import display_path, is_within, path_below, system_path
from pykustomize.sources.urls import display_url, is_http_url

if TYPE_CHECKING:
    from pykustomize.sources.git.url import GitLocation
    from pykustomize.sources.workspace import Workspace


def git_location(reference: str) -> GitLocation | None:
    # Most references are local paths, and need not pay for the import.
    if ":" not in reference and "@" not in reference and "github.com" not in reference.lower():
        return None
    if _is_text(reference):
        return None
    from pykustomize.sources.git.url import parse_git_url

    return parse_git_url(reference)


def _is_text(reference: str) -> bool:
    return "\n" in reference.strip() or ": " in reference or reference.startswith(("{", "["))


@lru_cache(4096)
def _path_from(folder: str, reference: str) -> str:
    if "\0" in reference:
        raise InputError("a path cannot hold a NUL character")
    return os.path.normpath(os.path.join(folder, system_path(reference)))


class Loader:
    """Resolves the references of one kustomization, and holds them to their bounds."""

    def __init__(
        self,
        workspace: Workspace,
        root: str,
        restricted: bool,
        checkout: str | None = None,
        location: GitLocation | None = None,
        is_stand_in: bool = False,
    ) -> None:
        self.workspace = workspace
        self.files = workspace.files
        self.root = root
        self.restricted = restricted
        # For a remote base: the folder that holds its repository, and where that came from.
        self.checkout = checkout
        self.location = location
        # A folder given to `--source` has a remote base's bounds, but its files keep their names.
        self._is_stand_in = is_stand_in

    @property
    def is_download(self) -> bool:
        return self.location is not None and not self._is_stand_in

    def path_of(self, reference: str) -> str:
        return _path_from(self.root, reference)

    def display(self, reference: str) -> str:
        """Name a file as messages do."""
        if is_http_url(reference):
            return display_url(reference)
        path = self.path_of(reference)
        if len(originals := self.workspace.copies.get(path, ())) == 1:
            return originals[0].name
        if self.checkout and self.is_download and is_within(path, self.checkout):
            return f"{self.display_repository()}//{path_below(path, self.checkout)}"
        return display_path(path)

    def originals(self, reference: str) -> Sequence[Original]:
        """Return the files that the user edits to change a file: itself, unless it is a copy."""
        return self.workspace.copies.get(self.path_of(reference)) or [Original(self, reference)]

    def display_repository(self) -> str:
        return display_url(self.location.repository) if self.location else ""

    def is_file(self, reference: str) -> bool:
        path = self.path_of(reference)
        if self.files.is_file(path):
            return True
        if self.files.is_folder(path):
            return False
        self.workspace.mount_offered_chart(path)
        return self.files.is_file(path)

    def read_bytes(self, reference: str) -> bytes:
        if is_http_url(reference):
            return self.workspace.fetch(reference)
        path = self.path_of(reference)
        if not self.is_file(reference):
            if self.files.is_folder(path):
                raise InputError(f"{self.display(reference)} is a folder, not a file")
            raise self._missing(reference)
        self.check_bounds(reference)
        return self.files.read_bytes(path)

    def _missing(self, reference: str) -> InputError:
        """Text that stands where a path belongs may be a secret, so only a path is shown."""
        if _is_text(reference):
            return InputError("a path is expected here, but this is inline YAML or other text")
        if "=" in reference:
            return InputError("the path does not exist; if this is KEY=VALUE, it is a literal")
        if "@" in reference and (url := display_url(reference)) != reference:
            return InputError(f"{url} is neither a path that exists nor a URL of a known form")
        hint = ""
        if "*" in reference or "?" in reference:
            hint = "; wildcards are not expanded, so list each file"
        elif not reference.isprintable():
            hint = "; its name has a no-break space or another invisible character"
        return InputError(f"{self.display(reference)} does not exist{hint}")

    def check_bounds(self, reference: str) -> None:
        if is_http_url(reference):
            return
        if not self.restricted:
            self.folder(reference)  # A repository's own bounds hold even so.
        elif not is_within(self.files.real_path(self.path_of(reference)), self.root):
            lifted = option_name("load_restrictor", "LoadRestrictionsNone")
            advice = "" if self.checkout else f"; {lifted} allows that"
            raise NotAllowedError(
                f"{self.display(reference)} lies outside the kustomization's folder{advice}"
            )._unless("load_restrictor")

    def read_text(self, reference: str) -> str:
        return yaml.decode(self.read_bytes(reference), self.display(reference))

    def folder(self, reference: str) -> str:
        """Resolve a folder, such as a base or a chart. It may lie outside, but not a remote's."""
        folder = self.files.real_path(self.path_of(reference))
        if self.checkout and not is_within(folder, self.checkout):
            raise NotAllowedError(
                f"{reference} lies outside the repository {self.display_repository()}"
            )
        return folder

    def enter(self, reference: str) -> Loader:
        """Return the loader of a base: a folder, or a git URL."""
        location = git_location(reference)
        if location is not None:
            if self.checkout and location.repository.startswith("file://"):
                self._refuse_local_repository(location)
            stand_in = self.workspace.stand_in(location.repository)
            checkout = stand_in or self.workspace.checkout(location)
            repository = Loader(self.workspace, checkout, True, checkout, location, bool(stand_in))
            return repository._enter_folder(location.subfolder)
        return self._enter_folder(reference)

    def _refuse_local_repository(self, location: GitLocation) -> None:
        if self.location and not self.location.repository.startswith("file://"):
            raise NotAllowedError(f"a remote base may not read the local repository {location}")

    def _enter_folder(self, reference: str) -> Loader:
        folder = self.folder(reference)
        if not self.files.is_folder(folder):
            if self.files.is_file(folder):
                raise InputError(f"{self.display(reference)} is a file, not a folder")
            raise self._missing(reference)
        return self.at(folder)

    def at(self, folder: str) -> Loader:
        """Return a loader with the same bounds, for the real path of another folder."""
        return Loader(
            self.workspace, folder, self.restricted, self.checkout, self.location, self._is_stand_in
        )


class Original:
    """A file of which an artifact holds a copy, by its path from the top of its source."""

    def __init__(self, top: Loader, path: str) -> None:
        self.top = top
        self.path = path

    @property
    def name(self) -> str:
        return self.top.display(self.path)

    def read(self) -> bytes:
        return self.top.read_bytes(self.path)


Copies = Mapping[str, Sequence[Original]]
"""For each path that only a Flux artifact has: the file, or the files merged into it."""
