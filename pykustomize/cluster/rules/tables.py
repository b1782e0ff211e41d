"""How a rule is written. It belongs to a type, so it holds wherever an object has that type.

A field is named by its keys with dots between them. A rule sees only values of the right types.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from pykustomize.base.trees import KeyPath, mapping_at, node_at
from pykustomize.base.wording import few_of
from pykustomize.cluster.faults import Fault
from pykustomize.cluster.rules.forms import Form

Faults = Iterable[Fault]
FieldName = str | KeyPath


def _steps(field: FieldName) -> KeyPath:
    if isinstance(field, str):
        return tuple(field.split(".")) if field else ()
    return field


class Stanza:
    """A mapping in an object. `minor` is the cluster's version, and `whole` is the object."""

    __slots__ = ("fields", "minor", "path", "whole")

    def __init__(self, fields: dict[str, Any], path: KeyPath, whole: Any, minor: int) -> None:
        self.fields = fields
        self.path = path
        self.whole = whole
        self.minor = minor

    def __getitem__(self, field: str) -> Any:
        return node_at(self.fields, _steps(field)) if "." in field else self.fields.get(field)

    def has(self, field: str) -> bool:
        """Go cannot tell empty text or an empty list from none. It can for an empty mapping."""
        return self[field] not in (None, "", [])

    def at(self, field: FieldName) -> KeyPath:
        return (*self.path, *_steps(field))

    def stanza(self, field: str) -> Stanza:
        mapping = mapping_at(self.fields, *_steps(field))
        return Stanza(mapping, self.at(field), self.whole, self.minor)

    def stanzas(self, *fields: str) -> list[Stanza]:
        """Return the items of the lists in some fields."""
        return [
            Stanza(item, (*self.at(field), index), self.whole, self.minor)
            for field in fields
            for index, item in enumerate(self[field] or ())
        ]

    def fault(
        self, field: FieldName, problem: str, advice: str = "", *, given: FieldName = ""
    ) -> Fault:
        """`given` is the other field that makes this one wrong, or several with spaces between."""
        others = given.split() if isinstance(given, str) else [given]
        return Fault(self.at(field), problem, advice, tuple(map(self.at, others)))

    def check(self, field: str, *checks: Check, given: FieldName = "") -> list[Fault]:
        value = self[field]
        if value is None and not isinstance(checks[0], Presence):
            return []
        problems = _problems(value, checks)
        return [self.fault((*_steps(field), *at), what, given=given) for at, what in problems]

    def needs(self, field: str, given: str) -> Faults:
        if not self.has(field):
            yield self.fault(field, f"is required with this {given}", "add it", given=given)

    def forbids(self, field: str, given: str) -> Faults:
        if self.has(field):
            advice = f"remove it, as with `{_steps(field)[-1]}: null` in a patch"
            problem = f"is not allowed with this {' and '.join(given.split())}"
            yield self.fault(field, problem, advice, given=given)

    def at_most_one(self, fields: Iterable[str]) -> Faults:
        given = [field for field in fields if self.has(field)]
        if len(given) > 1:
            first, second = sorted(given)[:2]
            problem = f"has both {first} and {second}"
            advice = "remove one, as by setting it to null in a patch"
            yield self.fault("", problem, advice, given=f"{first} {second}")

    def exactly_one(self, fields: list[str]) -> Faults:
        yield from self.at_most_one(fields)
        if not any(map(self.has, fields)):
            yield self.fault("", f"needs one of {few_of(fields, 6)}", given=" ".join(fields))


class Presence(NamedTuple):
    """A check that applies to empty values, which a form passes over."""

    refused: tuple[Any, ...]
    problem: str


class EachKey(NamedTuple):
    form: Form


class Whole(NamedTuple):
    form: Form


Check = Form | Presence | EachKey | Whole
"""A form applies to a scalar, or to each value of a list or a map, unless it is `Whole`.
Of several checks, that of presence comes first."""
FieldChecks = dict[str, dict[str, Check | list[Check]]]
"""By type and then by field. A key may name several, with spaces between them."""

REQUIRED = Presence((None, "", []), "is required")
NOT_EMPTY = Presence(("",), "must not be empty")
NO_REPEATS = Whole(Form(lambda items: len(set(items)) == len(items), "must not repeat an item"))


def required_unless(condition: str) -> Presence:
    return Presence(REQUIRED.refused, f"is required, unless {condition}")


def at_most(count: int) -> Whole:
    return Whole(Form(lambda items: len(items) <= count, f"must have at most {count} items"))


def _problems(value: Any, checks: Iterable[Check]) -> Iterator[tuple[KeyPath, str]]:
    for check in checks:
        if isinstance(check, Presence):
            if value in check.refused:
                yield (), check.problem
        elif isinstance(check, EachKey):
            for key in value or ():
                if problem := check.form.problem_with(key):
                    yield (key,), f"is a key that {problem}"
        elif isinstance(check, Whole):
            if value and (problem := check.form.problem_with(value)):
                yield (), problem
        elif type(value) in (list, dict):
            for step, each in value.items() if type(value) is dict else enumerate(value):
                if problem := check.problem_with(each):
                    yield (step,), problem
        elif value not in (None, "") and (problem := check.problem_with(value)):
            yield (), problem


def repeats(stanzas: Iterable[Stanza], field: str) -> Faults:
    first: dict[Any, Stanza] = {}
    for stanza in stanzas:
        earlier = first.setdefault(stanza[field], stanza)
        if stanza.has(field) and earlier is not stanza:
            advice = "change the one that is there, or make them differ"
            others = (earlier.at(field),)
            yield Fault(stanza.at(field), "is that of an earlier item", advice, others)


TypeRule = Callable[[Stanza], Faults]
RULES: defaultdict[str, list[TypeRule]] = defaultdict(list)
"""By the `x-type` of a schema."""


def rule(types: str) -> Callable[[TypeRule], TypeRule]:
    """Register a function for types, whose names have spaces between them."""

    def register(function: TypeRule) -> TypeRule:
        for name in types.split():
            RULES[name].append(function)
        return function

    return register


def fields(table: FieldChecks) -> None:
    for types, row in table.items():
        rule(types)(_checker_of(row))


def _checker_of(row: dict[str, Check | list[Check]]) -> TypeRule:
    entries = [
        (field, field.partition(".")[0], checks if isinstance(checks, list) else [checks])
        for names, checks in row.items()
        for field in names.split()
    ]

    def check_fields(stanza: Stanza) -> Faults:
        for field, first_key, checks in entries:
            if first_key in stanza.fields or checks[0] is REQUIRED:
                yield from stanza.check(field, *checks)

    return check_fields


def required(table: dict[str, str]) -> None:
    fields({types: {names: REQUIRED} for types, names in table.items()})


def exactly_one(types: str, names: str) -> None:
    rule(types)(lambda stanza: stanza.exactly_one(names.split()))


def at_most_one(types: str, names: str) -> None:
    rule(types)(lambda stanza: stanza.at_most_one(names.split()))


def unique(types: str, lists: str, field: str) -> None:
    rule(types)(lambda stanza: repeats(stanza.stanzas(*lists.split()), field))


def only_with(types: str, names: str, choice: str, values: str, *, is_needed: bool = False) -> None:
    """Allow fields only where `choice` has one of some values. `-` stands for no value."""

    @rule(types)
    def check_choice(stanza: Stanza) -> Faults:
        for field in names.split():
            if (stanza[choice] or "-") not in values.split():
                yield from stanza.forbids(field, choice)
            elif is_needed:
                yield from stanza.needs(field, choice)
