"""Sprig's base64, base32 and JSON. The decoders return Go's error message as their result."""

from __future__ import annotations

from binascii import a2b_base64, b2a_base64
from typing import Any

from pykustomize.errors import InputError
from pykustomize.go.steps import spend
from pykustomize.go.template.budget import reserve_text
from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.signatures import FunctionTable
from pykustomize.go.template.trees import to_tree
from pykustomize.go.template.values import from_bytes, to_bytes
from pykustomize.yaml import read_json, write_json

FUNCTIONS = FunctionTable()

_BASE64_DIGITS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_BASE32_DIGITS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
_LINE_BREAKS = b"\r\n"
_STEPS_PER_DOCUMENT = 32


@FUNCTIONS.define("b64enc", "string")
def encode_base64(text: str) -> str:
    data = to_bytes(text)
    reserve_text(len(data))
    return b2a_base64(data, newline=False).decode()


@FUNCTIONS.define("b64dec", "string")
def decode_base64(text: str) -> str:
    data = to_bytes(text)
    fault = _base64_fault(data)
    if fault is not None:
        return f"illegal base64 data at input byte {fault}"
    return from_bytes(a2b_base64(data))


def _base64_fault(data: bytes) -> int | None:
    """Return the offset that Go blames. Line breaks may stand anywhere, and they count."""
    rest = data.lstrip(_BASE64_DIGITS + _LINE_BREAKS)
    end = len(data) - len(rest)
    odd_digits = len(data[:end].translate(None, _LINE_BREAKS)) % 4
    if not rest:
        return end - odd_digits if odd_digits else None
    if odd_digits < 2 or not rest.startswith(b"="):
        return end
    rest = rest[1:].lstrip(_LINE_BREAKS)
    if odd_digits == 2:
        if not rest.startswith(b"="):
            return len(data) - len(rest) - bool(rest)
        rest = rest[1:].lstrip(_LINE_BREAKS)
    return len(data) - len(rest) if rest else None


@FUNCTIONS.define("b32enc", "string")
def encode_base32(text: str) -> str:
    from base64 import b32encode

    spend(len(text))
    return b32encode(to_bytes(text)).decode()


@FUNCTIONS.define("b32dec", "string")
def decode_base32(text: str) -> str:
    from base64 import b32decode

    spend(len(text))
    data = to_bytes(text).translate(None, _LINE_BREAKS)
    end = len(data) - len(data.lstrip(_BASE32_DIGITS))
    fault = _base32_fault(data, end)
    if fault is not None:
        return f"illegal base32 data at input byte {fault}"
    return from_bytes(b32decode(data[:end] + b"=" * (-end % 8)))


def _base32_fault(data: bytes, end: int) -> int | None:
    """Return the offset that Go blames, given where the digits end."""
    odd_digits, rest = end % 8, data[end:]
    if not rest:
        return end - odd_digits if odd_digits else None
    if odd_digits < 2 or not rest.startswith(b"=") or len(rest) > 8:
        return end
    if odd_digits + len(rest) < 8:
        return len(data)
    padding = len(rest) - len(rest.lstrip(b"="))
    if odd_digits + padding < 8:
        return end + padding - 1
    return end if odd_digits in (3, 6) else None


@FUNCTIONS.define("mustFromJson", "string")
def must_from_json(text: str) -> Any:
    spend(_STEPS_PER_DOCUMENT + len(text) // 4)
    try:
        return read_json(text)
    except InputError as error:
        raise EvaluationError(error.message) from None


@FUNCTIONS.define("fromJson", "string")
def from_json(text: str) -> Any:
    try:
        return must_from_json(text)
    except EvaluationError:
        return None


@FUNCTIONS.define("mustToJson", "any")
def must_to_json(value: Any) -> str:
    return _write(value)


@FUNCTIONS.define("mustToPrettyJson", "any")
def must_to_pretty_json(value: Any) -> str:
    return _write(value, indent="  ")


@FUNCTIONS.define("toRawJson mustToRawJson", "any")
def to_raw_json(value: Any) -> str:
    return _write(value, escape_html=False)


@FUNCTIONS.define("toJson", "any")
def to_json(value: Any) -> str:
    return _write_or_nothing(value, indent="")


@FUNCTIONS.define("toPrettyJson", "any")
def to_pretty_json(value: Any) -> str:
    return _write_or_nothing(value, indent="  ")


def _write_or_nothing(value: Any, indent: str) -> str:
    try:
        return _write(value, indent)
    except EvaluationError:
        return ""


def _write(value: Any, indent: str = "", escape_html: bool = True) -> str:
    text = write_json(to_tree(value), indent, escape_html, sort_keys=False)
    spend(_STEPS_PER_DOCUMENT + (0 if text.isascii() else len(text)))
    return text
