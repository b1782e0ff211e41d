"""What the distribution specification allows or forbids, but docker-registry never does."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest

from pykustomize import limits
from pykustomize.errors import DownloadError, LimitError
from pykustomize.sources.downloads import Access
from tests.sources.samples import (
    PASSWORD,
    Certificate,
    chart_archive,
    digest,
    fetch_version,
    files_in,
    manifest_of,
    stored_login,
    write_files,
)
from tests.sources.servers import answer, basic, guarded, in_turn, redirect

HELM, DOCKER = ".config/helm/registry/config.json", ".docker/config.json"
LOGIN = basic(f"me:{PASSWORD}")
ARCHIVE = chart_archive()
MANIFEST = manifest_of(ARCHIVE)
TAGS, TAG, BLOB = "/v2/web/tags/list", "/v2/web/manifests/1.0.0", f"/v2/web/blobs/{digest(ARCHIVE)}"


@pytest.fixture
def fetch(site, downloads):
    site.routes |= {TAG: MANIFEST, BLOB: ARCHIVE}
    return lambda version="1.0.0", name="web": fetch_version(
        downloads(plain_http=True), f"oci://{site.host}", version, name
    )


def page(tags, link=None):
    return answer(body=json.dumps({"tags": tags}).encode(), headers={"Link": link})


def with_layer(**changes):
    manifest = json.loads(MANIFEST)
    manifest["layers"][0] |= changes
    return json.dumps(manifest).encode()


def test_pages_of_tags_are_followed(site, fetch):
    site.routes[TAGS] = page(["0.1.0", "latest"], f'<{TAGS}?last=a&n=2>; rel="next"')
    site.routes[f"{TAGS}?last=a&n=2"] = page(None, f"<{site.url}{TAGS}?last=b>; rel=next")
    site.routes[f"{TAGS}?last=b"] = page(["1.0.0", "9.9"], f'<{TAGS}>; rel="prev"')
    assert fetch("") == "1.0.0"


@pytest.mark.parametrize("limit", ["TAG_PAGES", "TAGS"])
def test_tags_without_end(site, fetch, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 3)
    site.routes[TAGS] = page(["1.0.0"], f'<{TAGS}>; rel="next"')
    with pytest.raises(LimitError, match="give an exact version"):
        fetch("")
    assert len(site.requests) <= 4


def test_an_image_index_leads_to_the_chart(site, fetch):
    children = [manifest_of(b"", config_type="other"), MANIFEST]
    site.routes |= {f"/v2/web/manifests/{digest(child)}": child for child in children}
    site.routes[TAG] = json.dumps({"manifests": [{"digest": digest(c)} for c in children]}).encode()
    assert fetch() == "1.0.0"


def test_a_manifest_must_have_the_digest_that_was_asked_for(site, fetch):
    lying = answer(body=MANIFEST, headers={"Docker-Content-Digest": digest(MANIFEST)})
    site.routes[f"/v2/web/manifests/{digest(b'other')}"] = lying
    with pytest.raises(DownloadError, match=r"the manifest of .* should have"):
        fetch("", f"web@{digest(b'other')}")


@pytest.mark.parametrize(
    ("path", "route", "message"),
    [
        (TAG, b"<html>", "malformed manifest"),
        (TAG, b"[]", "malformed manifest"),
        (TAG, b"[" * 100_000, "malformed manifest"),
        (TAG, b'{"config": 1, "layers": 2, "manifests": [3]}', "not a Helm chart"),
        (TAG, with_layer(digest="../../x"), "malformed manifest"),
        (TAG, with_layer(size="1"), "malformed manifest"),
        (TAG, answer(200, MANIFEST, {"Docker-Content-Digest": digest(b"")}), "should have"),
        (TAGS, b'{"tags": "1.0.0"}', "malformed list of tags"),
        (BLOB, ARCHIVE[:-1], "bytes that its manifest gives"),
        (BLOB, answer(200, ARCHIVE * 2, {"Content-Length": None}), "bytes that its manifest gives"),
        (BLOB, answer(404), "404 Not Found"),
    ],
    ids=lambda value: value if isinstance(value, str) and "/" not in value else "",
)
def test_bad_answers(site, fetch, cache, path, route, message):
    site.routes |= {TAGS: page(["1.0.0"]), path: route}
    with pytest.raises(DownloadError, match=message):
        fetch("")
    assert files_in(cache) == []


def test_an_archive_past_the_limit_is_not_asked_for(site, fetch):
    site.routes[TAG] = with_layer(size=limits.ARCHIVE_BYTES + 1)
    with pytest.raises(LimitError, match="100 MiB"):
        fetch()
    assert site.paths == [TAG]


def test_a_token_is_asked_for_as_the_challenge_says_and_renewed(site, fetch):
    challenge = f'bearer Realm="{site.url}/token?a=1", service=s,scope="repository:m/web:pull,x"'
    site.routes["/token"] = in_turn(b'{"token": "one"}', b'{"access_token": "two"}')
    site.routes[TAG] = guarded(MANIFEST, "Bearer one", challenge)
    site.routes[BLOB] = guarded(ARCHIVE, "Bearer two", challenge)
    assert fetch() == "1.0.0"
    scopes = ["repository:m/web:pull,x", "repository:web:pull"]
    assert parse_qs(urlsplit(site.paths[1]).query) == {
        "a": ["1"],
        "service": ["s"],
        "scope": scopes,
    }


@pytest.mark.parametrize(
    ("realm", "token", "message"),
    [
        ("", b"{}", "malformed challenge"),
        ("{site}/token", b'{"token": 1}', "malformed token"),
        ("{site}/token", b'{"token": "%s\\nX: y"}' % PASSWORD.encode(), "is malformed"),
    ],
)
def test_bad_tokens(site, fetch, realm, token, message):
    challenge = f'Bearer realm="{realm.format(site=site.url)}"'
    site.routes |= {"/token": token, TAG: guarded(MANIFEST, "never", challenge)}
    with pytest.raises(DownloadError, match=message) as caught:
        fetch()
    assert PASSWORD not in str(caught.value)


@pytest.mark.parametrize("has_own_login", [False, True])
def test_a_host_beyond_a_redirect_gets_only_its_own_login(
    site, new_site, fetch, home, has_own_login
):
    mirror, own = new_site(), basic("me:own") if has_own_login else None
    challenge = f'Bearer realm="{mirror.url}/token",scope="repository:m/web:pull"'
    mirror.routes["/token?scope=repository%3Am%2Fweb%3Apull"] = guarded(b'{"token": "t"}', own)
    for path in (TAG, BLOB):
        mirror.routes[path] = guarded(site.routes[path], "Bearer t", challenge)
        site.routes[path] = guarded(redirect(mirror.url + path), LOGIN)
    write_files(home, {DOCKER: stored_login(site.host)})
    if has_own_login:
        write_files(home, {HELM: stored_login(mirror.host, "own")})
    assert fetch() == "1.0.0"
    assert set(mirror.authorizations) == {None, own, "Bearer t"}


def test_a_host_may_have_an_underscore(site, fetch, downloads):
    repo = f"oci://my_registry.test:{site.port}"
    assert fetch_version(downloads(plain_http=True), repo, "1.0.0") == "1.0.0"


def with_tokens(site, accepted, refusal):
    """Have the registry want a token, which only one Authorization header gets."""
    challenge = f'Bearer realm="{site.url}/token"'
    site.routes = {path: guarded(data, "Bearer t", challenge) for path, data in site.routes.items()}

    def token_service(request):
        is_accepted = request.headers["Authorization"] == accepted and not request.body
        (answer(body=b'{"token": "t"}') if is_accepted else refusal)(request)

    site.routes["/token"] = token_service


@pytest.mark.parametrize("accepted", [None, LOGIN])
@pytest.mark.parametrize(
    ("config", "refusal"),
    [
        (stored_login("HOST", "old"), answer(400)),
        (stored_login("HOST", "old"), answer(401)),
        (stored_login("HOST", "old"), answer(403)),
        (stored_login("HOST", "old"), answer(body=b'{"token": "without access"}')),
        ({"auths": {"HOST": {"identitytoken": "old"}}}, answer(401)),
        ({"auths": {"HOST": {"registrytoken": "old"}}}, answer(401)),
        ({"credsStore": "gone"}, answer(401)),
        ([], answer(401)),
    ],
)
def test_after_an_old_login_comes_the_next_and_then_none(
    site, fetch, home, config, refusal, accepted
):
    with_tokens(site, accepted, refusal)
    old = json.dumps(config).replace("HOST", site.host)
    write_files(home, {HELM: old, DOCKER: stored_login(site.host)})
    assert fetch() == "1.0.0"
    assert site.paths.count(BLOB) == 1


def test_if_all_fail_the_first_refusal_is_reported(site, fetch, home):
    with_tokens(site, "never", in_turn(answer(403), answer(401)))
    write_files(home, {DOCKER: stored_login(site.host)})
    with pytest.raises(DownloadError, match=f"403 Forbidden.*helm registry login {site.host}"):
        fetch()
    write_files(home, {HELM: {"credsStore": "gone"}})
    with pytest.raises(DownloadError, match=r"config\.json: the program docker-credential-gone"):
        fetch()


def test_an_old_login_does_not_hide_that_a_version_is_missing(site, fetch, home):
    site.routes["/v2/web/manifests/9.0.0"] = answer(404)
    with_tokens(site, None, answer(401))
    write_files(home, {DOCKER: stored_login(site.host)})
    with pytest.raises(DownloadError, match=r"has no version 9\.0\.0"):
        fetch("9.0.0")


def test_helms_flags_reach_the_registry_and_its_token_service(new_site, downloads, home):
    certificate = Certificate(home)
    site = new_site(certificate.server_context(verify_clients=True))
    site.routes |= {TAG: MANIFEST, BLOB: ARCHIVE}
    with_tokens(site, LOGIN, answer(401))
    file, key = str(certificate.file), str(certificate.key_file)
    access = Access("me", PASSWORD, ca_file=file, cert_file=file, key_file=key)
    assert fetch_version(downloads(), f"oci://{site.host}", "1.0.0", access=access) == "1.0.0"


def test_a_login_never_goes_from_https_to_http(site, new_site, downloads, home, monkeypatch):
    certificate = Certificate(home)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate.file))
    secure = new_site(certificate.server_context())
    secure.fallback = guarded(b"", "never", f'Bearer realm="{site.url}/token"')
    with pytest.raises(DownloadError, match="does not use HTTPS"):
        fetch_version(downloads(), f"oci://me:{PASSWORD}@registry.test:{secure.port}")
    assert site.requests == []
