"""`overreach`."""

from __future__ import annotations

from pykustomize.base.places import Place
from pykustomize.base.trees import node_at
from pykustomize.base.wording import few_of
from pykustomize.commands.check.finder import Finder
from pykustomize.commands.check.finished_build import FinishedBuild
from pykustomize.commands.check.overreaches import (
    Overreaching,
    deleted_unnamed,
    deleted_whole,
    foreign_peers,
    foreign_subjects,
)
from pykustomize.kube.nodes import path_by_names
from pykustomize.kube.resource import Resource, ResourceId
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kube.targets import Selector
from pykustomize.kustomize.observer import Actor
from pykustomize.kustomize.rules import OVERREACH
from pykustomize.kustomize.transformers.labels import LabelTransformer
from pykustomize.kustomize.transformers.namespace import NamespaceTransformer
from pykustomize.kustomize.transformers.patches import PatchTransformer
from pykustomize.kustomize.transformers.patching import MergePatch
from pykustomize.yaml import text_at, to_plain


class Overreach(Finder):
    rules = (OVERREACH,)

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

    def step(
        self, actor: Actor | None, target: Resource | None = None, source: Resource | None = None
    ) -> None:
        if isinstance(actor, MergePatch) and target is not None:
            self._before_patch(actor, target)

    def _before_patch(self, patch: MergePatch, resource: Resource) -> None:
        target = self._target
        for path in deleted_whole(patch.body, resource.body):
            message = f"`$patch: delete` removes all of {path[-1]}, not only what stands beside it"
            advice = (
                "to remove one key, set it to null; to remove one item, put the directive in it"
            )
            self.report(
                str(resource.id),
                patch.place.child(*path),
                message,
                advice,
                path_by_names(patch.body, path),
            )
        if target and text_at(patch.body, "$patch") == "delete":
            if not self._deletions or self._deletions[-1][0] is not target:
                self._deletions.append((target, ResourceId.of(patch.written), []))
            self._deletions[-1][2].append(resource)

    def finished(self, build: FinishedBuild) -> None:
        for (resource, path, old, message, advice), place in self._changes:
            # A later patch may have put it back.
            if resource in build and to_plain(node_at(resource.body, path)) != old:
                self.report(str(resource.id), place, message, advice, path)
        for target, named, deleted in self._deletions:
            if others := deleted_unnamed(target, named, deleted):
                message = f"the target also selects {few_of(others)}, which the patch deletes too"
                advice = "name the kind and the name in the target, or take the target out"
                self.report(f"patch that deletes {named}", target.place, message, advice)
