"""The checks that text/template makes on the arguments of a function."""

from __future__ import annotations

from typing import Any

from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.values import NIL_ELEMENT, Int64, Map, NilList, NilMap, type_of
from pykustomize.yaml.numbers import INT64_MAX, INT64_MIN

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
            raise EvaluationError("a number overflows int")
        if type(value) is int and parameter in ("int64", "time.Duration"):
            return Int64(value)
    return value if parameter == "any" else fit_value(value, parameter)


def _wrong_type(value: Any, parameter: str) -> EvaluationError:
    got = "nil (is a value missing?)" if value is None else type_of(value)
    expected = _GO_NAMES.get(parameter, parameter)
    return EvaluationError(f"wrong type for value; expected {expected}; got {got}")
