import base64
import os
import subprocess

import pytest

import pykustomize
from tests.commands.check.trees import check, check_sketches
from tests.platforms import require_git
from tests.support import chart, obj, write

pytestmark = pytest.mark.usefixtures("empty_folder")

RBAC = "rbac.authorization.k8s.io/v1"
OBJECTS = (
    obj("Service", "db", "prod")
    + obj("Service", "anywhere")
    + obj("Service", "kubernetes", "prod")
    + obj("ServiceAccount", "app", "prod")
    + obj("ServiceAccount", "default", "prod")
    + obj("Certificate", "tls", "prod", "cert-manager.io/v1", "spec: {secretName: ca}")
)


def fields_found(resource):
    findings = check("resources: [a.yaml, b.yaml]", {"a.yaml": resource, "b.yaml": OBJECTS})
    assert all((f.rule, f.file) == ("wrong-namespace", "a.yaml") for f in findings)
    return [finding.field for finding in findings]


@pytest.mark.parametrize(
    ("text", "is_wrong"),
    [
        ("db.test.svc", True),
        ("postgres://me@db.test.svc.cluster.local:5432/a", True),
        ("db-0.db.test.svc", True),
        ("http://db.default:80", True),
        ("--peer db.default:80", True),
        ("db.prod.svc", False),
        ("other-db.test.svc", False),
        ("db.test.svcs", False),
        ("db.conf", False),
        ("https://db.example.com", False),
        ("anywhere.test.svc", False),
        ("https://kubernetes.default.svc", False),
        ("# such as db.test.svc", False),
    ],
)
def test_the_dns_name_of_a_service(text, is_wrong):
    found = fields_found(obj("ConfigMap", "a", "prod", rest=f"data: {{url: '{text}'}}"))
    assert found == ["data.url"] * is_wrong


@pytest.mark.parametrize(("name", "is_wrong"), [("outside", False), ("db", True)])
def test_a_service_that_stands_in_for_one_elsewhere(name, is_wrong):
    service = obj("Service", name, "web", rest=f"spec: {{externalName: {name}.test.svc}}")
    assert fields_found(service) == ["spec.externalName"] * is_wrong


def subject(fields):
    return obj("RoleBinding", "a", "test", RBAC, f"subjects: [{{{fields}}}]")


def annotated(annotation):
    return obj("Thing", "a", rest=f"  annotations: {{{annotation}}}")


BACKEND = "service: {name: db, namespace: test}"


@pytest.mark.parametrize(
    ("resource", "field"),
    [
        (subject("kind: ServiceAccount, name: app, namespace: b"), "subjects.[name=app].namespace"),
        (subject("kind: ServiceAccount, name: app"), "subjects.[name=app]"),
        (
            subject("kind: User, name: 'system:serviceaccount:b:app'"),
            "subjects.[name=system:serviceaccount:b:app].name",
        ),
        (subject("kind: ServiceAccount, name: app, namespace: prod"), None),
        (subject("kind: ServiceAccount, name: default, namespace: b"), None),
        (subject("kind: ServiceAccount, name: outside, namespace: b"), None),
        (obj("APIService", "a", rest=f"spec: {{{BACKEND}}}"), "spec.service.namespace"),
        (
            obj(
                "MutatingWebhookConfiguration",
                "a",
                rest=f"webhooks:\n- clientConfig: {{{BACKEND}}}",
            ),
            "webhooks.0.clientConfig.service.namespace",
        ),
        (
            annotated("cert-manager.io/inject-ca-from: test/tls"),
            "metadata.annotations.[cert-manager.io/inject-ca-from]",
        ),
        (
            annotated("cert-manager.io/inject-ca-from-secret: test/ca"),
            "metadata.annotations.[cert-manager.io/inject-ca-from-secret]",
        ),
        (annotated("cert-manager.io/inject-ca-from: prod/tls"), None),
    ],
)
def test_a_reference_by_name_and_namespace(resource, field):
    assert fields_found(resource) == ([field] if field else [])


def test_a_secret_is_searched_but_not_shown():
    encoded = base64.b64encode(b"postgres://me:hunter2@db.hidden.svc").decode()
    files = {"a.yaml": obj("Secret", "a", "prod", rest=f"data: {{url: {encoded}}}") + OBJECTS}
    [finding] = check("resources: [a.yaml]", files)
    assert (finding.object, finding.field, finding.line) == ("Secret prod/a", "data.url", 7)
    assert not any(word in repr(finding) for word in ("hunter2", "hidden", encoded))


def test_objects_that_two_folders_make():
    template = obj("ClusterRole", "reader", api=RBAC) + obj("Pod", "own") + obj("Pod", "a", "fixed")
    files = chart(template, "base/charts/app")
    files["base/kustomization.yaml"] = "helmCharts: [{name: app}]"
    for name in "ab":
        files[f"{name}/kustomization.yaml"] = f"namespace: {name}\nresources: [../base]"
    findings = check_sketches("a", "b", files=files, enable_helm=True)
    assert [(f.rule, f.object, f.field) for f in findings] == [
        ("shared-object", "ClusterRole reader", ""),
        ("shared-object", "Pod fixed/a", ""),
    ]
    assert check_sketches(iter("ab"), files=files, enable_helm=True) == findings
    assert check_sketches("a", "a/", os.path.abspath("a"), files=files, enable_helm=True) == []
    assert pykustomize.check([]) == []


def test_a_git_url_is_named_without_its_query(empty_folder):
    require_git()
    write({"kustomization.yaml": "resources: [r.yaml]", "r.yaml": obj("Namespace", "a")})
    for arguments in ("init -b main", "add .", "-c user.name=a -c user.email=a commit -m a"):
        subprocess.run(["git", *arguments.split()], check=True, capture_output=True)
    url = empty_folder.as_uri()
    [finding] = pykustomize.check(url, f"{url}?ref=main&token=hunter2", cache_dir="cache")
    assert f"each of {url}, {url} (2), so" in finding.message


PATCH = "patches:\n- patch: '- {op: add, path: /a, value: b}'\n  target: {kind: Pod}"


@pytest.mark.parametrize(
    ("fields", "found"),
    [
        ("valuesInline: {a: {b: null}}", []),
        ("valuesInline: {a: {b: null}}, valuesMerge: replace", []),
        ("valuesInline: {a: {unknown: null}}", []),
        ("version: 2.0.0", [("ignored-version", "helmCharts.0.version")]),
        ("version: v1.0.0", []),
        ("version: 1.x", []),
    ],
)
def test_chart_settings_that_do_nothing(fields, found):
    findings = check(
        f"helmCharts: [{{name: app, {fields}}}]", chart("# {{ .Values.a }}", values="a: {b: 1}")
    )
    assert [(finding.rule, finding.field) for finding in findings] == found


def test_a_patch_target_that_selects_nothing():
    [finding] = check(PATCH, {})
    assert (finding.rule, finding.file, finding.line) == ("unused-patch", "kustomization.yaml", 3)
    assert check(PATCH, {}, ignore=["unused-patch"]) == []


def test_a_shared_patch_is_used_if_it_selects_something_anywhere():
    files = {
        "part/kustomization.yaml": f"kind: Component\n{PATCH}",
        "a/kustomization.yaml": "components: [../part]",
        "b/kustomization.yaml": "components: [../part]\nresources: [pod.yaml]",
        "b/pod.yaml": obj("Pod", "a"),
    }
    assert check_sketches("a", "b", files=files, ignore=["broken-object"]) == []
