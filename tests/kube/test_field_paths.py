import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pykustomize import BuildError, LimitError, yaml
from pykustomize.base.places import Place
from pykustomize.kube.field_path import reach, split_path
from pykustomize.kube.growth import Growth
from pykustomize.kube.replace import FieldWrite, lookup
from pykustomize.kube.resource import Resource
from tests.kube.support import TREES, assert_same, build, build_files, document, seeded

SOURCE = """{l: [{name: web2, v: 1}, {name: web, v: 2}], s: [a, b],
  a.b: 1.10, i: 'web:1', e: [], blank: }"""


def write_field(body, path, value, delimiter="", create=False):
    FieldWrite(value, Growth(), delimiter, create=create).to(Resource(body, Place("")), path)


def replace(spec, source, path, source_options=None, **options):
    replacement = {
        "source": {"name": "it", "fieldPath": f"from.{source}", "options": source_options or {}},
        "targets": [{"select": {"name": "it"}, "fieldPaths": [f"spec.{path}"], "options": options}],
    }
    return build(f"{document(spec)}from: {SOURCE}\n", replacements=[replacement])


def replaced(*arguments, **options):
    return replace(*arguments, **options).resources[0]["spec"]


@pytest.mark.parametrize(
    ("path", "steps"),
    [
        ("a.b", ["a", "b"]),
        (".a", ["a"]),
        (r"a\.b.c", ["a.b", "c"]),
        ("a.[b.c/d].e", ["a", "b.c/d", "e"]),
        ("a.[name=b.c].d", ["a", "[name=b.c]", "d"]),
        ("a.[b]", ["a", "[b]"]),
    ],
)
def test_splitting(path, steps):
    assert list(split_path(path)) == steps


@pytest.mark.parametrize(
    ("source", "options", "expected"),
    [
        ("l.[name=web].v", {}, "2"),
        ("l.0.name", {}, "web2"),
        ("s.-", {}, "b"),
        ("s.[=a]", {}, "a"),
        ("[a.b]", {}, "1.10"),
        (r"a\.b", {"delimiter": ".", "index": 1}, "10"),
        ("i", {"delimiter": ":"}, "web"),
        ("s", {}, ""),
    ],
)
def test_sources(source, options, expected):
    assert replaced("{x: old}", source, "x", options) == {"x": expected}


@pytest.mark.parametrize(
    ("spec", "path", "options", "expected"),
    [
        ("{x: 0}", "x", {}, "{x: 2}"),
        ("{x: 0.5}", "x", {}, "{x: 2}"),
        ("{x: [a]}", "x", {}, "{x: 2}"),
        ("{x: [a, b]}", "x.1", {}, "{x: [a, '2']}"),
        ("{x: [a, b]}", "x.*", {}, "{x: ['2', '2']}"),
        ("{x: [a, ab, b]}", "x.[=a]", {}, "{x: ['2', '2', b]}"),
        ("{x: [{k: a}, {k: ab}]}", "x.[k=^a$].k", {}, "{x: [{k: '2'}, {k: ab}]}"),
        ("{x: [{k: a}, {j: a}]}", "x.*.k", {}, "{x: [{k: '2'}, {j: a}]}"),
        ("{x: a/b}", "x", {"delimiter": "/", "index": 1}, "{x: a/2}"),
        ("{x: a/b}", "x", {"delimiter": "/", "index": -1}, "{x: 2/a/b}"),
        ("{x: a/b}", "x", {"delimiter": "/", "index": 9}, "{x: a/b/2}"),
        ("{}", "x.z.0", {"create": True}, "{x: {z: [2]}}"),
        ("{}", "x.[k=a].v", {"create": True}, "{x: [{k: a, v: 2}]}"),
        ("{}", "[a.io/b]", {"create": True}, "{a.io/b: 2}"),
    ],
)
def test_targets(spec, path, options, expected):
    assert_same(replaced(spec, "l.1.v", path, **options), expected)


@pytest.mark.parametrize(
    ("text", "path", "expected"),
    [
        ('{"b": 1, "a": {"c": "old"}}', "a.c", '{"a":{"c":"web2"},"b":1}'),
        ('{\n  "a": ["x"]\n}', "a.0", '{\n  "a": [\n    "web2"\n  ]\n}'),
        ('{"a": "<"}', "b", '{"a":"\\u003c","b":"web2"}'),
        ("b: 1 # note\na: 'old'\n", "a", "b: 1 # note\na: 'web2'"),
        ("l:\n  - k: a\n", "l.[k=a].v", "l:\n- k: a\n  v: web2"),
    ],
)
def test_paths_into_json_and_yaml_text(text, path, expected):
    spec = replaced(f"{{x: {json.dumps(text)}}}", "l.0.name", f"x.{path}", create=True)
    assert spec == {"x": expected}


def test_a_write_that_is_lost_warns():
    result = replace("{x: null}", "i", "x.z", create=True)
    assert result.resources[0]["spec"] == {"x": None}
    assert "does not change spec.x.z" in result.warnings[0]


@pytest.mark.parametrize(
    ("source", "path", "options", "message"),
    [
        ("z", "x", {}, "cannot read from.z: there is no 'z' in from"),
        ("l.[name=we].v", "x", {}, "there is no '[name=we]' in from.l"),
        ("l.*", "x", {}, "cannot have `*`"),
        ("e", "x", {}, "it is empty"),
        ("blank", "x", {}, "it is empty"),
        ("i", "x", {"source_options": {"delimiter": ":", "index": 2}}, "are 0 to 1"),
        ("i", "z", {}, "there is no such field; `options: {create: true}` adds it"),
        ("i", "l.3", {"create": True}, "there is no '3' in spec.l"),
        ("i", "l.k", {}, "'k' needs a mapping, but spec.l is a list"),
        ("i", "l.[k]", {}, "must be [key=value]"),
        ("i", "l.[=(]", {}, "is not a valid regular expression"),
        ("i", "l", {"delimiter": ":"}, "a delimiter needs a scalar"),
        ("i", "count", {}, "spec.count is an integer and keeps its type"),
        ("i", "x.a", {}, "the text of spec.x, which is not YAML or JSON"),
        ("i", "", {"create": True}, "the path has an empty step"),
    ],
)
def test_refusals_name_the_cause_and_no_value(source, path, options, message):
    with pytest.raises(BuildError) as caught:
        replace("{x: '{hunter2', l: [hunter2], count: 1}", source, path, **options)
    assert message in str(caught.value)
    assert "hunter2" not in str(caught.value)
    assert "web:1" not in str(caught.value)


def test_a_path_of_too_many_steps():
    with pytest.raises(LimitError, match="200 steps"):
        write_field({}, "a." * 300, "x", create=True)


def test_a_write_changes_the_targets_own_mappings():
    labels = {"a": "old"}
    write_field({"labels": labels}, "labels.a", "new")
    assert labels == {"a": "new"}


def test_reaching_a_field_matches_exactly_and_makes_what_is_missing():
    body = {"l": [{"name": "web2"}]}
    assert reach(body, ["l", "[name=web]", "a", "b"]).node == ""
    assert body == {"l": [{"name": "web2"}, {"name": "web", "a": {"b": ""}}]}


KEYS = st.text("ab./", min_size=1, max_size=4).filter(lambda key: key[0] != ".")


@seeded
@given(st.lists(KEYS, min_size=1, max_size=4))
def test_escaped_keys_split_back(keys):
    assert split_path(".".join(key.replace(".", r"\.") for key in keys)) == tuple(keys)


@seeded
@given(st.lists(st.sampled_from(["a", "b", "0", "[name=x].c", "[a.b]"]), max_size=5))
def test_what_is_created_reads_back(steps):
    body, path = {}, ".".join(["a", *steps, "z"])
    write_field(body, path, "value", create=True)
    assert lookup(body, path) == "value"


STEPS = st.sampled_from(["a", "b", "0", "1", "-", "*", "", "[name=a]", "[=a]", "[=(]", "[", "\\"])


@seeded
@given(TREES, st.lists(STEPS, max_size=4), TREES, st.sampled_from(["", ":"]), st.booleans())
def test_any_write_keeps_the_rest_or_is_refused(tree, steps, value, delimiter, create):
    body = {"a": tree, "other": 1}
    try:
        write_field(body, ".".join(["a", *steps]), value, delimiter, create=create)
    except BuildError as error:
        assert error.message
    else:
        assert yaml.read(yaml.write(body), yaml.RESOURCE)["other"] == 1


@pytest.mark.parametrize(("first", "second", "last"), [("1", "http", "http"), ("a", "80", 80)])
def test_a_created_field_has_no_type_to_keep(first, second, last):
    target = {"select": {"name": "it"}, "fieldPaths": ["spec.a.b"], "options": {"create": True}}
    replacements = [{"sourceValue": text, "targets": [target]} for text in (first, second)]
    [pod] = build(document("\n  c: d"), replacements=replacements).resources
    assert pod["spec"]["a"] == {"b": last}


def test_a_later_merge_takes_a_created_number_for_text():
    target = {"select": {"name": "it"}, "fieldPaths": ["spec.made"], "options": {"create": True}}
    base = {"resources": ["r.yaml"], "replacements": [{"sourceValue": "1", "targets": [target]}]}
    files = {
        "kustomization.yaml": "resources: [base]\npatches: [{path: patch.yaml}]",
        "patch.yaml": document("{}"),
        "base/kustomization.yaml": json.dumps(base),
        "base/r.yaml": document("\n  written: 1"),
    }
    assert build_files(files).resources[0]["spec"] == {"made": "1", "written": 1}
