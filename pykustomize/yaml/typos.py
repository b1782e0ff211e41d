"""Names common mistakes. A parser sees only their effect, and often a line or more later."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from pykustomize.errors import InputError
from pykustomize.yaml.lines import is_blank
from pykustomize.yaml.scalars import KeyPath

ODD_SPACE = "a no-break space or the like stands where YAML needs a plain space"
_CONFLICT = "this is a conflict marker from a merge; resolve the conflict"
_TEMPLATE = (
    "this is template syntax, not YAML; "
    "list a chart under helmCharts, and put text that has {{ in quotes"
)

_NO_BREAK_SPACE = "\xa0"
_DASHES = r" *(?:-[ \t]+){0,99}"
_KEY = rf"{_DASHES}(?:[A-Za-z_][-\w./]*|\"[^\"]*\"|'[^']*')"
_ODD_SPACES = "[\xa0\u1680\u2000-\u200b\u202f\u205f\u2060\u3000\ufeff]"
_NO_ENTRY = rf"(?:{_KEY}:|-|){_NO_BREAK_SPACE}+\S"


# What a line starts with, and the mistake that this is. The first that fits is used.
_TYPOS = {
    rf"(?:{_KEY}:[ \t]+|{_DASHES})\{{[{{%]": _TEMPLATE,
    r"[^#]*?\{\{-? *(?:\.(?:Values|Release|Chart)\b|include |template )": _TEMPLATE,
    rf"(?:{_KEY} ?: *|{_DASHES}-?){_ODD_SPACES}": ODD_SPACE,
    rf"{_KEY}\uff1a": 'the colon after the key is a full-width one; write ": "',
    rf"{_KEY}:(?![\s/])(?!.*:(?:\s|$)).": "a space is missing after the colon",
    r"```": "the text is wrapped in a Markdown fence; remove the lines with ```",
    r" *-[A-Za-z_.\"'{]": "a space is missing after the dash",
    r" *[\u2010-\u2015\u2022\u2212] ": 'the item starts with a typographic dash; write "- "',
}


def typo_in(line: str) -> str | None:
    return next((cause for start, cause in _TYPOS.items() if re.match(start, line)), None)


def no_break_spaces(node: Any, path: KeyPath = ()) -> Iterator[KeyPath]:
    if type(node) not in (dict, list):
        return
    for step, child in node.items() if type(node) is dict else enumerate(node):
        # Without a plain space, `b:\xa01` is one text, and `\xa0\xa0b: 1` is a key of the parent.
        is_one_line = type(child) is str and "\n" not in child
        if str(step).startswith(_NO_BREAK_SPACE) or (is_one_line and re.match(_NO_ENTRY, child)):
            yield (*path, step)
        yield from no_break_spaces(child, (*path, step))


def explain(error: InputError, text: str) -> InputError:
    """Return the mistake behind an error in reading `text`, or else the same error."""
    lines = text.split("\n")
    row = min(error.line or 1, len(lines)) - 1
    # These two break whatever follows them, so they count wherever they are.
    for start, cause, searched in (("<<<<<<< ", _CONFLICT, lines), ("{{", _TEMPLATE, lines[:row])):
        for number, line in enumerate(searched, 1):
            if line.startswith(start):
                return _invalid(cause, number)
    if re.match(r"={7}$|>{7} |\|{7} ", lines[row]):
        return _invalid(_CONFLICT, row + 1)
    row = _first_mistyped(lines, row)
    typo = typo_in(lines[row])
    return _invalid(typo, row + 1) if typo else InputError(error.message, None, error.line)


def _invalid(cause: str, line: int) -> InputError:
    return InputError(f"invalid YAML: {cause}", None, line)


def _first_mistyped(lines: list[str], row: int) -> int:
    """Go up from an error's row, over the mistyped lines that run on into it.

    `replicas:1` is not a key but the start of a text, so the error is on the line below.
    """
    indent = len(lines[row]) - len(lines[row].lstrip(" "))
    for above in reversed(range(row)):
        line = lines[above]
        if not is_blank(line):
            column = len(line) - len(line.lstrip(" ").removeprefix("- "))
            if column > indent or not typo_in(line):
                break
            row = above
    return row
