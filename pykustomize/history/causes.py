"""For each kind of step in a build, the line that set a field."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from pykustomize.base.field_paths import read_pointer
from pykustomize.base.places import Place
from pykustomize.base.trees import ABSENT, value_at
from pykustomize.history.compare import Item, match_items, shape_below, shape_of
from pykustomize.history.secrets.spots import Spot
from pykustomize.history.versions import Blame, Cause, Edit, Relaying, own_cause
from pykustomize.kube.schema import Shape
from pykustomize.kustomize.generators.data import ConfigMapGenerator, GeneratorOptions
from pykustomize.kustomize.observer import Actor, Chore, is_in_resource, step_name
from pykustomize.kustomize.steps import Generation
from pykustomize.kustomize.transformers.base import Transformer
from pykustomize.kustomize.transformers.images import Image, split_image
from pykustomize.kustomize.transformers.name_hash import HashTransformer
from pykustomize.kustomize.transformers.patching import JsonOperation, MergePatch
from pykustomize.yaml import text_at, to_plain

_DIRECTIVE = "$patch"


def cause_of(actor: Actor) -> Cause:
    if isinstance(actor, MergePatch):
        return Merge(actor)
    if isinstance(actor, JsonOperation):
        return _JsonCopy(actor) if "from" in actor.fields else _JsonStep(actor)
    if isinstance(actor, Image):
        return _ImageEntry(actor)
    if isinstance(actor, HashTransformer):
        return _Hashed()
    if isinstance(actor, Generation):
        return Generated(actor)
    if isinstance(actor, Transformer):
        return _Transformed(actor)
    return At(actor.place, actor.name if isinstance(actor, Chore) else step_name(actor))


def is_patch(cause: Cause) -> bool:
    return isinstance(own_cause(cause), Merge | _JsonStep)


class At(NamedTuple):
    """A step that has one place for all that it changes."""

    place: Place | None
    by: str

    def blame(self, edit: Edit) -> Blame:
        if self.place and self.place.file and not (self.place.text or is_in_resource(self.place)):
            return Blame(None, f"{self.by}, from {self.place.file}")
        return Blame(self.place, self.by)


class Written(NamedTuple):
    """A resource as it stands in a file."""

    place: Place

    def blame(self, edit: Edit) -> Blame:
        return Blame(self.place.child(*edit.path), "resource")


class Merge:
    def __init__(self, patch: MergePatch) -> None:
        self.patch = patch
        self._items: dict[tuple[int, int], dict[str | int, Item]] = {}

    def blame(self, edit: Edit) -> Blame:
        """Follow the path as far as the patch has it. Its lists have other indexes."""
        place, built = self.patch.place, edit.body
        written: Any = self.patch.body
        shape = shape_of(built)
        for step in edit.path:
            own: str | int | None = None
            if text_at(written, _DIRECTIVE) == "delete":
                return Blame(place.child(_DIRECTIVE), "patch")
            if type(written) is dict and step in written:
                own = step
            elif type(written) is list and type(built) is list:
                lists = id(written), id(built)
                if lists not in self._items:
                    self._items[lists] = _items_in_patch(written, built, shape)
                item = self._items[lists].get(step)
                # A list that replaces another has no line for an item that it drops.
                own = item.new if item and (item.condition or edit.new is not ABSENT) else None
            if own is None:
                break
            place, written = place.child(own), written[own]
            built, shape = value_at(built, (step,)), shape_below(shape, step)
        return Blame(place, "patch")


def _items_in_patch(
    written: list[Any], built: list[Any], shape: Shape | None
) -> dict[str | int, Item]:
    """By the index of a built item, return its pair, whose `new` is its index in the patch."""
    numbers = [
        n for n, item in enumerate(written) if type(item) is not dict or [*item] != [_DIRECTIVE]
    ]
    return {
        item.old: item._replace(new=numbers[item.new])
        for item in match_items(built, to_plain([written[n] for n in numbers]), shape)
        if item.old is not None and item.new is not None
    }


class _JsonStep(NamedTuple):
    operation: JsonOperation

    def blame(self, edit: Edit) -> Blame:
        fields, place = self.operation
        if edit.new is ABSENT or fields["op"] not in ("add", "replace"):
            place = place.child("path")
        else:
            place = place.child("value", *edit.path[fields["path"].count("/") :])
        return Blame(place, f"patch ({fields['op']} {fields['path']})")


class _JsonCopy(Relaying):
    """A JSON patch's `copy` or `move`."""

    def __init__(self, operation: JsonOperation) -> None:
        super().__init__(_JsonStep(operation))
        self._source = tuple(read_pointer(str(operation.fields["from"])))

    def copies_secret(self, edit: Edit) -> bool:
        return Spot(edit.body).at(self._source).is_secret


class _ImageEntry(NamedTuple):
    entry: Image

    def blame(self, edit: Edit) -> Blame:
        """Of the entry's keys, point at the one that changed the version, if any did."""
        is_new_version = split_image(str(edit.old))[1:] != split_image(str(edit.new))[1:]
        keys = ["digest", "newTag", "tagSuffix"] if is_new_version else ["newName"]
        given = [key for key in keys if self.entry.has_key(key)]
        return Blame(self.entry.place.child(*given[:1]), "images")


class _Transformed(NamedTuple):
    transformer: Transformer

    def blame(self, edit: Edit) -> Blame:
        return At(self.transformer.place_for(edit.path), self.transformer.step_name()).blame(edit)


class _Hashed:
    def blame(self, edit: Edit) -> Blame:
        return Blame(edit.version.resource.place, "hash of the content")


class Generated:
    def __init__(self, generation: Generation) -> None:
        self._generation = generation
        self._places_of_keys: dict[str, Place] | None = None

    def blame(self, edit: Edit) -> Blame:
        generator = self._generation.generator
        name, place = step_name(generator), generator.place
        if not isinstance(generator, ConfigMapGenerator) or edit.new is ABSENT:
            return Blame(place, name)
        match edit.path:
            case ("data" | "binaryData", str(key)):
                place = self._place_of_key(generator, key)
            case ("metadata", "labels" | "annotations" as section, str(key)):
                place = self._options(lambda o: key in getattr(o, section)).child(section, key)
            case ("immutable",):
                place = self._options(lambda options: options.immutable).child("immutable")
            case ("metadata", key) | ("type" as key,):
                place = place.child(key)
        return Blame(place, name)

    def _place_of_key(self, generator: ConfigMapGenerator, key: str) -> Place:
        if self._places_of_keys is None:
            pairs = generator.pairs(self._generation.context)
            self._places_of_keys = {
                name: _with_text(place, data) if place.file != generator.place.file else place
                for name, data, place in pairs
            }
        return self._places_of_keys.get(key, generator.place)

    def _options(self, sets_it: Callable[[GeneratorOptions], bool]) -> Place:
        """Return the place of the entry's own options if those set it, or of the general ones."""
        generator, own, _ = self._generation
        for entry in (*own.config_map_generator, *own.secret_generator):
            if entry.place is generator.place and not sets_it(entry.options):
                return own.generator_options.place
        return generator.place.child("options")


def _with_text(place: Place, content: bytes) -> Place:
    """A file that is one key's whole value has a place with no text, and so with no line."""
    return place if place.text else Place(place.file, content.decode(errors="replace"))
