"""CEL's values. Most are Python's own: a `uint` is an int, and a quantity a Fraction."""

from __future__ import annotations

from typing import Any, NamedTuple

from pykustomize.go.steps import spend


class RuleError(Exception):
    """The server meets an error here too, as when a field is not there. It refuses the object."""


class UnsupportedError(Exception):
    """We cannot tell what the server makes of a rule."""


class Duration(NamedTuple):
    nanoseconds: int


class Timestamp(NamedTuple):
    nanoseconds: int


class Type(NamedTuple):
    name: str


class Optional(tuple[Any, ...]):
    """Holds one value or none."""


class Unordered(list[Any]):
    """A list of the type `set` or `map`. It equals a list with its items in any order."""


def equal(left: Any, right: Any) -> bool:
    spend(1)
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(equal(left[key], right[key]) for key in left)
    if isinstance(left, list | Optional) and isinstance(right, list | Optional):
        if len(left) != len(right):
            return False
        if all(map(equal, left, right)):
            return True
        return isinstance(left, Unordered) and all(holds(left, item) for item in right)
    return bool(left == right) and isinstance(left, bool) == isinstance(right, bool)


def holds(items: list[Any], wanted: Any) -> bool:
    return any(equal(item, wanted) for item in items)


def valid(value: Any, is_valid: object = True) -> Any:
    """Return a value, or fail as a function does that is given a bad argument."""
    if value is None or not is_valid:
        raise ValueError
    return value
