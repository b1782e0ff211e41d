"""Where a value or a line of text comes from."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pykustomize.base.trees import KeyPath

TemplateLine = tuple[str, int]


class Provenance:
    __slots__ = ("complete", "keys", "place")

    def __init__(
        self,
        keys: tuple[KeyPath, ...] = (),
        complete: bool = True,
        place: TemplateLine | None = None,
    ) -> None:
        self.keys = keys
        """The chart's values that went into it. A key also stands for all that lies below it."""
        self.complete = complete
        """False if other values may have gone into it too."""
        self.place = place
        """The file and line of the template that wrote it, once it has been written."""

    @property
    def is_constant(self) -> bool:
        return self.complete and not self.keys


CONSTANT = Provenance()
UNKNOWN = Provenance(complete=False)


class Traced:
    """A value of a template, with its origin."""

    __slots__ = ("is_at_key", "lines", "origin", "value", "written_from")

    def __init__(
        self,
        value: Any,
        origin: Provenance = CONSTANT,
        is_at_key: bool = False,
        lines: list[Provenance] | None = None,
    ) -> None:
        self.value = value
        self.origin = origin
        self.is_at_key = is_at_key
        """Whether this is the very value at the origin's one key, and not something made of it."""
        self.lines = lines
        """The origin of each line of a text, if they may differ. `origin` is then unused."""
        self.written_from: Traced | None = None
        """The value of which this is the JSON."""

    def __bool__(self) -> bool:
        return bool(self.value)

    def holding(self, value: Any) -> Traced:
        """Return another form of the same value."""
        return Traced(value, self.origin, self.is_at_key)

    def line_origins(self) -> list[Provenance]:
        """Return the origin of each line of a string."""
        if self.lines:
            return self.lines
        count = self.value.count("\n") + 1
        # Nothing says which of several keys is on which line.
        return [UNKNOWN if count > 1 and len(self.origin.keys) > 1 else self.origin] * count


def combine(origins: Iterable[Provenance], place: TemplateLine | None = None) -> Provenance:
    """Return the origin of something that is made of several things."""
    keys: list[KeyPath] = []
    complete = True
    for origin in origins:
        keys += origin.keys
        complete = complete and origin.complete
    if complete and not (keys or place):
        return CONSTANT
    return Provenance(tuple(dict.fromkeys(keys) if len(keys) > 1 else keys), complete, place)


def join_lines(pieces: Iterable[tuple[str, list[Provenance]]]) -> list[Provenance]:
    """Return the origin of each line of a text, given its pieces and the origins of their lines.

    A line has the place of its first character that is no space.
    """
    lines = [CONSTANT]
    is_blank = True
    for text, origins in pieces:
        first, line = origins[0], lines[-1]
        has_start = is_blank and text.partition("\n")[0].strip()
        place = first.place if has_start or (is_blank and not line.place) else line.place
        if line.keys or not line.complete:
            lines[-1] = combine((line, first), place)
        else:
            lines[-1] = (
                first if place is first.place else Provenance(first.keys, first.complete, place)
            )
        if len(origins) == 1:
            is_blank = is_blank and not has_start
            continue
        lines += origins[1:]
        end = text.rpartition("\n")[2]
        is_blank = not end.strip()
        if not end:
            lines[-1] = Provenance(place=origins[-1].place)
    return lines
