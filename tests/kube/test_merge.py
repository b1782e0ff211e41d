import pytest
from hypothesis import given
from hypothesis import strategies as st

from pykustomize import LimitError, ResourceError, yaml
from pykustomize.kube.merge import merge_trees, strategic_merge
from pykustomize.kube.schema import Schema
from tests.kube.support import TREES, assert_same, build, built, document, seeded


def merged(target, *patches, kind="Pod"):
    entries = [{"patch": document(patch, kind)} for patch in patches]
    return built(document(target, kind), patches=entries)["spec"]


@pytest.mark.parametrize(
    ("target", "patch", "expected"),
    [
        ("{a: 1, b: {c: 2}}", "{b: {d: 3}}", "{a: 1, b: {c: 2, d: 3}}"),
        ("{a: [1, 2]}", "{a: [3]}", "{a: [3]}"),
        ("{a: 1, b: 2, c: 3}", "{a: null, b: ~, d: null}", "{c: 3}"),
        ("{a: 1, b: 2}", "\n  a:", "{b: 2}"),
        ("{a: 1, b: 2}", "{a: }", "{b: 2}"),
        ("\n  a:\n  b: null\n  c: {d: }", "{}", "{b: null, c: {}}"),
        ("\n  a:\n  - b:", "{}", "{a: [{b: null}]}"),
        ("{a: null}", "{a: {b: 1, c: null}}", "{a: {b: 1}}"),
        ("{a: {b: 1}}", "{a: {$patch: delete}}", "{}"),
        ("{a: {b: 1}}", "{a: {$patch: replace, c: 2}}", "{a: {c: 2}}"),
        ("{a: {b: 1}}", "{a: {$patch: merge, c: 2}}", "{a: {b: 1, c: 2}}"),
        ("{}", "{a: {$patch: delete}, b: {$patch: replace}}", "{b: {}}"),
        ("{a: [1]}", "{a: [{$patch: delete}]}", "{a: [{$patch: delete}]}"),
        ("{a: {b: 1}}", "{a: {$retainKeys: [c]}}", "{a: {$retainKeys: [c], b: 1}}"),
        ("{a: '1', b: x}", "{a: 1.10, b: 1.10}", "{a: '1.10', b: 1.1}"),
        ("{a: 1, b: 'x'}", "{a: '2', b: true}", "{a: '2', b: 'true'}"),
        ("{a: true}", "{a: no}", "{a: 'no'}"),
    ],
)
def test_mappings_and_scalars(target, patch, expected):
    assert_same(merged(target, patch), expected)


@pytest.mark.parametrize(
    ("target", "first", "expected"),
    [
        ("{}", "{a: '1'}", "{a: '2'}"),
        ("{a: null}", "{a: '1'}", "{a: 2}"),
        ("{a: x}", "{a: '1'}", "{a: 2}"),
        ("\n  a:", "{a: '1'}", "{a: 2}"),
        ("{a: yes}", "{}", "{a: '2'}"),
    ],
)
def test_quoting_lasts_from_one_patch_to_the_next(target, first, expected):
    assert_same(merged(target, first, "{a: 2}"), expected)


@pytest.mark.parametrize(
    ("target", "patch", "expected"),
    [
        ("[{name: a}, {name: b}]", "[{name: c}]", "[{name: c}, {name: a}, {name: b}]"),
        (
            "[{name: a}, {name: b, x: 1}, {name: c}]",
            "[{name: c}, {name: b, z: 2}]",
            "[{name: c}, {name: b, x: 1, z: 2}, {name: a}]",
        ),
        ("[{name: a}, {name: b}]", "[{name: a, $patch: delete}]", "[{name: b}]"),
        ("[{name: a}]", "[{name: b, $patch: delete}]", "[{name: a}]"),
        ("[{name: a}]", "[{name: b}, {$patch: replace}]", "[{name: b}]"),
        ("[{name: a, x: 1}]", "[{name: a, $patch: replace}]", "[{name: a, x: 1}]"),
        ("[{name: a}]", "[]", "[{name: a}]"),
        ("[{name: a, x: 1}, {name: a, x: 2}]", "[{name: a, z: 3}]", "[{name: a, x: 2}]"),
        ("[{name: a}, {x: 1}]", "[]", "[{x: 1}]"),
        ("[{name: a}]", "[{x: 1}]", "[]"),
        ("[{name: a}, null]", "[]", "[{name: a}]"),
        (
            "[{name: a, env: [{name: A}]}]",
            "[{name: a, env: [{name: B}]}]",
            "[{name: a, env: [{name: B}, {name: A}]}]",
        ),
    ],
)
def test_lists_with_a_merge_key(target, patch, expected):
    spec = merged(f"{{containers: {target}}}", f"{{containers: {patch}}}")
    assert_same(spec["containers"], expected)


def test_a_directive_deletes_a_whole_list():
    assert merged("{volumes: [{name: a}]}", "{volumes: [{$patch: delete}]}") == {}


@pytest.mark.parametrize(
    ("target", "patch", "expected"),
    [
        ("[{port: 53}]", "[{port: 53, name: a}]", "[{port: 53, name: a}]"),
        (
            "[{port: 53, protocol: TCP}, {port: 53, protocol: UDP}]",
            "[{port: 53, protocol: UDP, name: a}]",
            "[{port: 53, protocol: TCP}, {port: 53, protocol: UDP, name: a}]",
        ),
        ("[{port: 53, protocol: TCP}]", "[{port: 53, name: a}]", "[{port: 53, protocol: TCP}]"),
        (
            "[{port: 53, protocol: TCP}, {port: 53, protocol: UDP}]",
            "[{port: 53, protocol: TCP, $patch: delete}]",
            "[{port: 53, protocol: UDP}]",
        ),
        ("[{port: 53, protocol: TCP}, null]", "[]", "[{port: 53, protocol: TCP}]"),
        ("[{port: 53}, null]", "[]", "[]"),
    ],
)
def test_ports_merge_by_number_and_protocol(target, patch, expected):
    spec = merged(f"{{ports: {target}}}", f"{{ports: {patch}}}", kind="Service")
    assert_same(spec["ports"], expected)


@pytest.mark.parametrize(
    ("target", "patch", "expected"),
    [
        ("[a, b]", "[c, b]", "[c, b, a]"),
        ("[a]", "[b, {$patch: replace}]", "[b]"),
        ("[a]", "['1', 1]", "['1', a]"),
        ("['1']", "[1]", "['1']"),
    ],
)
def test_lists_of_scalars(target, patch, expected):
    target, patch = (document("{}", metadata=f"finalizers: {each}") for each in (target, patch))
    assert_same(built(target, patches=[{"patch": patch}])["metadata"]["finalizers"], expected)


def test_a_patch_deletes_its_object():
    patch = document("{}") + "$patch: delete"
    assert build(document("{}"), patches=[{"patch": patch}]).resources == []


@pytest.mark.parametrize(
    ("target", "patch", "message"),
    [
        ("{a: {b: hunter2}}", "{a: {b: [1]}}", "at spec.a.b: a list cannot be laid over a scalar"),
        ("{a: {b: 1}}", "{a: hunter2}", "at spec.a: a scalar cannot be laid over a mapping"),
        ("{a: {}}", "{a: {$patch: hunter2}}", "at spec.a: `$patch` must be merge, replace or"),
        ("{volumes: [hunter2]}", "{}", "at spec.volumes: the list merges by `name` but holds a"),
        ("{a: {'': hunter2}}", "{}", "at spec.a: a mapping there has an empty key"),
    ],
)
def test_refusals_name_the_path_and_no_value(target, patch, message):
    with pytest.raises(ResourceError) as caught:
        merged(target, patch)
    assert f"cannot patch Pod it: cannot merge {message}" in str(caught.value)
    assert "hunter2" not in str(caught.value)


def test_a_merge_changes_the_targets_own_mappings():
    labels = {"a": "1"}
    target = {"metadata": {"labels": labels}}
    strategic_merge(target, {"metadata": {"labels": {"b": "2"}}}, Schema())
    assert labels == {"a": "1", "b": "2"}


def test_too_many_elements_without_a_key():
    volumes = [{"x": number} for number in range(501)]
    target = {"apiVersion": "v1", "kind": "Pod", "spec": {"volumes": volumes}}
    with pytest.raises(LimitError, match="250,000 ambiguous pairs"):
        strategic_merge(target, {}, Schema())


@pytest.mark.parametrize(
    ("base", "over", "expected"),
    [
        ("{a: {b: 1}, c: [1]}", "{a: {d: 2}, c: [2]}", "{a: {b: 1, d: 2}, c: [2]}"),
        ("{a: '1'}", "{a: 2}", "{a: 2}"),
        ("a: 1\nb:\nc: null", "{a: null}", "{c: null}"),
    ],
)
def test_helm_values_are_layered_without_changing_them(base, over, expected):
    trees = [yaml.read(text, yaml.RESOURCE) for text in (base, over)]
    assert_same(merge_trees(*trees), expected)
    assert trees == [yaml.read(text, yaml.RESOURCE) for text in (base, over)]


@seeded
@given(st.dictionaries(st.sampled_from("abcdef"), st.integers()), st.data())
def test_a_keyed_list_is_the_union_with_the_patchs_elements_first(old, data):
    new = data.draw(st.dictionaries(st.sampled_from("abcdef"), st.integers()))

    def pod(volumes):
        elements = [{"name": name, "x": x} for name, x in volumes.items()]
        return {"apiVersion": "v1", "kind": "Pod", "spec": {"volumes": elements}}

    assert strategic_merge(pod(old), pod(new), Schema())[0] == pod(new | old | new)


@seeded
@given(TREES, TREES)
def test_any_merge_keeps_the_rest_or_is_refused(old, new):
    def pod(tree):
        return {"apiVersion": "v1", "kind": "Pod", "spec": {"volumes": tree}}

    try:
        result, _ = strategic_merge(pod(old) | {"other": 1}, pod(new), Schema())
    except ResourceError as error:
        assert error.message.startswith("cannot merge at spec.volumes")
    else:
        assert result["other"] == 1
