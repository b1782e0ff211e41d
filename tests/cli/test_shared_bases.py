"""What a run remembers from one root must not show in another."""

import json
import random
from pathlib import Path

import pytest

from pykustomize.kustomize.batch import writer
from tests.support import obj, write

pytestmark = pytest.mark.usefixtures("empty_folder")

# Python takes several of these to be equal.
VALUES = [True, 1, 1.0, "1", "true", False, 0, None, [1], [True], {"on": 0}, {"on": False}]
SCHEMA = {
    "definitions": {
        "thing": {
            "x-kubernetes-group-version-kind": [{"version": "v1", "kind": "Thing"}],
            "properties": {"list": {"type": "array", "x-kubernetes-patch-strategy": "merge"}},
        }
    }
}
BASE = {
    "base/kustomization.yaml": "commonLabels: {a: b}\nresources: [r.yaml]",
    "base/r.yaml": "".join(obj("Thing", name, rest="value: 1\nlist: [a]") for name in "ab"),
}


def overlay(chance):
    target = {"name": chance.choice("aabc")}
    operation = {"op": "add", "path": "/value", "value": chance.choice(VALUES)}
    merge = {"apiVersion": "v1", "kind": "Thing", "metadata": target, "list": ["b"]}
    copy = {"source": target, "targets": [{"select": {"name": "b"}, "fieldPaths": ["list.0"]}]}
    settings = [
        {"patches": [{"target": target, "patch": json.dumps([operation])}]},
        {"patchesStrategicMerge": [json.dumps(merge)]},
        {"namespace": chance.choice(["one", "two"])},
        {"replacements": [copy]},
        {"openapi": {"path": "../schema.json"}},
    ]
    chosen = (
        each
        for each, odds in zip(settings, (9, 2, 2, 2, 3), strict=True)
        if odds > chance.randrange(10)
    )
    return json.dumps({"resources": ["../base"]} | {k: v for s in chosen for k, v in s.items()})


@pytest.mark.parametrize("seed, kept_characters", [(0, 1_000_000), (1, 1_000_000), (2, 500)])
def test_each_root_is_as_if_built_alone(command, monkeypatch, seed, kept_characters):
    monkeypatch.setattr(writer, "_KEPT_CHARACTERS", kept_characters)
    chance, roots = random.Random(seed), [f"root{number:02}" for number in range(40)]
    write(BASE | {"schema.json": json.dumps(SCHEMA)})
    write({f"{root}/kustomization.yaml": overlay(chance) for root in roots})
    build = "build", "--load-restrictor=LoadRestrictionsNone"
    alone = {root: command(*build, root) for root in roots}
    texts = {root: text for root, (status, text, _) in alone.items() if status == 0}
    said = {
        line.replace("Error:", f"Error in {root}:")
        for root, (_, _, errors) in alone.items()
        for line in errors.splitlines()
    }
    said.add(f"Error: {len(roots) - len(texts)} of {len(roots)} roots failed")

    _, output, errors = command(*build, "-rk", "-j1")
    assert output == "".join(f"---\n# Root: {root}\n{text}" for root, text in texts.items())
    assert set(errors.splitlines()) == said
    command(*build, "-rk", "-j1", "-o", "out")
    assert {root: Path("out", root, "manifests.yaml").read_text() for root in texts} == texts
