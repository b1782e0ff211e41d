"""The keywords that judge a value alone, without subschemas.

Each takes the keyword's argument and the value, and returns what is wrong, if anything.
"""

from __future__ import annotations

import json
import operator
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from pykustomize.go.template import Int64

Assertion = Callable[[Any, Any], str | None]

_TYPE_NAMES = {
    dict: "object",
    list: "array",
    str: "string",
    bool: "boolean",
    int: "number",
    Int64: "number",
    float: "number",
    type(None): "null",
}


def is_number(value: Any) -> bool:
    return type(value) in (float, int, Int64)


def is_integer(value: Any) -> bool:
    return is_number(value) and value % 1 == 0


def identity(value: Any) -> Hashable:
    """Return a key that is equal for equal JSON values. In Python, True would equal 1."""
    kind = type(value)
    if kind is dict:
        return frozenset((key, identity(item)) for key, item in value.items())
    if kind is list:
        return (list, *map(identity, value))
    return (bool, value) if kind is bool else value


def all_differ(items: list[Any]) -> bool:
    return len(set(map(identity, items))) == len(items)


def listed(items: Iterable[Any]) -> str:
    """Show names, or values from the schema, in a message."""
    text = ", ".join(json.dumps(item, ensure_ascii=False) for item in items)
    return text if len(text) <= 200 else text[:200] + "..."


def _type(wanted: str | list[str], value: Any) -> str | None:
    names = [wanted] if isinstance(wanted, str) else wanted
    found = _TYPE_NAMES[type(value)]
    if found in names or ("integer" in names and is_integer(value)):
        return None
    return f"must be of type {' or '.join(names)}, not {found}"


def _enum(allowed: list[Any], value: Any) -> str | None:
    if identity(value) in map(identity, allowed):
        return None
    return f"must be {'one of ' * (len(allowed) != 1)}{listed(allowed)}"


def _multiple_of(factor: float, value: Any) -> str | None:
    from fractions import Fraction

    # In decimal, as written: 0.3 is a multiple of 0.1.
    if is_number(value) and Fraction(repr(value)) % Fraction(repr(factor)):
        return f"must be a multiple of {factor}"
    return None


def _bound(holds: Callable[[Any, Any], bool], words: str) -> Assertion:
    def check(bound: float, value: Any) -> str | None:
        return None if not is_number(value) or holds(value, bound) else f"must be {words} {bound}"

    return check


def _size(kind: type[Any], holds: Callable[[Any, Any], bool], words: str) -> Assertion:
    def check(bound: int, value: Any) -> str | None:
        if type(value) is not kind or holds(len(value), bound):
            return None
        return f"must have {words.format(bound)}"

    return check


def _unique_items(wanted: bool, value: Any) -> str | None:
    if wanted and type(value) is list and not all_differ(value):
        return "must not hold the same item twice"
    return None


def required(names: list[str], value: Any) -> str | None:
    if type(value) is dict and (missing := [name for name in names if name not in value]):
        return f"must have {listed(missing)}"
    return None


ASSERTIONS: dict[str, Assertion] = {
    "type": _type,
    "enum": _enum,
    "const": lambda wanted, value: _enum([wanted], value),
    "multipleOf": _multiple_of,
    "minimum": _bound(operator.ge, "at least"),
    "maximum": _bound(operator.le, "at most"),
    "exclusiveMinimum": _bound(operator.gt, "more than"),
    "exclusiveMaximum": _bound(operator.lt, "less than"),
    "minLength": _size(str, operator.ge, "a length of at least {}"),
    "maxLength": _size(str, operator.le, "a length of at most {}"),
    "minItems": _size(list, operator.ge, "{} or more items"),
    "maxItems": _size(list, operator.le, "{} or fewer items"),
    "minProperties": _size(dict, operator.ge, "{} or more keys"),
    "maxProperties": _size(dict, operator.le, "{} or fewer keys"),
    "uniqueItems": _unique_items,
    "required": required,
}
