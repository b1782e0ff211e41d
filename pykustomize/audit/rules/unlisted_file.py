"""`unlisted-file`."""

from __future__ import annotations

import os
from collections.abc import Iterable

from pykustomize.audit.builds import FinishedBuild, Run
from pykustomize.audit.rule import Rule
from pykustomize.reports import Finding, few_of
from pykustomize.sources.paths import absolute_path


class UnlistedFile(Rule):
    name = "unlisted-file"
    summary = "A file of resources is in no kustomization"
    is_hint = True

    def finished(self, build: FinishedBuild) -> None:
        for folder, entry, objects in build.unlisted_files:
            names = few_of([str(id_) for id_, _ in objects])
            message = "nothing lists this file, so it is not in the build"
            advice = f"list {entry} in {folder.kustomization.file}, or remove it"
            self.report(names, objects[0][1], message, advice, "")

    @classmethod
    def across(cls, findings: list[Finding], run: Run) -> Iterable[Finding]:
        read = set().union(*(each.files_read for each in run.examinations))
        return (f for f in findings if os.path.normpath(absolute_path(f.file)) not in read)
