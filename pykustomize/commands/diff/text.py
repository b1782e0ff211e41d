"""`--format text`."""

from pykustomize.commands.diff.effects.summary import effect_lines
from pykustomize.commands.diff.layout import Sign, headline, sections, unread_lines, version_lines
from pykustomize.commands.diff.results import Diff

_BOLD = "1"
_EFFECT = "1;33"
# What a line starts with, and its colour as a terminal's code.
_STYLES: dict[Sign, tuple[str, str]] = {
    "object": ("  ", _BOLD),
    "effect": ("    ! ", "33"),
    "place": ("    ", "36"),
    "+": ("      + ", "32"),
    "-": ("      - ", "31"),
    " ": ("        ", ""),
}


def as_text(diff: Diff, colour: bool) -> str:
    rows = [(line, "" if line.startswith(" ") else _EFFECT) for line in effect_lines(diff.changes)]
    rows.append((headline(diff), _BOLD))
    rows += ((f"  {line}", "") for line in (*unread_lines(diff), *version_lines(diff)))
    for title, lines in sections(diff.changes):
        rows += [("", ""), (title, _BOLD)]
        rows += ((_STYLES[sign][0] + text, _STYLES[sign][1]) for sign, text in lines)
    return "".join(f"\x1b[{c}m{text}\x1b[0m\n" if colour and c else f"{text}\n" for text, c in rows)
