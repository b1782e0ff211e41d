"""The files that one build sees: a file tree, with files in memory laid over it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache

from pykustomize.sources.files.paths import system_path
from pykustomize.sources.files.tree import Disk, FileTree, check_size

# The builds of a repository ask about the same few paths again and again.
_split: Callable[[str], tuple[str, str]] = lru_cache(4096)(os.path.split)


class Files:
    """Reads by absolute, normalised path, and remembers what it read."""

    def __init__(self, tree: FileTree | None = None) -> None:
        self.all_read: set[str] = set()
        """The real path of each file that was read, from memory too."""
        self._tree = tree or Disk()
        self._memory: dict[str, bytes] = {}
        self._memory_folders: dict[str, set[str]] = {}
        self._real_paths: dict[str, str] = {}

    def mount(self, contents: Mapping[str, bytes]) -> None:
        """Lay files, given by absolute path, over the tree. Nothing is written."""
        for given, data in contents.items():
            path = self.real_path(system_path(given))
            self._memory[path] = data
            folder, name = os.path.split(path)
            while name and name not in self._memory_folders.setdefault(folder, set()):
                self._memory_folders[folder].add(name)
                folder, name = os.path.split(folder)

    def real_path(self, path: str) -> str:
        """Resolve the symbolic links in a path, which need not exist."""
        real = self._real_paths.get(path)
        if real is None:
            folder, name = _split(path)
            real_folder = self.real_path(folder) if name else folder
            in_real_folder = path if real_folder == folder else os.path.join(real_folder, name)
            real = self._real_paths[path] = self._tree.follow_link(in_real_folder)
        return real

    def is_file(self, path: str) -> bool:
        return self._tree.is_file(path) or self._is_among(self._memory, path)

    def is_folder(self, path: str) -> bool:
        return self._tree.is_folder(path) or self._is_among(self._memory_folders, path)

    def _is_among(self, in_memory: Mapping[str, object], path: str) -> bool:
        return bool(in_memory) and self.real_path(path) in in_memory

    def names_in(self, folder: str) -> list[str]:
        in_memory = self._memory_folders.get(self.real_path(folder), set())
        return sorted(in_memory.union(self._tree.names_in(folder)))

    def walk(self, folder: str, enters: Callable[[str], bool] = lambda path: True) -> Iterator[str]:
        """Yield each path below a real folder in lexical order, a folder before what it holds.

        Links to folders are not entered, and nor are the folders that `enters` turns down.
        """
        waiting = [os.path.join(folder, name) for name in reversed(self.names_in(folder))]
        while waiting:
            path = waiting.pop()
            yield path
            if self.is_real_folder(path) and enters(path):
                waiting += [os.path.join(path, name) for name in reversed(self.names_in(path))]

    def is_real_folder(self, path: str) -> bool:
        return self.is_folder(path) and self.real_path(path) == path

    def on_disk(self, folder: str) -> str:
        return self._tree.on_disk(folder)

    def enclosing_repository(self, folder: str) -> str | None:
        while not os.path.lexists(os.path.join(folder, ".git")):
            folder, name = os.path.split(folder)
            if not name:
                return None
        return folder

    def read_bytes(self, path: str) -> bytes:
        real = self.real_path(path)
        self.all_read.add(real)
        data = self._memory.get(real)
        if data is None:
            data = self._tree.read_bytes(path)
        check_size(path, len(data))
        return data
