"""Finds the lines of fields, by reading a document a second time for rows instead of values."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from pykustomize.errors import BuildError
from pykustomize.yaml.builder import MERGE, Builder
from pykustomize.yaml.dialects import VALUES, Dialect
from pykustomize.yaml.reader import Document, Reader, normalize

_REMEMBERED_TEXTS = 64
_SEPARATOR = r"---(?![^\s#])"


def find_line(text: str, path: Sequence[str | int], start_line: int) -> int | None:
    try:
        return _outline_of(text).line_of(path, start_line)
    except BuildError:
        return start_line


def find_inner_line(text: str, line: int, inner_text: str, inner_line: int) -> int:
    lines, inner_lines = _outline_of(text).lines, inner_text.split("\n")
    # A block scalar starts below its key, and has a line in the file for each line of its own.
    row = _first_filled(lines, line) - _first_filled(inner_lines, 0) + inner_line - 1
    if not (line <= row < len(lines) and inner_line <= len(inner_lines)):
        return line
    # Only the keys are compared, since a template or a variable may have filled in the value.
    key, inner_key = (each.partition(":")[0] for each in (lines[row], inner_lines[inner_line - 1]))
    return row + 1 if key.strip() == inner_key.strip() else line


def _first_filled(lines: list[str], start: int) -> int:
    return next((row for row in range(start, len(lines)) if lines[row].strip()), start)


class _Entry(NamedTuple):
    """A key or an item: its row in the document, and the entries of its value."""

    row: int
    inner: dict[str, _Entry] | list[_Entry] | None


class _Outline:
    """The documents of one text. Each is read when it is first asked for."""

    def __init__(self, text: str) -> None:
        self.lines = normalize(text, None).split("\n")
        is_separator = re.compile(_SEPARATOR).match
        separators = (row for row, line in enumerate(self.lines) if row and is_separator(line))
        self._bounds = [0, *separators, len(self.lines)]
        self._documents: dict[int, Document] = {}

    def line_of(self, path: Sequence[str | int], start_line: int) -> int | None:
        for number in range(bisect_right(self._bounds, start_line - 1) - 1, len(self._bounds) - 1):
            document = self._document(number)
            if document.value:
                row = _row_of(document.value, path)
                return document.line if row is None else self._bounds[number] + row + 1
        return None

    def _document(self, number: int) -> Document:
        if number not in self._documents:
            start, end = self._bounds[number : number + 2]
            text = "\n".join(self.lines[start:end]).removeprefix("---")
            self._documents[number] = Reader(_RowBuilder(_AsWritten(), 0)).read(text, start + 1)
        return self._documents[number]


_outline_of = lru_cache(_REMEMBERED_TEXTS)(_Outline)


def _row_of(entries: Any, path: Sequence[str | int]) -> int | None:
    row = None
    for step in path:
        entry = _entry_at(entries, step)
        if entry is None:
            break
        row, entries = entry
    return row


def _entry_at(entries: Any, step: str | int) -> _Entry | None:
    if type(entries) is list:
        return entries[step] if type(step) is int and 0 <= step < len(entries) else None
    if type(entries) is not dict:
        return None
    return entries.get(step) or entries.get(_respelled_key(entries, step))


def _respelled_key(entries: dict[str, _Entry], step: str | int) -> str | None:
    """Find the key that Helm values or a kustomization know as `step`: `on` is "true" there."""
    for key in entries:
        with suppress(BuildError):
            if VALUES.key(key) == str(step):
                return key
    return None


class _AsWritten(Dialect):
    """Leaves each scalar as its text, so that a file of any dialect can be read."""

    __slots__ = ()

    words = {}  # noqa: RUF012
    quoted = str
    go_yaml_version = 3

    def plain(self, text: str) -> str:
        return text

    def key(self, text: str) -> str:
        return text

    def tagged(self, tag: str, text: str) -> str:
        return text


class _RowBuilder(Builder):
    """Builds a tree of `_Entry`. What an alias or a merge key brings in has its anchor's rows."""

    __slots__ = ()

    sees_every_key = True

    def put(self, mapping: dict[str, Any], key: Any, value: Any, row: int) -> None:
        if key is not MERGE:
            mapping[key] = _entry(row, value)
        else:
            self._merge(mapping, [item.inner for item in value] if type(value) is list else value)

    def append(self, items: list[Any], value: Any, row: int) -> None:
        items.append(_entry(row, value))

    def _copy(self, node: Any, depth: int) -> Any:
        return node


def _entry(row: int, value: Any) -> _Entry:
    return _Entry(row, None if isinstance(value, str) else value)
