"""Sprig's float arithmetic, which is done in decimal so that 0.1 + 0.2 is 0.3."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from pykustomize.go.steps import spend
from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.functions.numbers import to_float64
from pykustomize.go.template.signatures import FunctionTable

FUNCTIONS = FunctionTable()

_QUOTIENT_SCALE = 10**16
_STEPS_PER_OPERATION = 24


@FUNCTIONS.define("addf", "...any")
def add(*values: Any) -> float:
    return _fold(operator.add, 0, *values)


@FUNCTIONS.define("add1f", "any")
def add_one(value: Any) -> float:
    return add(value, 1)


@FUNCTIONS.define("subf", "any, ...any")
def subtract(*values: Any) -> float:
    return _fold(operator.sub, *values)


@FUNCTIONS.define("mulf", "any, ...any")
def multiply(*values: Any) -> float:
    return _fold(operator.mul, *values)


@FUNCTIONS.define("divf", "any, ...any")
def divide(*values: Any) -> float:
    return _fold(_rounded_quotient, *values)


def _rounded_quotient(dividend: Fraction, divisor: Fraction) -> Fraction:
    """Sixteen decimal places, with halves rounded away from zero."""
    if not divisor:
        raise EvaluationError("decimal division by 0")
    scaled = dividend / divisor * _QUOTIENT_SCALE
    rounded = int(abs(scaled) + Fraction(1, 2))
    return Fraction(rounded if scaled >= 0 else -rounded, _QUOTIENT_SCALE)


def _fold(operation: Callable[[Fraction, Fraction], Fraction], first: Any, *rest: Any) -> float:
    result = _to_decimal(first)
    for value in rest:
        result = operation(result, _to_decimal(value))
        spend(max(result.as_integer_ratio(), key=abs).bit_length() // 16)
    try:
        return float(result)
    except OverflowError:
        return math.inf if result > 0 else -math.inf


def _to_decimal(value: Any) -> Fraction:
    spend(_STEPS_PER_OPERATION)
    number = to_float64(value)
    if not math.isfinite(number):
        raise EvaluationError("cannot calculate with infinity or NaN")
    return Fraction(repr(number))
