"""JSON as Go's encoding/json reads and writes it."""

from __future__ import annotations

import math
from typing import Any

from pykustomize import limits
from pykustomize.errors import BuildError, InputError
from pykustomize.yaml.builder import too_deep
from pykustomize.yaml.dialects import replace_invalid_bytes
from pykustomize.yaml.numbers import format_json_float
from pykustomize.yaml.output import Budget, to_builtin

_COMMON_ESCAPES = (("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n"))
_HTML_ESCAPES = (*_COMMON_ESCAPES, ("<", "\\u003c"), (">", "\\u003e"), ("&", "\\u0026"))
_SHORT_ESCAPES = {"\b": "\\b", "\t": "\\t", "\f": "\\f", "\r": "\\r"}


def write_json(tree: Any, indent: str = "", escape_html: bool = True) -> str:
    """Go's `json.Marshal`, or `json.MarshalIndent` if there is an indent."""
    escapes = _HTML_ESCAPES if escape_html else _COMMON_ESCAPES
    colon = ": " if indent else ":"
    budget = Budget()
    parts: list[str] = []

    def add(node: Any, lead: str, depth: int) -> None:
        node = to_builtin(node)
        kind = type(node)
        if (kind is dict or kind is list) and node:
            budget.enter(len(node), depth)
            margin = "\n" + indent * depth if indent else ""
            opener, closer = "{}" if kind is dict else "[]"
            lead += opener + margin + indent
            separator = "," + margin + indent
            for entry in sorted(node) if kind is dict else node:
                if kind is dict:
                    add(node[entry], lead + _string(entry, escapes) + colon, depth + 1)
                else:
                    add(entry, lead, depth + 1)
                lead = separator
            text = margin + closer
        else:
            text = lead + (_string(node, escapes) if kind is str else _other_scalar(node))
        budget.spend(len(text))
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
        text = text.translate({ord(character): _escape(character) for character in set(text)})
    return f'"{text}"'


def _escape(character: str) -> str:
    if character < " " or character in "\u2028\u2029":
        return _SHORT_ESCAPES.get(character) or f"\\u{ord(character):04x}"
    return "\\ufffd" if "\ud800" <= character <= "\udfff" else character


def read_json(text: str, file: str | None = None) -> Any:
    """Go's `json.Unmarshal` into an `interface{}`: every number is a float."""
    import json

    try:
        tree = json.loads(text, parse_int=_finite, parse_float=_finite, parse_constant=_finite)
        return _checked(tree, 0)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise InputError(
            f"invalid JSON: {cause[0].lower()}{cause[1:]}", file, error.lineno
        ) from None
    except RecursionError:
        raise too_deep()._at(file) from None
    except BuildError as error:
        raise error._at(file) from None


def _finite(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise InputError("invalid JSON: a number is out of range")
    return number


def _checked(node: Any, depth: int) -> Any:
    """Hold a tree to the limit of depth, and mend halves of surrogate pairs as Go does."""
    kind = type(node)
    if kind is not dict and kind is not list:
        return replace_invalid_bytes(node) if kind is str else node
    if depth >= limits.YAML_DEPTH:
        raise too_deep()
    if kind is list:
        return [_checked(item, depth + 1) for item in node]
    return {replace_invalid_bytes(key): _checked(item, depth + 1) for key, item in node.items()}
