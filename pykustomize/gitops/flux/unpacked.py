"""An artifact's files, seen as a folder although they are not on the disk."""

import posixpath
from collections.abc import Callable, Collection

from pykustomize.sources.files.paths import is_within, path_below
from pykustomize.sources.files.tree import FileTree


class Unpacked:
    """A FileTree in which `folder` holds these "/"-separated paths, and nothing else."""

    def __init__(
        self, tree: FileTree, folder: str, paths: Collection[str], read: Callable[[str], bytes]
    ) -> None:
        self._tree = tree
        self._folder = folder
        self._paths = paths
        self._read = read
        self._names: dict[str, set[str]] = {".": set()}
        for path in paths:
            while path not in (".", "/"):
                parent, name = posixpath.split(path)
                path = parent or "."
                self._names.setdefault(path, set()).add(name)

    def _inner(self, path: str) -> str | None:
        return path_below(path, self._folder) if is_within(path, self._folder) else None

    def is_file(self, path: str) -> bool:
        return inner in self._paths if (inner := self._inner(path)) else self._tree.is_file(path)

    def is_folder(self, path: str) -> bool:
        if inner := self._inner(path):
            return inner in self._names
        return is_within(self._folder, path) or self._tree.is_folder(path)

    def follow_link(self, path: str) -> str:
        return path if self._inner(path) else self._tree.follow_link(path)

    def names_in(self, folder: str) -> list[str]:
        if inner := self._inner(folder):
            return list(self._names.get(inner, ()))
        names = set(self._tree.names_in(folder))
        if is_within(self._folder, folder):
            names.add(path_below(self._folder, folder).partition("/")[0])
        return list(names)

    def read_bytes(self, path: str) -> bytes:
        return self._read(inner) if (inner := self._inner(path)) else self._tree.read_bytes(path)

    def on_disk(self, folder: str) -> str:
        return self._tree.on_disk(folder)
