"""go-yaml's order of keys: signs, then numbers by value, then letters."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cmp_to_key, partial

from pykustomize.yaml.numbers import wrap_int64

# Moves the ASCII signs, in their order, below the digits.
_SIGNS_FIRST = bytes.maketrans(
    bytes(sorted(range(128), key=lambda code: (chr(code).isalpha(), chr(code).isdigit()))),
    bytes(range(128)),
)


def sort_keys(keys: Iterable[str], letters_end_numbers: bool = False) -> list[str]:
    """Sort as go-yaml v2 does; with `letters_end_numbers`, as v3 does: `1a` before `10`."""
    keys = list(keys)
    joined = "".join(keys)
    if len(keys) < 2 or (joined.isascii() and joined.isalpha()):
        return sorted(keys)
    if joined.isascii() and not any(map(joined.__contains__, "0123456789")):
        return sorted(keys, key=_bytes_with_signs_first)
    # No sort key gives Go's order exactly. Sorting by a close one first saves slow comparisons.
    keys.sort(key=lambda key: _bytes_with_signs_first(re.sub("[0-9]+", _pad_number, key)))
    return sorted(keys, key=cmp_to_key(partial(_compare, letters_end_numbers)))


def _bytes_with_signs_first(key: str) -> bytes:
    return key.encode("utf-8", "surrogatepass").translate(_SIGNS_FIRST)


def _pad_number(match: re.Match[str]) -> str:
    return match[0].zfill(20)


def _compare(letters_end_numbers: bool, a: str, b: str) -> int:
    if a.startswith(b) or b.startswith(a):
        return len(a) - len(b)
    at = 0
    while a[at] == b[at]:
        at += 1
    x, y = a[at], b[at]
    if x.isalpha() != y.isalpha():
        letter_is_first = letters_end_numbers and a[at - 1 : at].isdecimal()
        return -1 if x.isalpha() == letter_is_first else 1
    if x.isalpha():
        return ord(x) - ord(y)
    start = at
    while start and a[start - 1] == "0":
        start -= 1
    zero_is_inside_a_number = "0" in (x, y) and a[start - 1 : start].isdecimal()
    first, second = (_number_at(key, at, int(zero_is_inside_a_number)) for key in (a, b))
    return -1 if (first, x) < (second, y) else 1


def _number_at(key: str, at: int, value: int) -> tuple[int, int]:
    """Return the digits' value as an int64 that may have overflowed, and where they end."""
    while key[at : at + 1].isdecimal():
        value = wrap_int64(value * 10 + ord(key[at]) - ord("0"))
        at += 1
    return value, at
