"""Patterns in the syntax of .gitignore, as go-git reads them. Nothing here backtracks.

Unlike in git, a pattern can bring back a file in an ignored folder, `**` goes only as far as the
first name that fits what follows it, and `[!a]` is spelled `[^a]`.
"""

from collections.abc import Callable, Sequence
from functools import cache

from pykustomize.go.globs import Spend, parse_ignore_pattern

_NameTest = Callable[[str], bool]


class IgnorePatterns:
    """The lines of one file. The work of matching is reported to `spend`."""

    def __init__(self, text: str, spend: Spend) -> None:
        lines = (line.removesuffix("\r") for line in text.split("\n"))
        self.patterns = [_Pattern(line, spend) for line in lines if line.strip() and line[0] != "#"]
        self._spend = spend

    def ignores(self, names: Sequence[str], is_folder: bool) -> bool | None:
        """Return what the last pattern that matches a path says, or None if none matches.

        `names` are the steps of the path, from the folder of the patterns.
        """
        self._spend(len(self.patterns) * (1 + len(names) // 2))
        for pattern in reversed(self.patterns):
            if pattern.matches(names, is_folder):
                return not pattern.brings_back
        return None


class _Pattern:
    def __init__(self, line: str, spend: Spend) -> None:
        self.brings_back = line.startswith("!")
        text = line.removeprefix("!")
        text = text if text.endswith("\\ ") else text.rstrip(" ")
        self._is_for_folders = text.endswith("/")
        parts = text.removesuffix("/").split("/")
        self._steps: list[tuple[bool, _NameTest]] = []
        """For each name that it asks for: whether other names may come first, and its test."""
        may_skip = len(parts) == 1
        for part in parts:
            if len(parts) > 1 and part in ("", "**"):
                may_skip = part == "**"
                continue
            is_malformed = len(parts) > 1 and "**" in part
            self._steps.append((may_skip, _no_name if is_malformed else _name_test(part, spend)))
            may_skip = False

    def matches(self, names: Sequence[str], is_folder: bool) -> bool:
        """A pattern that matches a folder matches all that is in it."""
        used = 0
        for may_skip, fits in self._steps:
            while may_skip and used < len(names) and not fits(names[used]):
                used += 1
            if used == len(names) or not fits(names[used]):
                return False
            used += 1
        return used > 0 and (is_folder or used < len(names) or not self._is_for_folders)


def _name_test(pattern: str, spend: Spend) -> _NameTest:
    if set(pattern).isdisjoint("*?[\\"):
        return pattern.__eq__
    try:
        glob = parse_ignore_pattern(pattern)
    except ValueError:
        return _no_name
    return cache(lambda name: glob.matches(name, spend))


def _no_name(name: str) -> bool:
    return False
