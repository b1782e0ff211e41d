import os
import socket
import ssl

import certifi
import pytest

import pykustomize
from pykustomize.sources.downloads import Downloads
from pykustomize.sources.http import retries
from tests.sources.registries import Registry
from tests.sources.samples import Repository, write_files
from tests.sources.servers import Site

_FOREIGN_SETTINGS = ("GIT_", "HELM_", "DOCKER_", "XDG_", "SSL_", "SSH_", "REGISTRY_", "CURL_")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty home, and none of this machine's settings."""
    for name in list(os.environ):
        if name.startswith(_FOREIGN_SETTINGS) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    folder = tmp_path_factory.mktemp("home")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / ".config"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_SSH_COMMAND", "false")
    monkeypatch.setenv("GIT_TERMINAL_PROMPT", "0")
    return folder


@pytest.fixture(autouse=True)
def system_cas(home, monkeypatch):
    """The system's folder of CAs, which starts empty, as does certifi's file."""
    folder = home / "system-cas"
    paths = ssl.get_default_verify_paths()._replace(openssl_cafile="", openssl_capath="")
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: paths)
    monkeypatch.setattr("pykustomize.sources.http.tls._SYSTEM_FOLDERS", [str(folder)])
    monkeypatch.setattr(certifi, "where", lambda: str(home / "certifi.pem"))
    return folder


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """Names under .test lead to loopback, and no other name is looked up."""
    resolve = socket.getaddrinfo

    def resolve_locally(host, *arguments):
        assert host in ("127.0.0.1", "localhost") or host.endswith(".test"), host
        return resolve("127.0.0.1", *arguments)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_locally)


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The pauses between retries, which are recorded instead of slept."""
    recorded = []
    monkeypatch.setattr(retries, "sleep", recorded.append)
    return recorded


@pytest.fixture
def new_site():
    sites = []

    def start(tls=None):
        sites.append(Site(tls))
        return sites[-1]

    yield start
    for site in sites:
        site.stop()


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


@pytest.fixture
def downloads(cache):
    """Makes the Downloads of one more build. All share one cache."""
    made = []

    def make(**options):
        made.append(Downloads(str(cache), **options))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path / "org" / "repo")


@pytest.fixture(scope="session")
def registry(tmp_path_factory):
    """A real registry without a password, which holds a few versions of charts/web."""
    folder = tmp_path_factory.mktemp("registry")
    started = Registry(folder, folder / "storage")
    try:
        for version in ("1.0.0", "1.2.5+build", "1.10.0", "2.0.0-rc.1", "v3.0.0"):
            started.push("web", version)
        yield started
    finally:
        started.stop()


@pytest.fixture
def tree(tmp_path):
    return tmp_path / "tree"


@pytest.fixture
def build(tree, cache):
    """Builds a kustomization that is given as a dict."""

    def run(kustomization, **options):
        write_files(tree, {"kustomization.yaml": kustomization})
        return pykustomize.build(str(tree), enable_helm=True, cache_dir=str(cache), **options)

    return run
