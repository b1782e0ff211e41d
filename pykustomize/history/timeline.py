"""Compares the versions of a resource, and keeps with each field the changes made to it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import dropwhile
from typing import Any, NamedTuple

from pykustomize.base.places import Place
from pykustomize.base.trees import ABSENT, KeyPath, is_leaf
from pykustomize.history.causes import At, Merge
from pykustomize.history.compare import Item, match_items, same, shape_below, shape_of
from pykustomize.history.masking import Span
from pykustomize.history.secrets.spots import Spot
from pykustomize.history.versions import Copy, Edit, Version, own_cause, was_there
from pykustomize.kube.resource import Resource

_LABEL = re.compile(r"""(?:- )?["']?[\w.-]+["']?\s*[:=]\s*""")


class Field:
    """A field through time. A mapping or a list changes when it comes, goes or is reordered."""

    __slots__ = ("_keys", "_waiting", "edits", "gone_items", "items", "value")

    def __init__(self) -> None:
        self.value: Any = ABSENT
        self.edits: list[Edit] = []
        self.items: list[Field] = []
        self.gone_items: list[Field] = []
        self._keys: dict[str, Field] = {}
        self._waiting: list[tuple[dict[str, Any], _Position]] = []

    @property
    def keys(self) -> dict[str, Field]:
        """The field of each key that it has, or once had. They are compared only on request."""
        for mapping, at in self._waiting:
            for key in self._keys | mapping:
                inner = self._keys.get(key) or self._keys.setdefault(key, Field())
                if (value := mapping.get(key, ABSENT)) is not inner.value:
                    inner.update(value, at.below(key, key))
        self._waiting.clear()
        return self._keys

    def update(self, new: Any, at: _Position) -> None:
        """Take the value that it has in the next version."""
        old, self.value = self.value, new
        if new is old:
            return
        if _differ_at_top(old, new):
            self.edits.append(at.edit(old, new))
        if dict in (type(old), type(new)):
            self._waiting.append((new if type(new) is dict else {}, at))
        if list in (type(old), type(new)):
            self._update_items(old, at)

    def _update_items(self, old: Any, at: _Position) -> None:
        new = self.value if type(self.value) is list else []
        pairs = list(at.pairs(old if type(old) is list else [], new))
        items = {}
        for before, after, _ in pairs:
            item = Field() if before is None else self.items[before]
            if after is None:
                self.gone_items.append(item)
            else:
                items[after] = item
            item.update(ABSENT if after is None else new[after], at.below(before or 0, after or 0))
        self.items = [items[index] for index in range(len(new))]
        kept = sorted((a, b) for a, b, _ in pairs if a is not None and b is not None)
        if kept != sorted(kept, key=lambda pair: pair[1]):
            self.edits.append(at.edit(old, self.value))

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
        root.update(version.body, _Position(version, root.value))
    return root


def fields_of_trees(trees: Iterable[Any]) -> Field:
    """Like `fields_of`, where only the fields matter and not what changed them."""
    nobody = Resource({}, Place(""))
    return fields_of(Version(nobody, tree, At(None, ""), time) for time, tree in enumerate(trees))


class _Position(NamedTuple):
    """Where a field stands in a version, and where it stood in the body before that."""

    version: Version
    before: Any
    old_path: KeyPath = ()
    path: KeyPath = ()

    def below(self, old_step: str | int, step: str | int) -> _Position:
        return _Position(self.version, self.before, (*self.old_path, old_step), (*self.path, step))

    def edit(self, old: Any, new: Any) -> Edit:
        if new is ABSENT:
            return Edit(self.version, self.before, self.old_path, old, new)
        return Edit(self.version, self.version.body, self.path, old, new)

    def pairs(self, old: list[Any], new: list[Any]) -> Iterator[Item]:
        """Only a merge patch goes by keys. Other steps can rename an item where it stands."""
        if not (old and new):
            yield from (Item(index, None) for index in range(len(old)))
            yield from (Item(None, index) for index in range(len(new)))
            return
        items = match_items(old, new, reduce(shape_below, self.path, shape_of(self.version.body)))
        renamed = set()
        if not isinstance(own_cause(self.version.cause), Merge):
            gone = {item.old for item in items if item.new is None}
            renamed = gone.intersection(item.new for item in items if item.old is None)
        for item in items:
            if item.old is None and item.new in renamed:
                yield Item(item.new, item.new)
            elif item.new is not None or item.old not in renamed:
                yield item


def _differ_at_top(old: Any, new: Any) -> bool:
    if is_leaf(old) and is_leaf(new):
        return not same(old, new)
    return is_leaf(old) or is_leaf(new) or type(old) is not type(new)
