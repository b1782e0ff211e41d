"""Go's time.Duration: nanoseconds in an int64."""

from __future__ import annotations

from pykustomize.go.durations import (
    HOUR,
    MICROSECOND,
    MILLISECOND,
    MINUTE,
    SECOND,
    UNITS,
    read_duration,
)
from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.signatures import FunctionTable
from pykustomize.go.template.values import Int64
from pykustomize.yaml.numbers import INT64_MAX, INT64_MIN


class DurationValue(Int64):
    __slots__ = ()
    go_type = "time.Duration"
    methods = FunctionTable()

    @classmethod
    def nearest(cls, nanoseconds: int) -> DurationValue:
        return cls(max(INT64_MIN, min(nanoseconds, INT64_MAX)))

    @methods.define("String")
    def text(self) -> str:
        sign, size = "-" * (self < 0), abs(self)
        if 0 < size < SECOND:
            unit = next(name for name in ("ms", "\u00b5s", "ns") if size >= UNITS[name])
            return f"{sign}{_decimal(size, UNITS[unit])}{unit}"
        hours = f"{size // HOUR}h" * (size >= HOUR)
        minutes = f"{size % HOUR // MINUTE}m" * (size >= MINUTE)
        return f"{sign}{hours}{minutes}{_decimal(size % MINUTE, SECOND)}s"

    @methods.define("Hours")
    def hours(self) -> float:
        return self._in(HOUR)

    @methods.define("Minutes")
    def minutes(self) -> float:
        return self._in(MINUTE)

    @methods.define("Seconds")
    def seconds(self) -> float:
        return self._in(SECOND)

    @methods.define("Milliseconds")
    def milliseconds(self) -> Int64:
        return Int64(self.truncate(MILLISECOND) // MILLISECOND)

    @methods.define("Microseconds")
    def microseconds(self) -> Int64:
        return Int64(self.truncate(MICROSECOND) // MICROSECOND)

    @methods.define("Nanoseconds")
    def nanoseconds(self) -> Int64:
        return Int64(self)

    @methods.define("Abs")
    def size(self) -> DurationValue:
        return self.nearest(abs(self))

    @methods.define("Truncate", go_type)
    def truncate(self, step: int) -> DurationValue:
        return self._to_multiple(step, 0)

    @methods.define("Round", go_type)
    def round(self, step: int) -> DurationValue:
        return self._to_multiple(step, step // 2)

    def _to_multiple(self, step: int, allowance: int) -> DurationValue:
        if step <= 0:
            return self
        size = (abs(self) + allowance) // step * step
        return self.nearest(-size if self < 0 else size)

    def _in(self, unit: int) -> float:
        """Add the whole and the fraction as Go does, to have the same last digit."""
        whole = self.truncate(unit)
        return whole // unit + (self - whole) / unit


def _decimal(amount: int, unit: int) -> str:
    return f"{amount // unit}.{str(unit + amount % unit)[1:]}".rstrip("0").removesuffix(".")


def parse_duration(text: str) -> DurationValue:
    nanoseconds = read_duration(text)
    if nanoseconds is None:
        raise EvaluationError("invalid duration: write one such as 1h30m, of at most 292 years")
    return DurationValue(nanoseconds)
