"""Sprig's functions that work on words: case, abbreviation and wrapping."""

from __future__ import annotations

import re
from itertools import groupby
from unicodedata import category

from pykustomize.go.steps import spend
from pykustomize.go.template.budget import join_text
from pykustomize.go.template.functions.strings import lower, upper
from pykustomize.go.template.signatures import FunctionTable
from pykustomize.go.template.values import UNICODE_SPACE, from_bytes, to_bytes
from pykustomize.yaml.dialects import replace_invalid_bytes

FUNCTIONS = FunctionTable()

_CONNECTORS = "-_" + UNICODE_SPACE
_STEPS_PER_CHARACTER = 3


def _characters(text: str) -> str:
    """Pay for a loop over the characters of a string, and return them as Go reads them."""
    spend(len(text) * _STEPS_PER_CHARACTER)
    return replace_invalid_bytes(text)


def _bytes_as_characters(text: str) -> str:
    """Some of Sprig takes each byte for a character, which garbles all but ASCII."""
    return _characters(to_bytes(text).decode("latin-1"))


def _title_character(character: str) -> str:
    title = character.title()
    return title if len(title) == 1 else character


@FUNCTIONS.define("title", "string")
def title(text: str) -> str:
    text = _characters(text)
    return "".join(
        _title_character(character) if _separates_words(before) else character
        for before, character in zip(" " + text, text, strict=False)
    )


def _separates_words(character: str) -> bool:
    if character.isascii():
        return not character.isalnum() and character != "_"
    return character in UNICODE_SPACE


@FUNCTIONS.define("untitle", "string")
def untitle(text: str) -> str:
    text = _characters(text)
    return "".join(
        lower(character) if before in UNICODE_SPACE else character
        for before, character in zip(" " + text, text, strict=False)
    )


@FUNCTIONS.define("swapcase", "string")
def swap_case(text: str) -> str:
    swapped = []
    starts_word = True
    for character in _characters(text):
        kind = category(character)
        if kind in ("Lu", "Lt"):
            swapped.append(lower(character))
        elif kind == "Ll":
            swapped.append(_title_character(character) if starts_word else upper(character))
        else:
            swapped.append(character)
        starts_word = character in UNICODE_SPACE
    return "".join(swapped)


@FUNCTIONS.define("nospace", "string")
def remove_spaces(text: str) -> str:
    characters = _bytes_as_characters(text)
    kept = "".join(character for character in characters if character not in UNICODE_SPACE)
    return text if kept == characters else kept


@FUNCTIONS.define("initials", "string")
def initials(text: str) -> str:
    runs = groupby(_bytes_as_characters(text), lambda character: character in UNICODE_SPACE)
    return "".join(next(run) for is_space, run in runs if not is_space)


@FUNCTIONS.define("camelcase", "string")
def camel_case(text: str) -> str:
    """Drop the last connector before each word. A word all in capitals is lowered."""
    text = _characters(text)
    rest = text.lstrip(_CONNECTORS)
    if not rest:
        return text + text[-1:]
    result = [text[: len(text) - len(rest)]]
    for is_connector, run in groupby(rest, lambda character: character in _CONNECTORS):
        word = "".join(run)
        if is_connector:
            result.append(word)
            continue
        if len(result) > 1:
            result[-1] = result[-1][:-1]
        capitals = next((at for at, one in enumerate(word) if category(one) != "Lu"), len(word))
        result.append(upper(word[0]) + lower(word[1:capitals]) + word[max(capitals, 1) :])
    return "".join(result)


@FUNCTIONS.define("snakecase", "string")
def snake_case(text: str) -> str:
    return _connect_words(text, "_")


@FUNCTIONS.define("kebabcase", "string")
def kebab_case(text: str) -> str:
    return _connect_words(text, "-")


def _connect_words(text: str, connector: str) -> str:
    """A number joins the small letters after it, or else the word before it: http_2xx, http2."""
    words = _split_words(text)
    kinds = [kind for kind, _ in words] + [""]
    result = []
    in_number = False
    for position, (kind, word) in enumerate(words):
        before = kinds[position - 1]
        if before in ("", "connector", "punctuation") or kind in ("connector", "punctuation"):
            separate = False
        elif in_number:
            separate = kind not in ("small", "number")
        else:
            separate = kind != "number" or kinds[position + 1] == "small"
        in_number = kind == "number" or (in_number and kind == "small")
        if kind == "connector":
            word = connector * len(word)
        elif kind == "capital":
            word = "".join(lower(one) if category(one) == "Lu" else one for one in word)
        result.append(connector + word if separate else word)
    return "".join(result)


def _split_words(text: str) -> list[tuple[str, str]]:
    """Return each word with the kind of its first character."""
    kinds = "".join(map(_kind_of_character, _characters(text)))
    pattern = r"[-_]+|\.[._]*|A+(?=Aa)|Aa+|A+|a+|0+|\?+"
    return [
        (_KIND_NAMES[match[0][0]], text[match.start() : match.end()])
        for match in re.finditer(pattern, kinds)
    ]


_KIND_NAMES = {
    "-": "connector",
    "_": "connector",
    ".": "punctuation",
    "A": "capital",
    "a": "small",
    "0": "number",
    "?": "other",
}


def _kind_of_character(character: str) -> str:
    """`_` stands for the connectors that are punctuation too, and `-` for white space."""
    if character in _CONNECTORS:
        return "_" if character in "-_" else "-"
    kind = category(character)
    if kind[0] == "L":
        is_ideograph = "\u3400" <= character <= "\u4d85" or "\u4e00" <= character <= "\u9fcc"
        if is_ideograph or "\U00020000" <= character <= "\U0002b81d":
            return "?"
        return "A" if kind == "Lu" else "a"
    return {"P": ".", "N": "0"}.get(kind[0], "?")


@FUNCTIONS.define("abbrev", "int, string")
def abbreviate(width: int, text: str) -> str:
    return abbreviate_both(0, width, text)


@FUNCTIONS.define("abbrevboth", "int, int, string")
def abbreviate_both(offset: int, width: int, text: str) -> str:
    data = to_bytes(text)
    if width < (7 if offset > 0 else 4) or len(data) <= width:
        return text
    kept = width - 3
    offset = min(offset, len(data) - kept)
    if offset <= 4:
        return from_bytes(data[:kept]) + "..."
    if offset + kept < len(data):
        return "..." + from_bytes(data[offset : offset + kept - 3]) + "..."
    return "..." + from_bytes(data[-kept:])


@FUNCTIONS.define("wrap", "int, string")
def wrap(width: int, text: str) -> str:
    return join_text("\n", _wrapped_lines(text, max(width, 1), cut_long_words=False))


@FUNCTIONS.define("wrapWith", "int, string, string")
def wrap_with(width: int, separator: str, text: str) -> str:
    return join_text(separator or "\n", _wrapped_lines(text, max(width, 1), cut_long_words=True))


def _wrapped_lines(text: str, width: int, cut_long_words: bool) -> list[str]:
    data = to_bytes(text)
    lines = []
    start = 0
    while len(data) - start > width:
        spend(_STEPS_PER_CHARACTER)
        if data.startswith(b" ", start):
            start += 1
            continue
        end = data.rfind(b" ", start, start + width + 1)
        if end < 0:
            end = start + width if cut_long_words else data.find(b" ", start + width)
        if end < 0:
            break
        lines.append(from_bytes(data[start:end]))
        start = end + data.startswith(b" ", end)
    return [*lines, from_bytes(data[start:])]
