"""Reads a .tgz into memory: a chart, under Helm's checks and limits, or an OCI artifact."""

from __future__ import annotations

import io
import posixpath
import zlib
from collections.abc import Callable
from typing import TYPE_CHECKING

from pykustomize import limits
from pykustomize.errors import ChartError, LimitError

if TYPE_CHECKING:
    from tarfile import TarInfo

    # Gives an entry's path in the result, or None to leave it out.
    _Placer = Callable[[TarInfo, str], str | None]

GZIP_ERRORS = (EOFError, zlib.error)

_GZIP_START = b"\x1f\x8b"
_BLOCK = 512
# Room for each entry's header, extended header and padding, which Helm's limit does not count.
_TAR_BYTES = limits.ARCHIVE_BYTES + limits.ARCHIVE_ENTRIES * 4 * _BLOCK


class CorruptArchiveError(ChartError):
    """The bytes are not a whole .tgz, which may be the fault of a download."""


def read_archive(
    data: bytes, file: str, on_unpacked: Callable[[int], None] | None = None
) -> dict[str, bytes]:
    """Return the files of a chart .tgz, by "/"-separated path below its top folder.

    `on_unpacked` is told the size of the tar, padding included, for a budget across archives.
    """
    files = _read_tgz(data, file, "chart archive", _place_in_chart, on_unpacked)
    return {path: content.removeprefix(b"\xef\xbb\xbf") for path, content in files.items()}


def read_artifact(data: bytes, file: str) -> dict[str, bytes]:
    """Return the regular files of a .tgz, by their whole "/"-separated paths."""
    return _read_tgz(data, file, ".tgz archive", _place_in_artifact, None)


def _read_tgz(
    data: bytes, file: str, kind: str, place_of: _Placer, on_unpacked: Callable[[int], None] | None
) -> dict[str, bytes]:
    import tarfile

    if not data.startswith(_GZIP_START):
        raise CorruptArchiveError(f"is not a {kind}: it is not gzipped", file)
    try:
        tar = gunzip(data, _TAR_BYTES + 1)
        if len(tar) > _TAR_BYTES:
            raise _too_large(file)
        if on_unpacked:
            on_unpacked(len(tar))
        files = _read_tar(tar, file, place_of)
    except (
        *GZIP_ERRORS,
        tarfile.TarError,
        # What tarfile lets through when headers are malformed or chained without end.
        OSError,
        ValueError,
        LookupError,
        OverflowError,
        RecursionError,
    ):
        raise CorruptArchiveError(f"the {kind} is cut off or corrupt", file) from None
    if not files:
        raise ChartError(f"the {kind} holds no files", file)
    return files


def gunzip(data: bytes, most: int) -> bytes:
    """Decompress at most so many bytes. Raises one of GZIP_ERRORS.

    Helm ignores what follows the gzip stream, such as a signature. The gzip module refuses it.
    """
    source, result = io.BytesIO(data), io.BytesIO()
    member = zlib.decompressobj(wbits=31)
    while result.tell() < most:
        chunk = source.read(16 * _BLOCK)
        if not chunk:
            raise EOFError
        result.write(member.decompress(chunk, most - result.tell()))
        if member.eof:
            # A gzip stream may have several members, one after another.
            if not data.startswith(_GZIP_START, source.seek(-len(member.unused_data), io.SEEK_CUR)):
                break
            member = zlib.decompressobj(wbits=31)
    return result.getvalue()


def _read_tar(tar: bytes, file: str, place_of: _Placer) -> dict[str, bytes]:
    import tarfile

    files = {}
    total = 0
    with tarfile.TarFile(fileobj=io.BytesIO(tar), encoding="utf-8") as archive:
        for count, entry in enumerate(archive, 1):
            if count > limits.ARCHIVE_ENTRIES:
                message = f"is past the archive limit of {limits.ARCHIVE_ENTRIES} entries"
                raise LimitError(message, file)
            if entry.size < 0:
                raise ValueError("negative size")
            if entry.isdir() or (path := place_of(entry, file)) is None:
                continue
            total += entry.size
            if total >= limits.ARCHIVE_BYTES:
                raise _too_large(file)
            # Helm follows no link in an archive: it sees an empty file.
            content = archive.extractfile(entry) if entry.isfile() else None
            files[path] = content.read() if content else b""
        # tarfile takes a damaged header for the end of the archive.
        if any(tar[archive.offset : archive.offset + _BLOCK]):
            raise tarfile.ReadError
    return files


def _place_in_artifact(entry: TarInfo, file: str) -> str | None:
    path = posixpath.normpath(entry.name.replace("\\", "/"))
    if _is_absolute(path) or _goes_up(path) or "\0" in path:
        raise ChartError(f"the archive entry {entry.name!r} leads out of the artifact", file)
    return path if entry.isfile() else None


def _place_in_chart(entry: TarInfo, file: str) -> str:
    path = _path_in_chart(entry.name, file)
    _check_entry(entry, path, file)
    return path


def _path_in_chart(name: str, file: str) -> str:
    # Archives made on Windows may separate with backslashes.
    top, _, below = name.replace("\\", "/").partition("/")
    path = posixpath.normpath(below)
    if not top or _is_absolute(top + "/") or _is_absolute(path):
        raise ChartError(f"the archive entry {name!r} has an absolute path", file)
    if top == ".." or path.startswith(".."):
        raise ChartError(f"the archive entry {name!r} leads out of the chart", file)
    if path == "." or top == "Chart.yaml":
        raise ChartError(f"the archive entry {name!r} is not inside a chart folder", file)
    if "\0" in path:
        raise ChartError(f"the archive entry {name!r} has a null character in its name", file)
    return path


def _check_entry(entry: TarInfo, path: str, file: str) -> None:
    if entry.size > limits.ARCHIVE_FILE_BYTES:
        size = limits.ARCHIVE_FILE_BYTES // limits.MIB
        raise LimitError(f"{path!r} is past the limit of {size} MiB for a file in an archive", file)
    if entry.issym() or entry.islnk():
        target = entry.linkname.replace("\\", "/")
        # A symbolic link starts from its own folder, a hard link from above the top folder.
        below = (
            posixpath.join(posixpath.dirname(path), target)
            if entry.issym()
            else target.partition("/")[2]
        )
        if _is_absolute(target) or _goes_up(below) or (entry.islnk() and _goes_up(target)):
            raise ChartError(f"the link {entry.name!r} leads out of the chart", file)


def _is_absolute(path: str) -> bool:
    return path.startswith("/") or (path[:1].isalpha() and path[1:3] == ":/")


def _goes_up(path: str) -> bool:
    return posixpath.normpath(path).partition("/")[0] == ".."


def _too_large(file: str) -> LimitError:
    size = limits.ARCHIVE_BYTES // limits.MIB
    return LimitError(f"unpacks to more than the archive size limit of {size} MiB", file)
