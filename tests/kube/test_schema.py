import json

import pytest

from pykustomize import InputError
from pykustomize.kube.schema import Schema
from tests.kube.support import assert_same, built, document

BY_NAME = {
    "type": "array",
    "x-kubernetes-patch-strategy": "merge",
    "x-kubernetes-patch-merge-key": "name",
}
COMMENT = f"# {json.dumps(BY_NAME)}"
OLD, NEW = "{l: [{name: a}]}", "{l: [{name: b}]}"
MERGED, REPLACED = "{l: [{name: b}, {name: a}]}", NEW


def thing(spec):
    return document(spec, "Thing", "example.com/v1")


def schema_file(spec):
    kind = {"group": "example.com", "version": "v1", "kind": "Thing"}
    definitions = {
        "Thing": {"properties": {"spec": spec}, "x-kubernetes-group-version-kind": [kind]},
        "List": BY_NAME,
    }
    return json.dumps({"definitions": definitions})


def merged_under(spec_schema, target, patch):
    files = {"schema.json": schema_file(spec_schema)}
    return built(target, files, openapi={"path": "schema.json"}, patches=[{"patch": patch}])["spec"]


@pytest.mark.parametrize(
    ("spec_schema", "expected"),
    [
        ({"properties": {"l": BY_NAME}}, MERGED),
        ({"properties": {"l": {"$ref": "#/definitions/List"}}}, MERGED),
        ({"additionalProperties": BY_NAME}, MERGED),
        ({"properties": {"l": {"$ref": "#/definitions/Missing"}}}, REPLACED),
        ({"properties": {"l": {"allOf": [BY_NAME]}}}, REPLACED),
        ({"properties": {"l": BY_NAME | {"x-kubernetes-patch-strategy": "replace"}}}, REPLACED),
    ],
)
def test_a_custom_schema_says_which_lists_merge(spec_schema, expected):
    assert_same(merged_under(spec_schema, thing(OLD), thing(NEW)), expected)


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("[{name: a, k: 1, j: 2}, {name: a, k: 1, j: 3}]",) * 2,
        (
            "[{name: a, k: 1}, {name: b, j: 2}]",
            "[{name: b, j: 2}, {name: a, k: 1}, {name: b, j: 2}, {name: b, j: 2}]",
        ),
    ],
)
def test_three_merge_keys(target, expected):
    keyed = BY_NAME | {"x-kubernetes-list-map-keys": ["name", "k", "j"]}
    spec = merged_under({"properties": {"l": keyed}}, thing(f"{{l: {target}}}"), thing("{}"))
    assert_same(spec["l"], expected)


def test_a_custom_schema_displaces_the_builtin_one():
    target, patch = document("{volumes: [{name: a}]}"), document("{volumes: [{name: b}]}")
    assert merged_under({}, target, patch) == {"volumes": [{"name": "b"}]}


@pytest.mark.parametrize(
    ("overlay", "expected"), [({}, MERGED), ({"openapi": {"version": "v1.21.2"}}, REPLACED)]
)
def test_a_bases_schema_counts_unless_the_overlay_chose_one(overlay, expected):
    files = {
        "base/kustomization.yaml": "resources: [thing.yaml]\nopenapi: {path: schema.json}",
        "base/schema.json": schema_file({"properties": {"l": BY_NAME}}),
        "base/thing.yaml": thing(OLD),
    }
    resource = built("", files, resources=["base"], patches=[{"patch": thing(NEW)}], **overlay)
    assert_same(resource["spec"], expected)


@pytest.mark.parametrize(
    ("target", "patch", "expected"),
    [
        (OLD, NEW, REPLACED),
        (f"\n  l: {COMMENT}\n  - name: a", NEW, MERGED),
        (f"\n  {COMMENT}\n  l:\n  - name: a", NEW, MERGED),
        (f"\n  l: [{{name: a}}] {COMMENT}", NEW, MERGED),
        (OLD, f"\n  l: {COMMENT}\n  - name: b", MERGED),
        ("\n  l: # {not JSON}\n  - name: a", NEW, REPLACED),
    ],
)
def test_a_schema_in_a_comment(target, patch, expected):
    assert_same(built(thing(target), patches=[{"patch": thing(patch)}])["spec"], expected)


def test_a_json_patch_drops_the_comments():
    touch = {"target": {"name": "it"}, "patch": '[{"op": "add", "path": "/x", "value": 1}]'}
    target = thing(f"\n  l: {COMMENT}\n  - name: a")
    assert_same(built(target, patches=[touch, {"patch": thing(NEW)}])["spec"], REPLACED)


@pytest.mark.parametrize(
    ("api_version", "kind", "expected"),
    [
        ("v1", "Namespace", True),
        ("rbac.authorization.k8s.io/v1", "ClusterRole", True),
        ("v1", "Pod", False),
        ("example.com/v1", "Namespace", False),
    ],
)
def test_builtin_scopes(api_version, kind, expected):
    assert Schema().is_cluster_scoped(api_version, kind) is expected


@pytest.mark.parametrize(
    ("path", "expected"), [("/things", True), ("/namespaces/{namespace}/things", False)]
)
def test_a_custom_schemas_paths_give_scopes(path, expected):
    kind = {"group": "example.com", "version": "v1", "kind": "Thing"}
    schema = Schema()
    schema.adopt({"paths": {path: {"get": {"x-kubernetes-group-version-kind": kind}}}})
    assert schema.is_cluster_scoped("example.com/v1", "Thing") is expected


def test_a_reference_to_itself_says_nothing():
    loop = {"$ref": "#/definitions/Loop"}
    schema = Schema()
    schema.adopt({"definitions": {"Loop": loop}})
    assert schema.resolve(loop) is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[]", "must be a mapping"),
        ("definitions: [a]", "`definitions` of an OpenAPI document must be a mapping"),
        ("definitions: {A: {x-kubernetes-group-version-kind: [{}]}}", "needs a version and a kind"),
    ],
)
def test_a_malformed_schema(text, message):
    with pytest.raises(InputError, match=message) as caught:
        built(thing("{}"), {"schema.json": text}, openapi={"path": "schema.json"})
    assert caught.value.file.endswith("schema.json")
