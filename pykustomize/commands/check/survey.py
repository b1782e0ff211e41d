"""What is kept of each build of a run, and the findings that hold for them all."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from pykustomize.base.findings import Finding
from pykustomize.base.places import Place
from pykustomize.base.wording import counted
from pykustomize.commands.check.patched_later import LaterPatch
from pykustomize.commands.judging import CrdTexts, Unsettled
from pykustomize.kube.resource import ResourceId
from pykustomize.kube.scopes import GroupKind
from pykustomize.sources.files.paths import absolute_path


class Candidate(NamedTuple):
    """A finding of one build, which another build may clear or repeat."""

    finding: Finding
    unless_read: str = ""
    unless_used: Hashable = None
    """The `key` of its place, if it is about a setting that has no effect."""
    cause: Hashable = None
    """Findings with one cause, such as a template's line that many releases print, become one."""


class Examination(NamedTuple):
    """What one build shows, in a form that a worker process can send back."""

    name: str
    candidates: list[Candidate]
    used_settings: set[tuple[object, ...]]
    """The `key` of each one's place, which starts with its file."""
    objects: list[tuple[ResourceId, Place]]
    scopes: dict[GroupKind, bool]
    folder: str
    """The root's real path. It is empty for a git URL or a mapping."""
    bases: set[str]
    """The real paths of its bases, and of the root's subfolders whose files it lists."""
    files_read: set[str]
    folders_in_doubt: set[str]
    """The Components that a followed object which failed might have used too."""
    crds: CrdTexts
    """Those that it has. They are kept only in a run of several roots."""
    unsettled: list[Unsettled]
    unread_charts: set[str]
    """The names of those whose templates could not be followed, in search of unused values."""
    later_patches: set[LaterPatch]
    """Those of its Flux and Argo CD objects, if they were not followed."""
    is_unchanged: bool = False
    """Whether the commit that it is compared with has the same files for it."""


class Survey(NamedTuple):
    """All the builds of one check."""

    examinations: list[Examination]
    is_one_cluster: bool
    """Roots that were found, not named, or that are followed may be for different clusters."""
    paths_of_failures: frozenset[str] = frozenset()
    """The real paths of the roots that failed, and of what they list."""
    unchanged: tuple[Examination, ...] = ()
    """Those that hold for the earlier commit too, before other roots had their say."""

    def files_read(self) -> set[str]:
        return set().union(*(each.files_read for each in self.examinations))

    def not_cleared(self) -> Iterator[Candidate]:
        """Yield the candidates that no other build clears, or might."""
        builds = self.examinations
        read = self.paths_of_failures | self.files_read()
        used = set().union(*(each.used_settings for each in builds))
        in_doubt = self.paths_of_failures.union(*(each.folders_in_doubt for each in builds))
        for candidate in (candidate for each in builds for candidate in each.candidates):
            folder = os.path.dirname(absolute_path(candidate.finding.file))
            may_be_used = candidate.unless_used in used or folder in in_doubt
            if candidate.unless_read not in read and not (candidate.unless_used and may_be_used):
                yield candidate


def one_for_each_cause(candidates: Iterable[Candidate]) -> Iterator[Finding]:
    by_cause: dict[Hashable, dict[str, Finding]] = {}
    for finding, _, _, cause in candidates:
        # One line may set a field of many objects.
        alike = finding._replace(object="") if finding.line and finding.field else finding
        by_cause.setdefault(cause or alike, {}).setdefault(finding.object, finding)
    for first, *others in map(dict.values, by_cause.values()):
        if others:
            too = f" (and likewise for {counted(len(others), 'other')})"
            first = first._replace(message=first.message + too)
        yield first
