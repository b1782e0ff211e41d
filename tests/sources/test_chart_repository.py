import json
import threading

import pytest

from pykustomize.errors import BuildError, DownloadError, InputError
from pykustomize.sources.chart_index import ChartIndex, IndexEntry
from pykustomize.sources.downloads import ChartRequest
from tests.sources.samples import (
    PASSWORD,
    Certificate,
    chart_archive,
    digest,
    fetch_version,
    files_in,
    holds,
    index_of,
    publish,
    tgz_of,
    write_files,
)
from tests.sources.servers import answer, basic, guarded, redirect

VERSIONS = ["1.2.0", "1.10.0", "2.0.0-rc.1", "v0.9.0", "1.2.5+build", "not-a-version"]
LOGIN = basic(f"me:{PASSWORD}")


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
        (f"{HEAD}  web:\n{BLOCK}    digest: xyz".encode(), "malformed digest"),
    ],
)
def test_bad_indexes(data, message):
    with pytest.raises(BuildError, match=message):
        ChartIndex(data, "index.yaml").find("web", "")


@pytest.mark.parametrize(
    ("archive", "listed", "error", "message"),
    [
        (chart_archive(), digest(b"other"), DownloadError, "has the digest .* but should have"),
        (chart_archive()[:-9], "", DownloadError, "cut off or corrupt"),
        (tgz_of({"web/../../x": b""}), "", DownloadError, "leads out"),
        (tgz_of({"web/values.yaml": b""}), "", DownloadError, "has no Chart.yaml"),
        (chart_archive("db"), "", DownloadError, "calls itself 'db'"),
    ],
    ids=["digest", "cut", "escape", "no-chart", "other-chart"],
)
def test_a_bad_archive_is_not_cached(site, downloads, cache, archive, listed, error, message):
    site.routes["/index.yaml"] = index_of([("web", "1.0.0", "a.tgz", listed)])
    site.routes["/a.tgz"] = archive
    with pytest.raises(error, match=message):
        fetch_version(downloads(), site.url)
    assert files_in(cache) == []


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


def private_repository(site, folder=""):
    publish(site, folder=folder)
    site.routes = {path: guarded(route, LOGIN) for path, route in site.routes.items()}


def repositories(url, **settings):
    entry = {"name": "r", "url": url, "username": "me", "password": PASSWORD, **settings}
    return {"repositories": [entry]}


@pytest.mark.parametrize(
    ("variable", "value", "file"),
    [
        ("UNUSED", "", ".config/helm/repositories.yaml"),
        ("XDG_CONFIG_HOME", "xdg", "xdg/helm/repositories.yaml"),
        ("HELM_CONFIG_HOME", "helm", "helm/repositories.yaml"),
        ("HELM_REPOSITORY_CONFIG", "own.yaml", "own.yaml"),
    ],
)
def test_where_credentials_are_found(
    site, downloads, home, cache, monkeypatch, variable, value, file
):
    private_repository(site)
    with pytest.raises(DownloadError, match=r"401 Unauthorized.*helm repo add"):
        fetch_version(downloads(), site.url)
    monkeypatch.setenv(variable, str(home / value))
    write_files(home, {file: repositories(site.url + "/")})
    assert fetch_version(downloads(), site.url) == "1.0.0"
    assert not holds(cache, PASSWORD)


def test_config_home_comes_before_the_users_own(site, downloads, home, monkeypatch):
    private_repository(site)
    monkeypatch.setenv("HELM_CONFIG_HOME", str(home / "user"))
    write_files(home, {"user/repositories.yaml": repositories(site.url, password="wrong")})
    write_files(home, {"given/repositories.yaml": repositories(site.url)})
    assert fetch_version(downloads(), site.url, config_home=str(home / "given")) == "1.0.0"


def test_the_nearest_repository_gives_the_credentials(site, downloads, home):
    private_repository(site, "/team/charts")
    entries = [
        {"url": site.url + path, "username": "me", "password": password}
        for path, password in [("", "no"), ("/team", PASSWORD), ("/team/ch", "no")]
    ]
    entries += [{"url": "s3://bucket"}, {"url": "http://[broken"}]
    write_files(home, {"repositories.yaml": {"repositories": entries}})
    assert fetch_version(downloads(), f"{site.url}/team/charts", config_home=str(home)) == "1.0.0"


@pytest.mark.parametrize("password", ["0123", "1.10", "yes", "pä:ss"])
def test_a_password_stays_text(site, downloads, home, password):
    publish(site)
    text = f"\ufeffrepositories:\r\n- url: {site.url}\r\n  username: me\r\n  password: {password}"
    write_files(home, {"repositories.yaml": text})
    fetch_version(downloads(), site.url, config_home=str(home))
    assert site.authorizations == [basic(f"me:{password}")] * 2


@pytest.mark.parametrize("text", [f"repositories:\n- password: *{PASSWORD}", PASSWORD])
def test_a_broken_file_is_named_but_not_quoted(site, downloads, home, text):
    write_files(home, {"repositories.yaml": text})
    with pytest.raises(InputError, match=r"repositories\.yaml") as caught:
        fetch_version(downloads(), site.url, config_home=str(home))
    assert PASSWORD not in str(caught.value)


@pytest.mark.parametrize("in_url", [False, True])
@pytest.mark.parametrize("url", ["{site}/moved.tgz", "{other}/a.tgz", "//{other_host}/a.tgz"])
def test_credentials_stay_with_their_host(site, new_site, downloads, home, url, in_url):
    other = new_site()
    url = url.format(site=site.url, other=other.url, other_host=other.host)
    site.routes["/index.yaml"] = guarded(index_of([("web", "1.0.0", url, "")]), LOGIN)
    site.routes["/moved.tgz"] = guarded(redirect(f"{other.url}/a.tgz"), LOGIN)
    other.routes["/a.tgz"] = chart_archive()
    repo = site.url_with(f"me:{PASSWORD}") if in_url else site.url
    if not in_url:
        write_files(home, {"repositories.yaml": repositories(repo, pass_credentials_all=True)})
    assert fetch_version(downloads(), repo, config_home=str(home)) == "1.0.0"
    assert other.authorizations == [None]


def test_a_repositorys_certificate_settings(new_site, downloads, home):
    certificate = Certificate(home)
    site = new_site(certificate.server_context(verify_clients=True))
    publish(site)

    def fetch(**settings):
        write_files(home, {"repositories.yaml": repositories(site.url, **settings)})
        return fetch_version(downloads(), site.url, config_home=str(home))

    client = {"certFile": str(certificate.file), "keyFile": str(certificate.key_file)}
    assert fetch(caFile=str(certificate.file), **client) == "1.0.0"
    assert fetch(insecure_skip_tls_verify=True, **client) == "1.0.0"
    with pytest.raises(DownloadError, match="not trusted"):
        fetch(**client)
    with pytest.raises(DownloadError, match="cannot download"):
        fetch(caFile=str(certificate.file))
    with pytest.raises(DownloadError, match=r"cannot load the certificates missing\.pem"):
        fetch(caFile="missing.pem")
