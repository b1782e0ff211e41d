"""The fast reader's part for collections in brackets and braces."""

from __future__ import annotations

import re
from typing import Any

from pykustomize import limits
from pykustomize.yaml.builder import UNFINISHED, Builder, Unsupported, collection_as_key, too_deep
from pykustomize.yaml.lines import MAX_KEY_LENGTH, starts_plain
from pykustomize.yaml.quotes import STRETCH, end_of_stretches, is_document_marker, read_quoted

NAME = r"[0-9A-Za-z_-]+"
TAG = rf"!!?{NAME}"

_WORD = r"[^][{},?: \t]*"
_WITHIN_PLAIN = r":(?![ \t]|$)|[ \t]+(?![][{},?# \t]|:?$|:[ \t])"
_PLAIN = rf"{_WORD}(?:(?:{_WITHIN_PLAIN}){_WORD}){{0,{STRETCH}}}"


class FlowReader:
    """Reads one flow collection, which starts with `line`: the end of the line at `row`."""

    __slots__ = ("_at", "_builder", "_line", "_lines", "row")

    def __init__(self, lines: list[str], row: int, line: str, builder: Builder) -> None:
        self._lines = lines
        self._builder = builder
        self.row = row
        self._line = line
        self._at = 0

    def rest_of_line(self) -> str:
        return self._line[self._at :]

    def read(self, depth: int) -> Any:
        first = self._peek()
        if first in "[{":
            if depth >= limits.YAML_DEPTH:
                raise too_deep()
            self._at += 1
            return self._sequence(depth + 1) if first == "[" else self._mapping(depth + 1)
        if first in "'\"":
            return self._builder.dialect.quoted(self._quoted())
        if first == "*":
            return self._builder.alias(self._name(), depth)
        if first == "&":
            name = self._name()
            if self._peek() in "&*":
                raise Unsupported
            self._builder.anchors[name] = UNFINISHED
            value = self.read(depth)
            self._builder.finish_anchor(name, value)
            return value
        return self._builder.dialect.plain_in_flow(self._plain())

    def _peek(self) -> str:
        """Skip spaces, comments and line breaks, and return the next character."""
        while True:
            character = self._line[self._at : self._at + 1]
            if character in "#":
                self.row += 1
                line = self._lines[self.row]
                if is_document_marker(line):
                    raise Unsupported
                self._line, self._at = line.lstrip(" "), 0
            elif character in " \t":
                self._at += 1
            else:
                return character

    def _sequence(self, depth: int) -> list[Any]:
        items: list[Any] = []
        while self._peek() != "]":
            row = self.row
            self._builder.append(items, self.read(depth), row)
            self._pass_comma("]")
        self._at += 1
        return items

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        while (first := self._peek()) != "}":
            if first in "[{":
                raise collection_as_key()
            row, start = self.row, self._at
            key = self._quoted() if first in "'\"" else self._builder.key(self._plain())
            if self._peek() != ":" or self.row != row or self._at - start > MAX_KEY_LENGTH:
                raise Unsupported
            self._at += 1
            is_empty = self._peek() in ",}"
            value = self._builder.dialect.plain_in_flow("") if is_empty else self.read(depth)
            self._builder.put(mapping, key, value, row)
            self._pass_comma("}")
        self._at += 1
        return mapping

    def _pass_comma(self, closer: str) -> None:
        character = self._peek()
        if character == ",":
            self._at += 1
        elif character != closer:
            raise Unsupported

    def _quoted(self) -> str:
        text, self.row, self._line, self._at = read_quoted(
            self._lines, self.row, self._line, self._at
        )
        return text

    def _plain(self) -> str:
        end = end_of_stretches(_PLAIN, self._line, self._at)
        text = self._line[self._at : end]
        if not text or text[0] == ":" or not starts_plain(text):
            raise Unsupported
        self._at = end
        # go-yaml refuses some tabs in the indentation that follows a plain scalar.
        row = self.row
        self._peek()
        if self.row > row and any("\t" in line for line in self._lines[row + 1 : self.row + 1]):
            raise Unsupported
        return text

    def _name(self) -> str:
        match = re.compile(rf"{NAME}(?![^] \t,}}])").match(self._line, self._at + 1)
        if match is None:
            raise Unsupported
        self._at = match.end()
        return match[0]
