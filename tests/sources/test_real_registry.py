import bcrypt
import pytest

from pykustomize.errors import BuildError, DownloadError
from tests.sources.registries import Registry, token_service
from tests.sources.samples import (
    PASSWORD,
    Certificate,
    chart_archive,
    digest,
    fetch_version,
    files_in,
    holds,
    index_of,
    stored_login,
    write_files,
)
from tests.sources.servers import answer


@pytest.fixture
def another_registry(registry, tmp_path):
    """Starts one more registry, with the same charts and other settings."""
    started = []

    def start(**settings):
        started.append(Registry(tmp_path, registry.storage, **settings))
        return started[-1]

    yield start
    for each in started:
        each.stop()


@pytest.mark.parametrize(
    ("version", "devel", "chosen"),
    [
        ("1.0.0", False, "1.0.0"),
        ("1.2.5+build", False, "1.2.5+build"),
        ("v3.0.0", False, "v3.0.0"),
        ("", False, "1.10.0"),
        ("", True, "2.0.0-rc.1"),
        ("~1.2", False, "1.2.5+build"),
    ],
)
def test_tags_and_ranges(registry, downloads, version, devel, chosen):
    assert fetch_version(downloads(), registry.repo + "/", version, devel=devel) == chosen


def test_a_digest_is_pinned_and_must_agree_with_the_version(registry, downloads):
    name = "pinned@" + registry.push("pinned", "1.0.0")
    registry.push("pinned", "2.0.0")
    assert fetch_version(downloads(), registry.repo, name=name) == "1.0.0"
    assert fetch_version(downloads(offline=True), registry.repo, name=name) == "1.0.0"
    assert fetch_version(downloads(), registry.repo, "1.0.0", name) == "1.0.0"
    with pytest.raises(DownloadError, match="should have"):
        fetch_version(downloads(), registry.repo, "2.0.0", name)


@pytest.mark.parametrize(
    ("name", "version", "message"),
    [
        ("web", "9.0.0", r"has no version 9\.0\.0"),
        ("web", "1.2", r"has no version 1\.2"),
        ("web", "^9", r"no version \^9; its newest are 2\.0\.0-rc\.1"),
        ("absent", "", "there is no chart at oci://.*/charts/absent"),
        ("Web", "1.0.0", "in lower case"),
        ("web:1.0.0", "1.10.0", r"is not version 1\.10\.0"),
    ],
)
def test_what_a_registry_lacks(registry, downloads, name, version, message):
    with pytest.raises(BuildError, match=message):
        fetch_version(downloads(), registry.repo, version, name)


def test_media_types(registry, downloads):
    registry.push("old", "1.0.0", layer_type="application/tar+gzip")
    registry.push("image", "1.0.0", config_type="application/vnd.oci.image.config.v1+json")
    assert fetch_version(downloads(), registry.repo, name="old") == "1.0.0"
    with pytest.raises(DownloadError, match="is not a Helm chart"):
        fetch_version(downloads(), registry.repo, name="image")


def test_a_blob_that_rotted_in_storage_is_refused(registry, downloads, cache):
    registry.push("rotten", "1.0.0")
    checksum = digest(chart_archive("rotten")).removeprefix("sha256:")
    (blob,) = registry.storage.glob(f"**/{checksum}/data")
    blob.write_bytes(blob.read_bytes()[:-1] + b"?")
    with pytest.raises(DownloadError, match=f"should have sha256:{checksum}"):
        fetch_version(downloads(), registry.repo, name="rotten")
    assert files_in(cache) == []


@pytest.mark.parametrize("tag", ["", ":1.0.0"])
def test_an_index_may_point_into_a_registry(registry, site, downloads, tag):
    def fetch(listed):
        url = f"{registry.repo}/listed{tag}"
        site.routes["/index.yaml"] = index_of([("listed", "1.0.0", url, listed)])
        return fetch_version(downloads(), site.url, name="listed")

    of_manifest = registry.push("listed", "1.0.0")
    assert fetch(digest(chart_archive("listed"))) == fetch(of_manifest) == fetch("") == "1.0.0"
    with pytest.raises(DownloadError, match="should have"):
        fetch(digest(b"other"))


def with_password(folder):
    hashed = bcrypt.hashpw(PASSWORD.encode(), bcrypt.gensalt(4)).decode()
    write_files(folder, {"htpasswd": f"me:{hashed}\n"})
    return {"htpasswd": {"realm": "test", "path": str(folder / "htpasswd")}}


def test_a_password_and_a_redirect_to_storage(another_registry, site, downloads, home, cache):
    storage = [{"name": "redirect", "options": {"baseurl": site.url}}]
    private = another_registry(auth=with_password(home), middleware={"storage": storage})
    site.fallback = lambda r: answer(body=(private.storage / r.path[1:]).read_bytes())(r)
    with pytest.raises(DownloadError, match=f"401.*helm registry login {private.host}"):
        fetch_version(downloads(), private.repo)
    write_files(home, {".docker/config.json": stored_login(private.host, "wrong-word")})
    with pytest.raises(DownloadError, match="401") as caught:
        fetch_version(downloads(), private.repo)
    assert "wrong-word" not in str(caught.value)
    write_files(home, {".config/helm/registry/config.json": stored_login(private.host)})
    assert fetch_version(downloads(), private.repo) == "1.10.0"
    assert site.authorizations == [None]
    assert not holds(cache, PASSWORD)


def test_bearer_tokens(registry, another_registry, site, downloads, home):
    registry.push("private", "1.0.0")
    certificate = Certificate(home)
    site.routes["/token"] = token_service(certificate, public=["charts/web"])
    token = {"realm": f"{site.url}/token", "service": "a registry", "issuer": "test"}
    guarded = another_registry(auth={"token": {**token, "rootcertbundle": str(certificate.file)}})
    assert fetch_version(downloads(), guarded.repo) == "1.10.0"
    assert site.authorizations == [None]
    with pytest.raises(DownloadError, match=r"401.*helm registry login"):
        fetch_version(downloads(), guarded.repo, name="private")
    for config in (
        stored_login(guarded.host),
        {"auths": {guarded.host: {"identitytoken": PASSWORD}}},
    ):
        write_files(home, {".docker/config.json": config})
        assert fetch_version(downloads(), guarded.repo, name="private") == "1.0.0"


@pytest.mark.parametrize("host", ["127.0.0.1", "registry.test"])
def test_tls_needs_a_trusted_certificate(another_registry, downloads, home, monkeypatch, host):
    certificate = Certificate(home)
    tls = {"certificate": str(certificate.file), "key": str(certificate.key_file)}
    repo = f"oci://{host}:{another_registry(http={'tls': tls}).port}/charts"
    with pytest.raises(DownloadError, match="not trusted"):
        fetch_version(downloads(), repo)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate.file))
    assert fetch_version(downloads(), repo) == "1.10.0"


def test_plain_http_must_be_asked_for_beyond_loopback(registry, downloads):
    repo = f"oci://registry.test:{registry.port}/charts"
    with pytest.raises(DownloadError, match="use plain_http=True"):
        fetch_version(downloads(), repo)
    assert fetch_version(downloads(plain_http=True), repo) == "1.10.0"
