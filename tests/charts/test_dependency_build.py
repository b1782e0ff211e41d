"""`--helm-dependency-build`."""

import json
import shutil

import pytest

import pykustomize
from pykustomize import ChartError, NotAllowedError
from tests.charts.support import files_below, versions, write_chart
from tests.helm.support import dependency
from tests.sources.samples import (
    MANIFEST_TYPE,
    chart_archive,
    digest,
    manifest_of,
    publish,
)
from tests.sources.servers import answer
from tests.support import write

FLAGS = {"enable_helm": True, "helm_dependency_build": True}


def app(*dependencies, lock=None):
    write({"tree/kustomization.yaml": "helmCharts: [{name: app, releaseName: r}]"})
    write_chart("tree/charts/app", dependencies=dependencies)
    if lock is not None:
        write({"tree/charts/app/Chart.lock": json.dumps({"dependencies": lock})})


def built(**options):
    return versions(pykustomize.build("tree", **FLAGS, **options).resources)


def test_without_the_flag_the_error_names_it(command):
    app(dependency("lib", repository="file://../lib"))
    assert "lib; --helm-dependency-build fetches" in command("build", "--enable-helm", "tree")[2]
    with pytest.raises(ChartError, match="; dependency_build=True"):
        pykustomize.load_chart("tree/charts/app").template()


def test_folders_bring_their_own_dependencies_and_nothing_is_written():
    app(dependency("lib", repository="file://../lib", alias="shared"))
    write_chart("tree/charts/lib", dependencies=[dependency("base", repository="file://../base")])
    write_chart("tree/charts/base")
    before = files_below(".")
    assert built() == {"app": "1.0.0", "shared": "1.0.0", "base": "1.0.0"}
    assert files_below(".") == before


def test_a_dependency_that_is_in_charts_is_not_fetched(site):
    app(dependency("web", repository=site.url))
    write_chart("tree/charts/app/charts/web")
    assert built() == {"app": "1.0.0", "web": "1.0.0"}
    assert site.paths == []


def test_a_range_takes_the_newest_unless_the_lock_says_otherwise(site):
    publish(site, ("1.0.0", "1.1.0", "1.2.0", "2.0.0"))
    declared = [dependency("web", repository=site.url, version="^1", alias=name) for name in "ab"]
    app(*declared)
    assert built() == {"app": "1.0.0", "a": "1.2.0", "b": "1.2.0"}
    app(*declared, lock=[dependency("web", repository=site.url, version="1.1.0")] * 2)
    assert built() == built(offline=True) == {"app": "1.0.0", "a": "1.1.0", "b": "1.1.0"}


def test_two_versions_of_one_chart(site):
    publish(site, ("1.0.0", "2.0.0"))
    app(*(dependency("web", repository=site.url, version=f"{n}.x", alias=f"v{n}") for n in (2, 1)))
    assert built() == {"app": "1.0.0", "v1": "1.0.0", "v2": "2.0.0"}


@pytest.mark.parametrize("repository", ["@ours", "alias:ours"])
def test_a_repository_by_name(site, helm, repository):
    publish(site)
    app(dependency("web", repository=repository))
    with pytest.raises(ChartError, match=f"no repository definition for {repository}"):
        built()
    helm("repo", "add", "ours", site.url)
    assert built()["web"] == "1.0.0"


def test_a_registry(site):
    archive = chart_archive()
    manifest = answer(body=manifest_of(archive), headers={"Content-Type": MANIFEST_TYPE})
    site.routes["/v2/charts/web/manifests/1.0.0"] = manifest
    site.routes[f"/v2/charts/web/blobs/{digest(archive)}"] = archive
    app(dependency("web", repository=f"oci://{site.host}/charts"))
    assert built(plain_http=True)["web"] == "1.0.0"


def test_a_stand_in_keeps_the_alias_whatever_its_version():
    app(dependency("web", repository="https://charts.test", alias="front"))
    write_chart("draft/web", version="9.0.0")
    assert built(source={"https://charts.test/web": "draft/web"})["front"] == "9.0.0"


def test_a_folder_has_the_bounds_of_a_link():
    app(dependency("lib", repository="file://../../../lib"))
    write_chart("lib")
    with pytest.raises(NotAllowedError, match="the dependency lib lies outside tree"):
        built()
    assert "lib" in built(load_restrictor="LoadRestrictionsNone")


def test_a_downloaded_chart_cannot_name_a_folder(site):
    publish(site)
    metadata = {
        "name": "web",
        "version": "1.0.0",
        "dependencies": [dependency("lib", repository="file://lib")],
    }
    site.routes["/web.tgz"] = chart_archive(extra={"Chart.yaml": json.dumps(metadata)})
    write_chart("lib")
    with pytest.raises(ChartError, match="which a packed chart cannot have"):
        pykustomize.load_chart(f"{site.url}/web.tgz", dependency_build=True)


def test_a_builder_sees_changes_and_keeps_the_chart_as_it_was():
    app(dependency("lib", repository="file://../lib", version="1.x"))
    builder = pykustomize.Builder(**FLAGS)
    for version in ("1.0.0", "1.1.0"):
        write_chart("tree/charts/lib", version=version)
        assert versions(builder.build("tree").resources)["lib"] == version
    shutil.rmtree("tree/charts/lib")
    with pytest.raises(ChartError, match="there is no folder tree/charts/lib"):
        builder.build("tree")


@pytest.mark.parametrize(
    ("fields", "lock", "message"),
    [
        ({"repository": ""}, None, "is not in charts/, and has no repository"),
        ({"version": ""}, None, "needs a version"),
        ({"version": "2.x"}, None, "is lib 2.x, but the chart in file://../lib is lib 1.0.0"),
        ({"name": "app", "repository": "file://."}, None, "depends on itself"),
        ({}, [], "Chart.lock: the lock file is out of sync"),
    ],
)
def test_errors(fields, lock, message):
    app(dependency("lib", repository="file://../lib") | fields, lock=lock)
    write_chart("tree/charts/lib")
    with pytest.raises(ChartError, match=message):
        built()
