"""Keeps what was parsed, so that the next use of the same text costs next to nothing."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from pykustomize import limits

_Parsed = TypeVar("_Parsed")
_Warn = Callable[[str], None]
_ENTRY_SIZE = 256  # what an entry counts for beside its text


class ParseCache:
    """A bounded cache whose keys hold the parsed text itself, so a changed file is a new entry.

    It keeps two generations. When the newer is full the older is dropped, and with it whatever
    was not used in between. That needs no lock, so it is safe in threads and in forked children.
    """

    def __init__(self, serves_many_builds: bool = False) -> None:
        self.serves_many_builds = serves_many_builds
        self._newer: dict[Hashable, Any] = {}
        self._older: dict[Hashable, Any] = {}
        self._newer_size = 0

    def get(self, key: Hashable, size: int, parse: Callable[[], _Parsed]) -> _Parsed:
        """Return the parse for a key. It is shared, so the caller must not change it."""
        parsed: _Parsed | None = self._newer.get(key)
        if parsed is not None:
            return parsed
        parsed = self._older.get(key)
        if parsed is None:
            parsed = parse()
        size += _ENTRY_SIZE
        if self._newer_size + size > limits.CACHED_PARSE_BYTES // 2:
            self._older, self._newer, self._newer_size = self._newer, {}, 0
        self._newer[key] = parsed
        self._newer_size += size
        return parsed

    def get_with_warnings(
        self, key: Hashable, size: int, parse: Callable[[_Warn], _Parsed], warn: _Warn
    ) -> _Parsed:
        """Like `get`, for a parse that may warn. Each use gives the warnings again."""

        def parse_and_collect() -> tuple[_Parsed, list[str]]:
            warnings: list[str] = []
            return parse(warnings.append), warnings

        parsed, warnings = self.get(key, size, parse_and_collect)
        for warning in warnings:
            warn(warning)
        return parsed
