"""Compares two objects field by field. Trees hold builtin types only: see `yaml.to_plain`."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from pykustomize.base.field_paths import spelled_step
from pykustomize.base.trees import ABSENT, KeyPath, value_at
from pykustomize.history.matching import Alignment
from pykustomize.kube.schema import Schema, Shape
from pykustomize.yaml import text_at, text_of

_NAMING_KEYS = ("name", "id", "key", "host", "path", "type", "port", "containerPort", "alert")
_LONGEST_NAME = 253  # as in Kubernetes; a longer value is content, and does not belong in a path


class Item(NamedTuple):
    """An item of a list, with its index on each side, or None on the side that lacks it."""

    old: int | None
    new: int | None
    condition: str = ""
    """Such as `[name=web]`. It is empty if no single key tells the item from the others."""

    def __str__(self) -> str:
        return self.condition or str(self.old if self.new is None else self.new)


class FieldPath(tuple[str | Item, ...]):
    """Leads to a field. It prints as in replacements: `spec.containers.[name=web].image`."""

    __slots__ = ()

    def child(self, step: str | Item) -> FieldPath:
        return FieldPath((*self, step))

    @property
    def old(self) -> KeyPath | None:
        """The path in the old tree, or None if that lacks one of its list items."""
        return _all_given([step.old if isinstance(step, Item) else step for step in self])

    @property
    def new(self) -> KeyPath | None:
        """The path in the new tree, or None if that lacks one of its list items."""
        return _all_given([step.new if isinstance(step, Item) else step for step in self])

    def __str__(self) -> str:
        return ".".join(str(s) if isinstance(s, Item) else spelled_step(s) for s in self)


class Difference(NamedTuple):
    """A field that changed. A mapping or a list that came or went is one difference."""

    path: FieldPath
    old: Any
    new: Any
    is_order: bool = False
    """Whether a list's items only changed places. `old` and `new` then list their names."""


def differences(old: Any, new: Any) -> list[Difference]:
    """Return what differs, in the order of the keys and items."""
    return list(_differences(old, new, FieldPath(), shape_of(new) or shape_of(old)))


def path_between(old: Any, new: Any, keys: KeyPath) -> FieldPath:
    """Return the path that `differences` has for a field of the new tree, or else of the old."""
    path, shape = FieldPath(), shape_of(new)
    for key in keys:
        step: str | Item
        if isinstance(key, str):
            step = key
        else:
            lists = value_at(old, path.old), value_at(new, path.new)
            before, after = (each if type(each) is list else [] for each in lists)
            items = match_items(before, after, shape)
            fitting = [i for i in items if i.new == key] or [i for i in items if i.old == key]
            step = fitting[0] if fitting else Item(None, key)
        path, shape = path.child(step), shape_below(shape, step)
    return path


def same(old: Any, new: Any) -> bool:
    """Like `==`, but `true` is not `1`."""
    if type(old) is dict and type(new) is dict:
        return old.keys() == new.keys() and all(same(old[key], new[key]) for key in old)
    if type(old) is list and type(new) is list:
        return len(old) == len(new) and all(map(same, old, new))
    return _comparable(old) == _comparable(new)


def shape_of(tree: Any) -> Shape | None:
    """Return what Kubernetes' schema says of the lists in an object."""
    return Schema().shape_of_kind((text_at(tree, "apiVersion"), text_at(tree, "kind")))


def shape_below(shape: Shape | None, step: str | int | Item) -> Shape | None:
    return shape and (shape.field(step) if isinstance(step, str) else shape.elements())


def match_items(old: list[Any], new: list[Any], shape: Shape | None = None) -> list[Item]:
    """Pair the items of two lists: by their keys if they have some, or else as a line diff does."""
    choices: list[tuple[str, ...]] = [(key,) for key in _NAMING_KEYS]
    if shape and shape.merge_keys:
        choices = [shape.merge_keys[:1], *choices[:1], shape.merge_keys, *choices[1:]]
    for keys in choices:
        old_names, new_names = _indexes_by(keys, old), _indexes_by(keys, new)
        if old_names is not None and new_names is not None:
            return [
                Item(old_names.get(name), new_names.get(name), _condition(keys, name))
                for name in new_names | old_names
            ]
    return list(_aligned(old, new))


def _differences(old: Any, new: Any, path: FieldPath, shape: Shape | None) -> Iterator[Difference]:
    if same(old, new):
        return
    if type(old) is dict and type(new) is dict:
        for key in sorted(old.keys() | new.keys()):
            values = old.get(key, ABSENT), new.get(key, ABSENT)
            yield from _differences(*values, path.child(key), shape_below(shape, key))
    elif type(old) is list and type(new) is list:
        items = match_items(old, new, shape)
        for item in items:
            before = ABSENT if item.old is None else old[item.old]
            after = ABSENT if item.new is None else new[item.new]
            yield from _differences(before, after, path.child(item), shape_below(shape, item))
        yield from _change_of_order(items, path)
    else:
        yield Difference(path, old, new)


def _change_of_order(items: list[Item], path: FieldPath) -> Iterator[Difference]:
    kept = [item for item in items if item.old is not None and item.new is not None]
    before = sorted(kept)
    if before != kept:
        yield Difference(path, list(map(str, before)), list(map(str, kept)), is_order=True)


def _indexes_by(keys: Sequence[str], items: list[Any]) -> dict[tuple[str, ...], int] | None:
    """Return each item's index by the texts of these keys, if those tell all the items apart."""
    indexes = {}
    for index, item in enumerate(items):
        name = tuple(text_at(item, key) for key in keys)
        if not name[0] or name in indexes:
            return None
        indexes[name] = index
    return indexes


def _condition(keys: Sequence[str], name: tuple[str, ...]) -> str:
    text = name[0]
    fits = len(keys) == 1 and len(text) <= _LONGEST_NAME and text.isprintable() and "]" not in text
    return f"[{keys[0]}={text}]" if fits else ""


def _aligned(old: list[Any], new: list[Any]) -> Iterator[Item]:
    matcher = Alignment(list(map(_comparable, old)), list(map(_comparable, new)))
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        for indexes in zip_longest(range(old_start, old_end), range(new_start, new_end)):
            yield Item(*indexes)


def _comparable(node: Any) -> Hashable:
    if type(node) is dict:
        return frozenset((key, _comparable(value)) for key, value in node.items())
    if type(node) is list:
        return tuple(map(_comparable, node))
    if type(node) is bool or node != node:  # NaN is not equal to itself
        return text_of(node).encode()  # bytes, which no other node equals
    return node  # type: ignore[no-any-return]


def _all_given(steps: list[str | int | None]) -> KeyPath | None:
    given = tuple(step for step in steps if step is not None)
    return given if len(given) == len(steps) else None
