"""A commit as a `FileTree`, at the working tree's own paths."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Collection

from pykustomize.errors import InputError
from pykustomize.sources.files.paths import display_path, is_within
from pykustomize.sources.files.tree import FileTree
from pykustomize.sources.git.commits import Commit


class CommitTree:
    """What `disk` would hold after a checkout of the commit. Close it after a build.

    So it borrows from `disk` what git ignores and what is outside the repository, and also the
    paths in `lent` that the commit lacks. Git is asked only for the files that differ on `disk`.
    """

    def __init__(self, commit: Commit, disk: FileTree, lent: Collection[str] = ()) -> None:
        self.ignored_and_read: set[str] = set()
        self._commit = commit
        self._disk = disk
        self._lent = [path for path in lent if not commit.has(path)]
        self._link_ends: dict[str, str] = {}
        self._copy: tempfile.TemporaryDirectory[str] | None = None

    def close(self) -> None:
        if self._copy is not None:
            self._copy.cleanup()

    def is_file(self, path: str) -> bool:
        path = self._real(path)
        return self._disk.is_file(path) if self._is_borrowed(path) else self._kind(path) == "file"

    def is_folder(self, path: str) -> bool:
        path = self._real(path)
        if self._is_borrowed(path):
            return self._disk.is_folder(path)
        return path in self._commit.folders

    def names_in(self, folder: str) -> list[str]:
        folder = self._real(folder)
        on_disk = self._disk.names_in(folder)
        if self._is_borrowed(folder):
            return on_disk
        own = self._commit.folders.get(folder, set())
        others = set(on_disk) - own
        return [*own, *(name for name in others if self._is_borrowed(os.path.join(folder, name)))]

    def read_bytes(self, path: str) -> bytes:
        path = self._real(path)
        if not self.is_file(path):
            raise InputError("no such file", display_path(path))
        if path in self._commit.entries and path in self._commit.not_on_disk:
            return self._commit.content(path)
        if ignored := self._ignored_holder(path):
            self.ignored_and_read.add(ignored)
        return self._disk.read_bytes(path)

    def follow_link(self, path: str) -> str:
        if path not in self._link_ends:
            if not self._is_link(path):
                return path
            self._link_ends[path] = path  # A link that leads back to itself ends there.
            target = os.path.join(os.path.dirname(path), self._link_text(path))
            self._link_ends[path] = self._real(target)
        return self._link_ends[path]

    def on_disk(self, folder: str) -> str:
        """Write the commit to a temporary folder, with links to what is borrowed."""
        top = self._commit.top
        if not is_within(folder, top):
            return folder
        if self._copy is None:
            self._copy = tempfile.TemporaryDirectory(
                None, "pykustomize-", ignore_cleanup_errors=True
            )
            try:
                self._write_folder(top, self._copy.name)
            except OSError as error:
                raise InputError(f"cannot make a copy of the commit: {error.strerror}") from None
        return os.path.join(self._copy.name, os.path.relpath(folder, top))

    def _write_folder(self, folder: str, folder_copy: str) -> None:
        for name in set(self.names_in(folder)) - {".git", os.curdir, os.pardir}:
            path, copy = os.path.join(folder, name), os.path.join(folder_copy, name)
            if path in self._commit.folders:
                os.mkdir(copy)
                self._write_folder(path, copy)
            elif self._kind(path) == "file":
                with open(copy, "xb") as file:
                    file.write(self.read_bytes(path))
                os.chmod(copy, 0o700 if self._commit.entries[path].is_program else 0o600)
            else:
                os.symlink(self._link_text(path) if self._kind(path) == "link" else path, copy)

    def _kind(self, path: str) -> str | None:
        entry = self._commit.entries.get(path)
        return entry.kind if entry else None

    def _is_link(self, path: str) -> bool:
        if self._commit.has(path):
            return self._kind(path) == "link"
        return self._is_borrowed(path) and self._disk.follow_link(path) != path

    def _link_text(self, path: str) -> str:
        if path in self._commit.entries and path in self._commit.not_on_disk:
            return os.fsdecode(self._commit.content(path))
        return os.readlink(path)

    def _real(self, path: str) -> str:
        folder, name = os.path.split(path)
        if path in self._commit.folders or folder == path:
            return path
        # After a link, `..` starts from where the link leads.
        return self.follow_link(os.path.normpath(os.path.join(self._real(folder), name)))

    def _is_borrowed(self, path: str) -> bool:
        if not is_within(path, self._commit.top):
            return True
        return self._is_lent(path) or bool(self._ignored_holder(path))

    def _is_lent(self, path: str) -> bool:
        return any(is_within(path, lent) for lent in self._lent)

    def _ignored_holder(self, path: str) -> str | None:
        """Return the topmost ignored file or folder on the way to a path, if there is one."""
        if not is_within(path, self._commit.top) or self._is_lent(path):
            return None
        known, name = path, ""
        while not self._commit.has(known):
            known, name = os.path.split(known)
        if self._kind(known) == "submodule":
            self._check_submodule(known)
            return known
        unknown = os.path.join(known, name)
        if not name or known not in self._commit.folders or self._commit.is_new_on_disk(unknown):
            return None
        # Where the disk overlooks letter case, a misspelt name would pass for an ignored file.
        return unknown if name in self._disk.names_in(known) else None

    def _check_submodule(self, path: str) -> None:
        """One that was never checked out, and has not changed, is an empty folder on both sides."""
        if path in self._commit.not_on_disk:
            raise InputError(
                f"the submodule {display_path(path)} lacks its commit "
                f"{self._commit.entries[path].object_id[:12]}; "
                "run `git submodule update --init`, and `git fetch` in it"
            )
