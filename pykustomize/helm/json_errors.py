"""Go's words for what is wrong with a JSON text, which `fromJson` gives to the template.

A chart prints them when it gives `fromJson` a text that is empty, cut short, or not JSON.
"""

from __future__ import annotations

import json

from pykustomize.go.template import to_bytes
from pykustomize.go.template.formatting import quote_text
from pykustomize.yaml.json_text import brackets_in

_QUOTE = "'"
_LITERALS = {"t": "true", "f": "false", "n": "null"}
_BEFORE_VALUE = "looking for beginning of value"
_BEFORE_KEY = "looking for beginning of object key string"
_PLACES = {
    "Expecting value": _BEFORE_VALUE,
    "Expecting property name enclosed in double quotes": _BEFORE_KEY,
    "Illegal trailing comma before end of array": _BEFORE_VALUE,
    "Illegal trailing comma before end of object": _BEFORE_KEY,
    "Expecting ':' delimiter": "after object key",
    "Extra data": "after top-level value",
    "Invalid control character at": "in string literal",
}


def syntax_error(text: str) -> str | None:
    """Return None for a rarer fault, such as a bad number or a bad escape."""
    try:
        json.loads(text, parse_int=float)
    except json.JSONDecodeError as error:
        return _in_gos_words(error)
    return None


def _in_gos_words(error: json.JSONDecodeError) -> str | None:
    rest, place = error.doc[error.pos :], _PLACES.get(error.msg)
    if not rest or error.msg.startswith("Unterminated string"):
        return "unexpected end of JSON input"
    if error.msg.startswith("Illegal trailing comma"):
        # From 3.13 on Python blames the comma, and Go the bracket after it.
        rest = rest[1:].lstrip()
    elif error.msg == "Expecting ',' delimiter":
        place = _after_entry(error.doc[: error.pos])
    elif error.msg == "Expecting value" and (literal := _LITERALS.get(rest[0])):
        matched = max(size for size in range(len(literal)) if rest.startswith(literal[:size]))
        # Go ends the text with a space.
        rest, place = rest[matched:] + " ", f"in literal {literal} (expecting '{literal[matched]}')"
    first_byte = chr(to_bytes(rest[0])[0])
    return place and f"invalid character {quote_text(first_byte, _QUOTE)} {place}"


def _after_entry(before: str) -> str:
    """Say whether the bracket that is still open at the end of `before` is an array's."""
    opened: list[str] = []
    for bracket in brackets_in(before):
        if bracket in "[{":
            opened.append(bracket)
        else:
            opened.pop()
    return "after array element" if opened[-1] == "[" else "after object key:value pair"
