"""JSON merge patches (RFC 7386), with which Argo CD changes a source or a generated Application."""

from typing import Any

from pykustomize.base.places import Place
from pykustomize.kube.fields import Tree


def merge_patch(tree: Any, patch: Any) -> Any:
    """Mappings merge, null removes a key, and anything else replaces. Neither tree is changed."""
    if not isinstance(patch, dict):
        return patch
    merged = dict(tree) if isinstance(tree, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = merge_patch(merged.get(key), value)
    return merged


class PatchedPlace(Place):
    """The place of a patched mapping. A field that the patch sets is found in the patch."""

    __slots__ = ("_original", "_patch", "_patch_place")

    def __init__(self, original: Place, patch: Tree, patch_place: Place) -> None:
        place = original
        super().__init__(place.file, place.text, place.start_line, place.path, place.outer)
        self._original = original
        self._patch = patch
        self._patch_place = patch_place

    def child(self, *steps: str | int) -> Place:
        if not steps:
            return self
        key, *below = steps
        if not isinstance(key, str) or key not in self._patch:
            return self._original.child(*steps)
        place = self._patch_place.child(key)
        if isinstance(self._patch[key], dict):
            place = PatchedPlace(self._original.child(key), self._patch[key], place)
        return place.child(*below)


def without_nulls(tree: Any) -> Any:
    """Leave out each key whose value is null, at any depth."""
    if isinstance(tree, list):
        return [without_nulls(item) for item in tree]
    if isinstance(tree, dict):
        return {key: without_nulls(value) for key, value in tree.items() if value is not None}
    return tree
