"""A commit as a `FileTree`, at the working tree's own paths."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Collection

from pykustomize.errors import InputError
from pykustomize.sources.files.paths import display_path, is_within, path_below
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
        self._real_paths: dict[str, str] = {}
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
        if self._is_borrowed(folder) and not self._is_mixed(folder):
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
        if path not in self._real_paths:
            folder, name = os.path.split(path)
            if path in self._commit.folders or folder == path:
                return path
            # After a link, `..` starts from where the link leads.
            in_real_folder = os.path.normpath(os.path.join(self._real(folder), name))
            self._real_paths[path] = self.follow_link(in_real_folder)
        return self._real_paths[path]

    def _is_borrowed(self, path: str) -> bool:
        if not is_within(path, self._commit.top):
            return True
        return self._is_lent(path) or bool(self._ignored_holder(path))

    def _is_mixed(self, folder: str) -> bool:
        is_own = is_within(folder, self._commit.top) and not self._is_lent(folder)
        return is_own and self._commit.holds_changes(folder)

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
        if not name or known not in self._commit.folders:
            return None
        for step in path_below(path, known).split("/"):
            below = os.path.join(known, step)
            # Where the disk overlooks letter case, a misspelt name would pass for an ignored file.
            if step not in self._disk.names_in(known) or self._commit.is_within_change(below):
                return None
            if not self._commit.holds_changes(below):
                return below
            if not self._is_kept_for_ignored(below):
                return None
            known = below
        return path

    def _is_kept_for_ignored(self, folder: str) -> bool:
        """Say whether a folder with new files was there before them, for its ignored ones.

        What is ignored within a new chart or kustomization came with that.
        """
        paths = {name: os.path.join(folder, name) for name in self._disk.names_in(folder)}
        changed = {name for name, path in paths.items() if self._commit.holds_changes(path)}
        if any(name.lower().startswith(("chart.yaml", "kustomization")) for name in changed):
            return False
        inner = (paths[name] for name in changed if paths[name] not in self._commit.not_on_disk)
        has_ignored = any(not name.startswith(".") for name in paths.keys() - changed)
        return has_ignored or any(map(self._is_kept_for_ignored, inner))

    def _check_submodule(self, path: str) -> None:
        """One that was never checked out, and has not changed, is an empty folder on both sides."""
        if path in self._commit.not_on_disk:
            raise InputError(
                f"the submodule {display_path(path)} lacks its commit "
                f"{self._commit.entries[path].object_id[:12]}; "
                "run `git submodule update --init`, and `git fetch` in it"
            )
