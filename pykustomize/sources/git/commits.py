"""The files of a commit of a local repository, and where the working tree differs from them."""

from __future__ import annotations

import os
from collections.abc import Iterable

from pykustomize.sources.git.repository import Repository, TreeEntry

_ATTRIBUTES_FILE = ".gitattributes"


class Commit:
    """The files of a commit and of its submodules, in the working tree's place. It can be pickled.

    With `is_sparse`, it lacks what a sparse checkout leaves out of the working tree.
    """

    def __init__(self, repository: Repository, commit: str, is_sparse: bool) -> None:
        self.top = repository.top
        self.entries: dict[str, TreeEntry] = {}
        """A "submodule" is here only if its files cannot be had."""
        self.folders: dict[str, set[str]] = {self.top: set()}
        self.not_on_disk: set[str] = set()
        """The paths at or below which the working tree may differ, but for what git ignores."""
        self._repositories: dict[str, Repository] = {}
        """The repository or submodule that holds each entry."""
        self._attribute_files: dict[str, dict[str, bytes]] = {}
        """The commit's .gitattributes, by each repository whose working tree has others."""
        self._other_attributes: dict[str, str] = {}
        """The attributes of each file for which the working tree's are not the commit's."""
        self._contents: dict[str, bytes] = {}
        self._add_repository(repository, commit, is_sparse)
        self._holding_changes = with_parents(self.not_on_disk)

    def has(self, path: str) -> bool:
        return path in self.entries or path in self.folders

    def holds_changes(self, path: str) -> bool:
        """Say whether the working tree differs at or below a path, in what git does not ignore."""
        return path in self._holding_changes

    def is_within_change(self, path: str) -> bool:
        return not with_parents([path]).isdisjoint(self.not_on_disk)

    def compare_with(self, other: Commit) -> set[str]:
        """Return the paths that checkouts of two commits may differ in.

        Both then ask git for a file whose attributes differ, since the disk may have either form.
        """
        differences = self.entries.items() ^ other.entries.items()
        attributes = self._other_attributes.items() ^ other._other_attributes.items()
        paths = {path for path, _ in (*differences, *attributes)}
        for commit in (self, other):
            commit.not_on_disk |= {path for path, _ in attributes}
        return paths

    def links(self) -> list[str]:
        return [path for path, entry in self.entries.items() if entry.kind == "link"]

    def content(self, path: str) -> bytes:
        """Return a link's target, or a file as a checkout would write it."""
        if path not in self._contents:
            self._contents[path] = self._read(path, self.entries[path], self._repositories[path])
        return self._contents[path]

    def _read(self, path: str, entry: TreeEntry, repository: Repository) -> bytes:
        if entry.kind == "link":
            return repository.blob(entry)
        if path not in self._other_attributes:
            return repository.checked_out(path, entry)
        with repository.with_attributes(self._attribute_files[repository.top]) as in_commit:
            return in_commit.checked_out(path, entry)

    def _add_repository(self, repository: Repository, commit: str, is_sparse: bool) -> None:
        unwatched = dict(repository.unwatched())
        left_out = {path for path, is_left_out in unwatched.items() if is_left_out and is_sparse}
        changed = {*repository.edited_since(commit), *unwatched} - left_out
        self.not_on_disk |= changed
        entries = dict(repository.entries(commit))
        for path, entry in entries.items():
            inner = Repository(path, repository.offline) if entry.kind == "submodule" else None
            if inner and inner.has_commit(entry.object_id):
                self.not_on_disk.discard(path)  # It tells its own changes, file by file.
                self._add_repository(inner, entry.object_id, is_sparse)
            elif path not in left_out:
                self._repositories[path] = repository
                self._add(path, self._as_checked_out(path, entry))
        if any(os.path.basename(path) == _ATTRIBUTES_FILE for path in changed):
            files = {path: each for path, each in entries.items() if each.kind == "file"}
            self._compare_attributes(repository, files, left_out)

    def _compare_attributes(
        self, repository: Repository, files: dict[str, TreeEntry], left_out: set[str]
    ) -> None:
        """The same blob is another file under other line endings or filters."""
        self._attribute_files[repository.top] = own = {
            path: repository.blob(entry)
            for path, entry in files.items()
            if os.path.basename(path) == _ATTRIBUTES_FILE
        }
        paths = files.keys() - left_out
        with repository.with_attributes(own) as in_commit:
            then, now = in_commit.attributes_of(paths), repository.attributes_of(paths)
        for path, _ in then.items() ^ now.items():
            self._other_attributes[path] = then.get(path, "")
            self.not_on_disk.add(path)

    def _as_checked_out(self, path: str, entry: TreeEntry) -> TreeEntry:
        """Where links cannot be made, git writes a plain file that holds the target."""
        is_plain = entry.kind == "link" and not (path in self.not_on_disk or os.path.islink(path))
        return entry._replace(kind="file") if is_plain else entry

    def _add(self, path: str, entry: TreeEntry) -> None:
        self.entries[path] = entry
        is_known = False
        while not is_known:
            path, name = os.path.split(path)
            is_known = path in self.folders
            self.folders.setdefault(path, set()).add(name)


def with_parents(paths: Iterable[str]) -> set[str]:
    """Return some paths, and every folder above them."""
    found: set[str] = set()
    for path in paths:
        while path not in found:
            found.add(path)
            path = os.path.dirname(path)
    return found
