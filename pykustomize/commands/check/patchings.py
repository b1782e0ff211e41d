"""What one patch did to one resource."""

from __future__ import annotations

from typing import NamedTuple

from pykustomize.base.places import Place
from pykustomize.base.pointers import read_pointer
from pykustomize.base.trees import KeyPath, node_at
from pykustomize.commands.check.trees import same_path_in
from pykustomize.kube.fields import Tree
from pykustomize.kube.resource import Resource
from pykustomize.kustomize.transformers.patching import JsonOperation, MergePatch
from pykustomize.yaml import text_at, text_of


class Patching(NamedTuple):
    """A merge patch, or one operation of a JSON patch. `before` is a copy of the body."""

    patch: MergePatch | JsonOperation
    resource: Resource
    before: Tree

    def place_nearest(self, *paths: KeyPath) -> Place:
        """Return the part of the patch that is nearest to any of some fields of the resource."""
        if isinstance(self.patch, JsonOperation):
            return self.patch.place
        ways = {path: same_path_in(self.patch.body, self.resource.body, path) for path in paths}
        nearest = min(ways, key=lambda path: len(path) - len(ways[path]))
        return self.patch.place.child(*ways[nearest])

    def place_that_sets(self, path: KeyPath) -> Place | None:
        """Return the part of the patch that gives a field its present value, if any does."""
        body, patch = self.resource.body, self.patch
        if isinstance(patch, MergePatch):
            given, place, pointer = patch.body, patch.place, []
        else:
            given, place = patch.fields.get("value", {}), patch.place.child("value")
            pointer = read_pointer(text_at(patch.fields, "path"))
        depth = len(pointer)
        if depth > len(path) or not all(map(_is_same_step, pointer, path)):
            return None
        steps = same_path_in(given, node_at(body, path[:depth]), path[depth:])
        is_same = text_of(node_at(given, steps)) == text_of(node_at(body, path))
        return place.child(*steps) if is_same and len(steps) == len(path) - depth else None


def _is_same_step(pointed: str, step: str | int) -> bool:
    """Any index will do, since later patches move items."""
    return type(step) is int or pointed == step
