"""Asks a local repository about its commits, with git commands that write nothing in it."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Literal, NamedTuple

from pykustomize.errors import InputError
from pykustomize.options import option_name
from pykustomize.sources.files.paths import display_path, path_below
from pykustomize.sources.git.command import check_ref, git_command, git_environment
from pykustomize.sources.programs import run_for_bytes, summary_of

Kind = Literal["file", "link", "submodule"]
_KINDS_OF_MODES: dict[str, Kind] = {"120000": "link", "160000": "submodule"}
# A partial clone fetches what it lacks. The first stops that since git 2.39.4, the second before.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}


class TreeEntry(NamedTuple):
    kind: Kind
    object_id: str
    is_program: bool


class Repository:
    """`top` is the real path of the working tree. Every path here is absolute."""

    def __init__(self, top: str, offline: bool = False) -> None:
        self.top = top
        self.offline = offline
        self._start_of_paths = os.path.join(top, "")
        self._folder = top
        self._variables: dict[str, str] = {}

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

    def current_branch(self) -> str:
        name = self._run("symbolic-ref", "--quiet", "--short", "HEAD", may_find_nothing=True)
        return os.fsdecode(name).strip()

    def tips_of(self, branch: str) -> list[str]:
        """Return the commits at which a branch is known here: its own, and each remote's."""
        patterns = f"refs/heads/{branch}", f"refs/remotes/*/{branch}"
        return self._run("for-each-ref", "--format=%(objectname)", *patterns).decode().split()

    def tags(self) -> list[str]:
        names = self._run("for-each-ref", "--format=%(refname:strip=2)", "refs/tags")
        return os.fsdecode(names).split()

    def has_path(self, commit: str, path: str) -> bool:
        arguments = "rev-parse", "--verify", "--quiet", f"{commit}:{path_below(path, self.top)}"
        return bool(self._run(*arguments, may_find_nothing=True))

    def common_ancestor(self, one: str, other: str) -> str:
        return self._run("merge-base", one, other, may_find_nothing=True).decode().strip()

    def merge_base(self, base: str, head: str) -> str:
        for ref in (base, head):
            check_ref(ref)
        try:
            found = self.common_ancestor(base, head)
        except InputError:
            for ref in (base, head):
                self.commit_of(ref)  # This has the better message for a ref that is unknown.
            raise
        if found:
            return found
        message = f"{base} and {head} have no commit in common"
        if self._run("rev-parse", "--is-shallow-repository").strip() == b"true":
            message += " in this shallow clone; run `git fetch --unshallow`"
        raise InputError(message)

    def entries(self, commit: str) -> Iterator[tuple[str, TreeEntry]]:
        for record in self._records("ls-tree", "-r", "-z", commit):
            about, _, name = record.partition("\t")
            mode, _, object_id = about.split()
            kind = _KINDS_OF_MODES.get(mode, "file")
            yield self._path(name), TreeEntry(kind, object_id, mode == "100755")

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

    def blob(self, entry: TreeEntry) -> bytes:
        return self._run("cat-file", "blob", entry.object_id)

    def checked_out(self, path: str, entry: TreeEntry) -> bytes:
        """Return a file as a checkout would write it, with git's filters and line endings."""
        name = path_below(path, self.top)
        return self._run("cat-file", "--filters", f"--path={name}", entry.object_id)

    def attributes_of(self, paths: Iterable[str]) -> dict[str, str]:
        """Return what .gitattributes say of each path, if they say anything."""
        names = b"".join(os.fsencode(path_below(path, self.top)) + b"\0" for path in paths)
        words = self._records("check-attr", "--all", "-z", "--stdin", stdin=names)
        found: dict[str, str] = {}
        for name, key, value in sorted(zip(words[::3], words[1::3], words[2::3], strict=True)):
            found[self._path(name)] = f"{found.get(self._path(name), '')} {key}={value}"
        return found

    @contextmanager
    def with_attributes(self, files: Mapping[str, bytes]) -> Iterator[Repository]:
        """Give this repository with other .gitattributes, which git reads only in a work tree."""
        other = Repository(self.top, self.offline)
        with tempfile.TemporaryDirectory(None, "pykustomize-") as folder:
            other._folder = os.path.join(folder, "tree")
            other._variables = {
                "GIT_DIR": os.path.join(self.top, ".git"),
                "GIT_WORK_TREE": other._folder,
                "GIT_INDEX_FILE": os.path.join(folder, "no-index"),
            }
            os.mkdir(other._folder)
            for path, data in files.items():
                steps = path_below(path, self.top).split("/")
                if os.pardir not in steps:
                    os.makedirs(os.path.join(other._folder, *steps[:-1]), exist_ok=True)
                    with open(os.path.join(other._folder, *steps), "wb") as file:
                        file.write(data)
            yield other

    def _find_commit(self, ref: str) -> str:
        arguments = "rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}"
        return self._run(*arguments, may_find_nothing=True).decode().strip()

    def _path(self, name: str) -> str:
        return self._start_of_paths + name.removesuffix("/").replace("/", os.sep)

    def _records(self, *arguments: str, stdin: bytes = b"") -> list[str]:
        return os.fsdecode(self._run(*arguments, stdin=stdin)).split("\0")[:-1]

    def _run(self, *arguments: str, may_find_nothing: bool = False, stdin: bytes = b"") -> bytes:
        environment = git_environment() | self._variables | (_OFFLINE if self.offline else {})
        done = run_for_bytes(git_command(arguments), None, stdin, self._folder, environment)
        if done.returncode and not (may_find_nothing and done.returncode == 1):
            cause = summary_of(done.stderr.decode(errors="replace").replace("fatal: ", ""))
            if self.offline and "promisor" in cause:
                cause = f"the partial clone lacks a file; {option_name('offline')} fetches none"
            raise InputError(f"git {arguments[0]} failed in {display_path(self.top)}: {cause}")
        return done.stdout
