"""Go's string, character and number literals."""

from __future__ import annotations

import re

from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.values import from_bytes, to_bytes
from pykustomize.yaml.numbers import INT64_MAX, INT64_MIN, UINT64_MAX

_CONTROLS = dict(zip(b"abfnrtv\\", b"\a\b\f\n\r\t\v\\", strict=True))
_ESCAPE = rb"(?s)\\(?:([0-3][0-7]{2})|x([0-9a-fA-F]{2})|(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})|(.))"
_DECIMAL = r"[+-]?(?:[0-9_]+(?:\.[0-9_]*)?|\.[0-9_]+)(?:[eE][+-]?[0-9_]+)?"
_HEXADECIMAL = r"[+-]?0[xX](?:_?[0-9a-fA-F])*(?:\.(?:[0-9a-fA-F]_?)*)?[pP][+-]?[0-9]+"


def read_string(literal: str) -> str:
    """Return the value of a string in double quotes or backquotes."""
    text = literal[1:-1]
    if literal[0] == "`":
        return text.replace("\r", "")
    return from_bytes(_unescape(text, '"')) if "\\" in text else text


def read_character(literal: str) -> int:
    data = _unescape(literal[1:-1], "'")
    text = data.decode("latin-1") if len(data) == 1 else from_bytes(data)
    if len(text) != 1:
        raise EvaluationError("a character in single quotes must be exactly one; use double quotes")
    return ord(text)


def _unescape(text: str, quote: str) -> bytes:
    def replace(match: re.Match[bytes]) -> bytes:
        octal, hexadecimal, unicode, letter = match.groups()
        if octal or hexadecimal:
            return bytes([int(octal, 8) if octal else int(hexadecimal, 16)])
        if unicode:
            code = int(unicode[1:], 16)
            if code < 0xD800 or 0xDFFF < code <= 0x10FFFF:
                return chr(code).encode()
        elif letter[0] in _CONTROLS or letter[0] == ord(quote):
            return bytes([_CONTROLS.get(letter[0], letter[0])])
        raise EvaluationError("invalid escape %s in quotes", match[0].decode(errors="replace"))

    return re.sub(_ESCAPE, replace, to_bytes(text))


def parse_integer(text: str) -> int | None:
    """Read an integer with Go's prefixes and underscores, of any size that could fit 64 bits."""
    if not text.isascii() or text != text.strip() or len(text) > 1000:
        return None
    digits = text.lstrip("+-")
    try:
        return int(text, 8 if digits[:1] == "0" and not digits[1:2].isalpha() else 0)
    except ValueError:
        return None


def parse_float(text: str) -> float | None:
    """Read a finite number in Go's decimal or hexadecimal notation."""
    try:
        if re.fullmatch(_DECIMAL, text):
            number = float(text)
        elif re.fullmatch(_HEXADECIMAL, text):
            number = float.fromhex(text.replace("_", ""))
        else:
            return None
    except (ValueError, OverflowError):
        return None
    return None if abs(number) == float("inf") else number


def read_number(literal: str) -> int | float | complex | None:
    """Return a number as the type that its spelling suggests, or None if it is not one."""
    if literal.endswith("i"):
        return _read_complex(literal[:-1])
    integer = parse_integer(literal)
    if integer is not None:
        if not INT64_MIN <= integer <= (INT64_MAX if literal[0] == "+" else UINT64_MAX):
            return None
        # Go takes the digit e of a signed hexadecimal number for an exponent.
        return float(integer) if literal[0] in "+-" and "e" in literal.lower() else integer
    return parse_float(literal) if any(mark in literal for mark in ".eEpP") else None


def _read_complex(text: str) -> complex | None:
    parts = re.split(r"(?<=[^eEpP])(?=[+-])", text, maxsplit=1)
    real = parse_float(parts[0]) if len(parts) == 2 else 0.0
    imaginary = parse_float(parts[-1])
    return None if real is None or imaginary is None else complex(real, imaginary)
