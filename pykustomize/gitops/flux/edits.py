"""The fields that a Flux Kustomization shares with a HelmRelease and its post-renderers."""

from collections.abc import Iterator
from typing import Any

from pykustomize import yaml
from pykustomize.base.places import Place
from pykustomize.base.records import Record
from pykustomize.gitops.kustomizations import edited
from pykustomize.gitops.specs import namespace_of
from pykustomize.kube.field_specs import FieldSpec
from pykustomize.kube.resource import Resource
from pykustomize.kube.targets import Selector
from pykustomize.kustomize.kustomization import Kustomization
from pykustomize.kustomize.transformers.base import Transformer
from pykustomize.kustomize.transformers.images import Image
from pykustomize.kustomize.transformers.labels import (
    OWN_LABELS,
    AnnotationsTransformer,
    LabelTransformer,
)
from pykustomize.kustomize.transformers.patches import PatchTransformer

_OWN_ANNOTATIONS = FieldSpec(Place(""), path="metadata/annotations", create=True)


class Patch(Record):
    patch: str
    target: Selector | None


class _JsonPatch(Record):
    patch: list[Any]
    target: Selector


class Edits(Record):
    """The last two fields are those of Flux's beta APIs."""

    patches: list[Patch]
    images: list[Image]
    patches_strategic_merge: list[Any]
    patches_json6902: list[_JsonPatch]

    def added_to(self, root: Kustomization) -> Kustomization:
        images = list(root.images)
        for image in self.images:
            names = [each.name for each in images]
            if image.name in names:
                at = names.index(image.name)
                images[at] = _merged(images[at], image)
            else:
                images.append(image)
        patches = [PatchTransformer(each.place, **each.given()) for each in self.patches]
        json_patches = [
            PatchTransformer(each.place, patch=yaml.write_json(each.patch), target=each.target)
            for each in self.patches_json6902
        ]
        merges, key = list(root.patches_strategic_merge), "patchesStrategicMerge"
        places = {
            (key, len(merges) + number): self.place.child(key, number)
            for number in range(len(self.patches_strategic_merge))
        }
        return edited(
            root,
            places,
            images=images,
            patches=root.patches + patches,
            patches_json6902=root.patches_json6902 + json_patches,
            patches_strategic_merge=[*merges, *map(yaml.write, self.patches_strategic_merge)],
        )


def _merged(own: Image, given: Image) -> Image:
    """A tag and a digest are replaced as a pair."""
    merged = own.replace(place=given.place, new_name=given.new_name or own.new_name)
    has_version = given.new_tag or given.digest
    return merged.replace(new_tag=given.new_tag, digest=given.digest) if has_version else merged


class CommonMetadata(Record):
    labels: dict[str, str]
    annotations: dict[str, str]

    def steps(self) -> Iterator[Transformer]:
        """Unlike kustomize's fields, these leave selectors and pod templates alone."""
        place = self.place
        yield LabelTransformer(place.child("labels"), labels=self.labels, field_specs=[OWN_LABELS])
        yield AnnotationsTransformer(
            place.child("annotations"), annotations=self.annotations, field_specs=[_OWN_ANNOTATIONS]
        )


class _OwnerLabels(LabelTransformer):
    def step_name(self) -> str:
        return "label of its controller"


def owner_labels(owner: Resource, group: str = "") -> Transformer:
    """Return the step that labels each object with the Flux object that applies it."""
    group = group or owner.id.group
    labels = {f"{group}/name": owner.id.name, f"{group}/namespace": namespace_of(owner)}
    return _OwnerLabels(owner.place.child("metadata"), labels=labels, field_specs=[OWN_LABELS])


class _Named(Record):
    name: str


class KubeConfig(Record):
    secret_ref: _Named
    config_map_ref: _Named

    def cluster(self, owner: Resource) -> str:
        """Another cluster goes by the Secret or ConfigMap that leads to it."""
        name = self.secret_ref.name or self.config_map_ref.name
        return name and f"{namespace_of(owner)}/{name}"
