"""Sprig's functions that choose, refuse, or ask about a value's type.

What Sprig calls empty is what Python calls false.
"""

from __future__ import annotations

from typing import Any, NoReturn

from pykustomize.errors import ChartError
from pykustomize.go.template.signatures import FunctionTable
from pykustomize.go.template.trees import deep_equal
from pykustomize.go.template.values import kind_of, type_of

FUNCTIONS = FunctionTable()
FUNCTIONS.define("typeOf", "any")(type_of)
FUNCTIONS.define("kindOf", "any")(kind_of)
FUNCTIONS.define("deepEqual", "any, any")(deep_equal)


@FUNCTIONS.define("default", "any, ...any")
def default(fallback: Any, given: Any = None, *_: Any) -> Any:
    return given or fallback


@FUNCTIONS.define("empty", "any")
def is_empty(value: Any) -> bool:
    return not value


@FUNCTIONS.define("coalesce", "...any")
def coalesce(*values: Any) -> Any:
    return next(filter(None, values), None)


@FUNCTIONS.define("all", "...any")
def all_set(*values: Any) -> bool:
    return all(values)


@FUNCTIONS.define("any", "...any")
def any_set(*values: Any) -> bool:
    return any(values)


@FUNCTIONS.define("ternary", "any, any, bool")
def ternary(if_true: Any, if_false: Any, condition: bool) -> Any:
    return if_true if condition else if_false


@FUNCTIONS.define("fail", "string")
def fail(message: str) -> NoReturn:
    raise ChartError(message.strip() or "the chart calls fail")


@FUNCTIONS.define("typeIs", "string, any")
def type_is(name: str, value: Any) -> bool:
    return type_of(value) == name


@FUNCTIONS.define("typeIsLike", "string, any")
def type_is_like(name: str, value: Any) -> bool:
    return type_of(value) in (name, "*" + name)


@FUNCTIONS.define("kindIs", "string, any")
def kind_is(name: str, value: Any) -> bool:
    return kind_of(value) == name
