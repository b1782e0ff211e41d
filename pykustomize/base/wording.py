"""Pieces that many messages share."""

import re
from collections.abc import Iterable, Sequence


def harmless(text: str) -> str:
    """Spell out what could move a terminal's cursor, start a line or turn text around."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\t" else ascii(c)[1:-1] for c in text)


def harmless_lines(text: str) -> str:
    """Keep the lines, but make them `harmless`, and no commands to a CI runner either.

    GitHub obeys a line that starts with `::`, and it and Azure obey `##[` or `##vso[` anywhere.
    """
    lines = "\n".join(map(harmless, re.split(r"\r?\n", text)))
    lines = re.sub(r"(?m)^([^!-~\n]*):(?=[^!-~\n]*:)", r"\1\\:", lines)
    return re.sub(r"(?i)##(?=(?:vso)?\[)", r"#\\#", lines)


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def first_few(items: Sequence[str], most: int) -> list[str]:
    """Return the first items and, in place of the rest, one that counts them."""
    rest = len(items) - most
    return [*items[:most], f"and {rest:,} more"] if rest > 0 else list(items)


def few_of(names: Sequence[str], most: int = 3) -> str:
    """Join names for a message, as in `a, b, c and 2 more`."""
    shown = first_few(names, most)
    return " ".join([", ".join(shown[:most]), *shown[most:]])


def nearest(name: str, known: Iterable[str], most: int = 1, likeness: float = 0) -> list[str]:
    """Return the known names most like a name, in any letter case. `likeness` is from 0 to 1."""
    from difflib import get_close_matches

    by_lower_case = {each.lower(): each for each in known}
    alike = get_close_matches(name.lower(), by_lower_case, most, likeness)
    return [by_lower_case[each] for each in alike]
