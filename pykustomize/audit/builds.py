"""What the rules are shown: one finished build, and what is kept of each build of a run."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from pykustomize.building import Remarks
from pykustomize.engine.run import Built
from pykustomize.kube.resource import ResourceId
from pykustomize.kube.scopes import GroupKind
from pykustomize.records import Place
from pykustomize.reports import Finding

Setting = tuple[str, int | None, str]
"""The file, line and field of a patch's target, an image entry or the like."""


class FinishedBuild:
    def __init__(self, built: Built) -> None:
        self.resources = built.resources


class Examination(NamedTuple):
    """What one build shows, in a form that a worker process can send back."""

    name: str
    findings: list[Finding]
    used_settings: set[Setting]
    objects: list[tuple[ResourceId, Place]]
    scopes: dict[GroupKind, bool]
    remarks: Remarks


class Run(NamedTuple):
    """All the builds of one check."""

    examinations: list[Examination]
    is_one_cluster: bool
    """Roots that were found, not named, may be for different clusters."""

    def used_nowhere(self, findings: list[Finding]) -> Iterator[Finding]:
        """Of findings about unused settings, keep those that no other build uses either."""
        used = set().union(*(each.used_settings for each in self.examinations))
        return (each for each in findings if (each.file, each.line, each.field) not in used)
