"""Sets of characters, as lists of inclusive ranges of code points."""

from __future__ import annotations

import re
import sys
from bisect import bisect_left, bisect_right
from functools import cache

Ranges = list[tuple[int, int]]

# Each pair of characters is a range.
_ASCII_CLASSES = {
    "alnum": "09AZaz",
    "alpha": "AZaz",
    "ascii": "\0\x7f",
    "blank": "\t\t  ",
    "cntrl": "\0\x1f\x7f\x7f",
    "digit": "09",
    "graph": "!~",
    "lower": "az",
    "print": " ~",
    "punct": "!/:@[`{~",
    "space": "\t\r  ",
    "upper": "AZ",
    "word": "09AZaz__",
    "xdigit": "09AFaf",
}
_PERL_CLASSES = {"d": _ASCII_CLASSES["digit"], "s": "\t\n\f\r  ", "w": _ASCII_CLASSES["word"]}
_VISITS_PER_CHARACTER = 64
_LAST_CASED = 0x1E943
_FOLD_TO_ASCII = "\u017f\u212a"  # The long s and the Kelvin sign.


def _ranges(pairs: str) -> Ranges:
    return list(zip(map(ord, pairs[::2]), map(ord, pairs[1::2]), strict=True))


def perl_class(letter: str) -> Ranges:
    return _ranges(_PERL_CLASSES[letter])


def posix_class(name: str) -> Ranges:
    """An unknown name has no characters."""
    return _ranges(_ASCII_CLASSES.get(name, ""))


def merge(ranges: Ranges) -> Ranges:
    merged: Ranges = []
    for low, high in sorted(ranges):
        if merged and low <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(high, merged[-1][1])
        else:
            merged.append((low, high))
    return merged


def complement(ranges: Ranges) -> Ranges:
    gaps, start = [], 0
    for low, high in [*merge(ranges), (sys.maxunicode + 1, 0)]:
        if start < low:
            gaps.append((start, low - 1))
        start = high + 1
    return gaps


def with_other_cases(ranges: Ranges) -> Ranges:
    """Python's IGNORECASE would not do: it equates more letters than Go, such as i and ı."""
    cased, cases_of = _case_table(all(high < 128 for _, high in ranges))
    ranges = merge(ranges)
    return ranges + [
        (other, other)
        for low, high in ranges
        for code in cased[bisect_left(cased, low) : bisect_right(cased, high)]
        for other in cases_of[code]
    ]


@cache
def _case_table(ascii_only: bool) -> tuple[list[int], dict[int, list[int]]]:
    """Return the characters that have other cases, in order, and all the cases of each."""
    codes = [*range(128), *map(ord, _FOLD_TO_ASCII)] if ascii_only else range(_LAST_CASED + 1)
    by_fold: dict[str, list[int]] = {}
    for character in map(chr, codes):
        fold = character.casefold()
        if fold != character or character.upper() != character:
            by_fold.setdefault(fold if len(fold) == 1 else character.lower(), []).append(
                ord(character)
            )
    cases_of = {code: cases for cases in by_fold.values() for code in cases}
    return sorted(cases_of), cases_of


def to_pattern(ranges: Ranges) -> tuple[str, int]:
    """Return a set in Python's syntax, and the cost of compiling it, in characters of pattern.

    Python's compiler visits every character of a range up to U+FFFF.
    """
    ranges = merge(ranges)
    negated = bool(ranges) and ranges[-1][1] == sys.maxunicode
    listed = complement(ranges) if negated else ranges
    if not listed:
        return "(?s:.)" if negated else "(?!)", 1
    text = f"[{'^' * negated}{_spell(listed)}]"
    visited = sum(min(high, 0xFFFF) - low for low, high in listed if low < 0xFFFF)
    return text, len(text) + visited // _VISITS_PER_CHARACTER


def _spell(ranges: Ranges) -> str:
    return "".join(
        re.escape(chr(low)) + ("" if low == high else "-" + re.escape(chr(high)))
        for low, high in ranges
    )
