"""Finds the line of a field by indentation alone, which is far quicker than parsing again.

The text is known to be valid. Inside brackets it can find a key, but cannot count items.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

_Spot = tuple[int, int]  # a row and a column


def find_line(text: str, path: Sequence[str | int], start_line: int) -> int | None:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    spot = _content_from(lines, (start_line - 1, 0))
    if spot is None:
        return None
    row, in_brackets = spot[0], False
    for step in path:
        if spot is None:
            break
        in_brackets |= lines[spot[0]][spot[1]] in "[{"
        found = (_in_brackets if in_brackets else _in_block)(lines, spot, step)
        if found is None:
            break
        row, spot = found[0], _content_from(lines, found)
    return row + 1


def _content_from(lines: list[str], spot: _Spot) -> _Spot | None:
    """Skip space, comments, document marks, anchors and tags."""
    column = spot[1]
    for row in range(spot[0], len(lines)):
        rest = lines[row][column:].lstrip()
        while rest.startswith(("&", "!", "--- ")):
            rest = rest.partition(" ")[2].lstrip()
        if rest and rest[0] not in "#%" and rest.rstrip() != "---":
            return row, len(lines[row]) - len(rest)
        column = 0
    return None


def _entries(lines: list[str], start: _Spot) -> Iterator[tuple[int, str]]:
    """Yield the row and the text of each line of a block that starts in its column."""
    column = start[1]
    yield start[0], lines[start[0]][column:]
    for row in range(start[0] + 1, len(lines)):
        content = lines[row].lstrip(" ")
        indent = len(lines[row]) - len(content)
        if content.strip() and content[0] != "#" and indent <= column:
            if indent < column or lines[row].startswith("---"):
                return
            yield row, content


def _in_block(lines: list[str], start: _Spot, step: str | int) -> _Spot | None:
    """Return the spot just after an entry's dash or colon. Of a repeated key, the last counts."""
    found = None
    is_list = lines[start[0]][start[1] :][:2].strip() == "-"
    for number, (row, content) in enumerate(_entries(lines, start)):
        if is_list and content[:2].strip() != "-":
            break
        if is_list and number == step:
            return row, start[1] + 1
        if not is_list and content.startswith(_spellings(step)):
            found = row, start[1] + content.index(":", len(str(step))) + 1
    return found


def _in_brackets(lines: list[str], start: _Spot, step: str | int) -> _Spot | None:
    column = start[1]
    for row in range(start[0], len(lines)) if isinstance(step, str) else ():
        for spelling in _spellings(step):
            at = lines[row].find(spelling, column)
            if at == 0 or (at > 0 and lines[row][at - 1] in " \t,{"):
                return row, at + len(spelling)
        column = 0
    return None


def _spellings(key: str | int) -> tuple[str, ...]:
    return f"{key}:", f'"{key}":', f"'{key}':"
