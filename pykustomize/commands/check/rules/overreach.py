"""`overreach`."""

from __future__ import annotations

from pykustomize.base.places import Place, dotted
from pykustomize.base.trees import node_at
from pykustomize.base.wording import few_of
from pykustomize.commands.check.finished_build import FinishedBuild
from pykustomize.commands.check.overreaches import (
    Overreaching,
    deleted_unnamed,
    deleted_whole,
    foreign_peers,
    foreign_subjects,
)
from pykustomize.commands.check.patchings import Patching
from pykustomize.commands.check.rule import Rule
from pykustomize.kube.resource import Resource, ResourceId
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kube.targets import Selector
from pykustomize.kustomize.observer import Actor
from pykustomize.kustomize.transformers.labels import LabelTransformer
from pykustomize.kustomize.transformers.namespace import NamespaceTransformer
from pykustomize.kustomize.transformers.patches import PatchTransformer
from pykustomize.kustomize.transformers.patching import MergePatch
from pykustomize.yaml import text_at, to_plain


class Overreach(Rule):
    name = "overreach"
    summary = "Labels, a namespace or a delete patch change more than was meant"

    def __init__(self) -> None:
        super().__init__()
        self._changes: list[tuple[Overreaching, Place]] = []
        self._target: Selector | None = None
        self._deletions: list[tuple[Selector, ResourceId, list[Resource]]] = []

    def transforming(self, transformer: Actor, resources: ResourceSet) -> None:
        self._target = transformer.target if isinstance(transformer, PatchTransformer) else None
        if isinstance(transformer, LabelTransformer):
            self._changes += ((c, transformer.place) for c in foreign_peers(transformer, resources))
        elif isinstance(transformer, NamespaceTransformer):
            changes = foreign_subjects(transformer, resources)
            self._changes += ((change, transformer.place) for change in changes)

    def patched(self, patching: Patching) -> None:
        patch, target = patching.patch, self._target
        if not isinstance(patch, MergePatch):
            return
        for path in deleted_whole(patch.body, patching.before):
            message = f"`$patch: delete` removes all of {path[-1]}, not only what stands beside it"
            advice = (
                "to remove one key, set it to null; to remove one item, put the directive in it"
            )
            self.report(
                str(patching.resource.id), patch.place.child(*path), message, advice, dotted(path)
            )
        if target and text_at(patch.body, "$patch") == "delete":
            if not self._deletions or self._deletions[-1][0] is not target:
                self._deletions.append((target, ResourceId.of(patch.written), []))
            self._deletions[-1][2].append(patching.resource)

    def finished(self, build: FinishedBuild) -> None:
        for (resource, path, old, message, advice), place in self._changes:
            # A later patch may have put it back.
            if resource in build and to_plain(node_at(resource.body, path)) != old:
                self.report(str(resource.id), place, message, advice, dotted(path))
        for target, named, deleted in self._deletions:
            if others := deleted_unnamed(target, named, deleted):
                message = f"the target also selects {few_of(others)}, which the patch deletes too"
                advice = "name the kind and the name in the target, or take the target out"
                self.report(f"patch that deletes {named}", target.place, message, advice)
