"""What `follow` does whatever the controller: order, cycles, failures, bounds and output."""

from pathlib import Path

import pytest

import pykustomize
from pykustomize import limits
from tests.gitops.argo.support import application
from tests.gitops.support import (
    OWN_SOURCE,
    config_map,
    flux,
    follow,
    kustomization,
    named,
    names,
    release,
)
from tests.support import chart, namespaces, obj, write

OWNER = "kustomize.toolkit.fluxcd.io/name"


def test_the_targets_objects_come_first_and_then_each_ones_in_turn():
    files = {"a/x.yaml": kustomization("inner") + config_map("a1"), "inner/x.yaml": config_map("i")}
    result = follow(kustomization("a") + kustomization("b"), files | {"b/x.yml": config_map("b1")})
    assert names(result) == ["a", "b", "inner", "a1", "i", "b1"]
    assert result.warnings == []
    assert result.origin(named(result, "i")) == "inner/x.yaml"


def test_a_bootstrap_is_rendered_once_and_its_patches_count():
    patch = {
        "patch": "- {op: add, path: /spec/targetNamespace, value: patched}",
        "target": {"name": "apps"},
    }
    cluster = kustomization("apps") + kustomization("flux-system", "cluster", patches=[patch])
    result = follow(cluster, {"apps/x.yaml": config_map("web")})
    assert names(result) == ["apps", "flux-system", "web"]
    assert named(result, "apps")["metadata"]["labels"][OWNER] == "flux-system"
    assert named(result, "web")["metadata"]["namespace"] == "patched"


def test_runaway_nesting_meets_the_limit():
    files = {f"d{n}/x.yaml": kustomization(f"d{n + 1}") for n in range(limits.FOLLOW_DEPTH)}
    with pytest.raises(pykustomize.LimitError, match="nested past the limit of 20"):
        follow(kustomization("d0"), files)


def test_a_source_is_found_in_the_output_of_a_later_object():
    reference = {"kind": "GitRepository", "name": "other"}
    files = {
        "z/x.yaml": flux("GitRepository", "other", url="https://git.example/other"),
        "elsewhere/a/x.yaml": config_map("far"),
    }
    cluster = kustomization("a", sourceRef=reference) + kustomization("z")
    result = follow(cluster, files, source={"git@git.example:other.git": "elsewhere"})
    assert names(result) == ["a", "z", "far", "other"]
    assert result.warnings == []


def test_every_failure_names_its_object():
    with pytest.raises(pykustomize.InputError) as raised:
        follow(kustomization("a") + kustomization("b"))
    assert str(raised.value) == "cluster/all.yaml:7: Kustomization flux-system/a: a does not exist"
    assert raised.value.__notes__ == [
        "Error: cluster/all.yaml:14: Kustomization flux-system/b: b does not exist"
    ]


@pytest.mark.parametrize("option", [{"supply": ["x.yaml"]}, {"substitute": {"a": "b"}}])
def test_options_that_need_follow(option):
    with pytest.raises(pykustomize.InputError, match="needs follow=True"):
        pykustomize.build({"resources": []}, **option)


@pytest.mark.parametrize("listed", ["resources: [../../secret.yaml]", "resources: [../..]"])
def test_nothing_outside_the_source_is_read(listed):
    files = {"a/kustomization.yaml": listed, "../secret.yaml": config_map("s")}
    with pytest.raises(pykustomize.NotAllowedError, match="lies outside the repository"):
        follow(kustomization("a"), files)


def test_the_target_may_be_a_chart():
    files = chart(kustomization("{{ .Values.app }}").replace('"', "'"), "root", "app: web")
    result = pykustomize.build("root", follow=True, files=files | {"web/x.yaml": obj("Pod", "p")})
    assert names(result) == ["web", "p"]


def test_a_plain_target_leaves_out_other_yaml():
    result = follow(obj("Pod", "p"), {"cluster/values.yaml": "a: 1", "cluster/.x/a.yaml": "a: 1"})
    assert names(result) == ["p"]
    assert result.warnings == ["cluster/values.yaml: left out, as it is no Kubernetes object"]


def test_an_output_folder_gets_a_file_for_each_followed_object():
    write({"apps/x.yaml": config_map("web")})
    result = follow(kustomization("apps"), output="out")
    texts = {path.name: path.read_text() for path in Path("out").glob("[!.]*")}
    parts = texts.pop("manifests.yaml"), texts.pop("kustomization_flux-system_apps.yaml")
    assert ("---\n".join(parts), texts) == (result.to_yaml(), {})
    assert result.files_read == [str(Path("apps/x.yaml").resolve())]


def test_keep_going_prints_the_rest_and_fails(command):
    write({"cluster/x.yaml": kustomization("a") + kustomization("b"), "b/x.yaml": obj("Pod", "p")})
    error = "Error: cluster/x.yaml:7: Kustomization flux-system/a: a does not exist\n"
    assert command("build", "--follow", "cluster") == (1, "", error)
    result = pykustomize.build("cluster", follow=True, keep_going=True)
    assert (names(result), len(result.failures)) == (["a", "b", "p"], 1)
    assert command("build", "--follow", "--keep-going", "cluster") == (1, result.to_yaml(), error)
    assert command("releases", "--follow", "--keep-going", "cluster")[::2] == (1, error)


def test_each_root_is_followed(command):
    root = {"clusters/prod/kustomization.yaml": "resources: [x.yaml]"}
    write(root | {"clusters/prod/x.yaml": kustomization("a"), "a/x.yaml": obj("Pod", "p")})
    assert command("build", "--follow", "--recursive", "-o", "out", "clusters") == (0, "", "")
    assert "kind: Pod" in Path("out/prod/kustomization_flux-system_a.yaml").read_text()


def test_another_cluster_has_its_own_objects():
    variables = {"substituteFrom": [{"kind": "ConfigMap", "name": "vars"}]}
    inner = kustomization("app", postBuild=variables)
    cluster = kustomization("far", kubeConfig={"secretRef": {"name": "edge"}})
    files = {"far/x.yaml": inner + config_map("vars", N="far"), "app/x.yaml": obj("Pod", "p-${N}")}
    result = follow(cluster + inner + config_map("vars", N="near"), files)
    assert [name for name in names(result) if name.startswith("p-")] == ["p-near", "p-far"]


def test_flux_takes_an_empty_kustomization_and_unknown_fields_but_no_charts():
    files = {"a/kustomization.yaml": "resources:\n", "b/kustomization.yaml": "colour: red"}
    (warning,) = follow(kustomization("a") + kustomization("b"), files).warnings
    assert 'unknown field "colour"' in warning
    with pytest.raises(pykustomize.NotAllowedError, match="Flux does not render helmCharts"):
        follow(
            kustomization("a"),
            {"a/kustomization.yaml": "helmCharts: [{name: x}]"},
            enable_helm=True,
        )


def test_a_plain_target_lacks_what_flux_ignores():
    write({"cluster/draft.yaml": obj("Pod", "draft"), ".sourceignore": "draft.*"})
    assert names(follow(obj("Pod", "p"))) == ["p"]


def test_a_bootstrap_may_give_the_targets_objects_their_namespace():
    root = flux(
        "Kustomization", "root", None, path="cluster", targetNamespace="a", sourceRef=OWN_SOURCE
    )
    result = follow(root + release(namespace=None), chart(obj("Pod", "p")))
    assert namespaces(result) == {"root": "a", "web": "a", "p": "a"}
    assert len(result.resources) == 3


def test_a_release_that_a_bootstrap_renders_again_counts_once():
    listing = "resources: [all.yaml]\nhelmCharts: [{name: app, releaseName: r, namespace: web}]"
    settings = config_map("argocd-cm", "argocd", **{"kustomize.buildOptions": "--enable-helm"})
    files = chart(obj("Pod", "p", "web"), "cluster/charts/app") | {
        "cluster/kustomization.yaml": listing
    }
    result = follow(application(path="cluster") + settings, files, enable_helm=True)
    assert (names(result).count("p"), len(result.releases)) == (1, 1)


@pytest.mark.parametrize(
    "save", [str.encode, lambda t: t.replace("\n", "\r\n").encode("utf-8-sig")]
)
def test_files_from_a_windows_editor_give_the_same_result(save):
    variables = {"substituteFrom": [{"kind": "ConfigMap", "name": "vars"}]}
    files = {
        "cluster/x.yaml": kustomization("app", postBuild=variables),
        "app/.sourceignore": "draft.yaml\n",
        "app/draft.yaml": obj("Pod", "draft"),
        "app/x.yaml": obj("Pod", "p-${N}"),
        "vars.yaml": config_map("vars", N="1"),
    }
    write({path: save(text) for path, text in files.items()})
    assert names(pykustomize.build("cluster", follow=True, supply=["vars.yaml"])) == ["app", "p-1"]


@pytest.mark.parametrize(
    ("api", "kind", "warned"),
    [
        ("helm.fluxcd.io/v1", "HelmRelease", True),
        ("helm.toolkit.fluxcd.io/v2", "Helmrelease", True),
        ("argoproj.io/v1alpha1", "Applicationset", True),
        ("app.k8s.io/v1beta1", "Application", False),
    ],
)
def test_a_kind_that_only_looks_like_a_followed_one(api, kind, warned):
    result = follow(obj(kind, "a", "shop", api), {})
    assert ["is not followed" in warning for warning in result.warnings] == [True] * warned
