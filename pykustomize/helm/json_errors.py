"""Go's words for what is wrong with a JSON text, which `fromJson` gives to the template.

A chart prints them when it gives `fromJson` a text that is empty, cut short, or not JSON at all.
"""

from __future__ import annotations

import json

from pykustomize.template import to_bytes
from pykustomize.template.formatting import quote_text

_QUOTE = "'"
_LITERALS = {"t": "true", "f": "false", "n": "null"}
_PLACES = {
    "Expecting value": "looking for beginning of value",
    "Expecting property name enclosed in double quotes": (
        "looking for beginning of object key string"
    ),
    "Expecting ':' delimiter": "after object key",
    "Extra data": "after top-level value",
    "Invalid control character at": "in string literal",
}


def syntax_error(text: str) -> str | None:
    """Return None for a rarer fault, such as a missing comma or a bad escape."""
    try:
        json.loads(text, parse_int=float)
    except json.JSONDecodeError as error:
        return _in_gos_words(error)
    return None


def _in_gos_words(error: json.JSONDecodeError) -> str | None:
    rest, place = error.doc[error.pos :], _PLACES.get(error.msg)
    if not rest or error.msg.startswith("Unterminated string"):
        return "unexpected end of JSON input"
    if error.msg == "Expecting value" and (literal := _LITERALS.get(rest[0])):
        matched = max(size for size in range(len(literal)) if rest.startswith(literal[:size]))
        # Go ends the text with a space.
        rest, place = rest[matched:] + " ", f"in literal {literal} (expecting '{literal[matched]}')"
    first_byte = chr(to_bytes(rest[0])[0])
    return place and f"invalid character {quote_text(first_byte, _QUOTE)} {place}"
