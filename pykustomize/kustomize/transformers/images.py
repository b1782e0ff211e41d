"""`images`: new names, tags and digests for container images."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from pykustomize import yaml
from pykustomize.base.records import Record
from pykustomize.kube.dotted import DottedIndex, is_dotted_literal
from pykustomize.kube.field_specs import Field, FieldSpec, SpecsByKind
from pykustomize.kube.fields import is_scalar, set_text
from pykustomize.kube.resource import Resource
from pykustomize.kube.resource_set import Group, ResourceSet
from pykustomize.kube.targets import TextTest, compile_pattern
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.transformers.base import Transformer
from pykustomize.yaml import text_at

_TAG = "[a-zA-Z0-9_.{}-]*"


class Image(Record):
    """`name` is a regular expression, as in kustomize."""

    name: str
    new_name: str
    new_tag: str
    digest: str
    tag_suffix: str

    def rewrite(self, image: str, add_suffix: bool) -> str:
        name, tag, digest = split_image(image)
        if self.new_tag or self.digest:
            tag, digest = self.new_tag, self.digest
        elif self.tag_suffix:
            tag, digest = tag + self.tag_suffix * add_suffix, ""
        return (self.new_name or name) + (tag and f":{tag}") + (digest and f"@{digest}")


def split_image(image: str) -> tuple[str, str, str]:
    # A colon before the first slash is that of the registry's port.
    start = max(image.find("/"), 0)
    rest, _, digest = image[start:].partition("@")
    name, _, tag = rest.partition(":")
    return image[:start] + name, tag, digest


class ImageTagTransformer(Transformer):
    image_tag: Image
    field_specs: list[FieldSpec]

    def apply(self, resources: ResourceSet, context: Context) -> None:
        self.as_list().apply(resources, context)

    def as_list(self) -> "Images":
        return Images(self.place, images=[self.image_tag], field_specs=self.field_specs)


class Images(Transformer):
    """All the entries of a kustomization, in one pass over the resources."""

    images: list[Image]
    field_specs: list[FieldSpec]

    def apply(self, resources: ResourceSet, context: Context) -> None:
        specs, entries = SpecsByKind(self.field_specs), _Entries(self.images)
        users = _ImageUsers.of(resources, self.field_specs)
        for resource in resources if users is None else users.to_search(self.images, resources):
            # The search alone can change a resource: it turns `containers: null` into `[]`.
            context.observer.step(self, resource)
            for (parent, key), times in _image_fields(resource, specs):
                image = text_at(parent, key)
                for entry, rewritten in entries.rewrites(image, times):
                    context.observer.step(entry)
                    context.growth.spend(len(rewritten))
                    set_text(parent, key, rewritten)
                    resources.refresh(resource)
                    image = rewritten
                if users is not None:
                    users.add(image, resource)

    def matching_entries(self, resources: ResourceSet) -> set[int]:
        """Return the indexes of the entries that match, and change nothing."""
        entries, users = _Entries(self.images), _ImageUsers.of(resources, self.field_specs)
        among = resources if users is None else users.candidates(self.images, resources)
        for image in self.images_in(among):
            list(entries.rewrites(image, 1))
        return entries.matched

    def images_in(self, resources: Iterable[Resource]) -> set[str]:
        specs = SpecsByKind(self.field_specs)
        return {text_at(*field) for each in resources for field, _ in _image_fields(each, specs)}


class _ImageUsers:
    """Which resources use which image, so that each of many components need not search them all."""

    def __init__(self, resources: ResourceSet) -> None:
        self._names = DottedIndex()
        self._by_name: dict[str, Group] = {}
        self._unsearched: Group = {}
        resources.follow(self._unsearched.setdefault)

    @classmethod
    def of(cls, resources: ResourceSet, specs: list[FieldSpec]) -> "_ImageUsers | None":
        """Return None the first time, since most resources meet only one list of images."""
        key = "images", tuple((*spec.gvk, spec.path) for spec in specs)
        if key not in resources.memo:
            resources.memo[key] = None
        elif resources.memo[key] is None:
            resources.memo[key] = cls(resources)
        users: _ImageUsers | None = resources.memo[key]
        return users

    def add(self, image: str, user: Resource) -> None:
        for name in _names_in(image):
            if name not in self._by_name:
                self._by_name[name] = {}
                self._names.add(name)
            self._by_name[name][user] = None

    def candidates(self, images: list[Image], resources: ResourceSet) -> list[Resource]:
        """Return the users of these images, and what changed since it was last searched."""
        if not all(is_dotted_literal(image.name) for image in images):
            return list(resources)
        users = (self._by_name[n] for image in images for n in self._names.matching(image.name))
        return resources.narrowed([[self._unsearched, *users]])

    def to_search(self, images: list[Image], resources: ResourceSet) -> list[Resource]:
        """Return the candidates to a caller that will `add` their images."""
        candidates = self.candidates(images, resources)
        self._unsearched.clear()
        return candidates


def _image_fields(resource: Resource, specs: SpecsByKind) -> list[tuple[Field, int]]:
    """Return each field that holds an image, and how many times kustomize would reach it."""
    if resource.id.kind == "CustomResourceDefinition":
        return []
    fields: list[Field] = []
    _find_containers(resource.body, fields, resource)
    for spec in specs[resource.id]:
        fields += spec.scalar_slots(resource, create=False)
    same_field: dict[tuple[int, str], list[Field]] = {}
    for field in fields:
        same_field.setdefault((id(field[0]), field[1]), []).append(field)
    return [(repeats[0], len(repeats)) for repeats in same_field.values()]


def _find_containers(node: Any, found: list[Field], owner: Resource) -> None:
    """Find the images in every list of containers, at any depth and in any kind."""
    for child in node.values() if type(node) is dict else node:
        if type(child) is dict or type(child) is list:
            _find_containers(child, found, owner)
    if type(node) is not dict:
        return
    for key in ("containers", "initContainers"):
        for container in node[key] if type(node.get(key)) is list else ():
            if yaml.is_null(container):
                continue
            if type(container) is not dict or not is_scalar(container.get("image")):
                raise owner.error(
                    f"cannot set the images of {owner.id}: "
                    f"each of its {key} must be a mapping, with the image as a single value"
                )
            if "image" in container:
                found.append((container, "image"))


def _names_in(image: str) -> set[str]:
    """Return what an entry's name may match: the image with and without its tag and digest."""
    names = {image}
    for separator in ("@sha256:", ":"):
        for name, found, ending in [name.rpartition(separator) for name in names]:
            if found and re.fullmatch(_TAG, ending):
                names.add(name)
    return names


class _Entries:
    """Finds the entries that match an image, without trying each."""

    def __init__(self, images: list[Image]) -> None:
        self.matched: set[int] = set()
        self._images = images
        self._by_name: dict[str, list[int]] = {}
        self._dots_by_length: dict[int, set[tuple[int, ...]]] = {}
        self._patterns: list[tuple[int, TextTest]] = []
        for number, image in enumerate(images):
            name = image.name
            if is_dotted_literal(name):
                self._by_name.setdefault(name, []).append(number)
                dots = tuple(i for i, character in enumerate(name) if character == ".")
                self._dots_by_length.setdefault(len(name), set()).add(dots)
            else:
                with image.place:
                    test = compile_pattern(f"^{name}(:{_TAG})?(@sha256:{_TAG})?$")
                self._patterns.append((number, test))

    def rewrites(self, image: str, times: int) -> Iterator[tuple[Image, str]]:
        """Apply the entries in order, each as many `times` as kustomize would reach the field.

        Yield each entry that changes the image, with what it makes of it.
        """
        number = -1
        while later := [n for n in self._matching(image) if n > number]:
            number, before = min(later), image
            self.matched.add(number)
            for repeat in range(times):
                if not repeat or number in self._matching(image):
                    image = self._images[number].rewrite(image, add_suffix=not repeat)
            if image != before:
                yield self._images[number], image

    def _matching(self, image: str) -> Iterator[int]:
        for name in _names_in(image):
            # A dot in an entry's name matches any character.
            for dots in self._dots_by_length.get(len(name), ()):
                characters = list(name)
                for position in dots:
                    characters[position] = "."
                yield from self._by_name.get("".join(characters), ())
        yield from (number for number, test in self._patterns if test(image))
