"""What a CRD's schema asks of a value beyond its type: bounds, patterns, formats and choices."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

from pykustomize.base.trees import KeyPath
from pykustomize.base.wording import counted, few_of
from pykustomize.cluster.cel.functions import call
from pykustomize.cluster.cel.values import holds
from pykustomize.cluster.faults import Fault
from pykustomize.cluster.rules.forms import read_address
from pykustomize.cluster.structure import ApiSchema, not_among
from pykustomize.go.re2 import compile_regex
from pykustomize.go.steps import spend

_SIZES: dict[type, tuple[str, str]] = {
    str: ("Length", "character"),
    list: ("Items", "item"),
    dict: ("Properties", "field"),
}
_SHOWN_PATTERN = 120
_OCTET = r"0*(25[0-5]|2[0-4]\d|1?\d?\d)"
_IPV4 = rf"({_OCTET}\.){{3}}{_OCTET}"
_DATE = r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])"
_TIME = r"([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[+-]\d\d:\d\d)"
_BASE64 = "[a-z0-9+/]"


def _like(pattern: str) -> Callable[[str], object]:
    return lambda text: re.fullmatch(pattern, text, re.ASCII | re.IGNORECASE | re.DOTALL)


# The server's own readers are lax in odd ways, so these refuse only what it surely does.
_FORMATS: dict[str, tuple[Callable[[str], object], str]] = {
    "byte": (_like(rf"({_BASE64}{{4}})*{_BASE64}{{2}}(==|{_BASE64}=|{_BASE64}{{2}})"), "base64"),
    "date": (_like(_DATE), "a date such as 2030-01-31"),
    "datetime": (_like(f"{_DATE}t{_TIME}(t.*)?"), "a time such as 2030-01-31T12:00:00Z"),
    "duration": (_like(r"[+-]?0|.*[\d.]\s*[a-z\xb5\u03bc].*"), "a duration such as 90s or 1h30m"),
    "ipv4": (_like(f"([0-9a-f:]*:)?{_IPV4}"), "an IPv4 address"),
    "ipv6": (lambda text: ":" in text and read_address(text), "an IPv6 address"),
    "cidr": (_like(rf"({_IPV4}|[0-9a-f]*:[0-9a-f:.]*)/\d+"), "a range such as 10.0.0.0/8"),
    "uri": (lambda text: call("isURL", [text]), "a URL"),
    "email": (_like(".+@.+"), "an email address"),
    "hostname": (_like(r"[^\s/:@_*]{1,255}"), "a host name"),
    "mac": (_like(r"[0-9a-f]{2,4}([:.-][0-9a-f]{2,4}){2,19}|[0-9a-f]{6,80}"), "a MAC address"),
    "uuid": (_like(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}"), "a UUID"),
}


def value_faults(value: Any, schema: ApiSchema, path: KeyPath) -> Iterator[Fault]:
    """Look at the value itself, and not at the fields or items in it."""
    if schema.get("enum") and not holds(schema["enum"], value):
        yield not_among(value, schema["enum"], path)
    problems = _size_problems if type(value) in _SIZES else _number_problems
    yield from (Fault(path, problem) for problem in problems(value, schema))
    if type(value) is str:
        yield from (Fault(path, problem) for problem in _text_problems(value, schema))
    elif type(value) is dict:
        missing = (key for key in schema.get("required", ()) if key not in value)
        yield from (Fault((*path, key), "is required") for key in missing)


def _size_problems(value: Any, schema: ApiSchema) -> Iterator[str]:
    word, noun = _SIZES[type(value)]
    if len(value) < (least := schema.get(f"min{word}", 0)):
        yield "must not be empty" if least == 1 else f"must have at least {counted(least, noun)}"
    if len(value) > (most := schema.get(f"max{word}", len(value))):
        yield f"must have at most {counted(most, noun)}"


def _number_problems(value: Any, schema: ApiSchema) -> Iterator[str]:
    if type(value) not in (int, float):
        return
    if "minimum" in schema:
        if schema.get("exclusiveMinimum") and value <= schema["minimum"]:
            yield f"must be more than {schema['minimum']}"
        elif value < schema["minimum"]:
            yield f"must be at least {schema['minimum']}"
    if "maximum" in schema:
        if schema.get("exclusiveMaximum") and value >= schema["maximum"]:
            yield f"must be less than {schema['maximum']}"
        elif value > schema["maximum"]:
            yield f"must be at most {schema['maximum']}"
    factor = schema.get("multipleOf")
    if type(value) is int and type(factor) is int and factor and value % factor:
        yield f"must be a multiple of {factor}"


def _text_problems(text: str, schema: ApiSchema) -> Iterator[str]:
    if (pattern := schema.get("pattern")) and not _matches(pattern, text):
        is_short = len(pattern) <= _SHOWN_PATTERN
        yield f"must match {pattern if is_short else 'the pattern in its CRD'}"
    fits, noun = _FORMATS.get(schema.get("format", "").replace("-", ""), (None, ""))
    if fits and not fits(text):
        yield f"must be {noun}"


def _matches(pattern: str, text: str) -> bool:
    try:
        return compile_regex(pattern).search(text) is not None
    except ValueError:
        # That is a fault of the CRD.
        return True


def choice_faults(value: Any, schema: ApiSchema, path: KeyPath) -> Iterator[Fault]:
    """Apply `allOf`, `anyOf`, `oneOf` and `not`."""
    for part in schema.get("allOf", ()):
        yield from _all_faults(value, part, path)
    if "not" in schema and not any(_all_faults(value, schema["not"], path)):
        fields = [key for key in _required_by([schema["not"]]) if type(value) is dict]
        problem = f"must not have {' with '.join(fields)}" if fields else "is ruled out by its CRD"
        yield Fault(path, problem, others=_read_by(value, [schema["not"]], path))
    for keyword, how_many in (("anyOf", "at least one"), ("oneOf", "exactly one")):
        choices = schema.get(keyword, ())
        failures = [next(_all_faults(value, choice, path), None) for choice in choices]
        fitting = failures.count(None)
        if choices and (fitting == 0 or (fitting > 1 and keyword == "oneOf")):
            problem = _choice_problem(value, choices, fitting, how_many)
            yield Fault(path, problem, others=_read_by(value, choices, path))


def _choice_problem(value: Any, choices: list[ApiSchema], fitting: int, how_many: str) -> str:
    fields = _required_by(choices) if type(value) is dict else []
    present = [key for key in fields if key in value]
    if fitting and len(present) > 1:
        return f"must have only one of {few_of(present, 8)}"
    if fields and not present:
        return f"must have {how_many} of {few_of(fields, 8)}"
    return f"must fit {how_many} of the forms that its CRD allows"


def _required_by(choices: list[ApiSchema]) -> list[str]:
    return list(dict.fromkeys(key for choice in choices for key in choice.get("required", ())))


def _read_by(value: Any, choices: list[ApiSchema], path: KeyPath) -> tuple[KeyPath, ...]:
    if type(value) is not dict:
        return (path,)
    named = repr(choices)
    return tuple((*path, key) for key in value if repr(key) in named)


def _all_faults(value: Any, schema: ApiSchema, path: KeyPath) -> Iterator[Fault]:
    """A choice states no types or defaults, but for the two types of an int-or-string."""
    spend(1)
    if value is None:
        return
    if (type(value), schema.get("type")) in ((str, "integer"), (int, "string")):
        yield Fault(path, "has the wrong type")
    yield from value_faults(value, schema, path)
    yield from choice_faults(value, schema, path)
    if type(value) is dict:
        for key, field in schema.get("properties", {}).items():
            yield from _all_faults(value.get(key), field, (*path, key))
    elif type(value) is list and "items" in schema:
        for index, item in enumerate(value):
            yield from _all_faults(item, schema["items"], (*path, index))
