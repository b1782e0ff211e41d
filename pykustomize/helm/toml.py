"""TOML for `toToml` and `fromToml`, laid out and typed as BurntSushi/toml does."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any

from pykustomize import limits, yaml
from pykustomize.errors import LimitError
from pykustomize.go.template import EvaluationError, Int64, Slice, Struct, format_value, type_of
from pykustomize.go.template.budget import descend, reserve_text
from pykustomize.go.template.gotime.durations import DurationValue
from pykustomize.go.template.gotime.parsing import parse_time
from pykustomize.go.template.gotime.times import Time
from pykustomize.go.template.values import is_nil
from pykustomize.yaml.numbers import INT64_MAX, INT64_MIN

_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(32), 127)} | {
    ord(character): f"\\{letter}"
    for character, letter in zip('"\\\b\t\n\f\r', '"\\btnfr', strict=True)
}


def write_toml(value: Any) -> str:
    if value is None:
        raise EvaluationError("nil cannot be written as TOML")
    if _is_table_list(value):
        raise EvaluationError("toml: top-level values must be Go maps or structs")
    if not _is_table(value):
        return _inline(value, 0)
    writer = _Writer()
    writer.add_entries(value, [])
    return "".join(writer.lines)


class _Writer:
    __slots__ = ("_length", "lines")

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._length = 0

    def add_entries(self, table: Any, keys: list[str]) -> None:
        depth = descend(len(keys), len(_entries_of(table)))
        for name, value in _ordered(table):
            path = [*keys, _key(name)]
            if is_nil(value):
                continue
            if _is_table(value):
                self._add_table(value, path, "[{}]", set_apart=not keys)
            elif _is_table_list(value):
                for item in value:
                    self._add_table(item, path, "[[{}]]", set_apart=True)
            else:
                self._add_line(len(keys), f"{path[-1]} = {_inline(value, depth)}")

    def _add_table(self, table: Any, path: list[str], heading: str, set_apart: bool) -> None:
        if set_apart and self.lines:
            self.lines.append("\n")
        self._add_line(len(path) - 1, heading.format(".".join(path)))
        self.add_entries(table, path)

    def _add_line(self, level: int, text: str) -> None:
        self.lines.append(f"{'  ' * level}{text}\n")
        self._length += len(self.lines[-1])
        reserve_text(self._length)


def _is_table(value: Any) -> bool:
    """A struct that JSON writes as a string, such as a version, is a string in TOML too."""
    return isinstance(value.to_json() if isinstance(value, Struct) else value, Mapping)


def _is_table_list(value: Any) -> bool:
    if not isinstance(value, list) or not value:
        return False
    if any(map(is_nil, value)):
        raise EvaluationError("toml: cannot encode array with nil element")
    return all(map(_is_table, value))


def _entries_of(table: Any) -> list[tuple[str, Any]]:
    return list(table.fields().items()) if isinstance(table, Struct) else sorted(table.items())


def _ordered(table: Any) -> list[tuple[str, Any]]:
    """Plain values come first, as any after a heading would belong to it."""
    return sorted(_entries_of(table), key=lambda e: _is_table(e[1]) or _is_table_list(e[1]))


def _key(name: str) -> str:
    bare = name.isascii() and name.replace("-", "a").replace("_", "a").isalnum()
    return name if bare else _inline(name, 0)


def _inline(value: Any, depth: int) -> str:
    if isinstance(value, str):
        return f'"{value.translate(_ESCAPES)}"'
    if isinstance(value, Time):
        return value.to_json()
    if isinstance(value, DurationValue) or (isinstance(value, Struct) and not _is_table(value)):
        return f'"{format_value(value)}"'
    if isinstance(value, int):
        return yaml.text_of(value if isinstance(value, bool) else int(value))
    if isinstance(value, float):
        text = yaml.format_float(value) if math.isfinite(value) else str(value)
        return f"{text}.0" if text.lstrip("-").isdigit() else text
    if isinstance(value, list | bytes):
        depth = descend(depth, len(value))
        return _joined("[{}]", (_inline(item, depth) for item in value))
    if not _is_table(value):
        raise EvaluationError(f"unexpected type: {type_of(value)}")
    entries = _ordered(value)
    depth = descend(depth, len(entries))
    parts = [f"{_key(key)} = {_inline(item, depth)}" for key, item in entries if not is_nil(item)]
    # The library puts a comma after the last entry if it leaves out a null that follows.
    if parts and is_nil(entries[-1][1]):
        parts.append("")
    return _joined("{{{}}}", parts)


def _joined(brackets: str, parts: Iterable[str]) -> str:
    kept, length = [], 0
    for part in parts:
        kept.append(part)
        reserve_text(length := length + len(part))
    return brackets.format(", ".join(kept))


class _Tables(Slice):
    __slots__ = ()
    go_type = "[]map[string]interface {}"


def read_toml(text: str) -> dict[str, Any]:
    import tomllib

    try:
        table: dict[str, Any] = _typed(tomllib.loads(text.removeprefix("\ufeff")), "[[" in text, 0)
    except RecursionError:
        raise LimitError(f"TOML is nested deeper than the limit of {limits.VALUE_DEPTH}") from None
    except ValueError as error:
        raise EvaluationError(f"toml: {error}") from None
    return table


def _typed(node: Any, has_table_lists: bool, depth: int) -> Any:
    if isinstance(node, dict):
        depth = descend(depth, len(node))
        return {key: _typed(value, has_table_lists, depth) for key, value in node.items()}
    if isinstance(node, list):
        depth = descend(depth, len(node))
        items = [_typed(item, has_table_lists, depth) for item in node]
        return _Tables(items) if has_table_lists and _is_table_list(items) else items
    if type(node) is int:
        if not INT64_MIN <= node <= INT64_MAX:
            raise ValueError("an integer is out of range for int64")
        return Int64(node)
    return node if isinstance(node, str | bool | float) else _time(node.isoformat())


def _time(text: str) -> Time:
    """Make a Time of a date, a time of day, or both, with or without an offset."""
    if text[2] == ":":
        text = f"0000-01-01T{text}"
    elif "T" not in text:
        text += "T00:00:00"
    has_offset = text[-6] in "+-"
    layout = "2006-01-02T15:04:05Z07:00" if has_offset else "2006-01-02T15:04:05"
    return Time(*parse_time(layout, text.replace("+00:00", "Z")))
