"""How go-yaml's emitter spells a string: plain, in quotes or as a block, and where it folds."""

from __future__ import annotations

import re

from pykustomize.yaml.dialects import NUMBER_STARTS, YAML_1_1_WORDS
from pykustomize.yaml.lines import INDICATORS
from pykustomize.yaml.numbers import parse_number
from pykustomize.yaml.quotes import ESCAPES
from pykustomize.yaml.timestamps import parse_timestamp

WIDTH = 80
SIMPLE_KEY_BYTES = 128
PLAIN, SINGLE, DOUBLE, LITERAL, FOLDED = "", "'", '"', "|", ">"
BREAKS = "\n\u2028\u2029"

# It repeats no group, since a match would hold memory for each repeat.
_BASE_60 = r"[-+]?[0-9][0-9_]*(?=:)(?!.*:(?![0-5]?[0-9](?:[:.]|\Z))):[0-9:]+(?:\.[0-9_]*)?"
_ESCAPE_OF = {character: "\\" + letter for letter, character in ESCAPES.items()}


def looks_like_another_type(text: str) -> bool:
    """Would YAML 1.1 take this text, without quotes, for something other than a string?"""
    return text in YAML_1_1_WORDS or (
        text[0] in NUMBER_STARTS
        and (
            parse_number(text) is not None
            or parse_timestamp(text) is not None
            or (":" in text and re.fullmatch(_BASE_60, text) is not None)
        )
    )


def is_word(text: str) -> bool:
    """Return True for a string that surely needs no quotes and no folding, as most do not."""
    return (
        text[:1].isalpha()
        and " " not in text
        and text.isascii()
        and text.isprintable()
        and text[-1] != ":"
        and text not in YAML_1_1_WORDS
    )


def usual_style(text: str) -> str:
    """Return the style of a string that has none of its own."""
    if "\n" in text:
        return allowed_style(text, LITERAL)
    return DOUBLE if looks_like_another_type(text) else allowed_style(text, PLAIN)


def allowed_style(text: str, wanted: str) -> str:
    """Return the wanted style if that can hold the text, else the next one that can."""
    has_breaks = False
    if not (text.isascii() and text.isprintable()):
        if _has_special_characters(text) or any(" " + end in text for end in BREAKS):
            return DOUBLE
        has_breaks = any(end in text for end in BREAKS)
    if wanted == PLAIN and not has_breaks and _can_be_plain(text):
        return PLAIN
    if wanted in (PLAIN, SINGLE):
        return DOUBLE if has_breaks and any(end + " " in text for end in BREAKS) else SINGLE
    return DOUBLE if text[-1:] in " " else wanted


def fits_simple_key(text: str) -> bool:
    """Can this be written as `key:`, rather than as `? key`?"""
    has_breaks = not text.isprintable() and any(end in text for end in BREAKS + "\r\x85")
    return not has_breaks and len(text.encode("utf-8", "replace")) <= SIMPLE_KEY_BYTES


def _can_be_plain(text: str) -> bool:
    first = text[:1]
    if first in INDICATORS and (first not in "-?:" or text[1:2] in " "):
        return False
    return not (
        ": " in text
        or " #" in text
        or text.endswith((" ", ":"))
        or text.startswith((" ", "---", "..."))
    )


def _is_printable(character: str) -> bool:
    """To go-yaml, tabs and characters beyond U+FFFF are not printable."""
    return (
        " " <= character <= "~"
        or character == "\n"
        or ("\xa0" <= character <= "\ufffd" and character != "\ufeff")
    )


def _has_special_characters(text: str) -> bool:
    if text.isascii():
        return not text.replace("\n", "").isprintable()
    return not all(map(_is_printable, set(text)))


def spell(text: str, style: str, indent: int, column: int | None = None) -> str:
    """Return a scalar's text, with lines after the first at `indent`. With a `column`, fold it.

    A literal ends with a line break; the other styles do not.
    """
    if style == LITERAL:
        return block_header(LITERAL, text) + "\n" + indent_lines(text, indent)
    if style == DOUBLE:
        text = _escape(text)
    elif style == SINGLE:
        text = text.replace("'", "''")
        if not text.isprintable():
            return _single_quoted_lines(text, indent, column)
    if column is not None and column + len(text) > WIDTH:
        text = _fold(text, style, indent, column + len(style))
    return style + text + style


def _escape(text: str) -> str:
    if text[:1] == "\ufeff":  # go-yaml escapes every character after a byte-order mark.
        return "".join(map(_escape_character, text))
    text = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    if text.isascii() and text.isprintable():
        return text
    special = (c for c in set(text) if c in BREAKS or not _is_printable(c))
    return text.translate({ord(c): _escape_character(c) for c in special})


def _escape_character(character: str) -> str:
    code = ord(character)
    return _ESCAPE_OF.get(character) or (
        f"\\x{code:02X}"
        if code <= 0xFF
        else f"\\u{code:04X}"
        if code <= 0xFFFF
        else f"\\U{code:08X}"
    )


def _fold(text: str, style: str, indent: int, column: int) -> str:
    """Break lines at the first space past the width; amid several, only in double quotes."""
    lines = []
    start = 0
    search = max(WIDTH + 1 - column, 1)
    last = len(text) - 1
    while (space := text.find(" ", search, last)) >= 0:
        search = space + 1
        starts_a_run = text[space + 1] == " "
        if text[space - 1] == " " or (starts_a_run and style != DOUBLE):
            continue
        lines.append(text[start:space])
        lines.append("\n" + " " * indent + "\\" * starts_a_run)
        start = space + 1
        search = start + max(WIDTH + 1 - indent - starts_a_run, 0)
    return "".join(lines) + text[start:]


def _single_quoted_lines(text: str, indent: int, column: int | None) -> str:
    parts = re.split(f"([{BREAKS}]+)", text)
    for number, part in enumerate(parts):
        if number % 2:
            margin = " " * indent if parts[number + 1] else ""
            parts[number] = "\n" * (part[0] == "\n") + part + margin
        elif column is not None:
            parts[number] = _fold(part, SINGLE, indent, indent if number else column + 1)
    return "'" + "".join(parts) + "'"


def block_header(indicator: str, text: str) -> str:
    if text[0] in BREAKS or text[0] == " ":
        indicator += "2"
    if text[-1] not in BREAKS:
        return indicator + "-"
    return indicator + "+" * (text[-2:-1] in BREAKS)


def indent_lines(text: str, indent: int) -> str:
    margin = " " * indent
    # splitlines() also cuts at \f and the like, but text with those is never written as a block.
    lines = [line if line in BREAKS else margin + line for line in text.splitlines(keepends=True)]
    return "".join(lines) + "\n" * (text[-1] not in BREAKS)
