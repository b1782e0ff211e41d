"""The texts of Helm's `--set` flags, such as `image.tag=1.2,ports[0]={80,443}`.

    text        = assignment { "," assignment }
    assignment  = path "=" value
    path        = key { "." key | "[" index "]" }
    value       = scalar | "{" scalar { "," scalar } "}"

A backslash escapes the next character. With `--set-json` a value is JSON. With `--set-literal`
nothing is escaped, and the value is all the rest of the text. No message quotes a value.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from pykustomize import limits, yaml
from pykustomize.errors import InputError, LimitError
from pykustomize.go.template import Int64
from pykustomize.go.template.values import UNICODE_SPACE
from pykustomize.helm.spec import SetFlag
from pykustomize.helm.values import Table, layer
from pykustomize.limits import Budget
from pykustomize.options import option_name
from pykustomize.yaml.dialects import replace_invalid_bytes

_Target = list[str | int]

_WORDS = {"true": True, "false": False, "null": None}
_JSON_TOKEN = (
    r'(?s)"[^"\\]*(?:\\.[^"\\]*)*"|-?(?:0|[1-9]\d*)(?:\.\d*)?(?:[eE][+-]?\d*)?|true|false|null|.'
)
# Helm's own limits.
_MOST_DOTS = 30
_LARGEST_INDEX = 65536


class Assignments:
    """Applies flags to values in place. All of one release's go through one, and share limits."""

    def __init__(self) -> None:
        items, length = limits.ASSIGNED_ITEMS, limits.FILE_BYTES
        self._items = Budget(items, f"the indexes of lists add up past the limit of {items:,}")
        self._read = Budget(length, f"the files add up past the limit of {length:,} characters")

    def apply(
        self, values: Table, flag: SetFlag, text: str, read_file: Callable[[str], str] = str
    ) -> None:
        def text_in(file: str) -> str:
            content = read_file(file)
            self._read.spend(len(content))
            return content

        scalar = {"set": _typed, "set-file": text_in}.get(flag, str)
        if flag == "set-json" and text.strip(UNICODE_SPACE).startswith("{"):
            table = yaml.read_json(text.strip(UNICODE_SPACE))
            values |= layer([{key: values[key] for key in table if key in values}, table])
        else:
            _Reader(flag, replace_invalid_bytes(text), scalar, self._items).apply_to(values)

    def apply_flag(
        self, values: Table, flag: SetFlag, text: str, read_file: Callable[[str], str] = str
    ) -> None:
        """Like `apply`, with errors that name the flag."""
        try:
            self.apply(values, flag, text, read_file)
        except InputError as error:
            if error.file is None:
                error.message = f"failed parsing {option_name(flag)} data: {error.message}"
            raise

    def put(self, values: Table, path: str, value: Any) -> None:
        """Put a ready value at a path that is written as for `--set`."""
        _Reader("set", f"{path}=?", lambda _: value, self._items).apply_to(values)


def _typed(text: str) -> Any:
    """Only `true`, `false`, `null` and whole numbers with no leading zero are not text."""
    if text.casefold() in _WORDS:
        return _WORDS[text.casefold()]
    number = _whole_number(text) if text == "0" or not text.startswith("0") else None
    return text if number is None else Int64(number)


def _whole_number(text: str) -> int | None:
    match = re.fullmatch(r"([+-]?)0*([0-9]{1,19})", text)
    number = match and int(match[1] + match[2])
    return number if number is not None and -(2**63) <= number < 2**63 else None


class _Reader:
    def __init__(
        self, flag: SetFlag, text: str, scalar: Callable[[str], Any], items: Budget
    ) -> None:
        self._flag = flag
        self._text = text
        self._scalar = scalar
        self._position = 0
        # The text ended where more could follow, as in `a.` or `a[0].b=`. Helm takes that, but
        # then adds no item to a list.
        self._is_cut_short = False
        self._items = items

    def apply_to(self, values: Table) -> None:
        while self._position < len(self._text):
            path = self._path()
            self._put_in_table(values, path, "" if self._is_cut_short else self._value(path))

    def _path(self) -> _Target:
        """Read up to and past the `=`."""
        path: _Target = []
        dots = 0
        while True:
            key, stop = self._key()
            path.append(key)
            dots += stop == "."
            if dots > _MOST_DOTS:
                raise InputError(f"a key is nested past Helm's limit of {_MOST_DOTS} levels")
            while stop == "[":
                stop = self._add_index(path)
            if stop != ".":
                self._is_cut_short = not stop
                return path

    def _key(self) -> tuple[str, str]:
        is_first = self._text.find("=", 0, self._position) < 0
        key, stop = self._until("=[." if self._flag == "set-literal" else "=[.,")
        if stop == "," or (key and not stop):
            # After a comma, what looks like a key may be the rest of a password.
            raise InputError(
                f'key "{key}" has no value'
                if is_first
                else "a comma is not followed by KEY=VALUE; write a comma in a value as \\,"
            )
        return key, stop

    def _add_index(self, path: _Target) -> str:
        """Read what follows a `[`, and return the character after its `]`."""
        digits, stop = self._until("]")
        if not stop:
            if isinstance(path[-1], str):
                path[-1] = ""
            return ""
        index = _whole_number(digits)
        if index is None or index < 0:
            raise InputError("an index in brackets must be a whole number from 0")
        path.append(index)
        if len(path) > limits.VALUE_DEPTH:
            raise LimitError(f"a key is nested past the limit of {limits.VALUE_DEPTH} levels")
        unexpected, stop = self._until("[.=")
        if unexpected:
            raise InputError('only "=", "." or "[" may follow an index')
        return stop

    def _value(self, path: _Target) -> Any:
        if self._flag == "set-literal":
            return self._until("")[0]
        if self._flag == "set-json":
            return self._json()
        if self._position == len(self._text):
            self._is_cut_short = isinstance(path[-1], str)
            return ""
        return self._list() if self._skip("{") else self._scalar(self._until(",")[0])

    def _list(self) -> list[Any]:
        items, stop = [], ","
        while stop == ",":
            item, stop = self._until(",}")
            if not stop:
                raise InputError("a list must end with }")
            items.append(self._scalar(item))
        self._skip(",")
        return items

    def _json(self) -> Any:
        if self._skip_to_next_assignment():
            return None
        start, depth = self._position, 0
        for token in re.compile(_JSON_TOKEN, re.ASCII).finditer(self._text, start):
            self._position = token.end()
            depth += (token[0] in "[{") - (token[0] in "]}")
            if depth <= 0:
                break
        value = yaml.read_json(self._text[start : self._position])
        self._skip_to_next_assignment()
        return value

    def _skip_to_next_assignment(self) -> bool:
        """Pass over white space, and say whether a comma or the end comes after it."""
        while self._skip(UNICODE_SPACE):
            pass
        return self._skip(",") or self._position == len(self._text)

    def _skip(self, characters: str) -> bool:
        found = self._position < len(self._text) and self._text[self._position] in characters
        self._position += found
        return found

    def _until(self, stops: str) -> tuple[str, str]:
        """Return the text up to one of these characters, and which it was; "" at the end."""
        escape = "" if self._flag == "set-literal" else "\\"
        parts = [self._run_without(stops + escape)]
        while (character := self._next()) and character == escape:
            parts += self._next(), self._run_without(stops + escape)
        return "".join(parts), character

    def _run_without(self, stops: str) -> str:
        found = stops and re.compile(f"[{re.escape(stops)}]").search(self._text, self._position)
        start, self._position = self._position, found.start() if found else len(self._text)
        return self._text[start : self._position]

    def _next(self) -> str:
        character = self._text[self._position : self._position + 1]
        self._position += len(character)
        return character

    def _put_in_table(self, table: Table, path: _Target, value: Any) -> None:
        key, rest = str(path[0]), path[1:]
        if rest and isinstance(rest[0], int):
            value = self._put_in_list(_checked(table.get(key, []), list), rest, value)
        elif rest:
            inner = _checked(table.get(key, {}), dict)
            self._put_in_table(inner, rest, value)
            if not inner and not self._is_cut_short:
                raise InputError("a key is empty")
            if not inner:
                return
            value = inner
        if key:
            table[key] = value

    def _put_in_list(self, items: list[Any], path: _Target, value: Any) -> list[Any]:
        index, rest = int(path[0]), path[1:]
        item = items[index] if index < len(items) else None
        if rest and isinstance(rest[0], int):
            value = self._put_in_list([] if item is None else _checked(item, list), rest, value)
        elif rest:
            item = item if isinstance(item, dict) else {}
            if index < len(items):
                items[index] = item
            self._put_in_table(item, rest, value)
            value = item
        if not self._is_cut_short:
            if index > _LARGEST_INDEX:
                raise InputError(f"an index is past Helm's limit of {_LARGEST_INDEX}")
            self._items.spend(index)
            if index >= len(items):
                # As in Go, a list that grows is a new one: who shares the old one sees no change.
                items = [*items, *[None] * (index + 1 - len(items))]
            items[index] = value
        return items


def _checked(node: Any, kind: type) -> Any:
    if not isinstance(node, kind):
        what = "list" if kind is list else "mapping"
        raise InputError(f"a key leads through an earlier value that is not a {what}")
    return node
