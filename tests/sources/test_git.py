import os
import shutil
import tarfile
import threading
from pathlib import Path

import pytest

from pykustomize import limits
from pykustomize.errors import DownloadError, InputError
from pykustomize.sources.cache import Cache
from pykustomize.sources.git.url import parse_git_url
from tests.sources.samples import (
    PASSWORD,
    Certificate,
    Repository,
    files_in,
    holds,
    tar_of,
    write_files,
    write_script,
)
from tests.sources.servers import answer, basic, git_server, guarded, in_turn, redirect


@pytest.fixture
def check_out(downloads):
    return lambda url, **options: Path(downloads(**options).checkout(parse_git_url(url)))


@pytest.fixture
def read(check_out):
    return lambda url, **options: (check_out(url, **options) / "a").read_text()


@pytest.fixture
def served(site, repository, tmp_path):
    """The URL of the repository, over HTTP."""
    repository.commit({"a": "one"})
    site.fallback = git_server(tmp_path)
    return f"{site.url}/org/repo"


def test_refs(repository, read):
    first = repository.commit({"a": "one"})
    repository.git("tag", "--annotate", "--message=release", "v1")
    repository.commit({"a": "two"})
    repository.git("branch", "feature/é")
    repository.git("branch", "v1")
    repository.commit({"a": "three"})
    refs = {"": "three", first: "one", "v1": "one", "refs/heads/v1": "two", "feature/é": "two"}
    for _ in ("fetched", "cached"):
        assert {ref: read(f"{repository.url}?ref={ref}") for ref in refs} == refs


def test_the_newest_tag_in_a_range(repository, downloads):
    repository.commit({"a": "one"})
    for tag in ("v1.2.0", "v1.10.0", "2.0.0", "stable"):
        repository.git("tag", "--annotate", "--message=release", tag)
    assert downloads().newest_tag(repository.url, "1.x") == "v1.10.0"
    assert downloads(offline=True).newest_tag(repository.url, ">=1") == "2.0.0"
    with pytest.raises(DownloadError, match=r"has no version \^3; its newest are 2\.0\.0"):
        downloads().newest_tag(repository.url, "^3")


def test_a_commit_needs_no_network_the_second_time(repository, site, served, read):
    url = f"{served}?ref={repository.git('rev-parse', 'HEAD')}"
    read(url)
    site.requests.clear()
    assert (read(url), site.requests) == ("one", [])


def test_a_branch_is_checked_again_and_fetched_if_it_moved(repository, site, served, read):
    with pytest.raises(DownloadError, match=f"offline.* lacks {served}"):
        read(served, offline=True)
    assert read(served) == read(served) == "one"
    assert sum(b"command=fetch" in request.body for request in site.requests) == 1
    repository.commit({"a": "two"})
    assert read(served, offline=True) == "one"
    assert read(served) == read(served, offline=True) == "two"


def test_a_cached_copy_is_the_same_and_has_nothing_of_gits(repository, check_out):
    write_script(repository.folder, "bin/run", "true")
    (repository.folder / "link").symlink_to("../nowhere")
    repository.git("add", "bin", "link")
    repository.commit({"é/" + "long" * 40: "x"})

    def listing(folder):
        paths = folder.rglob("*")
        return {(str(p.relative_to(folder)), p.is_dir(), os.access(p, os.X_OK)) for p in paths}

    fetched, cached = check_out(repository.url), check_out(repository.url, offline=True)
    assert listing(fetched) == listing(cached)
    assert sorted(os.listdir(cached)) == ["bin", "link", "é"]
    assert os.readlink(cached / "link") == "../nowhere"


def test_a_copy_outlives_the_cache_but_not_its_build(repository, downloads, cache):
    repository.commit({"a": "one"})
    build = downloads()
    folder = Path(build.checkout(parse_git_url(repository.url)))
    assert build.checkout(parse_git_url(f"{repository.url}//sub")) == str(folder)
    shutil.rmtree(cache)
    assert (folder / "a").read_text() == "one"
    build.close()
    assert not folder.exists()


def test_a_large_repository_works_but_is_not_cached(repository, read, cache, monkeypatch):
    monkeypatch.setattr(limits, "CACHED_CHECKOUT_BYTES", 2)
    repository.commit({"a": "one"})
    assert (read(repository.url), files_in(cache)) == ("one", [])


@pytest.mark.parametrize("name", ["{outside}/x", "../{outside.name}/x", "link/x"])
def test_a_forged_cache_cannot_write_elsewhere(repository, check_out, cache, home, name):
    entries = {"link": (tarfile.SYMTYPE, str(home)), name.format(outside=home): b"x"}
    Cache(str(cache)).put(("git", repository.url, "", "True"), b"0\n" + tar_of(entries))
    with pytest.raises(DownloadError, match="stray entry"):
        check_out(repository.url, offline=True)
    assert files_in(home) == []


def test_submodules(repository, served, check_out, tmp_path):
    library = Repository(tmp_path / "org" / "library")
    repository.add_submodule("lib", "../library", library.commit({"b": "inner"}))
    assert os.listdir(check_out(served) / "lib") == ["b"]
    assert os.listdir(check_out(f"{served}?submodules=false") / "lib") == []


def test_a_remote_submodule_cannot_be_a_local_repository(repository, served, read, home):
    write_files(home, {".gitconfig": '[protocol "file"]\nallow = always\n'})
    local = Repository(home / "local")
    repository.add_submodule("lib", local.url, local.commit({"b": "private"}))
    assert read(repository.url) == "one"
    with pytest.raises(DownloadError, match="transport 'file' not allowed"):
        read(served)


def test_a_login_is_used_but_neither_shown_nor_cached(site, served, read, cache):
    site.fallback = guarded(site.fallback, basic(f"me:{PASSWORD}"))
    url, progress = served.replace("//", f"//me:{PASSWORD}@"), []
    with pytest.raises(DownloadError, match="could not read Username"):
        read(served)
    assert read(url, progress=progress.append) == "one"
    assert progress == [f"fetching {served}"]
    assert not holds(cache, PASSWORD)
    for wrong in (f"{url}?ref=absent", url.replace("me:", "you:")):
        with pytest.raises(DownloadError) as caught:
            read(wrong)
        assert PASSWORD not in str(caught.value)


def test_a_login_does_not_follow_a_redirect(site, new_site, served, read):
    old = new_site()
    old.fallback = guarded(lambda r: redirect(site.url + r.path)(r), basic(f"me:{PASSWORD}"))
    assert read(f"{old.url_with(f'me:{PASSWORD}')}/org/repo") == "one"
    assert set(site.authorizations) == {None}


def test_a_login_follows_a_redirect_within_its_origin(site, served, read):
    login, moved = f"me:{PASSWORD}", redirect("/org/repo/info/refs?service=git-upload-pack", 301)
    site.routes["/org/old/info/refs"] = guarded(moved, basic(login))
    site.fallback = guarded(site.fallback, basic(login))
    for _ in ("fetched", "checked again"):
        assert read(f"{site.url_with(login)}/org/old") == "one"


@pytest.mark.parametrize("asks_first", [False, True])
def test_a_redirect_to_dot_git_uses_gits_own_settings(
    new_site, repository, read, tmp_path, monkeypatch, asks_first
):
    repository.commit({"a": "one"})
    repository.folder.rename(tmp_path / "org" / "repo.git")
    certificate, login = Certificate(tmp_path), basic(f"me:{PASSWORD}")
    monkeypatch.setenv("GIT_SSL_CAINFO", str(certificate.file))
    site = new_site(certificate.server_context())
    moved = redirect(f"{site.url}/org/repo.git/info/refs?service=git-upload-pack", 301)
    site.routes["/org/repo/info/refs"] = guarded(moved, login) if asks_first else moved
    site.fallback = guarded(git_server(tmp_path), login)
    assert read(f"{site.url_with(f'me:{PASSWORD}')}/org/repo") == "one"
    assert {request.headers["User-Agent"][:4] for request in site.requests} == {"git/"}


def test_a_token_that_became_an_ssh_user_is_not_shown(repository, read, home, monkeypatch):
    write_script(home, "ssh", 'echo "$@: Permission denied" >&2; exit 1')
    monkeypatch.setenv("GIT_SSH_COMMAND", str(home / "ssh"))
    with pytest.raises(DownloadError, match="Permission denied") as caught:
        read(f"https://{PASSWORD}@github.com/org/repo")
    assert PASSWORD not in str(caught.value)


def test_a_busy_server_is_tried_again(site, served, read, pauses):
    site.fallback = in_turn(answer(503), answer(429), site.fallback)
    assert (read(served), len(pauses)) == ("one", 2)


def test_timeout(site, served, read, cache):
    done = threading.Event()
    site.fallback = lambda request: done.wait(20)
    with pytest.raises(DownloadError, match=r"took more than 0\.3 s.*timeout=SECONDS"):
        read(f"{served}?timeout=300ms")
    done.set()
    assert files_in(cache) == []


def test_what_git_says_is_passed_on(repository, served, read):
    with pytest.raises(DownloadError, match=r"\?ref=absent: .*couldn't find remote ref absent"):
        read(f"{served}?ref=absent")
    with pytest.raises(DownloadError, match="does not appear to be a git repository"):
        read(f"{repository.url}-absent")


def test_without_git(repository, read, home, monkeypatch):
    monkeypatch.setenv("PATH", str(home))
    with pytest.raises(DownloadError, match="the program git is needed"):
        read(repository.url)


@pytest.mark.parametrize(
    "url",
    [
        "{url}?ref=--upload-pack=touch {mark}",
        "{url}?version=%2D-upload-pack=touch {mark}",
        "{url}?ref=main%0A--all",
        "{url}?ref=%00",
        "ssh://-oProxyCommand=touch {mark}/org/repo",
        "ssh://%2DoProxyCommand=x/org/repo",
        "git@-oProxyCommand=x:org/repo",
    ],
)
def test_nothing_is_read_as_an_option(repository, read, home, url):
    with pytest.raises(InputError, match="is not the"):
        read(url.format(url=repository.url, mark=home / "mark"))
    assert files_in(home) == []


def test_a_repositorys_hooks_never_run(repository, read, home):
    write_script(repository.folder, "hooks/post-checkout", f"touch {home}/mark")
    repository.git("add", "hooks")
    repository.commit({"a": "one"})
    write_files(home, {".gitconfig": "[core]\nhooksPath = hooks\n"})
    assert read(repository.url) == "one"
    assert not (home / "mark").exists()


def test_a_build_in_a_git_hook_leaves_that_repository_alone(repository, read, home, monkeypatch):
    repository.commit({"a": "one"})
    own = Repository(home / "own")
    before = files_in(own.folder)
    monkeypatch.setenv("GIT_DIR", str(own.folder / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(own.folder / ".git" / "index"))
    assert read(repository.url) == "one"
    assert files_in(own.folder) == before
