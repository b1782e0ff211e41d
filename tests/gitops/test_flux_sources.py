"""Where a Flux object's files and charts come from."""

import json
import re
from functools import partial
from pathlib import Path

import pytest

import pykustomize
from tests.gitops import support
from tests.gitops.support import config_map, flux, kustomization, named, names, release
from tests.sources.conftest import home, new_site, only_loopback, pauses, site  # noqa: F401
from tests.sources.samples import Repository, chart_archive, digest, manifest_of, publish, tgz_of
from tests.sources.servers import git_server
from tests.support import write

# ruff: noqa: F811  (an imported fixture is used by its name)

follow = partial(support.follow, cache_dir="cache")

PRINTS_ITS_VERSION = {
    "Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}",
    "values.yaml": "{}",
    "templates/out.yaml": config_map("out", version="{{ .Chart.Version }}"),
}


def from_source(kind, path=".", **spec):
    """Return a source, and a Kustomization of a path in it."""
    reference = {"kind": kind, "name": "source"}
    return flux(kind, "source", **spec) + kustomization("apps", path, sourceRef=reference)


def push(site, tag, manifest, archive):
    site.routes[f"/v2/web/blobs/{digest(archive)}"] = archive
    site.routes |= {f"/v2/web/manifests/{name}": manifest for name in (tag, digest(manifest))}
    site.routes["/v2/web/tags/list"] = json.dumps({"tags": [tag]}).encode()


@pytest.mark.parametrize("url", ["ssh://git@git.test/org/repo", "OWN"])
def test_a_remote_or_the_repository_itself_is_the_working_tree(url, monkeypatch):
    repository = Repository(Path("repo").absolute())
    repository.git("remote", "add", "upstream", "https://git.test/org/repo.git")
    monkeypatch.chdir("repo")
    write({"apps/x.yaml": config_map("uncommitted")})
    cluster = from_source("GitRepository", "apps", url=url.replace("OWN", repository.url))
    assert names(follow(cluster))[2:] == ["uncommitted"]


def test_without_a_repository_the_working_directory_is_taken_with_a_warning():
    Path(".git").rmdir()
    result = follow(kustomization("apps"), {"apps/x.yaml": config_map("web")})
    assert names(result) == ["apps", "web"]
    assert ["no git repository" in warning for warning in result.warnings] == [True]


@pytest.mark.parametrize(
    ("ref", "expected"),
    [
        ({"branch": "main"}, "new"),
        ({"branch": "main", "tag": "v1.0.0"}, "old"),
        ({"tag": "v1.0.0", "semver": "1.x"}, "newer"),
        ({"semver": "1.x", "name": "refs/heads/main"}, "new"),
    ],
)
def test_another_repository_is_downloaded_at_its_ref(ref, expected):
    other = Repository(Path("other").absolute())
    for name, tag in (("old", "v1.0.0"), ("newer", "v1.1.0"), ("new", "v2.0.0")):
        other.commit({"x.yaml": config_map(name)})
        other.git("tag", tag)
    for offline in (False, True):
        result = follow(from_source("GitRepository", url=other.url, ref=ref), offline=offline)
        assert (names(result)[2:], result.files_read) == ([expected], [])


@pytest.mark.parametrize("is_base", [False, True])
def test_a_remote_source_may_not_name_a_local_repository(site, is_base):
    local, remote = (Repository(Path("served", name).absolute()) for name in ("local", "remote"))
    inner = from_source("GitRepository", url=local.url).replace("flux-system", "inner")
    remote.commit({"x.yaml": inner, "kustomization.yaml": "resources: [x.yaml]"})
    base = f"resources: ['{site.url}/remote//.']"
    site.fallback = git_server(Path("served").absolute())
    cluster = from_source("GitRepository", url=f"{site.url}/remote", ref={"branch": "main"})
    with pytest.raises(pykustomize.NotAllowedError, match="may not read the local repository"):
        follow(cluster, {"cluster/kustomization.yaml": base} if is_base else {})


def test_a_repository_may_include_a_folder_of_another():
    include = [{"repository": {"name": "flux-system"}, "fromPath": "shared", "toPath": "a/b"}]
    write({"own/x.yaml": config_map("own"), "shared/x.yaml": config_map("shared")})
    cluster = from_source("GitRepository", url="https://git.test/own", include=include)
    result = follow(cluster, source={"https://git.test/own": "own"})
    assert names(result)[2:] == ["shared", "own"]


def test_an_oci_artifact_is_downloaded(site):
    archive = tgz_of({"a/x.yaml": config_map("web").encode(), "a/skip.yaml": b"no: object"})
    push(site, "latest", manifest_of(archive, config_type="flux", layer_type="flux"), archive)
    url = f"oci://{site.host}/web"
    result = follow(from_source("OCIRepository", "a", url=url, insecure=True, ignore="skip.*"))
    assert result.origin(named(result, "web")) == f"{url}//a/x.yaml"


def test_a_bucket_fails_unless_a_folder_stands_for_it():
    cluster = from_source("Bucket", endpoint="s3.test", bucketName="b")
    with pytest.raises(pykustomize.InputError, match="a folder for Bucket/flux-system/source"):
        follow(cluster)
    assert names(
        follow(cluster, {"b/x.yaml": config_map("web")}, source={"Bucket/flux-system/source": "b"})
    )[2:] == ["web"]


def test_charts_come_from_a_helm_repository_and_then_from_the_cache(site):
    publish(site, ("1.0.0", "1.1.0", "2.0.0"))
    cluster = flux("HelmRepository", "charts", "apps", url=site.url)
    for name, more in {
        "a": {"version": "1.x"},
        "b": {"valuesFiles": ["values-large.yaml"]},
    }.items():
        spec = {"chart": "web", "sourceRef": {"kind": "HelmRepository", "name": "charts"}} | more
        cluster += release(name, chart={"spec": spec})
    for offline in (False, True):
        result = follow(cluster, offline=offline)
        assert [(r.version, r.repository) for r in result.releases] == [
            ("1.1.0", site.url),
            ("2.0.0", site.url),
        ]
        assert [each["data"]["size"] for each in result.resources[3:]] == ["small", "large"]
    assert site.paths.count("/index.yaml") == 1


@pytest.mark.parametrize(
    ("tag", "ref", "config_type"),
    [
        ("1.0.0", {"tag": "1.0.0"}, {}),
        ("1.0.0", {"tag": "1.0.0"}, {"config_type": "flux"}),
        ("v1.0.0", {"semver": "1.x"}, {}),
        ("latest", {}, {}),
        ("1.0.0", {"digest": "DIGEST"}, {}),
    ],
)
def test_a_chart_comes_from_an_oci_repository(site, tag, ref, config_type):
    archive = chart_archive(extra=PRINTS_ITS_VERSION)
    manifest = manifest_of(archive, **config_type)
    push(site, tag, manifest, archive)
    source = flux(
        "OCIRepository", "web", "apps", url=f"oci://{site.host}/web", insecure=True, ref=ref
    )
    cluster = source + release(chartRef={"kind": "OCIRepository", "name": "web"})
    for offline in (False, True):
        result = follow(cluster.replace("DIGEST", digest(manifest)), offline=offline)
        assert [(each.chart, each.version) for each in result.releases] == [("web", "1.0.0")]
        assert named(result, "out")["data"] == {"version": f"1.0.0+{digest(manifest)[7:19]}"}
        assert result.warnings == []


@pytest.mark.parametrize(
    ("fields", "lacking"),
    [
        ({}, []),
        ({"reconcileStrategy": "Revision"}, ["1.0.0+REVISION"]),
        ({"valuesFiles": ["web/values.yaml"]}, ["1.0.0+GENERATION"]),
    ],
)
def test_a_version_that_flux_adds_to_is_warned_of_where_it_is_printed(fields, lacking):
    files = {f"web/{path}": text for path, text in PRINTS_ITS_VERSION.items()}
    spec = {"chart": "web", "sourceRef": support.OWN_SOURCE} | fields
    cluster = release(namespace="flux-system", chart={"spec": spec})
    assert re.findall(r"1.0.0\+\w+", str(follow(cluster, files).warnings)) == lacking
    assert follow(cluster, files | {"web/templates/out.yaml": config_map("out")}).warnings == []


def test_a_chart_at_a_commit_has_that_revision_in_its_version():
    other = Repository(Path("other").absolute())
    commit = other.commit(PRINTS_ITS_VERSION)
    source = flux("GitRepository", "other", "apps", url=other.url, ref={"commit": commit})
    reference = {"kind": "GitRepository", "name": "other"}
    spec = {"chart": ".", "sourceRef": reference, "reconcileStrategy": "Revision"}
    result = follow(source + release(chart={"spec": spec}))
    assert named(result, "out")["data"] == {"version": f"1.0.0+{commit[:12]}"}


@pytest.mark.parametrize(("ref", "count"), [({"branch": "main"}, 0), ({"tag": "stable"}, 1)])
def test_the_working_tree_stands_for_a_tag_with_a_warning(ref, count):
    source = flux("GitRepository", "flux-system", url="https://git.test/repo", ref=ref)
    result = follow(source + kustomization("apps"), {"apps/x.yaml": config_map("web")})
    assert ["git.test/repo at stable" in each for each in result.warnings] == [True] * count


def test_a_git_tag_is_a_version_only_with_three_parts():
    other = Repository(Path("other").absolute())
    for name, tag in (("full", "v1.0.0"), ("short", "v1.1")):
        other.commit({"x.yaml": config_map(name)})
        other.git("tag", tag)
    cluster = from_source("GitRepository", url=other.url, ref={"semver": "1.x"})
    assert names(follow(cluster))[2:] == ["full"]


@pytest.mark.parametrize(("pattern", "expected"), [("", "1.2.0-rc"), ("-beta$", "1.1.0-beta")])
def test_a_filter_narrows_the_tags_of_an_oci_repository(site, pattern, expected):
    tags = ["1.1.0-beta", "1.2.0-rc", "1.3"]
    for tag in tags:
        archive = tgz_of({"x.yaml": config_map(f"v{tag}").encode()})
        push(site, tag, manifest_of(archive, config_type="flux", layer_type="flux"), archive)
    site.routes["/v2/web/tags/list"] = json.dumps({"tags": tags}).encode()
    ref = {"semver": ">=1.0.0-0", "semverFilter": pattern}
    cluster = from_source("OCIRepository", url=f"oci://{site.host}/web", insecure=True, ref=ref)
    assert names(follow(cluster))[2:] == [f"v{expected}"]
