import copy
import random

import pytest

from pykustomize.base.trees import node_at, walk
from pykustomize.cluster.custom import judge_custom
from pykustomize.cluster.custom_definitions import Crd, our_definitions
from pykustomize.cluster.faults import rests_on_later_text
from tests.cluster.crds import crd_with, tree, widget

PORTS = """{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [port, protocol],
  items: {type: object, required: [port],
    properties: {port: {type: integer}, protocol: {type: string, default: TCP}}}}"""
A_OR_B = """{type: object, properties: {a: {type: string}, b: {type: string}},
  oneOf: [{required: [a]}, {required: [b]}]}"""
EITHER = (
    "{x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], pattern: '%$'}"
)
EMBEDDED = """{type: object, x-kubernetes-embedded-resource: true,
  properties: {spec: {type: object}}}"""
KEPT = """{type: object, x-kubernetes-preserve-unknown-fields: true,
  properties: {known: {type: object}}}"""
DEFAULTED = """{type: object, required: [a], properties: {a: {type: integer, default: 2}},
  x-kubernetes-validations: [{rule: self.a == 2, message: two}]}"""

# The schema of `spec`, its value, and the message. An API server agrees on what is refused.
CASES = [
    (
        "{type: object, properties: {size: {type: integer}}}",
        "{sise: 1}",
        "spec.sise is not a known field",
    ),
    ("{type: object, properties: {a: {type: string}}}", "{a: null}", None),
    ("{type: object, properties: {a: {type: string}}}", "{b: null}", "spec.b is not a known field"),
    (
        "{type: object, required: [a], properties: {a: {type: string}}}",
        "{a: null}",
        "spec.a is required",
    ),
    (
        "{type: object, required: [a], properties: {a: {type: string, nullable: true}}}",
        "{a: null}",
        None,
    ),
    ("{type: object, additionalProperties: {type: string}}", "{a: null}", None),
    ("{type: array, items: {type: string}}", "[null]", "spec.0 must not be null"),
    ("{type: array, items: {type: string, default: a}}", "[null]", None),
    (DEFAULTED, "{}", None),
    (DEFAULTED, "{a: null}", None),
    (DEFAULTED, "{a: 3}", "spec breaks a rule of its CRD: two"),
    (DEFAULTED, "{a: x}", "spec.a must be a whole number, not text"),
    (KEPT, "{other: {a: 1}}", None),
    (KEPT, "{known: {a: 1}}", "spec.known.a is not a known field"),
    ("{x-kubernetes-preserve-unknown-fields: true}", "[1, {a: null}]", None),
    (EMBEDDED, "{apiVersion: v1, kind: A, metadata: {name: a}}", None),
    (EMBEDDED, "{apiVersion: v1}", "spec.kind is required"),
    (PORTS, "[{port: 1}, {port: 1, protocol: UDP}]", None),
    (
        PORTS,
        "[{port: 1}, {port: 1, protocol: TCP}]",
        "spec.1 repeats the port and protocol of an earlier item",
    ),
    (
        "{type: array, x-kubernetes-list-type: set, items: {type: string}}",
        "[a, a]",
        "spec.1 repeats an earlier item",
    ),
    (EITHER, "5", None),
    (EITHER, "5%", None),
    (EITHER, "five", "spec must match %$"),
    (EITHER, "true", "spec must be a whole number or text, not a boolean"),
    (A_OR_B, "{a: x}", None),
    (A_OR_B, "{}", "spec must have exactly one of a, b"),
    (A_OR_B, "{a: x, b: x}", "spec must have only one of a, b"),
    ("{type: string, not: {enum: [a]}}", "a", "spec is ruled out by its CRD"),
    ("{type: string, allOf: [{minLength: 2}]}", "a", "spec must have at least 2 characters"),
    ("{type: string, anyOf: [{format: ipv4}, {format: ipv6}]}", "'::1'", None),
    (
        "{type: string, anyOf: [{format: ipv4}, {format: ipv6}]}",
        "a",
        "spec must fit at least one of the forms that its CRD allows",
    ),
    ("{type: string, enum: [a, b]}", "''", "spec must be one of a, b"),
    ("{type: string, maxLength: 1}", "é", None),
    ("{type: array, minItems: 1, items: {type: string}}", "[]", "spec must not be empty"),
    ("{type: integer, minimum: 1}", "0", "spec must be at least 1"),
    ("{type: integer, maximum: 1}", "1.0", None),
    ("{type: number, maximum: 1, exclusiveMaximum: true}", "1", "spec must be less than 1"),
    ("{type: integer, multipleOf: 2}", "3", "spec must be a multiple of 2"),
    ("{type: string, format: byte}", "YQ==", None),
    ("{type: string, format: byte}", "''", "spec must be base64"),
    ("{type: string, format: date-time}", "2030-01-01t00:00:00.5z", None),
    (
        "{type: string, format: date-time}",
        "'2030-01-01'",
        "spec must be a time such as 2030-01-31T12:00:00Z",
    ),
    ("{type: string, format: duration}", "3 days", None),
    ("{type: string, format: duration}", "'3'", "spec must be a duration such as 90s or 1h30m"),
    ("{type: string, format: cidr}", "10.0.0.1", "spec must be a range such as 10.0.0.0/8"),
    ("{type: string, format: uri}", "a.example", "spec must be a URL"),
    ("{type: string, format: mac}", "a" * 70 + "!", "spec must be a MAC address"),
    ("{type: string, format: mac}", "0a:1b:2c:3d:4e:5f", None),
    (EMBEDDED, "{apiVersion: v1, kind: A, metadata: {name: A_b}}", None),
    (
        EMBEDDED,
        "{apiVersion: v1, kind: A, metadata: {label: {}}}",
        "spec.metadata.label is not a known field",
    ),
    (
        EMBEDDED,
        "{apiVersion: v1, kind: A, metadata: {name: a/b}}",
        "spec.metadata.name must not be '.' or '..', or hold '/' or '%'",
    ),
    ("{type: string, format: unheard-of}", "a", None),
    ("{type: string, pattern: '^(a+)+$'}", "a" * 50 + "b", "spec must match ^(a+)+$"),
]


def messages(definition, body):
    return [fault.message(body) for fault in judge_custom(definition, body).faults]


@pytest.mark.parametrize(("schema", "spec", "message"), CASES)
def test_schema(schema, spec, message):
    found = messages(Crd(crd_with(tree(schema))), widget(tree(spec)))
    assert found == ([message] if message else [])


def test_a_status_that_the_server_drops_is_not_judged():
    body = widget("a") | {"status": 1}
    assert messages(Crd(crd_with({"type": "string"}, subresources={"status": {}})), body) == []
    assert messages(Crd(crd_with({"type": "string"})), body) == ["status is not a known field"]


def test_only_variables_that_a_rule_reads_excuse_it():
    schema = tree("{type: object, additionalProperties: {type: string}}")
    schema["x-kubernetes-validations"] = [{"rule": "self.a == 'x'"}]
    for spec, is_excused in ({"a": "${A}"}, True), ({"a": "y", "b": "${B}"}, False):
        [fault] = judge_custom(Crd(crd_with(schema)), widget(spec)).faults
        assert rests_on_later_text(fault, widget(spec)) == is_excused


def test_defaults_that_multiply_run_out_of_steps(monkeypatch):
    monkeypatch.setattr("pykustomize.limits.CRD_STEPS", 10_000)
    schema = {"type": "string", "default": "a"}
    for _ in range(20):
        schema = {"type": "array", "default": [None] * 9, "items": schema}
    assert judge_custom(Crd(crd_with(schema)), widget([None])) == ([], False)


def test_a_malformed_crd_never_crashes():
    chance = random.Random(1)
    wholes = set()
    for schema, spec, _ in CASES * 15:
        crd = copy.deepcopy(crd_with(tree(schema)))
        path = chance.choice([path for path, _ in walk(crd) if path])
        node_at(crd, path[:-1])[path[-1]] = chance.choice([None, 0, -1.5, "(", [], [[]], {}, True])
        wholes.add(judge_custom(Crd(crd), widget(tree(spec))).is_whole)
    assert wholes == {True, False}


def test_flux_and_argo_need_no_crds():
    release = tree(
        "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, spec: {interval: 5m}}"
    )
    definition = our_definitions()["helm.toolkit.fluxcd.io", "HelmRelease"]
    assert messages(definition, release) == [
        "spec breaks a rule of its CRD: either chart or chartRef must be set"
    ]
    assert (definition.has_left("v3"), definition.has_left("v2beta1")) == (True, False)
    project = tree("{apiVersion: argoproj.io/v1alpha1, metadata: {}, spec: {sourceRepos: a}}")
    assert messages(our_definitions()["argoproj.io", "AppProject"], project) == [
        "spec.sourceRepos must be a list, not text"
    ]
