"""`ignored-patch`, which transformers/patch_effects.py reports."""

from collections.abc import Iterable

from pykustomize.base.reports import Finding
from pykustomize.commands.check.builds import Run
from pykustomize.commands.check.rule import Rule


class IgnoredPatch(Rule):
    name = "ignored-patch"
    summary = "Part of a merge patch has no effect, or its directive reaches the output"

    @classmethod
    def across(cls, findings: list[Finding], run: Run) -> Iterable[Finding]:
        """A patch that has no item to delete in one root may have one in another."""
        return run.used_nowhere(findings)
