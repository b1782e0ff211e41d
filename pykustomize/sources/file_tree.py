"""Where files come from: the disk, or anything else that answers the same five questions."""

from __future__ import annotations

import os
from typing import Protocol

from pykustomize import limits
from pykustomize.errors import InputError, LimitError
from pykustomize.sources.paths import display_path


class FileTree(Protocol):
    """Paths are absolute and normalised, and the links in them are followed."""

    def is_file(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def follow_link(self, path: str) -> str:
        """Return the real path of a link in a real folder. Any other path is returned as it is."""

    def names_in(self, folder: str) -> list[str]:
        """Return the names in a folder, in any order. What is no folder has none."""

    def read_bytes(self, path: str) -> bytes:
        """Return a file's content, or raise a BuildError that says why not."""


class Disk:
    """Remembers the files and links that it has found, so make a new one for each run."""

    def __init__(self) -> None:
        self._known_files: set[str] = set()
        self._real_paths: dict[str, str] = {}

    def is_file(self, path: str) -> bool:
        if path not in self._known_files and os.path.isfile(path):
            self._known_files.add(path)
        return path in self._known_files

    def is_folder(self, path: str) -> bool:
        return path not in self._known_files and os.path.isdir(path)

    def follow_link(self, path: str) -> str:
        real = self._real_paths.get(path)
        if real is None:
            real = os.path.realpath(path) if os.path.islink(path) else path
            self._real_paths[path] = real
        return real

    def names_in(self, folder: str) -> list[str]:
        try:
            return os.listdir(folder) if self.is_folder(folder) else []
        except OSError as error:
            raise InputError(f"cannot list it: {error.strerror}", display_path(folder)) from None

    def read_bytes(self, path: str) -> bytes:
        # A pipe or a device could block, or never end.
        if not self.is_file(path):
            cause = "is not a regular file" if os.path.exists(path) else "no such file"
            raise InputError(cause, display_path(path))
        try:
            with open(path, "rb", buffering=0) as file:
                check_size(path, os.fstat(file.fileno()).st_size)
                return file.readall()
        except OSError as error:
            raise InputError(f"cannot read it: {error.strerror}", display_path(path)) from None


def check_size(path: str, size: int) -> None:
    if size > limits.FILE_BYTES:
        limit = limits.FILE_BYTES // limits.MIB
        raise LimitError(f"is larger than the file size limit of {limit} MiB", display_path(path))
