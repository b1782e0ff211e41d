"""Fetches files, indexes and charts over the network, from a chart repository or a registry."""

from __future__ import annotations

import copy
import threading
from collections.abc import Callable
from functools import partial
from urllib.parse import urlsplit

from pykustomize import limits
from pykustomize.errors import BuildError, DownloadError, InputError
from pykustomize.options import option_name
from pykustomize.sources.charts.cache import ChartCache
from pykustomize.sources.charts.helm_config import with_config_files
from pykustomize.sources.charts.index import ChartIndex, IndexEntry
from pykustomize.sources.charts.registry import OciRepository
from pykustomize.sources.charts.request import Access, ChartRequest, FetchedChart
from pykustomize.sources.charts.versions import TagFilter
from pykustomize.sources.digests import describe_mismatch, has_digest
from pykustomize.sources.http.credentials import authorization_of, stored_accesses, tls_of
from pykustomize.sources.http.retries import first_accepted
from pykustomize.sources.http.servers import authorization_in, join_url, server_of
from pykustomize.sources.http.web import Request, Web
from pykustomize.sources.urls import display_url, index_url, is_http_url

_ARCHIVE_TYPES = "application/gzip,application/octet-stream"


class Client:
    """Serves one run, from any thread."""

    def __init__(self, cache: ChartCache, plain_http: bool, ignore_index_digest: bool) -> None:
        self._web = Web()
        self._cache = cache
        self._plain_http = plain_http
        self._ignore_index_digest = ignore_index_digest
        self._indexes: dict[tuple[str, Access], ChartIndex | BuildError] = {}
        self._index_locks: dict[tuple[str, Access], threading.Lock] = {}
        # What index() downloaded, by URL, since its caller goes on to ask for a chart in it.
        self._index_files: dict[str, bytes] = {}
        # By URL, so that the digest of what was just pulled costs no further request.
        self._pulled: dict[str, OciRepository] = {}

    def file(self, url: str, access: Access | None) -> bytes:
        if access is None:
            return self._web.send(Request(url, limits.FILE_BYTES, compress=True)).content()
        return self._get(Request(url, limits.FILE_BYTES), url, access)

    def index(self, repo: str, access: Access) -> bytes:
        data = self._index_files[index_url(repo)] = self._download_index(repo, access)
        return data

    def _download_index(self, repo: str, access: Access) -> bytes:
        if not is_http_url(repo):
            raise InputError(
                f"the repo {display_url(repo)!r} must be an https://, http:// or oci:// URL"
            )
        return self._get(Request(index_url(repo), limits.FILE_BYTES, compress=True), repo, access)

    def chart(self, request: ChartRequest) -> FetchedChart:
        access = with_config_files(request.access, request.config_home)
        access = access._replace(plain_http=access.plain_http or self._plain_http)
        request = request._replace(access=access)
        if not request.repo.startswith("oci://"):
            return self._download(request, self._find(request))
        url = f"{request.repo.removesuffix('/')}/{request.name}"
        repository = self._pulled[url] = OciRepository(url, self._web, access)
        return self._pull(request, repository, request.wanted)

    def layer(
        self,
        url: str,
        reference: str,
        semver: str,
        media_type: str,
        plain_http: bool,
        only: TagFilter,
    ) -> bytes:
        """Return a layer of the artifact with a tag or a digest or, without one, in a range."""
        repository = self._pulled[url] = self._artifacts_at(url, plain_http)
        reference = reference or repository.newest_tag(semver, only)
        return repository.download(*repository.find_layer(reference, media_type))

    def digest(self, url: str, tag: str, semver: str, plain_http: bool, only: TagFilter) -> str:
        """Return the digest of the artifact with a tag or, without one, in a range."""
        repository = self._pulled.get(url) or self._artifacts_at(url, plain_http)
        return repository.tagged_digest(tag or repository.newest_tag(semver, only))

    def _artifacts_at(self, url: str, plain_http: bool) -> OciRepository:
        access = with_config_files(Access(plain_http=plain_http or self._plain_http))
        return OciRepository(url, self._web, access)

    def _cached(self, request: ChartRequest, version: str, digest: str) -> bytes | None:
        """Return a version's archive from the cache, if it still has the digest that is listed."""
        chart = self._cache.get(request, version)
        return chart.archive if chart and has_digest(chart.archive, digest) else None

    def _pull(self, request: ChartRequest, chart: OciRepository, wanted: str) -> FetchedChart:
        version = chart.choose_version(wanted)
        digest, size = chart.find_archive(version)
        archive = self._cached(request, version, digest) or chart.download(digest, size)
        return FetchedChart(version, archive)

    def _find(self, request: ChartRequest) -> IndexEntry:
        """Look a chart up. Charts of one repository share one download of its index."""
        key = (index_url(request.repo), request.access)
        with self._index_locks.setdefault(key, threading.Lock()):
            if key not in self._indexes:
                self._indexes[key] = self._read_index(request.repo, request.access)
            index = self._indexes[key]
            if isinstance(index, BuildError):
                # A copy, since each build gives the error the place of its own entry.
                raise copy.copy(index)
            return index.find(request.name, request.wanted)

    def _read_index(self, repo: str, access: Access) -> ChartIndex | BuildError:
        url = index_url(repo)
        try:
            data = self._index_files.pop(url, None) or self._download_index(repo, access)
            return ChartIndex(data, display_url(url))
        except BuildError as error:
            return error

    def _download(self, request: ChartRequest, entry: IndexEntry) -> FetchedChart:
        if archive := self._cached(request, entry.version, entry.digest):
            return FetchedChart(entry.version, archive)
        if entry.url.startswith("oci://"):
            access = _access_for(entry.url.replace("oci", "https", 1), request)
            chart = OciRepository(entry.url, self._web, access)
            archive = self._pull(request, chart, chart.version_in_url or entry.version).archive
            # For such an entry, an index may give the digest of the manifest.
            if chart.has_manifest(entry.digest):
                return FetchedChart(entry.version, archive)
        else:
            archive = self._get_archive(_resolve(request.repo, entry.url), request)
        is_stale = bool(entry.digest) and not has_digest(archive, entry.digest)
        if is_stale and not self._ignore_index_digest:
            raise DownloadError(
                f"{describe_mismatch(archive, entry.digest, display_url(entry.url))}; if the index "
                f"is stale and you trust the archive, use {option_name('ignore_index_digest')}"
            )
        return FetchedChart(entry.version, archive, is_stale)

    def _get_archive(self, url: str, chart: ChartRequest) -> bytes:
        # An archive on another host gets that host's own stored logins, never the repository's.
        owner = chart.repo if _is_on_server_of(url, chart.repo) else url
        request = Request(url, limits.ARCHIVE_BYTES, _ARCHIVE_TYPES)
        return self._get(request, owner, _access_for(url, chart))

    def _get(self, request: Request, repo: str, access: Access) -> bytes:
        """Use the login that is given. Without one, try each that is stored, and then none."""
        authorization = authorization_of(access) or authorization_in(repo)
        request = request._replace(authorization=authorization, tls=tls_of(access))

        def try_stored() -> bytes | None:
            variants = _variants(request, stored_accesses(repo, access))
            return first_accepted(partial(self._send, v) for v in variants) if variants else None

        attempts: list[Callable[[], bytes | None]] = [try_stored, partial(self._send, request)]
        return first_accepted(attempts)

    def _send(self, request: Request) -> bytes:
        return self._web.send(request).content("give its credentials to `helm repo add`")


def _variants(request: Request, stored: list[Access]) -> list[Request]:
    """Fill a request's gaps from each stored entry: with its login first, then without."""
    variants = [
        request._replace(
            authorization=request.authorization or (authorization_of(entry) if with_login else ""),
            tls=request.tls if any(request.tls) else tls_of(entry),
        )
        for with_login in (True, False)
        for entry in stored
    ]
    return [variant for variant in dict.fromkeys(variants) if variant != request]


def _is_on_server_of(url: str, repo: str) -> bool:
    return server_of(repo).shares_logins_with(server_of(url))


def _access_for(url: str, chart: ChartRequest) -> Access:
    """Keep a repository's login from another host that its index names, unless told otherwise."""
    if chart.access.pass_credentials or _is_on_server_of(url, chart.repo):
        return chart.access
    return chart.access._replace(username="", password="")


def _resolve(repo: str, reference: str) -> str:
    """Resolve a URL in an index. As in Helm, a relative one inherits the repository's query."""
    home = server_of(repo)
    folder, _, query = repo.partition("?")
    url = join_url(folder.removesuffix("/") + "/", reference)
    if urlsplit(reference).scheme or server_of(url) != home:
        return url
    return url.partition("?")[0] + (query and f"?{query}")
