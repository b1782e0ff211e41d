"""Writes a file so that a reader finds the old content or the new, never a part."""

from __future__ import annotations

import errno
import os
import stat

from pykustomize.errors import BuildError
from pykustomize.sources.files.paths import display_path, system_path


def write_atomically(path: str, data: bytes, follow_link: bool = True) -> None:
    """Replace the file at a path, keeping its mode. A link there is followed, or else replaced."""
    try:
        if not follow_link and os.path.islink(path):
            _replace(path, data, None)
        elif os.path.exists(path) and not os.path.isfile(path):
            # A pipe or a device, such as /dev/stdout, must not be replaced.
            with open(path, "wb") as stream:
                stream.write(data)
        else:
            _replace(os.path.realpath(path), data, _writable_mode(path))
    except OSError as error:
        raise BuildError(f"cannot write it: {error.strerror}", display_path(path)) from None


def write_below(folder: str, path: str, data: bytes) -> None:
    """Write a file at a relative path below a folder, making the folders on the way."""
    path = os.path.join(system_path(folder), system_path(path))
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
    except OSError as error:
        message = f"cannot make the folder: {error.strerror}"
        raise BuildError(message, display_path(os.path.dirname(path))) from None
    write_atomically(path, data, follow_link=False)


def _writable_mode(path: str) -> int | None:
    """Return the mode of a file that may be overwritten, or None if there is no file."""
    try:
        mode = stat.S_IMODE(os.stat(path).st_mode)
    except FileNotFoundError:
        return None
    if not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    return mode


def _replace(path: str, data: bytes, mode: int | None) -> None:
    def create(name: str, flags: int) -> int:
        # Never more open than the old file, even for a moment: it may hold Secrets.
        return os.open(name, flags, 0o666 if mode is None else mode)

    draft = os.path.join(os.path.dirname(path), f".pykustomize-{os.urandom(8).hex()}")
    try:
        with open(draft, "xb", opener=create) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            os.chmod(draft, mode)
        os.replace(draft, path)
    finally:
        if os.path.exists(draft):
            os.unlink(draft)
