"""Two objects compared by field."""

import pytest

from pykustomize.base.trees import ABSENT, value_at
from pykustomize.history.compare import differences
from pykustomize.kube.field_path import split_path


def shown(old, new):
    return [(str(each.path), each.old, each.new) for each in differences(old, new)]


def pod(**container):
    return {"apiVersion": "v1", "kind": "Pod", "spec": {"containers": [{"name": "c"} | container]}}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (1, True, [("a", 1, True)]),
        ([0], [False], [("a.0", 0, False)]),
        (1, "1", [("a", 1, "1")]),
        (1, 1.0, []),
        (float("nan"), float("nan"), []),
        ({"b": None}, {}, [("a.b", None, ABSENT)]),
        ({}, [], [("a", {}, [])]),
        ({}, {"x.io/y": {"z": 1}}, [("a.[x.io/y]", ABSENT, {"z": 1})]),
        (["x", "z"], ["x", "y", "z"], [("a.1", ABSENT, "y")]),
        (["x", "y"], ["y", "x"], [("a.0", ABSENT, "y"), ("a.1", "y", ABSENT)]),
        ([{"v": 1}, {"v": 2}], [{"v": 1}, {"v": 3}], [("a.1.v", 2, 3)]),
        ([{"name": "x"}, {"name": "y"}], [{"name": "y"}], [("a.[name=x]", {"name": "x"}, ABSENT)]),
        (
            [{"name": "x"}, {"name": "y"}],
            [{"name": "y"}, {"name": "x"}],
            [("a", ["[name=x]", "[name=y]"], ["[name=y]", "[name=x]"])],
        ),
        ([{"name": "x"}] * 2, [{"name": "x"}, {"name": "x", "v": 1}], [("a.1.v", ABSENT, 1)]),
    ],
)
def test_differences(old, new, expected):
    assert shown({"a": old}, {"a": new}) == expected


def test_kubernetes_merge_keys_come_before_names():
    old = pod(volumeMounts=[{"mountPath": "/a", "name": "x"}])
    new = pod(volumeMounts=[{"mountPath": "/a", "name": "y"}])
    assert shown(old, new) == [("spec.containers.[name=c].volumeMounts.[mountPath=/a].name", *"xy")]


def test_a_path_gives_the_indexes_on_each_side():
    old = pod(env=[{"name": "B", "value": "1"}])
    new = pod(env=[{"name": "A"}, {"name": "B", "value": "2"}])
    added, changed = differences(old, new)
    assert (added.path.old, value_at(new, added.path.new)) == (None, {"name": "A"})
    assert (changed.path.old[-2:], changed.path.new[-2:]) == ((0, "value"), (1, "value"))


@pytest.mark.parametrize("key", ["a.b", "a=b", ".dockerconfigjson"])
def test_replacements_can_read_a_printed_key(key):
    (difference,) = differences({"data": {}}, {"data": {key: 1}})
    assert split_path(str(difference.path)) == ("data", key)
