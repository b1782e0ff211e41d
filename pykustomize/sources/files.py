"""The files that one build sees: the disk, with files in memory laid over it."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping

from pykustomize import limits
from pykustomize.errors import InputError, LimitError


def is_within(path: str, folder: str) -> bool:
    """Say whether a path is a folder or lies below it. Both are absolute and normalised."""
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def system_path(path: str) -> str:
    """Spell a path so that it can be opened. The C locale takes it only as escaped UTF-8 bytes."""
    if sys.getfilesystemencoding() != "ascii":
        return path
    return os.fsdecode(path.encode(errors="surrogateescape"))


def absolute_path(path: str) -> str:
    try:
        return os.path.abspath(path)
    except OSError:
        raise InputError("the working directory no longer exists") from None


def display_path(path: str) -> str:
    """Return a path as messages show it: relative to the working directory, if it is below it."""
    if not os.path.isabs(path):
        return path
    try:
        here = os.getcwd()
    except OSError:
        return path
    return os.path.relpath(path, here) if is_within(path, here) else path


class Files:
    """Reads by absolute, normalised path, and remembers what it read from the disk."""

    def __init__(self) -> None:
        self.read_from_disk: dict[str, None] = {}
        self._memory: dict[str, bytes] = {}
        self._memory_folders: dict[str, set[str]] = {}
        self._real_paths: dict[str, str] = {}
        self._known_files: set[str] = set()

    def mount(self, contents: Mapping[str, bytes]) -> None:
        """Lay files, given by absolute path, over the disk. Nothing is written."""
        for given, data in contents.items():
            path = self.real_path(system_path(given))
            self._memory[path] = data
            folder, name = os.path.split(path)
            while name:
                self._memory_folders.setdefault(folder, set()).add(name)
                folder, name = os.path.split(folder)

    def real_path(self, path: str) -> str:
        """Resolve the symbolic links in a path, which need not exist."""
        real = self._real_paths.get(path)
        if real is None:
            folder, name = os.path.split(path)
            real = os.path.join(self.real_path(folder), name) if name else path
            if os.path.islink(real):
                real = os.path.realpath(real)
            self._real_paths[path] = real
        return real

    def is_file(self, path: str) -> bool:
        return self.real_path(path) in self._memory or self._is_on_disk(path)

    def _is_on_disk(self, path: str) -> bool:
        if path not in self._known_files and os.path.isfile(path):
            self._known_files.add(path)
        return path in self._known_files

    def is_folder(self, path: str) -> bool:
        return self.real_path(path) in self._memory_folders or os.path.isdir(path)

    def names_in(self, folder: str) -> list[str]:
        names = set(self._memory_folders.get(self.real_path(folder), ()))
        if os.path.isdir(folder):
            try:
                names.update(os.listdir(folder))
            except OSError as error:
                raise InputError(
                    f"cannot list it: {error.strerror}", display_path(folder)
                ) from None
        return sorted(names)

    def enclosing_repository(self, folder: str) -> str | None:
        while not os.path.lexists(os.path.join(folder, ".git")):
            folder, name = os.path.split(folder)
            if not name:
                return None
        return folder

    def read_bytes(self, path: str) -> bytes:
        data = self._memory.get(self.real_path(path))
        if data is None:
            data = self._read_disk(path)
        if len(data) > limits.FILE_BYTES:
            raise _too_large(path)
        return data

    def _read_disk(self, path: str) -> bytes:
        # A pipe or a device could block, or never end.
        if not self._is_on_disk(path):
            cause = "is not a regular file" if os.path.exists(path) else "no such file"
            raise InputError(cause, display_path(path))
        try:
            if os.path.getsize(path) > limits.FILE_BYTES:
                raise _too_large(path)
            with open(path, "rb") as file:
                data = file.read()
        except OSError as error:
            raise InputError(f"cannot read it: {error.strerror}", display_path(path)) from None
        self.read_from_disk[path] = None
        return data


def _too_large(path: str) -> LimitError:
    size = limits.FILE_BYTES // limits.MIB
    return LimitError(f"is larger than the file size limit of {size} MiB", display_path(path))
