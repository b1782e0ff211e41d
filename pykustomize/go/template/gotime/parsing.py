"""Reads a time by a layout, as Go's time.ParseInLocation does in the local zone."""

from __future__ import annotations

import re

from pykustomize.go.durations import DAY, SECOND
from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.gotime.clocks import (
    LOCAL,
    UTC,
    Zone,
    find_instant,
    fixed_zone,
    read_clock,
)
from pykustomize.go.template.gotime.layouts import MONTHS, WEEKDAYS, is_fraction, split_layout

_ONE_OR_TWO = "[0-9]{1,2}"
_TWO = "[0-9]{2}"
_HOURS_EAST = "[+-]0*(?:1?[0-9]|2[0-3])(?![0-9])"
_ABBREVIATION = (
    f"UTC|ChST|MeST|GMT(?:{_HOURS_EAST})?|{_HOURS_EAST}|(?:[A-Z]{{3}}|[A-Z]{{3,4}}T|WITA)(?![A-Z])"
)
_SHORT_MONTHS = [name[:3].lower() for name in MONTHS]

# For each element, the field that it gives and the text that it takes.
_READERS = {
    "2006": ("year", "[0-9]{4}"),
    "06": ("short year", "[0-9+-][0-9]"),
    "January": ("month", f"(?i:{'|'.join(MONTHS)})"),
    "Jan": ("month", f"(?i:{'|'.join(_SHORT_MONTHS)})"),
    "1": ("month", _ONE_OR_TWO),
    "01": ("month", _TWO),
    "Monday": ("weekday", f"(?i:{'|'.join(WEEKDAYS)})"),
    "Mon": ("weekday", f"(?i:{'|'.join(name[:3] for name in WEEKDAYS)})"),
    "2": ("day", _ONE_OR_TWO),
    "_2": ("day", " ?" + _ONE_OR_TWO),
    "02": ("day", _TWO),
    "__2": ("day of the year", " {0,2}[0-9]{1,3}"),
    "002": ("day of the year", "[0-9]{3}"),
    "15": ("hour", _ONE_OR_TWO),
    "3": ("hour", _ONE_OR_TWO),
    "03": ("hour", _TWO),
    "4": ("minute", _ONE_OR_TWO),
    "04": ("minute", _TWO),
    "5": ("second", _ONE_OR_TWO),
    "05": ("second", _TWO),
    "PM": ("half", "AM|PM"),
    "pm": ("half", "am|pm"),
    "MST": ("zone", _ABBREVIATION),
}
_HIGHEST = {"1": 12, "01": 12, "15": 23, "3": 12, "03": 12, "4": 59, "04": 59, "5": 59, "05": 59}


def parse_time(layout: str, text: str) -> tuple[int, Zone]:
    """Return the nanoseconds since 1970, and the zone."""
    fields = _read_fields(layout, text)
    hour = int(fields.get("hour", 0))
    half = fields.get("half", "").lower()
    if half == "pm" and hour < 12:
        hour += 12
    elif half == "am" and hour == 12:
        hour = 0
    minute, second = int(fields.get("minute", 0)), int(fields.get("second", 0))
    nanosecond = int(fields.get("fraction", "")[1:10].ljust(9, "0"))
    shown = (*_date(fields), hour, minute, second, nanosecond)
    offset, abbreviation = fields.get("offset"), fields.get("zone", "")
    if offset is None and not abbreviation:
        return find_instant(LOCAL, *shown), LOCAL
    return _in_zone(find_instant(UTC, *shown), offset, abbreviation)


def _read_fields(layout: str, text: str) -> dict[str, str]:
    fields: dict[str, str] = {}
    position = 0

    def take(pattern: str, wanted: str, quoted: str | None = None) -> str:
        nonlocal position
        match = re.compile(pattern, re.ASCII).match(text, position)
        if match is None:
            raise EvaluationError(
                f"expected {wanted} at character {position + 1} of the date", quoted
            )
        position = match.end()
        return match[0]

    pieces = split_layout(layout)
    for index, piece in enumerate(pieces):
        if index % 2 == 0:
            take(r"(?: +(?! )|\Z)".join(map(re.escape, re.split(" +", piece))), "'%s'", piece)
            continue
        field, pattern = _reader(piece)
        value = take(pattern, f"the {field}")
        if piece in _HIGHEST and int(value) > _HIGHEST[piece]:
            raise _out_of_range(field)
        if field == "short year":
            field, value = "year", str(int(value) + (1900 if int(value) >= 69 else 2000))
        if value:
            fields[field] = value
        # Seconds may have a fraction that the layout does not show.
        if field == "second" and not is_fraction("".join(pieces[index + 2 : index + 3])):
            fields["fraction"] = take(_reader(".9")[1], "") or fields.get("fraction", "")
    take(r"\Z", "no more text")
    return fields


def _reader(element: str) -> tuple[str, str]:
    if element in _READERS:
        return _READERS[element]
    if is_fraction(element):
        exact = f"[.,][0-9]{{{len(element) - 1}}}"
        return "fraction", exact if element.endswith("0") else "(?:[.,][0-9]+)?"
    digits = element[3:].replace("00", "(?:[0-5][0-9]|60)")
    return "offset", "Z|" * element.startswith("Z") + "[+-](?:[01][0-9]|2[0-4])" + digits


def _date(fields: dict[str, str]) -> tuple[int, int, int]:
    year = int(fields.get("year", 0))
    month = day = 1
    year_day = fields.get("day of the year")
    if year_day:
        start = find_instant(UTC, year, 1, int(year_day), 0, 0, 0, 0)
        month, day = read_clock(start, UTC)[1:3]
    if name := fields.get("month"):
        month = int(name) if name.isdigit() else _SHORT_MONTHS.index(name[:3].lower()) + 1
    day = int(fields.get("day", day))
    reading = read_clock(find_instant(UTC, year, month, day, 0, 0, 0, 0), UTC)
    if reading[:3] != (year, month, day) or (year_day and reading.year_day != int(year_day)):
        raise _out_of_range("day or month")
    return year, month, day


def _in_zone(as_utc: int, offset: str | None, abbreviation: str) -> tuple[int, Zone]:
    """Go prefers the local zone where that fits. An abbreviation unknown there moves nothing."""
    if offset == "Z" or abbreviation == "UTC":
        return as_utc, UTC
    if offset:
        digits = offset[1:].replace(":", "").ljust(6, "0")
        east = int(digits[:2]) * 3600 + int(digits[2:4]) * 60 + int(digits[4:])
        east = -east if offset.startswith("-") else east
        instant = as_utc - east * SECOND
        local_name, local_east = LOCAL.at(instant)
        is_local = east == local_east and abbreviation in ("", local_name)
        return instant, LOCAL if is_local else fixed_zone(abbreviation, east)
    for months_later in 0, 6:
        local_name, local_east = LOCAL.at(as_utc + months_later * 30 * DAY)
        if local_name == abbreviation:
            return as_utc - local_east * SECOND, LOCAL
    hours = float(abbreviation[3:] or 0) if abbreviation.startswith("GMT") else 0
    return as_utc, fixed_zone(abbreviation, int(hours) * 3600)


def _out_of_range(field: str) -> EvaluationError:
    return EvaluationError(f"the {field} of the date is out of range")
