"""Compares the versions of a resource, and keeps with each field the changes made to it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile
from typing import Any

from pykustomize.base.places import Place
from pykustomize.base.trees import ABSENT, KeyPath, is_leaf
from pykustomize.history.causes import At, Merge
from pykustomize.history.compare import Item, match_items, same, shape_below, shape_of
from pykustomize.history.masking import Span
from pykustomize.history.secrets.spots import Spot
from pykustomize.history.versions import Copy, Edit, Version, own_cause, was_there
from pykustomize.kube.resource import Resource
from pykustomize.kube.schema import Shape

_LABEL = re.compile(r"""(?:- )?["']?[\w.-]+["']?\s*[:=]\s*""")


class Field:
    """A field through time. A mapping or a list changes when it comes, goes or is reordered."""

    __slots__ = ("edits", "gone_items", "items", "keys", "value")

    def __init__(self) -> None:
        self.value: Any = ABSENT
        self.edits: list[Edit] = []
        self.keys: dict[str, Field] = {}
        """The field of each key that it has, or once had."""
        self.items: list[Field] = []
        self.gone_items: list[Field] = []

    @property
    def last_value(self) -> Any:
        """Its value or, if it is gone, the last that it had."""
        return self.edits[-1].old if self.value is ABSENT else self.value

    def item(self, index: int) -> Field | None:
        return self.items[index] if index < len(self.items) else None

    def nearest(self, path: KeyPath) -> Field:
        """Return the field at a path below it or, if there never was one, the last on the way."""
        field = self
        for step in path:
            below = field.keys.get(step) if isinstance(step, str) else field.item(step)
            if below is None:
                break
            field = below
        return field

    def holds_secret(self) -> bool:
        """Say whether it ever was a secret, or was copied from one."""
        return any(map(is_secret_edit, self.edits))

    def secret_spans(self, text: str) -> list[Span]:
        """Return what is secret in one of its values: all of one line, or some lines of several."""
        edits = list(dropwhile(lambda edit: not is_secret_edit(edit), self.edits))
        if not edits:
            return []
        if "\n" not in text.strip() or any(_spot_of(edit).is_secret for edit in edits):
            return [(0, len(text))]
        shown_sizes = dict(line for edit in edits for line in _secret_lines(edit))
        return [
            (line.start() + shown_sizes[line[0]], line.end())
            for line in re.finditer(r"\S(?:.*\S)?", text)
            if line[0] in shown_sizes
        ]


def is_secret_edit(edit: Edit) -> bool:
    cause = edit.version.cause
    return _spot_of(edit).is_secret or (isinstance(cause, Copy) and cause.copies_secret(edit))


def _spot_of(edit: Edit) -> Spot:
    return Spot(edit.body).at(edit.path)


def _secret_lines(edit: Edit) -> Iterator[tuple[str, int]]:
    """Yield each line that an edit may have put a secret in, with the size of its public label."""
    cause = edit.version.cause
    is_public = cause.public_lines(edit) if isinstance(cause, Copy) else was_there(edit)
    for line in map(str.strip, str(edit.new).split("\n")):
        if not is_public(line):
            label = _LABEL.match(line)
            yield line, label.end() if label and is_public(label[0]) else 0


def fields_of(versions: Iterable[Version]) -> Field:
    """Return the field that is the whole resource."""
    root = Field()
    for version in versions:
        shape = shape_of(root.value if version.body is ABSENT else version.body)
        _Comparison(root.value, version).update(root, version.body, (), (), shape)
    return root


def fields_of_trees(trees: Iterable[Any]) -> Field:
    """Like `fields_of`, where only the fields matter and not what changed them."""
    nobody = Resource({}, Place(""))
    return fields_of(Version(nobody, tree, At(None, ""), time) for time, tree in enumerate(trees))


class _Comparison:
    def __init__(self, before: Any, version: Version) -> None:
        self._before = before
        self._version = version

    def update(
        self, field: Field, new: Any, old_path: KeyPath, path: KeyPath, shape: Shape | None
    ) -> None:
        old, field.value = field.value, new
        if new is old:
            return
        kinds = type(old), type(new)
        if _differ_at_top(old, new):
            self._note(field, old, old_path, path)
        if dict in kinds:
            mapping = new if type(new) is dict else {}
            for key in field.keys | mapping:
                inner = field.keys.get(key) or field.keys.setdefault(key, Field())
                if (value := mapping.get(key, ABSENT)) is not inner.value:
                    # Shapes only serve to pair the items of two lists.
                    below = None if inner.value is ABSENT else shape_below(shape, key)
                    self.update(inner, value, (*old_path, key), (*path, key), below)
        if list in kinds:
            self._update_items(field, old, old_path, path, shape)

    def _update_items(
        self, field: Field, old: Any, old_path: KeyPath, path: KeyPath, shape: Shape | None
    ) -> None:
        new = field.value if type(field.value) is list else []
        pairs = list(self._pairs(old if type(old) is list else [], new, shape))
        earlier, items, below = field.items, {}, shape_below(shape, 0)
        for before, after, _ in pairs:
            item = Field() if before is None else earlier[before]
            if after is None:
                field.gone_items.append(item)
            else:
                items[after] = item
            value = ABSENT if after is None else new[after]
            self.update(item, value, (*old_path, before or 0), (*path, after or 0), below)
        field.items = [items[index] for index in range(len(new))]
        kept = sorted((a, b) for a, b, _ in pairs if a is not None and b is not None)
        if kept != sorted(kept, key=lambda pair: pair[1]):
            self._note(field, old, old_path, path)

    def _pairs(self, old: list[Any], new: list[Any], shape: Shape | None) -> Iterator[Item]:
        """Only a merge patch goes by keys. Other steps can rename an item where it stands."""
        if not (old and new):
            yield from (Item(index, None) for index in range(len(old)))
            yield from (Item(None, index) for index in range(len(new)))
            return
        items = match_items(old, new, shape)
        renamed = set()
        if not isinstance(own_cause(self._version.cause), Merge):
            gone = {item.old for item in items if item.new is None}
            renamed = gone.intersection(item.new for item in items if item.old is None)
        for item in items:
            if item.old is None and item.new in renamed:
                yield Item(item.new, item.new)
            elif item.new is not None or item.old not in renamed:
                yield item

    def _note(self, field: Field, old: Any, old_path: KeyPath, path: KeyPath) -> None:
        version, new = self._version, field.value
        body, path = (self._before, old_path) if new is ABSENT else (version.body, path)
        field.edits.append(Edit(version, body, path, old, new))


def _differ_at_top(old: Any, new: Any) -> bool:
    if is_leaf(old) and is_leaf(new):
        return not same(old, new)
    return is_leaf(old) or is_leaf(new) or type(old) is not type(new)
