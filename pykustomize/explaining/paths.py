"""Finds fields, present or gone, by paths as in replacements."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from pykustomize.compare import ABSENT, FieldPath, Indexes, Item, match_items, shape_below, shape_of
from pykustomize.errors import InputError
from pykustomize.explaining.timeline import Field, is_leaf
from pykustomize.kube.field_path import split_path
from pykustomize.kube.nodes import parse_int64
from pykustomize.kube.schema import Shape
from pykustomize.kube.targets import compile_pattern
from pykustomize.yaml import text_of

_CONDITION = re.compile(r"\[([^=]*)=(.*)\]", re.DOTALL)


class Found(NamedTuple):
    field: Field
    path: FieldPath
    shape: Shape | None

    @classmethod
    def root(cls, field: Field) -> Found:
        return cls(field, FieldPath(), shape_of(field.last_value))

    @property
    def indexes(self) -> Indexes:
        """Its keys and indexes. An item that is gone has the index that it had last."""
        return tuple(s if isinstance(s, str) else s.new or s.old or 0 for s in self.path)

    def leaves(self) -> Iterator[Found]:
        """Yield the fields in it that have none below them. If it is gone, those that it had."""
        if is_leaf(self.field.last_value):
            yield self
            return
        for each in self.children():
            if self._had_to_the_end(each.field):
                yield from each.leaves()

    def _had_to_the_end(self, child: Field) -> bool:
        if child.value is not ABSENT:
            return True
        last = self.field.changes[-1].version
        return self.field.value is ABSENT and child.changes[-1].version is last

    def children(self) -> list[Found]:
        """Return what it holds or once held."""
        field = self.field
        keys = [self._child(field.keys[key], key) for key in sorted(field.keys)]
        if not (field.items or field.gone_items):
            return keys
        values = [item.value for item in field.items]
        named = match_items([], values, self.shape)
        items = [self._child(item, name) for item, name in zip(field.items, named, strict=True)]
        for item in field.gone_items:
            (name,) = match_items([item.last_value], [], self.shape)
            items.append(self._child(item, name._replace(old=int(item.changes[-1].path[-1]))))
        return keys + items

    def _child(self, field: Field, step: str | Item) -> Found:
        return Found(field, self.path.child(step), shape_below(self.shape, step))


def select(root: Found, path: str, owner: str) -> list[Found]:
    """Return the fields that a path leads to. `owner` names the root in an error."""
    found = [root]
    for step in _steps(path):
        below = [match for each in found for match in _matches(each, step)]
        if not below and all(_may_hold_fields(each.field.last_value) for each in found):
            break
        if not below:
            raise InputError(f"{owner} has no {path}; {_nearest(found[0], step)}")
        found = below
    return [each for each in found if each.field.value is not ABSENT] or found


def _steps(path: str) -> list[str]:
    """Also read `args[0]`, as vars and Helm spell an index."""
    dotted = re.sub(r"(?<=\w)\[(?=\d+\]|[\w.-]*=)", ".[", path)
    steps = (re.sub(r"^\[([^=]*)\]$", r"\1", step.strip()) for step in split_path(dotted))
    return [step for step in steps if step]


def _matches(parent: Found, step: str) -> list[Found]:
    field = parent.field
    if step in field.keys:
        return [parent._child(field.keys[step], step)]
    children = parent.children()
    if step == "*":
        return children
    items = children[len(field.keys) :]
    if condition := _CONDITION.fullmatch(step):
        return _items_where(items, *condition.groups())
    index = len(field.items) - 1 if step == "-" else parse_int64(step)
    if index is not None and 0 <= index < len(field.items):
        return [items[index]]
    return [item for item in items[len(field.items) :] if item.field.changes[-1].path[-1] == index][
        -1:
    ]


def _items_where(items: list[Found], key: str, wanted: str) -> list[Found]:
    """Go by the present text, then by earlier ones, and last by a pattern, as a target does."""

    def texts(item: Found) -> list[str]:
        tested = item.field.keys.get(key, Field()) if key else item.field
        return [text_of(change.new) for change in tested.changes if change.new is not ABSENT]

    return (
        [item for item in items if texts(item)[-1:] == [wanted]]
        or [item for item in items if wanted in texts(item)]
        or [item for item in items if any(map(compile_pattern(wanted), texts(item)[-1:]))]
    )


def _may_hold_fields(value: object) -> bool:
    """A replacement's path can go on into YAML or JSON text. That text is one field here."""
    return isinstance(value, str) and ("\n" in value or ": " in value or value.startswith("{"))


def _nearest(parent: Found, step: str) -> str:
    paths = {str(FieldPath(child.path[-1:])): str(child.path) for child in parent.children()}
    nearest = [paths[name] for name in get_close_matches(step, paths, cutoff=0)]
    return f"the nearest are {', '.join(nearest)}" if nearest else f"{parent.path} has no fields"
