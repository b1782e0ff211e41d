"""Functions with Go signatures, and the checks that text/template makes on their arguments."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from pykustomize.template.values import (
    NIL_ELEMENT,
    EvaluationError,
    Int64,
    Map,
    NilList,
    NilMap,
    type_of,
)
from pykustomize.yaml.numbers import INT64_MAX, INT64_MIN

_Callable = TypeVar("_Callable", bound=Callable[..., Any])


class Function:
    """A Python function and its Go parameters, such as `"int, string"` or `"map, ...string"`.

    A parameter is `any`, `map` (map[string]interface {}), `list` ([]interface {}), or a type as
    `typeOf` names it. The function is called only with arguments that fit, and fails by raising
    EvaluationError.
    """

    __slots__ = ("call", "parameters", "signature", "variadic")

    def __init__(self, call: Callable[..., Any], signature: str) -> None:
        self.call = call
        self.signature = signature
        self.parameters = signature.split(", ") if signature else []
        self.variadic = self.parameters.pop()[3:] if "..." in signature else None

    def parameters_for(self, count: int) -> list[str]:
        """Return the types of the arguments of a call that has `count` of them."""
        wanted = len(self.parameters)
        if count == wanted:
            return self.parameters
        if self.variadic and count > wanted:
            return self.parameters + [self.variadic] * (count - wanted)
        least = "at least " if self.variadic else ""
        raise EvaluationError(f"wrong number of arguments: want {least}{wanted}, got {count}")


class FunctionTable(dict[str, Function]):
    """The functions of a module, or the methods of a type, by the names that templates use."""

    __slots__ = ()

    def define(self, names: str, signature: str = "") -> Callable[[_Callable], _Callable]:
        """Return a decorator that enters a function under each of the space-separated names."""

        def enter(call: _Callable) -> _Callable:
            self.update(dict.fromkeys(names.split(), Function(call, signature)))
            return call

        return enter


EXACT_TYPES = {"string": str, "int": int, "bool": bool, "float64": float, "map": dict, "list": list}
"""The Python type that fits a parameter with no further check."""

_GO_NAMES = {"map": "map[string]interface {}", "list": "[]interface {}"}


def fit_value(value: Any, parameter: str) -> Any:
    """Return a computed value as an argument. Go converts none, not even float64 to int."""
    if value is None and parameter in _GO_NAMES:
        return NilMap() if parameter == "map" else NilList()
    if value is NIL_ELEMENT:
        raise _wrong_type(None, parameter)
    if type_of(value) == _GO_NAMES.get(parameter, parameter):
        return value
    if parameter == "map" and isinstance(value, Map) and value.zero is None:
        return value
    raise _wrong_type(value, parameter)


def fit_literal(value: Any, parameter: str) -> Any:
    """Return a literal as an argument. A number takes the parameter's type, if it can."""
    if type(value) is str and parameter == "string":
        return value
    if type(value) in (int, float):
        if parameter == "float64":
            return float(value)
        if parameter == "uint32" and value == int(value) and value >= 0:
            return int(value) % 2**32
        if parameter in ("int", "int64", "time.Duration") and value == int(value):
            value = int(value)
        if type(value) is int and not INT64_MIN <= value <= INT64_MAX:
            raise EvaluationError(f"{value} overflows int")
        if type(value) is int and parameter in ("int64", "time.Duration"):
            return Int64(value)
    return value if parameter == "any" else fit_value(value, parameter)


def _wrong_type(value: Any, parameter: str) -> EvaluationError:
    got = "nil (is a value missing?)" if value is None else type_of(value)
    expected = _GO_NAMES.get(parameter, parameter)
    return EvaluationError(f"wrong type for value; expected {expected}; got {got}")
