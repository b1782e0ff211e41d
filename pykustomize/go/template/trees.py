"""Walks over nested values. A chart can make one contain itself, so each walk is bounded."""

from __future__ import annotations

import math
from binascii import b2a_base64
from typing import Any

from pykustomize.go.steps import spend
from pykustomize.go.template.budget import (
    COMPARED_BYTES_PER_STEP,
    LARGE_TEXT,
    descend,
    reserve_writing,
    sort_texts,
)
from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.formatting import format_value
from pykustomize.go.template.values import Struct, is_nil

_JSON_SCALARS = frozenset((int, bool, type(None)))
_UNCHANGEABLE = _JSON_SCALARS | {str, float}
_WRITING_TO_WALKING = 5
"""`to_tree` also pays for writing its result, which takes this many times as long."""


def to_tree(value: Any, depth: int = 0) -> Any:
    """Return a copy in builtin types, as Go's JSON sees it: maps sorted, structs in order."""
    kind = type(value)
    if kind is str:
        reserve_writing(value)
        return value
    if kind in _JSON_SCALARS:
        return value
    if kind is not dict and is_nil(value):
        return None
    if isinstance(value, dict):
        depth = descend(depth, len(value) * _WRITING_TO_WALKING)
        if not value:
            return {}
        tree = {}
        for key in sort_texts(value):
            if len(key) > LARGE_TEXT or not key.isascii():
                reserve_writing(key)
            item = value[key]
            is_free = type(item) is str and len(item) <= LARGE_TEXT and item.isascii()
            tree[key] = item if is_free or type(item) is bool else to_tree(item, depth)
        return tree
    if isinstance(value, list):
        depth = descend(depth, len(value) * _WRITING_TO_WALKING)
        return [to_tree(item, depth) for item in value]
    if isinstance(value, Struct):
        form = value.to_json()
        if isinstance(form, dict):
            return {key: to_tree(item, depth + 1) for key, item in form.items()}
        return to_tree(form, depth)
    if isinstance(value, bytes):
        return to_tree(b2a_base64(value, newline=False).decode())
    if isinstance(value, int):
        return int(value)
    if isinstance(value, float) and math.isfinite(value):
        return value
    raise EvaluationError(f"json: unsupported value: {format_value(value)}")


def deep_copy(value: Any, depth: int = 0) -> Any:
    """Copy maps and lists. A template cannot change anything else, so the rest is shared."""
    copy: Any
    if isinstance(value, dict):
        depth = descend(depth, len(value))
        copy = dict(value)
        for key, item in value.items():
            if type(item) not in _UNCHANGEABLE:
                copy[key] = deep_copy(item, depth)
    elif isinstance(value, list):
        depth = descend(depth, len(value))
        copy = [deep_copy(item, depth) for item in value]
    else:
        return value
    kind: type[Any] = type(value)
    return copy if type(copy) is kind else kind(copy)


def deep_equal(left: Any, right: Any, depth: int = 0) -> bool:
    """Go's `reflect.DeepEqual`: values of different types differ, as do 1 and 1.0."""
    if type(left) is not type(right):
        return False
    if isinstance(left, Struct):
        if not left.fields():
            return bool(left == right)
        left, right = dict(left.fields()), dict(right.fields())
    if isinstance(left, str | bytes) and len(left) > COMPARED_BYTES_PER_STEP:
        spend(len(left) // COMPARED_BYTES_PER_STEP)
    if not isinstance(left, dict | list):
        return bool(left == right)
    if left is right:
        return True
    if len(left) != len(right):
        return False
    depth = descend(depth, 2 * len(left))
    if isinstance(left, dict):
        if left.keys() != right.keys():
            return False
        left, right = left.values(), [right[key] for key in left]
    return all(deep_equal(one, other, depth) for one, other in zip(left, right, strict=True))
