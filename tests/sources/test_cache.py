import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import pykustomize
from pykustomize.errors import DownloadError
from pykustomize.sources.downloads import ChartRequest, Downloads
from tests.platforms import IS_WINDOWS
from tests.sources.samples import data_of, fetch_version, files_in, publish, write_files
from tests.support import TESTDATA


@pytest.mark.parametrize("published", ["1.0.0", "v1.0.0"])
def test_an_exact_version_needs_no_network_the_second_time(site, downloads, published):
    publish(site, [published])
    fetch_version(downloads(), site.url, "1.0.0")
    site.requests.clear()
    progress = []
    assert fetch_version(downloads(progress=progress.append), site.url + "/", "1.0.0") == published
    assert site.requests == progress == []


@pytest.mark.parametrize("version", ["", "^1.0.0", "1.0"])
def test_what_floats_is_checked_again(site, downloads, version):
    publish(site)
    fetch_version(downloads(), site.url, version)
    assert fetch_version(downloads(), site.url, version) == "1.0.0"
    assert site.paths == ["/index.yaml", "/web-1.0.0.tgz", "/index.yaml"]
    publish(site, ["1.0.0", "1.0.1"])
    assert fetch_version(downloads(offline=True), site.url, version) == "1.0.0"
    assert fetch_version(downloads(), site.url, version) == "1.0.1"
    assert fetch_version(downloads(offline=True), site.url, version) == "1.0.1"
    assert fetch_version(downloads(offline=True), site.url, "1.0.0") == "1.0.0"


def test_repositories_do_not_share_versions(site, new_site, downloads):
    publish(site)
    fetch_version(downloads(), site.url, "1.0.0")
    with pytest.raises(DownloadError, match="404"):
        fetch_version(downloads(), new_site().url, "1.0.0")


def test_offline_names_every_missing_chart(site, downloads):
    requests = [ChartRequest(site.url_with("me:pw"), "a", "1.0.0"), ChartRequest(site.url, "b")]
    missing = f"lacks chart a 1.0.0 from {site.url}, chart b from {site.url};"
    with pytest.raises(DownloadError, match=missing):
        downloads(offline=True).charts(requests)
    assert site.requests == []


@pytest.mark.parametrize("kind", ["archives", "versions"])
@pytest.mark.parametrize("damage", [lambda d: b"", lambda d: d[:-1], lambda d: d[:-1] + b"?"])
def test_a_damaged_entry_is_never_used_and_is_mended(site, downloads, cache, kind, damage):
    publish(site)
    fetch_version(downloads(), site.url, "1.0.0")
    (entry,) = files_in(cache / kind)
    entry.write_bytes(damage(entry.read_bytes()))
    with pytest.raises(DownloadError, match="offline"):
        fetch_version(downloads(offline=True), site.url, "1.0.0")
    assert fetch_version(downloads(), site.url, "1.0.0") == "1.0.0"
    assert fetch_version(downloads(offline=True), site.url, "1.0.0") == "1.0.0"


def test_a_cache_that_cannot_be_written_fails_no_build(site, downloads, cache):
    cache.write_text("a file in the way")
    publish(site)
    assert fetch_version(downloads(), site.url, "1.0.0") == "1.0.0"


def test_builds_share_a_cache_that_is_being_deleted(site, downloads, cache):
    versions = ["1.0.0", "2.0.0"]
    publish(site, versions)

    def build(number):
        if number % 5 == 0:
            shutil.rmtree(cache, ignore_errors=True)
        return fetch_version(downloads(), site.url, versions[number % 2])

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(build, range(60))) == versions * 30


@pytest.mark.parametrize(
    ("variable", "folder"), [("{home}/xdg", "xdg"), ("", ".cache"), ("relative", ".cache")]
)
def test_the_default_folder_is_private(site, home, monkeypatch, variable, folder):
    monkeypatch.setenv("XDG_CACHE_HOME", variable.format(home=home))
    site.routes["/a"] = b"x"
    Downloads().file(f"{site.url}/a")
    (entry,) = files_in(home / folder / "pykustomize")
    assert IS_WINDOWS or entry.parent.stat().st_mode & 0o077 == 0


def test_a_cache_of_format_1_still_opens(tree):
    """Version 0.1.0 wrote this cache for the same kustomization. Never write it anew."""
    kustomization = {
        "helmCharts": [{"name": "web", "repo": "http://charts.test", "version": "^1"}],
        "resources": ["http://files.test/file.yaml", "http://git.test/org/repo.git"],
    }
    write_files(tree, {"kustomization.yaml": kustomization})
    cache = str(TESTDATA / "cache-format-1")
    result = pykustomize.build(tree, enable_helm=True, cache_dir=cache, offline=True)
    assert list(data_of(result)) == ["file", "git", "web"]
