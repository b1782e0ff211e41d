"""The trees that resources are made of, and the scalars in them that remember their spelling.

A tree is dicts with str keys, lists, and scalars. Most scalars are plain str, int, bool or None.
"""

from __future__ import annotations

import re
from typing import Any

Plain = str | int | float | bool | None

KeyPath = tuple[str | int, ...]
"""The keys and list indexes that lead to a field."""


class Quoted(str):
    """A string that was written in quotes or as a block. A merge patch keeps it a string."""

    __slots__ = ()


class Spelled:
    """An unquoted scalar whose text its value would not give back: `1.10`, `0x1F`, `~`, a date."""

    __slots__ = ("text", "value")

    def __init__(self, text: str, value: Plain) -> None:
        self.text = text
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spelled) and other.text == self.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return f"Spelled({self.text!r}, {self.value!r})"


EMPTY = Spelled("", None)
"""The value of `key:` with nothing after it. None is the value of `key: null`."""


def is_null(node: Any) -> bool:
    return node is None or (type(node) is Spelled and node.value is None)


def text_of(node: Any) -> str:
    """Return a scalar as it was written, without quotes. A collection has no text."""
    if isinstance(node, str):
        return node
    if node is None:
        return "null"
    kind = type(node)
    if kind is Spelled:
        return node.text  # type: ignore[no-any-return]
    if kind is bool:
        return "true" if node else "false"
    return "" if kind is dict or kind is list else str(node)


def text_at(node: Any, *keys: str) -> str:
    """Return the text of the scalar below these keys, or "" if there is none or it is null."""
    for key in keys:
        if type(node) is not dict:
            return ""
        node = node.get(key)
    if type(node) is str:
        return node
    return "" if is_null(node) else str(text_of(node))


def shown_key(key: str) -> str:
    """Return a key for a message. After a typo such as `password:secret`, it holds a value too."""
    name = re.split(r"[:=,]|(?<=\S)\s", key, maxsplit=1)[0]
    return key if name == key else f"{name}..."


def copy_tree(node: Any) -> Any:
    kind = type(node)
    if kind is dict:
        return {k: v if type(v) is str else copy_tree(v) for k, v in node.items()}
    if kind is list:
        return [v if type(v) is str else copy_tree(v) for v in node]
    return node


def to_plain(node: Any) -> Any:
    """Return a copy of a tree that holds only builtin types."""
    kind = type(node)
    if kind is dict:
        return {k: v if type(v) is str else to_plain(v) for k, v in node.items()}
    if kind is list:
        return [v if type(v) is str else to_plain(v) for v in node]
    if kind is Quoted:
        return str(node)
    return node.value if kind is Spelled else node
