"""HelmReleases, beyond what the golden trees show."""

import json
import re

import pytest

import pykustomize
from tests.gitops.support import (
    config_map,
    encrypted,
    follow,
    kustomization,
    named,
    names,
    release,
    secret,
)
from tests.support import chart, obj

SHOW = obj("ConfigMap", "shown", rest="data: {values: {{ toJson .Values | quote }}}")
FROM_SECRET = {"kind": "Secret", "name": "s"}
HOOK = "  annotations: {helm.sh/hook: %s}"


def values_of(result):
    return json.loads(named(result, "shown")["data"]["values"])


def test_a_release_is_listed_once_with_its_real_namespace_and_chart():
    files = chart(SHOW) | {"app/x.yaml": release(targetNamespace="prod")}
    result = follow(kustomization("a", "app") + kustomization("b", "app"), files)
    assert [each[:6] for each in result.releases] == [
        ("HelmRelease", "web", "app", "1.0.0", "apps", "prod")
    ]


def test_values_are_found_in_the_output_of_a_later_release():
    maker = {
        "spec": {"chart": "maker", "sourceRef": {"kind": "GitRepository", "name": "flux-system"}}
    }
    files = chart(SHOW) | chart(secret("s", None, **{"values.yaml": "a: 1"}), "maker")
    result = follow(release(valuesFrom=[FROM_SECRET]) + release("z", chart=maker), files)
    assert (values_of(result), result.warnings) == ({"a": 1}, [])


def test_missing_values_are_placeholders_until_they_are_supplied():
    references = [FROM_SECRET | {"valuesKey": "password", "targetPath": "db.password"}]
    schema = '{"properties": {"db": {"properties": {"password": {"maxLength": 5}}}}}'
    files = chart(SHOW, **{"values.schema.json": schema}) | {
        "s.yaml": secret("s", None, password="p")
    }
    result = follow(release(valuesFrom=references), files)
    assert values_of(result) == {"db": {"password": "PLACEHOLDER_password"}}
    (warning,) = result.warnings
    assert "the Secret apps/s" in warning
    assert "supply" in warning
    result = follow(release(valuesFrom=references), files, supply=["s.yaml"])
    assert (values_of(result), result.warnings) == ({"db": {"password": "p"}}, [])
    assert names(result) == ["web", "shown"]


@pytest.mark.parametrize("holder", ["", encrypted("s", "apps", **{"values.yaml": "x"})])
def test_a_whole_file_of_values_that_is_not_at_hand_is_left_out_with_a_warning(holder):
    result = follow(holder + release(valuesFrom=[FROM_SECRET], values={"a": 1}), chart(SHOW))
    assert values_of(result) == {"a": 1}
    assert ["left out" in warning for warning in result.warnings] == [True]


def test_a_values_file_that_sops_encrypted_keeps_its_keys():
    files = chart(SHOW) | {
        "app/kustomization.yaml": "resources: [release.yaml]\nnamespace: apps\nsecretGenerator:\n"
        "- {name: s, files: [values.yaml], options: {disableNameSuffixHash: true}}",
        "app/release.yaml": release(valuesFrom=[FROM_SECRET]),
        "app/values.yaml": "db:\n  user: me\n  key: ENC[AES256_GCM,data:x]\nsops: {mac: m}",
    }
    result = follow(kustomization("app", decryption={"provider": "sops"}), files)
    assert re.fullmatch(
        r"me PLACEHOLDER_key_\w{6}", "{user} {key}".format(**values_of(result)["db"])
    )
    assert list(values_of(result)) == ["db"]
    assert len(result.warnings) == 2


@pytest.mark.parametrize(
    ("reference", "text", "message"),
    [
        ({"valuesKey": "other"}, "hunter2", "Secret apps/s has no key other"),
        ({}, "hunter2", "line 1 of the key values.yaml: values must be a mapping"),
        ({}, "a: [hunter2", "of the key values.yaml: invalid YAML"),
        ({"targetPath": "a"}, "x,hunter2", "a comma is not followed by KEY=VALUE"),
    ],
)
def test_bad_values_fail_without_showing_a_secret(reference, text, message):
    cluster = secret("s", "apps", **{"values.yaml": text})
    with pytest.raises(pykustomize.BuildError, match=message) as raised:
        follow(cluster + release(valuesFrom=[FROM_SECRET | reference]), chart(SHOW))
    assert "hunter2" not in str(raised.value)


def test_a_literal_value_is_taken_as_it_is():
    reference = {"kind": "ConfigMap", "name": "c", "valuesKey": "k", "literal": True}
    cluster = config_map("c", "apps", k="{a,b}") + release(
        valuesFrom=[reference | {"targetPath": "x.y"}]
    )
    assert values_of(follow(cluster, chart(SHOW))) == {"x": {"y": "{a,b}"}}


def test_a_schema_is_checked_unless_that_is_turned_off():
    files = chart(SHOW, **{"values.schema.json": '{"required": ["a"]}'})
    assert values_of(follow(release(install={"disableSchemaValidation": True}), files)) == {}
    with pytest.raises(pykustomize.ChartError, match="HelmRelease apps/web"):
        follow(release(), files)


def test_hooks_may_share_a_name():
    jobs = (obj("Job", "j", rest=HOOK % when) for when in ("pre-install", "pre-upgrade"))
    result = follow(release(), chart("".join(jobs)))
    assert [job["metadata"]["namespace"] for job in result.resources[1:]] == ["apps", "apps"]


def test_hooks_are_not_post_rendered_under_nohooks():
    files = chart(obj("Job", "j", rest=HOOK % "pre-install"))
    assert (
        "labels" not in named(follow(release(postRenderStrategy="nohooks"), files), "j")["metadata"]
    )


def test_a_crd_anywhere_in_the_cluster_decides_about_the_namespace():
    spec = "spec: {group: a.b, scope: Cluster, names: {kind: Wide}}"
    crd = obj("CustomResourceDefinition", "crd", api="apiextensions.k8s.io/v1", rest=spec)
    files = chart(obj("Wide", "w", api="a.b/v1") + obj("Narrow", "n", api="a.b/v1"))
    result = follow(release() + kustomization("crds"), files | {"crds/crd.yaml": crd})
    assert [named(result, name)["metadata"].get("namespace") for name in "wn"] == [None, "apps"]


@pytest.mark.parametrize("written", ["", obj("Namespace", "prod", rest="spec: {}")])
def test_a_namespace_is_created_only_if_it_is_missing(written):
    fields = {"targetNamespace": "prod", "install": {"createNamespace": True}}
    cluster = release("a", **fields) + release("b", **fields) + kustomization("z")
    result = follow(cluster, chart("") | {"z/x.yaml": written})
    assert ("spec" in named(result, "prod")) == bool(written)


@pytest.mark.parametrize(
    ("filters", "expected"),
    [([], "a b"), ([{"name": "a"}], "a"), ([{"name": "a", "exclude": True}], "b")],
)
def test_filters_choose_the_tests(filters, expected):
    hooks = {"a": "test", "b": "test", "c": "pre-install"}
    template = "".join(obj("Pod", name, rest=HOOK % event) for name, event in hooks.items())
    result = follow(release(test={"enable": True, "filters": filters}), chart(template))
    assert names(result)[1:] == [*expected.split(), "c"]
