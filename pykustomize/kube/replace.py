"""Reading a replacement's value from its source, and writing it to a target."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any

from pykustomize.errors import InputError, ResourceError
from pykustomize.kube.field_path import Slot, follow, match, nodes_along, parse_embedded, split_path
from pykustomize.kube.growth import Growth
from pykustomize.kube.nodes import describe, is_collection, name_path
from pykustomize.kube.resource import Resource
from pykustomize.yaml import (
    EMPTY,
    RESOURCE,
    Quoted,
    Spelled,
    copy_tree,
    is_null,
    read_scalar,
    text_of,
    write_json,
)


def lookup(body: dict[str, Any], field_path: str) -> Any:
    """Return the one node that a path names."""
    steps = split_path(field_path)
    nodes = nodes_along(body, steps)
    if len(nodes) == len(steps):
        return nodes[-1]
    try:
        return _slot_at(body, steps).node
    except ResourceError as error:
        raise ResourceError(f"cannot read {field_path}: {error.message}") from None


def _slot_at(body: dict[str, Any], steps: Sequence[str]) -> Slot:
    """Slower than `nodes_along`, but it knows the way there, and says why a step fails."""
    return reduce(follow, steps, Slot([body]))


def read_field(body: dict[str, Any], field_path: str, delimiter: str = "", index: int = 0) -> Any:
    """Return the value at a path, or one of its parts between delimiters."""
    value = lookup(body, field_path)
    if is_null(value) or value == EMPTY or (is_collection(value) and not value):
        raise ResourceError(f"cannot read {field_path}: it is empty")
    if not delimiter:
        return value
    parts = _split(value, delimiter)
    if not 0 <= index < len(parts):
        raise ResourceError(
            f"cannot read part {index} of {field_path}:"
            f" its parts between {delimiter!r} are 0 to {len(parts) - 1}"
        )
    part = parts[index]
    return _in_style_of(value, part) if isinstance(value, str) else read_scalar(part, RESOURCE)


class FieldWrite:
    """Writes a value to every place that a path matches.

    A scalar there keeps its type and takes the value's text. The path may go on into a string
    that holds JSON or YAML.
    """

    __slots__ = ("_delimiter", "_growth", "_index", "_new_leaf", "_value", "was_lost")

    def __init__(
        self, value: Any, growth: Growth, delimiter: str = "", index: int = 0, create: bool = False
    ) -> None:
        self._value = value
        self._growth = growth
        self._delimiter = delimiter
        self._index = index
        self._new_leaf = value if create else None
        self.was_lost = False
        """kustomize accepts the write and then loses it, and so do we."""

    def to(self, resource: Resource, field_path: str) -> None:
        try:
            steps = split_path(field_path)
            holders = nodes_along(resource.body, steps[:-1])
            if not self._try_embedded(resource.body, steps, holders):
                self._put_all(resource, steps, _is_in_braces(resource, steps, holders))
        except ResourceError as error:
            raise ResourceError(f"cannot write {field_path}: {error.message}") from None

    def _put_all(self, resource: Resource, steps: tuple[str, ...], in_braces: bool) -> None:
        untyped = resource.quirks.untyped.setdefault(steps, {})
        for slot in self._slots(resource.body, steps):
            value = self._spliced_into(slot.node) if self._delimiter else self._value
            self._growth.add_tree(value, len(steps))
            is_untyped = slot.is_new or id(slot.node) in untyped
            if is_untyped and not is_collection(value) and not is_collection(slot.node):
                scalar = _untyped_scalar(str(text_of(value)), in_braces)
                slot.holder[slot.key] = untyped[id(scalar)] = scalar
            else:
                # Annotations all become strings in the end, so any text will do for one.
                _put(slot, value, any_text=slot.path[:-1] == ("metadata", "annotations"))

    def _slots(self, tree: Any, steps: Sequence[str]) -> list[Slot]:
        slots = match(Slot([tree]), steps, self._new_leaf)
        if not slots:
            hint = "; `options: {create: true}` adds it" if self._new_leaf is None else ""
            raise ResourceError(f"there is no such field{hint}")
        self.was_lost = any(slot.is_lost for slot in slots)
        return slots

    def _spliced_into(self, node: Any) -> str:
        parts = _split(node, self._delimiter)
        if self._index < 0:
            parts.insert(0, text_of(self._value))
        else:
            parts[self._index : self._index + 1] = [text_of(self._value)]
        return self._delimiter.join(parts)

    def _try_embedded(self, body: dict[str, Any], steps: Sequence[str], holders: list[Any]) -> bool:
        """Only a string that the path names exactly is edited, and with no delimiter."""
        if not holders or is_collection(holders[-1]):
            return False
        taken = sum(map(is_collection, holders)) + 1
        try:
            self._edit_embedded(_slot_at(body, steps[:taken]), steps[taken:])
        except (InputError, ResourceError):
            return False  # matching the path as a whole says what is wrong
        return True

    def _edit_embedded(self, string: Slot, steps: Sequence[str]) -> None:
        text = text_of(string.node)
        tree = parse_embedded(string)
        is_json = text.lstrip().startswith(("{", "["))
        slots = [slot for slot in self._slots(tree, steps) if not slot.is_lost]
        if is_null(tree):
            return
        for slot in slots:
            self._growth.add_tree(self._value, len(steps))
            if is_json and slot.is_new and self._value == "":
                continue  # between braces an empty value is "", not null
            _put(slot, self._value, any_text=not is_json)
        if is_json:
            text = write_json(tree, indent="  " if "\n" in text and "  " in text else "")
        else:
            from pykustomize.yaml import set_in_text

            text = set_in_text(text, {slot.path: _at(tree, slot.path) for slot in slots})
        string.holder[string.key] = _in_style_of(string.node, text)


def _untyped_scalar(text: str, in_braces: bool) -> Any:
    scalar = RESOURCE.plain_in_flow(text) if in_braces else read_scalar(text, RESOURCE)
    # Python shares small numbers and booleans, and this one is to be known by its `id`.
    return Spelled(text, scalar) if isinstance(scalar, int | float) else scalar


def _is_in_braces(resource: Resource, steps: Sequence[str], holders: list[Any]) -> bool:
    """What is made inside a placeholder such as `{}` is in flow style, where "" is not null."""
    known = resource.quirks.filled_braces
    if not set(map(id, known)).isdisjoint(map(id, holders)):
        return True
    if not holders or holders[-1] not in ({}, []):
        return False
    if _slot_at(resource.body, steps[: len(holders)]).path == ("metadata", "annotations"):
        return False
    known.append(holders[-1])
    return True


def _at(tree: Any, path: Sequence[str | int]) -> Any:
    for key in path:
        tree = tree[key]
    return tree


def _split(node: Any, delimiter: str) -> list[str]:
    if is_collection(node):
        raise ResourceError(f"a delimiter needs a scalar, but the field is {describe(node)}")
    return text_of(node).split(delimiter)


def _in_style_of(node: Any, text: str) -> str:
    return Quoted(text) if type(node) is Quoted else str(text)


def _put(slot: Slot, value: Any, any_text: bool) -> None:
    old, text = slot.node, text_of(value)
    if is_collection(old):
        new = copy_tree(value)
    elif isinstance(old, str) and not slot.is_new:
        new = _in_style_of(old, text)
    else:
        new = read_scalar(str(text), RESOURCE)
        wanted, given = _type_name(old), _type_name(new)
        if not slot.is_new and given != wanted and (wanted, given) != ("a number", "an integer"):
            if not any_text and not slot.is_lost:
                raise ResourceError(
                    f"{name_path(slot.path)} is {wanted} and keeps its type, but the value is"
                    f" {describe(value) if is_collection(value) else given};"
                    " put a placeholder of the value's type there"
                )
            new = str(text)
    slot.holder[slot.key] = new


def _type_name(node: Any) -> str:
    if isinstance(node, str):
        return "a string"
    value = node.value if type(node) is Spelled else node
    if value is None:
        return "null"
    if isinstance(value, str):
        return "a timestamp"
    if type(value) is bool:
        return "a boolean"
    text = text_of(node).lower()
    has_fraction = "x" not in text and ("." in text or "e" in text)
    return "a number" if has_fraction or type(value) is float else "an integer"
