"""Reads a difference off the two forms of an object as they are shown, with secrets hidden."""

from __future__ import annotations

from typing import Any, NamedTuple

from pykustomize.base.trees import ABSENT, value_at
from pykustomize.history.compare import FieldPath, Item
from pykustomize.history.masking import MASK
from pykustomize.kube.resource import Resource
from pykustomize.yaml import text_at

_CHANGED_MASK = "(hidden, changed)"


class State(NamedTuple):
    """An object on one side. On a side that lacks it, the trees are ABSENT."""

    resource: Resource | None = None
    body: Any = ABSENT
    shown: Any = ABSENT
    """The body with MASK for each secret. Each key and item stands where it does in the body."""


def shown_path(path: FieldPath, old: State, new: State) -> FieldPath:
    """Return a path through the shown objects. An item that is named by a secret is a number."""
    shown = FieldPath()
    for depth, step in enumerate(path):
        holders = value_at(old.shown, shown.old), value_at(new.shown, shown.new)
        if isinstance(step, str):
            above = FieldPath(path[:depth])
            bodies = value_at(old.body, above.old), value_at(new.body, above.new)
            step = _shown_key(step, bodies, holders)
        elif not _is_in_view(step.condition, _items_of(step, *holders)):
            step = step._replace(condition="")
        shown = shown.child(step)
    return shown


def shown_values(path: FieldPath, old: State, new: State) -> tuple[Any, Any]:
    """In a text of several lines, a hidden part that changed says so. A line diff needs that."""
    shown = shown_path(path, old, new)
    before, after = value_at(old.shown, shown.old), value_at(new.shown, shown.new)
    if not (isinstance(before, str) and isinstance(after, str) and "\n" in after and MASK in after):
        return before, after
    old_lines = set(str(value_at(old.body, path.old)).split("\n"))
    lookalikes = set(before.split("\n"))
    lines = zip(value_at(new.body, path.new).split("\n"), after.split("\n"), strict=True)
    return before, "\n".join(
        line.replace(MASK, _CHANGED_MASK) if real not in old_lines and line in lookalikes else line
        for real, line in lines
    )


def shown_names(names: list[str], items: Any) -> list[str]:
    """Return the names of a list's items, given the list as it is shown."""
    return [name if name.isdigit() or _is_in_view(name, items) else MASK for name in names]


def _shown_key(key: str, bodies: tuple[Any, Any], shown: tuple[Any, Any]) -> str:
    for body, mapping in zip(bodies, shown, strict=True):
        if type(body) is dict and key in body and key not in mapping:
            return dict(zip(body, mapping, strict=True))[key]  # type: ignore[no-any-return]
    return key


def _items_of(item: Item, old: Any, new: Any) -> list[Any]:
    pairs = (old, item.old), (new, item.new)
    return [value_at(items, (index,)) for items, index in pairs if index is not None]


def _is_in_view(condition: str, items: list[Any]) -> bool:
    key, _, text = condition[1:-1].partition("=")
    return any(text_at(item, key) == text for item in items)
