import json

import jsonpatch
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pykustomize import BuildError, LimitError
from pykustomize.kube.growth import Growth
from pykustomize.kube.json_patch import parse_json_patch
from tests.kube.support import KEYS, TREES, assert_same, built, document, seeded

TOUCH = "- {op: add, path: /x, value: 1}"


def patched(target, patch, *merges):
    patches = [{"target": {"name": "it"}, "patch": patch}]
    return built(target, patches=patches + [{"patch": document(merge)} for merge in merges])


@pytest.mark.parametrize(
    ("operation", "expected"),
    [
        ("op: add, path: /spec/b, value: {c: 1}", "{a: 1, b: {c: 1}, l: [x, z]}"),
        ("op: add, path: /spec/b~1c~0, value: 2", "{a: 1, b/c~: 2, l: [x, z]}"),
        ("op: add, path: /spec/l/-, value: w", "{a: 1, l: [x, z, w]}"),
        ("op: add, path: /spec/l/0, value: w", "{a: 1, l: [w, x, z]}"),
        ("op: add, path: /spec/l/-2, value: w", "{a: 1, l: [x, w, z]}"),
        ("op: add, path: /spec/a", "{a: null, l: [x, z]}"),
        ("op: add, path: ignored/spec/a, value: 2", "{a: 2, l: [x, z]}"),
        ("op: add, path: /spec/a, value: yes", "{a: true, l: [x, z]}"),
        ("op: replace, path: /spec/b, value: 2", "{a: 1, b: 2, l: [x, z]}"),
        ("op: replace, path: /spec/l/01, value: w", "{a: 1, l: [x, w]}"),
        ("op: remove, path: /spec/l/-1", "{a: 1, l: [x]}"),
        ("op: move, from: /spec/a, path: /spec/l/1", "{l: [x, 1, z]}"),
        ("op: copy, from: /spec/l, path: /spec/a", "{a: [x, z], l: [x, z]}"),
        ("op: copy, from: /spec/missing, path: /spec/a", "{a: null, l: [x, z]}"),
        ("op: test, path: /spec/l, value: [x, z]", "{a: 1, l: [x, z]}"),
        ("op: test, path: /spec/missing, value: null", "{a: 1, l: [x, z]}"),
    ],
)
def test_operations(operation, expected):
    assert_same(patched(document("{a: 1, l: [x, z]}"), f"- {{{operation}}}")["spec"], expected)


@pytest.mark.parametrize(
    ("patch", "message"),
    [
        ("- {op: remove, path: /spec/b}", "(remove /spec/b) fails: the object has no /spec/b"),
        ("- {op: add, path: /spec/b/c, value: 1}", "the object has no /spec/b"),
        ("- {op: remove, path: /spec/x/z}", "write a `/` inside a key as `~1`"),
        ("- {op: add, path: /spec/a/b, value: 1}", "/spec/a is a scalar"),
        ("- {op: add, path: /spec/l/2, value: 1}", "/spec/l is a list of 1, with no index 2"),
        ("- {op: remove, path: /spec/l/-}", "'-' is not an index"),
        ("- {op: test, path: /spec/a, value: hunter3}", "the object has another value there"),
        ("- {op: add, path: spec, value: 1}", "a path must start with `/`"),
        ("- {op: replace, path: '', value: 1}", "can only be replaced by a mapping"),
        (f"{TOUCH}\n- {{op: merge, path: /a}}", "operation 2 of the JSON patch needs an `op`"),
        ("- {op: move, path: /a}", "needs a `from`"),
        ("- hunter3", "must be a list of mappings"),
        ("[{op: remove, path: /spec}]", "invalid JSON"),
    ],
)
def test_refusals_name_the_cause_and_no_value(patch, message):
    with pytest.raises(BuildError) as caught:
        patched(document("{a: hunter2, l: [hunter2], x/z: 1}"), patch)
    assert message in str(caught.value)
    assert "hunter" not in str(caught.value)


@pytest.mark.parametrize(
    ("written", "respelled"),
    [("1.10", "1.1"), ("'1.10'", "1.10"), ("0x1F", "31"), ("1000000", "1e+06"), ("~", "null")],
)
def test_the_whole_object_is_respelled(written, respelled):
    resource = patched(document("{}", metadata=f"annotations: {{a: {written}}}"), TOUCH)
    assert resource["metadata"]["annotations"] == {"a": respelled}


def test_only_needed_quotes_are_left_for_later_merges():
    resource = patched(document("{a: 'x', b: '1'}"), TOUCH, "{a: 2, b: 2}")
    assert_same(resource["spec"], "{a: 2, b: '2'}")


def test_large_integers_stay_exact_unlike_in_kustomize():
    assert patched(document("{a: 9007199254740993}"), TOUCH)["spec"] == {"a": 2**53 + 1}


def test_an_object_cannot_be_doubled_without_end():
    doublings = [{"op": "copy", "from": "/a", "path": "/a/-"}] * 40
    with pytest.raises(LimitError, match="134,217,728 characters"):
        parse_json_patch(json.dumps(doublings)).apply({"a": ["x" * 100_000]}, Growth())


def test_objects_share_nothing_with_the_patch():
    patch = parse_json_patch("- {op: add, path: /a, value: []}\n- {op: add, path: /a/-, value: 1}")
    assert patch.apply({}, Growth()) == patch.apply({}, Growth()) == {"a": [1]}


POINTERS = st.lists(KEYS, max_size=2).map(
    lambda keys: "/a" + "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in keys)
)


@seeded
@given(TREES, st.sampled_from(["add", "remove", "replace"]), POINTERS, TREES)
def test_what_the_rfc_allows_has_the_rfcs_result(tree, op, path, value):
    operations = [{"op": op, "path": path, "value": value}]
    try:
        ours = parse_json_patch(json.dumps(operations)).apply({"a": tree}, Growth())
    except BuildError:
        with pytest.raises(
            (jsonpatch.JsonPatchException, jsonpatch.JsonPointerException, TypeError)
        ):
            jsonpatch.apply_patch({"a": tree}, operations)
        return
    try:
        assert ours == jsonpatch.apply_patch({"a": tree}, operations)
    except jsonpatch.JsonPatchConflict:
        assert op == "replace"
