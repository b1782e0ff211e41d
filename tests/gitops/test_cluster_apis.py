"""Charts see the APIs of the CRDs in their cluster."""

import json
from itertools import permutations

import pytest

import pykustomize
from pykustomize import helm
from tests.gitops.support import OWN_SOURCE, config_map, follow, kustomization, names, release
from tests.support import chart, obj, write

VERSIONS = [{"name": "v1", "served": True}, {"name": "v0", "served": False}]
SPEC = {"group": "shop.test", "names": {"kind": "Till"}, "versions": VERSIONS}
CRD = obj(
    "CustomResourceDefinition",
    "tills",
    None,
    "apiextensions.k8s.io/v1",
    f"spec: {json.dumps(SPEC)}",
)
HAS_TILLS = '.Capabilities.APIVersions.Has "shop.test/v1"'


def guarded(condition=HAS_TILLS, text=None):
    return f"{{{{ if {condition} }}}}\n{text or config_map('seen')}{{{{ end }}}}\n"


def release_of(name, **spec):
    chart_spec = {"chart": f"charts/{name}", "sourceRef": OWN_SOURCE}
    return release(name, "flux-system", chart={"spec": chart_spec}, **spec)


@pytest.mark.parametrize(
    ("condition", "is_seen"),
    [
        (HAS_TILLS, True),
        ('.Capabilities.APIVersions.Has "shop.test/v1/Till"', True),
        ('.Capabilities.APIVersions.Has "shop.test/v0"', False),
        ('has "shop.test/v1" .Capabilities.APIVersions', True),
        ('toJson .Capabilities | contains "shop.test/v1"', True),
        ('join "," .Capabilities.APIVersions | contains "shop.test/v1"', True),
    ],
)
def test_the_order_of_the_objects_does_not_matter(condition, is_seen):
    files = chart(guarded(condition)) | chart(CRD, "charts/crds")
    for objects in permutations([release_of("app"), release_of("crds")]):
        assert ("seen" in names(follow("".join(objects), files))) is is_seen


def test_only_a_chart_that_asked_is_rendered_again(monkeypatch):
    rendered, render = [], helm.render
    monkeypatch.setattr(
        helm, "render", lambda *a, **k: rendered.append(a[0].name) or render(*a, **k)
    )
    other = guarded('.Capabilities.APIVersions.Has "other.test/v1"')
    files = chart(guarded()) | chart(other, "charts/other") | {"crds/x.yaml": CRD}
    follow(release_of("app") + release_of("other") + kustomization("crds"), files)
    assert rendered == ["app", "other", "app"]


def test_a_chart_that_fails_without_an_api_is_tried_again():
    files = chart(guarded(f"not ({HAS_TILLS})", '{{ fail "no tills" }}')) | {"crds/x.yaml": CRD}
    assert names(follow(release_of("app") + kustomization("crds"), files))[-1] == "tills"


@pytest.mark.parametrize("file", ["crds/x.yaml", "templates/x.yaml"])
def test_a_chart_sees_its_own_crds(file):
    assert "seen" in names(follow(release_of("app"), chart(guarded(), **{file: CRD})))


def test_a_chart_that_prints_a_crd_only_while_it_is_missing_stays_as_first_installed():
    files = chart(guarded(f"not ({HAS_TILLS})", CRD) + guarded())
    assert names(follow(release_of("app"), files)) == ["app", "tills"]
    files |= {"crds/x.yaml": CRD}
    for objects in permutations([release_of("app"), kustomization("crds")]):
        assert names(follow("".join(objects), files)).count("tills") == 1


def test_another_cluster_has_other_crds():
    elsewhere = release_of("app", kubeConfig={"secretRef": {"name": "far"}})
    assert "seen" not in names(follow(elsewhere + CRD, chart(guarded())))
    files = chart(guarded()) | {"live.yaml": CRD}
    assert "seen" in names(follow(elsewhere, files, supply=["live.yaml"]))


@pytest.mark.parametrize(
    ("source", "is_seen"),
    [
        ({"path": "charts/app"}, True),
        ({"path": "."}, True),
        ({"path": "charts/app", "helm": {"apiVersions": ["other.test/v1"]}}, False),
    ],
)
def test_the_sources_of_an_application_see_them_too(source, is_seen):
    write(
        chart(guarded()) | {"kustomization.yaml": "helmCharts: [{name: app}]", "crds/x.yaml": CRD}
    )
    spec = {"source": {"repoURL": "https://git.test/r"} | source, "destination": {"namespace": "a"}}
    application = obj(
        "Application", "a", "argocd", "argoproj.io/v1alpha1", f"spec: {json.dumps(spec)}"
    )
    result = follow(application + kustomization("crds"), source={"https://git.test/r": "."})
    assert ("seen" in names(result)) is is_seen


def test_check_judges_only_the_last_render():
    template = guarded(text=config_map("seen", a="{{ randAlpha 9 }}"))
    template += guarded(f"not ({HAS_TILLS})", config_map("{{ randAlpha 9 | lower }}"))
    write(chart(template) | {"crds/x.yaml": CRD})
    write({"cluster/all.yaml": release_of("app") + kustomization("crds")})
    found = pykustomize.check("cluster", follow=True, select=["unstable-output"])
    assert [each.object for each in found] == ["ConfigMap flux-system/seen"]


def test_lookup_is_no_mistake_in_a_helm_release():
    template = config_map("c", a="x{{ (lookup `v1` `Secret` `a` `b`).type }}")
    write(chart(template) | {"cluster/all.yaml": release_of("app")})
    assert pykustomize.check("cluster", follow=True, select=["unstable-output"]) == []
    write({"kustomization.yaml": "helmCharts: [{name: app}]"})
    assert len(pykustomize.check(".", enable_helm=True, select=["unstable-output"])) == 1
