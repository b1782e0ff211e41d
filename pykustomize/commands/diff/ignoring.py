"""The changes that `--ignore-field` and `--ignore-label` leave out."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pykustomize.base.field_paths import split_steps
from pykustomize.base.trees import ABSENT, value_at
from pykustomize.errors import InputError
from pykustomize.history.compare import Difference, FieldPath, Item
from pykustomize.yaml import text_at, text_of

_HOLDERS_OF_LABELS = ("labels", "matchLabels", "selector")


class Ignored:
    def __init__(self, fields: Iterable[str], labels: Iterable[str]) -> None:
        self._paths = [split_steps(path) for path in fields]
        self._labels = set(labels)
        if [] in self._paths:
            raise InputError("a field to ignore needs a path, such as spec.replicas")

    def includes(self, difference: Difference, old: Any, new: Any) -> bool:
        """`old` and `new` are the whole objects. A path leaves out all that is below it too."""
        path = difference.path
        if len(path) > 1 and path[-1] in self._labels and path[-2] in _HOLDERS_OF_LABELS:
            return True
        return any(
            len(steps) <= len(path)
            and all(
                _matches(step, FieldPath(path[:depth]), old, new)
                for depth, step in enumerate(steps, 1)
            )
            for steps in self._paths
        )


def parts_of(difference: Difference) -> list[Difference]:
    """Split a mapping that came or went by its keys. An object or a list's item stays whole."""
    path, old, new, _ = difference
    mapping = new if old is ABSENT else old if new is ABSENT else None
    if type(mapping) is not dict or not path or isinstance(path[-1], Item):
        return []
    return [
        Difference(path.child(key), value_at(old, (key,)), value_at(new, (key,)))
        for key in sorted(mapping)
    ]


def _matches(step: str, path: FieldPath, old: Any, new: Any) -> bool:
    """Say whether a step of the user's stands for the last step of a path."""
    last = path[-1]
    if step == "*" or not isinstance(last, Item):
        return step in ("*", last)
    key, equals, wanted = step[1:-1].partition("=")
    if not equals:
        return step == str(last.old if last.new is None else last.new)
    items = (
        item for item in (value_at(old, path.old), value_at(new, path.new)) if item is not ABSENT
    )
    return any((text_at(item, key) if key else text_of(item)) == wanted for item in items)
