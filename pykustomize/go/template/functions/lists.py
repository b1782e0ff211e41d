"""Sprig's list functions. They take any slice, and none of them changes it."""

from __future__ import annotations

from typing import Any

from pykustomize.go.steps import spend
from pykustomize.go.template.budget import COMPARED_BYTES_PER_STEP, reserve_items
from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.functions.numbers import to_int
from pykustomize.go.template.signatures import FunctionTable
from pykustomize.go.template.trees import deep_equal
from pykustomize.go.template.values import NilList, Slice, items_of, type_of

FUNCTIONS = FunctionTable()

_STEPS_PER_COPIED_ITEM = 1 / 8
_STEPS_PER_UNIQUE_ITEM = 6


class _Chunks(Slice):
    __slots__ = ()
    go_type = "[][]interface {}"


def _items(value: Any) -> list[Any]:
    if not isinstance(value, list | bytes):
        raise EvaluationError(f"expected a list; got {type_of(value)}")
    return items_of(value)


def _items_to_copy(value: Any) -> list[Any]:
    items = _items(value)
    reserve_items(len(items), _STEPS_PER_COPIED_ITEM)
    return items


@FUNCTIONS.define("list tuple", "...any")
def make_list(*items: Any) -> list[Any]:
    return list(items)


@FUNCTIONS.define("append push mustAppend mustPush", "any, any")
def append(items: Any, item: Any) -> list[Any]:
    return [*_items_to_copy(items), item]


@FUNCTIONS.define("prepend mustPrepend", "any, any")
def prepend(items: Any, item: Any) -> list[Any]:
    return [item, *_items_to_copy(items)]


@FUNCTIONS.define("concat", "...any")
def concatenate(*lists: Any) -> list[Any]:
    result: list[Any] = []
    for items in lists:
        result += _items_to_copy(items)
    reserve_items(len(result), 0)
    return result or NilList()


@FUNCTIONS.define("first mustFirst", "any")
def first(items: Any) -> Any:
    return next(iter(_items(items)), None)


@FUNCTIONS.define("last mustLast", "any")
def last(items: Any) -> Any:
    return next(reversed(_items(items)), None)


@FUNCTIONS.define("rest mustRest", "any")
def rest(items: Any) -> list[Any]:
    items = _items_to_copy(items)
    return items[1:] if items else NilList()


@FUNCTIONS.define("initial mustInitial", "any")
def initial(items: Any) -> list[Any]:
    items = _items_to_copy(items)
    return items[:-1] if items else NilList()


@FUNCTIONS.define("reverse mustReverse", "any")
def reverse(items: Any) -> list[Any]:
    return _items_to_copy(items)[::-1]


@FUNCTIONS.define("compact mustCompact", "any")
def compact(items: Any) -> list[Any]:
    return list(filter(None, _items_to_copy(items)))


@FUNCTIONS.define("has mustHas", "any, any")
def has(wanted: Any, items: Any) -> bool:
    if items is None:
        return False
    if type(wanted) is str:
        spend(len(wanted) * len(_items(items)) // COMPARED_BYTES_PER_STEP)
        return wanted in _items_to_copy(items)
    spend(len(_items(items)))
    return any(deep_equal(wanted, item) for item in _items(items))


@FUNCTIONS.define("without mustWithout", "any, ...any")
def without(items: Any, *unwanted: Any) -> list[Any]:
    reserve_items(len(_items(items)))
    others = list(unwanted)
    return [item for item in _items(items) if not has(item, others)]


@FUNCTIONS.define("uniq mustUniq", "any")
def unique(items: Any) -> list[Any]:
    reserve_items(len(_items(items)), _STEPS_PER_UNIQUE_ITEM)
    result = []
    alike: dict[Any, list[Any]] = {}
    for item in _items(items):
        earlier = alike.setdefault(_fingerprint(item), [])
        if not has(item, earlier):
            earlier.append(item)
            result.append(item)
    return result


def _fingerprint(value: Any) -> Any:
    """Return a key that equal values share, so that `uniq` need not compare every pair."""
    if isinstance(value, dict):
        spend(len(value))
        return frozenset(entry for entry in value.items() if isinstance(entry[1], str | float))
    return value if isinstance(value, str | int | float) else None


@FUNCTIONS.define("slice mustSlice", "any, ...any")
def take_slice(items: Any, *bounds: Any) -> Any:
    length = len(_items_to_copy(items))
    if not length:
        return None
    start = to_int(bounds[0]) if bounds else 0
    end = to_int(bounds[1]) if len(bounds) > 1 else length
    if not 0 <= start <= end <= length:
        raise EvaluationError(f"slice bounds out of range for a length of {length}")
    return type(items)(items[start:end])


@FUNCTIONS.define("chunk mustChunk", "int, any")
def chunk(size: int, items: Any) -> Slice:
    items = _items(items)
    if size < 1:
        raise EvaluationError("the size must be positive")
    reserve_items(len(items))
    return _Chunks(items[start : start + size] for start in range(0, len(items), size))
