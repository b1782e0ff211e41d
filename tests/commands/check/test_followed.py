import json

import pytest

from tests.commands.check.trees import check_sketches, rules
from tests.gitops.support import kustomization
from tests.support import obj, write

pytestmark = pytest.mark.usefixtures("empty_folder")

CLIENT = obj("ConfigMap", "client", rest="data: {host: db.test.svc}")
ELSEWHERE = {"kubeConfig": {"secretRef": {"name": "other"}}}


def follow(cluster, files, **options):
    tree = {"cluster/all.yaml": cluster} | files
    return check_sketches("cluster", follow=True, files=tree, **options)


@pytest.mark.parametrize(("spec", "found"), [({}, True), (ELSEWHERE, False)])
def test_apps_meet_only_in_the_same_cluster(spec, found):
    cluster = kustomization("a", targetNamespace="a") + kustomization("b", **spec)
    role = obj("ClusterRole", "reader", api="rbac.authorization.k8s.io/v1")
    files = {"a/a.yaml": obj("Service", "db") + role, "b/b.yaml": CLIENT + role}
    assert rules(follow(cluster, files)) == ["shared-object", "wrong-namespace"] * found


def test_an_object_that_is_shared_by_request_is_no_clash():
    shared = obj("Namespace", "a", rest="  annotations: {kustomize.toolkit.fluxcd.io/ssa: merge}")
    files = {"a/a.yaml": obj("Namespace", "a"), "b/b.yaml": shared}
    assert follow(kustomization("a") + kustomization("b"), files) == []


def test_each_target_is_a_cluster_of_its_own():
    files = {f"{name}/all.yaml": kustomization("app") for name in "ab"}
    files["app/a.yaml"] = obj("Pod", "a", "a")
    assert check_sketches("a", "b", follow=True, files=files) == []


def test_a_rename_is_known_after_the_controller_has_changed_the_objects():
    files = {
        "a/kustomization.yaml": "resources: [a.yaml]\nsecretGenerator: [{name: login}]",
        "a/a.yaml": obj("Thing", "a", api="a.b/v1", rest="spec: {secretRef: {name: login}}"),
    }
    cluster = kustomization("a", targetNamespace="a", commonMetadata={"labels": {"a": "b"}})
    assert rules(follow(cluster, files)) == ["dangling-reference"]


@pytest.mark.parametrize(("kind", "found"), [("Pod", []), ("Job", [("cluster/patch.yaml", 9)])])
def test_a_patch_that_every_app_is_given_is_used_if_one_uses_it(kind, found):
    operation = "- {op: add, path: /metadata/generateName, value: b}"
    setting = f"spec:\n  patches:\n  - patch: '{operation}'\n    target: {{kind: {kind}}}"
    files = {
        "cluster/kustomization.yaml": "resources: [all.yaml]\n"
        "patches: [{path: patch.yaml, target: {kind: Kustomization}}]",
        "cluster/patch.yaml": obj("Kustomization", "any", rest=setting),
        "a/a.yaml": obj("Pod", "a", "a"),
        "b/b.yaml": obj("Secret", "b", "b"),
    }
    findings = follow(kustomization("a") + kustomization("b"), files)
    assert [(finding.file, finding.line) for finding in findings] == found


def test_the_rest_is_checked_when_one_object_fails(command):
    cluster = kustomization("a") + kustomization("missing") + kustomization("absent")
    write({"cluster/all.yaml": cluster, "a/a.yaml": CLIENT + obj("Service", "db", "a")})
    flags = "--follow", "-k", "--format=sarif", "--ignore=invalid-object"
    status, output, errors = command("check", *flags, "cluster")
    [run] = json.loads(output)["runs"]
    assert [result["ruleId"] for result in run["results"]] == [
        "build-failed",
        "build-failed",
        "wrong-namespace",
    ]
    assert len(run["invocations"][0]["toolExecutionNotifications"]) == 2
    assert status == 2 and "flux-system/absent" in errors
