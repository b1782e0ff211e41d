"""`invalid-object`, `broken-object` and `removed-api`: the line, the CRD, the way of applying."""

import json

import pytest

import pykustomize
from tests.gitops.support import kustomization, release, secret
from tests.support import chart, obj, write

pytestmark = pytest.mark.usefixtures("empty_folder")

RULES = ["invalid-object", "broken-object", "removed-api"]
POD = """spec:
  containers:
  - name: a
    image: a
    resources:
      requests: {memory: %s}
      limits: {memory: %s}"""
TILL = obj("Till", "a", "shop", "example.com/v1", "spec: {size: 5}")
REPEAT = "spec: {containers: [{name: a, image: a, env: [{name: A}, {name: A}]}]}"
LONG = "r" * 40
LARGE = f"data: {{a: {'a' * 270_000}}}"


def service(name="web"):
    return obj("Service", name, rest="spec: {ports: [{port: 80}]}")


def crd(maximum, version="v1", group="example.com", kind="Till"):
    size = {"type": "integer", "maximum": maximum}
    spec = {"type": "object", "properties": {"size": size}}
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}
    names = {"kind": kind, "plural": f"{kind.lower()}s"}
    versions = [{"name": version, "served": True, "storage": True, "schema": schema}]
    spec = json.dumps({"group": group, "scope": "Namespaced", "names": names, "versions": versions})
    name = f"{names['plural']}.{group}"
    return obj("CustomResourceDefinition", name, None, "apiextensions.k8s.io/v1", f"spec: {spec}")


def root(folder, objects, more=""):
    return {
        f"{folder}/kustomization.yaml": f"resources: [a.yaml]\n{more}",
        f"{folder}/a.yaml": objects,
    }


def check(files, *targets, **options):
    write(files)
    return pykustomize.check(*targets, select=RULES, enable_helm=True, **options)


def places(findings):
    return [f"{finding.rule} {finding.file}:{finding.line}" for finding in findings]


@pytest.mark.parametrize(
    ("objects", "more", "expected"),
    [
        (service(), f"namePrefix: {'p' * 61}", "invalid-object kustomization.yaml:2"),
        (service("Web"), "namePrefix: a-", "invalid-object a.yaml:5"),
        (service(), "labels:\n- pairs:\n    a: b c", "invalid-object kustomization.yaml:4"),
        (service(), "namespace: Shop", "invalid-object kustomization.yaml:2"),
        (obj("Pod", "a", rest=POD % ("1MB", "1Gi")), "namePrefix: a-", "invalid-object a.yaml:11"),
        (obj("CronJob", "a", api="batch/v1beta1"), "", "removed-api a.yaml:2"),
    ],
)
def test_the_line_is_the_one_that_made_the_fault(objects, more, expected):
    assert places(check(root(".", objects, more))) == [expected]


@pytest.mark.parametrize(
    ("written", "patched", "expected"),
    [
        ("1Mi", "2Gi", ["broken-object patch.yaml:11"]),
        ("1MB", "2MB", ["broken-object patch.yaml:11"]),
        ("1MB", "1MB", ["invalid-object a.yaml:11"]),
        ("1MB", "1Mi", []),
    ],
)
def test_a_patch_that_makes_keeps_or_mends_a_fault(written, patched, expected):
    files = root(".", obj("Pod", "a", rest=POD % (written, "1Gi")), "patches: [{path: patch.yaml}]")
    patch = (POD % (patched, "")).rpartition("\n")[0]
    assert places(check(files | {"patch.yaml": obj("Pod", "a", rest=patch)})) == expected


@pytest.mark.parametrize("value", ["request: 2Gi", "limit: 1Ki"])
def test_of_two_values_that_conflict_the_users_is_blamed(value):
    pod = obj("Pod", "a", rest=POD % ("'{{ .Values.request }}'", "'{{ .Values.limit }}'"))
    files = chart(pod, values="request: 1Mi\nlimit: 1Gi")
    files["kustomization.yaml"] = f"helmCharts:\n- name: app\n  valuesInline:\n    {value}"
    assert places(check(files)) == ["invalid-object kustomization.yaml:4"]


@pytest.mark.parametrize(
    ("values", "line"),
    [
        ("env:\n  A: a\n  B: b", 6),
        ("resources:\n  requests: {cpu: 1}\n  limit:\n    cpu: 1", 8),
        ("resources:\n  limits:\n    cpu: 1\n    memory: 1MB", 9),
        ("first: a\nsecond: B_", 7),
        ("first: A_\nsecond: b", 6),
    ],
)
def test_the_line_is_that_of_the_value_at_fault(values, line):
    pod = """spec:
  containers:
  - name: "{{ .Values.first }}-{{ .Values.second }}"
    image: a
    env:
      {{- toYaml .Values.env | nindent 6 }}
    resources:
      {{- toYaml .Values.resources | nindent 6 }}"""
    files = chart(obj("Pod", "a", rest=pod), values="first: x\nsecond: x")
    files["kustomization.yaml"] = "helmCharts: [{name: app, valuesFile: v.yaml}]"
    assert places(check(files | {"v.yaml": "\n" * 5 + values})) == [f"invalid-object v.yaml:{line}"]


@pytest.mark.parametrize(
    ("suffix", "place"),
    [("a" * 30, "kustomization.yaml:3"), ("B", "charts/app/templates/all.yaml:5")],
)
def test_a_release_name_is_blamed_if_a_short_one_would_do(suffix, place):
    files = chart(service("{{ .Release.Name }}-" + suffix))
    files["kustomization.yaml"] = f"helmCharts:\n- name: app\n  releaseName: {LONG}"
    assert places(check(files)) == [f"invalid-object {place}"]


@pytest.mark.parametrize(("names", "line"), [({"name": LONG}, 5), ({"releaseName": LONG}, 7)])
def test_a_helm_release_is_blamed_for_its_name(names, line):
    files = chart(service("{{ .Release.Name }}-" + "a" * 30))
    files |= root("cluster", release(interval="1h", **names))
    assert places(check(files, "cluster", follow=True)) == [f"invalid-object cluster/a.yaml:{line}"]


def test_a_json_patch_names_an_unknown_field_in_its_path():
    files = root(".", service(), "patches: [{path: p.yaml, target: {kind: Service}}]")
    files["p.yaml"] = "- op: add\n  path: /spec/typ\n  value: NodePort"
    assert places(check(files)) == ["broken-object p.yaml:2"]


def test_the_config_of_a_transformer_is_no_object():
    assert check(root(".", obj("PrefixTransformer", "a", api="builtin"))) == []


def test_an_ignore_comment():
    assert check(root(".", service("Web  # pykustomize: ignore[invalid-object]"))) == []


def test_a_base_is_judged_only_alone():
    patch = "patches: [{patch: '- {op: add, path: /spec, value: {clusterIP: None}}', target: {}}]"
    files = root("base", obj("Service", "a")) | {
        "prod/kustomization.yaml": f"resources: [../base]\n{patch}"
    }
    assert check(files, "base", "prod") == check(files, recursive=True) == []
    assert places(check(files, "base")) == ["invalid-object base/a.yaml:2"]


def test_charts_see_the_version_unless_they_are_given_another():
    files = chart(obj("ConfigMap", "a", rest="data: {a: {{ .Capabilities.KubeVersion.Minor }}a}"))
    write(files | {"kustomization.yaml": "helmCharts: [{name: app}]"})
    options = [{}, {"kube_version": "1.31"}, {"kube_version": "1.31", "helm_kube_version": "1.30"}]
    seen = [pykustomize.build(enable_helm=True, **each).resources[0]["data"] for each in options]
    assert seen == [{"a": "36a"}, {"a": "31a"}, {"a": "30a"}]


def test_a_version_that_is_too_old_or_too_new(command):
    write(root(".", service()))
    status, _, errors = command("check", "--kube-version", "1.20")
    assert (status, "give one from 1.29" in errors) == (2, True)
    status, _, errors = command("check", "--kube-version", "1.99")
    assert (status, "the newest that is known" in errors) == (0, True)


def test_a_crd_that_a_chart_leaves_out_counts():
    files = chart(TILL, **{"crds/till.yaml": crd(1)})
    [finding] = check(files | {"kustomization.yaml": "helmCharts: [{name: app}]"})
    assert finding.message == "spec.size must be at most 1"


@pytest.mark.parametrize("supply", ["crds", "crds/more/till.yaml"])
def test_supplied_crds_come_after_the_builds_own(supply):
    files = {"crds/more/till.yaml": crd(1), "crds/notes.txt": "[", "crds/kustomization.yaml": "{}"}
    assert len(check(files | root("a", TILL), "a", supply=[supply])) == 1
    assert check(files | root("a", TILL + crd(9)), "a", supply=[supply]) == []


@pytest.mark.parametrize(
    ("crds", "expected", "is_counted"),
    [
        ([], [], True),
        ([crd(1)], ["invalid-object app/a.yaml:7"], False),
        ([crd(1), crd(1)], ["invalid-object app/a.yaml:7"], False),
        ([crd(1), crd(9)], [], True),
        ([crd(8), crd(9)], [], False),
        ([crd(9, "v2")], ["removed-api app/a.yaml:2"], False),
    ],
)
def test_the_crds_of_other_roots_count_where_they_agree(crds, expected, is_counted):
    files, warnings = root("app", TILL), []
    for number, each in enumerate(crds):
        files |= root(f"crds{number}", each)
    assert places(check(files, recursive=True, on_warning=warnings.append)) == expected
    line = "1 object not checked by a CRD: 1 Till; supply can add CRDs"
    assert warnings == ([line] if is_counted else [])


def test_a_root_that_prints_nothing_still_has_its_charts_crds():
    files = chart("", "crds/charts/app", **{"crds/till.yaml": crd(1)}) | root("app", TILL)
    files["crds/kustomization.yaml"] = "helmCharts: [{name: app}]"
    assert places(check(files, recursive=True)) == ["invalid-object app/a.yaml:7"]


def test_another_roots_crd_of_flux_beats_ours():
    group = "kustomize.toolkit.fluxcd.io"
    files = root("app", obj("Kustomization", "a", "a", f"{group}/v1", "spec: {size: 1}"))
    assert check(files, recursive=True) != []
    assert check(root("flux", crd(9, "v1", group, "Kustomization")), recursive=True) == []


def test_an_unknown_kind_has_its_metadata_checked():
    assert places(check(root(".", TILL.replace("name: a", "name: A")))) == [
        "invalid-object a.yaml:5"
    ]


def flux(**spec):
    return kustomization("app", interval="1h", prune=True, **spec)


def argo(*options):
    spec = {
        "project": "default",
        "source": {"repoURL": "https://git.example.com/shop.git", "path": "app"},
        "destination": {"server": "https://kubernetes.default.svc"},
        "syncPolicy": {"syncOptions": options},
    }
    return obj("Application", "app", "argocd", "argoproj.io/v1alpha1", f"spec: {json.dumps(spec)}")


@pytest.mark.parametrize(
    ("owner", "refused"),
    [
        (None, ["ConfigMap a/large"]),
        (flux(), ["Pod a/repeat"]),
        (argo(), ["ConfigMap a/large"]),
        (argo("ServerSideApply=true"), ["Pod a/repeat"]),
        (argo("Replace=true"), []),
    ],
)
def test_the_way_of_applying_decides_between_a_finding_and_a_hint(owner, refused):
    files = root(
        "app", obj("Pod", "repeat", "a", rest=REPEAT) + obj("ConfigMap", "large", "a", rest=LARGE)
    )
    if owner:
        source = {"https://git.example.com/shop.git": "."}
        findings = check(files | root("cluster", owner), "cluster", follow=True, source=source)
    else:
        findings = check(files, "app")
    assert len(findings) == 2
    assert [finding.object for finding in findings if not finding.is_hint] == refused


def test_flux_needs_a_namespace_for_what_has_one():
    files = root("app", service() + obj("Namespace", "a") + obj("Till", "a", api="example.com/v1"))
    [finding] = check(files | root("cluster", flux()), "cluster", follow=True)
    assert (finding.object, finding.file) == ("Service web", "app/a.yaml")
    assert check(root("cluster", flux(targetNamespace="a")), "cluster", follow=True) == []


@pytest.mark.parametrize(("variable", "file"), [("NAME", "cluster/a.yaml"), ("A", "app/a.yaml")])
def test_a_variable_is_blamed_only_if_it_is_set(variable, file):
    owner = flux(targetNamespace="a", postBuild={"substitute": {variable: "B_"}})
    files = root("app", service("${NAME:=A_}")) | root("cluster", owner)
    assert [each.file for each in check(files, "cluster", follow=True)] == [file]


def test_a_name_that_is_made_of_a_secret_is_hidden():
    postbuild = {"substituteFrom": [{"kind": "Secret", "name": "words"}]}
    owner = flux(targetNamespace="a", postBuild=postbuild) + secret("words", WORD="hunter2_X9")
    files = root("app", service("web-${WORD}")) | root("cluster", owner)
    [finding] = check(files, "cluster", follow=True)
    assert finding.object == "Service a/web-(hidden)"


def test_a_release_whose_values_are_not_at_hand_gives_only_hints():
    files = chart(obj("Service", "a", rest="spec: {ports: [{port: {{ .Values.port }} }]}"))
    owner = release(interval="1h", valuesFrom=[{"kind": "Secret", "name": "elsewhere"}])
    [finding] = check(files | root("cluster", owner), "cluster", follow=True)
    assert finding.is_hint


@pytest.mark.parametrize(
    "is_old", ['not (.Has "policy/v1/PodDisruptionBudget")', '.Has "policy/v1beta1"']
)
def test_under_flux_a_chart_sees_the_apis_that_the_cluster_serves(is_old):
    api = "{{ with .Capabilities.APIVersions }}policy/v1{{ if IS_OLD }}beta1{{ end }}{{ end }}"
    files = chart(obj("PodDisruptionBudget", "a", api=api.replace("IS_OLD", is_old)))
    assert check(files | root("cluster", release(interval="1h")), "cluster", follow=True) == []


def test_an_alert_may_name_the_kinds_of_flux_operator():
    spec = "spec: {providerRef: {name: a}, eventSources: [{kind: FluxInstance, name: a}]}"
    api = "notification.toolkit.fluxcd.io/v1beta3"
    assert check(root(".", obj("Alert", "a", "a", api, spec))) == []


@pytest.mark.parametrize(
    ("path", "kind", "is_hint"),
    [
        ("./app/${STAGE}", "Service", True),
        ("app", "Service", True),
        ("app", "Deployment", False),
        ("other", "Service", False),
    ],
)
def test_a_root_that_flux_patches_is_not_finished(path, kind, is_hint):
    patch = {
        "patch": "[{op: add, path: /spec, value: {clusterIP: None}}]",
        "target": {"kind": kind},
    }
    files = root("app/prod", obj("Service", "a", "a")) | root(
        "cluster", flux(path=path, patches=[patch])
    )
    warnings = []
    [finding] = check(files, recursive=True, on_warning=warnings.append)
    assert (finding.is_hint, len(warnings)) == (is_hint, int(is_hint))
    assert pykustomize.check(recursive=True) == ([] if is_hint else [finding])
