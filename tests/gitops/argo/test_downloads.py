import json

import pytest

from tests.gitops.argo.support import API, application
from tests.gitops.support import flux, follow, named, names, release
from tests.sources.samples import Repository, chart_archive, digest, manifest_of, publish, tgz_of
from tests.support import obj

LARGE = {"valueFiles": ["values-l*.yaml"]}


def push(site, name, archive):
    manifest = manifest_of(archive)
    site.routes[f"/v2/{name}/tags/list"] = json.dumps({"tags": ["1.0.0"]}).encode()
    site.routes[f"/v2/{name}/blobs/{digest(archive)}"] = archive
    site.routes |= {f"/v2/{name}/manifests/{tag}": manifest for tag in ("1.0.0", digest(manifest))}
    return digest(manifest)


def test_a_chart_brings_its_own_values_files(site):
    publish(site, ("1.0.0", "1.1.0", "2.0.0"))
    cluster = application(repoURL=site.url, path="", chart="web", targetRevision="1.x", helm=LARGE)
    for offline in (False, True):
        result = follow(cluster, offline=offline)
        assert named(result, "web")["data"] == {"size": "large", "version": "1.1.0"}
        assert result.files_read == []


@pytest.mark.parametrize("revision", ["1.0.0", "1.x", "digest"])
@pytest.mark.parametrize(
    ("url", "source", "size"),
    [
        ("HOST/charts", {"chart": "web", "path": "", "helm": LARGE}, "large"),
        ("oci://HOST/charts/web", {"chart": "web", "path": ""}, "small"),
        ("oci://HOST/charts/web", {"path": ".", "helm": LARGE}, "large"),
        ("oci://HOST/charts/web", {"path": "."}, "small"),
    ],
)
def test_the_spellings_of_a_chart_in_a_registry(site, url, source, size, revision):
    pinned = push(site, "charts/web", chart_archive())
    url, revision = url.replace("HOST", site.host), revision.replace("digest", pinned)
    result = follow(application(repoURL=url, targetRevision=revision, **source), plain_http=True)
    assert named(result, "web")["data"]["size"] == size


@pytest.mark.parametrize(
    "cluster",
    [
        application(repoURL="a.invalid/charts", chart="web", path=""),
        application(repoURL="oci://a.invalid/charts/web", path="."),
        flux("OCIRepository", "r", "apps", url="oci://a.invalid/charts/web")
        + release("own", chartRef={"kind": "OCIRepository", "name": "r"}),
    ],
    ids=["chart", "artifact", "flux"],
)
def test_an_archive_stands_for_a_chart(cluster):
    files, source = {"web.tgz": chart_archive()}, {"oci://a.invalid/charts/web": "web.tgz"}
    result = follow(cluster, files, source=source, offline=True)
    assert named(result, "web")["data"]["size"] == "small"


def test_an_artifact_of_manifests(site):
    push(site, "shop", tgz_of({"app/a.yaml": obj("ConfigMap", "a").encode()}))
    cluster = application(repoURL=f"oci://{site.host}/shop", targetRevision="1.0.0")
    assert names(follow(cluster, plain_http=True)) == ["app", "a"]


@pytest.mark.parametrize(
    ("revision", "name"), [("HEAD", "v2"), ("", "v2"), ("v1.0", "v1.0"), ("v1.*", "v1.1")]
)
def test_another_git_repository_is_read_at_its_revision(tmp_path_factory, revision, name):
    other = Repository(tmp_path_factory.mktemp("git") / "other")
    for tag in ("v1.0", "v1.1", "v2"):
        other.commit({"app/a.yaml": obj("ConfigMap", tag)})
        other.git("tag", tag)
    assert names(follow(application(repoURL=other.url, targetRevision=revision))) == ["app", name]


@pytest.mark.parametrize(("revision", "name"), [("1.*", "b"), ("1.0.0", "a"), ("HEAD", "d")])
def test_a_tag_prefix_goes_before_a_version_or_a_range(tmp_path_factory, revision, name):
    other = Repository(tmp_path_factory.mktemp("git") / "other")
    for made, tag in zip("abcd", ("web/1.0.0", "web/1.1.0", "db/1.2.0", "1.3.0"), strict=True):
        other.commit({"app/a.yaml": obj("ConfigMap", made)})
        other.git("tag", tag)
    cluster = application(repoURL=other.url, targetRevision=revision, tagPrefix="web/")
    assert names(follow(cluster)) == ["app", name]


def test_the_working_tree_stands_for_any_tag_with_a_warning(tmp_path_factory, monkeypatch):
    own = Repository(tmp_path_factory.mktemp("git") / "own")
    own.commit({"app/a.yaml": obj("ConfigMap", "a")})
    own.git("tag", "stable")
    monkeypatch.chdir(own.folder)
    assert follow(application(targetRevision="develop")).warnings == []
    (warning,) = follow(application(targetRevision="stable")).warnings
    assert "at stable, so the cluster may get other files" in warning


def test_a_downloaded_chart_takes_values_from_another_repository(site, tmp_path_factory):
    publish(site)
    other = Repository(tmp_path_factory.mktemp("git") / "other")
    other.commit({"values.yaml": "size: huge"})
    chart = {"repoURL": site.url, "chart": "web", "helm": {"valueFiles": ["$v/values.yaml"]}}
    spec = {"sources": [chart, {"repoURL": other.url, "ref": "v"}]}
    result = follow(obj("Application", "app", api=API, rest=f"spec: {json.dumps(spec)}"))
    assert named(result, "web")["data"]["size"] == "huge"


def test_a_values_file_may_be_a_url(site):
    publish(site)
    site.routes["/values.yaml"] = b"size: huge"
    helm = {"valueFiles": [f"{site.url}/values.yaml"]}
    result = follow(application(repoURL=site.url, path="", chart="web", helm=helm))
    assert named(result, "web")["data"]["size"] == "huge"
