import copy
import enum
import inspect
import json
import os
import pickle
import re
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import pykustomize
from pykustomize import BuildError, InputError, LimitError, ResourceError
from tests.platforms import not_on_windows
from tests.support import TESTDATA, build, chart, namespaces, obj, write

pytestmark = pytest.mark.usefixtures("empty_folder")

EXAMPLE = TESTDATA / "example"
POD = obj("Pod", "a", rest="spec: {volumes: [{configMap: {name: c}}]}")
VALUES = obj("ConfigMap", "{{ .Release.Name }}", rest="values: {{ toJson .Values }}")


def test_resources_hold_only_plain_values():
    rest = "  annotations: {v: 1.10}\nspec: {a: '1', b: 1.10, c: 0x10, d: ~, e: 2020-01-01}"
    [pod] = build("resources: [r.yaml]", {"r.yaml": obj("Pod", "a", rest=rest)}).resources
    assert pod["metadata"]["annotations"] == {"v": "1.10"}
    assert [type(value) for value in pod["spec"].values()] == [str, float, int, type(None), str]
    assert json.loads(json.dumps(pod)) == pod


def test_to_yaml_shows_changes_to_the_resources():
    result = pykustomize.build(EXAMPLE / "overlay", enable_helm=True)
    before = result.to_yaml()
    assert result.resources and result.to_yaml() == before
    result.resources[0]["extra"] = "yes"
    assert 'extra: "yes"\n' in result.to_yaml()


def test_to_yaml_takes_what_a_transformer_may_return():
    result = build("resources: [r.yaml]", {"r.yaml": POD})
    result.resources[0]["extra"] = {9000: ("a",)}
    assert 'extra:\n  "9000":\n  - a\n' in result.to_yaml()


def test_the_origin_of_a_copy_whose_name_is_respelled():
    result = build("resources: [r.yaml]", {"r.yaml": obj("Pod", "1.10")})
    assert result.origin(dict(result.resources[0])) == "r.yaml"
    with pytest.raises(InputError, match="must be a mapping"):
        result.origin("Pod")


def test_origins_and_files_read():
    write(chart(obj("Service", "s")) | {"r.yaml": POD, "unused.yaml": ""})
    result = build("resources: [r.yaml]\nhelmCharts: [{name: app}]\nsecretGenerator: [{name: g}]")
    expected = ["kustomization.yaml", "charts/app/templates/all.yaml", "r.yaml"]
    assert [result.origin(r) for r in result.resources] == expected
    assert [result.origin(r) for r in copy.deepcopy(result.resources)] == expected
    assert sorted(result.files_read) == sorted(map(os.path.abspath, [*chart(""), "r.yaml"]))
    with pytest.raises(ResourceError, match="not in this build"):
        result.origin({"kind": "Pod", "metadata": {"name": "other"}})


def test_files_lie_over_the_disk_and_nothing_is_written():
    values = EXAMPLE / "base/charts/shop/values.yaml"
    result = pykustomize.build(EXAMPLE / "overlay", enable_helm=True, files={values: b"port: 1"})
    assert result.resources[0]["data"] == {"database": "shop-db.prod.svc:1"}
    assert values.read_text() == "port: 5432\n"
    assert os.listdir() == []


def test_the_target_may_be_a_mapping():
    class Stage(enum.StrEnum):
        PROD = "prod"

    target = {"namespace": Stage.PROD, "resources": (Path("r.yaml"),)}
    assert namespaces(pykustomize.build(target, files={"r.yaml": POD})) == {"a": "prod"}


@pytest.mark.parametrize("base", [".", "..", "absolute"])
def test_a_mapping_may_list_any_folder_as_a_base(base, empty_folder):
    base = str(empty_folder) if base == "absolute" else base
    files = {f"{base}/kustomization.yaml": "resources: [r.yaml]", f"{base}/r.yaml": POD}
    result = pykustomize.build({"namespace": "prod", "resources": [base]}, files=files)
    assert namespaces(result) == {"a": "prod"}


@not_on_windows("Windows cannot delete the working directory")
def test_only_a_relative_path_needs_the_working_directory(empty_folder):
    empty_folder.rmdir()
    assert len(pykustomize.build(EXAMPLE / "overlay", enable_helm=True).resources) == 2
    for function in (pykustomize.build, pykustomize.render_chart, pykustomize.check):
        with pytest.raises(InputError, match="working directory no longer exists"):
            function("a")


def test_a_transformer_may_return_any_iterable():
    def only_pods(resources):
        return (resource for resource in resources if resource["kind"] == "Pod")

    files = {"r.yaml": POD + obj("Service", "b")}
    assert namespaces(build("resources: [r.yaml]", files, transformers=[only_pods])) == {"a": None}


def test_a_transformer_runs_after_the_roots_own_and_before_hashes_and_references():
    def rename(resources):
        assert [r["metadata"]["name"] for r in resources] == ["p-a", "p-c"]
        resources[1]["metadata"]["name"] = "renamed"

    def copy_and_add(resources):
        return [*copy.deepcopy(resources), {"kind": "Note", "metadata": {"name": "new"}}]

    kustomization = "namePrefix: p-\nresources: [r.yaml]\nconfigMapGenerator: [{name: c}]"
    result = build(kustomization, {"r.yaml": POD}, transformers=[rename, copy_and_add])
    config_map, pod, note = result.resources
    assert re.fullmatch(r"renamed-\w{10}", config_map["metadata"]["name"])
    assert pod["spec"]["volumes"][0]["configMap"]["name"] == config_map["metadata"]["name"]
    assert (result.origin(pod), result.origin(note)) == ("r.yaml", "<transformer copy_and_add>")


def contains_itself(resources):
    resources[0]["spec"] = resources[0]


@pytest.mark.parametrize(
    ("transformer", "kind", "cause"),
    [
        (lambda resources: 1 / 0, BuildError, "ZeroDivisionError"),
        (lambda resources: "text", InputError, "list of resources"),
        (lambda resources: [{"kind": "Pod"}], InputError, "no metadata.name"),
        (lambda resources: resources * 2, ResourceError, "twice"),
        (lambda resources: resources[0].update(a={1}), InputError, "a is a set"),
        (contains_itself, LimitError, "contains itself"),
    ],
)
def test_a_transformer_that_goes_wrong(transformer, kind, cause):
    with pytest.raises(kind, match=cause):
        build("resources: [r.yaml]", {"r.yaml": POD}, transformers=[transformer])


@pytest.mark.parametrize(
    "options",
    [
        {"load_restrictor": "none"},
        {"reorder": "up"},
        {"namespace": 1},
        {"files": {"a": 1}},
        {"files": [("a", "b")]},
        {"env": {"NAME": "value"}},
        {"helm_api_versions": 1},
        {"transformers": ["name"]},
        {"output": "a\0"},
    ],
)
def test_a_bad_option_is_a_build_error(options):
    with pytest.raises(InputError, match=next(iter(options))):
        pykustomize.build({"resources": []}, **options)


def test_a_list_may_be_none_or_one_item():
    nothing = dict.fromkeys(("env", "helm_api_versions", "transformers"))
    assert pykustomize.build({"resources": []}, **nothing).resources == []
    files = chart(VALUES) | {"v.yaml": "a: 1"}
    result = pykustomize.render_chart("charts/app", additional_values_files="v.yaml", files=files)
    assert result.resources[0]["values"] == {"a": 1}


def test_every_flag_is_a_keyword(command):
    flags = set(re.findall(r"--([a-z-]+)", command("build", "--help")[1]))
    flags -= {"help", "recursive", "exclude", "jobs", "quiet", "no-config"}
    keywords = inspect.signature(pykustomize.build).parameters
    assert len(flags) > 10
    assert {flag.replace("-", "_") for flag in flags} <= set(keywords)
    assert set(keywords) == {"target", *pykustomize.BuildOptions.__annotations__}


def test_an_error_can_cross_processes():
    with pytest.raises(InputError) as caught:
        build("resources:\n- gone.yaml")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (type(error), error.file, error.line) == (InputError, "kustomization.yaml", 2)


def test_builds_in_many_threads_keep_apart_and_change_nothing(capfd):
    before = os.getcwd(), dict(os.environ)

    def address(number):
        result = pykustomize.build(EXAMPLE / "base", enable_helm=True, namespace=f"n{number}")
        return result.resources[0]["data"]["database"]

    with ThreadPoolExecutor(8) as pool:
        addresses = list(pool.map(address, range(64)))
    assert addresses == [f"shop-db.n{number}.svc:5432" for number in range(64)]
    assert (os.getcwd(), dict(os.environ)) == before
    assert capfd.readouterr() == ("", "")


def test_render_chart_layers_values_as_helm_does():
    files = chart(VALUES, values="a: 1\nb: 1\nc: 1\ngone: 1")
    result = pykustomize.render_chart(
        "charts/app",
        release_name="r",
        namespace="db",
        create_namespace=True,
        values_file="../first.yaml",
        values={"b": 3, "c": 3, "gone": None},
        additional_values_files=[Path("last.yaml")],
        files=files | {"../first.yaml": "a: 2\nb: 2", "last.yaml": "c: 4"},
    )
    assert namespaces(result) == {"db": None, "r": "db"}
    assert result.resources[1]["values"] == {"a": 2, "b": 3, "c": 4}
    assert [(r.name, r.chart, r.namespace) for r in result.releases] == [("r", "app", "db")]


def test_render_chart_takes_an_archive():
    with tarfile.open("shop.tgz", "w:gz") as archive:
        archive.add(EXAMPLE / "base/charts/shop", "shop")
    result = pykustomize.render_chart("shop.tgz", release_name="a", namespace="b")
    assert namespaces(result) == {"a": "b", "a-db": "b"}


def flux(name, spec, namespace=None):
    return obj("HelmRelease", name, namespace, "helm.toolkit.fluxcd.io/v2", f"spec: {spec}")


def test_flux_releases_are_listed_with_their_final_namespaces():
    source = "spec: {url: 'oci://example.com/charts/cache', ref: {tag: 2.0.0}}"
    files = {
        "apps/kustomization.yaml": "namespace: apps\nresources: [r.yaml]",
        "apps/r.yaml": flux("a", "{chart: {spec: {chart: web, version: 1.10}}}")
        + flux("b", "{targetNamespace: other, chartRef: {kind: OCIRepository, name: source}}")
        + obj("OCIRepository", "source", api="source.toolkit.fluxcd.io/v1", rest=source),
        "r.yaml": flux("c", "{}") + obj("HelmRelease", "not-flux", api="example.com/v1"),
    }
    assert [release[:6] for release in build("resources: [apps, r.yaml]", files).releases] == [
        ("HelmRelease", "a", "web", "1.10", "apps", "apps"),
        ("HelmRelease", "b", "cache", "2.0.0", "apps", "other"),
        ("HelmRelease", "c", None, None, None, None),
    ]
