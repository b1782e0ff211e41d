"""Go's layouts, which show how the time `Mon Jan 2 15:04:05 MST 2006` would be written."""

from __future__ import annotations

import re
from collections.abc import Callable

from pykustomize.go.template.gotime.clocks import ClockReading

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
WEEKDAYS = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")

_ELEMENT = re.compile(
    r"(January|Monday|(?:Jan|Mon)(?![a-z])|MST|PM|pm|2006|002|__2|_2(?!006)|0[1-6]|15|[1-5]"
    r"|[-Z]07(?:0000|:00:00|00|:00)?|[.,](?:0+|9+)(?![0-9]))"
)

_WRITERS: dict[str, Callable[[ClockReading], str]] = {
    "2006": lambda t: "-" * (t.year < 0) + f"{abs(t.year):04}",
    "06": lambda t: f"{abs(t.year) % 100:02}",
    "January": lambda t: MONTHS[t.month - 1],
    "Jan": lambda t: MONTHS[t.month - 1][:3],
    "1": lambda t: str(t.month),
    "01": lambda t: f"{t.month:02}",
    "Monday": lambda t: WEEKDAYS[t.weekday],
    "Mon": lambda t: WEEKDAYS[t.weekday][:3],
    "2": lambda t: str(t.day),
    "_2": lambda t: f"{t.day:2}",
    "02": lambda t: f"{t.day:02}",
    "__2": lambda t: f"{t.year_day:3}",
    "002": lambda t: f"{t.year_day:03}",
    "15": lambda t: f"{t.hour:02}",
    "3": lambda t: str(t.hour % 12 or 12),
    "03": lambda t: f"{t.hour % 12 or 12:02}",
    "4": lambda t: str(t.minute),
    "04": lambda t: f"{t.minute:02}",
    "5": lambda t: str(t.second),
    "05": lambda t: f"{t.second:02}",
    "PM": lambda t: "PM" if t.hour >= 12 else "AM",
    "pm": lambda t: "pm" if t.hour >= 12 else "am",
    "MST": lambda t: t.abbreviation or _write_offset("-0700", t.offset),
}


def split_layout(layout: str) -> list[str]:
    """Return literal text and elements in turn, with text first and last."""
    return _ELEMENT.split(layout)


def is_fraction(element: str) -> bool:
    return element.startswith((".", ","))


def format_time(layout: str, reading: ClockReading) -> str:
    return _ELEMENT.sub(lambda element: _write(element[0], reading), layout)


def _write(element: str, reading: ClockReading) -> str:
    if element in _WRITERS:
        return _WRITERS[element](reading)
    if not is_fraction(element):
        return _write_offset(element, reading.offset)
    digits = f"{reading.nanosecond:09}"[: len(element) - 1]
    if element.endswith("9"):
        digits = digits.rstrip("0")
    return digits and element[0] + digits


def _write_offset(element: str, offset: int) -> str:
    if offset == 0 and element.startswith("Z"):
        return "Z"
    size = abs(offset)
    numbers = (size // 3600, size // 60 % 60, size % 60)[: len(element.replace(":", "")) // 2]
    separator = ":" if ":" in element else ""
    return ("-" if offset <= -60 else "+") + separator.join(f"{number:02}" for number in numbers)
