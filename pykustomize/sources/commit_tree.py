"""A commit as a `FileTree`, at the working tree's own paths."""

import os

from pykustomize.errors import InputError
from pykustomize.sources.commits import Commit
from pykustomize.sources.file_tree import FileTree
from pykustomize.sources.paths import display_path


class CommitTree:
    """It reads from `disk` all that is the same there, and asks git only for the rest."""

    def __init__(self, commit: Commit, disk: FileTree) -> None:
        self._commit = commit
        self._disk = disk
        self._link_ends: dict[str, str] = {}

    def is_file(self, path: str) -> bool:
        path = self._real(path)
        if self._is_borrowed(path):
            return self._disk.is_file(path)
        entry = self._commit.entries.get(path)
        return entry is not None and entry.kind == "file"

    def is_folder(self, path: str) -> bool:
        path = self._real(path)
        return (
            self._disk.is_folder(path) if self._is_borrowed(path) else path in self._commit.folders
        )

    def names_in(self, folder: str) -> list[str]:
        folder = self._real(folder)
        if self._is_borrowed(folder):
            return self._disk.names_in(folder)
        return list(self._commit.folders.get(folder, ()))

    def read_bytes(self, path: str) -> bytes:
        path = self._real(path)
        if self._is_borrowed(path):
            return self._disk.read_bytes(path)
        if not self.is_file(path):
            raise InputError("no such file", display_path(path))
        if path in self._commit.not_on_disk:
            return self._commit.content(path)
        return self._disk.read_bytes(path)

    def follow_link(self, path: str) -> str:
        if path not in self._link_ends:
            if (target := self._target(path)) is None:
                return path
            self._link_ends[path] = path  # A link that leads back to itself ends there.
            self._link_ends[path] = self._real(os.path.join(os.path.dirname(path), target))
        return self._link_ends[path]

    def _target(self, path: str) -> str | None:
        """Return the text of a link, or None for any other path."""
        entry = self._commit.holder_of(path)[1]
        if entry is None or entry.kind in ("file", "submodule"):
            return None
        if entry.kind == "borrowed":
            return os.readlink(path) if self._disk.follow_link(path) != path else None
        if path not in self._commit.entries:
            return None
        is_on_disk = path not in self._commit.not_on_disk
        return os.readlink(path) if is_on_disk else os.fsdecode(self._commit.content(path))

    def _real(self, path: str) -> str:
        if path in self._commit.folders:
            return path
        folder, name = os.path.split(path)
        if folder == path:
            return path
        # After a link, `..` starts from where the link leads.
        return self.follow_link(os.path.normpath(os.path.join(self._real(folder), name)))

    def _is_borrowed(self, path: str) -> bool:
        holder, entry = self._commit.holder_of(path)
        if entry is None or entry.kind != "submodule":
            return entry is not None and entry.kind == "borrowed"
        # One that was never checked out is an empty folder, on disk as here.
        if holder in self._commit.not_on_disk:
            raise InputError(
                f"the submodule {display_path(holder)} lacks its commit {entry.object_id[:12]}; "
                "run `git submodule update --init`, and `git fetch` in it"
            )
        return True
