"""Whole Flux repositories, against what tools/record_flux.py got from Flux's own programs."""

import shutil
from pathlib import Path

import pytest
from ruamel.yaml import YAML

import pykustomize
from tests.support import TESTDATA


def in_order(resources):
    return sorted(resources, key=lambda each: (each["kind"], str(each["metadata"]["name"])))


@pytest.mark.parametrize("tree", sorted(TESTDATA.glob("flux/*")), ids=lambda tree: tree.name)
def test_a_golden_tree(tree):
    shutil.copytree(tree, ".", dirs_exist_ok=True)
    result = pykustomize.build("cluster", follow=True)
    expected = YAML(typ="safe", pure=True).load_all(Path("expected.yaml"))
    assert in_order(result.resources) == in_order(expected)
    assert [each for each in result.warnings if "[float-text]" not in each] == []
