"""Finds fields, present or gone, by paths as in replacements."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from pykustomize.base.field_paths import spelled_step, split_steps
from pykustomize.base.trees import ABSENT, KeyPath, is_leaf
from pykustomize.base.wording import nearest
from pykustomize.errors import InputError
from pykustomize.history.compare import Item, match_items, shape_below, shape_of
from pykustomize.history.secrets.spots import Spot
from pykustomize.history.timeline import Field
from pykustomize.kube.nodes import parse_int64
from pykustomize.kube.schema import Shape
from pykustomize.kube.targets import compile_pattern
from pykustomize.yaml import text_of

if TYPE_CHECKING:
    from pykustomize.history.secrets.policy import Hider

_CONDITION = re.compile(r"\[([^=]*)=(.*)\]", re.DOTALL)


class Found(NamedTuple):
    """A field, and the way to it. An item that is gone has the index that it had last."""

    field: Field
    path: str
    indexes: KeyPath
    shape: Shape | None
    hider: Hider | None = None
    """What keeps secrets out of `path` and `shown_indexes`."""
    shown_indexes: KeyPath = ()

    @classmethod
    def root(cls, field: Field, hider: Hider | None = None) -> Found:
        return cls(field, "", (), shape_of(field.last_value), hider)

    def leaves(self) -> list[Found]:
        """Return the fields in it that have none below them. If it is gone, those that it had."""
        if is_leaf(self.field.last_value):
            return [self]
        children = (each for each in self.children() if self._had_to_the_end(each.field))
        return [leaf for each in children for leaf in each.leaves()]

    def _had_to_the_end(self, child: Field) -> bool:
        if child.value is not ABSENT:
            return True
        last = self.field.edits[-1].version
        return self.field.value is ABSENT and child.edits[-1].version is last

    def nearest(self, path: KeyPath) -> Found:
        """Follow keys, indexes and conditions as far as there are fields, present or gone."""
        found = self
        for step in path:
            below = found.items(only=step) if isinstance(step, int) else _matches(found, step)
            if not below:
                break
            found = below[0]
        return found

    def children(self) -> list[Found]:
        """Return what it holds or once held."""
        keys = self._shown_keys()
        return [*(self._at_key(key, keys[key]) for key in sorted(keys)), *self.items()]

    def at_key(self, key: str) -> Found:
        return self._at_key(key, self._shown_keys()[key] if self.hider else key)

    def _at_key(self, key: str, shown: str) -> Found:
        return self._child(self.field.keys[key], key, spelled_step(shown), shown)

    def _shown_keys(self) -> dict[str, str]:
        if self.hider is None:
            return {key: key for key in self.field.keys}
        return self.hider.keys({key: each.last_value for key, each in self.field.keys.items()})

    def items(self, by_index: bool = False, only: int | None = None) -> list[Found]:
        """Return its items, and then those that are gone. `only` picks one of them."""
        present, gone = self.field.items, self.field.gone_items
        if not (present or gone):
            return []
        names = match_items([], [item.value for item in present], self.shape)
        names += (match_items([], [item.last_value], self.shape)[0] for item in gone)
        indexes = [*range(len(present)), *(item.edits[-1].path[-1] for item in gone)]
        rows = list(zip(present + gone, indexes, names, strict=True))
        return [
            self._child(item, index, (not by_index and self._name(item, name)) or str(index), index)
            for item, index, name in (rows if only is None else rows[only : only + 1])
        ]

    def _name(self, item: Field, name: Item) -> str:
        """Return such as `[name=web]`, unless that would show a secret."""
        key = name.condition[1:].partition("=")[0]
        if not key or item.keys[key].holds_secret():
            return ""
        value = item.keys[key].last_value
        return "" if self.hider and self.hider.tree(Spot(value)) != value else name.condition

    def _child(self, field: Field, step: str | int, name: str, shown: str | int) -> Found:
        return Found(
            field,
            f"{self.path}.{name}" if self.indexes else name,
            (*self.indexes, step),
            shape_below(self.shape, step),
            self.hider,
            (*self.shown_indexes, shown),
        )


def select(root: Found, path: str, owner: str) -> list[Found]:
    """Return the fields that a path leads to. `owner` names the root in an error."""
    found, steps = [root], split_steps(path)
    while steps:
        count = _steps_in_one_key(found, steps)
        step, steps = ".".join(steps[:count]), steps[count:]
        below = [match for each in found for match in _matches(each, step)]
        if not below and all(_may_hold_fields(each.field.last_value) for each in found):
            break
        if not below:
            raise InputError(f"{owner} has no {path}; {_nearest(found[0], step)}")
        found = below
    return [each for each in found if each.field.value is not ABSENT] or found


def _steps_in_one_key(parents: list[Found], steps: list[str]) -> int:
    """A key with dots may be typed with no brackets, as in `labels.app.kubernetes.io/name`."""
    for count in range(1, len(steps) + 1):
        key = ".".join(steps[:count])
        fields = [each.field.keys[key] for each in parents if key in each.field.keys]
        if any(count == len(steps) or not is_leaf(each.last_value) for each in fields):
            return count
    return 1


def _matches(parent: Found, step: str) -> list[Found]:
    if step in parent.field.keys:
        return [parent.at_key(step)]
    if step == "*":
        return parent.children()
    if condition := _CONDITION.fullmatch(step):
        return _items_where(parent.items(), *condition.groups())
    index = len(parent.field.items) - 1 if step == "-" else parse_int64(step)
    return [item for item in parent.items(by_index=True) if item.indexes[-1] == index][:1]


def _items_where(items: list[Found], key: str, wanted: str) -> list[Found]:
    """Go by the present text, then by earlier ones, and last by a pattern, as a target does."""

    def texts(item: Found) -> list[str]:
        tested = item.field.keys.get(key, Field()) if key else item.field
        return [text_of(edit.new) for edit in tested.edits if edit.new is not ABSENT]

    return (
        [item for item in items if texts(item)[-1:] == [wanted]]
        or [item for item in items if wanted in texts(item)]
        or [item for item in items if any(map(compile_pattern(wanted), texts(item)[-1:]))]
    )


def _may_hold_fields(value: object) -> bool:
    """A replacement's path can go on into YAML or JSON text. That text is one field here."""
    return isinstance(value, str) and ("\n" in value or ": " in value or value.startswith("{"))


def _nearest(parent: Found, step: str) -> str:
    paths = {child.path.removeprefix(f"{parent.path}."): child.path for child in parent.children()}
    meant = (paths[name] for name in nearest(step, paths, most=3))
    return nearest_names(meant) or f"{parent.path or 'it'} has no fields"


def nearest_names(names: Iterable[str]) -> str:
    listed = ", ".join(names)
    return f"the nearest are {listed}" if listed else ""
