import pytest

from pykustomize.errors import DownloadError, InputError
from pykustomize.sources.charts.helm_config import ChartRepository, read_repositories
from pykustomize.sources.downloads import Access, ChartRequest
from tests.sources.samples import (
    PASSWORD,
    Certificate,
    chart_archive,
    fetch_version,
    holds,
    index_of,
    publish,
    write_files,
)
from tests.sources.servers import answer, basic, guarded, in_turn, redirect

LOGIN = basic(f"me:{PASSWORD}")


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


def refusing_logins(route, status):
    return lambda r: (answer(status) if r.headers["Authorization"] else answer(body=route))(r)


@pytest.mark.parametrize("status", [400, 401, 403, 404])
def test_an_old_password_does_not_stop_a_public_chart(new_site, downloads, home, status):
    certificate = Certificate(home)
    site = new_site(certificate.server_context())
    publish(site)
    site.routes = {path: refusing_logins(route, status) for path, route in site.routes.items()}
    write_files(home, {"repositories.yaml": repositories(site.url, caFile=str(certificate.file))})
    assert fetch_version(downloads(), site.url, config_home=str(home)) == "1.0.0"
    assert site.authorizations == [LOGIN, None] * 2


@pytest.mark.parametrize("config", ["[broken", '{"repositories": [{"url": "URL", "caFile": "x"}]}'])
def test_a_broken_file_does_not_stop_a_public_chart(new_site, downloads, home, monkeypatch, config):
    certificate = Certificate(home)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate.file))
    site = new_site(certificate.server_context())
    publish(site)
    write_files(home, {"repositories.yaml": config.replace("URL", site.url)})
    assert fetch_version(downloads(), site.url, config_home=str(home)) == "1.0.0"


def test_each_stored_password_is_tried_and_the_first_refusal_is_reported(site, downloads, home):
    private_repository(site)
    entries = [{"url": site.url, "username": "me", "password": word} for word in ("old", PASSWORD)]
    write_files(home, {"repositories.yaml": {"repositories": entries}})
    assert fetch_version(downloads(), site.url, config_home=str(home)) == "1.0.0"
    site.routes["/index.yaml"] = in_turn(answer(403), answer(401), answer(404))
    with pytest.raises(DownloadError, match="403 Forbidden"):
        fetch_version(downloads(), site.url, config_home=str(home))


def test_a_login_that_is_given_is_the_only_one_tried(site, downloads, home):
    private_repository(site)
    write_files(home, {"own.yaml": repositories(site.url)})
    stored = Access(repository_config=str(home / "own.yaml"))
    with pytest.raises(DownloadError, match="401"):
        downloads().index(site.url, stored._replace(username="me", password="wrong"))
    assert site.authorizations == [basic("me:wrong")]
    assert downloads().file(f"{site.url}/web-1.0.0.tgz", stored) == chart_archive()


@pytest.mark.parametrize(("pass_credentials", "seen"), [(False, None), (True, LOGIN)])
def test_a_given_login_goes_to_another_host_only_on_request(
    site, new_site, downloads, pass_credentials, seen
):
    other = new_site()
    other.routes["/a.tgz"] = chart_archive()
    index = index_of([("web", "1.0.0", f"{other.url}/a.tgz", "")])
    site.routes["/index.yaml"] = guarded(index, LOGIN)
    access = Access("me", PASSWORD, pass_credentials)
    assert fetch_version(downloads(), site.url, access=access) == "1.0.0"
    assert other.authorizations == [seen]
    assert PASSWORD not in repr((access, ChartRequest(site.url_with(PASSWORD), "a", access=access)))


def test_the_entries_of_repositories_yaml(home):
    write_files(home, {"repositories.yaml": repositories("u", pass_credentials_all=True)})
    entry = ChartRepository("r", "u", Access("me", PASSWORD, pass_credentials=True))
    assert read_repositories(Access(), str(home)) == [entry]
