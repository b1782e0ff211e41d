"""The fields that differ between two forms of an object."""

from __future__ import annotations

from typing import Any

from pykustomize.base.trees import ABSENT
from pykustomize.commands.diff.hiding import State, shown_names, shown_path, shown_values
from pykustomize.commands.diff.ignoring import Ignored, parts_of
from pykustomize.commands.diff.results import ChangeKind, FieldChange, Location
from pykustomize.history.compare import Difference, differences


def compared(old: Any, new: Any, ignored: Ignored) -> tuple[list[Difference], int]:
    """Return the differences to show, and the number of the others."""
    found = [leaf for each in differences(old, new) for leaf in _by_key(each)]
    kept = [each for each in found if not ignored.includes(each, old, new)]
    return kept, len(found) - len(kept)


def _by_key(difference: Difference) -> list[Difference]:
    return [each for part in parts_of(difference) for each in _by_key(part)] or [difference]


def field_change(difference: Difference, old: State, new: State, location: Location) -> FieldChange:
    field = str(shown_path(difference.path, old, new))
    values = shown_values(difference.path, old, new)
    if difference.is_order:
        was, now = map(shown_names, (difference.old, difference.new), values)
        return FieldChange(field, was, now, *location, "reordered")
    before, after = (None if value is ABSENT else value for value in values)
    return FieldChange(field, before, after, *location, kind_of_change(*values))


def kind_of_change(old: Any, new: Any) -> ChangeKind:
    return "added" if old is ABSENT else "removed" if new is ABSENT else "changed"
