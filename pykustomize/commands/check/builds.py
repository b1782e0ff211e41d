"""What is kept of each build of a run, for the rules that look across them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from pykustomize.base.places import Place
from pykustomize.base.reports import Finding
from pykustomize.commands.building import Remarks
from pykustomize.kube.resource import ResourceId
from pykustomize.kube.scopes import GroupKind
from pykustomize.sources.files.paths import absolute_path

Setting = tuple[str, int | None, str]
"""The file, line and field of a patch's target, an image entry or the like."""


class Examination(NamedTuple):
    """What one build shows, in a form that a worker process can send back."""

    name: str
    findings: dict[Finding, str]
    """Each with its mistake's `unless_read`."""
    used_settings: set[Setting]
    objects: list[tuple[ResourceId, Place]]
    scopes: dict[GroupKind, bool]
    folder: str
    """The root's real path. It is empty for a git URL or a mapping."""
    bases: set[str]
    """The real paths of its bases, and of the root's subfolders whose files it lists."""
    files_read: set[str]
    remarks: Remarks
    folders_in_doubt: set[str]
    """The Components that a followed object which failed might have used too."""


class Run(NamedTuple):
    """All the builds of one check."""

    examinations: list[Examination]
    is_one_cluster: bool
    """Roots that were found, not named, or that are followed may be for different clusters."""
    paths_of_failures: frozenset[str] = frozenset()
    """The real paths of the roots that failed, and of what they list."""

    def used_nowhere(self, findings: list[Finding]) -> Iterator[Finding]:
        """Of findings about unused settings, keep those that no other root uses, or might."""
        used = set().union(*(each.used_settings for each in self.examinations))
        in_doubt = self.paths_of_failures.union(*(e.folders_in_doubt for e in self.examinations))
        for each in findings:
            folder = os.path.dirname(absolute_path(each.file))
            if (each.file, each.line, each.field) not in used and folder not in in_doubt:
                yield each
