"""What the work of template functions costs, in steps.

A step is about half a word of an action, half an item of a collection, or 32 bytes of a large
string.
"""

from __future__ import annotations

from collections.abc import Callable, Collection

from pykustomize import limits
from pykustomize.errors import LimitError
from pykustomize.go.steps import spend

BYTES_PER_STEP = 32
COMPARED_BYTES_PER_STEP = 1024
LARGE_TEXT = 256
_STEPS_PER_ITEM = 2
_STEPS_PER_DISTINCT_CHARACTER = 8
_CHARACTERS_WRITTEN_PER_STEP = 8


def reserve_text(length: int) -> None:
    """Refuse a string of this length before it is made, if it is too long."""
    if length > limits.RENDERED_CHARACTERS:
        raise LimitError(
            f"the rendered text is longer than the limit of {limits.RENDERED_CHARACTERS:,} "
            "characters"
        )


def join_text(separator: str, parts: list[str]) -> str:
    """Join strings, but check the size first: a list may hold one long string many times."""
    length = sum(map(len, parts)) + len(separator) * len(parts)
    reserve_text(length)
    if length > LARGE_TEXT:
        spend(length // BYTES_PER_STEP)
    return separator.join(parts)


def translate_text(text: str, change: Callable[[str], str]) -> str:
    """Replace each character by `change(character)`, and pay for that."""
    spend(len(text) // 3 + _STEPS_PER_DISTINCT_CHARACTER)
    characters = set(text)
    spend(len(characters) * _STEPS_PER_DISTINCT_CHARACTER)
    return text.translate({ord(character): change(character) for character in characters})


def reserve_writing(text: str) -> None:
    """Pay for writing a string as YAML or JSON, which looks at each distinct character."""
    if len(text) > LARGE_TEXT:
        spend(len(text) // _CHARACTERS_WRITTEN_PER_STEP)
    if not text.isascii():
        spend(len(set(text)) * _STEPS_PER_DISTINCT_CHARACTER)


def sort_texts(texts: Collection[str]) -> list[str]:
    """Sort strings, and pay by their length, since long ones are slow to compare."""
    spend(len(texts) + sum(map(len, texts)) // BYTES_PER_STEP)
    return sorted(texts)


def reserve_items(count: int, steps_each: float = _STEPS_PER_ITEM) -> None:
    """Pay for a collection of this size before it is made."""
    if count > limits.GENERATED_ITEMS:
        raise LimitError(f"a list is longer than the limit of {limits.GENERATED_ITEMS:,} items")
    spend(int(count * steps_each))


def descend(depth: int, count: int) -> int:
    """Pay for a walk into a collection of `count` items, and return the depth of those."""
    if depth >= limits.VALUE_DEPTH:
        raise LimitError(
            f"a value contains itself, or is nested deeper than the limit of {limits.VALUE_DEPTH}"
        )
    spend((count + 2) * _STEPS_PER_ITEM)
    return depth + 1
