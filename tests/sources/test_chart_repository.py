import gzip
import hashlib
import json
import threading

import pytest

from pykustomize.errors import BuildError, ChartError, DownloadError, InputError
from pykustomize.sources.charts.index import ChartIndex, IndexEntry
from pykustomize.sources.downloads import Access, ChartRequest, FetchedChart
from tests.sources.samples import (
    chart_archive,
    digest,
    fetch_version,
    files_in,
    index_of,
    publish,
    tgz_of,
)
from tests.sources.servers import answer

VERSIONS = ["1.2.0", "1.10.0", "2.0.0-rc.1", "v0.9.0", "1.2.5+build", "not-a-version"]


@pytest.mark.parametrize(
    ("version", "devel", "chosen"),
    [
        ("1.2.0", False, "1.2.0"),
        ("", False, "1.10.0"),
        ("", True, "2.0.0-rc.1"),
        ("^1.0.0", True, "1.10.0"),
        ("1.2", False, "1.2.5+build"),
        (">=1.0 <1.2.3", False, "1.2.0"),
        ("0.9.0", False, "v0.9.0"),
        ("2.0.0-rc.1", False, "2.0.0-rc.1"),
    ],
)
def test_versions(site, downloads, version, devel, chosen):
    publish(site, VERSIONS)
    assert fetch_version(downloads(), site.url, version, devel=devel) == chosen


@pytest.mark.parametrize(
    ("name", "version", "message"),
    [
        ("web", "3.0.0", r"no version 3\.0\.0; its newest are 2\.0\.0-rc\.1, 1\.10\.0"),
        ("web", "latest", "'latest' is not a version or a range"),
        ("wep", "", r"lists no chart named wep; did you mean web\?"),
    ],
)
def test_what_an_index_lacks(site, downloads, name, version, message):
    publish(site, VERSIONS)
    with pytest.raises(BuildError, match=message):
        fetch_version(downloads(), site.url, version, name)


@pytest.mark.parametrize("repo", ["@stable", "alias:stable", "stable", "file:///charts", "s3://b"])
def test_a_repo_must_be_a_url_that_helm_pull_takes(downloads, repo):
    with pytest.raises(InputError, match="must be an https://, http:// or oci:// URL"):
        fetch_version(downloads(), repo)


def test_a_malformed_repo_is_named(downloads):
    with pytest.raises(DownloadError, match=r"'http://\[/index\.yaml' is not a valid URL"):
        fetch_version(downloads(), "http://[")


@pytest.mark.parametrize(
    ("repo", "url", "path"),
    [
        ("/r", "a.tgz", "/r/a.tgz"),
        ("/r/", "sub/a.tgz", "/r/sub/a.tgz"),
        ("/r", "../a.tgz", "/a.tgz"),
        ("/r", "/top/a.tgz", "/top/a.tgz"),
        ("/r?sig=1", "a.tgz", "/r/a.tgz?sig=1"),
        ("/r?sig=1", "{site}/a.tgz?own=1", "/a.tgz?own=1"),
    ],
)
def test_urls_in_an_index(site, downloads, repo, url, path):
    site.routes["/r/index.yaml"] = index_of([("web", "1.0.0", url.format(site=site.url), "")])
    site.routes[path] = chart_archive()
    assert fetch_version(downloads(), site.url + repo) == "1.0.0"
    assert site.paths[1:] == [path]


def test_an_archive_that_is_called_gzip_encoded_is_kept_as_it_is(site, downloads):
    publish(site)
    site.routes["/web-1.0.0.tgz"] = answer(200, chart_archive(), {"Content-Encoding": "gzip"})
    assert fetch_version(downloads(), site.url) == "1.0.0"


ENTRY = {"version": "1.0.0", "urls": ["a.tgz"]}
HEAD = "apiVersion: v1\nentries:\n"
BLOCK = "  - version: 1.0.0\n    urls:\n    - a.tgz\n"
DECOY = "  - version: 9.0.0\n    urls: [decoy.tgz]\n"


@pytest.mark.parametrize(
    "text",
    [
        f"{HEAD}  web-ui:\n{DECOY}  web:\n{BLOCK}  webs:\n{DECOY}",
        f"\ufeff{HEAD}  web:\n{BLOCK}  z:\n{DECOY}".replace("\n", "\r\n"),
        f"{HEAD}  web:\n{BLOCK}".rstrip(),
        f"{HEAD}  a:\n  b: []\n  web:\n{BLOCK}",
        f"{HEAD}  a: []\n  ? web\n  :\n{BLOCK}",
        f"{HEAD}  web:\n  - null\n\n# note\n  # note\n{BLOCK}",
        f"{HEAD}  a:\n  - description: |\n      web:\n      - x\n  web:\n{BLOCK}",
        f"{HEAD}  'web':\n{BLOCK}annotations:\n  web:\n{DECOY}",
        f"{HEAD}  a:\n  - urls: &u [a.tgz]\n  web:\n  - version: 1.0.0\n    urls: *u\n",
        "---\nentries:\n    web:\n      - version: 1.0.0\n        urls: [a.tgz]\napiVersion: v1",
        json.dumps({"apiVersion": "v1", "entries": {"web": [ENTRY]}}, indent="\t"),
    ],
)
def test_layouts_of_an_index(text):
    index = ChartIndex(text.encode(), "index.yaml")
    assert index.find("web", "") == IndexEntry("1.0.0", "a.tgz", "")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not the index"),
        (b"<html>\n<a>x: y: z</a>", "not the index"),
        (b"\xff\x00\x80", "index.yaml"),
        (f"entries:\n  web:\n{BLOCK}".encode(), "not the index"),
        (b"apiVersion: v1\nentries: []", "lists no chart"),
        (f"{HEAD}  wed:\n  - [never parsed".encode(), "did you mean wed"),
        (f"{HEAD}  web: 3".encode(), "no stable version"),
        (f"{HEAD}  web:\n  - version: 1.0.0".encode(), "no URL"),
    ],
)
def test_bad_indexes(data, message):
    with pytest.raises(BuildError, match=message):
        ChartIndex(data, "index.yaml").find("web", "")


@pytest.mark.parametrize(
    ("archive", "listed", "error", "message"),
    [
        (chart_archive(), digest(b"other"), DownloadError, "has the digest .* but should have"),
        (chart_archive(), "0" * 40, DownloadError, "has the digest sha1:"),
        (answer(200, chart_archive()[:-9], {"Content-Length": None}), "", DownloadError, "cut off"),
        (b"<html>", "", DownloadError, "not gzipped"),
        (tgz_of({"web/../../x": b""}), "", ChartError, "leads out"),
        (tgz_of({"web/values.yaml": b""}), "", DownloadError, "has no Chart.yaml"),
        (chart_archive("db"), "", DownloadError, "calls itself 'db'"),
    ],
    ids=["digest", "sha1", "cut", "page", "escape", "no-chart", "other-chart"],
)
def test_a_bad_archive_is_not_cached(site, downloads, cache, archive, listed, error, message):
    site.routes["/index.yaml"] = index_of([("web", "1.0.0", "a.tgz", listed)])
    site.routes["/a.tgz"] = archive
    with pytest.raises(error, match=message):
        fetch_version(downloads(), site.url)
    assert files_in(cache) == []


@pytest.mark.parametrize("algorithm", ["md5", "sha1", "sha384", "sha512"])
@pytest.mark.parametrize("spelling", ["{hex}", "{algorithm}:{hex}", "not given"])
def test_digests_of_other_kinds(site, downloads, algorithm, spelling):
    archive = site.routes["/a.tgz"] = chart_archive()
    listed = spelling.format(algorithm=algorithm, hex=hashlib.new(algorithm, archive).hexdigest())
    site.routes["/index.yaml"] = index_of([("web", "1.0.0", "a.tgz", listed.upper())])
    assert fetch_version(downloads(), site.url) == "1.0.0"


@pytest.mark.parametrize("after", [b"\n", bytes(9000), b"-----BEGIN PGP"], ids=len)
def test_bytes_after_the_gzip_stream_are_ignored(site, downloads, after):
    tar = gzip.decompress(chart_archive())
    site.routes["/a.tgz"] = gzip.compress(tar[:700]) + gzip.compress(tar[700:]) + after
    site.routes["/index.yaml"] = index_of([("web", "1.0.0", "a.tgz", "")])
    assert fetch_version(downloads(), site.url) == "1.0.0"


def test_a_stale_digest_is_ignored_only_while_that_is_asked_for(site, downloads):
    publish(site)
    site.routes["/web-1.0.0.tgz"] = chart_archive(extra={"README.md": "published again"})
    for offline in (False, True):
        lenient = downloads(ignore_index_digest=True, offline=offline)
        assert fetch_version(lenient, site.url, "1.0.0") == "1.0.0"
    with pytest.raises(DownloadError, match=r"should have.*ignore.index.digest"):
        fetch_version(downloads(), site.url, "1.0.0")
    with pytest.raises(DownloadError, match="offline"):
        fetch_version(downloads(offline=True), site.url, "1.0.0")


def test_a_stale_digest_does_not_bring_another_version_from_the_cache(site, downloads):
    publish(site, ["1.0.0", "2.0.0"])
    fetch_version(downloads(), site.url, "1.0.0")
    stale = ("web", "2.0.0", "web-2.0.0.tgz", digest(chart_archive()))
    site.routes["/index.yaml"] = index_of([stale])
    with pytest.raises(DownloadError, match="should have"):
        fetch_version(downloads(), site.url, "2.0.0")
    assert fetch_version(downloads(ignore_index_digest=True), site.url, "2.0.0") == "2.0.0"


def test_raw_indexes_and_archives(site, downloads):
    archive = site.routes["/a.tgz"] = chart_archive("another-name")
    site.routes["/index.yaml"] = index_of([("web", "1.0.0", "a.tgz", "")])
    for each in (downloads(), downloads(offline=True)):
        assert each.index(site.url, Access()) == site.routes["/index.yaml"]
        assert each.archive(ChartRequest(site.url, "web", "^1")) == FetchedChart("1.0.0", archive)
    assert site.paths == ["/index.yaml", "/a.tgz"]


def test_only_the_latest_charts_stay_unpacked(site, downloads, monkeypatch):
    publish(site, names="ab")
    run, (a, b) = downloads(), ([ChartRequest(site.url, name, "1.0.0")] for name in "ab")
    (first,) = run.charts(a)
    size = sum(map(len, first.values()))
    monkeypatch.setattr("pykustomize.sources.downloads._KEPT_CHART_BYTES", size)
    assert run.charts(b)[0] is run.charts(b)[0]
    assert run.charts(a) == [first]
    assert run.charts(a)[0] is not first


def test_charts_download_at_once_and_share_the_index(site, downloads):
    names, progress = ["a", "b", "c"], []
    publish(site, names=names)
    all_asked = threading.Barrier(len(names), timeout=20)

    def when_all_have_asked(request):
        all_asked.wait()
        answer(body=chart_archive(request.path[1]))(request)

    site.routes |= {f"/{name}-1.0.0.tgz": when_all_have_asked for name in names}
    requests = [ChartRequest(site.url, name, "1.0.0") for name in "cabc"]
    charts = downloads(progress=progress.append).charts(requests)
    assert [files["Chart.yaml"].split()[3] for files in charts] == [b"c", b"a", b"b", b"c"]
    assert site.paths.count("/index.yaml") == 1
    assert sorted(progress) == [f"downloading chart {n} 1.0.0 from {site.url}" for n in names]


def test_the_first_failure_in_order_is_reported(site, downloads):
    publish(site)
    with pytest.raises(DownloadError, match="named first"):
        downloads().charts([ChartRequest(site.url, name) for name in ("web", "first", "second")])


def test_a_failed_index_is_asked_for_once_and_is_each_callers_own_error(site, downloads):
    run, places = downloads(), []
    for root in ("first", "second"):
        with pytest.raises(DownloadError, match="404") as caught:
            fetch_version(run, site.url)
        places.append(caught.value._at(root).file)
    assert (places, site.paths) == (["first", "second"], ["/index.yaml"])
