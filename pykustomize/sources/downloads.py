"""Everything remote that one build needs: files, charts and git repositories.

What is pinned comes from the cache. What floats is checked again, or, offline, is what it last was.
The network's modules are imported only when the cache cannot answer.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from pykustomize import limits, yaml
from pykustomize.errors import DownloadError
from pykustomize.sources.archive import read_archive
from pykustomize.sources.cache import Cache, Key
from pykustomize.sources.chart_versions import is_exact
from pykustomize.sources.digests import digest_of
from pykustomize.sources.parallel import map_in_parallel
from pykustomize.sources.urls import display_url, url_identity

if TYPE_CHECKING:
    from pykustomize.sources.chart_client import ChartClient
    from pykustomize.sources.checkouts import Checkouts
    from pykustomize.sources.git_url import GitLocation
    from pykustomize.sources.web import Web

ChartFiles = dict[str, bytes]


class ChartRequest(NamedTuple):
    """An entry of `helmCharts`. `repo` may hold a password: messages use `str()`."""

    repo: str
    name: str
    version: str = ""
    devel: bool = False
    config_home: str = ""

    @property
    def wanted(self) -> str:
        """The version or range to look for. Empty means the newest stable version."""
        return self.version or (">0.0.0-0" if self.devel else "")

    @property
    def is_pinned(self) -> bool:
        return is_exact(self.version) or "@sha" in self.name

    def __str__(self) -> str:
        chart = f"{self.name} {self.version}".rstrip()
        return f"chart {chart} from {display_url(self.repo)}"


class Downloads:
    def __init__(
        self,
        cache_dir: str | None = None,
        offline: bool = False,
        plain_http: bool = False,
        progress: Callable[[str], None] | None = None,
    ) -> None:
        self._cache = Cache(cache_dir)
        self._offline = offline
        self._plain_http = plain_http
        self._progress = progress
        self._progress_lock = threading.Lock()
        self._files: dict[str, bytes] = {}
        self._charts: dict[ChartRequest, ChartFiles] = {}
        self._checkouts: Checkouts | None = None

    def file(self, url: str) -> bytes:
        if url not in self._files:
            self._files[url] = self._load_file(url)
        return self._files[url]

    def charts(self, requests: Sequence[ChartRequest]) -> list[ChartFiles]:
        """Return the files of each chart, downloading several at once."""
        missing = []
        for request in dict.fromkeys(requests):
            if request not in self._charts:
                archive = self._cached_archive(request)
                if archive is None:
                    missing.append(request)
                else:
                    self._charts[request] = _unpack(archive, request)
        if missing and self._offline:
            raise self._cache.missing_offline(", ".join(map(str, missing)))
        if missing:
            fetched = map_in_parallel(partial(self._fetch_chart, self._chart_client), missing)
            self._charts.update(zip(missing, fetched, strict=True))
        return [self._charts[request] for request in requests]

    def checkout(self, location: GitLocation) -> str:
        """Return the real path of a folder with the repository's files, valid until close()."""
        return self._open_checkouts().folder_of(location)

    def has_commit(self, location: GitLocation) -> bool:
        """Say whether a location is pinned to a commit that an earlier build fetched."""
        return location.names_commit and self._open_checkouts().is_cached(location)

    def close(self) -> None:
        if self._checkouts is not None:
            self._checkouts.close()

    def _open_checkouts(self) -> Checkouts:
        if self._checkouts is None:
            from pykustomize.sources.checkouts import Checkouts

            self._checkouts = Checkouts(self._cache, self._offline, self._report)
        return self._checkouts

    @cached_property
    def _web(self) -> Web:
        from pykustomize.sources.web import Web

        return Web()

    @cached_property
    def _chart_client(self) -> ChartClient:
        from pykustomize.sources.chart_client import ChartClient

        return ChartClient(self._web, self._plain_http, self._archive_with)

    def _report(self, message: str) -> None:
        if self._progress is not None:
            with self._progress_lock:
                self._progress(message)

    def _load_file(self, url: str) -> bytes:
        key = ("files", url_identity(url))
        if self._offline:
            data = self._cache.get(key)
            if data is None:
                raise self._cache.missing_offline(display_url(url))
            return data
        from pykustomize.sources.web import Request

        self._report(f"downloading {display_url(url)}")
        data = self._web.send(Request(url, limits.FILE_BYTES, compress=True)).content()
        self._cache.put(key, data)
        return data

    def _cached_archive(self, request: ChartRequest) -> bytes | None:
        if not (request.is_pinned or self._offline):
            return None
        digest = self._cache.get(_version_key(request, request.wanted))
        return None if digest is None else self._archive_with(digest.decode())

    def _archive_with(self, digest: str) -> bytes | None:
        return self._cache.get(("archives", digest))

    def _fetch_chart(self, client: ChartClient, request: ChartRequest) -> ChartFiles:
        self._report(f"downloading {request}")
        chart = client.fetch(request.repo, request.name, request.wanted, request.config_home)
        # Unpacked first, so that a corrupt archive never enters the cache.
        files = _unpack(chart.archive, request)
        digest = digest_of(chart.archive)
        self._cache.put(("archives", digest), chart.archive)
        for version in {request.wanted, chart.version}:
            self._cache.put(_version_key(request, version), digest.encode())
        return files


def _version_key(request: ChartRequest, version: str) -> Key:
    return "versions", url_identity(request.repo).removesuffix("/"), request.name, version


def _unpack(archive: bytes, request: ChartRequest) -> ChartFiles:
    files = read_archive(archive, str(request))
    if "Chart.yaml" not in files:
        raise DownloadError(f"{request} has no Chart.yaml")
    # Helm unpacks a chart under its own name, where kustomize would not find it under another.
    file = f"Chart.yaml of {request}"
    text = yaml.decode(files["Chart.yaml"], file)
    metadata = yaml.read(text, yaml.RESOURCE, file, yaml.last_wins)
    name = yaml.text_at(metadata, "name")
    if name != request.name.partition("@")[0].partition(":")[0].rpartition("/")[2]:
        raise DownloadError(f"{request} calls itself {name!r} in its Chart.yaml")
    return files
