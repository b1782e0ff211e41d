"""Built-in kinds. The verdicts in testdata/cluster/ are those of real API servers."""

import copy
import random

import pytest

from pykustomize import yaml
from pykustomize.base.trees import node_at, walk
from pykustomize.cluster.builtin import _data, known_minors, schemas_of_version
from pykustomize.cluster.rules.tables import RULES
from pykustomize.cluster.server import Cluster
from pykustomize.errors import InputError
from tests.cluster.crds import tree
from tests.support import TESTDATA

FOLDER = TESTDATA / "cluster"
DOCUMENTS = yaml.read_documents((FOLDER / "accepted.yaml").read_text("utf-8"), yaml.RESOURCE)
ACCEPTED = {each.value["kind"]: yaml.to_plain(each.value) for each in DOCUMENTS}
LINES = (FOLDER / "changes.txt").read_text("utf-8").splitlines()
CHANGES = [line for line in LINES if line and not line.startswith("#")]


def changed(kind, field, value):
    body = copy.deepcopy(ACCEPTED[kind])
    pod = "spec" if kind == "Pod" else "spec/template/spec"
    steps = field.replace("@", "^/containers/0").replace("^", pod).split("/")
    *path, last = (int(step) if step.isdigit() else step for step in steps)
    if value == "-":
        del node_at(body, path)[last]
    else:
        node_at(body, path)[last] = yaml.to_plain(yaml.read(value, yaml.RESOURCE))
    return body


def read_change(line):
    subject, field, value, verdict = line.split(" | ")
    version, _, kind = subject.rpartition(" ")
    return version or "1.34", changed(kind, field, value), verdict


def said(body, version=None):
    return [f"{fault.message(body)}; {fault.advice}" for fault in Cluster(version).faults(body)]


@pytest.mark.parametrize("minor", known_minors())
def test_good_objects_pass_in_every_version(minor):
    assert [fault for body in ACCEPTED.values() for fault in said(body, f"1.{minor}")] == []


@pytest.mark.parametrize("line", CHANGES)
def test_a_change(line):
    version, body, verdict = read_change(line)
    found = said(body, version)
    assert [verdict in each for each in found] == ([] if verdict == "ok" else [True]), found


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("spec/replicas", "${REPLICAS}"),
        ("metadata/name", "web-$(STAGE)"),
        ("metadata/labels/${KEY}", "a"),
        ("spec/selector/matchLabels/app", "${APP}"),
        ("@/resources", "${RESOURCES}"),
        ("@/resources/limits/memory", "<path:secret#memory>"),
        ("@/imagePullPolicy", "'ENC[AES256_GCM,data:a,type:str]'"),
        ("^/volumes/0/name", "PLACEHOLDER_NAME"),
        ("spec/template/metadata/labels", "{'${KEY}': web}"),
        ("sops", "{mac: a}"),
        ("sops", "{version: 3.8.1}"),
    ],
)
def test_what_is_filled_in_later_is_not_judged(field, value):
    assert said(changed("Deployment", field, value)) == []


@pytest.mark.parametrize(
    "text",
    [
        "kind: Service, spec: {type: '${TYPE}', externalName: a}",
        "kind: Service, spec: {type: '${TYPE}', ports: [{port: 1}], healthCheckNodePort: 30000}",
        "kind: Secret, type: kubernetes.io/tls, data: '${DATA}'",
        "kind: Secret, type: kubernetes.io/ssh-auth, stringData: {'${KEY}': a}",
    ],
)
def test_a_variable_may_decide_which_fields_are_needed(text):
    assert said(tree(f"{{apiVersion: v1, metadata: {{name: a}}, {text}}}")) == []


def test_the_vault_plugins_short_markers_need_its_annotation():
    body = tree("{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {a: <password>}}")
    assert said(body) == ["data.a must be base64; "]
    body["metadata"]["annotations"] = {"avp.kubernetes.io/path": "shop"}
    assert said(body) == []


def test_an_unknown_field_is_wrong_whatever_it_gets():
    assert said(changed("Deployment", "spec/replica", "${COUNT}")) != []


def test_an_object_gets_only_so_many_faults():
    body = changed("Deployment", "spec/replicas", "1")
    body["spec"] |= {f"field{number}": 1 for number in range(5000)}
    assert len(said(body)) == 50


def test_a_variable_hides_no_other_fault():
    body = changed("Deployment", "^/volumes/0", "{name: other, secret: {secretName: '${NAME}'}}")
    [fault] = said(body)
    assert "names a volume that the pod does not have" in fault


def test_a_misspelt_field_is_not_also_missing():
    body = changed("Deployment", "@", "{name: web, imagee: web}")
    assert said(body) == [
        "spec.template.spec.containers.[name=web].imagee is not a known field; did you mean image?"
    ]


@pytest.mark.parametrize(
    ("version", "api_version", "kind", "expected"),
    [
        (None, "extensions/v1beta1", "Ingress", "Kubernetes 1.22; use networking.k8s.io/v1"),
        (None, "autoscaling/v2beta2", "HorizontalPodAutoscaler", "1.26; use autoscaling/v2"),
        (None, "policy/v1beta1", "PodSecurityPolicy", "1.25; use Pod Security admission"),
        (
            "1.32",
            "flowcontrol.apiserver.k8s.io/v1beta3",
            "FlowSchema",
            "removed in Kubernetes 1.32",
        ),
        ("v1.29.3-eks", "networking.k8s.io/v1", "ServiceCIDR", "only from Kubernetes 1.33 on"),
        (None, "v1", "Deployment", "does not have Deployment; use apps/v1"),
        (None, "apps/v1", "Deploymnet", "did you mean Deployment?"),
    ],
)
def test_an_api_that_is_not_served(version, api_version, kind, expected):
    [fault] = said({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}}, version)
    assert expected in fault


def test_a_field_is_known_from_the_version_that_brought_it():
    body = changed("Deployment", "^/hostnameOverride", "web")
    assert [len(said(body, version)) for version in ("1.33", "1.34", "1.99")] == [1, 0, 0]
    body = changed("Pod", "^/tolerations/0", "{key: a, operator: Gt, value: '1'}")
    assert [len(said(body, version)) for version in ("1.34", "1.35")] == [1, 0]


@pytest.mark.parametrize("version", ["1.28", "2.0", "latest", "1"])
def test_a_version_without_schemas(version):
    with pytest.raises(InputError, match=r"give one from 1\.29"):
        Cluster(version)


def test_faults_that_depend_on_the_way_of_applying():
    repeat = changed("Deployment", "@/env/1", "{name: MODE}")
    large = changed("ConfigMap", "data/mode", "a" * 300_000)
    too_large = changed("ConfigMap", "data/mode", "a" * 1_100_000)
    ways = [[fault.only for fault in Cluster().faults(each)] for each in (repeat, large, too_large)]
    assert ways == [["server-side"], ["client-side"], [None, "client-side"]]


def test_every_rule_is_for_a_type_that_exists():
    schemas = schemas_of_version(34)
    assert RULES.keys() - {schemas.of_type(name)["x-type"] for name in _data()["types"]} == set()


def test_no_value_makes_a_rule_fail_or_is_shown():
    chance = random.Random(1)
    values = [None, {}, [], [None], [[]], "", "hunter2!", 0, -1, 1.5, float("inf"), True, 2**70]
    for _ in range(3000):
        body = copy.deepcopy(chance.choice(list(ACCEPTED.values())))
        path = chance.choice([path for path, _ in walk(body)][3:])
        node_at(body, path[:-1])[path[-1]] = chance.choice(values)
        assert "hunter2" not in str(said(body)).replace("[name=hunter2", "")
