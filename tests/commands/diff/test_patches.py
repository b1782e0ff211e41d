"""An overlay with the patches builds the new objects."""

import json
import random

import pytest

import pykustomize
from tests.commands.diff.support import below, charted, compare, config, deployment, plain
from tests.support import obj

pytestmark = pytest.mark.usefixtures("empty_folder")


def built(files, folder="."):
    resources = pykustomize.build(folder, files=files, enable_helm=True).resources
    return sorted(resources, key=lambda body: (body["kind"], json.dumps(body["metadata"])))


def patched(old, new, **keywords):
    patch = compare(old, new, patch=True, **keywords).patch
    overlay = {"overlay/kustomization.yaml": f"resources: [../old]\n{patch}"}
    return patch, built(below("old", old) | overlay, "overlay")


def generated(value, more=""):
    user = deployment(containers="{name: a, envFrom: [{configMapRef: {name: settings}}]}")
    generator = f"configMapGenerator: [{{name: settings, literals: [k={value}]}}]"
    return plain(user) | {"kustomization.yaml": f"resources: [all.yaml]\n{generator}\n{more}"}


@pytest.mark.parametrize(
    "old, new",
    [
        (plain(config(a=1, b=1)), plain(config(b="'yes'", **{"c/~d": "'1'"}))),
        (plain(config("a", k=1) + config("b", k=1)), plain(config("b", k=1))),
        (plain(config(k=1)), plain(config(k=r'"a\nb\n\n"'))),
        (generated(1), generated(2)),
        (generated(1, "generatorOptions: {disableNameSuffixHash: true}"), generated(2)),
        (
            generated(1, "namePrefix: a-\nnamespace: a"),
            generated(2, "namePrefix: b-\nnamespace: b"),
        ),
        (
            plain(obj("Role", "a", None, "x/v1") + obj("Role", "a", "b", "x/v1")),
            plain(obj("Role", "a", None, "x/v1", "k: 1") + obj("Role", "a", "b", "x/v1")),
        ),
        (
            plain(config("a.b", k=1) + config("a-b", k=1)),
            plain(config("a.b", k=2) + config("a-b", k=1)),
        ),
        (plain(obj("Thing", "a", api="x/v1")), plain(obj("Thing", "a", api="x/v2"))),
    ],
)
def test_the_overlay_builds_the_new_objects(old, new):
    patch, resources = patched(old, new)
    assert resources == built(new) and "Left out" not in patch


def random_tree(chance, depth):
    names = chance.sample("abcd", chance.randint(0, 4))
    match chance.randrange(4) if depth else None:
        case 0:
            return {name: random_tree(chance, depth - 1) for name in names}
        case 1 | 2:
            return [{"name": name, "v": random_tree(chance, depth - 1)} for name in names]
        case 3:
            return [random_tree(chance, depth - 1) for _ in names]
    return chance.choice([1, True, "1", "x"])


@pytest.mark.parametrize("seed", range(60))
def test_any_two_objects(seed):
    chance = random.Random(seed)
    old, new = (
        plain(
            obj("Thing", "a", rest=f"spec: {json.dumps([random_tree(chance, 3) for _ in 'abc'])}")
        )
        for _ in "ab"
    )
    assert json.dumps(patched(old, new)[1], sort_keys=True) == json.dumps(
        built(new), sort_keys=True
    )


def test_it_says_that_it_cannot_add_an_object():
    diff = compare(config(k=1), config(k=1) + config("b", k="v"), patch=True)
    assert diff.warnings == ["the patches leave out some changes, which their comments name"]
    assert diff.patch == (
        "# Left out: ConfigMap b is new. A patch cannot add it; list it under `resources`.\n"
        "patches: []\n"
    )


@pytest.mark.parametrize("action", ["randAlpha 9 | sha256sum", 'now | date "2006"'])
def test_what_comes_from_chance_is_left_out_and_named(action):
    new = charted(obj("ConfigMap", "a", rest=f"data:\n  k: x{{{{ {action} }}}}\n  fixed: x"))
    patch, [resource] = patched(plain(obj("ConfigMap", "a")), new)
    assert resource["data"] == {"fixed": "x"}
    assert patch.startswith("# Left out: data.k of ConfigMap a comes from random text")


def test_ignored_fields_are_not_patched():
    _, [resource] = patched(
        plain(config(a=1, b=1)), plain(config(a=2, b=2)), ignore_fields=["data.a"]
    )
    assert resource["data"] == {"a": 1, "b": 2}


def test_an_object_with_a_random_name_has_no_target():
    old, new = (charted(config("x{{ randAlpha 9 | lower }}", k=value)) for value in "ab")
    assert compare(old, new, patch=True).patch.endswith("only by chance.\npatches: []\n")


def test_an_integer_that_would_be_rounded_is_left_out():
    patch = compare(config(a=1, b=1), config(a=2**53 + 1, b=2**53), patch=True).patch
    assert "# Left out: data.a of ConfigMap settings holds an integer" in patch
    assert str(2**53) in patch and str(2**53 + 1) not in patch
