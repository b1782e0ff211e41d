"""`broken-object`."""

from __future__ import annotations

from pykustomize.base.places import Place, dotted
from pykustomize.commands.check.finished_build import FinishedBuild
from pykustomize.commands.check.patchings import Patching
from pykustomize.commands.check.rule import Rule
from pykustomize.commands.check.validity import faults_in


class BrokenObject(Rule):
    name = "broken-object"
    summary = "A patch leaves an object that no cluster takes"

    def __init__(self) -> None:
        super().__init__()
        self._caused: list[tuple[Patching, str, Place]] = []

    def patched(self, patching: Patching) -> None:
        if faults := list(faults_in(patching.resource.body)):
            old = {fault.message for fault in faults_in(patching.before)}
            self._caused += (
                (
                    patching,
                    fault.message,
                    patching.place_nearest(fault.path, fault.other_path or fault.path),
                )
                for fault in faults
                if fault.message not in old
            )

    def finished(self, build: FinishedBuild) -> None:
        """A later step may have mended what a patch broke."""
        places = {(each.resource, message): place for each, message, place in self._caused}
        for (resource, message), place in places.items():
            for fault in faults_in(resource.body) if resource in build else ():
                if fault.message == message:
                    told = f"after this patch, {message}"
                    self.report(str(resource.id), place, told, fault.advice, dotted(fault.path))
