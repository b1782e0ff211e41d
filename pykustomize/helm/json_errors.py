"""Go's words for what is wrong with a JSON text. `fromJson` gives them to the template."""

from __future__ import annotations

import re

from pykustomize.template import to_bytes
from pykustomize.template.formatting import quote_text

_QUOTE = "'"
_SPACE = re.compile(r"[ \t\r\n]*")
_STRING_BODY = re.compile(r'(?:[^"\\\0-\x1f]++|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+')
_HEX_DIGITS = re.compile("[0-9a-fA-F]*")
_NUMBER_PARTS = (
    (re.compile("-?(0|[1-9][0-9]*)?"), "in numeric literal"),
    (re.compile(r"\.([0-9]+)?"), "after decimal point in numeric literal"),
    (re.compile("[eE][+-]?([0-9]+)?"), "in exponent of numeric literal"),
)
_LITERALS = {"t": "true", "f": "false", "n": "null"}
_AFTER_ENTRY = {"}": "after object key:value pair", "]": "after array element"}


def syntax_error(text: str) -> str | None:
    """Return the first fault, if there is one."""
    try:
        _Scanner(text).scan()
    except ValueError as error:
        return str(error)
    return None


class _Scanner:
    __slots__ = ("_position", "_text")

    def __init__(self, text: str) -> None:
        self._text = text
        self._position = 0

    def scan(self) -> None:
        closers: list[str] = []
        while True:
            if closers and closers[-1] == "}":
                self._key()
            if closer := self._open_collection():
                if not self._skip_token(closer):
                    closers.append(closer)
                    continue
            else:
                self._scalar()
            while closers and self._skip_token(closers[-1]):
                closers.pop()
            if not closers:
                break
            self._expect(self._skip_token(","), _AFTER_ENTRY[closers[-1]])
        self._take(_SPACE)
        self._expect(self._position == len(self._text), "after top-level value")

    def _open_collection(self) -> str:
        return "}" if self._skip_token("{") else "]" if self._skip_token("[") else ""

    def _key(self) -> None:
        self._expect(self._skip_token('"'), "looking for beginning of object key string")
        self._rest_of_string()
        self._expect(self._skip_token(":"), "after object key")

    def _scalar(self) -> None:
        first = self._text[self._position : self._position + 1]
        if self._skip('"'):
            self._rest_of_string()
        elif literal := _LITERALS.get(first):
            for letter in literal:
                self._expect(self._skip(letter), f"in literal {literal} (expecting '{letter}')")
        else:
            self._expect(first == "-" or "0" <= first <= "9", "looking for beginning of value")
            for pattern, place in _NUMBER_PARTS:
                match = self._take(pattern)
                self._expect(match is None or match[1] is not None, place)

    def _rest_of_string(self) -> None:
        self._take(_STRING_BODY)
        if self._skip("\\u"):
            self._take(_HEX_DIGITS)
            self._expect(False, "in \\u hexadecimal character escape")
        self._expect(not self._skip("\\"), "in string escape code")
        self._expect(self._skip('"'), "in string literal")

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self._text, self._position)
        if match:
            self._position = match.end()
        return match

    def _skip(self, expected: str) -> bool:
        found = self._text.startswith(expected, self._position)
        self._position += len(expected) * found
        return found

    def _skip_token(self, expected: str) -> bool:
        self._take(_SPACE)
        return self._skip(expected)

    def _expect(self, holds: bool, place: str) -> None:
        if holds:
            return
        found = self._text[self._position : self._position + 1]
        # Go ends the text with a space, which is the fault wherever no space may stand.
        if not found and not (place.endswith(("numeric literal", ")")) or "escape" in place):
            raise ValueError("unexpected end of JSON input")
        first_byte = chr(to_bytes(found or " ")[0])
        raise ValueError(f"invalid character {quote_text(first_byte, _QUOTE)} {place}")
