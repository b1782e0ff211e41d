"""JSON as Go's encoding/json reads and writes it."""

from __future__ import annotations

import math
import re
from functools import cache
from itertools import accumulate
from typing import Any

from pykustomize import limits
from pykustomize.errors import BuildError, InputError
from pykustomize.yaml.builder import too_deep
from pykustomize.yaml.dialects import replace_invalid_bytes
from pykustomize.yaml.numbers import format_json_float
from pykustomize.yaml.output import OutputLimits, to_builtin

_READY = frozenset((str, dict, list, float, bool))
_HTML_ESCAPES = (("<", "\\u003c"), (">", "\\u003e"), ("&", "\\u0026"))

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


@cache
def _rare_escapes() -> dict[int, str]:
    return (
        {code: f"\\u{code:04x}" for code in (*range(0x20), 0x2028, 0x2029)}
        | str.maketrans({"\b": "\\b", "\t": "\\t", "\f": "\\f", "\r": "\\r"})
        | dict.fromkeys(range(0xD800, 0xE000), "\\ufffd")
    )


def write_json(
    tree: Any, indent: str = "", escape_html: bool = True, sort_keys: bool = True
) -> str:
    """Go's `json.Marshal`, or `json.MarshalIndent` if there is an indent."""
    writer = _Writer(indent, sort_keys)
    writer.add(tree, "", 0)
    text = "".join(writer.parts)
    # These characters stand only within strings.
    for character, escape in _HTML_ESCAPES if escape_html else ():
        text = text.replace(character, escape)
    return text


class _Writer:
    __slots__ = ("_indent", "_limits", "_sort_keys", "parts")

    def __init__(self, indent: str, sort_keys: bool) -> None:
        self._indent = indent
        self._sort_keys = sort_keys
        self._limits = OutputLimits()
        self.parts: list[str] = []

    def add(self, node: Any, lead: str, depth: int) -> None:
        """Write `lead`, and then the node."""
        if type(node) not in _READY:
            node = to_builtin(node)
        if type(node) is str:
            text = lead + _string(node)
        elif node and (type(node) is dict or type(node) is list):
            text = self._add_entries(node, lead, depth)
        else:
            text = lead + _other_scalar(node)
        self._limits.characters.spend(len(text))
        self.parts.append(text)

    def _add_entries(self, node: dict[str, Any] | list[Any], lead: str, depth: int) -> str:
        """Write a collection but for its end, which is returned."""
        self._limits.enter(len(node), depth)
        margin = self._indent and "\n" + self._indent * depth
        separator = f",{margin}{self._indent}"
        if isinstance(node, list):
            lead += "[" + separator[1:]
            for item in node:
                self.add(item, lead, depth + 1)
                lead = separator
            return margin + "]"
        lead += "{" + separator[1:]
        colon = ": " if margin else ":"
        for key in sorted(node) if self._sort_keys else node:
            self.add(node[key], f"{lead}{_string(key)}{colon}", depth + 1)
            lead = separator
        return margin + "}"


def _other_scalar(value: Any) -> str:
    if value is None:
        return "null"
    return format_json_float(value) if type(value) is float else str(value).lower()


def _string(text: str) -> str:
    if "\\" in text or '"' in text:
        text = text.replace("\\", "\\\\").replace('"', '\\"')
    if not text.isprintable():
        text = text.replace("\n", "\\n")
        if not text.isprintable():
            text = text.translate(_rare_escapes())
    return f'"{text}"'


def read_json(text: str, file: str | None = None) -> Any:
    """Go's `json.Unmarshal` into an `interface{}`: every number is a float."""
    import json

    try:
        _check_depth(text)
        tree = _decoder().decode(text)
        return _with_valid_text(tree) if "\\u" in text or not text.isascii() else tree
    except json.JSONDecodeError as error:
        cause = next((ours for words, ours in _CAUSES.items() if words in error.msg), "bad syntax")
        raise InputError(f"invalid JSON: {cause}", file, error.lineno) from None
    except BuildError as error:
        raise error._at(file) from None


@cache
def _decoder() -> Any:
    import json

    return json.JSONDecoder(parse_int=_finite, parse_float=_finite, parse_constant=_finite)


def _check_depth(text: str) -> None:
    """Python's parser recurses in C, where too deep a text could overflow the stack."""
    if text.count("[") + text.count("{") > limits.YAML_DEPTH:
        depths = accumulate(1 if bracket in "[{" else -1 for bracket in brackets_in(text))
        if any(depth > limits.YAML_DEPTH for depth in depths):
            raise too_deep()


def brackets_in(text: str) -> str:
    """Return the brackets and braces of JSON that are not within its strings."""
    pieces = text.replace("\\\\", "").replace('\\"', "").split('"')
    return re.sub(r"[^][{}]+", "", "".join(pieces[::2]))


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
