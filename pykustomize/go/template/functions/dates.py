"""Sprig's functions on dates and durations. Most take bad input for the present, or for zero."""

from __future__ import annotations

import re
import time as clock
from typing import Any

from pykustomize.go.durations import DAY, HOUR, MINUTE, SECOND, read_duration
from pykustomize.go.template.chance import by_chance
from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.gotime.clocks import LOCAL, UTC, load_zone
from pykustomize.go.template.gotime.durations import DurationValue, parse_duration
from pykustomize.go.template.gotime.parsing import parse_time
from pykustomize.go.template.gotime.times import ZERO_INSTANT, Time
from pykustomize.go.template.signatures import FunctionTable
from pykustomize.go.template.values import Int64
from pykustomize.yaml.numbers import wrap_int64

FUNCTIONS = FunctionTable()

_ROUND_UNITS = {"y": 365 * DAY, "mo": 30 * DAY, "d": DAY, "h": HOUR, "m": MINUTE, "s": SECOND}


_read_clock = by_chance("now", lambda: Time(clock.time_ns(), LOCAL))


@FUNCTIONS.define("now")
def now() -> Time:
    time: Time = _read_clock()
    return time


def _to_time(value: Any) -> Time:
    """An integer is seconds since 1970. All else means now, even a values file's float64."""
    if type(value) in (int, Int64):
        return Time(value * SECOND, LOCAL)
    return value if isinstance(value, Time) else now()


@FUNCTIONS.define("date", "string, any")
@FUNCTIONS.define("dateInZone date_in_zone", "string, any, string")
def format_date(layout: str, value: Any, zone: str = "Local") -> str:
    return _to_time(value).in_zone(load_zone(zone)).format(layout)


@FUNCTIONS.define("htmlDate", "any")
@FUNCTIONS.define("htmlDateInZone", "any, string")
def html_date(value: Any, zone: str = "Local") -> str:
    return format_date("2006-01-02", value, zone)


@FUNCTIONS.define("unixEpoch", "time.Time")
def unix_epoch(time: Time) -> str:
    return str(int(time.since_1970(SECOND)))


@FUNCTIONS.define("mustToDate", "string, string")
def must_to_date(layout: str, text: str) -> Time:
    return Time(*parse_time(layout, text))


@FUNCTIONS.define("toDate", "string, string")
def to_date(layout: str, text: str) -> Time:
    try:
        return must_to_date(layout, text)
    except EvaluationError:
        return Time(ZERO_INSTANT, UTC)


@FUNCTIONS.define("mustDateModify must_date_modify", "string, time.Time")
def must_date_modify(change: str, time: Time) -> Time:
    return time.add(parse_duration(change))


@FUNCTIONS.define("dateModify date_modify", "string, time.Time")
def date_modify(change: str, time: Time) -> Time:
    return time.add(read_duration(change) or 0)


@FUNCTIONS.define("ago", "any")
def ago(value: Any) -> str:
    return now().since(_to_time(value)).round(SECOND).text()


@FUNCTIONS.define("duration", "any")
def duration(value: Any) -> str:
    seconds = value if type(value) is Int64 else 0
    # Twenty digits are enough to overflow.
    if type(value) is str and (number := re.fullmatch("([+-]?)([0-9]*)", value)):
        seconds = DurationValue.nearest(int(f"{number[1]}0{number[2].lstrip('0')[:20]}"))
    return DurationValue(wrap_int64(seconds * SECOND)).text()


@FUNCTIONS.define("durationRound", "any")
def duration_round(value: Any) -> str:
    if type(value) is str:
        size = abs(read_duration(value) or 0)
    elif isinstance(value, Time):
        size = abs(now().since(value))
    else:
        size = abs(value) if type(value) is Int64 else 0
    return next(
        (f"{size // unit}{name}" for name, unit in _ROUND_UNITS.items() if size > unit), "0s"
    )
