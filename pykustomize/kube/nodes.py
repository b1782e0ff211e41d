"""Small facts about nodes that patches and replacements share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pykustomize.base.field_paths import spelled
from pykustomize.base.trees import KeyPath, node_at
from pykustomize.yaml import is_null, text_at

_INT64_DIGITS = 19
_NAMING_KEYS = ("containerPort", "port", "mountPath", "name")


def describe(node: Any) -> str:
    """Name a node's kind for a message, which must never show its content."""
    if type(node) is dict:
        return "a mapping"
    if type(node) is list:
        return "a list"
    return "null" if is_null(node) else "a scalar"


def is_collection(node: Any) -> bool:
    return type(node) is dict or type(node) is list


def name_path(path: Iterable[str | int]) -> str:
    return spelled(tuple(path)) or "the top level"


def path_by_names(patch: Any, path: KeyPath) -> KeyPath:
    """Turn a patch's path into one that fits its target, whose items have other indexes."""
    steps: list[str | int] = []
    for step in path:
        patch = node_at(patch, (step,))
        if isinstance(step, int):
            key = next((key for key in _NAMING_KEYS if text_at(patch, key)), None)
            if key is None:
                break
            step = f"[{key}={text_at(patch, key)}]"
        steps.append(step)
    return tuple(steps)


def parse_int64(text: str) -> int | None:
    """Read a decimal integer as Go's strconv.Atoi does."""
    digits = text[1:] if text[:1] in "+-" else text
    if not (digits.isascii() and digits.isdigit()):
        return None
    digits = digits.lstrip("0")
    if len(digits) > _INT64_DIGITS:
        return None
    number = int(digits or "0") * (-1 if text[0] == "-" else 1)
    return number if -(2**63) <= number < 2**63 else None
