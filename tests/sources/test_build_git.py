"""Whole builds with git bases."""

import json
import tempfile

import pytest

import pykustomize
from pykustomize.errors import BuildError, DownloadError, NotAllowedError
from tests.sources.samples import (
    PASSWORD,
    Repository,
    config_map,
    data_of,
    publish,
    write_files,
    write_script,
)
from tests.sources.servers import answer, git_server

BASE = {
    "kustomization.yaml": {"resources": ["base"]},
    "base/kustomization.yaml": {"resources": ["a.yaml"]},
    "base/a.yaml": config_map("a", age="old"),
    "overlay/kustomization.yaml": {"resources": ["../base"], "namePrefix": "x-"},
    "part/kustomization.yaml": {"kind": "Component", "nameSuffix": "-part"},
}


@pytest.fixture
def places(repository, site, tmp_path, home, monkeypatch):
    """Serves one repository over file, HTTP and a stand-in for ssh. The tag v1 is its past."""
    commit = repository.commit(BASE)
    repository.git("tag", "v1")
    repository.commit({"base/a.yaml": config_map("a", age="new")})
    (tmp_path / "org" / "repo.git").symlink_to("repo")
    site.fallback = git_server(tmp_path)
    write_script(home, "ssh", f'cd "{tmp_path}"; for last; do :; done; exec sh -c "$last"')
    monkeypatch.setenv("GIT_SSH_COMMAND", str(home / "ssh"))
    return {
        "file": repository.url,
        "http": f"{site.url}/org/repo",
        "path": repository.folder,
        "commit": commit,
    }


@pytest.mark.parametrize(
    ("url", "name", "age"),
    [
        ("{file}", "a", "new"),
        ("{file}//overlay?ref=v1", "x-a", "old"),
        ("{http}/overlay?version=v1&timeout=1m", "x-a", "old"),
        ("{http}.git/base?ref={commit}&submodules=false", "a", "old"),
        ("git::{http}//base?ref=main", "a", "new"),
        ("ssh://git@git.test:2222{path}//overlay", "x-a", "new"),
        ("git@git.test:org/repo/base?ref=v1", "a", "old"),
    ],
)
def test_spellings_as_a_base_and_as_the_target(places, build, cache, url, name, age):
    url = url.format(**places)
    assert data_of(build({"resources": [url]})) == {name: {"age": age}}
    assert data_of(pykustomize.build(url, cache_dir=str(cache))) == {name: {"age": age}}


def test_a_component_and_no_files_left_behind(places, build, home, monkeypatch):
    (home / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(home / "tmp"))
    url = places["file"]
    result = build({"resources": [url], "components": [f"{url}//part"]})
    assert list(data_of(result)) == ["a-part"]
    with pytest.raises(BuildError, match="absent"):
        build({"resources": [f"{url}//absent"]})
    assert list((home / "tmp").iterdir()) == []


def test_a_host_that_also_serves_a_web_page_and_then_offline(places, site, build):
    site.routes["/org/repo/base"] = answer(body=b"<!DOCTYPE html>\n<title>a: b: c</title>")
    kustomization = {"resources": [f"{places['http']}/base?ref=v1"]}
    with pytest.raises(DownloadError, match="offline"):
        build(kustomization, offline=True)
    assert data_of(build(kustomization)) == {"a": {"age": "old"}}
    site.requests.clear()
    assert data_of(build(kustomization, offline=True)) == {"a": {"age": "old"}}
    assert site.requests == []


@pytest.mark.parametrize("url", ["{http}//base?ref={commit}", "{http}/base?ref={commit}"])
def test_a_pinned_base_needs_no_network_the_second_time(places, site, build, url):
    kustomization = {"resources": [url.format(**places)]}
    first = data_of(build(kustomization))
    site.requests.clear()
    assert (data_of(build(kustomization)), site.requests) == (first, [])


@pytest.mark.parametrize("path", ["/org/repo//a.yaml", "/org/repo.git/raw/a.yaml"])
def test_a_file_whose_url_looks_like_a_repository(site, build, path):
    site.routes[path] = json.dumps(config_map("a", b="c")).encode()
    assert data_of(build({"resources": [site.url + path]})) == {"a": {"b": "c"}}


def test_a_file_at_a_commit_is_not_asked_of_git(site, build):
    path = f"/api/files/a.yaml?ref={'0' * 40}"
    site.routes[path] = json.dumps(config_map("a", b="c")).encode()
    build({"resources": [site.url + path]})
    assert site.paths == [path]


def test_a_chart_in_a_remote_base_is_named_by_its_repository(repository, build):
    chart = {"Chart.yaml": "name: web\nversion: 1.0.0", "templates/a.yaml": '{{ fail "no" }}'}
    files = {f"charts/web/{name}": text for name, text in chart.items()}
    repository.commit(files | {"kustomization.yaml": {"helmCharts": [{"name": "web"}]}})
    with pytest.raises(BuildError) as caught:
        build({"resources": [repository.url]})
    assert caught.value.file == f"{repository.url}//charts/web/templates/a.yaml"


def test_a_remote_base_with_a_remote_chart(repository, site, build):
    publish(site)
    chart = {"name": "web", "repo": site.url, "valuesFile": "charts/web/values-large.yaml"}
    repository.commit({"kustomization.yaml": {"helmCharts": [chart]}})
    assert data_of(build({"resources": [repository.url]}))["web"]["size"] == "large"


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("{file}//overlay?ref=v1", "path: base/a.yaml\nrepo: {file}\nref: v1\n"),
        ("{http}.git/base", "path: base/a.yaml\nrepo: {http}.git\n"),
        ("{file}", "path: notCloned/base/a.yaml\nrepo: {file}\n"),
    ],
)
def test_origin_annotations(places, build, url, origin):
    result = build({"resources": [url.format(**places)], "buildMetadata": ["originAnnotations"]})
    annotations = result.resources[0]["metadata"]["annotations"]
    assert annotations == {"config.kubernetes.io/origin": origin.format(**places)}


def test_origin_annotations_leave_out_a_login(places, build):
    url = places["http"].replace("//", f"//me:{PASSWORD}@") + ".git/base"
    result = build({"resources": [url], "buildMetadata": ["originAnnotations"]})
    (origin,) = result.resources[0]["metadata"]["annotations"].values()
    assert origin == f"path: base/a.yaml\nrepo: {places['http']}.git\n"


def test_a_cycle_of_remote_bases(repository, build):
    repository.commit({"kustomization.yaml": {"resources": [repository.url]}})
    with pytest.raises(BuildError, match="cycle"):
        build({"resources": [repository.url]})


def test_an_error_names_the_repository_and_not_its_login(places, repository, build):
    repository.commit({"base/a.yaml": "a: [\n"})
    with pytest.raises(BuildError) as caught:
        build({"resources": [places["http"].replace("//", f"//me:{PASSWORD}@") + "//base"]})
    assert f"{places['http']}//base/a.yaml" in str(caught.value)
    assert PASSWORD not in str(caught.value)


@pytest.mark.parametrize(
    "kustomization",
    [
        "resources: [{outside}/a.yaml]",
        "resources: [{up}{outside}]",
        "resources: [link]",
        "resources: [link/a.yaml]",
        "configMapGenerator: [{{name: c, files: [link/a.yaml]}}]",
        "helmGlobals: {{chartHome: {outside}}}\nhelmCharts: [{{name: web}}]",
        "helmGlobals: {{chartHome: link}}\nhelmCharts: [{{name: web}}]",
        "helmCharts: [{{name: linking}}]",
        "helmCharts: [{{name: web, valuesFile: link/a.yaml}}]",
    ],
)
def test_a_remote_base_reads_nothing_outside(repository, build, home, kustomization):
    chart = {"Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n", "values.yaml": "a: b"}
    private = {"kustomization.yaml": {"resources": ["a.yaml"]}, "a.yaml": config_map("a", a="b")}
    write_files(home, private | {f"web/{name}": text for name, text in chart.items()})
    for name in ("web", "linking"):
        write_files(repository.folder / "charts" / name, chart)
    for link in ("link", "charts/linking/templates"):
        (repository.folder / link).symlink_to(home)
    repository.git("add", ".")
    repository.commit({"kustomization.yaml": kustomization.format(outside=home, up="../" * 20)})
    with pytest.raises(NotAllowedError):
        build({"resources": [repository.url]}, load_restrictor="LoadRestrictionsNone")


def test_a_base_from_the_network_cannot_use_a_local_repository(places, repository, build, home):
    local = Repository(home / "local")
    local.commit(BASE)
    repository.commit({"kustomization.yaml": {"resources": [local.url]}})
    assert list(data_of(build({"resources": [places["file"]]}))) == ["a"]
    with pytest.raises(NotAllowedError, match="local repository"):
        build({"resources": [places["http"]]})


def test_a_local_file_that_reads_as_a_git_address(build, tree):
    write_files(tree, {"app@v1/base/a.yaml": config_map("a")})
    assert list(data_of(build({"resources": ["app@v1/base/a.yaml"]}))) == ["a"]
