"""Reads the commits of a local repository, with git commands that write nothing."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from pykustomize.errors import InputError
from pykustomize.sources.files.paths import display_path
from pykustomize.sources.git.command import check_ref, git_command, git_environment
from pykustomize.sources.programs import run_for_bytes, summary_of

Kind = Literal["file", "link", "submodule"]
_KINDS_OF_MODES: dict[str, Kind] = {"120000": "link", "160000": "submodule"}


class Entry(NamedTuple):
    kind: Kind
    object_id: str
    repository: str
    is_program: bool


class Repository:
    """`top` is the real path of the working tree. Every path here is absolute."""

    def __init__(self, top: str) -> None:
        self.top = top
        self._start_of_paths = os.path.join(top, "")

    def commit_of(self, ref: str) -> str:
        check_ref(ref)
        if commit := self._find_commit(ref):
            return commit
        raise InputError(
            f"git knows no branch, tag or commit {ref!r} in {display_path(self.top)}; "
            "if it is only on the server, fetch it"
        )

    def has_commit(self, commit: str) -> bool:
        return os.path.lexists(os.path.join(self.top, ".git")) and bool(self._find_commit(commit))

    def merge_base(self, base: str, head: str) -> str:
        for ref in (base, head):
            check_ref(ref)
        try:
            found = self._run("merge-base", base, head, may_find_nothing=True)
        except InputError:
            for ref in (base, head):
                self.commit_of(ref)  # This has the better message for a ref that is unknown.
            raise
        if found:
            return found.decode().strip()
        message = f"{base} and {head} have no commit in common"
        if self._run("rev-parse", "--is-shallow-repository").strip() == b"true":
            message += " in this shallow clone; run `git fetch --unshallow`"
        raise InputError(message)

    def entries(self, commit: str) -> Iterator[tuple[str, Entry]]:
        for record in self._records("ls-tree", "-r", "-z", commit):
            about, _, name = record.partition("\t")
            mode, _, object_id = about.split()
            kind = _KINDS_OF_MODES.get(mode, "file")
            yield self._path(name), Entry(kind, object_id, self.top, mode == "100755")

    def edited_since(self, commit: str) -> Iterator[str]:
        """Yield the tracked paths whose content in the working tree is not that of a commit."""
        # Unlike `git diff` this leaves the index alone, and --numstat sees past a changed time.
        flags = "--numstat", "-z", "--no-renames", "--relative", "--ignore-submodules=dirty"
        for record in self._records("diff-index", *flags, commit, "--"):
            yield self._path(record.split("\t", 2)[2])

    def unwatched(self) -> Iterator[tuple[str, bool]]:
        """Yield the paths that git does not compare, and whether a sparse checkout lacks each.

        They are untracked, or marked as `assume-unchanged` or `skip-worktree`.
        """
        flags = "-z", "-v", "--cached", "--others", "--exclude-standard"
        for record in self._records("ls-files", *flags):
            if record[0] != "H":
                path = self._path(record[2:])
                yield path, record[0] in "Ss" and not os.path.lexists(path)

    def content(self, path: str, entry: Entry) -> bytes:
        """Return a link's target, or a file as a checkout would write it, with git's filters."""
        name = os.path.relpath(path, self.top).replace(os.sep, "/")
        how = ["blob"] if entry.kind == "link" else ["--filters", f"--path={name}"]
        return self._run("cat-file", *how, entry.object_id)

    def _find_commit(self, ref: str) -> str:
        arguments = "rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}"
        return self._run(*arguments, may_find_nothing=True).decode().strip()

    def _path(self, name: str) -> str:
        return self._start_of_paths + name.removesuffix("/").replace("/", os.sep)

    def _records(self, *arguments: str) -> list[str]:
        return os.fsdecode(self._run(*arguments)).split("\0")[:-1]

    def _run(self, *arguments: str, may_find_nothing: bool = False) -> bytes:
        done = run_for_bytes(git_command(arguments), None, b"", self.top, git_environment())
        if done.returncode and not (may_find_nothing and done.returncode == 1):
            cause = summary_of(done.stderr.decode(errors="replace").replace("fatal: ", ""))
            raise InputError(f"git {arguments[0]} failed in {display_path(self.top)}: {cause}")
        return done.stdout


class Commit:
    """The files of a commit and of its submodules, in the working tree's place. It can be pickled.

    With `is_sparse`, it lacks what a sparse checkout leaves out of the working tree.
    """

    def __init__(self, repository: Repository, commit: str, is_sparse: bool) -> None:
        self.top = repository.top
        self.entries: dict[str, Entry] = {}
        """A "submodule" is here only if its files cannot be had."""
        self.folders: dict[str, set[str]] = {self.top: set()}
        self.not_on_disk: set[str] = set()
        """The paths at or below which the working tree may differ, but for what git ignores."""
        self._contents: dict[str, bytes] = {}
        self._add_repository(repository, commit, is_sparse)
        self._holding_changes = with_parents(self.not_on_disk)

    def has(self, path: str) -> bool:
        return path in self.entries or path in self.folders

    def is_new_on_disk(self, path: str) -> bool:
        """Say whether the working tree has something here that git does not ignore."""
        return path in self._holding_changes or bool(with_parents([path]) & self.not_on_disk)

    def differences_from(self, other: Commit) -> set[str]:
        return {path for path, _ in self.entries.items() ^ other.entries.items()}

    def links(self) -> list[str]:
        return [path for path, entry in self.entries.items() if entry.kind == "link"]

    def content(self, path: str) -> bytes:
        if path not in self._contents:
            entry = self.entries[path]
            self._contents[path] = Repository(entry.repository).content(path, entry)
        return self._contents[path]

    def _add_repository(self, repository: Repository, commit: str, is_sparse: bool) -> None:
        unwatched = dict(repository.unwatched())
        left_out = {path for path, is_left_out in unwatched.items() if is_left_out and is_sparse}
        self.not_on_disk |= {*repository.edited_since(commit), *unwatched} - left_out
        for path, entry in repository.entries(commit):
            if entry.kind == "submodule" and Repository(path).has_commit(entry.object_id):
                self.not_on_disk.discard(path)  # It tells its own changes, file by file.
                self._add_repository(Repository(path), entry.object_id, is_sparse)
            elif path not in left_out:
                self._add(path, self._as_checked_out(path, entry))

    def _as_checked_out(self, path: str, entry: Entry) -> Entry:
        """Where links cannot be made, git writes a plain file that holds the target."""
        is_plain = entry.kind == "link" and not (path in self.not_on_disk or os.path.islink(path))
        return entry._replace(kind="file") if is_plain else entry

    def _add(self, path: str, entry: Entry) -> None:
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
