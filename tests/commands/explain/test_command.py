"""`pykustomize explain`, and what holds for every field of the trees in testdata."""

import json
from contextlib import closing
from pathlib import Path

import pytest

import pykustomize
from pykustomize import yaml
from pykustomize.base.trees import value_at
from pykustomize.commands.explain.answers import Question, Recording, explain_resource
from pykustomize.commands.explain.formats import as_blame
from pykustomize.history.compare import same
from pykustomize.kube.resource import to_yaml
from pykustomize.kustomize.session import Session
from pykustomize.options import checked_options
from tests.support import TESTDATA, obj, write
from tests.test_golden import CASES, TREES

FOLDERS = TREES + [
    suite / case["dir"]
    for suite, case in (each.values for each in CASES)
    if "fails" not in case and case["args"] in ([], ["--enable-helm"])
]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_every_field_ends_in_its_built_value_at_a_line_that_exists(folder, monkeypatch):
    monkeypatch.chdir(TESTDATA)
    with closing(Session.start(checked_options({"enable_helm": True}))) as session:
        recording = Recording.of(session, str(folder))
        resources = recording.built.resources
        answers = [
            explain_resource(recording, r, Question("", show_secrets=True)) for r in resources
        ]
    assert to_yaml(resources) == pykustomize.build(folder, enable_helm=True).to_yaml()
    for resource, fields in zip(resources, answers, strict=True):
        body = yaml.to_plain(resource.body)
        assert same(yaml.to_plain(yaml.read(as_blame(fields), yaml.RESOURCE)), body)
        for path, history in fields:
            assert same(history.steps[-1].value, value_at(body, path))
            for step in history.steps:
                assert 1 <= step.line <= len(Path(step.file).read_bytes().splitlines())


def test_json_has_the_documented_shape_and_relative_files(command, monkeypatch):
    monkeypatch.chdir(TESTDATA / "example" / "overlay")
    flags = ["--enable-helm", "--format", "json"]
    status, output, _ = command("explain", ".", "Service/shop-db", "spec.ports", *flags)
    values = [{"key": "port", "file": "../base/charts/shop/values.yaml", "line": 1}]
    step = {"file": "../base/charts/shop/templates/service.yaml", "line": 8, "by": "template"}
    steps = [step | {"value": 5432, "values": values}]
    expected = [{"field": "spec.ports.[port=5432].port", "value": 5432, "steps": steps}]
    assert (status, json.loads(output)) == (0, expected)


@pytest.mark.parametrize("arguments", [[], ["data"], ["--format=json"]])
def test_a_private_key_is_printed_only_on_request(arguments, command, empty_folder):
    key = "-----BEGIN PRIVATE KEY-----\\nc2VjcmV0\\n-----END PRIVATE KEY-----"
    resource = obj("ConfigMap", "a", rest=f'data: {{pem: "{key}"}}')
    write({"kustomization.yaml": "resources: [a.yaml]", "a.yaml": resource})
    hidden = command("explain", ".", "ConfigMap/a", *arguments)[1]
    assert "(hidden)" in hidden and "c2VjcmV0" not in hidden
    assert "c2VjcmV0" in command("explain", ".", "ConfigMap/a", *arguments, "--show-secrets")[1]


@pytest.mark.parametrize("arguments", [[], ["--values", "a", "b", "c"]])
def test_it_needs_one_object_or_one_release(arguments, command):
    status, _, errors = command("explain", ".", *arguments)
    assert (status, "give KIND/NAME [FIELD] or --values RELEASE [KEY]" in errors) == (1, True)


def test_only_what_cannot_be_printed_is_escaped(command, empty_folder):
    resource = obj("ConfigMap", "a", rest='data: {a: "Grüße 👩\\u200d🎨\\e[2J"}')
    write({"kustomization.yaml": "resources: [a.yaml]", "a.yaml": resource})
    assert '"Grüße 👩\\u200d🎨\\u001b[2J"' in command("explain", ".", "ConfigMap/a")[1]
