"""Whole trees with one node swapped for something odd give a result or a BuildError."""

import copy
import io
import random
import warnings

import pytest
from ruamel.yaml import YAML, MappingNode, ScalarNode, SequenceNode

import pykustomize
from tests.support import TESTDATA

TREES = sorted(path.parent for path in TESTDATA.glob("golden/*/kustomization.yaml"))
TREES.append(TESTDATA / "example/base")
MUTANTS_OF_A_TREE = 40
ODD_VALUES = [
    *("", "null", "0", "-1", "1.10", "true", "no", ".nan", "2020-01-01", "9" * 20),
    *("[]", "[a]", "[null]", "[[]]", "[{}]", "{}", "{a: b}", "{a: null}", "[{name: x}]"),
    *("''", "' '", "é", "a/b", "a.b", "a=b", "'*'", "'('", "'[x'", "'{'", "$(X)", "..", r'"\0"'),
]
HOLE = "MUTATED-NODE"


def slots(node):
    """Yield the list and the index of each node below this one."""
    if isinstance(node, MappingNode | SequenceNode):
        for index, item in enumerate(node.value):
            yield node.value, index
            yield from slots(item[1] if isinstance(node, MappingNode) else item)


def parse(path):
    with warnings.catch_warnings(action="ignore"):
        return list(YAML().compose_all(path.read_text(encoding="utf-8")))


def mutant(documents, chance):
    documents = copy.deepcopy(documents)
    items, index = chance.choice([slot for document in documents for slot in slots(document)])
    hole = ScalarNode("tag:yaml.org,2002:str", HOLE)
    if chance.random() < 0.15:
        del items[index]
    else:
        items[index] = (items[index][0], hole) if type(items[index]) is tuple else hole
    stream = io.StringIO()
    YAML().serialize_all(documents, stream)
    return stream.getvalue().replace(HOLE, chance.choice(ODD_VALUES))


@pytest.mark.parametrize("tree", TREES, ids=lambda tree: tree.name)
def test_a_mutant_builds_or_is_refused_with_its_file(tree):
    chance = random.Random(tree.name)
    read = pykustomize.build(tree, enable_helm=True).files_read
    paths = [
        p for p in sorted(tree.rglob("*.yaml")) if str(p) in read and p.parent.name != "templates"
    ]
    parsed = {path: parse(path) for path in paths}
    refusals = []
    for path in chance.choices(paths, k=MUTANTS_OF_A_TREE):
        options = {"files": {path: mutant(parsed[path], chance)}, "enable_helm": True}
        try:
            pykustomize.build(tree, offline=True, **options).to_yaml()
            pykustomize.check(tree, offline=True, **options)
        except pykustomize.BuildError as error:
            refusals.append(error)
    assert 0 < len(refusals) < MUTANTS_OF_A_TREE
    assert [str(error) for error in refusals if error.file is None] == []
