"""Charts in the download cache: archives by digest, and which digest a version came to."""

from __future__ import annotations

from pykustomize.sources.cache import Cache, CacheKey
from pykustomize.sources.charts.request import ChartRequest, FetchedChart
from pykustomize.sources.digests import digest_of
from pykustomize.sources.urls import url_identity

# Follows the digest of an archive that the index disagreed with. A reader that does not know the
# mark finds no archive with such a digest, and so checks the index again.
_STALE_MARK = " stale"


class ChartCache:
    def __init__(self, cache: Cache, ignore_index_digest: bool) -> None:
        self._cache = cache
        self._ignore_index_digest = ignore_index_digest

    def get(self, request: ChartRequest, version: str) -> FetchedChart | None:
        """Return what a version or a range last came to."""
        entry = (self._cache.get(_version_key(request, version)) or b"").decode()
        digest, stale_mark, _ = entry.partition(_STALE_MARK)
        if stale_mark and not self._ignore_index_digest:
            return None
        archive = self._cache.get(("archives", digest))
        return None if archive is None else FetchedChart("", archive, bool(stale_mark))

    def put(self, request: ChartRequest, chart: FetchedChart) -> None:
        digest = digest_of(chart.archive)
        self._cache.put(("archives", digest), chart.archive)
        entry = digest + _STALE_MARK if chart.has_stale_digest else digest
        for version in {request.wanted, chart.version}:
            self._cache.put(_version_key(request, version), entry.encode())


def _version_key(request: ChartRequest, version: str) -> CacheKey:
    return "versions", url_identity(request.repo).removesuffix("/"), request.name, version
