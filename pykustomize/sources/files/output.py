"""Writes files: whole or not at all, as their owner's, and only where they were asked for."""

from __future__ import annotations

import errno
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from pykustomize.errors import BuildError, NotAllowedError
from pykustomize.sources.files.paths import display_path, system_path


def write_atomically(path: str, data: bytes, follow_link: bool = True) -> None:
    """Replace a file, keeping its mode and owner. A link there is followed, or else replaced."""
    try:
        if not follow_link and os.path.islink(path):
            _replace(path, data, None)
        elif os.path.exists(path) and not os.path.isfile(path):
            # A pipe or a device, such as /dev/stdout, must not be replaced.
            with open(path, "wb") as stream:
                stream.write(data)
        else:
            _replace(os.path.realpath(path), data, _status_if_writable(path))
    except OSError as error:
        raise BuildError(f"cannot write it: {error.strerror}", display_path(path)) from None


def write_below(folder: str, relative: str, data: bytes) -> None:
    """Write a file at a relative path below a folder, making the folders on the way."""
    path = writable_path(folder, relative)
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
    except OSError as error:
        message = f"cannot make the folder: {error.strerror}"
        raise BuildError(message, display_path(os.path.dirname(path))) from None
    write_atomically(path, data, follow_link=False)


def writable_path(folder: str, relative: str) -> str:
    """Join a folder and a file's path, unless a link or a `..` on the way would lead elsewhere."""
    folder, relative = system_path(folder), os.path.normpath(system_path(relative))
    path = os.path.join(folder, relative)
    if os.path.isabs(relative) or os.path.splitdrive(relative)[0] or ".." in relative.split(os.sep):
        raise NotAllowedError(f"cannot write it: it is not below {folder}", display_path(path))
    holder = os.path.dirname(relative)
    straight = os.path.normpath(os.path.join(os.path.realpath(folder), holder))
    if os.path.normcase(os.path.realpath(straight)) != os.path.normcase(straight):
        raise NotAllowedError("cannot write it: a folder on the way is a link", display_path(path))
    return path


@contextmanager
def locked_folder(folder: str) -> Iterator[None]:
    """Take turns with other processes. A lock on a file would be lost when that is replaced."""
    with ExitStack() as stack:
        with suppress(OSError):
            descriptor = _open_for_lock(folder)
            stack.callback(os.close, descriptor)
            wait_for_lock(descriptor)
        yield


def _open_for_lock(folder: str) -> int:
    if sys.platform != "win32":
        return os.open(folder, os.O_RDONLY)
    import tempfile
    import zlib

    # Windows opens no folder, so a file among the user's temporary ones stands for it.
    key = os.fsencode(os.path.normcase(os.path.realpath(folder)))
    name = f"pykustomize-{zlib.crc32(key):x}.lock"
    return os.open(os.path.join(tempfile.gettempdir(), name), os.O_CREAT | os.O_WRONLY)


def wait_for_lock(descriptor: int) -> None:
    """Lock an open file against other processes, until it is closed."""
    if sys.platform == "win32":
        import msvcrt
        import time

        while True:
            try:
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
                break
            except OSError as error:
                if error.errno not in (errno.EACCES, 0):  # The lock is taken. wine gives 0.
                    raise
                time.sleep(0.05)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX)


def _status_if_writable(path: str) -> os.stat_result | None:
    """Return the status of a file that may be overwritten, or None if there is no file."""
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return None
    if not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    return status


def _replace(path: str, data: bytes, old: os.stat_result | None) -> None:
    def create(name: str, flags: int) -> int:
        # Never more open than the old file, even for a moment: it may hold Secrets.
        return os.open(name, flags, 0o600 if old else 0o666)

    draft = os.path.join(os.path.dirname(path), f".pykustomize-{os.urandom(8).hex()}")
    try:
        with open(draft, "xb", opener=create) as file:
            file.write(data)
            file.flush()
            if old:
                _take_owner_and_mode(file.fileno(), old)
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        if os.path.exists(draft):
            os.unlink(draft)


def _take_owner_and_mode(descriptor: int, old: os.stat_result) -> None:
    if sys.platform != "win32":
        # Only root may give a file away, but others may choose among their groups.
        for owner, group in (-1, old.st_gid), (old.st_uid, -1):
            with suppress(OSError):
                os.fchown(descriptor, owner, group)
        os.fchmod(descriptor, stat.S_IMODE(old.st_mode))
