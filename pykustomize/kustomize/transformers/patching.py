"""Applies one patch to one resource, and keeps the build's knowledge of it as kustomize would."""

from typing import TYPE_CHECKING

from pykustomize import yaml
from pykustomize.base.places import Place
from pykustomize.base.tuples import NamedTuple
from pykustomize.errors import BuildError, ResourceError
from pykustomize.kube.documents import missing_field
from pykustomize.kube.fields import Tree, set_strings, texts_in
from pykustomize.kube.repeated_keys import repeats_in_copy, rewritten_block, settle_after_merge
from pykustomize.kube.resource import Lineage, Resource
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kustomize.context import Context

if TYPE_CHECKING:
    from pykustomize.kube.json_patch import JsonPatch

# kustomize keeps a resource's lineage in internal annotations. So a JSON patch may count on
# `annotations` being there, and a patch that replaces them all wipes the lineage. To do the same,
# we add this annotation before a patch, and see afterwards whether it is still there.
_MARKER_KEY = "internal.config.kubernetes.io/previousNames"


class MergePatch(NamedTuple):
    body: Tree
    place: Place
    repeats: list[yaml.Repeat]
    written: Tree
    """The body before it was fitted to a target."""
    has_several_targets: bool = False

    def has_odd_metadata(self, target: Resource) -> bool:
        """Say whether it may be meant to rename or move, or lost metadata when it was fitted."""
        metadata = self.written.get("metadata")
        return (
            self.written.keys() <= {"apiVersion", "kind", "metadata"}
            or yaml.text_at(metadata, "namespace") not in ("", target.id.namespace)
            or metadata != self.body.get("metadata")
        )

    def fitted_to(self, target: Resource) -> "MergePatch":
        """Return the patch as kustomize applies it to a selected resource."""
        own = self.body.get("metadata")
        own = own if type(own) is dict else {}
        metadata = dict(own)
        for key in ("labels", "annotations"):
            _refuse_list(metadata, key)
            set_strings(metadata, key, texts_in(rewritten_block(own, key, self.repeats)))
        fitted = {"apiVersion": target.id.api_version, "metadata": metadata}
        return self._replace(body=self.body | fitted)


class JsonOperation(NamedTuple):
    fields: Tree
    place: Place


def merge_into(
    resources: ResourceSet,
    target: Resource,
    patch: MergePatch,
    context: Context,
    allow_name_change: bool = False,
    allow_kind_change: bool = False,
) -> None:
    from pykustomize.kube.merge import strategic_merge

    context.observer.step(patch, target)
    kind, name = target.body.get("kind"), target.metadata.get("name")
    namespace = target.metadata.get("namespace")
    if allow_name_change or allow_kind_change:
        target.remember_id()
    context.growth.add_tree(patch.body)
    changes = yaml.copy_tree(patch.body)
    context.schema.comments.attach(changes, patch.place)
    context.schema.comments.attach_once(target, target.body, target.place)
    repeats = repeats_in_copy(patch.repeats, patch.body, changes)
    _plant_marker(target)
    untyped = {number for scalars in target.quirks.untyped.values() for number in scalars}
    try:
        merged, notes = strategic_merge(target.body, changes, context.schema, untyped)
        if repeats and merged:
            settle_after_merge(repeats, merged)
    except BuildError as error:
        raise _naming(target, error) from None
    if not merged:
        resources.remove(target)
        return
    target.body = merged
    if not _take_marker(target):
        target.lineage = Lineage()
    if type(merged.get("apiVersion")) is str and not merged["apiVersion"]:
        merged["apiVersion"] = None  # what a fitted patch leaves in an object that had none
    if not allow_kind_change:
        merged["kind"] = kind
    if not allow_name_change:
        target.metadata["name"] = name
    if target.id.namespace:
        target.metadata["namespace"] = namespace
    else:
        target.metadata.pop("namespace", None)
    resources.refresh(target)
    # A repeated key has been reported already.
    if not patch.repeats and (not notes.is_plain or patch.has_odd_metadata(target)):
        from pykustomize.kustomize.transformers.patch_effects import PatchReview

        review = PatchReview(target, notes.lists, context, patch.has_several_targets)
        review.report_on(patch.written, patch.place)


def apply_json_patch(
    resources: ResourceSet, target: Resource, patch: "JsonPatch", place: Place, context: Context
) -> None:
    def announce(index: int, body_so_far: Tree) -> None:
        target.body = body_so_far
        context.observer.step(JsonOperation(patch.operations[index], place.child(index)), target)

    # Comments stay behind with the old body: they do not survive the trip through JSON.
    context.schema.comments.attach_once(target, target.body, target.place)
    _plant_marker(target)
    try:
        target.body = patch.apply(target.body, context.growth, announce)
        _refuse_list(target.metadata, "annotations")
        _refuse_nameless(target.body)
    except BuildError as error:
        raise _naming(target, error) from None
    if not _take_marker(target):
        target.lineage.forget_origin()
    target.stringify_annotations()
    target.quirks.untyped.clear()
    resources.refresh(target)


def _refuse_list(metadata: Tree, key: str) -> None:
    if type(metadata.get(key)) is list and metadata[key]:
        raise ResourceError(f"the patch makes metadata.{key} a list, but it must be a mapping")


def _refuse_nameless(body: Tree) -> None:
    if field := missing_field(body):
        raise ResourceError(f"the patch leaves it with no {field}")


def _plant_marker(resource: Resource) -> None:
    if resource.has_internal_annotations:
        metadata = resource.metadata
        if type(metadata.get("annotations")) is not dict:
            metadata["annotations"] = {}
        metadata["annotations"][_MARKER_KEY] = resource.id.name


def _take_marker(resource: Resource) -> bool:
    annotations = resource.metadata.get("annotations")
    return type(annotations) is dict and annotations.pop(_MARKER_KEY, None) is not None


def _naming(target: Resource, error: BuildError) -> BuildError:
    return type(error)(f"cannot patch {target.id}: {error.message}", error.file, error.line)
