"""Go's durations, such as `1h30m`."""

from __future__ import annotations

import re

MICROSECOND = 1000
MILLISECOND = 1000 * MICROSECOND
SECOND = 1000 * MILLISECOND
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

UNITS = {
    "ns": 1,
    "us": MICROSECOND,
    "\u00b5s": MICROSECOND,
    "\u03bcs": MICROSECOND,
    "ms": MILLISECOND,
    "s": SECOND,
    "m": MINUTE,
    "h": HOUR,
}
_AMOUNT = r"(?=\.?[0-9])0*(?!0)([0-9]{0,19})(?:\.([0-9]*))?([^0-9.]+)"


def read_duration(text: str) -> int | None:
    """duration = ["+" | "-"] ("0" | number unit {number unit})

    Returns nanoseconds, or None if the text is no duration or is past the range of an int64.
    """
    negative = text.startswith("-")
    position = int(negative or text.startswith("+"))
    if text[position:] == "0":
        return 0
    total = 0
    while (amount := re.compile(_AMOUNT).match(text, position)) and amount[3] in UNITS:
        whole, fraction, unit = amount[1], (amount[2] or "")[:18], UNITS[amount[3]]
        total += int(whole or 0) * unit + int(int(fraction or 0) * (unit / 10 ** len(fraction)))
        position = amount.end()
        if position == len(text) and total < 2**63 + negative:
            return -total if negative else total
    return None
