"""The fast reader: block YAML, a line at a time. It raises Unsupported when in any doubt."""

from __future__ import annotations

import re
from typing import Any

from pykustomize import limits
from pykustomize.yaml.builder import MERGE, UNFINISHED, Builder, Unsupported, too_deep
from pykustomize.yaml.flow_reader import NAME, TAG, FlowReader
from pykustomize.yaml.lines import (
    BLANK,
    INDICATORS,
    ITEM,
    NOTHING,
    SCALAR,
    TEXT,
    Shapes,
    cut_plain,
    is_blank,
    starts_plain,
    value_text,
)
from pykustomize.yaml.quotes import is_document_marker, read_quoted

_PROPERTY = rf"([&*]{NAME}|{TAG})(?:[ \t]+|$)"


class BlockReader:
    """Reads the first document of a text.

    `row` is the index of the current line. A method that reads a node leaves it just after that
    node. `parent` is the indent of the enclosing collection, and `depth` counts those around it.
    """

    __slots__ = ("_builder", "_dialect", "_entry_rows", "_lines", "_shapes", "row")

    def __init__(self, text: str, builder: Builder, shapes: Shapes) -> None:
        self._builder = builder
        self._dialect = builder.dialect
        self._shapes = shapes
        self._lines = text.split("\n")
        self._lines.append("...")  # An end marker, so that loops need not check the length.
        self.row = 0
        self._entry_rows = [0] * (limits.YAML_DEPTH + 1)  # The latest entry at each depth.

    def read(self) -> tuple[Any, int]:
        """Return the document's value and first row."""
        self._skip_blank_lines()
        line = self._lines[self.row]
        if is_document_marker(line) and self.row < len(self._lines) - 1:
            if line[0] == "." or not is_blank(line[3:]):
                raise Unsupported
            self.row += 1
        if self._skip_blank_lines() < 0:
            return None, 0
        first_row = self.row
        value = self._node(-1, 0)
        if self._skip_blank_lines() >= 0:
            raise Unsupported
        return value, first_row

    def open_rows(self) -> list[int]:
        """Return the row of the last key or item that was reached, after those of its parents."""
        rows = [self._entry_rows[1]]
        for row in self._entry_rows[2:]:
            if row < rows[-1]:  # Left over from an earlier, deeper entry.
                break
            rows.append(row)
        return sorted(set(rows))

    def _skip_blank_lines(self) -> int:
        """Go to the next line with content, and return its indent."""
        while (indent := self._shapes[self._lines[self.row]][0]) == BLANK:
            self.row += 1
        return indent

    def _node(self, parent: int, depth: int, in_mapping: bool = False, tag: str = "") -> Any:
        """Read a node that starts on a line of its own."""
        indent, key, form, content = self._shapes[self._lines[self.row]]
        while indent == BLANK:
            self.row += 1
            indent, key, form, content = self._shapes[self._lines[self.row]]
        if indent > parent:
            if key is not None:
                return self._mapping(indent, depth + 1)
            if form == TEXT:
                return self._value(content, parent, depth, in_mapping, tag)
        if form == ITEM and (indent > parent or (indent == parent and in_mapping)):
            return self._sequence(indent, depth + 1)
        return self._dialect.tagged(tag, "") if tag else self._dialect.plain("")

    def _mapping(self, indent: int, depth: int) -> dict[str, Any]:
        if depth > limits.YAML_DEPTH:
            raise too_deep()
        mapping: dict[str, Any] = {}
        lines, shapes, entry_rows = self._lines, self._shapes, self._entry_rows
        puts_every_key = self._builder.sees_every_key
        while True:
            row = self.row
            line_indent, key, form, value = shapes[lines[row]]
            if line_indent != indent or key is None:
                if line_indent < indent:
                    return mapping
                if line_indent != BLANK:
                    raise Unsupported
                self.row = row + 1
                continue
            entry_rows[depth] = row
            if form == SCALAR:
                self.row = row + 1
                next_indent = shapes[lines[row + 1]][0]
                if next_indent > indent and self._skip_blank_lines() > indent:
                    self.row = row
                    value = self._value(value_text(lines[row]), indent, depth)
            elif form == NOTHING:
                self.row = row + 1
                value = self._node(indent, depth, True)
            else:
                value = self._value(value, indent, depth, True)
            if key in mapping or key is MERGE or puts_every_key:
                self._builder.put(mapping, key, value, row)
            else:
                mapping[key] = value

    def _sequence(self, indent: int, depth: int) -> list[Any]:
        if depth > limits.YAML_DEPTH:
            raise too_deep()
        items: list[Any] = []
        lines, shapes = self._lines, self._shapes
        while True:
            row = self.row
            line_indent, _, form, _ = shapes[lines[row]]
            if line_indent == BLANK:
                self.row += 1
            elif line_indent == indent and form == ITEM:
                self._entry_rows[depth] = row
                lines[row] = lines[row].replace("-", " ", 1)
                self._builder.append(items, self._node(indent, depth), row)
            elif line_indent > indent:
                raise Unsupported
            else:
                return items

    def _value(
        self, text: str, parent: int, depth: int, in_mapping: bool = False, tag: str = ""
    ) -> Any:
        """Read a node that starts with `text`, the rest of the current line."""
        first = text[0]
        if first not in INDICATORS or starts_plain(text):
            scalar = self._plain(text, parent)
            return self._dialect.tagged(tag, scalar) if tag else self._dialect.plain(scalar)
        if first in "|>":
            scalar = self._block_scalar(text, parent)
        elif first in "'\"":
            scalar, self.row, line, end = read_quoted(self._lines, self.row, text, 0)
            self._finish_line(line[end:])
        elif first in "[{":
            return self._flow(text, depth)
        else:
            return self._with_properties(text, parent, depth, in_mapping, tag)
        return self._dialect.tagged(tag, scalar) if tag else self._dialect.quoted(scalar)

    def _finish_line(self, rest: str) -> None:
        if rest and not is_blank(rest):
            raise Unsupported
        self.row += 1

    def _flow(self, text: str, depth: int) -> Any:
        if text[:2] in ("{}", "[]") and depth < limits.YAML_DEPTH:
            self._finish_line(text[2:])
            return {} if text[0] == "{" else []
        reader = FlowReader(self._lines, self.row, text, self._builder)
        try:
            value = reader.read(depth)
        finally:
            self.row = reader.row
        self._finish_line(reader.rest_of_line())
        return value

    def _with_properties(
        self, text: str, parent: int, depth: int, in_mapping: bool, tag: str
    ) -> Any:
        """Read an alias, or a node after its anchor and tag."""
        properties: dict[str, str] = {}
        while match := re.match(_PROPERTY, text):
            if text[0] in properties:
                raise Unsupported
            properties[text[0]], text = match[1], text[match.end() :]
        if tag or not properties or ("*" in properties and len(properties) > 1):
            raise Unsupported
        if "*" in properties:
            if not is_blank(text):
                raise Unsupported
            value = self._builder.alias(properties["*"][1:], depth)
            self.row += 1
            return value
        anchor, tag = properties.get("&", "")[1:], properties.get("!", "")
        if anchor:
            self._builder.anchors[anchor] = UNFINISHED
        if is_blank(text):
            self.row += 1
            self._skip_blank_lines()
            if self._lines[self.row].lstrip(" ")[0] in "&*!":
                raise Unsupported
            value = self._node(parent, depth, in_mapping, tag)
        elif text[0] in "&*!":
            raise Unsupported
        else:
            value = self._value(text, parent, depth, in_mapping, tag)
        if anchor:
            self._builder.finish_anchor(anchor, value)
        return value

    def _plain(self, text: str, parent: int) -> str:
        """Read a plain scalar, which goes on over all deeper lines up to a comment."""
        scalar, ending = cut_plain(text)
        parts = [scalar]
        row = self.row = self.row + 1
        while not ending:
            line = self._lines[row]
            text = line.lstrip(" ")
            row += 1
            if not text:
                continue
            if len(line) - len(text) <= parent or is_document_marker(line):
                break
            text = text.lstrip("\t ")
            if text[:1] == "#":
                break
            if text:
                scalar, ending = cut_plain(text)
                parts += "\n" * (row - self.row - 1) or " ", scalar
                self.row = row
        if ending == ":":
            raise Unsupported
        return "".join(parts)

    def _block_scalar(self, header: str, parent: int) -> str:
        """Read a literal (`|`) or folded (`>`) scalar."""
        rest = header[1:].lstrip("+-123456789")
        hints = header[1 : len(header) - len(rest)]
        digit = hints.strip("+-")
        chomping = hints.replace(digit, "")
        if len(digit) > 1 or len(chomping) > 1:
            raise Unsupported
        self._finish_line(rest)
        indent = max(parent, 0) + int(digit) if digit else self._detect_indent(parent)

        lines, margin = self._lines, " " * indent
        end = self.row
        while (line := lines[end]).startswith(margin) or not line.strip(" "):
            end += 1
        body = [line[indent:] for line in lines[self.row : end]]
        self.row = end
        text = "\n".join(body)
        if body and end < len(lines) - 1:  # Only the very last line has no break after it.
            text += "\n"

        content = text.rstrip("\n")
        breaks = text[len(content) :]
        if header[0] == ">":
            content = _fold(content)
        if chomping == "+":
            return content + breaks
        return content + breaks[:1] if content and not chomping else content

    def _detect_indent(self, parent: int) -> int:
        indent = max(parent + 1, 1)
        row, text = self.row, ""
        while not text:
            text = self._lines[row].lstrip(" ")
            indent = max(indent, len(self._lines[row]) - len(text))
            row += 1
        if text[0] == "\t":
            raise Unsupported
        return indent


def _fold(text: str) -> str:
    """Drop one break between two lines of text, unless either is indented further."""
    parts: list[str] = []
    breaks = 0
    follows_text = False
    for line in text.split("\n"):
        if line:
            is_text = line[0] not in " \t"
            joint = ("\n" * (breaks - 1) or " ") if is_text and follows_text else "\n" * breaks
            parts += joint, line
            breaks, follows_text = 0, is_text
        breaks += 1
    return "".join(parts)
