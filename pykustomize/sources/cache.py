"""The download cache: one file per entry, which starts with the checksum of the rest.

An entry is written atomically and read whole, so builds need no lock, and anyone may delete any
part of the cache at any time.
"""

from __future__ import annotations

import contextlib
import hashlib
import os

from pykustomize.errors import BuildError, DownloadError
from pykustomize.sources.files.output import write_atomically

# A kind, which names the entry's folder, then whatever identifies the entry. Only a hash of the
# key reaches the disk.
CacheKey = tuple[str, ...]


class Cache:
    def __init__(self, folder: str | None) -> None:
        home = os.environ.get("XDG_CACHE_HOME", "")
        # The XDG specification says to ignore a relative path.
        if not os.path.isabs(home):
            home = os.path.join(os.path.expanduser("~"), ".cache")
        self.folder = os.path.abspath(folder or os.path.join(home, "pykustomize"))

    def has(self, key: CacheKey) -> bool:
        return os.path.exists(self._path(key))

    def get(self, key: CacheKey) -> bytes | None:
        """Return an entry, or None if it is missing or damaged."""
        try:
            with open(self._path(key), "rb") as file:
                checksum, data = file.read(hashlib.sha256().digest_size), file.read()
        except OSError:
            return None
        return data if checksum == _checksum(key, data) else None

    def put(self, key: CacheKey, data: bytes) -> None:
        """Keep an entry if that is possible: a full or read-only cache fails no build."""
        path = self._path(key)
        with contextlib.suppress(OSError, BuildError):
            # Private charts and remote Secrets end up here.
            os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
            write_atomically(path, _checksum(key, data) + data, follow_link=False)

    def missing_offline(self, what: str) -> DownloadError:
        return DownloadError(
            f"offline, and the cache in {self.folder} lacks {what}; build once with the network"
        )

    def _path(self, key: CacheKey) -> str:
        return os.path.join(self.folder, key[0], _checksum(key, b"").hex())


def _checksum(key: CacheKey, data: bytes) -> bytes:
    checksum = hashlib.sha256(ascii(key).encode())
    checksum.update(data)
    return checksum.digest()
