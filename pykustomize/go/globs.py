"""Path patterns, in the syntaxes of Go's libraries.

Matching follows every possibility at once, so no pattern can make it backtrack.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from pykustomize import limits

Spend = Callable[[int], None]


class _Run:
    """Any number of characters: `*`, or `**` when they may include slashes."""

    __slots__ = ("crosses_slashes",)

    def __init__(self, crosses_slashes: bool) -> None:
        self.crosses_slashes = crosses_slashes


class _OneOf:
    """One character that is, or is not, within some ranges."""

    __slots__ = ("negated", "ranges")

    def __init__(self, ranges: list[tuple[str, str]], negated: bool) -> None:
        self.ranges = ranges
        self.negated = negated

    def allows(self, character: str) -> bool:
        return any(low <= character <= high for low, high in self.ranges) != self.negated


class _Choice:
    """`{a,b}`."""

    __slots__ = ("options",)

    def __init__(self) -> None:
        self.options: list[list[_Part]] = [[]]


_Part = str | _Run | _OneOf | _Choice
_STAR = _Run(crosses_slashes=False)
_DOUBLE_STAR = _Run(crosses_slashes=True)
_ANY_CHARACTER = _OneOf([("/", "/")], negated=True)


class Glob:
    __slots__ = ("_parts", "_prefix", "_suffix")

    def __init__(self, parts: list[_Part], prefix: str = "", suffix: str = "") -> None:
        self._parts = parts
        self._prefix = parts[0] if parts and isinstance(parts[0], str) else prefix
        self._suffix = parts[-1] if parts and isinstance(parts[-1], str) else suffix

    def matches(self, path: str, spend: Spend) -> bool:
        """Comparing the path's start and end is free. Any further work is reported to `spend`."""
        return (
            path.startswith(self._prefix)
            and path.endswith(self._suffix)
            and len(path) in _ends(self._parts, path, {0}, spend)
        )


def _ends(parts: list[_Part], path: str, starts: set[int], spend: Spend) -> set[int]:
    """Return every position at which the parts can end, if they begin at one of `starts`."""
    for part in parts:
        if not starts:
            break
        spend(2 + len(starts) // 4)
        if isinstance(part, str):
            starts = {i + len(part) for i in starts if path.startswith(part, i)}
        elif isinstance(part, _OneOf):
            spend(len(starts) * len(part.ranges) // 2)
            starts = {i + 1 for i in starts if i < len(path) and part.allows(path[i])}
        elif isinstance(part, _Choice):
            spend(len(starts) * len(part.options))
            starts = {end for each in part.options for end in _ends(each, path, starts, spend)}
        else:
            spend(len(path) // 4)
            starts = set(starts)
            for i in range(min(starts), len(path)):
                if i in starts and (part.crosses_slashes or path[i] != "/"):
                    starts.add(i + 1)
    return starts


def _add(parts: list[_Part], part: _Part) -> None:
    """Join characters into strings, which are kept short so that joining stays cheap."""
    if isinstance(part, str) and parts and isinstance(parts[-1], str) and len(parts[-1]) < 256:
        parts[-1] += part
    else:
        parts.append(part)


class _Scanner:
    __slots__ = ("position", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0

    def at_end(self) -> bool:
        return self.position == len(self.text)

    def skip(self, expected: str) -> bool:
        found = self.text.startswith(expected, self.position)
        if found:
            self.position += len(expected)
        return found

    def take(self) -> str:
        if self.at_end():
            raise ValueError("it ends too soon")
        self.position += 1
        return self.text[self.position - 1]

    def take_escaped(self) -> str:
        self.skip("\\")
        return self.take()


def parse_ignore_pattern(pattern: str) -> Glob:
    """Read Go's filepath.Match syntax: `*`, `?`, `[^a-cx]` and `\\`. Raises ValueError."""
    scanner = _Scanner(pattern)
    parts: list[_Part] = []
    while not scanner.at_end():
        if scanner.skip("*"):
            parts.append(_STAR)
        elif scanner.skip("?"):
            parts.append(_ANY_CHARACTER)
        elif scanner.skip("["):
            parts.append(_ignore_class(scanner))
        else:
            _add(parts, scanner.take_escaped())
    return Glob(parts)


def _ignore_class(scanner: _Scanner) -> _OneOf:
    def member() -> str:
        if scanner.skip("-") or scanner.skip("]"):
            raise ValueError("a character is missing within [ ]")
        return scanner.take_escaped()

    negated = scanner.skip("^")
    ranges: list[tuple[str, str]] = []
    while not (ranges and scanner.skip("]")):
        low = member()
        ranges.append((low, member() if scanner.skip("-") else low))
    return _OneOf(ranges, negated)


def parse_files_pattern(pattern: str) -> Glob:
    """Read gobwas/glob syntax: `*`, `**`, `?`, `[!a-c]`, `{a,b}` and `\\`. Raises ValueError."""
    parts = _parts_with_choices(pattern, _files_class)
    match parts:
        case [str(prefix), _Run(crosses_slashes=True), str(suffix)]:
            # The library tests the two ends apart, so `a/**/b` also matches `a/b`.
            return Glob([_DOUBLE_STAR], prefix, suffix)
    return Glob(parts)


def parse_doublestar_pattern(pattern: str) -> Glob:
    """Read bmatcuk/doublestar syntax, where `**` as a whole step is any number of folders."""
    pattern = re.sub(r"(?<=[^/{,*])\*\*+|\*\*+(?=[^/},*])", "*", pattern)
    pattern = re.sub(r"/\*\*$", "{,/**}", pattern.replace("**/", "{,**/}"))
    return Glob(_parts_with_choices(pattern.replace("[!", "[^"), _ignore_class))


def _parts_with_choices(pattern: str, read_class: Callable[[_Scanner], _OneOf]) -> list[_Part]:
    scanner = _Scanner(pattern)
    whole = _Choice()
    open_choices = [whole]
    while not scanner.at_end():
        parts = open_choices[-1].options[-1]
        if scanner.skip("**"):
            parts.append(_DOUBLE_STAR)
        elif scanner.skip("*"):
            parts.append(_STAR)
        elif scanner.skip("?"):
            parts.append(_ANY_CHARACTER)
        elif scanner.skip("["):
            parts.append(read_class(scanner))
        elif scanner.skip("{"):
            if len(open_choices) > limits.YAML_DEPTH:
                raise ValueError("it is nested too deeply")
            open_choices.append(_Choice())
            parts.append(open_choices[-1])
        elif len(open_choices) > 1 and scanner.skip(","):
            open_choices[-1].options.append([])
        elif len(open_choices) > 1 and scanner.skip("}"):
            open_choices.pop()
        elif not (scanner.skip("\\") and scanner.at_end()):
            _add(parts, scanner.take())
    return whole.options[0]


def _files_class(scanner: _Scanner) -> _OneOf:
    """One range, or a list of characters: this syntax does not mix the two."""
    negated = scanner.skip("!")
    if scanner.text.startswith("-", scanner.position + 1):
        low, _, high = scanner.take(), scanner.take(), scanner.take()
        if high < low or not scanner.skip("]"):
            raise ValueError("a range is malformed")
        return _OneOf([(low, high)], negated)
    characters = []
    while not scanner.skip("]"):
        characters.append(scanner.take_escaped())
    if not characters:
        raise ValueError("[ ] is empty")
    return _OneOf([(c, c) for c in characters], negated)
