"""From YAML documents to resources: checks each one, and unpacks lists."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from pykustomize import yaml
from pykustomize.base.places import Place
from pykustomize.base.records import warn_of_odd_spaces
from pykustomize.errors import BuildError
from pykustomize.kube.fields import Tree
from pykustomize.kube.repeated_keys import keep_first_values, settle_in_resources
from pykustomize.yaml import text_at

Located = tuple[Tree, Place]
Parsed = TypeVar("Parsed")


def read_objects(text: str, file: str, warn: Callable[[str], None] | None = None) -> list[Located]:
    """Read resources. `warn` is told of likely mistakes that kustomize builds all the same."""
    documents = yaml.read_documents(text, yaml.RESOURCE, file, yaml.last_wins)
    warnings = []
    for document in documents:
        if document.repeats:
            body = document.value
            bodies = body["items"] if _is_single(text) and _is_generic_list(body) else [body]
            warnings += settle_in_resources(document.repeats, bodies, file)
    objects = _objects_of(documents, text, file)
    if warn:
        for warning in warnings:
            warn(warning)
        warn_of_odd_spaces(objects, warn)
    return objects


def read_merge_patches(text: str, file: str) -> tuple[list[Located], list[yaml.Repeat]]:
    """Read merge patches, in which the first value of a repeated key counts."""
    documents = yaml.read_documents(text, yaml.RESOURCE, file, yaml.last_wins)
    repeats = [repeat for document in documents for repeat in document.repeats]
    keep_first_values(repeats, file)
    return _objects_of(documents, text, file), repeats


def _objects_of(documents: list[yaml.Document], text: str, file: str) -> list[Located]:
    located = [(document.value, Place(file, text, document.line)) for document in documents]
    return objects_in(located, alone=_is_single(text))


def _is_single(text: str) -> bool:
    return "\n---" not in text


def _is_generic_list(body: Any) -> bool:
    return text_at(body, "kind") in ("List", "ResourceList") and type(body.get("items")) is list


def is_inline(entry: str) -> bool:
    """Tell YAML from a path, in the lists that take both."""
    return not entry or "\n" in entry or ": " in entry or entry.startswith("{")


def read_inline(read: Callable[[str, str], Parsed], text: str, place: Place) -> Parsed:
    """Parse text that is a string in another file, and give errors that file's lines."""
    try:
        return read(text, place.file)
    except BuildError as error:
        spot = Place(place.file, text, error.line).within(place) if error.line else place
        error.file, error.line = spot.file, spot.line
        raise


def inline_objects(text: str, place: Place) -> list[Located]:
    return [(body, inner.within(place)) for body, inner in read_inline(read_objects, text, place)]


def objects_in(
    documents: Iterable[tuple[Any, Place]], alone: bool = False, allow_generate_name: bool = False
) -> list[Located]:
    """Return the Kubernetes objects in some documents. The items of lists come last.

    kustomize keeps the spelling of a list's items only if the List is `alone` in its file.
    """
    objects = []
    waiting = deque(documents)
    while waiting:
        body, place = waiting.popleft()
        if yaml.is_null(body) or body in ({}, []):
            continue
        kind = checked_kind(body, place, allow_generate_name)
        if not (kind.endswith("List") and "items" in body):
            objects.append((body, place))
            continue
        items = body["items"]
        if yaml.is_null(items):
            continue
        if type(items) is not list:
            raise place.child("items").error(f"the items of a {kind} must be a list")
        if not (alone and _is_generic_list(body)):
            from pykustomize.kube.json_patch import through_json

            items = through_json(items)
        alone = False
        waiting.extend((item, place.child("items", i)) for i, item in enumerate(items))
    return objects


def checked_kind(body: Any, place: Place, allow_generate_name: bool = False) -> str:
    """Kubernetes takes `generateName` in place of a name, but kustomize does not."""
    if type(body) is not dict:
        found = "a list" if type(body) is list else "plain text"
        raise place.error(f"expected a Kubernetes object, but found {found}{yaml.typo_hint(body)}")
    kind = text_at(body, "kind")
    if allow_generate_name and kind and text_at(body, "metadata", "generateName"):
        return kind
    if field := missing_field(body):
        metadata = body.get("metadata")
        hint = yaml.typo_hint(*body, *(metadata if type(metadata) is dict else [metadata]))
        raise place.error(f"the {kind or 'object'} has no {field}{hint}")
    return kind


def missing_field(body: Tree) -> str | None:
    """Return the first field that a Kubernetes object needs, and this one lacks."""
    kind = text_at(body, "kind")
    if not kind:
        return "kind"
    return None if kind.endswith("List") or text_at(body, "metadata", "name") else "metadata.name"
