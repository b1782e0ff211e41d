"""Go's regular expressions (RE2), run by Python's engine.

`syntax` rewrites a pattern, with `classes` for its sets of characters. `Regex` searches by Go's
rules. Python's engine backtracks, so a pattern such as `(a+)+$` can take exponential time.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from pykustomize.template.budget import spend
from pykustomize.template.re2.syntax import Translator

_STEPS_PER_MATCH = 4
_REFERENCE = r"\$(?:(\$)|(\w+)|\{(\w+)\})"


class Regex:
    __slots__ = ("_group_names", "search")

    def __init__(self, pattern: str) -> None:
        translator = Translator(pattern)
        self.search = re.compile(translator.translate(), re.ASCII).search
        self._group_names = translator.group_names

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        """Unlike `finditer`, pass over an empty match that touches the match before it."""
        position, previous_end = 0, -1
        while position <= len(text) and (match := self.search(text, position)):
            spend(_STEPS_PER_MATCH)
            start, end = match.span()
            if end != previous_end:
                yield match
            position, previous_end = end + (start == end), end

    def expander(self, template: str) -> Callable[[re.Match[str]], Iterator[str]]:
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


def _first_that_matched(match: re.Match[str], groups: list[int]) -> str:
    return next((match[group] for group in groups if match[group] is not None), "")


@lru_cache(maxsize=256)
def compile_regex(pattern: str) -> Regex:
    """Raises ValueError for a pattern that Go refuses."""
    return Regex(pattern)
