"""What one line of block YAML holds, as far as that can be told without its neighbours."""

from __future__ import annotations

from typing import Any

from pykustomize.yaml.builder import Builder, Unsupported
from pykustomize.yaml.dialects import NUMBER_STARTS
from pykustomize.yaml.quotes import find_closing_quote, is_document_marker, unescape

# A line's shape is (indent, key, form, content). The key is None unless the line is `key: ...`.
LineParts = tuple[int, Any, int, Any]

SCALAR = 0  # The content is the value, unless a deeper line goes on with it.
NOTHING = 1  # The value is on the lines below, or is empty.
TEXT = 2  # The content is the rest of the line, still to be read.
ITEM = 3  # The line starts with a dash.

BLANK = 1 << 60
"""The indent of an empty line or a comment."""

MAX_KEY_LENGTH = 1024
INDICATORS = frozenset("-?:,[]{}#&*!|>'\"%@`\t")

_STARTS_OF_NO_TEXT = INDICATORS | NUMBER_STARTS | {" "}
_LONG_LINE = 200
_BLANK_LINE: LineParts = (BLANK, None, NOTHING, None)
_DOCUMENT_MARKER: LineParts = (-1, None, NOTHING, None)


def starts_plain(text: str) -> bool:
    return text[0] not in INDICATORS or (text[0] in "-?:" and text[1:2] not in " \t")


def is_blank(rest: str) -> bool:
    """Is this end of a line empty, or a comment?"""
    return rest.lstrip(" \t")[:1] in "#"


def cut_plain(text: str) -> tuple[str, str]:
    """Split off a line's plain scalar. What ends it is "", "#", or the ":" that makes it a key."""
    if " " not in text and "\t" not in text and text[-1] != ":":
        return text, ""
    spaced = text.replace("\t", " ") + " "
    colon = spaced.find(": ")
    comment = spaced.find(" #", 0, colon) if colon >= 0 else spaced.find(" #")
    if comment >= 0:
        return text[:comment].rstrip(" \t"), "#"
    return (text[:colon], ":") if colon >= 0 else (text.rstrip(" \t"), "")


class Shapes(dict[str, LineParts]):
    """The shape of each line, worked out once: most lines of a large file are repeats."""

    __slots__ = ("_builder", "_words")

    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._words = builder.dialect.words

    def __missing__(self, line: str) -> LineParts:
        text = line.lstrip(" ")
        indent = len(line) - len(text)
        if not text or text[0] == "#":
            self[line] = _BLANK_LINE
            return _BLANK_LINE
        key, colon, rest = text.partition(": ")
        if not colon:
            key = text[:-1] if text[-1] == ":" else ""
        # Most lines are `name:` or `name: some text`, and need no closer look.
        is_name = key.isidentifier() or (key[:1].isalpha() and " " not in key and "\t" not in key)
        if is_name and key not in self._words and len(key) <= MAX_KEY_LENGTH:
            if not rest:
                shape: LineParts = (indent, key, NOTHING, None)
            elif (
                rest[0] in _STARTS_OF_NO_TEXT
                or rest[-1] in ": "
                or rest in self._words
                or ": " in rest
                or "#" in rest
                or "\t" in rest
            ):
                shape = self._entry(indent, key, rest)
            else:
                shape = (indent, key, SCALAR, rest)
        elif text[:2] in ("-", "- ", "-\t"):
            shape = (indent, None, ITEM, None)
            if len(line) > _LONG_LINE:  # `- - - a` is looked up once per dash; save memory.
                return shape
        else:
            shape = self._shape_of(line, text, indent)
        self[line] = shape
        return shape

    def _shape_of(self, line: str, text: str, indent: int) -> LineParts:
        first = text[0]
        if first in "-." and is_document_marker(line):
            return _DOCUMENT_MARKER
        if first not in INDICATORS or starts_plain(text):
            key, ending = cut_plain(text)
            if ending == ":" and len(key) <= MAX_KEY_LENGTH:
                return self._entry(
                    indent, self._builder.key(key.rstrip(" \t")), text[len(key) + 1 :]
                )
        elif first in "'\"":
            quoted, rest = _cut_quoted(text)
            is_short = len(text) - len(rest) <= MAX_KEY_LENGTH
            if quoted is not None and is_short and rest[:2] in (":", ": ", ":\t"):
                return self._entry(indent, quoted, rest[1:])
        return indent, None, TEXT, text

    def _entry(self, indent: int, key: Any, text: str) -> LineParts:
        text = text.lstrip(" \t")
        first = text[:1]
        if first in "#":
            return indent, key, NOTHING, None
        if first not in INDICATORS or starts_plain(text):
            plain, ending = cut_plain(text)
            if ending != ":":
                return indent, key, SCALAR, self._builder.dialect.plain(plain)
        elif first in "'\"":
            quoted, rest = _cut_quoted(text)
            if quoted is not None and is_blank(rest):
                return indent, key, SCALAR, self._builder.dialect.quoted(quoted)
        return indent, key, TEXT, text


def _cut_quoted(text: str) -> tuple[str | None, str]:
    """Split off a quoted scalar that is well formed and ends on this line."""
    end = find_closing_quote(text, 1, text[0])
    if end < 0:
        return None, text
    try:
        return unescape(text[1:end], text[0]), text[end + 1 :].lstrip(" \t")
    except Unsupported:
        return None, text


def value_text(line: str) -> str:
    """Return what follows the key of a line that has one."""
    text = line.lstrip(" ")
    after_key = _cut_quoted(text)[1] if text[0] in "'\"" else text[len(cut_plain(text)[0]) :]
    return after_key[1:].lstrip(" \t")
