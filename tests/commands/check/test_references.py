import pytest

from tests.commands.check.trees import check, rules, workload
from tests.support import chart, obj

pytestmark = pytest.mark.usefixtures("empty_folder")

GENERATED = """resources: [a.yaml]
configMapGenerator: [{name: settings}]
secretGenerator: [{name: login}]
"""


def custom(spec, namespace=None):
    return obj("Thing", "thing", namespace, "a.example/v1", f"spec: {{{spec}}}")


@pytest.mark.parametrize(
    ("spec", "field"),
    [
        ("secretRef: {name: login}", "secretRef.name"),
        ("auth: {passwordSecretRef: {name: login}}", "auth.passwordSecretRef.name"),
        ("tls: {certificateRefs: [{name: login}]}", "tls.certificateRefs.[name=login].name"),
        ("values: {existingSecret: login}", "values.existingSecret"),
        ("tls: {credentialName: login}", "tls.credentialName"),
        ("configMaps: [settings]", "configMaps.0"),
        ("volumes: [{name: a, configMap: {name: settings}}]", "volumes.[name=a].configMap.name"),
        ("from: {kind: ConfigMap, name: settings}", "from.name"),
        ("args: [--configmap=$(NS)/settings]", "args.0"),
        ("env: [{name: TLS_SECRET_NAME, value: login}]", "env.[name=TLS_SECRET_NAME].value"),
        ("basicAuth: {password: {name: login, key: a}}", "basicAuth.password.name"),
        ("files: {type: configMap, name: settings}", "files.name"),
        ("secretRef: {name: elsewhere}", None),
        ("secretRef: {name: settings}", None),
        ("volumes: [{name: settings}], page: login, secretKey: login", None),
        ("selector: {matchLabels: {secret: login}}", None),
        ("patches: [{target: {kind: Secret, name: login}}]", None),
    ],
)
def test_a_name_that_lacks_its_hash(spec, field):
    found = [(f.rule, f.field) for f in check(GENERATED, {"a.yaml": custom(spec)})]
    assert found == ([("dangling-reference", f"spec.{field}")] if field else [])


@pytest.mark.parametrize(
    ("namespace", "path", "advice"),
    [
        (None, "spec/valuesFrom/name", None),
        (None, "spec/other", "namespace, and list the field"),
        ("other", "spec/valuesFrom/name", "namespace, so that the reference follows"),
    ],
)
def test_a_helm_release_apart_from_its_values(namespace, path, advice):
    spec = "spec: {valuesFrom: [{kind: ConfigMap, name: values}]}"
    files = {
        "a.yaml": obj("HelmRelease", "a", namespace, "helm.toolkit.fluxcd.io/v2", spec),
        "c.yaml": f"nameReference: [{{kind: ConfigMap, fieldSpecs: [{{path: {path}}}]}}]",
    }
    generator = "configMapGenerator: [{name: values, namespace: shop}]"
    findings = check(f"resources: [a.yaml]\nconfigurations: [c.yaml]\n{generator}", files)
    assert [advice in finding.advice for finding in findings] == [True] * bool(advice)


def test_the_advice_to_configure_the_reference_works():
    files = {"a.yaml": custom("secretRef: {name: login}")}
    files["c.yaml"] = "nameReference: [{kind: Secret, fieldSpecs: [{path: spec/secretRef/name}]}]"
    assert check(f"{GENERATED}configurations: [c.yaml]", files) == []


@pytest.mark.parametrize(
    ("spec", "found"),
    [
        ("rules: [{backendRefs: [{name: db}]}]", True),
        ("route: [{destination: {host: db}}]", True),
        ("url: 'postgres://me:pw@db:5432/a'", True),
        ("address: 'db:5432'", True),
        ("upstream: {name: db, namespace: shop, port: 1}", True),
        ("canary: {stableService: db}", True),
        ("host: db.shop.svc", True),
        ("env: [{name: DB_HOST, value: db}]", True),
        ("url: 'postgres://db:pw@elsewhere/a', image: 'db:15', user: db", False),
        ("url: 'http://db.example.com'", False),
        ("rules: [{backendRefs: [{name: db, namespace: other}]}]", False),
        ("host: db.other.svc", False),
    ],
)
def test_a_name_that_lacks_its_prefix(spec, found):
    files = {"a.yaml": custom(spec) + obj("Service", "db")}
    findings = check("resources: [a.yaml]\nnamePrefix: dev-\nnamespace: shop", files)
    assert rules(findings) == ["dangling-reference"] * found


@pytest.mark.parametrize(
    ("kind", "referrer"),
    [
        ("Deployment", custom("scaleTargetRef: {name: a}")),
        ("ServiceAccount", workload("serviceAccount: a")),
        ("Gateway", custom("gateways: [a]")),
        ("Issuer", obj("Ingress", "b", rest="  annotations: {cert-manager.io/issuer: a}")),
    ],
)
def test_other_references_that_kustomize_does_not_follow(kind, referrer):
    findings = check("resources: [a.yaml]\nnamePrefix: x", {"a.yaml": obj(kind, "a") + referrer})
    assert rules(findings) == ["dangling-reference"]


@pytest.mark.parametrize(("api", "found"), [("a.example/v1", True), ("b.example/v1", False)])
def test_a_reference_with_no_kind_is_to_a_kind_of_the_same_group(api, found):
    files = {"a.yaml": custom("instanceRef: {name: a}") + obj("Server", "a", api=api)}
    findings = check("resources: [a.yaml]\nnamePrefix: x", files)
    assert rules(findings) == ["dangling-reference"] * found


def test_the_secret_of_a_renamed_external_secret():
    pod = workload("imagePullSecrets: [{name: login}]")
    files = {"a.yaml": pod + obj("ExternalSecret", "login", api="external-secrets.io/v1")}
    assert check("resources: [a.yaml]", files) == []
    assert rules(check("resources: [a.yaml]\nnameSuffix: -a", files)) == ["dangling-reference"]


@pytest.mark.parametrize(("field", "found"), [("spec.a", True), ("metadata.labels.a", False)])
def test_a_name_that_a_replacement_copied_before_an_overlay_changed_it(field, found):
    target = f"{{select: {{kind: Thing}}, fieldPaths: [{field}], options: {{create: true}}}}"
    files = {
        "base/kustomization.yaml": "resources: [a.yaml]\n"
        f"replacements: [{{source: {{kind: Service}}, targets: [{target}]}}]",
        "base/a.yaml": custom("") + obj("Service", "db"),
    }
    assert check("resources: [base]", files) == []
    findings = check("resources: [base]\nnamePrefix: a-", files)
    assert [(f.file, f.line) for f in findings] == [("base/kustomization.yaml", 2)] * found


@pytest.mark.parametrize(
    ("others", "found"),
    [
        (["b.yaml"], ["dangling-reference", "unlisted-file"]),
        (["more/b.yml"], ["dangling-reference", "unlisted-file"]),
        (["dev.yaml", "prod.yaml"], ["unlisted-file"] * 2),
        (["b.example.yaml", ".hidden/b.yaml", "b.txt"], []),
        (["own/kustomization.yaml", "own/b.yaml"], []),
    ],
)
def test_an_object_in_a_file_that_nothing_lists(others, found):
    files = {"a.yaml": custom("configMapRef: {name: b}"), "values.yaml": "apiVersion: ["}
    files |= dict.fromkeys(others, obj("ConfigMap", "b"))
    assert sorted(rules(check("resources: [a.yaml]", files, all=True))) == found


def test_the_secret_of_a_sealed_secret_that_nothing_lists():
    sealed = obj("SealedSecret", "b", api="bitnami.com/v1alpha1")
    files = {"a.yaml": custom("secretRef: {name: b}"), "b.yaml": sealed}
    assert rules(check("resources: [a.yaml]", files)) == ["dangling-reference"]


@pytest.mark.parametrize(("value", "found"), [("hunter2", True), ("CHANGE_ME", False)])
def test_an_unlisted_secret_with_a_placeholder_comes_from_elsewhere(value, found):
    secret = obj("Secret", "b", rest=f"stringData: {{a: {value}}}")
    files = {"a.yaml": custom("secretRef: {name: b}"), "b.yaml": secret}
    assert rules(check("resources: [a.yaml]", files)) == ["dangling-reference"] * found


@pytest.mark.parametrize(
    ("spec", "field"),
    [
        ("sourceRef: {kind: HelmRepository, name: repo, namespace: b}", "sourceRef.namespace"),
        ("sourceRef: {kind: HelmRepository, name: repo}", "sourceRef"),
        ("parentRefs: [{name: edge, namespace: b}]", "parentRefs.[name=edge].namespace"),
        ("tokenSecretRef: {name: login, namespace: b}", "tokenSecretRef.namespace"),
        ("gateways: [b/edge]", "gateways.0"),
        ("gateways: [a/edge]", None),
        ("secretName: login, secretNamespace: b", "secretNamespace"),
        ("anything: {name: login, namespace: b}", "anything.namespace"),
        ("sourceRef: {kind: HelmRepository, name: repo, namespace: a}", None),
        ("sourceRef: {kind: GitRepository, name: repo, namespace: b}", None),
        ("sourceRef: {kind: HelmRepository, name: repo, namespace: '${NS}'}", None),
        ("anything: {name: other, namespace: b}", None),
        ("secretRef: {name: login}", None),
    ],
)
def test_a_name_and_a_namespace_in_a_custom_resource(spec, field):
    objects = obj("HelmRepository", "repo", "a", "source.toolkit.fluxcd.io/v1")
    objects += obj("Gateway", "edge", "a", "gateway.networking.k8s.io/v1")
    files = {"a.yaml": custom(spec, "own") + objects + obj("Secret", "login", "a")}
    found = [(f.rule, f.field) for f in check("resources: [a.yaml]", files)]
    assert found == ([("wrong-namespace", f"spec.{field}")] if field else [])


BASE = """apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers:
      - name: web
        image: web
        env:
        - {name: A, value: VALUE}
"""
WRONG = "db.test.svc"


@pytest.mark.parametrize(
    ("in_base", "patch", "where"),
    [
        (WRONG, BASE.replace("A, value: VALUE", "B, value: b"), ("a.yaml", 11)),
        ("a", "\n" + BASE.replace("VALUE", WRONG), ("p.yaml", 12)),
        (
            "a",
            "- op: add\n  path: /spec/template/spec/containers/0/env/-\n"
            f"  value:\n    name: B\n    value: {WRONG}",
            ("p.yaml", 5),
        ),
    ],
)
def test_a_finding_is_where_the_value_was_written(in_base, patch, where):
    files = {"a.yaml": BASE.replace("VALUE", in_base) + obj("Service", "db", "a"), "p.yaml": patch}
    kustomization = "resources: [a.yaml]\npatches: [{path: p.yaml, target: {name: web}}]"
    assert [(f.file, f.line) for f in check(kustomization, files)] == [where]


def test_a_finding_in_generated_data_is_at_the_literal_that_set_it_last():
    generator = "configMapGenerator:\n- name: a\n  literals:\n  - a=b\n  - host="
    files = {"base/kustomization.yaml": f"{generator}b", "a.yaml": obj("Service", "db", "a")}
    [finding] = check(f"resources: [base, a.yaml]\n{generator}{WRONG}\n  behavior: merge", files)
    assert (finding.file, finding.line) == ("kustomization.yaml", 6)


def test_a_finding_in_a_chart_is_at_its_template():
    files = chart(custom(f"host: {WRONG}") + obj("Service", "db"))
    [finding] = check("namespace: a\nhelmCharts: [{name: app}]", files)
    assert (finding.file, finding.line) == ("charts/app/templates/all.yaml", 6)
    assert "templates/all.yaml" in finding.advice


@pytest.mark.parametrize(
    ("kind", "spec"),
    [
        ("Application", "destination: {name: shop, namespace: web}"),
        ("AppProject", "destinations: [{name: shop, namespace: web}]"),
        ("ApplicationSet", "generators: [{list: {elements: [{name: shop, namespace: web}]}}]"),
    ],
)
def test_argo_cd_names_no_object_in_a_destination_or_an_element(kind, spec):
    referrer = obj(kind, "a", "argocd", "argoproj.io/v1alpha1", f"spec: {{{spec}}}")
    assert (
        check("resources: [a.yaml]", {"a.yaml": referrer + obj("Secret", "shop", "argocd")}) == []
    )
