"""Sprig's random values. Charts make passwords of them, so all come from `secrets`."""

from __future__ import annotations

import base64
import secrets
from collections.abc import Callable
from functools import cache

from pykustomize.go.template.budget import reserve_items
from pykustomize.go.template.chance import leave_to_chance
from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.signatures import FunctionTable

FUNCTIONS = FunctionTable()


@cache
def _bytes_except(allowed: Callable[[bytes], bool]) -> bytes:
    return bytes(code for code in range(256) if not allowed(bytes([code])))


def _is_printable(character: bytes) -> bool:
    return b" " <= character <= b"~"


def _random_text(length: int, allowed: Callable[[bytes], bool]) -> str:
    """Draw bytes and drop the unwanted ones, so that every character is equally likely."""
    reserve_items(max(length, 0), 1 / 8)
    text = b""
    while len(text) < length:
        text += secrets.token_bytes(length + 256).translate(None, _bytes_except(allowed))
    return text[:length].decode()


@FUNCTIONS.define("randAlpha", "int")
def random_letters(length: int) -> str:
    return _random_text(length, bytes.isalpha)


@FUNCTIONS.define("randAlphaNum", "int")
def random_letters_and_digits(length: int) -> str:
    return _random_text(length, bytes.isalnum)


@FUNCTIONS.define("randNumeric", "int")
def random_digits(length: int) -> str:
    return _random_text(length, bytes.isdigit)


@FUNCTIONS.define("randAscii", "int")
def random_ascii(length: int) -> str:
    return _random_text(length, _is_printable)


@FUNCTIONS.define("randBytes", "int")
def random_bytes(count: int) -> str:
    if count < 0:
        raise EvaluationError("the count is negative")
    reserve_items(count, 1 / 8)
    return base64.b64encode(secrets.token_bytes(count)).decode()


@FUNCTIONS.define("randInt", "int, int")
def random_int(lowest: int, end: int) -> int:
    if end <= lowest:
        raise EvaluationError("the second number must be greater than the first")
    return lowest + secrets.randbelow(end - lowest)


@FUNCTIONS.define("shuffle", "string")
def shuffle(text: str) -> str:
    reserve_items(len(text), 8)
    characters = list(text)
    secrets.SystemRandom().shuffle(characters)
    return "".join(characters)


@FUNCTIONS.define("uuidv4")
def uuidv4() -> str:
    import uuid

    return str(uuid.UUID(bytes=secrets.token_bytes(16), version=4))


leave_to_chance(FUNCTIONS, *FUNCTIONS)
