"""From YAML documents to resources: checks each one, and unpacks lists."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from pykustomize import yaml
from pykustomize.errors import BuildError
from pykustomize.kube.fields import Tree
from pykustomize.records import Place
from pykustomize.yaml import text_at

Located = tuple[Tree, Place]
Parsed = TypeVar("Parsed")


def read_objects(text: str, file: str) -> list[Located]:
    documents = yaml.read_documents(text, yaml.RESOURCE, file)
    located = [(document.value, Place(file, text, document.line)) for document in documents]
    return objects_in(located, alone="\n---" not in text)


def is_inline(entry: str) -> bool:
    """Tell YAML from a path, in the lists that take both."""
    return not entry or "\n" in entry or ": " in entry or entry.startswith("{")


def read_inline(read: Callable[[str, str], Parsed], text: str, place: Place) -> Parsed:
    """Parse text that is a string in another file, and give errors that file's lines."""
    try:
        return read(text, place.file)
    except BuildError as error:
        line = place.line
        error.file = place.file
        error.line = line and line + (error.line or 0) * ("\n" in text)
        raise


def inline_objects(text: str, place: Place) -> list[Located]:
    return [(body, place) for body, _ in read_inline(read_objects, text, place)]


def objects_in(documents: Iterable[tuple[Any, Place]], alone: bool = False) -> list[Located]:
    """Return the Kubernetes objects in some documents. The items of lists come last.

    kustomize keeps the spelling of a list's items only if the List is `alone` in its file.
    """
    objects = []
    waiting = deque(documents)
    while waiting:
        body, place = waiting.popleft()
        if yaml.is_null(body) or body in ({}, []):
            continue
        kind = checked_kind(body, place)
        if not (kind.endswith("List") and "items" in body):
            objects.append((body, place))
            continue
        items = body["items"]
        if yaml.is_null(items):
            continue
        if type(items) is not list:
            raise place.child("items").error(f"the items of a {kind} must be a list")
        if not (alone and kind in ("List", "ResourceList")):
            from pykustomize.kube.json_patch import through_json

            items = through_json(items)
        alone = False
        waiting.extend((item, place.child("items", i)) for i, item in enumerate(items))
    return objects


def checked_kind(body: Any, place: Place) -> str:
    if type(body) is not dict:
        found = "a list" if type(body) is list else "plain text"
        raise place.error(f"expected a Kubernetes object, but found {found}")
    kind = text_at(body, "kind")
    if not kind:
        raise place.error("the object has no kind")
    if not kind.endswith("List") and not text_at(body, "metadata", "name"):
        raise place.error(f"the {kind} has no metadata.name")
    return kind
