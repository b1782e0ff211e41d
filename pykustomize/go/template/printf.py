"""Go's `fmt.Sprintf`: reads the format, and walks into maps, lists and structs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from pykustomize.go.steps import spend
from pykustomize.go.template.budget import BYTES_PER_STEP, descend, join_text
from pykustomize.go.template.formatting import format_value, own_text
from pykustomize.go.template.values import Struct, from_bytes, is_integer, is_nil, items_of, type_of
from pykustomize.go.template.verbs import Directive, format_scalar

_INDEX = r"(\[[^\]]{0,99}\]|\[)?"
_NUMBER = r"(\*|[0-9]*)"
_DIRECTIVE = r"(?s)%([-#0+ ]*)" + _INDEX + _NUMBER + r"(?:(\.)(?=.)" + _INDEX + _NUMBER + ")?"
_LARGEST_WIDTH = 1_000_000
_STEPS_PER_DIRECTIVE = 24


def sprintf(layout: str, arguments: Sequence[Any]) -> str:
    return _Printer(layout, arguments).run()


class _Printer:
    """One pass over a format. Like Go, it writes its complaints into the result."""

    __slots__ = ("_arguments", "_bad_index", "_layout", "_next", "_parts", "_reordered")

    def __init__(self, layout: str, arguments: Sequence[Any]) -> None:
        self._layout = layout
        self._arguments = arguments
        self._parts: list[str] = []
        self._next = 0
        self._reordered = self._bad_index = False

    def run(self) -> str:
        layout, position = self._layout, 0
        while (start := layout.find("%", position)) >= 0:
            spend(_STEPS_PER_DIRECTIVE)
            self._parts.append(layout[position:start])
            position = self._directive(start)
        self._parts.append(layout[position:])
        extra = self._arguments[self._next :]
        if extra and not self._reordered:
            self._parts += "%!(EXTRA ", join_text(", ", [_with_type(item) for item in extra]), ")"
        return join_text("", self._parts)

    def _directive(self, start: int) -> int:
        """directive = "%" flags [index] [width] ["." [index] [precision]] [index] verb"""
        layout = self._layout
        match = re.compile(_DIRECTIVE).match(layout, start)
        assert match is not None
        flags, index, width, dot, precision_index, precision = match.groups()
        self._bad_index = False
        directive = Directive(flags)
        indexed = self._select(index)
        if width == "*":
            number = self._take_number()
            if number is None:
                self._parts.append("%!(BADWIDTH)")
            elif number < 0:
                directive.flags += "-"
            directive.width, indexed = abs(number or 0), False
        elif width:
            if _is_too_large(width):
                return self._no_verb()
            directive.width = int(width.lstrip("0") or 0)
            self._bad_index |= indexed
        if dot:
            self._bad_index |= indexed
            indexed = self._select(precision_index)
            if precision == "*":
                number, indexed = self._take_number(), False
                if number is None or number < 0:
                    self._parts.append("%!(BADPREC)")
                else:
                    directive.precision = number
            elif _is_too_large(precision):
                return self._no_verb()
            else:
                directive.precision = int(precision.lstrip("0") or 0)
        position = match.end()
        if not indexed and (match := re.compile(_INDEX).match(layout, position)):
            self._select(match[1])
            position = match.end()
        if position == len(layout):
            return self._no_verb()
        directive.verb = layout[position]
        self._parts.append(self._apply(directive))
        return position + 1

    def _select(self, index: str | None) -> bool:
        """Go to the argument that `[n]` names. Returns whether that was well formed."""
        if index is None:
            return False
        self._reordered = True
        digits = index[1:-1]
        well_formed = digits.isascii() and digits.isdigit() and not _is_too_large(digits)
        if well_formed and 1 <= int(digits) <= len(self._arguments):
            self._next = int(digits) - 1
        else:
            self._bad_index = True
        return well_formed

    def _take_number(self) -> int | None:
        if self._next >= len(self._arguments):
            return None
        number = self._arguments[self._next]
        self._next += 1
        return int(number) if is_integer(number) and abs(number) <= _LARGEST_WIDTH else None

    def _no_verb(self) -> int:
        self._parts.append("%!(NOVERB)")
        return len(self._layout)

    def _apply(self, directive: Directive) -> str:
        verb = directive.verb
        if verb == "%":
            return "%"
        if self._bad_index:
            return f"%!{verb}(BADINDEX)"
        if self._next >= len(self._arguments):
            return f"%!{verb}(MISSING)"
        value = self._arguments[self._next]
        self._next += 1
        if value is None:
            return directive.pad("<nil>") if verb in "vT" else f"%!{verb}(<nil>)"
        if verb == "T":
            return _format(type_of(value), directive.as_verb("s"), 0)
        if verb in "pw":
            return _complain(value, directive, 0)
        return _format(value, directive, 0)


def _is_too_large(digits: str) -> bool:
    digits = digits.lstrip("0")
    return len(digits) > 8 or int(digits[:-1] or 0) > _LARGEST_WIDTH


def _with_type(value: Any) -> str:
    return "<nil>" if value is None else f"{type_of(value)}={format_value(value)}"


def _complain(value: Any, directive: Directive, depth: int) -> str:
    plain = directive.as_verb("v")
    plain.complaining = directive.verb != "w"
    return f"%!{directive.verb}({type_of(value)}={_format(value, plain, depth)})"


def _format(value: Any, directive: Directive, depth: int) -> str:
    go_syntax = directive.go_syntax()
    if value is None:
        return "interface {}(nil)" if go_syntax else "<nil>"
    if directive.verb in "vsxXq" and not go_syntax and not directive.complaining:
        text = own_text(value)
        value = value if text is None else text
    if isinstance(value, bytes) and directive.verb in "sqxX":
        value = from_bytes(value)
    if isinstance(value, list | dict | bytes | Struct):
        return _format_collection(value, directive, depth)
    spend(4 + (directive.width + (directive.precision or 0)) // BYTES_PER_STEP)
    text = format_scalar(value, directive)
    return _complain(value, directive, depth) if text is None else text


def _format_collection(value: Any, directive: Directive, depth: int) -> str:
    go_syntax = directive.go_syntax()
    name = "[]byte" if isinstance(value, bytes) and not depth else type_of(value)
    if go_syntax and is_nil(value):
        return f"{name}(nil)"
    if isinstance(value, Struct):
        labelled = go_syntax or (directive.verb == "v" and "+" in directive.flags)
        items = [
            (f"{field}:" if labelled else "") + _format(item, directive, depth + 1)
            for field, item in value.all_fields().items()
        ]
        opening, closing = "{", "}"
    else:
        depth = descend(depth, 4 * len(value))
        if isinstance(value, dict):
            items = [
                join_text(":", [_format(key, directive, depth), _format(item, directive, depth)])
                for key, item in sorted(value.items())
            ]
        else:
            items = [_format(item, directive, depth) for item in items_of(value)]
        opening, closing = "map[" if isinstance(value, dict) else "[", "]"
    pointer = "&" if name[0] == "*" else ""
    if go_syntax:
        return f"{pointer}{name.lstrip('*')}{{{join_text(', ', items)}}}"
    return pointer + opening + join_text(" ", items) + closing
