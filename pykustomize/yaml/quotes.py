"""Reading scalars in single and double quotes."""

from __future__ import annotations

import re

from pykustomize.errors import InputError
from pykustomize.yaml.builder import Unsupported

NEVER_CLOSED = "a quote is never closed"
ESCAPES = dict(zip('0abtnvfre"\\N_LP', '\0\a\b\t\n\v\f\r\x1b"\\\x85\xa0\u2028\u2029', strict=True))
_READABLE_ESCAPES = ESCAPES | {character: character for character in "\t '/"}

# A match holds memory for each repeat of a group, so long text is passed in stretches.
STRETCH = 1000
_BODIES = {
    "'": rf"[^']*(?:''[^']*){{0,{STRETCH}}}",
    '"': rf'[^"\\]*(?:\\.[^"\\]*){{0,{STRETCH}}}',
}
_ESCAPE = r"(?s)\\(?:u([dD][89abAB]\w\w)\\u([dD][c-fC-F]\w\w)|(x\w{2}|u\w{4}|U\w{8})|.)".replace(
    r"\w", "[0-9a-fA-F]"
)


def find_closing_quote(line: str, start: int, quote: str) -> int:
    """Return the index of the quote that ends a scalar, or -1 if it goes on past this line."""
    end = line.find(quote, start)
    if end < 0:
        return end
    may_be_escaped = line[end - 1 : end] == "\\" if quote == '"' else line[end + 1 : end + 2] == "'"
    if not may_be_escaped:
        return end
    end = end_of_stretches(_BODIES[quote], line, start)
    return end if line.startswith(quote, end) else -1


def end_of_stretches(pattern: str, line: str, start: int) -> int:
    """Match again and again with a pattern that stops after `STRETCH` repeats."""
    while match := re.compile(pattern).match(line, start):
        if match.end() - start < STRETCH:
            return match.end()
        start = match.end()
    return start


def unescape(body: str, quote: str) -> str:
    if quote == "'":
        return body.replace("''", "'")
    return re.sub(_ESCAPE, _escaped_character, body) if "\\" in body else body


def _escaped_character(match: re.Match[str]) -> str:
    if match.lastindex is None:
        character = _READABLE_ESCAPES.get(match[0][1])
        if character is None:
            raise Unsupported
        return character
    high, low, code = match.groups()
    if high:
        return bytes.fromhex(high + low).decode("utf-16-be")
    point = int(code[1:], 16)
    if 0xD800 <= point < 0xE000 or point > 0x10FFFF:
        raise Unsupported
    return chr(point)


def read_quoted(lines: list[str], row: int, line: str, start: int) -> tuple[str, int, str, int]:
    """Read the scalar whose opening quote is `line[start]`, where `line` is the end of that row.

    Return its text, then the row, line and index just after the closing quote.
    """
    quote = line[start]
    end = find_closing_quote(line, start + 1, quote)
    if end >= 0:
        return unescape(line[start + 1 : end], quote), row, line, end + 1
    parts = [line[start + 1 :]]
    while end < 0:
        row += 1
        line = lines[row]
        if is_document_marker(line):
            raise InputError(f"invalid YAML: {NEVER_CLOSED}")
        end = find_closing_quote(line, 0, quote)
        parts.append((line if end < 0 else line[:end]).lstrip(" \t"))
    return unescape(_fold(parts, quote), quote), row, line, end + 1


def is_document_marker(line: str) -> bool:
    return line[:3] in ("---", "...") and line[3:4] in " \t"


def _fold(parts: list[str], quote: str) -> str:
    """Join lines: one break becomes a space, and each further one a newline."""
    folded = []
    joint = ""
    for number, part in enumerate(parts[:-1]):
        if number and not part:
            folded.append("\n")
            joint = ""
            continue
        text = part.rstrip(" \t")
        folded.append(joint)
        joint = " "
        if quote == '"' and (len(text) - len(text.rstrip("\\"))) % 2:
            if text == part:  # The backslash escapes the line break.
                text, joint = text[:-1], ""
            else:
                text = part[: len(text) + 1]
        folded.append(text)
    return "".join(folded) + joint + parts[-1]
