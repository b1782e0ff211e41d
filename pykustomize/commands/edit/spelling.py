"""Writes the values that an edit adds, in the manner of the text around them."""

from __future__ import annotations

from typing import Any

from pykustomize import yaml
from pykustomize.yaml.styles import (
    BREAKS,
    DOUBLE,
    LITERAL,
    PLAIN,
    SINGLE,
    allowed_style,
    spell,
    usual_style,
)

MERGE_KEY = "<<"


def inline(value: Any, style: str = PLAIN, in_flow: bool = False) -> str:
    """Write a value on one line. Strings are in `style`, unless they need other quotes."""
    if isinstance(value, dict):
        return "{" + ", ".join(flow_entry(*entry, style) for entry in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(inline(item, style, True) for item in value) + "]"
    if not isinstance(value, str):
        return yaml.text_of(value)
    if value == MERGE_KEY or not set(value).isdisjoint(
        BREAKS + ",:?[]{}" * (in_flow and style != SINGLE)
    ):
        style = DOUBLE
    else:
        style = allowed_style(value, style) if style in (SINGLE, DOUBLE) else usual_style(value)
    return spell(value, style, 0)


def flow_entry(key: str, value: Any, style: str) -> str:
    return f"{inline(key, style, True)}: {inline(value, style, True)}"


class BlockStyle:
    """How far a mapping's keys, and a list's dashes, stand to the right of their parent key."""

    __slots__ = ("dash_indent", "key_indent")

    def __init__(self, key_indent: int = 2, dash_indent: int = 0) -> None:
        self.key_indent = key_indent
        self.dash_indent = dash_indent

    def entries(self, mapping: dict[str, Any], column: int) -> str:
        return "".join(
            f"{' ' * column}{inline(key)}:"
            + (f"\n{self.below(value, column)}" if is_block(value) else f" {_leaf(value, column)}")
            for key, value in mapping.items()
        )

    def items(self, items: list[Any], column: int, style: str = PLAIN) -> str:
        return "".join(f"{' ' * column}- {self._item(item, column + 2, style)}" for item in items)

    def below(self, collection: Any, key_column: int) -> str:
        if isinstance(collection, dict):
            return self.entries(collection, key_column + self.key_indent)
        return self.items(collection, key_column + self.dash_indent)

    def _item(self, item: Any, column: int, style: str) -> str:
        if item and isinstance(item, dict):
            return self.entries(item, column)[column:]
        return _leaf(item, column - 2, style)


def _leaf(value: Any, parent_column: int, style: str = PLAIN) -> str:
    """Write the rest of a line. Text of several lines, such as a patch, goes below it."""
    # A block that ends in blank lines would take in those that follow it in the file.
    is_literal = isinstance(value, str) and usual_style(value) == LITERAL
    if is_literal and value.strip() and not value.endswith("\n\n"):
        return spell(value, LITERAL, parent_column + 2)
    return inline(value, style) + "\n"


def is_block(value: Any) -> bool:
    return isinstance(value, dict | list) and bool(value)
