"""The functions that text/template itself defines, but for the escapers."""

from __future__ import annotations

import re
from typing import Any

from pykustomize.go.template.budget import LARGE_TEXT, join_text
from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.formatting import format_value
from pykustomize.go.template.signatures import FunctionTable
from pykustomize.go.template.values import (
    Map,
    Struct,
    Uint8,
    is_integer,
    is_nil,
    kind_of,
    to_bytes,
    type_of,
)

FUNCTIONS = FunctionTable()

_PLAIN_DIRECTIVE = re.compile("%([sdv])")


@FUNCTIONS.define("not", "any")
def negate(value: Any) -> bool:
    return not value


@FUNCTIONS.define("len", "any")
def length(value: Any) -> int:
    if isinstance(value, str):
        return len(value) if value.isascii() else len(to_bytes(value))
    if isinstance(value, list | dict | bytes):
        return len(value)
    raise EvaluationError(f"a value of type {type_of(value)} has no length")


@FUNCTIONS.define("index", "any, ...any")
def index(collection: Any, *keys: Any) -> Any:
    if collection is None:
        raise EvaluationError("index of untyped nil")
    for key in keys:
        if isinstance(collection, dict):
            if not isinstance(key, str):
                raise EvaluationError(f"the key has type {type_of(key)}; should be string")
            collection = collection.get(
                key, collection.zero if isinstance(collection, Map) else None
            )
        elif isinstance(collection, list | str | bytes):
            collection = _element(collection, key)
        else:
            raise EvaluationError(f"can't index an item of type {type_of(collection)}")
    return collection


def _element(sequence: list[Any] | str | bytes, position: Any) -> Any:
    if not is_integer(position):
        raise EvaluationError(f"cannot index a list or string with type {type_of(position)}")
    if isinstance(sequence, str):
        sequence = to_bytes(sequence)
    if not 0 <= position < len(sequence):
        raise EvaluationError("index out of range: %s", str(int(position)))
    return Uint8(sequence[position]) if isinstance(sequence, bytes) else sequence[position]


@FUNCTIONS.define("call", "any, ...any")
def call(function: Any, *_: Any) -> Any:
    """No value that a template can reach is a function."""
    raise EvaluationError(f"a value of type {type_of(function)} is not a function")


@FUNCTIONS.define("eq", "any, ...any")
def equals_any(value: Any, *others: Any) -> bool:
    if not others:
        raise EvaluationError("missing argument for comparison")
    for other in others:
        if value == other if type(value) is type(other) is str else _equal(value, other):
            return True
    return False


@FUNCTIONS.define("ne", "any, any")
def differs(left: Any, right: Any) -> bool:
    return left != right if type(left) is type(right) is str else not _equal(left, right)


def _equal(left: Any, right: Any) -> bool:
    family = _family(left)
    if family != _family(right):
        if left is None or right is None:
            return False
        raise _incompatible(left, right)
    if family:
        return bool(left == right)
    if left is not None and right is not None and kind_of(left) != kind_of(right):
        raise _incompatible(left, right)
    if is_nil(left) or is_nil(right):
        return is_nil(left) and is_nil(right)
    if not isinstance(right, Struct):
        raise EvaluationError(f"non-comparable type {type_of(right)}; use deepEqual")
    return left is right if right.go_kind == "ptr" else bool(left == right)


def _family(value: Any) -> type | None:
    """Scalars compare within their family. All sizes of integer are one."""
    if is_integer(value):
        return int
    return type(value) if isinstance(value, str | float | bool | complex) else None


def _incompatible(left: Any, right: Any) -> EvaluationError:
    return EvaluationError(
        f"incompatible types for comparison: {type_of(left)} and {type_of(right)}"
    )


@FUNCTIONS.define("lt", "any, any")
def less(left: Any, right: Any) -> bool:
    for value in (left, right):
        if _family(value) not in (int, float, str):
            raise EvaluationError(f"invalid type for comparison: {type_of(value)}")
    if _family(left) is not _family(right):
        raise _incompatible(left, right)
    return to_bytes(left) < to_bytes(right) if isinstance(left, str) else bool(left < right)


@FUNCTIONS.define("le", "any, any")
def less_or_equal(left: Any, right: Any) -> bool:
    return less(left, right) or bool(left == right)


@FUNCTIONS.define("gt", "any, any")
def greater(left: Any, right: Any) -> bool:
    return not less_or_equal(left, right)


@FUNCTIONS.define("ge", "any, any")
def greater_or_equal(left: Any, right: Any) -> bool:
    return not less(left, right)


@FUNCTIONS.define("print", "...any")
def print_values(*values: Any) -> str:
    """A space goes between two values only if neither is a string."""
    parts = []
    after_string = True
    for value in values:
        is_string = isinstance(value, str)
        if not (is_string or after_string):
            parts.append(" ")
        parts.append(format_value(value))
        after_string = is_string
    return join_text("", parts)


@FUNCTIONS.define("println", "...any")
def print_line(*values: Any) -> str:
    return join_text(" ", [format_value(value) for value in values]) + "\n"


@FUNCTIONS.define("printf", "string, ...any")
def print_formatted(layout: str, *values: Any) -> str:
    """Nearly every format in a chart has only a bare %s, %d or %v for each value."""
    if layout.count("%") == len(values):
        if layout.count("%s") == len(values) and _are_short_strings(values):
            return layout % values
        parts = _PLAIN_DIRECTIVE.split(layout)
        if len(parts) == 2 * len(values) + 1 and all(map(_prints_plainly, parts[1::2], values)):
            parts[1::2] = map(format_value, values)
            return join_text("", parts)
    from pykustomize.go.template.printf import sprintf

    return sprintf(layout, values)


def _are_short_strings(values: tuple[Any, ...]) -> bool:
    for value in values:  # noqa: SIM110 (a generator takes twice as long)
        if type(value) is not str or len(value) > LARGE_TEXT:
            return False
    return True


def _prints_plainly(verb: str, value: Any) -> bool:
    return verb == "v" or type_of(value) in (("string",) if verb == "s" else ("int", "int64"))
