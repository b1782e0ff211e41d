import json
import random

import pytest

from pykustomize import yaml
from pykustomize.base.trees import node_at, walk
from pykustomize.cluster.faults import field_name
from pykustomize.cluster.server import Cluster
from tests.cluster.crds import crd_with, tree, widget
from tests.support import TESTDATA

CLASSES = [
    {"metadata": {"name": "grows"}, "allowVolumeExpansion": True},
    {"metadata": {"name": "fixed"}},
]


def patched(body, patch):
    if type(patch) is not dict:
        return patch
    merged = body | {key: patched(body.get(key, {}), value) for key, value in patch.items()}
    return {key: value for key, value in merged.items() if value is not None}


def changes():
    text = (TESTDATA / "cluster" / "updates.yaml").read_text("utf-8")
    for document in yaml.read_documents(text, yaml.RESOURCE):
        table = yaml.to_plain(document.value)
        body = patched(table["object"], {"metadata": {"name": "a"}})
        for number, change in enumerate(table["changes"]):
            old, new = (patched(body, change.get(side, {})) for side in ("old", "new"))
            yield pytest.param(old, new, change, id=f"{body['kind']}-{number}")


@pytest.mark.parametrize("minor", [29, 34])
@pytest.mark.parametrize(("old", "new", "change"), list(changes()))
def test_change(old, new, change, minor):
    cluster = Cluster(f"1.{minor}")
    faults = cluster.update_faults(old, new, CLASSES)
    found = [(field_name(new, each.path), each.only, each.is_about_change) for each in faults]
    if "refused" in change and minor < change.get("before", 99):
        assert found == [(change["refused"], change.get("only"), not change.get("invalid"))]
        assert faults[0].advice
    else:
        assert found == []
    cause = cluster.restart_cause(old, new)
    assert (cause and field_name(new, cause)) == change.get("restarts")


def messages(old, new, *crds, version="1.34"):
    return [fault.message(new) for fault in Cluster(version, crds).update_faults(old, new)]


def test_a_claim_may_grow_where_its_class_is_not_at_hand():
    old = tree("""{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {
      accessModes: [ReadWriteOnce], storageClassName: b, resources: {requests: {storage: 2Gi}}}}""")
    assert messages(old, patched(old, tree("spec: {resources: {requests: {storage: 3Gi}}}"))) == []


def test_a_field_that_the_server_may_drop_is_no_change():
    container = {"name": "c", "image": "a"}
    old = tree("{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {os: {name: linux}}}")
    old["spec"]["containers"] = [container]
    stopped = container | {"lifecycle": {"stopSignal": "SIGINT"}}
    assert messages(old, patched(old, {"spec": {"containers": [stopped]}})) == []


def test_what_is_filled_in_later_is_not_compared():
    old = tree("{apiVersion: v1, kind: Secret, metadata: {name: a}, type: a}")
    new = old | {"type": "${TYPE}"}
    assert messages(old, new) == messages(new, old) == []


def test_an_object_that_was_invalid_has_not_become_so():
    old = tree("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, extra: 1}")
    assert messages(old, old | {"data": {"a": "b"}}) == []


def test_a_crd_keeps_its_kind_and_its_stored_version():
    old = crd_with({"type": "string"})
    assert messages(old, patched(old, {"spec": {"scope": "Cluster"}})) == [
        "spec.scope cannot be changed"
    ]
    assert messages(old, crd_with({"type": "string"}, name="v2")) == [
        "spec.versions must keep v1, in which objects are stored"
    ]


WIDGETS = crd_with(
    tree("""
type: object
properties:
  note: {type: string, maxLength: 2}
  mode: &fixed
    {type: string, default: a, x-kubernetes-validations: [{rule: self == oldSelf, message: fixed}]}
  size:
    type: integer
    x-kubernetes-validations:
    - {rule: "oldSelf.hasValue() || self == 1", optionalOldSelf: true, message: starts at 1}
  disks:
    type: array
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [name]
    items: {type: object, required: [name], properties: {name: {type: string}, mode: *fixed}}
""")
)
FIXED = "breaks a rule of its CRD: fixed"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("{}", "{mode: a}", []),
        ("{}", "{mode: b}", [f"spec.mode {FIXED}"]),
        ("{mode: '${A}'}", "{mode: b}", []),
        ("{disks: [{name: x}]}", "{disks: [{name: w, mode: b}, {name: x}]}", []),
        (
            "{disks: [{name: x}]}",
            "{disks: [{name: x, mode: b}]}",
            [f"spec.disks.[name=x].mode {FIXED}"],
        ),
        ("{size: 1}", "{size: 2}", []),
        ("{}", "{size: 2}", ["spec.size breaks a rule of its CRD: starts at 1"]),
        ("{note: long}", "{note: long, size: 1}", []),
        ("{note: long}", "{note: longer}", ["spec.note must have at most 2 characters"]),
    ],
)
def test_custom_resource(old, new, expected):
    assert messages(widget(tree(old)), widget(tree(new)), WIDGETS) == expected


def test_an_old_server_does_not_let_an_unchanged_fault_stand():
    old, new = widget({"note": "long"}), widget({"note": "long", "size": 1})
    assert messages(old, new, WIDGETS, version="1.29") == [
        "spec.note must have at most 2 characters"
    ]


def test_objects_of_any_shape_can_be_compared():
    chance, cluster, refused = random.Random(1), Cluster(), 0
    for case in list(changes()) * 12:
        sides = json.loads(json.dumps(case.values[:2]))
        path = chance.choice([path for path, _ in walk(sides) if len(path) > 1])
        node_at(sides, path[:-1])[path[-1]] = chance.choice([None, 0, 1.5, "", "a", [], [[]], {}])
        refused += bool(cluster.update_faults(*sides, CLASSES))
        cluster.restart_cause(*sides)
    assert refused > 100
