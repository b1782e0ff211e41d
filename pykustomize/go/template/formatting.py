"""Values as Go prints them when no format is given."""

from __future__ import annotations

from functools import cache
from typing import Any

from pykustomize.go.steps import spend
from pykustomize.go.template.budget import (
    BYTES_PER_STEP,
    descend,
    join_text,
    reserve_text,
    translate_text,
)
from pykustomize.go.template.values import Struct, Typed, from_bytes, to_bytes
from pykustomize.yaml import format_float

_STEPS_PER_BYTE_STRING = 16
_SHORT_ESCAPES = dict(zip("\a\b\f\n\r\t\v", "abfnrtv", strict=True))


def format_value(value: Any) -> str:
    """Go's `%v`."""
    text = _format_scalar(value)
    if text is not None:
        return text
    parts: list[str] = []
    _add_collection(value, parts, 0)
    return join_text("", parts)


def _format_scalar(value: Any) -> str | None:
    """Return None for a map, a slice or a struct that has no text of its own."""
    if type(value) is str:
        return value
    if type(value) is float:
        return format_float(value)
    if type(value) is bool:
        return "true" if value else "false"
    if value is None:
        return "<nil>"
    if isinstance(value, complex):
        sign = "" if format_float(value.imag)[0] in "+-" else "+"
        return f"({format_float(value.real)}{sign}{format_float(value.imag)}i)"
    text = own_text(value)
    return str(int(value)) if text is None and isinstance(value, int) else text


def _add_collection(value: Any, parts: list[str], depth: int) -> None:
    if isinstance(value, bytes):
        parts += "[", _format_bytes(value), "]"
        return
    keys = sorted(value) if isinstance(value, dict) else None
    if isinstance(value, Struct):
        opening = "&{" if value.go_kind == "ptr" else "{"
        items = list(value.all_fields().values())
    else:
        opening = "[" if keys is None else "map["
        items = value if keys is None else [value[key] for key in keys]
    depth = descend(depth, 2 * len(items))
    parts.append(opening)
    for position, item in enumerate(items):
        if position:
            parts.append(" ")
        if keys:
            parts += keys[position], ":"
        if (text := _format_scalar(item)) is None:
            _add_collection(item, parts, depth)
        else:
            parts.append(text)
    parts.append("}" if isinstance(value, Struct) else "]")


def _format_bytes(data: bytes) -> str:
    """Return bytes as decimal numbers. It must be fast: printing `.` prints every file so.

    Hundreds, tens and ones are each filled in with one `translate`, and the padding is then cut.
    """
    reserve_text(2 * len(data))
    spend(_STEPS_PER_BYTE_STRING + len(data) // BYTES_PER_STEP)
    padded = _padded_bytes()
    text = bytearray(b" " * (4 * len(data)))
    for place in range(3):
        text[place::4] = data.translate(padded[place::3])
    return text.translate(None, b"_")[:-1].decode()


@cache
def _padded_bytes() -> bytes:
    return "".join(f"{byte:_>3}" for byte in range(256)).encode()


def own_text(value: Any) -> str | None:
    """Return what the value's `String` method says, if it has one."""
    if not isinstance(value, Typed) or (isinstance(value, Struct) and value.string_needs_pointer):
        return None
    method = value.methods.get("String")
    return method.call(value) if method else None


def format_result(value: Any) -> str:
    """What an action prints."""
    if not isinstance(value, Struct):
        return "<no value>" if value is None else format_value(value)
    if "String" in value.methods:
        return format_value(value.methods["String"].call(value))
    return format_value(value).removeprefix("&")


def to_text(value: Any) -> str:
    """What Sprig makes of a value where it wants a string."""
    if type(value) is str:
        return value
    if isinstance(value, bytes):
        spend(len(value) // BYTES_PER_STEP)
        return from_bytes(value)
    return format_value(value)


def quote_text(text: str, quote: str = '"', ascii_only: bool = False) -> str:
    """Go's `strconv.Quote`."""
    text = text.replace("\\", "\\\\").replace(quote, "\\" + quote)
    if not text.isprintable() or (ascii_only and not text.isascii()):
        text = translate_text(text, lambda character: _escape(character, ascii_only))
    return f"{quote}{text}{quote}"


def _escape(character: str, ascii_only: bool) -> str:
    if character.isprintable() and (character.isascii() or not ascii_only):
        return character
    if character in _SHORT_ESCAPES:
        return "\\" + _SHORT_ESCAPES[character]
    data = to_bytes(character)
    if len(data) == 1:
        return f"\\x{data[0]:02x}"
    code = ord(character)
    return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"
