"""Each tree in `testdata/mistakes/RULE/` has that mistake, and its `+mended` twin does not."""

import pytest

import pykustomize
from tests.support import TESTDATA

WARNED_BY_BUILD = ("ignored-patch", "lost-fields", "split-release", "float-text", "env-file-text")


@pytest.mark.parametrize("tree", sorted(TESTDATA.glob("mistakes/*/*")), ids=lambda tree: tree.name)
def test_a_tree_or_its_mended_twin(tree):
    rule, is_wrong = tree.parent.name, not tree.name.endswith("+mended")
    findings = pykustomize.check(tree, select=[rule], enable_helm=True)
    assert bool(findings) == is_wrong
    assert all(finding.line for finding in findings)
    warnings = pykustomize.build(tree, enable_helm=True).warnings
    is_warned = any(warning.endswith(f"[{rule}]") for warning in warnings)
    assert is_warned == (is_wrong and rule in WARNED_BY_BUILD)
