"""JSON as Go's encoding/json reads and writes it."""

from __future__ import annotations

import math
import re
from itertools import accumulate
from typing import Any

from pykustomize import limits
from pykustomize.errors import BuildError, InputError
from pykustomize.yaml.builder import too_deep
from pykustomize.yaml.dialects import replace_invalid_bytes
from pykustomize.yaml.numbers import format_json_float
from pykustomize.yaml.output import OutputLimits, to_builtin

_COMMON_ESCAPES = (("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n"))
_HTML_ESCAPES = (*_COMMON_ESCAPES, ("<", "\\u003c"), (">", "\\u003e"), ("&", "\\u0026"))
_RARE_ESCAPES = (
    {code: f"\\u{code:04x}" for code in (*range(0x20), 0x2028, 0x2029)}
    | str.maketrans({"\b": "\\b", "\t": "\\t", "\f": "\\f", "\r": "\\r"})
    | dict.fromkeys(range(0xD800, 0xE000), "\\ufffd")
)
_ALL_BUT_BRACKETS = r'(?s)(?:[^][{}"]++|"(?:[^"\\]++|\\.)*+"?)++'

# Python's own words differ between its versions, and some quote the input.
_CAUSES = {
    "Expecting value": "expected a value",
    "property name": "expected a key in double quotes",
    "':'": 'expected ":" after a key',
    "','": 'expected "," or the closing bracket',
    "trailing comma": "a comma follows the last entry",
    "Unterminated": "a quote is never closed",
    "control character": "a string holds a line break, a tab or the like; write \\n or \\t",
    "escape": "a string has a bad escape; write \\\\ for a backslash",
    "Extra data": "more text follows the value",
}


def write_json(
    tree: Any, indent: str = "", escape_html: bool = True, sort_keys: bool = True
) -> str:
    """Go's `json.Marshal`, or `json.MarshalIndent` if there is an indent."""
    escapes = _HTML_ESCAPES if escape_html else _COMMON_ESCAPES
    colon = ": " if indent else ":"
    output_limits = OutputLimits()
    parts: list[str] = []

    def add(node: Any, lead: str, depth: int) -> None:
        node = to_builtin(node)
        kind = type(node)
        if (kind is dict or kind is list) and node:
            output_limits.enter(len(node), depth)
            margin = "\n" + indent * depth if indent else ""
            opener, closer = "{}" if kind is dict else "[]"
            lead += opener + margin + indent
            separator = "," + margin + indent
            for entry in sorted(node) if kind is dict and sort_keys else node:
                if kind is dict:
                    add(node[entry], lead + _string(entry, escapes) + colon, depth + 1)
                else:
                    add(entry, lead, depth + 1)
                lead = separator
            text = margin + closer
        else:
            text = lead + (_string(node, escapes) if kind is str else _other_scalar(node))
        output_limits.characters.spend(len(text))
        parts.append(text)

    add(tree, "", 0)
    return "".join(parts)


def _other_scalar(value: Any) -> str:
    if value is None:
        return "null"
    return format_json_float(value) if type(value) is float else str(value).lower()


def _string(text: str, escapes: tuple[tuple[str, str], ...]) -> str:
    for character, escape in escapes:
        text = text.replace(character, escape)
    if not text.isprintable():
        text = text.translate(_RARE_ESCAPES)
    return f'"{text}"'


def read_json(text: str, file: str | None = None) -> Any:
    """Go's `json.Unmarshal` into an `interface{}`: every number is a float."""
    import json

    try:
        _check_depth(text)
        tree = json.loads(text, parse_int=_finite, parse_float=_finite, parse_constant=_finite)
        return _with_valid_text(tree) if "\\u" in text or not text.isascii() else tree
    except json.JSONDecodeError as error:
        cause = next((ours for words, ours in _CAUSES.items() if words in error.msg), "bad syntax")
        raise InputError(f"invalid JSON: {cause}", file, error.lineno) from None
    except BuildError as error:
        raise error._at(file) from None


def _check_depth(text: str) -> None:
    """Python's parser recurses in C, where too deep a text could overflow the stack."""
    if text.count("[") + text.count("{") > limits.YAML_DEPTH:
        brackets = re.sub(_ALL_BUT_BRACKETS, "", text)
        depths = accumulate(1 if bracket in "[{" else -1 for bracket in brackets)
        if any(depth > limits.YAML_DEPTH for depth in depths):
            raise too_deep()


def _finite(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise InputError("invalid JSON: a number is out of range")
    return number


def _with_valid_text(node: Any) -> Any:
    """Mend halves of surrogate pairs, and bytes that are not UTF-8, as Go does."""
    if type(node) is list:
        return [_with_valid_text(item) for item in node]
    if type(node) is dict:
        return {replace_invalid_bytes(key): _with_valid_text(item) for key, item in node.items()}
    return replace_invalid_bytes(node) if type(node) is str else node
