"""Go's time.Time, with the methods that a template can call."""

from __future__ import annotations

from pykustomize.go.durations import MICROSECOND, MILLISECOND, SECOND
from pykustomize.go.template.gotime.clocks import (
    LOCAL,
    UTC,
    ClockReading,
    Zone,
    find_instant,
    read_clock,
)
from pykustomize.go.template.gotime.durations import DurationValue
from pykustomize.go.template.gotime.layouts import MONTHS, WEEKDAYS, format_time
from pykustomize.go.template.signatures import Function, FunctionTable
from pykustomize.go.template.values import Int64, Struct, Typed
from pykustomize.yaml.numbers import wrap_int64

ZERO_INSTANT = find_instant(UTC, 1, 1, 1, 0, 0, 0, 0)


class Month(Typed, int):
    __slots__ = ()
    go_type = "time.Month"
    go_kind = "int"
    methods = FunctionTable(String=Function(lambda month: MONTHS[month - 1], ""))


class Weekday(Typed, int):
    __slots__ = ()
    go_type = "time.Weekday"
    go_kind = "int"
    methods = FunctionTable(String=Function(lambda day: WEEKDAYS[day], ""))


class Time(Struct):
    """An instant, in nanoseconds since 1970, and the zone in which it is shown."""

    __slots__ = ("instant", "zone")
    go_type = "time.Time"
    methods = FunctionTable(
        Year=Function(lambda self: self.reading().year, ""),
        Month=Function(lambda self: Month(self.reading().month), ""),
        Day=Function(lambda self: self.reading().day, ""),
        Weekday=Function(lambda self: Weekday(self.reading().weekday), ""),
        YearDay=Function(lambda self: self.reading().year_day, ""),
        Hour=Function(lambda self: self.reading().hour, ""),
        Minute=Function(lambda self: self.reading().minute, ""),
        Second=Function(lambda self: self.reading().second, ""),
        Nanosecond=Function(lambda self: self.reading().nanosecond, ""),
        Unix=Function(lambda self: self.since_1970(SECOND), ""),
        UnixMilli=Function(lambda self: self.since_1970(MILLISECOND), ""),
        UnixMicro=Function(lambda self: self.since_1970(MICROSECOND), ""),
        UnixNano=Function(lambda self: self.since_1970(1), ""),
        IsZero=Function(lambda self: self.instant == ZERO_INSTANT, ""),
        Location=Function(lambda self: self.zone, ""),
        UTC=Function(lambda self: self.in_zone(UTC), ""),
        Local=Function(lambda self: self.in_zone(LOCAL), ""),
        Before=Function(lambda self, other: self.since(other) < 0, go_type),
        After=Function(lambda self, other: self.since(other) > 0, go_type),
        Equal=Function(lambda self, other: self.since(other) == 0, go_type),
        Compare=Function(lambda self, other: max(-1, min(int(self.since(other)), 1)), go_type),
    )

    def __init__(self, instant: int, zone: Zone) -> None:
        self.instant = instant
        self.zone = zone

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Time) and (self.instant, self.zone) == (other.instant, other.zone)

    def reading(self) -> ClockReading:
        return read_clock(self.instant, self.zone)

    def since_1970(self, unit: int) -> Int64:
        return Int64(wrap_int64(self.instant // unit))

    def to_json(self) -> str:
        return self.format("2006-01-02T15:04:05.999999999Z07:00")

    @methods.define("String")
    def text(self) -> str:
        return self.format("2006-01-02 15:04:05.999999999 -0700 MST")

    @methods.define("Format", "string")
    def format(self, layout: str) -> str:
        return format_time(layout, self.reading())

    @methods.define("In", Zone.go_type)
    def in_zone(self, zone: Zone) -> Time:
        return Time(self.instant, zone)

    @methods.define("Sub", go_type)
    def since(self, other: Time) -> DurationValue:
        return DurationValue.nearest(self.instant - other.instant)

    @methods.define("Add", DurationValue.go_type)
    def add(self, duration: int) -> Time:
        return Time(self.instant + duration, self.zone)

    @methods.define("AddDate", "int, int, int")
    def add_date(self, years: int, months: int, days: int) -> Time:
        year, month, day, *time_of_day = self.reading()[:7]
        instant = find_instant(self.zone, year + years, month + months, day + days, *time_of_day)
        return Time(instant, self.zone)

    @methods.define("Truncate", DurationValue.go_type)
    def truncate(self, step: int) -> Time:
        return self.add(-((self.instant - ZERO_INSTANT) % step)) if step > 0 else self

    @methods.define("Round", DurationValue.go_type)
    def round(self, step: int) -> Time:
        return self.add(step // 2).truncate(step) if step > 0 else self
