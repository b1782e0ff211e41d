import random

import pytest

from pykustomize.sources.git.url import parse_git_url
from pykustomize.sources.urls import display_url


@pytest.mark.parametrize(
    ("text", "repository", "subfolder"),
    [
        ("https://git.test/org/repo", "https://git.test/org/repo", ""),
        ("https://git.test/org/repo/a/b/", "https://git.test/org/repo", "a/b"),
        ("https://git.test/group/sub/repo//a", "https://git.test/group/sub/repo", "a"),
        ("https://git.test/group/sub/repo.git/a", "https://git.test/group/sub/repo.git", "a"),
        ("https://git.test/repo.git//a/../b", "https://git.test/repo.git", "b"),
        ("https://git.test/o/p/_git/repo/a", "https://git.test/o/p/_git/repo", "a"),
        ("HTTP://git.test:8080/org/repo", "http://git.test:8080/org/repo", ""),
        ("https://me:pw@git.test/org/repo", "https://me:pw@git.test/org/repo", ""),
        ("git::https://git.test/org/repo", "https://git.test/org/repo", ""),
        ("ssh://git@git.test:22/org/repo//a", "ssh://git@git.test:22/org/repo", "a"),
        ("git@git.test:org/repo/a", "git@git.test:org/repo", "a"),
        ("git@git.test/org/repo/a", "git@git.test/org/repo", "a"),
        ("github.com/org/repo/a", "https://github.com/org/repo", "a"),
        ("GitHub.com:org/repo", "https://github.com/org/repo", ""),
        ("http://github.com/org/repo", "https://github.com/org/repo", ""),
        ("ssh://git@github.com/org/repo", "git@github.com:org/repo", ""),
        ("ssh://git@git.test:22/org/repo?ref=a@1", "ssh://git@git.test:22/org/repo", ""),
        ("https://me@github.com/org/repo", "me@github.com:org/repo", ""),
        ("file:///srv/a/b/c", "file:///srv/a/b/c", ""),
        ("file:///srv/dépôt//é", "file:///srv/dépôt", "é"),
        ("file:///srv/repo.git/a", "file:///srv/repo.git", "a"),
    ],
)
def test_spellings(text, repository, subfolder):
    location = parse_git_url(text)
    assert (location.repository, location.subfolder) == (repository, subfolder)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "../base",
        "/srv/repo.git",
        "git.test/org/repo",
        "git://git.test/org/repo",
        "oci://git.test/org/repo",
        "--upload-pack=x@y:a/b",
        "ext::sh -c x/y",
        "https://git.test",
        "https://git.test/repo",
        "https://git.test/org/repo//a/../..",
        "https://git.test/org/repo////../a",
        "icon@2x.yaml",
        "https://me:pass/with/three/slashes@git.test/org/repo",
        "file://",
    ],
)
def test_what_is_not_a_repository(text):
    assert parse_git_url(text) is None


@pytest.mark.parametrize(
    ("query", "ref", "timeout", "submodules"),
    [
        ("", "", 27, True),
        ("ref=feature/x", "feature/x", 27, True),
        ("version=v1", "v1", 27, True),
        ("version=v1&ref=v2&ref=v3", "v2", 27, True),
        ("ref=&version=v1%2Bx", "v1+x", 27, True),
        ("ref=v1;x", "", 27, True),
        ("ref=v1&x=%zz", "", 27, True),
        ("timeout=90&submodules=false", "", 90, False),
        ("timeout=1m30.5s&submodules=0", "", 90.5, False),
        ("timeout=250ms&submodules=no", "", 0.25, True),
        ("timeout=0", "", 27, True),
        ("timeout=-5s", "", 27, True),
        ("timeout=1m5", "", 27, True),
        ("timeout=" + "9" * 5000, "", 86400, True),
    ],
    ids=lambda value: str(value)[:40],
)
def test_query(query, ref, timeout, submodules):
    location = parse_git_url(f"https://git.test/org/repo?{query}")
    assert (location.ref, location.timeout, location.submodules) == (ref, timeout, submodules)


def test_origin_path_is_kustomizes():
    assert parse_git_url("file:///repo//a/b/").origin_path == "a/b"
    assert parse_git_url("file:///repo").origin_path == "notCloned"


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://me:secret@a.test/x?token=secret", "https://a.test/x"),
        ("https://secret@a.test:8443/x@y", "https://a.test:8443/x@y"),
        ("https://me:sec@ret@a.test/x", "https://a.test/x"),
        ("https://me:sec/r?e#t@a.test/x", "https://a.test/x"),
        ("https://me@a.test:sec/ret@a.test/x", "https://a.test/x"),
        ("me:secret@a.test/x", "a.test/x"),
        ("secret@github.com:org/repo", "***@github.com:org/repo"),
        ("git@github.com:org/repo", "git@github.com:org/repo"),
        ("C:\\app@v1", "C:\\app@v1"),
        ("oci://a.test:5000/x@sha256:00", "oci://a.test:5000/x@sha256:00"),
        ("oci://me:secret@a.test/x@sha256:00", "oci://a.test/x@sha256:00"),
        ("http://[::1]:80/x@y", "http://[::1]:80/x@y"),
        ("git@a.test:org/repo//a@b", "git@a.test:org/repo//a@b"),
    ],
)
def test_shown_urls_have_no_credentials(url, shown):
    assert display_url(url) == shown


def test_a_shown_location_has_no_credentials():
    location = parse_git_url("https://me:secret@git.test/org/repo/a?ref=v1&timeout=5")
    assert str(location) == "https://git.test/org/repo//a?ref=v1"


STARTS = ["", "git::", "https://", "ssh://", "file://", "git@", "github.com", "FILE://"]
PIECES = [*"/:@?&=%;.-+\\ \0\né²İ\udc80", "//", "..", ".git", "_git/", "a", "1", "ms", "%2f"]
PIECES += [*STARTS, "?ref=", "?timeout=", "&submodules="]


def check_any_text(text):
    location = parse_git_url(text)
    if location is not None:
        assert location.repository[0].isalpha()
        assert not {"", ".", ".."} & set(location.origin_path.split("/"))
        assert 0 < location.timeout <= 86400
        assert str(location)


def test_any_text_gives_a_bounded_location_or_none():
    rng = random.Random(1)
    for _ in range(20_000):
        check_any_text(rng.choice(STARTS) + "".join(rng.choices(PIECES, k=rng.randrange(12))))
