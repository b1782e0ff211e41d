"""The bytes of sigs.k8s.io/yaml, which makes JSON, reads that with go-yaml v2, and prints it."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

from pykustomize.errors import InputError
from pykustomize.yaml import numbers
from pykustomize.yaml.dialects import replace_invalid_bytes
from pykustomize.yaml.key_order import sort_keys
from pykustomize.yaml.output import OutputLimits, to_builtin
from pykustomize.yaml.scalars import Quoted
from pykustomize.yaml.styles import (
    LITERAL,
    SIMPLE_KEY_BYTES,
    WIDTH,
    fits_simple_key,
    is_word,
    spell,
    usual_style,
)

_UNESCAPED_CONTROL = r"[\x7f-\x84\x86-\x9f\ufffe\uffff]"
_SHORT_TEXT, _LONG_TEXT = 1_000, 10_000
_READY = frozenset((str, Quoted, dict, list, bool, int))


def write(tree: Any) -> str:
    """Return one document as kustomize prints a resource, and as Helm's toYaml prints a value."""
    return Writer().write(tree)


class Writer:
    """Writes many documents faster than `write` would, since they repeat their keys and words.

    Each private method writes whole lines, of which `lead` is the start of the first.
    """

    __slots__ = ("_layouts", "_limits", "_parts", "_words")

    def __init__(self) -> None:
        self._layouts: dict[tuple[str, ...], list[tuple[str, str | None]]] = {}
        self._words: dict[str, str] = {}

    def write(self, tree: Any) -> str:
        self._parts: list[str] = []
        self._limits = OutputLimits()
        self._node(tree, "", 0, 0)
        self._limits.characters.spend(sum(map(len, self._parts)))
        return "".join(self._parts)

    def _node(self, node: Any, lead: str, indent: int, depth: int) -> None:
        """Write a node that starts at the column `indent`, just after `lead`."""
        if type(node) not in _READY:
            node = to_builtin(node)
        if type(node) is dict and node:
            self._mapping(node, lead, indent, depth)
        elif type(node) is list and node:
            self._sequence(node, lead, indent, depth)
        else:
            self._parts += lead, self._scalar(node, indent or 2, indent)

    def _mapping(self, mapping: dict[str, Any], lead: str, indent: int, depth: int) -> None:
        self._limits.enter(len(mapping), depth)
        keys = tuple(mapping)
        layout = self._layouts.get(keys)
        if layout is None:
            layout = self._layouts[keys] = [(key, _simple_key(key)) for key in sort_keys(keys)]
        parts, words = self._parts, self._words
        margin, inner = " " * indent, indent + 2
        for key, head in layout:
            value = mapping[key]
            kind = type(value)
            if kind not in _READY:
                value = to_builtin(value)
                kind = type(value)
            if head is None:
                self._node(key, lead + "? ", inner, depth)
                self._node(value, margin + ": ", inner, depth + 1)
            elif kind is dict and value:
                parts += lead, head, ":\n"
                self._mapping(value, margin + "  ", inner, depth + 1)
            elif kind is list and value:
                parts += lead, head, ":\n"
                self._sequence(value, margin, indent, depth + 1)
            else:
                text = words.get(value) if kind is str or kind is Quoted else None
                parts += lead, head, ": ", text or self._scalar(value, inner, inner + len(head))
            lead = margin

    def _sequence(self, items: list[Any], lead: str, indent: int, depth: int) -> None:
        self._limits.enter(len(items), depth)
        lead += "- "
        next_lead = " " * indent + "- "
        for item in items:
            self._node(item, lead, indent + 2, depth + 1)
            lead = next_lead

    def _scalar(self, value: Any, indent: int, column: int) -> str:
        if not isinstance(value, str):
            return _other_scalar(value) + "\n"
        if value in self._words:
            return self._words[value]
        if len(value) < WIDTH and is_word(value):
            spelled = self._words[value] = value + "\n"
            return spelled
        text = _through_json(value)
        if len(text) > _LONG_TEXT:
            self._limits.check_room_for(text, indent)
        spelled = (_lines_of if len(text) > _SHORT_TEXT else _lines_of_short)(text, indent, column)
        if len(text) < WIDTH and " " not in text and text.isprintable():
            self._words[value] = spelled
        else:
            self._limits.characters.spend(len(spelled))
        return spelled


def _lines_of(text: str, indent: int, column: int) -> str:
    style = usual_style(text)
    return spell(text, style, indent, column) + ("" if style == LITERAL else "\n")


# CRDs repeat their descriptions, and each overlay of a base repeats all of its texts.
_lines_of_short = lru_cache(4096)(_lines_of)


def _other_scalar(value: Any) -> str:
    if value is None:
        return "null"
    if type(value) is bool:
        return "true" if value else "false"
    if type(value) is float:
        value = numbers.through_json(value)
    if type(value) is int and numbers.INT64_MIN <= value <= numbers.UINT64_MAX:
        return str(value)
    if type(value) in (int, float):
        return numbers.format_float(float(value))
    return "{}" if type(value) is dict else "[]"


def _simple_key(key: str) -> str | None:
    """Spell a key, or return None if it needs the form `? key`."""
    if len(key) <= SIMPLE_KEY_BYTES and is_word(key):
        return key
    key = _through_json(key)
    return spell(key, usual_style(key), 0) if fits_simple_key(key) else None


def _through_json(text: str) -> str:
    """Return what go-yaml reads when it is given a string in JSON."""
    if text.isascii() and "\x7f" not in text:
        return text
    if match := re.search(_UNESCAPED_CONTROL, text):
        raise InputError(f"a string holds the control character U+{ord(match[0]):04X}")
    if "\x85" in text:  # JSON does not escape it, and YAML reads it as a line break.
        text = re.sub(r"(?<! ) *\x85[ \x85]*", _fold_breaks, text)
    return replace_invalid_bytes(text)


def _fold_breaks(match: re.Match[str]) -> str:
    return "\n" * (match[0].count("\x85") - 1) or " "
