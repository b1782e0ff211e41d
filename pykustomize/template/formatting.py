"""Values as Go prints them when no format is given."""

from __future__ import annotations

from typing import Any

from pykustomize.template.budget import descend, join_text, translate_text
from pykustomize.template.values import Struct, Typed, from_bytes, to_bytes
from pykustomize.yaml import format_float

_SHORT_ESCAPES = dict(zip("\a\b\f\n\r\t\v", "abfnrtv", strict=True))


def format_value(value: Any, depth: int = 0) -> str:
    """Go's `%v`."""
    kind = type(value)
    if kind is str:
        return value  # type: ignore[no-any-return]
    if kind is float:
        return format_number(value)
    if kind is bool:
        return "true" if value else "false"
    if value is None:
        return "<nil>"
    text = own_text(value)
    if text is not None:
        return text
    if isinstance(value, int):
        return str(int(value))
    if isinstance(value, complex):
        sign = "" if format_number(value.imag)[0] in "+-" else "+"
        return f"({format_number(value.real)}{sign}{format_number(value.imag)}i)"
    if isinstance(value, Struct):
        items = [format_value(item, depth + 1) for item in value.fields().values()]
        return ("&{" if value.go_kind == "ptr" else "{") + join_text(" ", items) + "}"
    depth = descend(depth, len(value))
    if isinstance(value, dict):
        items = [join_text(":", [key, format_value(value[key], depth)]) for key in sorted(value)]
        return f"map[{join_text(' ', items)}]"
    return f"[{join_text(' ', [format_value(item, depth) for item in value])}]"


def own_text(value: Any) -> str | None:
    """Return what the value's `String` method says, if it has one."""
    method = value.methods.get("String") if isinstance(value, Typed) else None
    return method.call(value) if method else None


def to_text(value: Any) -> str:
    """What Sprig makes of a value where it wants a string."""
    return from_bytes(value) if isinstance(value, bytes) else format_value(value)


def format_number(number: float) -> str:
    if number - number == 0:
        return format_float(number)
    return "+Inf" if number > 0 else "-Inf" if number < 0 else "NaN"


def quote_text(text: str, quote: str = '"', ascii_only: bool = False) -> str:
    """Go's `strconv.Quote`."""
    text = text.replace("\\", "\\\\").replace(quote, "\\" + quote)
    if not text.isprintable() or (ascii_only and not text.isascii()):
        escapes = {
            character: _escape(character)
            for character in set(text)
            if not character.isprintable() or (ascii_only and not character.isascii())
        }
        text = translate_text(text, escapes)
    return f"{quote}{text}{quote}"


def _escape(character: str) -> str:
    if character in _SHORT_ESCAPES:
        return "\\" + _SHORT_ESCAPES[character]
    data = to_bytes(character)
    if len(data) == 1:
        return f"\\x{data[0]:02x}"
    code = ord(character)
    return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"
