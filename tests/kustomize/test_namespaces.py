"""The corners of the namespace rules. testdata/namespaces has their main cases."""

import pytest

from pykustomize import InputError, ResourceError
from tests.support import build, chart, namespaces, obj

pytestmark = pytest.mark.usefixtures("empty_folder")

APP = "helmCharts: [{name: app}]\n"
OWN = "'{{ .Release.Namespace }}'"
RBAC = "rbac.authorization.k8s.io/v1"


def move(namespace, rest=""):
    return obj("NamespaceTransformer", "move", namespace, "builtin", rest)


def component(namespace):
    return f"kind: Component\nnamespace: {namespace}"


def crd(kind, group, scope):
    spec = f"spec: {{group: {group}, scope: {scope}, names: {{kind: {kind}}}}}"
    return obj("CustomResourceDefinition", "crd", api="apiextensions.k8s.io/v1", rest=spec)


def overlay(kustomization, base, template, files=None, **options):
    tree = chart(template, "base/charts/app") | {"base/kustomization.yaml": base}
    return build("resources: [base]\n" + kustomization, tree | (files or {}), **options)


@pytest.mark.parametrize(
    ("outer", "inner", "expected"),
    [
        ("components: [one, two]", "", "two"),
        ("components: [two, one]", "namespace: base", "one"),
        ("components: [one]\nnamespace: own", "", "own"),
        ("namespace: own\ntransformers: [always.yaml]", "", "always"),
        ("transformers: [if-unset.yaml]", "", "if-unset"),
        ("transformers: [if-unset.yaml]", "namespace: base", "base"),
        ("transformers: [configs]", "", "rewritten"),
    ],
)
def test_a_release_goes_where_a_plain_resource_beside_it_goes(outer, inner, expected):
    files = {
        "base/plain.yaml": obj("Pod", "plain"),
        "one/kustomization.yaml": component("one"),
        "two/kustomization.yaml": component("two"),
        "always.yaml": move("always"),
        "if-unset.yaml": move("if-unset", "unsetOnly: true"),
        "configs/kustomization.yaml": "namespace: rewritten\nresources: [move.yaml]",
        "configs/move.yaml": move("original"),
    }
    result = overlay(outer, f"{APP}resources: [plain.yaml]\n{inner}", obj("Pod", "a", OWN), files)
    assert namespaces(result) == {"plain": expected, "a": expected}


def test_the_upstream_policy_takes_the_nearest_namespace_and_fills_in_nothing():
    template = obj("Pod", "written", OWN) + obj("Pod", "missing")
    result = overlay(
        "namespace: prod", APP + "namespace: base", template, helm_namespace_policy="upstream"
    )
    assert namespaces(result) == {"written": "base", "missing": None}


def test_a_crd_in_the_build_overrules_the_well_known_list():
    template = obj("ClusterPolicy", "a", api="kyverno.io/v1")
    files = chart(template) | {"crd.yaml": crd("ClusterPolicy", "kyverno.io", "Namespaced")}
    result = build(APP + "namespace: prod\nresources: [crd.yaml]", files)
    assert namespaces(result) == {"crd": None, "a": "prod"}
    assert result.warnings == []


def test_filling_in_that_makes_twins_names_both_templates():
    files = chart(obj("Pod", "a"), **{"templates/other.yaml": obj("Pod", "a", OWN)})
    with pytest.raises(ResourceError, match="filled in") as caught:
        build(APP + "namespace: prod", files)
    assert "templates/all.yaml" in str(caught.value)
    assert "templates/other.yaml" in str(caught.value)


def test_two_releases_in_one_namespace_are_told_apart_by_a_prefix():
    pod = obj("Pod", "a", OWN, rest="spec: {serviceAccountName: a}")
    template = obj("ServiceAccount", "a") + pod
    base = APP + "namespace: base\nnamePrefix: old-"
    result = overlay(APP + "namespace: prod", base, template, chart(template))
    accounts = {
        r["metadata"]["name"]: r["spec"]["serviceAccountName"] for r in result.resources[2:]
    }
    assert accounts == {"a": "a", "old-a": "old-a"}


def test_moving_a_resource_out_of_its_release_gets_a_warning():
    patch = "patches: [{target: {}, patch: '- {op: add, path: /metadata/namespace, value: b}'}]"
    result = build(f"{APP}namespace: prod\n{patch}", chart(obj("Pod", "a")))
    assert namespaces(result) == {"a": "b"}
    assert result.warnings == [
        "charts/app/templates/all.yaml: Pod b/a was moved out of the namespace prod, "
        "for which its chart was rendered"
    ]


@pytest.mark.parametrize(("namespace", "warns"), [("prod", True), ("base", False)])
def test_an_idle_target_gets_a_warning_only_under_an_overlay_that_moved_the_release(
    namespace, warns
):
    patch = "patches: [{target: {name: gone}, patch: '- {op: add, path: /a, value: b}'}]"
    result = overlay(f"namespace: {namespace}", f"{APP}namespace: base\n{patch}", obj("Pod", "a"))
    assert ["selects nothing. An overlay moved" in w for w in result.warnings] == [True] * warns


def test_a_match_that_kustomize_would_make_beats_an_alias():
    patch = obj("Pod", "a", rest="patched: true")
    files = chart(obj("Pod", "a")) | {"plain.yaml": obj("Pod", "a"), "patch.yaml": patch}
    result = build(
        "helmCharts: [{name: app, namespace: pinned}]\n"
        "resources: [plain.yaml]\npatches: [{path: patch.yaml}]",
        files,
    )
    patched = {r["metadata"].get("namespace"): "patched" in r for r in result.resources}
    assert patched == {"pinned": False, None: True}


def test_a_plain_binding_follows_a_renamed_account_of_a_chart():
    subjects = "subjects: [{kind: ServiceAccount, name: a, namespace: default}]"
    files = chart(obj("ServiceAccount", "a"))
    files["binding.yaml"] = obj("RoleBinding", "b", api=RBAC, rest=subjects)
    result = build(APP + "namespace: prod\nnamePrefix: x-\nresources: [binding.yaml]", files)
    assert result.resources[1]["subjects"] == [
        {"kind": "ServiceAccount", "name": "x-a", "namespace": "prod"}
    ]


def entries(*fields):
    return "helmCharts:\n" + "".join(f"- {{name: app, {more}}}\n" for more in fields)


def asking(label):
    return f"createNamespace: true, namespace: prod, namespaceMetadata: {{labels: {{{label}}}}}"


def test_two_charts_create_one_namespace():
    result = build(entries(asking("a: b"), asking("c: d")), chart(""))
    assert [r["metadata"] for r in result.resources] == [
        {"name": "prod", "labels": {"a": "b", "c": "d"}}
    ]


def test_a_chart_that_brings_its_own_namespace_gets_one():
    result = build(entries(asking("a: b")), chart(obj("Namespace", OWN)))
    assert [r["metadata"] for r in result.resources] == [{"name": "prod", "labels": {"a": "b"}}]


@pytest.mark.parametrize(
    ("kustomization", "kind", "cause"),
    [
        (entries(asking("a: b"), asking("a: c")), ResourceError, 'two values for "a"'),
        (entries("createNamespace: true"), InputError, "nothing gives the release a namespace"),
        (entries("namespaceMetadata: {}"), InputError, "needs `createNamespace: true`"),
    ],
)
def test_a_namespace_that_cannot_be_created(kustomization, kind, cause):
    with pytest.raises(kind, match=cause):
        build(kustomization, chart(""))


@pytest.mark.parametrize(
    ("account", "subject", "policy", "expected"),
    [
        ("", "kind: ServiceAccount, name: a", "consistent", "prod"),
        ("", "kind: ServiceAccount, name: a, namespace: null", "consistent", "prod"),
        ("", "kind: ServiceAccount, name: a, namespace: ''", "consistent", "prod"),
        ("kube-system", "kind: ServiceAccount, name: a", "consistent", "kube-system"),
        ("", "kind: ServiceAccount, name: a, namespace: other", "consistent", "other"),
        ("", "kind: ServiceAccount, name: stranger", "consistent", None),
        ("", "kind: User, name: a", "consistent", None),
        (OWN, "kind: ServiceAccount, name: a", "upstream", None),
    ],
)
def test_a_subject_gets_the_namespace_of_the_releases_account(account, subject, policy, expected):
    template = obj("ServiceAccount", "a", account)
    template += obj("ClusterRoleBinding", "b", api=RBAC, rest=f"subjects: [{{{subject}}}]")
    result = overlay("namespace: prod", APP, template, helm_namespace_policy=policy)
    assert result.resources[1]["subjects"][0].get("namespace") == expected
