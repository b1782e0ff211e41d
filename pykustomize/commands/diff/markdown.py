"""`--format markdown`: a comment for a pull request.

Users' text stands only in code blocks, whose fence is longer than any in it, and in the titles of
folds, where all but letters and digits is written as character references.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import NamedTuple

from pykustomize.base.wording import counted, harmless
from pykustomize.commands.diff.effects.summary import effect_lines
from pykustomize.commands.diff.layout import Sign, headline, sections, unread_lines, version_lines
from pykustomize.commands.diff.results import Diff
from pykustomize.errors import BuildError

_MOST_CHARACTERS = 65_000
_ROOM_FOR_NOTE = 2_000
_LONGEST_LINE = 1_000
_LONGEST_EFFECT = 800
_LONGEST_TITLE = 200
_FEWEST_LINES = 10
_STARTS: dict[Sign, str] = {
    "object": "@@ ",
    "place": "  ",
    "effect": "! ",
    "+": "+   ",
    "-": "-   ",
    " ": "    ",
}


class _Block(NamedTuple):
    """A code block. With a title, it is folded."""

    title: str
    lines: list[str]

    def text(self, most_lines: int) -> str:
        lines = self.lines[:most_lines]
        if cut := len(self.lines) - len(lines):
            lines.append(f"... {counted(cut, 'more line')}")
        body = "\n".join(lines)
        fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`+", f"`{body}")))
        if not self.title:
            return f"\n{fence}\n{body}\n{fence}\n"
        summary = f"<summary>{_code(self.title)}</summary>"
        return f"\n<details>{summary}\n\n{fence}diff\n{body}\n{fence}\n\n</details>\n"


def as_markdown(diff: Diff) -> str:
    failures = [
        harmless(line)
        for folder, *error in diff.failures
        for line in f"Error in {folder}: {BuildError(*error)}".split("\n")  # type: ignore[arg-type]
    ]
    summary = unread_lines(diff), version_lines(diff), failures
    blocks = [_Block("", lines) for lines in summary if lines]
    blocks += (
        _Block(title, [_STARTS[sign] + text + " @@" * (sign == "object") for sign, text in lines])
        for title, lines in sections(diff.changes)
    )
    start = f"{_effects(diff)}**{headline(diff)}**\n"
    whole = start + "".join(block.text(len(block.lines)) for block in blocks)
    if _length(whole) <= _MOST_CHARACTERS:
        return whole
    return start + _cut(blocks, _MOST_CHARACTERS - _ROOM_FOR_NOTE - _length(start))


def _effects(diff: Diff) -> str:
    """These few lines are never left out, so each has a bound."""
    lines = [
        line if _length(line) <= _LONGEST_EFFECT else _short(line, _LONGEST_EFFECT // 4)
        for line in effect_lines(diff.changes)
    ]
    return f"**Effects**\n{_Block('', lines).text(len(lines))}\n" if lines else ""


def _cut(blocks: list[_Block], room: int) -> str:
    """Shorten the longest blocks first, so that one large change does not hide the others."""
    long_lines = sum(len(line) > _LONGEST_LINE for block in blocks for line in block.lines)
    blocks = [
        each._replace(lines=[_short(line, _LONGEST_LINE) for line in each.lines]) for each in blocks
    ]

    def length(count: int, most_lines: int) -> int:
        return sum(_length(block.text(most_lines)) for block in blocks[:count])

    count = bisect_right(range(1, len(blocks) + 1), room, key=lambda n: length(n, _FEWEST_LINES))
    most = bisect_right(range(1, room), room, key=lambda lines: length(count, lines))
    cut_lines = sum(max(0, len(block.lines) - most) for block in blocks[:count])
    cuts = [
        f"{counted(cut_lines, 'line')} where marked" * bool(cut_lines),
        f"the ends of {counted(long_lines, 'long line')}" * bool(long_lines),
    ]
    if left_out := blocks[count:]:
        cuts.append(f"{counted(len(left_out), 'section')}, from {_code(left_out[0].title)} on")
    note = f"Cut to fit {_MOST_CHARACTERS:,} characters: {'; '.join(filter(None, cuts))}."
    shown = "".join(block.text(most) for block in blocks[:count])
    return f"{shown}\n<p>{note} <code>--format text</code> shows all.</p>\n"


def _length(text: str) -> int:
    """Count bytes, which are never fewer than characters, however a server counts those."""
    return len(text.encode())


def _short(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}..."


def _code(text: str) -> str:
    short = _short(text, _LONGEST_TITLE)
    return "<code>" + re.sub(r"[^\w ,./-]", lambda match: f"&#{ord(match[0])};", short) + "</code>"
