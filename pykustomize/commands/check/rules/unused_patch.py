"""`unused-patch`, which transformers/patches.py reports."""

from __future__ import annotations

from collections.abc import Iterable

from pykustomize.base.reports import Finding
from pykustomize.commands.check.builds import Run
from pykustomize.commands.check.rule import Rule


class UnusedPatch(Rule):
    name = "unused-patch"
    summary = "A patch's target selects nothing"
    needs_whole_build = True

    @classmethod
    def across(cls, findings: list[Finding], run: Run) -> Iterable[Finding]:
        return run.used_nowhere(findings)
