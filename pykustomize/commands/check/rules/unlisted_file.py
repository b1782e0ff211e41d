"""`unlisted-file`."""

from __future__ import annotations

from pykustomize.base.wording import few_of
from pykustomize.commands.check.finished_build import FinishedBuild
from pykustomize.commands.check.rule import Rule


class UnlistedFile(Rule):
    name = "unlisted-file"
    summary = "A file of resources is in no kustomization"
    is_hint = True

    def finished(self, build: FinishedBuild) -> None:
        for folder, entry, real_path, objects in build.unlisted_files:
            names = few_of([str(each.id) for each in objects])
            message = "nothing lists this file, so it is not in the build"
            advice = f"list {entry} in {folder.kustomization.file}, or remove it"
            self.report(names, objects[0].place, message, advice, "", real_path)
