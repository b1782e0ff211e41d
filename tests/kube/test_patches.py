"""How patches find their objects, and what they may change about them."""

import pytest

from pykustomize import BuildError
from tests import support
from tests.kube.support import build, built, document

RENAMING = "apiVersion: other/v2\nkind: Job\nmetadata: {name: new, namespace: new}\n"
REMOVAL = "- {op: remove, path: /spec}"


@pytest.mark.parametrize(
    ("options", "kind", "name"),
    [
        ({}, "Pod", "it"),
        ({"allowNameChange": True}, "Pod", "new"),
        ({"allowKindChange": True}, "Job", "it"),
    ],
)
def test_a_merge_keeps_the_identity_unless_allowed(options, kind, name):
    patch = {"target": {"name": "it"}, "patch": RENAMING, "options": options}
    expected = {"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, "spec": {}}
    assert built(document("{}"), patches=[patch]) == expected


def test_an_object_without_an_api_version_gets_a_null_one():
    target = "kind: Thing\nmetadata: {name: it}\n"
    patch = {"target": {"name": "it"}, "patch": target}
    assert built(target, patches=[patch, patch])["apiVersion"] is None


def test_one_patch_gives_each_target_its_own_copy():
    targets = document("{}") + "---\n" + document("{}", "Service")
    patches = [
        {"target": {"name": "it"}, "patch": document("{a: {$patch: replace, b: 1}}")},
        {"patch": document("{a: {c: 2}}")},
    ]
    specs = {each["kind"]: each["spec"] for each in build(targets, patches=patches).resources}
    assert specs == {"Pod": {"a": {"b": 1, "c": 2}}, "Service": {"a": {"b": 1}}}


@pytest.mark.parametrize(
    ("target", "labels"), [({}, {"b": "1"}), ({"target": {"name": "it"}}, {"a": "null", "b": "1"})]
)
def test_under_a_target_a_null_label_is_text(target, labels):
    patch = {"patch": document("{}", metadata="labels: {a: null}"), **target}
    resource = built(document("{}", metadata="labels: {a: x, b: '1'}"), patches=[patch])
    assert resource["metadata"]["labels"] == labels


def test_a_json_patch_may_count_on_annotations():
    patch = {
        "target": {"name": "it"},
        "patch": "- {op: add, path: /metadata/annotations/a, value: 1}",
    }
    assert built(document("{}"), patches=[patch])["metadata"]["annotations"] == {"a": "1"}


@pytest.mark.parametrize(
    "fields",
    [
        {"patches": [{"path": "merge.yaml"}]},
        {"patchesStrategicMerge": ["merge.yaml"]},
        {"patchesStrategicMerge": [document("{a: 2}")]},
        {"patches": [{"path": "patch.json", "target": {"kind": "Pod"}}]},
        {"patchesJson6902": [{"path": "patch.json", "target": {"name": "it"}}]},
    ],
)
@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_patch_files_as_people_save_them(fields, start):
    files = {
        "merge.yaml": start + document("{a: 2}").replace("\n", "\r\n").rstrip(),
        "patch.json": start + '[\r\n{"op": "replace", "path": "/spec/a", "value": 2}\r\n]',
    }
    assert built(document("{a: 1}"), files, **fields)["spec"] == {"a": 2}


@pytest.mark.parametrize(
    "spec",
    [
        "{a: {b: 2}, a: {b: 3}}",
        "\n  a: {b: 2}\n  'a':\n    a: 3\n  a: a",
        "\n  a:\n    b: 2\n    b: 3",
    ],
)
def test_the_first_of_a_repeated_key_is_merged(spec):
    result = build(document("{a: {b: 1}}"), patches=[{"patch": document(spec)}])
    assert result.resources[0]["spec"] == {"a": {"b": 2}}
    assert "is repeated" in result.warnings[0]


def test_under_a_target_the_last_of_a_repeated_label_counts():
    patch = {"target": {"name": "it"}, "patch": document("{}", metadata="labels: {k: x, k: z}")}
    assert built(document("{}"), patches=[patch])["metadata"]["labels"] == {"k": "z"}


def test_under_a_target_two_blocks_of_labels_are_merged():
    labels = "labels: {k: x}, labels: {k: z, m: z}"
    patch = {"target": {"name": "it"}, "patch": f"{{kind: A, metadata: {{name: a, {labels}}}}}"}
    assert built(document("{}"), patches=[patch])["metadata"]["labels"] == {"k": "x", "m": "z"}


def test_of_a_repeated_annotation_that_a_patch_adds_the_last_counts():
    patch = {"patch": document("{}", metadata="annotations: {k: x, k: z}")}
    assert built(document("{}"), patches=[patch])["metadata"]["annotations"] == {"k": "z"}


def test_replacing_a_whole_object_changes_nothing():
    patch = document("{b: 2}") + "$patch: replace"
    assert built(document("{a: 1}"), patches=[{"patch": patch}])["spec"] == {"a": 1}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"patches": [{"patch": document("{a: {b: 1, b: 2}}")}]}, 'the key "b" is repeated'),
        ({"patches": [{"patch": document("{a: [{b: 1, b: 2}]}")}]}, 'the key "b" is repeated'),
        (
            {"patchesStrategicMerge": [document("{}", metadata="labels: [a]")]},
            "makes metadata.labels a list",
        ),
        (
            {"patches": [{"patch": document("{}", "Job")}]},
            "the patch for Job it (v1) has no target",
        ),
        ({"patches": [{"patch": REMOVAL}]}, "a JSON patch needs a target"),
        ({"patches": [{"patch": REMOVAL, "path": "a"}]}, "either the path of a patch or its text"),
        (
            {"patches": [{"patch": f"{RENAMING}---\n{RENAMING}", "target": {"name": "it"}}]},
            "a target takes one patch",
        ),
        ({"patchesJson6902": [{"patch": REMOVAL, "target": {"kind": "Pod"}}]}, "with a name"),
    ],
)
def test_refusals(fields, message):
    with pytest.raises(BuildError) as caught:
        build(document("{}"), **fields)
    assert message in str(caught.value)


def test_a_reference_follows_no_object_that_left_its_api_version():
    files = {
        "pod.yaml": support.obj("Pod", "a", rest="spec: {volumes: [{configMap: {name: c}}]}"),
        "v2.yaml": "- {op: replace, path: /apiVersion, value: v2}",
    }
    kustomization = "resources: [pod.yaml]\nconfigMapGenerator: [{name: c}]\n"
    kustomization += "patches: [{path: v2.yaml, target: {name: c}}]"
    _, pod = support.build(kustomization, files).resources
    assert pod["spec"]["volumes"] == [{"configMap": {"name": "c"}}]
