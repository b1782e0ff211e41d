import pytest

import pykustomize
from tests.commands.check.trees import workload
from tests.gitops.support import kustomization
from tests.support import obj

pytestmark = pytest.mark.usefixtures("empty_folder")

POD = "containers: [{name: c, ports: [{name: http, containerPort: 8080}]}]"
WEB = workload(POD, labels="{app: web, tier: front, version: v1}")


def service(selector="{app: web}", name="web", port="{name: main, port: 80}", namespace=None):
    return obj("Service", name, namespace, rest=f"spec: {{selector: {selector}, ports: [{port}]}}")


def ingress(port, name="web"):
    spec = f"spec: {{defaultBackend: {{service: {{name: {name}, port: {port}}}}}}}"
    return obj("Ingress", "in", api="networking.k8s.io/v1", rest=spec)


def route(ref):
    spec = f"spec: {{rules: [{{backendRefs: [{ref}]}}]}}"
    return obj("HTTPRoute", "in", api="gateway.networking.k8s.io/v1", rest=spec)


def openshift_route(port):
    spec = f"spec: {{to: {{name: web}}, port: {{targetPort: {port}}}}}"
    return obj("Route", "in", api="route.openshift.io/v1", rest=spec)


def messages(*targets, **options):
    return [each.message for each in pykustomize.check(*targets, select=["broken-link"], **options)]


NO_PODS = "it selects no pods: the template of Deployment web"
LACKS = "of Service web, which lacks it"


@pytest.mark.parametrize(
    ("objects", "message"),
    [
        (service("{app: shop}"), f"{NO_PODS} has another app"),
        (service("{app: web, zone: a}"), f"{NO_PODS} lacks the label zone"),
        (service("{app: webb}", "other"), f"{NO_PODS} has another app"),
        (service("{app: web, tier: back}", "other", "{port: 8080}"), f"{NO_PODS} has another tier"),
        (service("{app: web, tier: back}", "other"), None),
        (service("{app: webb}", "other") + service(), None),
        (service("{app: web, tier: fornt}", "other") + service(), f"{NO_PODS} has another tier"),
        (service("{version: v2}", "other"), None),
        (service("{app: web, role: leader}"), None),
        (service("{app: '${APP}'}"), None),
        (service("{app: shop}") + workload(POD, name="b", labels="{app: shop}"), None),
        (service(port="{port: 80, targetPort: http}"), None),
        (service(port="{port: 80, targetPort: 1}"), None),
        (service(port="{port: 80, targetPort: http-envoy-prom}"), None),
        (
            service(port="{port: 80, targetPort: api}"),
            "its targetPort api is no port of Deployment web",
        ),
        (service() + ingress("{number: 80}"), None),
        (service() + ingress("{name: main, number: 0}"), None),
        (service() + ingress("{name: use-annotation}"), None),
        (service() + ingress("{number: 81}", "elsewhere"), None),
        (service(namespace="other") + ingress("{number: 81}"), None),
        (service() + ingress("{number: 8080}"), f"it names the port 8080 {LACKS}"),
        (service() + ingress("{name: http}"), f"it names the port http {LACKS}"),
        (service(port="{port: '${PORT}'}") + route("{name: web, port: 81}"), None),
        (service() + route("{name: web, port: 81, kind: Other}"), None),
        (service() + route("{name: web, port: 81}"), f"it names the port 81 {LACKS}"),
        (service() + openshift_route(8080), None),
        (service() + openshift_route("http"), f"it names the port http {LACKS}"),
    ],
)
def test_traffic(objects, message):
    files = {"kustomization.yaml": "resources: [a.yaml]", "a.yaml": WEB + objects}
    assert messages(files=files) == ([message] if message else [])


def test_a_base_may_be_incomplete():
    files = {
        "base/kustomization.yaml": "resources: [a.yaml]",
        "base/a.yaml": WEB + service("{app: web, zone: a}"),
        "prod/kustomization.yaml": "resources: [../base]\ncommonLabels: {zone: a}",
    }
    assert messages("base", "prod", files=files) == []


def needs(name, *others):
    return kustomization(name, "app", dependsOn=[{"name": other} for other in others])


def followed(cluster, more=None, **options):
    files = {"cluster/all.yaml": cluster, "app/a.yaml": obj("ConfigMap", "a", "a")} | (more or {})
    return messages("cluster", follow=True, files=files, **options)


MISSING = ["it depends on Kustomization flux-system/b, which is not in the cluster"]


def test_depends_on():
    assert followed(needs("a", "b") + needs("b")) == []
    assert followed(needs("a", "b")) == MISSING
    assert followed(needs("a", "b") + needs("b", "a") + needs("c", "c")) == [
        "it waits for itself: flux-system/a needs flux-system/b needs flux-system/a",
        "it waits for itself: flux-system/c needs flux-system/c",
    ]


def test_what_was_not_built_or_is_supplied_may_be_the_other_end():
    assert followed(needs("a", "b") + needs("c"), skip=["Kustomization/c"]) == []
    assert followed(needs("a", "b"), {"live.txt": needs("b")}, supply=["live.txt"]) == []


def test_only_a_whole_cluster_rules_out_the_rest_of_the_repository():
    elsewhere = {"other/b.yaml": needs("b")}
    assert followed(needs("a", "b"), elsewhere) == []
    assert followed(needs("a", "b") + kustomization("cluster"), elsewhere) == MISSING


@pytest.mark.parametrize(
    ("project", "defined", "found"),
    [("shop", "shop", 0), ("default", "shop", 0), ("shops", None, 0), ("shops", "shop", 1)],
)
def test_project(project, defined, found):
    argo = "argoproj.io/v1alpha1"
    spec = f"""spec:
      project: {project}
      source: {{repoURL: "https://git.example/a", path: app}}
      destination: {{server: "https://kubernetes.default.svc"}}"""
    cluster = obj("Application", "a", "argocd", argo, spec)
    cluster += obj("AppProject", defined, "argocd", argo) if defined else ""
    expected = ["its project shops is not in the cluster"] * found
    assert followed(cluster, source={"https://git.example/a": "."}) == expected
