"""Finds a syntax error in a large document without giving all of it to the slow parser."""

from __future__ import annotations

import re

from pykustomize.errors import InputError
from pykustomize.yaml.dialects import Dialect
from pykustomize.yaml.go_syntax import EndsEarlyError, events
from pykustomize.yaml.json_text import read_json
from pykustomize.yaml.nodes import OnWork

_EXCERPT_CHARACTERS = 200_000
_EXCERPT_EVENTS = 300


def check_json_near(text: str, row: int) -> None:
    """If a text looks like JSON, raise a syntax error that it has at or beside `row`."""
    if re.match(r'[\s\[]*\{\s*"', text):
        try:
            read_json(text)
        except InputError as error:
            if error.line and abs(error.line - 1 - row) <= 1:
                raise


def check_yaml_from(text: str, rows: list[int], dialect: Dialect, on_work: OnWork | None) -> None:
    """Raise a syntax error that comes soon after the last of `rows`, where an entry starts.

    The other rows are its parents'. The text above is valid, so only their indentation matters.
    """
    lines = text.split("\n")
    *parents, row = rows
    levels = [_stand_in(lines[parent]) for parent in parents]
    excerpt = "\n".join(levels + lines[row:])
    is_cut = len(excerpt) > _EXCERPT_CHARACTERS
    if is_cut:
        excerpt = excerpt[:_EXCERPT_CHARACTERS].rpartition("\n")[0]
    if on_work:
        on_work(len(excerpt))
    try:
        for count, event in enumerate(events(excerpt, dialect)):
            if count > _EXCERPT_EVENTS or type(event).__name__ == "DocumentEndEvent":
                return
    except InputError as error:
        comes_from_cut = is_cut and isinstance(error, EndsEarlyError)
        if error.line and error.line > len(levels) and not comes_from_cut:
            error.line += row - len(levels)
            raise


def _stand_in(line: str) -> str:
    """Keep a line's indent and dashes, and replace its key and value with a bare key."""
    dashes = re.split(r"[^- ]|-(?=\S)", line, maxsplit=1)[0]
    has_key = line[len(dashes) :][:1] not in "#&!"
    return dashes + "key:" if has_key else dashes
