"""What calendars and clocks show at an instant, in any zone and any year."""

from __future__ import annotations

import time
from collections.abc import Callable
from datetime import UTC as _UTC
from datetime import date, datetime, timedelta
from typing import NamedTuple

from pykustomize.go.durations import DAY, SECOND
from pykustomize.go.template.signatures import FunctionTable
from pykustomize.go.template.values import Struct

# `datetime` knows only the years 1 to 9999, but the calendar repeats every 400.
_CYCLE_YEARS = 400
_CYCLE_DAYS = 146_097
_CYCLE_SECONDS = _CYCLE_DAYS * DAY // SECOND
_EPOCH_IN_UTC = datetime(1970, 1, 1, tzinfo=_UTC)
_EPOCH = _EPOCH_IN_UTC.toordinal()


class Zone(Struct):
    __slots__ = ("_name", "_rule")
    go_type = "*time.Location"
    go_kind = "ptr"
    methods = FunctionTable()

    def __init__(self, name: str, rule: Callable[[int], tuple[str, int]]) -> None:
        self._name = name
        self._rule = rule

    @methods.define("String")
    def name(self) -> str:
        return self._name

    def at(self, instant: int) -> tuple[str, int]:
        """Return the abbreviation, and the seconds east of UTC, at nanoseconds since 1970."""
        cycles, seconds = divmod(instant // SECOND, _CYCLE_SECONDS)
        # No zone changes its rules before 1570 or after 2370, so a nearer cycle will do.
        return self._rule(max(-2, min(cycles, 1)) * _CYCLE_SECONDS + seconds)


def fixed_zone(abbreviation: str, offset: int) -> Zone:
    return Zone(abbreviation, lambda _: (abbreviation, offset))


def _local_rule(seconds: int) -> tuple[str, int]:
    try:
        local = time.localtime(seconds)
    except (OSError, OverflowError):  # Windows knows no time before 1970.
        local = time.localtime(0)
    return local.tm_zone, local.tm_gmtoff


UTC = fixed_zone("UTC", 0)
LOCAL = Zone("Local", _local_rule)


def load_zone(name: str) -> Zone:
    """An unknown name means UTC, as in Sprig."""
    if name in ("", "UTC", "Local"):
        return LOCAL if name == "Local" else UTC
    from zoneinfo import ZoneInfo

    try:
        rules = ZoneInfo(name)
    except (KeyError, ValueError, OSError, TypeError, RecursionError):
        return UTC

    def rule(seconds: int) -> tuple[str, int]:
        # Not `fromtimestamp`, which on Windows knows no time before 1970.
        local = (_EPOCH_IN_UTC + timedelta(seconds=seconds)).astimezone(rules)
        offset = local.utcoffset()
        return local.tzname() or "", int(offset.total_seconds()) if offset else 0

    return Zone(name, rule)


class ClockReading(NamedTuple):
    year: int
    month: int
    day: int
    hour: int
    minute: int
    second: int
    nanosecond: int
    weekday: int
    year_day: int
    abbreviation: str
    offset: int


def read_clock(instant: int, zone: Zone) -> ClockReading:
    abbreviation, offset = zone.at(instant)
    days, time_of_day = divmod(instant + offset * SECOND, DAY)
    cycles, day_in_cycle = divmod(days + _EPOCH - 1, _CYCLE_DAYS)
    day = date.fromordinal(day_in_cycle + 1)
    seconds, nanosecond = divmod(time_of_day, SECOND)
    return ClockReading(
        day.year + cycles * _CYCLE_YEARS,
        day.month,
        day.day,
        seconds // 3600,
        seconds // 60 % 60,
        seconds % 60,
        nanosecond,
        day.isoweekday() % 7,
        day.timetuple().tm_yday,
        abbreviation,
        offset,
    )


def find_instant(
    zone: Zone, year: int, month: int, day: int, hour: int, minute: int, second: int, nanos: int
) -> int:
    """The reverse of `read_clock`. What is out of range carries over: 32 October is 1 November."""
    years, month_index = divmod(year * 12 + month - 1, 12)
    cycles, year_in_cycle = divmod(years - 1, _CYCLE_YEARS)
    month_start = date(year_in_cycle + 1, month_index + 1, 1).toordinal() + cycles * _CYCLE_DAYS
    days = month_start + day - 1 - _EPOCH
    shown = days * DAY + (hour * 3600 + minute * 60 + second) * SECOND + nanos
    guess = shown - zone.at(shown)[1] * SECOND
    return shown - zone.at(guess)[1] * SECOND
