"""Follows origins into YAML and JSON, and out of them again."""

from __future__ import annotations

import re
from collections import Counter
from itertools import takewhile
from typing import Any

from pykustomize.base.trees import KeyPath
from pykustomize.helm.tracing.ledger import Ledger, keys_of
from pykustomize.helm.tracing.provenance import UNKNOWN, Provenance, Traced, combine
from pykustomize.yaml.locating import find_line

_ENDS_IN_ALIAS = r"(?:^|\s)\*\S+\s*$"


def to_yaml(ledger: Ledger, arguments: list[Traced], text: str) -> Traced:
    """Each line comes from the innermost entry that starts on it or runs on into it."""
    [tree] = arguments
    if not (text and keys_of(tree.value)):
        return Traced(text, ledger.origin_of_all(tree))
    starts = {}
    for path, entry in _walk(ledger, tree):
        starts[_row_of(text, path)] = combine(entry.lines) if entry.lines else entry.origin
    lines, origin = [], UNKNOWN
    for row in range(text.count("\n") + 1):
        lines.append(origin := starts.get(row, origin))
    return Traced(text, lines=lines)


def _walk(ledger: Ledger, tree: Traced) -> list[tuple[KeyPath, Traced]]:
    """Return all the entries with their paths, each after the one that holds it."""
    found: list[tuple[KeyPath, Traced]] = [((), tree)]
    for path, holder in found:
        if isinstance(holder.value, dict | list):
            found += [((*path, key), entry) for key, entry in ledger.entries(holder).items()]
    return found[1:]


def _row_of(text: str, path: KeyPath) -> int:
    return (find_line(text, path, 1) or 1) - 1


def from_yaml(ledger: Ledger, arguments: list[Traced], tree: Any) -> Traced:
    """Each entry comes from its lines."""
    [text] = arguments
    if not text.lines or (isinstance(tree, dict) and "Error" in tree):
        return Traced(tree, _shared_by_entries(ledger.origin_of_all(text)))
    reader = _LineReader(text.value, text.lines)
    entries = _walk(ledger, Traced(tree))
    rows = [_row_of(text.value, path) for path, _ in entries]
    is_leaf = [not keys_of(entry.value) for _, entry in entries]
    leaves_in_row = Counter(row for row, leaf in zip(rows, is_leaf, strict=True) if leaf)
    holders = {(): tree} | {path: entry.value for path, entry in entries}
    for (path, entry), row, leaf in zip(entries, rows, is_leaf, strict=True):
        origin = reader.origin_at(row, leaf, leaves_in_row)
        ledger.record(holders[path[:-1]], [(path[-1], Traced(entry.value, origin))])
    return Traced(tree)


class _LineReader:
    __slots__ = ("_has_anchors", "_lines", "_origins")

    def __init__(self, text: str, origins: list[Provenance]) -> None:
        self._lines = text.split("\n")
        self._origins = origins
        self._has_anchors = "&" in text

    def origin_at(self, row: int, is_leaf: bool, leaves_in_row: Counter[int]) -> Provenance:
        """Return the origin of the entry that starts in a row."""
        # YAML knows more line breaks than "\n".
        if row >= len(self._lines):
            return UNKNOWN
        first = self._origins[row]
        if not is_leaf:
            return first if not leaves_in_row[row] else Provenance(place=first.place)
        if self._has_anchors and re.search(_ENDS_IN_ALIAS, self._lines[row]):
            return Provenance((), False, first.place)
        rest = takewhile(
            lambda below: not leaves_in_row[below] and self._continues(below, row),
            range(row + 1, len(self._lines)),
        )
        origin = combine([first, *(self._origins[below] for below in rest)], first.place)
        if leaves_in_row[row] > 1 and origin.keys:
            return Provenance((), False, first.place)
        return origin

    def _continues(self, below: int, row: int) -> bool:
        """Whether a line is blank, or indented further than the key in `row`."""
        line, first = self._lines[below], self._lines[row]
        key_column = len(first) - len(first.lstrip("- "))
        return not line[: key_column + (": " in first or first.endswith(":"))].strip()


def to_json(ledger: Ledger, arguments: list[Traced], text: str) -> Traced:
    written = Traced(text, ledger.origin_of_all(arguments[0]))
    written.written_from = arguments[0]
    return written


def from_json(ledger: Ledger, arguments: list[Traced], tree: Any) -> Traced:
    """Charts write JSON and read it back, to copy a value or to return one from a template."""
    [text] = arguments
    if text.written_from is not None:
        return ledger.copy(text.written_from, tree)
    return Traced(tree, _shared_by_entries(ledger.origin_of_all(text)))


def _shared_by_entries(origin: Provenance) -> Provenance:
    """Return what is known of each entry that was read from a text with this origin."""
    return UNKNOWN if len(origin.keys) > 1 else combine([origin])
