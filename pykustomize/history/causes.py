"""For each kind of step in a build, the line that set a field."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from pykustomize.base.places import Place
from pykustomize.base.trees import ABSENT, KeyPath
from pykustomize.history.compare import match_items, shape_below, shape_of
from pykustomize.history.masking import is_secret_data
from pykustomize.history.results import Step
from pykustomize.history.versions import Cause, Edit, Relaying, relative, step_at
from pykustomize.kube.schema import Shape
from pykustomize.kustomize.generators.data import ConfigMapGenerator, GeneratorOptions
from pykustomize.kustomize.observer import Actor, Chore
from pykustomize.kustomize.steps import Generation
from pykustomize.kustomize.transformers.images import Image, split_image
from pykustomize.kustomize.transformers.labels import AnnotationsTransformer, LabelTransformer
from pykustomize.kustomize.transformers.name_hash import HashTransformer
from pykustomize.kustomize.transformers.namespace import NamespaceTransformer
from pykustomize.kustomize.transformers.patching import JsonOperation, MergePatch
from pykustomize.yaml import text_at, to_plain

# The way from a kustomization's entry, or from a config, to the setting that holds the value.
_SETTINGS: dict[str, KeyPath] = {
    "labels": ("pairs",),
    "replicas": ("count",),
    "AnnotationsTransformer": ("annotations",),
    "LabelTransformer": ("labels",),
    "PrefixTransformer": ("prefix",),
    "ReplicaCountTransformer": ("replica", "count"),
    "SuffixTransformer": ("suffix",),
}
_PLAINER_NAMES = {
    "DefaultNamespace": "release namespace",
    "ExecFunction": "function",
    "PythonFunction": "function",
    "metadata": "label of its controller",
}
_DIRECTIVE = "$patch"
_LISTS_OF_CONFIGS = ("items", "generators", "transformers")


def cause_of(actor: Actor) -> Cause:
    if isinstance(actor, Chore):
        return At(actor.place, actor.name)
    if isinstance(actor, MergePatch):
        return Merge(actor)
    if isinstance(actor, JsonOperation):
        return _CopyOperation(actor) if "from" in actor.fields else _Operation(actor)
    if isinstance(actor, Image):
        return _ImageEntry(actor)
    if isinstance(actor, NamespaceTransformer):
        is_config = actor.metadata.place is actor.place
        place = actor.place.child("metadata", "namespace") if is_config else actor.metadata.place
        return At(place, name_of(actor))
    if isinstance(actor, HashTransformer):
        return _Hashed()
    if isinstance(actor, Generation):
        return Generated(actor)
    return _Setting(actor)


def name_of(actor: Actor) -> str:
    """Return the kustomization's field that an actor comes from, or else the kind of its config."""
    keys = [step for step in actor.place.path if isinstance(step, str)]
    return keys[-1] if keys and keys[-1] not in _LISTS_OF_CONFIGS else type(actor).__name__


class At(NamedTuple):
    """A step that has one place for all that it changes."""

    place: Place | None
    by: str

    def step_for(self, change: Edit) -> Step:
        if self.place is not None and self.place.file and not self.place.text:
            return step_at(None, f"{self.by}, from {self.place.file}")
        return step_at(self.place, self.by)


class Written(NamedTuple):
    """A resource as it stands in a file."""

    place: Place

    def step_for(self, change: Edit) -> Step:
        return step_at(self.place.child(*change.path), "resource")


class Merge(NamedTuple):
    patch: MergePatch

    def step_for(self, change: Edit) -> Step:
        """Follow the path as far as the patch has it. Its lists have other indexes."""
        place, built = self.patch.place, change.body
        written: Any = self.patch.body
        shape = shape_of(built)
        for step in change.path:
            own: str | int | None = None
            if text_at(written, _DIRECTIVE) == "delete":
                return step_at(place.child(_DIRECTIVE), "patch")
            if type(written) is dict and step in written:
                own = step
            elif type(written) is list and type(built) is list:
                own = _index_in_patch(written, built, step, shape, change.new is ABSENT)
            if own is None:
                break
            place, written = place.child(own), written[own]
            built, shape = built[step], shape_below(shape, step)
        return step_at(place, "patch")


def _index_in_patch(
    written: list[Any], built: list[Any], index: str | int, shape: Shape | None, is_gone: bool
) -> int | None:
    numbers = [
        n for n, item in enumerate(written) if type(item) is not dict or [*item] != [_DIRECTIVE]
    ]
    for item in match_items(built, to_plain([written[n] for n in numbers]), shape):
        # A list that replaces another has no line for an item that it drops.
        if item.old == index and item.new is not None and (item.condition or not is_gone):
            return numbers[item.new]
    return None


class _Operation(NamedTuple):
    operation: JsonOperation

    def step_for(self, change: Edit) -> Step:
        fields, place = self.operation
        if change.new is ABSENT or fields["op"] not in ("add", "replace"):
            place = place.child("path")
        else:
            place = place.child("value", *change.path[fields["path"].count("/") :])
        return step_at(place, f"patch ({fields['op']} {fields['path']})")


class _CopyOperation(Relaying):
    """A JSON patch's `copy` or `move`."""

    def __init__(self, operation: JsonOperation) -> None:
        super().__init__(_Operation(operation))
        self._source = tuple(str(operation.fields["from"]).split("/")[1:])

    def copies_secret(self, change: Edit) -> bool:
        return is_secret_data(change.body, self._source)


class _ImageEntry(NamedTuple):
    entry: Image

    def step_for(self, change: Edit) -> Step:
        """Of the entry's keys, point at the one that changed the version, if any did."""
        entry = self.entry
        keys = ["newName"]
        if split_image(str(change.old))[1:] != split_image(str(change.new))[1:]:
            keys = ["digest", "newTag", "tagSuffix"]
        return step_at(entry.place.child(*[*filter(entry.has_key, keys)][:1]), "images")


class _Hashed:
    def step_for(self, change: Edit) -> Step:
        return step_at(change.version.resource.place, "hash of the content")


class _Setting(NamedTuple):
    actor: Actor

    def step_for(self, change: Edit) -> Step:
        name = name_of(self.actor)
        place = self.actor.place
        if place.path[-1:] != (name,):
            place = place.child(*_SETTINGS.get(name, ()))
        if isinstance(self.actor, LabelTransformer | AnnotationsTransformer):
            place = place.child(*change.path[-1:])
        return At(place, _PLAINER_NAMES.get(name, name)).step_for(change)


class Generated:
    def __init__(self, generation: Generation) -> None:
        self._generation = generation
        self._places_of_keys: dict[str, Place] | None = None

    def step_for(self, change: Edit) -> Step:
        generator = self._generation.generator
        name, place = name_of(generator), generator.place
        if not isinstance(generator, ConfigMapGenerator) or change.new is ABSENT:
            return step_at(place, name)
        match change.path:
            case ("data" | "binaryData", str(key)):
                place = self._place_of_key(generator, key)
                if place.file != generator.place.file:
                    return Step(relative(place.file), place.line or 1, name)
            case ("metadata", "labels" | "annotations" as section, str(key)):
                place = self._options(lambda o: key in getattr(o, section)).child(section, key)
            case ("immutable",):
                place = self._options(lambda options: options.immutable).child("immutable")
            case ("metadata", key) | ("type" as key,):
                place = place.child(key)
        return step_at(place, name)

    def _place_of_key(self, generator: ConfigMapGenerator, key: str) -> Place:
        if self._places_of_keys is None:
            pairs = generator.pairs(self._generation.context)
            self._places_of_keys = {name: place for name, _, place in pairs}
        return self._places_of_keys.get(key, generator.place)

    def _options(self, sets_it: Callable[[GeneratorOptions], bool]) -> Place:
        """Return the place of the entry's own options if those set it, or of the general ones."""
        generator, own, _ = self._generation
        for entry in (*own.config_map_generator, *own.secret_generator):
            if entry.place is generator.place and not sets_it(entry.options):
                return own.generator_options.place
        return generator.place.child("options")
