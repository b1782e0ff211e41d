"""Everything remote that the builds of one run need: files, charts and git repositories.

What is pinned comes from the cache. What floats is checked again, or, offline, is what it last was.
The network's modules are imported only when the cache cannot answer.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from typing import TYPE_CHECKING

from pykustomize import yaml
from pykustomize.base.lazy import lazy
from pykustomize.errors import DownloadError
from pykustomize.limits import MIB
from pykustomize.sources.cache import Cache, CacheKey
from pykustomize.sources.charts.archive import CorruptArchiveError, read_archive, read_artifact
from pykustomize.sources.charts.cache import ChartCache
from pykustomize.sources.charts.request import Access, ChartRequest, FetchedChart
from pykustomize.sources.charts.versions import ANY_TAG, TagFilter, choose_version, is_exact
from pykustomize.sources.parallel import map_in_parallel
from pykustomize.sources.urls import display_url, index_url, url_identity

if TYPE_CHECKING:
    from pykustomize.sources.charts.client import Client
    from pykustomize.sources.git.checkouts import Checkouts
    from pykustomize.sources.git.url import GitLocation

__all__ = ["Access", "ChartFiles", "ChartRequest", "Downloads", "FetchedChart"]

ChartFiles = dict[str, bytes]
_Reader = Callable[[bytes, ChartRequest], ChartFiles]

# How much of unpacked charts stays in memory for later builds.
_KEPT_CHART_BYTES = 64 * MIB


class Downloads:
    """Call it from one thread at a time."""

    def __init__(
        self,
        cache_dir: str | None = None,
        offline: bool = False,
        plain_http: bool = False,
        progress: Callable[[str], None] | None = None,
        ignore_index_digest: bool = False,
    ) -> None:
        self.has_floating = False
        """Whether a file, a version range or a tag was asked for, which may move."""
        self._cache = Cache(cache_dir)
        self._chart_cache = ChartCache(self._cache, ignore_index_digest)
        self._offline = offline
        self._plain_http = plain_http
        self._progress = progress
        self._ignore_index_digest = ignore_index_digest
        self._progress_lock = threading.Lock()
        self._loaded: dict[CacheKey, bytes] = {}
        # Unpacked charts, the most recently used last.
        self._charts: dict[ChartRequest, ChartFiles] = {}
        self._failures: dict[ChartRequest, DownloadError] = {}
        self._checkouts: Checkouts | None = None

    def file(self, url: str, access: Access | None = None) -> bytes:
        """Download as kustomize does or, given an Access, as Helm does, with Helm's logins."""
        key = ("files", url_identity(url))
        return self._load(key, display_url(url), lambda: self._client.file(url, access))

    def index(self, repo: str, access: Access) -> bytes:
        """Return a chart repository's index.yaml as the server has it."""
        url = index_url(repo)
        key = ("indexes", url_identity(url))
        return self._load(key, display_url(url), lambda: self._client.index(repo, access))

    def oci_artifact(
        self,
        url: str,
        tag: str = "",
        semver: str = "",
        digest: str = "",
        media_type: str = "",
        plain_http: bool = False,
        only: TagFilter = ANY_TAG,
    ) -> dict[str, bytes]:
        """Return the files in a layer. A digest comes before a range, and a range before a tag."""
        reference = digest or ("" if semver else tag or "latest")
        shown = f"{display_url(url)} {reference or semver}"
        layer = self._load(
            ("artifacts", url_identity(url), reference, semver + only.pattern, media_type),
            shown,
            lambda: self._client.layer(url, reference, semver, media_type, plain_http, only),
            is_pinned=bool(digest),
        )
        return _unpack(read_artifact, layer, shown)

    def oci_digest(self, url: str, tag: str, semver: str, plain_http: bool, only: TagFilter) -> str:
        """Return the digest of an artifact. As for a chart, a tag that is a version is pinned."""
        tag = "" if semver else tag or "latest"
        return self._load(
            ("digests", url_identity(url), tag, semver + only.pattern),
            f"the digest of {display_url(url)} {tag or semver}",
            lambda: self._client.digest(url, tag, semver, plain_http, only).encode(),
            is_pinned=is_exact(tag.replace("_", "+")),
        ).decode()

    def newest_tag(self, repository: str, semver: str, only: TagFilter = ANY_TAG) -> str:
        """Return a git repository's tag with the newest version in a range."""
        tags = self._load(
            ("tags", url_identity(repository)),
            f"the tags of {display_url(repository)}",
            lambda: "\n".join(self._open_checkouts().tags_of(repository)).encode(),
        )
        return only.prefix + choose_version(
            only.among(tags.decode().split("\n")), semver, display_url(repository)
        )

    def archive(self, request: ChartRequest) -> FetchedChart:
        """Return a chart's .tgz and its version, whatever the chart calls itself."""
        ((chart, files),) = self._load_charts([request], _read_files)
        return chart._replace(version=chart.version or _metadata(files, request, "version"))

    def charts(self, requests: Sequence[ChartRequest]) -> list[ChartFiles]:
        """Return the files of each chart, downloading several at once."""
        missing = [request for request in dict.fromkeys(requests) if request not in self._charts]
        loaded = self._load_charts(missing, _read_files_of_named_chart)
        self._charts.update(zip(missing, (files for _, files in loaded), strict=True))
        charts = [self._charts[request] for request in requests]
        self._keep_recent_charts(requests)
        return charts

    def prefetch(self, requests: Sequence[ChartRequest]) -> None:
        """Download charts at once. A failure is kept for the release that asks for its chart."""
        try:
            self.charts(requests)
        except DownloadError:
            if not self._failures:
                raise

    def checkout(self, location: GitLocation) -> str:
        """Return the real path of a folder with the repository's files, valid until close()."""
        return self._open_checkouts().folder_of(location)

    def commit_of(self, location: GitLocation) -> str:
        return self._open_checkouts().object_of(location)

    def has_commit(self, location: GitLocation) -> bool:
        """Say whether a location is pinned to a commit that an earlier build fetched."""
        return location.names_commit and self._open_checkouts().is_cached(location)

    def close(self) -> None:
        if self._checkouts is not None:
            self._checkouts.close()

    def _open_checkouts(self) -> Checkouts:
        if self._checkouts is None:
            from pykustomize.sources.git.checkouts import Checkouts

            self._checkouts = Checkouts(self._cache, self._offline, self._report)
        return self._checkouts

    @lazy
    def _client(self) -> Client:
        from pykustomize.sources.charts.client import Client

        return Client(self._chart_cache, self._plain_http, self._ignore_index_digest)

    def _report(self, message: str) -> None:
        if self._progress is not None:
            with self._progress_lock:
                self._progress(message)

    def _load(
        self, key: CacheKey, shown: str, download: Callable[[], bytes], is_pinned: bool = False
    ) -> bytes:
        """Download something once in a run, unless the cache may answer."""
        self.has_floating |= not is_pinned
        if key not in self._loaded:
            data = self._cache.get(key) if is_pinned or self._offline else None
            if data is None and self._offline:
                raise self._cache.missing_offline(shown)
            if data is None:
                self._report(f"downloading {shown}")
                data = download()
                self._cache.put(key, data)
            self._loaded[key] = data
        return self._loaded[key]

    def _load_charts(
        self, requests: Sequence[ChartRequest], read: _Reader
    ) -> list[tuple[FetchedChart, ChartFiles]]:
        loaded = {}
        for request in requests:
            self.has_floating |= not request.is_pinned
            may_be_cached = request.is_pinned or self._offline
            if may_be_cached and (chart := self._chart_cache.get(request, request.wanted)):
                loaded[request] = chart, read(chart.archive, request)
        missing = [request for request in requests if request not in loaded]
        if missing and self._offline:
            raise self._cache.missing_offline(", ".join(map(str, missing)))
        if missing:
            fetch = partial(self._fetch_chart, self._client, read)
            loaded.update(zip(missing, map_in_parallel(fetch, missing), strict=True))
        return [loaded[request] for request in requests]

    def _fetch_chart(
        self, client: Client, read: _Reader, request: ChartRequest
    ) -> tuple[FetchedChart, ChartFiles]:
        if request in self._failures:
            raise copy(self._failures[request])
        self._report(f"downloading {request}")
        try:
            chart = client.chart(request)
            # Read first, so that a corrupt archive never enters the cache.
            files = read(chart.archive, request)
        except DownloadError as error:
            self._failures[request] = copy(error)
            raise
        self._chart_cache.put(request, chart)
        return chart, files

    def _keep_recent_charts(self, used: Sequence[ChartRequest]) -> None:
        for request in used:
            self._charts[request] = self._charts.pop(request)
        size = 0
        for request, files in reversed(list(self._charts.items())):
            size += sum(map(len, files.values()))
            if size > _KEPT_CHART_BYTES:
                del self._charts[request]


def _unpack(read: Callable[[bytes, str], ChartFiles], archive: bytes, shown: str) -> ChartFiles:
    try:
        return read(archive, shown)
    except CorruptArchiveError as error:
        # With no length and no digest, only unpacking shows that a download was cut off.
        raise DownloadError(error.message, error.file) from None


def _read_files(archive: bytes, request: ChartRequest) -> ChartFiles:
    files = _unpack(read_archive, archive, str(request))
    if "Chart.yaml" not in files:
        raise DownloadError(f"{request} has no Chart.yaml")
    return files


def _read_files_of_named_chart(archive: bytes, request: ChartRequest) -> ChartFiles:
    """Helm unpacks a chart under its own name, where kustomize would not find it under another."""
    files = _read_files(archive, request)
    name = _metadata(files, request, "name")
    if name != request.name.partition("@")[0].partition(":")[0].rpartition("/")[2]:
        raise DownloadError(f"{request} calls itself {name!r} in its Chart.yaml")
    return files


def _metadata(files: ChartFiles, request: ChartRequest, field: str) -> str:
    file = f"Chart.yaml of {request}"
    text = yaml.decode(files["Chart.yaml"], file)
    return yaml.text_at(yaml.read(text, yaml.RESOURCE, file, yaml.last_wins), field)
