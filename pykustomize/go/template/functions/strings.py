"""Sprig's everyday string functions. Positions and lengths count bytes, as in Go."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pykustomize.go.steps import spend
from pykustomize.go.template.budget import (
    join_text,
    reserve_items,
    reserve_text,
    sort_texts,
    translate_text,
)
from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.formatting import format_value, quote_text, to_text
from pykustomize.go.template.signatures import FunctionTable
from pykustomize.go.template.values import (
    UNICODE_SPACE,
    StringMap,
    Strings,
    from_bytes,
    is_stray_byte,
    items_of,
    to_bytes,
)

FUNCTIONS = FunctionTable()
FUNCTIONS.define("toString", "any")(to_text)


@FUNCTIONS.define("hello")
def hello() -> str:
    return "Hello!"


@FUNCTIONS.define("trunc", "int, string")
def truncate(count: int, text: str) -> str:
    if count >= 0 and text.isascii():
        return text[:count]
    data = to_bytes(text)
    return from_bytes(data[count:] if count < 0 else data[:count])


@FUNCTIONS.define("substr", "int, int, string")
def substring(start: int, end: int, text: str) -> str:
    data = to_bytes(text)
    if start < 0:
        start = 0
    elif not 0 <= end <= len(data):
        end = len(data)
    if not start <= end <= len(data):
        raise EvaluationError("slice bounds out of range")
    return from_bytes(data[start:end])


@FUNCTIONS.define("trim", "string")
def trim(text: str) -> str:
    return text.strip(UNICODE_SPACE)


@FUNCTIONS.define("trimAll trimall", "string, string")
def trim_all(characters: str, text: str) -> str:
    spend(len(characters) + len(characters) * len(text) // 512)
    return text.strip(characters)


@FUNCTIONS.define("trimPrefix", "string, string")
def trim_prefix(prefix: str, text: str) -> str:
    return text.removeprefix(prefix)


@FUNCTIONS.define("trimSuffix", "string, string")
def trim_suffix(suffix: str, text: str) -> str:
    return text.removesuffix(suffix)


@FUNCTIONS.define("upper", "string")
def upper(text: str) -> str:
    return text.upper() if text.isascii() else _map_characters(text, _upper_character)


@FUNCTIONS.define("lower", "string")
def lower(text: str) -> str:
    return text.lower() if text.isascii() else _map_characters(text, lambda one: one.lower()[0])


def _upper_character(character: str) -> str:
    """Go maps one character to one, so that ß stays as it is."""
    return next(
        form for form in (character.upper(), character.title(), character) if len(form) == 1
    )


def _map_characters(text: str, change: Callable[[str], str]) -> str:
    """Go reads each byte that is not UTF-8 as U+FFFD when it goes by characters."""
    return translate_text(text, lambda one: "\ufffd" if is_stray_byte(one) else change(one))


@FUNCTIONS.define("repeat", "int, string")
def repeat(count: int, text: str) -> str:
    if count < 0:
        raise EvaluationError("the count is negative")
    reserve_text(count * len(text))
    return text * count


@FUNCTIONS.define("contains", "string, string")
def contains(part: str, text: str) -> bool:
    return part in text


@FUNCTIONS.define("hasPrefix", "string, string")
def has_prefix(prefix: str, text: str) -> bool:
    return text.startswith(prefix)


@FUNCTIONS.define("hasSuffix", "string, string")
def has_suffix(suffix: str, text: str) -> bool:
    return text.endswith(suffix)


@FUNCTIONS.define("quote", "...any")
def quote(*values: Any) -> str:
    if len(values) == 1 and type(values[0]) is str:
        return quote_text(values[0])
    texts = [to_text(value) for value in values if value is not None]
    reserve_text(sum(map(len, texts)))
    return " ".join(map(quote_text, texts))


@FUNCTIONS.define("squote", "...any")
def single_quote(*values: Any) -> str:
    texts = [format_value(value) for value in values if value is not None]
    return "'" + join_text("' '", texts) + "'" if texts else ""


@FUNCTIONS.define("cat", "...any")
def concatenate(*values: Any) -> str:
    return join_text(" ", [format_value(value) for value in values if value is not None])


@FUNCTIONS.define("indent", "int, string")
def indent(width: int, text: str) -> str:
    margin = repeat(width, " ")
    reserve_text(len(text) + text.count("\n") * width)
    return margin + text.replace("\n", "\n" + margin)


@FUNCTIONS.define("nindent", "int, string")
def newline_and_indent(width: int, text: str) -> str:
    return "\n" + indent(width, text)


@FUNCTIONS.define("replace", "string, string, string")
def replace(old: str, new: str, text: str) -> str:
    if len(new) > len(old):
        reserve_text(len(text) + text.count(old) * (len(new) - len(old)))
    return text.replace(old, new)


@FUNCTIONS.define("plural", "string, string, int")
def plural(one: str, many: str, count: int) -> str:
    return one if count == 1 else many


@FUNCTIONS.define("toStrings", "any")
def to_strings(value: Any) -> Strings:
    if isinstance(value, Strings) and value.go_type == Strings.go_type:
        return value
    items = items_of(value) if isinstance(value, list | bytes) else [value]
    reserve_items(len(items))
    return Strings([to_text(item) for item in items if item is not None])


@FUNCTIONS.define("join", "string, any")
def join(separator: str, value: Any) -> str:
    texts = to_strings(value)
    spend(len(texts) // 8)
    return join_text(separator, texts)


@FUNCTIONS.define("sortAlpha", "any")
def sort_alphabetically(value: Any) -> Strings:
    """A []string is sorted in place, as in Sprig."""
    if not isinstance(value, list | bytes):
        return Strings([to_text(value)])
    texts = to_strings(value)
    texts[:] = sort_texts(texts)
    return texts


@FUNCTIONS.define("splitList", "string, string")
def split_list(separator: str, text: str) -> Strings:
    return Strings(_split(separator, -1, text))


@FUNCTIONS.define("split", "string, string")
def split(separator: str, text: str) -> StringMap:
    return split_at_most(separator, -1, text)


@FUNCTIONS.define("splitn", "string, int, string")
def split_at_most(separator: str, count: int, text: str) -> StringMap:
    parts = _split(separator, count, text)
    reserve_items(len(parts))
    return StringMap({f"_{position}": part for position, part in enumerate(parts)})


def _split(separator: str, count: int, text: str) -> list[str]:
    """Go's `strings.SplitN`: a negative count is no limit, and no separator splits characters."""
    available = text.count(separator) + 1 if separator else len(text)
    count = available if count < 0 else min(count, available)
    reserve_items(count)
    if count == 0:
        return []
    return (
        text.split(separator, count - 1) if separator else [*text[: count - 1], text[count - 1 :]]
    )
