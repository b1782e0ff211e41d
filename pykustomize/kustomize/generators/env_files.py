"""Env files, which kustomize reads with none of a shell's or dotenv's quoting and comments."""

import re
from collections.abc import Iterator

from pykustomize.base.places import Place
from pykustomize.base.reports import Mistake, Report
from pykustomize.errors import InputError
from pykustomize.kustomize.rules import ENV_FILE_TEXT
from pykustomize.yaml import shown_key

# A number or a colour after the sign, as in `see #12`, is more likely text.
_COMMENT = r"\s#(?!\d|[0-9a-fA-F]{3,8}\b)"


def env_pairs(
    content: bytes, file: str, entry: Place, generator: str, report: Report
) -> Iterator[tuple[str, bytes, Place]]:
    """`entry` is where the file is listed. An ignore comment there counts for all its lines."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError("the file is not valid UTF-8; save it as UTF-8", file, line) from None
    for number, written in enumerate(text.split("\n"), 1):
        line_text = written.removesuffix("\r").lstrip()
        key, _, value = line_text.partition("=")
        is_pair, place = bool(key) and not key.startswith("#"), Place(file, text, number)
        if is_pair:
            yield key, value.encode(), place
        stray = _stray_text(line_text, value if is_pair else "")
        if stray:
            # In a wrapped secret, what stands before the padding `=` is no key.
            is_named = is_pair and value.strip("= \t\r") and "\r" not in key
            message = stray[0].format(f"the value of {shown_key(key)}" if is_named else "this line")
            mistake = Mistake(ENV_FILE_TEXT, f"generator {generator}", place, message, stray[1])
            report.add(mistake._replace(entry=entry), warn=True)


def _stray_text(line: str, value: str) -> tuple[str, str] | None:
    """Return a message and advice, if a value holds what other readers of env files leave out."""
    if "\r" in line:
        return "a lone CR ends no line, so {} runs on", "save the file with LF or CRLF line ends"
    if len(value) > 1 and value[0] in "'\"" and _is_quoted(value.rstrip()):
        return "the quotes become part of {}", "take them out"
    if "#" in value and re.search(_COMMENT, value):
        return "the comment becomes part of {}", "put it on a line of its own"
    if value != value.strip():
        return "white space at an end becomes part of {}", "take it out"
    return None


def _is_quoted(value: str) -> bool:
    quote, inside = value[0], value[1:-1]
    return len(value) > 1 and value[-1] == quote and quote not in inside.replace(f"\\{quote}", "")
