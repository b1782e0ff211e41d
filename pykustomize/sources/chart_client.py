"""Fetches a chart's archive over the network, from a chart repository or a registry."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urlsplit

from pykustomize import limits
from pykustomize.errors import BuildError, InputError
from pykustomize.sources.chart_index import ChartIndex, IndexEntry
from pykustomize.sources.credentials import repository_login
from pykustomize.sources.digests import check_digest
from pykustomize.sources.registry import RegistryChart
from pykustomize.sources.urls import display_url, is_http_url
from pykustomize.sources.web import Request, Web, authorization_in, join_url, origin_of


class FetchedChart(NamedTuple):
    # The version that a range came to. Empty for a chart that was pulled by digest alone.
    version: str
    archive: bytes


class ChartClient:
    """Serves one build, from any thread. `known` returns the archive with a digest, if at hand."""

    def __init__(self, web: Web, plain_http: bool, known: Callable[[str], bytes | None]) -> None:
        self._web = web
        self._plain_http = plain_http
        self._known = known
        self._indexes: dict[tuple[str, str], ChartIndex | BuildError] = {}
        self._index_locks: dict[tuple[str, str], threading.Lock] = {}

    def fetch(self, repo: str, name: str, wanted: str, config_home: str) -> FetchedChart:
        if repo.startswith("oci://"):
            url = f"{repo.removesuffix('/')}/{name}"
            chart = RegistryChart(url, self._web, self._plain_http, config_home)
            return self._pull(chart, wanted)
        if not is_http_url(repo):
            raise InputError(
                f"the repo {display_url(repo)!r} must be an https://, http:// or oci:// URL"
            )
        entry = self._find(repo, name, wanted, config_home)
        archive = self._known(entry.digest) or self._download(repo, entry, config_home)
        return FetchedChart(entry.version, archive)

    def _pull(self, chart: RegistryChart, wanted: str) -> FetchedChart:
        version = chart.choose_version(wanted)
        digest, size = chart.find_archive(version)
        return FetchedChart(version, self._known(digest) or chart.download(digest, size))

    def _find(self, repo: str, name: str, wanted: str, config_home: str) -> IndexEntry:
        """Look a chart up. Charts of one repository share one download of its index."""
        key = (repo.removesuffix("/"), config_home)
        with self._index_locks.setdefault(key, threading.Lock()):
            if key not in self._indexes:
                url = _resolve(repo, "index.yaml")
                try:
                    data = self._get(url, repo, config_home, is_index=True)
                    self._indexes[key] = ChartIndex(data, display_url(url))
                except BuildError as error:
                    self._indexes[key] = error
            index = self._indexes[key]
            if isinstance(index, BuildError):
                raise index
            return index.find(name, wanted)

    def _download(self, repo: str, entry: IndexEntry, config_home: str) -> bytes:
        if entry.url.startswith("oci://"):
            chart = RegistryChart(entry.url, self._web, self._plain_http, config_home)
            archive = self._pull(chart, chart.version_in_url or entry.version).archive
            # For such an entry, an index may give the digest of the manifest.
            if chart.has_manifest(entry.digest):
                return archive
        else:
            archive = self._get(_resolve(repo, entry.url), repo, config_home, is_index=False)
        if entry.digest:
            check_digest(archive, entry.digest, display_url(entry.url))
        return archive

    def _get(self, url: str, repo: str, config_home: str, is_index: bool) -> bytes:
        # An archive on another host gets that host's own credentials, never the repository's.
        owner = repo if origin_of(url) == origin_of(repo) else url
        login = repository_login(owner, config_home)
        request = Request(
            url,
            limits.FILE_BYTES if is_index else limits.ARCHIVE_BYTES,
            accept="*/*" if is_index else "application/gzip,application/octet-stream",
            compress=is_index,
            authorization=authorization_in(owner) or login.authorization,
            tls=login.tls,
        )
        return self._web.send(request).content("give its credentials to `helm repo add`")


def _resolve(repo: str, reference: str) -> str:
    """Resolve a URL in an index. As in Helm, a relative one inherits the repository's query."""
    home = origin_of(repo)
    folder, _, query = repo.partition("?")
    url = join_url(folder.removesuffix("/") + "/", reference)
    if urlsplit(reference).scheme or origin_of(url) != home:
        return url
    return url.partition("?")[0] + (query and f"?{query}")
