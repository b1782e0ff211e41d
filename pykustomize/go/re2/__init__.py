"""Go's regular expressions (RE2).

`syntax` reads a pattern into a `tree`, with `classes` for its sets of characters. Python's engine
runs the simple ones. Those that could take it exponential time, such as `(a+)+$`, go to `machine`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Protocol

from pykustomize.go.re2.syntax import RegexParser
from pykustomize.go.re2.tree import MOST_WAYS
from pykustomize.go.steps import ACTIVE_STEPS, spend

_STEPS_PER_MATCH = 4
_STEPS_TO_COMPILE = 20
"""For each character of a pattern, and each instruction of a machine."""
_REFERENCE = r"\$(?:(\$)|(\w+)|\{(\w+)\})"


class Match(Protocol):
    def span(self, group: int = 0, /) -> tuple[int, int]:
        """A group that took no part has (-1, -1)."""

    def __getitem__(self, group: int, /) -> str: ...


class _Search(Protocol):
    def __call__(self, text: str, position: int = 0, /) -> Match | None: ...


class Regex:
    __slots__ = ("_group_names", "search", "size")

    def __init__(self, pattern: str) -> None:
        parser = RegexParser(pattern)
        try:
            tree = parser.parse()
        except ValueError:
            spend(parser.size * _STEPS_TO_COMPILE)
            raise
        self.size = parser.size
        self._group_names = parser.group_names
        if tree.ways < MOST_WAYS:
            self.search: _Search = re.compile(tree.text, re.ASCII).search
        else:
            from pykustomize.go.re2.machine import Machine

            machine = Machine(tree)
            self.search = machine.search
            self.size += machine.size

    def matches(self, text: str) -> Iterator[Match]:
        """Unlike `finditer`, pass over an empty match that touches the match before it."""
        position, previous_end = 0, -1
        while position <= len(text) and (match := self.search(text, position)):
            spend(_STEPS_PER_MATCH)
            start, end = match.span()
            if end != previous_end:
                yield match
            position, previous_end = end + (start == end), end

    def expander(self, template: str) -> Callable[[Match], Iterator[str]]:
        """Return what fills in `$1`, `$name`, `${name}` and `$$`. An unknown group is empty."""
        pieces: list[str | list[int]] = []
        position = 0
        for reference in re.finditer(_REFERENCE, template):
            dollar, bare, braced = reference.groups()
            pieces += template[position : reference.start()], dollar or self._groups(bare or braced)
            position = reference.end()
        pieces.append(template[position:])
        return lambda match: (
            piece if isinstance(piece, str) else _first_that_matched(match, piece)
            for piece in pieces
        )

    def _groups(self, reference: str) -> list[int]:
        """Several groups may have one name."""
        if re.fullmatch("0|[1-9][0-9]{0,8}", reference):
            return [int(reference)] if int(reference) < len(self._group_names) else []
        return [number for number, name in enumerate(self._group_names) if name == reference]


def _first_that_matched(match: Match, groups: list[int]) -> str:
    return next((match[group] for group in groups if match.span(group)[0] >= 0), "")


_cached_regex = lru_cache(maxsize=256)(Regex)


def compile_regex(pattern: str) -> Regex:
    """Raises ValueError for a pattern that Go refuses.

    A render pays once for each pattern, whether or not an earlier render has compiled it.
    """
    steps = ACTIVE_STEPS.get()
    if steps is None:
        return _cached_regex(pattern)
    regex: Regex | None = steps.patterns.get(pattern)
    if regex is None:
        regex = steps.patterns[pattern] = _cached_regex(pattern)
        steps.spend(regex.size * _STEPS_TO_COMPILE)
    return regex
