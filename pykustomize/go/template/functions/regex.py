"""Sprig's functions on regular expressions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from io import StringIO
from itertools import islice

from pykustomize.go.re2 import Match, Regex, compile_regex
from pykustomize.go.steps import spend
from pykustomize.go.template.budget import BYTES_PER_STEP, reserve_text
from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.signatures import FunctionTable
from pykustomize.go.template.values import NilStrings, Strings

FUNCTIONS = FunctionTable()

_QUOTED = {ord(character): "\\" + character for character in r"\.+*?()|[]{}^$"}


def _compile(pattern: str) -> Regex:
    spend(len(pattern) // BYTES_PER_STEP)
    try:
        return compile_regex(pattern)
    except ValueError as error:
        raise EvaluationError(str(error)) from None


@FUNCTIONS.define("mustRegexMatch", "string, string")
def must_match(pattern: str, text: str) -> bool:
    return _compile(pattern).search(text) is not None


@FUNCTIONS.define("regexMatch", "string, string")
def match(pattern: str, text: str) -> bool:
    try:
        return must_match(pattern, text)
    except EvaluationError:
        return False


@FUNCTIONS.define("regexFind mustRegexFind", "string, string")
def find(pattern: str, text: str) -> str:
    found = _compile(pattern).search(text)
    return found[0] if found else ""


@FUNCTIONS.define("regexFindAll mustRegexFindAll", "string, string, int")
def find_all(pattern: str, text: str, count: int) -> Strings:
    matches = islice(_compile(pattern).matches(text), _most(count, text))
    return Strings(found[0] for found in matches) or NilStrings()


@FUNCTIONS.define("regexSplit mustRegexSplit", "string, string, int")
def split(pattern: str, text: str, count: int) -> Strings:
    regex = _compile(pattern)
    if count == 0:
        return NilStrings()
    if pattern and not text:
        return Strings([""])
    pieces = Strings()
    piece_start = separator_start = 0
    for separator in islice(regex.matches(text), _most(count, text)):
        if len(pieces) == count - 1:
            break
        separator_start, separator_end = separator.span()
        if separator_end:
            pieces.append(text[piece_start:separator_start])
        piece_start = separator_end
    if separator_start != len(text):
        pieces.append(text[piece_start:])
    return pieces


def _most(count: int, text: str) -> int | None:
    """A negative count asks for all matches."""
    return count if 0 <= count <= len(text) else None


@FUNCTIONS.define("regexReplaceAll mustRegexReplaceAll", "string, string, string")
def replace_all(pattern: str, text: str, template: str) -> str:
    if "$" not in template:
        return replace_all_literal(pattern, text, template)
    regex = _compile(pattern)
    return _replace(regex, text, regex.expander(template))


@FUNCTIONS.define("regexReplaceAllLiteral mustRegexReplaceAllLiteral", "string, string, string")
def replace_all_literal(pattern: str, text: str, replacement: str) -> str:
    return _replace(_compile(pattern), text, lambda _: [replacement])


def _replace(regex: Regex, text: str, replacement: Callable[[Match], Iterable[str]]) -> str:
    result = StringIO(newline="")
    position = 0
    for found in regex.matches(text):
        start, end = found.span()
        result.write(text[position:start])
        for piece in replacement(found):
            spend(1)
            result.write(piece)
            reserve_text(result.tell())
        position = end
    result.write(text[position:])
    return result.getvalue()


@FUNCTIONS.define("regexQuoteMeta", "string")
def quote_meta(text: str) -> str:
    return text.translate(_QUOTED)
