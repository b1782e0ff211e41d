import pytest

from tests.commands.check.trees import check, patched, rules, workload
from tests.support import obj

pytestmark = pytest.mark.usefixtures("empty_folder")

RBAC = "rbac.authorization.k8s.io/v1"
OWN = "podSelector: {matchLabels: {app: web}}"
FOREIGN = "podSelector: {matchLabels: {app: dns}}"
SELECTING = "labels: [{pairs: {team: a}, includeSelectors: true}]"


@pytest.mark.parametrize(
    ("labels", "rule", "found"),
    [
        (SELECTING, f"egress: [{{to: [{{{FOREIGN}}}]}}]", True),
        ("commonLabels: {team: a}", f"ingress: [{{from: [{{{FOREIGN}}}]}}]", True),
        (SELECTING, f"ingress: [{{from: [{{{OWN}}}]}}]", False),
        (SELECTING, "ingress: [{from: [{podSelector: {}, namespaceSelector: {}}]}]", False),
        (SELECTING, "ingress: [{from: [{podSelector: {matchLabels: {team: a}}}]}]", False),
        (
            "labels: [{pairs: {a: b}, includeTemplates: true}]",
            f"egress: [{{to: [{{{FOREIGN}}}]}}]",
            False,
        ),
    ],
)
def test_labels_and_peers(labels, rule, found):
    policy = obj("NetworkPolicy", "a", api="networking.k8s.io/v1", rest=f"spec: {{{rule}}}")
    files = {"a.yaml": policy + workload("containers: []", labels="{app: web}")}
    findings = check(f"resources: [a.yaml]\n{labels}", files)
    assert [(f.rule, f.line) for f in findings] == [("overreach", 2)] * found


@pytest.mark.parametrize(("namespace", "found"), [("shop", False), ("other", True), (None, False)])
def test_a_peer_with_our_labels_in_another_namespace(namespace, found):
    peer = f"{OWN}, namespaceSelector: {{matchLabels: {{name: shop}}}}"
    spec = f"spec: {{ingress: [{{from: [{{{peer}}}]}}]}}"
    policy = obj("NetworkPolicy", "a", namespace, "networking.k8s.io/v1", spec)
    files = {"a.yaml": policy + workload("containers: []", labels="{app: web}")}
    assert rules(check(f"resources: [a.yaml]\n{SELECTING}", files)) == ["overreach"] * found


def binding(subject, namespace=None, role="view"):
    rest = f"roleRef: {{name: {role}}}\nsubjects: [{{kind: ServiceAccount, {subject}}}]"
    return obj("RoleBinding", "a", namespace, RBAC, rest)


@pytest.mark.parametrize(
    ("resources", "found"),
    [
        (binding("name: default, namespace: ci"), True),
        (binding("name: default, namespace: ci", "old"), True),
        (binding("name: default, namespace: old", "old"), False),
        (binding("name: default, namespace: system") + obj("Namespace", "system"), False),
        (binding("name: default, namespace: default"), False),
        (binding("name: default"), False),
        (binding("name: runner, namespace: ci"), False),
        (binding("name: a", "kube-system", "extension-apiserver-authentication-reader"), True),
    ],
)
def test_a_namespace_and_subjects(resources, found):
    findings = check("resources: [a.yaml]\nnamespace: shop", {"a.yaml": resources})
    assert rules(findings) == ["overreach"] * found


def test_a_subject_that_a_later_patch_puts_back():
    operation = "- {op: replace, path: /subjects/0/namespace, value: ci}"
    files = {
        "base/kustomization.yaml": "resources: [a.yaml]\nnamespace: shop",
        "base/a.yaml": binding("name: default, namespace: ci"),
    }
    assert (
        check(f"resources: [base]\npatches: [{{target: {{name: a}}, patch: '{operation}'}}]", files)
        == []
    )


@pytest.mark.parametrize(
    ("name", "target", "others"),
    [
        ("a", "{kind: Secret}", "Secret b"),
        ("a", "{name: a}", "Pod a"),
        ("dummy", "{}", "Secret a, Secret b, Pod a"),
        ("a", "{kind: Secret, name: a}", None),
        ("a", "{kind: Secret, name: a|b}", None),
        ("dummy", "{kind: Secret}", None),
        ("a", "{labelSelector: '!keep'}", None),
    ],
)
def test_a_delete_patch(name, target, others):
    resources = obj("Secret", "a") + obj("Secret", "b") + obj("Pod", "a")
    findings = patched(resources, obj("Secret", name, rest="$patch: delete"), f"target: {target}")
    assert [(f.rule, f"selects {others}, which" in f.message) for f in findings] == (
        [("overreach", True)] if others else []
    )
