"""Records what a build asks of the files, which tells later whether it would come out the same."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeVar

from pykustomize.errors import BuildError
from pykustomize.sources.files.paths import is_within
from pykustomize.sources.files.tree import FileTree

_Answer = TypeVar("_Answer")


class Reads:
    """The answers of a file tree: contents, listings, and look-ups that found nothing."""

    def __init__(self, checkouts: Collection[str] = ()) -> None:
        self._checkouts = checkouts
        self.answers: dict[tuple[str, str], Any] = {}
        """By the name of a method of `FileTree`, and a path."""
        self.are_complete = True
        """False once a program ran among the files, since nobody knows what that read."""

    def files(self) -> list[str]:
        return self._local(path for (_, path), got in self.answers.items() if type(got) is bytes)

    def folders(self) -> list[str]:
        """Return those where a new entry may matter: they were listed, or it was looked for."""
        listed = (path for method, path in self.answers if method == "names_in")
        missed = (os.path.dirname(path) for (_, path), got in self.answers.items() if got is False)
        return self._local(dict.fromkeys([*listed, *missed]))

    def _local(self, paths: Iterable[str]) -> list[str]:
        """Leave out what lies in the clones of remote repositories, which do not outlast a run."""
        return [path for path in paths if not any(is_within(path, c) for c in self._checkouts)]

    def hold_in(self, tree: FileTree, known: Reads | None = None) -> bool:
        """Say whether a tree gives all the same answers. `known` keeps those that it has given."""
        known = known or Reads()
        asked, given = RecordingTree(tree, known), known.answers
        try:
            return self.are_complete and all(
                answer == (given[key] if key in given else getattr(asked, key[0])(key[1]))
                for key, answer in self.answers.items()
            )
        except BuildError:
            return False


class RecordingTree:
    """A `FileTree` that notes each answer of another in `reads`."""

    def __init__(self, tree: FileTree, reads: Reads) -> None:
        self._tree = tree
        self._reads = reads

    def is_file(self, path: str) -> bool:
        return self._ask("is_file", path, self._tree.is_file)

    def is_folder(self, path: str) -> bool:
        return self._ask("is_folder", path, self._tree.is_folder)

    def follow_link(self, path: str) -> str:
        return self._ask("follow_link", path, self._tree.follow_link)

    def names_in(self, folder: str) -> list[str]:
        return self._ask("names_in", folder, lambda path: sorted(self._tree.names_in(path)))

    def read_bytes(self, path: str) -> bytes:
        return self._ask("read_bytes", path, self._tree.read_bytes)

    def on_disk(self, folder: str) -> str:
        self._reads.are_complete = False
        return self._tree.on_disk(folder)

    def _ask(self, method: str, path: str, answer_of: Callable[[str], _Answer]) -> _Answer:
        try:
            answer = self._reads.answers[method, path] = answer_of(path)
        except BuildError as error:
            self._reads.answers[method, path] = error
            raise
        return answer
