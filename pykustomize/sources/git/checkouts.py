"""Gives a build its own copy of a remote repository's files, from the cache where it can.

The cache holds a snapshot of the files and nothing of git's own, whose configuration may hold a
password. A build reads a private copy, so that nobody can change or delete it meanwhile.
"""

from __future__ import annotations

import io
import os
import tarfile
import tempfile
from collections.abc import Callable

from pykustomize import limits
from pykustomize.errors import DownloadError
from pykustomize.sources.cache import Cache, CacheKey
from pykustomize.sources.files.paths import is_within
from pykustomize.sources.git.url import GitLocation
from pykustomize.sources.urls import url_identity


class Checkouts:
    def __init__(self, cache: Cache, offline: bool, report: Callable[[str], None]) -> None:
        self._cache = cache
        self._offline = offline
        self._report = report
        self._folders: dict[CacheKey, str] = {}
        self._object_ids: dict[CacheKey, str] = {}
        self._temporary: list[tempfile.TemporaryDirectory[str]] = []

    def folder_of(self, location: GitLocation) -> str:
        key = _key(location)
        if key not in self._folders:
            try:
                self._folders[key] = self._check_out(location, key)
            except (OSError, tarfile.TarError) as error:
                raise DownloadError(f"cannot make a copy of {location}: {error}") from None
        return self._folders[key]

    def object_of(self, location: GitLocation) -> str:
        """Return the commit, or the annotated tag, that a location's ref names."""
        self.folder_of(location)
        return self._object_ids[_key(location)]

    def tags_of(self, repository: str) -> list[str]:
        from pykustomize.sources.git.fetch import Git

        return Git(GitLocation(repository), self._new_folder().name).remote_tags()

    def is_cached(self, location: GitLocation) -> bool:
        return self._cache.has(_key(location))

    def close(self) -> None:
        self._folders.clear()
        while self._temporary:
            self._temporary.pop().cleanup()

    def _check_out(self, location: GitLocation, key: CacheKey) -> str:
        object_id, _, snapshot = (self._cache.get(key) or b"").partition(b"\n")
        self._object_ids[key] = object_id.decode(errors="replace")
        if snapshot and (location.names_commit or self._offline):
            return self._unpack(snapshot)
        if self._offline:
            raise self._cache.missing_offline(str(location))
        from pykustomize.sources.git.fetch import Git

        self._report(f"fetching {location}")
        temporary = self._new_folder()
        folder = os.path.realpath(temporary.name)
        git = Git(location, folder)
        if snapshot and git.remote_object() == self._object_ids[key]:
            return self._unpack(snapshot)
        self._object_ids[key] = git.check_out()
        if self._strip_git_files(folder) <= limits.CACHED_CHECKOUT_BYTES:
            self._cache.put(key, f"{self._object_ids[key]}\n".encode() + _pack(folder))
        return folder

    def _new_folder(self) -> tempfile.TemporaryDirectory[str]:
        folder = tempfile.TemporaryDirectory(prefix="pykustomize-", ignore_cleanup_errors=True)
        self._temporary.append(folder)
        return folder

    def _strip_git_files(self, folder: str) -> int:
        """Put every .git out of the base's reach, and return the size of what is left."""
        aside = self._new_folder().name
        size = 0
        for count, (parent, folders, files) in enumerate(os.walk(folder)):
            for names in (folders, files):
                if ".git" in names:
                    names.remove(".git")
                    os.rename(os.path.join(parent, ".git"), os.path.join(aside, str(count)))
            size += sum(os.lstat(os.path.join(parent, name)).st_size for name in files)
        return size

    def _unpack(self, snapshot: bytes) -> str:
        folder = os.path.realpath(self._new_folder().name)
        with tarfile.TarFile(fileobj=io.BytesIO(snapshot)) as archive:
            for member in archive:
                _extract(archive, member, folder)
        return folder


def _key(location: GitLocation) -> CacheKey:
    return "git", url_identity(location.repository), location.ref, str(location.submodules)


def _extract(archive: tarfile.TarFile, member: tarfile.TarInfo, folder: str) -> None:
    """Write one entry, never outside the folder: a cache may have come from another machine."""
    path = os.path.normpath(os.path.join(folder, member.name))
    if not is_within(path, folder) or os.path.realpath(path) != path:
        raise tarfile.TarError(f"its cached copy has the stray entry {member.name!r}")
    if member.isdir():
        os.makedirs(path, exist_ok=True)
    elif member.issym():
        # The loader judges where a link leads, when it is used.
        os.symlink(member.linkname, path)
    elif member.isfile() and (content := archive.extractfile(member)):
        with open(path, "xb") as file:
            file.write(content.read())
        os.chmod(path, member.mode & 0o755)


def _pack(folder: str) -> bytes:
    buffer = io.BytesIO()
    with tarfile.TarFile(fileobj=buffer, mode="w", format=tarfile.GNU_FORMAT) as archive:
        archive.add(folder, ".")
    return buffer.getvalue()
