"""How each function passes origins on. A rule is given the arguments and the real result."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from pykustomize.go.template import NilMap, Struct, format_value
from pykustomize.go.template.formatting import to_text
from pykustomize.helm.tracing import formats
from pykustomize.helm.tracing.ledger import Ledger, keys_of
from pykustomize.helm.tracing.provenance import (
    CONSTANT,
    UNKNOWN,
    Provenance,
    Traced,
    combine,
    join_lines,
)

Rule = Callable[[Ledger, list[Traced], Any], Traced]


def made_of_all(ledger: Ledger, arguments: list[Traced], result: Any) -> Traced:
    """The rule for any function that has no other."""
    if isinstance(result, str | Struct):
        return Traced(result, combine(map(ledger.origin_of_all, arguments)))
    return _judged(ledger, arguments, result)


def _judged(ledger: Ledger, arguments: list[Traced], result: Any) -> Traced:
    """For a result such as a length or a type, it is not worth a walk through a collection."""
    return Traced(result, combine(map(_outer_origin, arguments)))


def _outer_origin(traced: Traced) -> Provenance:
    if traced.lines:
        return combine(traced.lines)
    return UNKNOWN if keys_of(traced.value) and not traced.is_at_key else traced.origin


def _unknown(ledger: Ledger, arguments: list[Traced], result: Any) -> Traced:
    return Traced(result, UNKNOWN)


# Functions that return one of their arguments, or a part of one


def _default(ledger: Ledger, arguments: list[Traced], result: Any) -> Traced:
    return arguments[1] if any(arguments[1:2]) else arguments[0]


def _coalesce(ledger: Ledger, arguments: list[Traced], result: Any) -> Traced:
    return next(filter(None, arguments), Traced(result))


def _index(ledger: Ledger, arguments: list[Traced], result: Any) -> Traced:
    found, *keys = arguments
    for key in keys:
        if not isinstance(found.value, dict | list):
            return made_of_all(ledger, [found], result)
        if key.value not in keys_of(found.value):
            return Traced(result)
        found = ledger.entry(found, key.value)
    return found


def _dig(ledger: Ledger, arguments: list[Traced], result: Any) -> Traced:
    *keys, default, found = arguments
    for key in keys:
        if key.value not in found.value:
            return default
        found = ledger.entry(found, key.value)
    return found


def _item(position: int) -> Rule:
    def rule(ledger: Ledger, arguments: list[Traced], result: Any) -> Traced:
        [items] = arguments
        if not (isinstance(items.value, list) and items):
            return made_of_all(ledger, arguments, result)
        return ledger.entry(items, position % len(items.value))

    return rule


# Functions that make or change collections


def _dict(ledger: Ledger, arguments: list[Traced], result: Any) -> Traced:
    keys = (to_text(key.value) for key in arguments[::2])
    ledger.record(result, zip(keys, arguments[1::2], strict=False))
    return Traced(result)


def _list(ledger: Ledger, arguments: list[Traced], result: Any) -> Traced:
    ledger.record(result, enumerate(arguments))
    return Traced(result)


def _set(ledger: Ledger, arguments: list[Traced], result: Any) -> Traced:
    mapping, key, value = arguments
    ledger.record(mapping.value, [(key.value, value)])
    return mapping.holding(result)


def _unset(ledger: Ledger, arguments: list[Traced], result: Any) -> Traced:
    mapping, key = arguments
    ledger.recorded(mapping.value).pop(key.value, None)
    return mapping.holding(result)


def _merged(ledger: Ledger, arguments: list[Traced], result: Any) -> Traced:
    target = arguments[0]
    return Traced(result, UNKNOWN) if type(target.value) is NilMap else target.holding(result)


def note_merge(ledger: Ledger, target: Traced, source: Traced, overwrite: bool) -> None:
    """Record what a merge is about to take, since the result does not show which side won."""
    recorded = ledger.recorded(target.value)
    for key, new in ledger.entries(source).items():
        old = recorded.get(key)
        if old is None:
            old = ledger.entry(target, key) if key in target.value else Traced(None)
        if isinstance(new.value, dict) and isinstance(old.value, dict) and (old or new):
            note_merge(ledger, old, new, overwrite)
        elif overwrite or (not old and new.value is not None):
            ledger.record(target.value, [(key, new)])


def _some_keys(ledger: Ledger, arguments: list[Traced], result: Any) -> Traced:
    ledger.record(result, [(key, ledger.entry(arguments[0], key)) for key in result])
    return Traced(result)


def _keys(ledger: Ledger, arguments: list[Traced], result: Any) -> Traced:
    entries = (pair for mapping in arguments for pair in sorted(ledger.entries(mapping).items()))
    ledger.record(result, enumerate(ledger.name_of(entry, key) for key, entry in entries))
    return Traced(result)


def _rearranged(ledger: Ledger, arguments: list[Traced], result: Any) -> Traced:
    """Find each item of a new list among the arguments and their entries, as the same object."""
    if not isinstance(result, list):
        return made_of_all(ledger, arguments, result)
    found: dict[int, Traced] = {}
    for argument in arguments:
        for each in (argument, *ledger.entries(argument).values()):
            # Python has one True, so two entries may hold the same object.
            first = found.setdefault(id(each.value), each).origin
            if (first.keys, first.complete) != (each.origin.keys, each.origin.complete):
                found[id(each.value)] = Traced(each.value, UNKNOWN)
    ledger.record(result, enumerate(found.get(id(item), Traced(item, UNKNOWN)) for item in result))
    return Traced(result)


# Functions on text, which may have many lines


def _line_by_line(ledger: Ledger, arguments: list[Traced], result: Any) -> Traced:
    """The last argument is changed in a way that leaves each line where it is."""
    text = arguments[-1]
    if not text.lines or len(text.lines) != result.count("\n") + 1:
        return made_of_all(ledger, arguments, result)
    others = [ledger.origin_of_all(other) for other in arguments[:-1]]
    if combine(others).is_constant:
        return Traced(result, lines=text.lines)
    return Traced(result, lines=[Provenance(line.keys, False, line.place) for line in text.lines])


def _indent(ledger: Ledger, arguments: list[Traced], result: Any) -> Traced:
    """`indent` and `nindent`, which starts with an empty line."""
    lines = arguments[1].line_origins()
    return Traced(result, lines=[CONSTANT] * (result.count("\n") + 1 - len(lines)) + lines)


def _trimmed(from_end: bool) -> Rule:
    def rule(ledger: Ledger, arguments: list[Traced], result: Any) -> Traced:
        text = arguments[-1]
        if not text.lines:
            return Traced(result, text.origin)
        start = text.value.rfind(result) if from_end else text.value.find(result)
        first = text.value.count("\n", 0, start)
        return Traced(result, lines=text.lines[first : first + result.count("\n") + 1])

    return rule


def _printf(ledger: Ledger, arguments: list[Traced], result: Any) -> Traced:
    layout, *values = arguments
    if "\n" not in result or not values:
        return made_of_all(ledger, arguments, result)
    texts = re.split("%[sdv]", layout.value)
    pieces = [Traced(texts[0], _outer_origin(layout))]
    for value, text in zip(values, texts[1:], strict=False):
        pieces += _as_text(ledger, value), Traced(text, _outer_origin(layout))
    return _joined(pieces, result)


def _print(ledger: Ledger, arguments: list[Traced], result: Any) -> Traced:
    if "\n" not in result:
        return made_of_all(ledger, arguments, result)
    return _joined([_as_text(ledger, value) for value in arguments], result)


def _as_text(ledger: Ledger, traced: Traced) -> Traced:
    if type(traced.value) is str:
        return traced
    return Traced(format_value(traced.value), ledger.origin_of_all(traced))


def _joined(pieces: list[Traced], result: str) -> Traced:
    if "".join(piece.value for piece in pieces) != result:
        return Traced(result, UNKNOWN)
    return Traced(result, lines=join_lines((each.value, each.line_origins()) for each in pieces))


_RULES: dict[str, Rule] = {
    "default": _default,
    "coalesce": _coalesce,
    "ternary": lambda ledger, arguments, result: arguments[0 if arguments[2] else 1],
    "required": lambda ledger, arguments, result: arguments[1],
    "index get": _index,
    "dig": _dig,
    "first mustFirst": _item(0),
    "last mustLast": _item(-1),
    "dict": _dict,
    "list tuple": _list,
    "set": _set,
    "unset": _unset,
    "merge mustMerge mergeOverwrite mustMergeOverwrite": _merged,
    "deepCopy mustDeepCopy": lambda ledger, arguments, result: ledger.copy(arguments[0], result),
    "pick omit": _some_keys,
    "keys": _keys,
    """append push mustAppend mustPush prepend mustPrepend rest mustRest initial mustInitial reverse
        mustReverse uniq mustUniq without mustWithout slice mustSlice concat compact mustCompact
        values pluck sortAlpha toStrings""": _rearranged,
    "kindOf typeOf": _judged,
    "Table PathValue": _unknown,
    "toString upper lower replace": _line_by_line,
    "indent nindent": _indent,
    "trim trimAll trimall trimSuffix": _trimmed(from_end=False),
    "trimPrefix": _trimmed(from_end=True),
    "printf": _printf,
    "print": _print,
    "toYaml mustToYaml toYamlPretty": formats.to_yaml,
    "fromYaml fromYamlArray": formats.from_yaml,
    "toJson mustToJson toRawJson mustToRawJson": formats.to_json,
    "fromJson mustFromJson fromJsonArray": formats.from_json,
}
RULES = {name: rule for names, rule in _RULES.items() for name in names.split()}

OVERWRITES = {
    "merge": False,
    "mustMerge": False,
    "mergeOverwrite": True,
    "mustMergeOverwrite": True,
}
"""The functions that need `note_merge`, and its last argument."""
