"""Where files come from: the disk, or anything else that answers the same few questions."""

import os
from functools import lru_cache
from stat import S_ISDIR, S_ISLNK, S_ISREG
from typing import Protocol

from pykustomize import limits
from pykustomize.base.tuples import NamedTuple
from pykustomize.errors import InputError, LimitError
from pykustomize.sources.files.paths import display_path

_REMEMBERED_PATHS = 16_384
_REMEMBERED_FILES = 2048
_SMALL_FILE_BYTES = 16_384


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

    def on_disk(self, folder: str) -> str:
        """Return where a program finds a folder, and the files around it."""


class Disk:
    """With `is_still`, it takes the files not to change, and asks the system once about each."""

    def __init__(self, is_still: bool = False) -> None:
        self._probe = lru_cache(_REMEMBERED_PATHS if is_still else 0)(_probe)
        self._read_small = lru_cache(_REMEMBERED_FILES if is_still else 0)(_read)

    def is_file(self, path: str) -> bool:
        return S_ISREG(self._probe(path).mode)

    def is_folder(self, path: str) -> bool:
        return S_ISDIR(self._probe(path).mode)

    def follow_link(self, path: str) -> str:
        return self._probe(path).real_path

    def names_in(self, folder: str) -> list[str]:
        try:
            return os.listdir(folder) if self.is_folder(folder) else []
        except OSError as error:
            raise InputError(f"cannot list it: {error.strerror}", display_path(folder)) from None

    def read_bytes(self, path: str) -> bytes:
        mode, size, _ = self._probe(path)
        # A pipe or a device could block, or never end.
        if not S_ISREG(mode):
            raise InputError(
                "is not a regular file" if mode else "no such file", display_path(path)
            )
        check_size(path, size)
        return self._read_small(path) if size < _SMALL_FILE_BYTES else _read(path)

    def on_disk(self, folder: str) -> str:
        return folder


class _Entry(NamedTuple):
    mode: int
    """0 if there is nothing at the path."""
    size: int
    real_path: str


def _probe(path: str) -> _Entry:
    real_path = path
    try:
        status = os.lstat(path)
        if S_ISLNK(status.st_mode):
            real_path = os.path.realpath(path)
            status = os.stat(path)
    except (OSError, ValueError):
        return _Entry(0, 0, real_path)
    return _Entry(status.st_mode, status.st_size, real_path)


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", display_path(path)) from None


def check_size(path: str, size: int) -> None:
    if size > limits.FILE_BYTES:
        limit = limits.FILE_BYTES // limits.MIB
        raise LimitError(f"is larger than the file size limit of {limit} MiB", display_path(path))
