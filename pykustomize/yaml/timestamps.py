"""The plain scalars that go-yaml takes for a time."""

from __future__ import annotations

import re

_TIMESTAMP = (
    r"(?a)(\d{4})-(\d\d?)-(\d\d?)"
    r"(?:([Tt]| +)(\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+))?(Z|[-+]\d\d:\d\d)?)?"
)


def parse_timestamp(text: str) -> str | None:
    """Return the time in RFC 3339 form, as Go's JSON prints it, or None if `text` is no time."""
    match = re.fullmatch(_TIMESTAMP, text) if text[4:5] == "-" else None
    if match is None:
        return None
    year, month, day, hour, minute, second = (int(n or 0) for n in match.group(1, 2, 3, 5, 6, 7))
    separator, fraction, zone = match.group(4, 8, 9)
    if (separator in ("T", "t")) != (zone is not None):
        return None
    if not (1 <= month <= 12 and 1 <= day <= _days_in(year, month)):
        return None
    zone = _normal_zone(zone or "Z")
    if hour > 23 or minute > 59 or second > 59 or zone is None:
        return None
    fraction = f".{(fraction or '')[:9]}".rstrip("0").rstrip(".")
    return f"{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}{fraction}{zone}"


def _days_in(year: int, month: int) -> int:
    if month == 2:
        return 29 if year % 4 == 0 and (year % 100 != 0 or year % 400 == 0) else 28
    return 30 if month in (4, 6, 9, 11) else 31


def _normal_zone(zone: str) -> str | None:
    if zone[1:] in ("", "00:00"):
        return "Z"
    hours, minutes = int(zone[1:3]), int(zone[4:])
    if hours > 24 or minutes > 60:
        return None
    return f"{zone[0]}{hours + minutes // 60:02}:{minutes % 60:02}"
