"""Whole trees, against the bytes that kustomize prints."""

import json

import pytest

from tests.support import TESTDATA

TREES = sorted(path.parent for path in TESTDATA.glob("golden/*/expected.yaml"))
CASES = [
    pytest.param(suite.parent, case, id=f"{suite.parent.name}/{case['name']}")
    for suite in sorted(TESTDATA.glob("*/cases.jsonl"))
    for case in map(json.loads, suite.read_text().splitlines())
]


@pytest.mark.parametrize("tree", TREES, ids=lambda tree: tree.name)
def test_a_golden_tree(tree, command):
    status, output, _ = command("build", "--enable-helm", tree)
    assert (status, output) == (0, (tree / "expected.yaml").read_text("utf-8"))


@pytest.mark.parametrize(("suite", "case"), CASES)
def test_a_deliberate_difference(suite, case, command):
    status, output, errors = command("build", *case["args"], suite / case["dir"])
    expected = (1, "") if "fails" in case else (0, (suite / case["expected"]).read_text("utf-8"))
    assert (status, output) == expected
    assert [text for text in case.get("says", []) if text.lower() not in errors.lower()] == []
