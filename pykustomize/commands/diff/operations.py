"""Turns differences into a JSON patch.

jsonpatch compares lists by index, so for one added item it would rewrite all those after it. It is
therefore given one difference at a time.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import Any

import jsonpatch

from pykustomize.base.trees import ABSENT, KeyPath, value_at
from pykustomize.history.compare import Difference, FieldPath, Item

Operation = dict[str, Any]


def operations_for(differences: list[Difference], old: Any) -> Iterator[Operation]:
    """Items come, go and move last, inner lists first, so that the old indexes hold till then."""
    by_list: dict[KeyPath, list[Difference]] = {}
    for each in differences:
        if each.is_order:
            by_list.setdefault(_old_indexes(each.path), []).append(each)
        elif isinstance(last := each.path[-1], Item) and None in (last.old, last.new):
            by_list.setdefault(_old_indexes(each.path[:-1]), []).append(each)
        else:
            yield from _change(_old_indexes(each.path), each.old, each.new)
    for path in sorted(by_list, key=len, reverse=True):
        yield from _list_changes(path, len(value_at(old, path)), by_list[path])


def _list_changes(path: KeyPath, length: int, differences: list[Difference]) -> Iterator[Operation]:
    gone = [_old_indexes(each.path) for each in differences if each.new is ABSENT]
    for item in sorted(gone, reverse=True):
        yield from _change(item, None, ABSENT)
    length -= len(gone)
    for each in differences:
        if each.is_order and len(each.old) == length:
            yield from _moves(path, each.old, each.new)
    for each in differences:
        if each.old is ABSENT and each.path.new:
            # The list is shorter than the new one if other items were left out.
            yield from _change((*path, min(int(each.path.new[-1]), length)), ABSENT, each.new)
            length += 1


def _moves(path: KeyPath, old_names: list[str], new_names: list[str]) -> Iterator[Operation]:
    names = list(old_names)
    for index, name in enumerate(new_names):
        if (source := names.index(name)) != index:
            names.insert(index, names.pop(source))
            ends = (jsonpatch.JsonPointer.from_parts((*path, at)).path for at in (source, index))
            yield dict(zip(("op", "from", "path"), ("move", *ends), strict=True))


def _change(path: KeyPath, old: Any, new: Any) -> list[Operation]:
    *above, key = map(str, path)

    def tree_with(value: Any) -> dict[str, Any]:
        holder = {} if value is ABSENT else {key: value}
        return reduce(lambda inner, step: {step: inner}, reversed(above), holder)

    return list(jsonpatch.make_patch(tree_with(old), tree_with(new)))


def _old_indexes(steps: tuple[str | Item, ...]) -> KeyPath:
    return FieldPath(steps).old or ()
