"""Sprig's conversions and integer arithmetic. What does not convert counts as 0."""

from __future__ import annotations

import math
import re
from typing import Any

from pykustomize.go.template.budget import reserve_items
from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.formatting import format_value
from pykustomize.go.template.literals import parse_float, parse_integer
from pykustomize.go.template.signatures import FunctionTable
from pykustomize.go.template.values import Int64, Ints, type_of
from pykustomize.yaml.numbers import INT64_MAX, INT64_MIN, UINT64_MAX, wrap_int64

FUNCTIONS = FunctionTable()

_NUMERIC_TYPES = frozenset(
    ("bool", "int", "int64", "uint8", "uint64", "time.Month", "time.Weekday")
)


@FUNCTIONS.define("int", "any")
def to_int(value: Any) -> int:
    if isinstance(value, float):
        # Out of range, Go leaves the result to the processor. This is amd64's.
        return int(value) if INT64_MIN <= value <= INT64_MAX else INT64_MIN
    if isinstance(value, str):
        whole, _, fraction = value.rstrip(".").rpartition(".")
        number = parse_integer(whole if whole and set(fraction) == {"0"} else value)
        return number if number is not None and INT64_MIN <= number <= INT64_MAX else 0
    return wrap_int64(value) if type_of(value) in _NUMERIC_TYPES else 0


@FUNCTIONS.define("int64", "any")
def to_int64(value: Any) -> Int64:
    return Int64(to_int(value))


@FUNCTIONS.define("float64", "any")
def to_float64(value: Any) -> float:
    if isinstance(value, str):
        if value.lower() == "nan" or re.fullmatch("(?ai)[+-]?inf(inity)?", value):
            return float(value)
        number = parse_float(value)
        return 0.0 if number is None else number
    return float(value) if isinstance(value, float) or type_of(value) in _NUMERIC_TYPES else 0.0


@FUNCTIONS.define("atoi", "string")
def atoi(text: str) -> int:
    return max(INT64_MIN, min(_parse_digits(text, 10), INT64_MAX))


@FUNCTIONS.define("toDecimal", "any")
def from_octal(value: Any) -> Int64:
    number = _parse_digits(format_value(value), 8)
    return Int64(number if INT64_MIN <= number <= INT64_MAX else 0)


def _parse_digits(text: str, base: int) -> int:
    """Go stops reading at an overflow, and thirty digits are enough to tell one."""
    match = re.match(f"[+-]?[0-{base - 1}]+", text)
    number = int(match[0].lstrip("+-0")[:30] or "0", base) if match else 0
    if not match or (match.end() < len(text) and number <= UINT64_MAX):
        return 0
    return -number if text[0] == "-" else number


@FUNCTIONS.define("add", "...any")
def add(*values: Any) -> Int64:
    return Int64(wrap_int64(sum(map(to_int, values))))


@FUNCTIONS.define("add1", "any")
def add_one(value: Any) -> Int64:
    return add(value, 1)


@FUNCTIONS.define("sub", "any, any")
def subtract(left: Any, right: Any) -> Int64:
    return Int64(wrap_int64(to_int(left) - to_int(right)))


@FUNCTIONS.define("mul", "any, ...any")
def multiply(*values: Any) -> Int64:
    product = 1
    for value in values:
        product = wrap_int64(product * to_int(value))
    return Int64(product)


@FUNCTIONS.define("div", "any, any")
def divide(left: Any, right: Any) -> Int64:
    """Go rounds towards zero."""
    dividend, divisor = to_int(left), to_int(right)
    if divisor == 0:
        raise EvaluationError("integer divide by zero")
    quotient = abs(dividend) // abs(divisor)
    return Int64(wrap_int64(quotient if (dividend < 0) == (divisor < 0) else -quotient))


@FUNCTIONS.define("mod", "any, any")
def remainder(left: Any, right: Any) -> Int64:
    return subtract(left, multiply(divide(left, right), right))


@FUNCTIONS.define("max biggest", "any, ...any")
def largest(*values: Any) -> Int64:
    return max(map(to_int64, values))


@FUNCTIONS.define("min", "any, ...any")
def smallest(*values: Any) -> Int64:
    return min(map(to_int64, values))


@FUNCTIONS.define("maxf", "any, ...any")
def largest_float(*values: Any) -> float:
    """As in Go, infinity beats NaN, NaN beats any other number, and 0 beats -0."""
    return max(
        map(to_float64, values),
        key=lambda number: (
            number == math.inf,
            math.isnan(number),
            number,
            math.copysign(1, number),
        ),
    )


@FUNCTIONS.define("minf", "any, ...any")
def smallest_float(*values: Any) -> float:
    return -largest_float(*(-to_float64(value) for value in values))


@FUNCTIONS.define("floor", "any")
def floor(value: Any) -> float:
    number = to_float64(value)
    return math.copysign(math.floor(number), number) if math.isfinite(number) else number


@FUNCTIONS.define("ceil", "any")
def ceiling(value: Any) -> float:
    return -floor(-to_float64(value))


@FUNCTIONS.define("round", "any, int, ...float64")
def round_to_places(value: Any, places: int, threshold: float = 0.5, *_: float) -> float:
    scale = _power_of_ten(places)
    scaled = scale * to_float64(value)
    rounded = ceiling(scaled) if math.modf(scaled)[0] >= threshold else floor(scaled)
    return rounded / scale if scale else math.nan


def _power_of_ten(exponent: int) -> float:
    """Go's `math.Pow` squares and multiplies, which rounds differently from C's past 1e22."""
    if abs(exponent) > 308:
        return math.inf if exponent > 0 else float(f"1e{exponent}")
    power, square = 1.0, 10.0
    for bit in reversed(f"{abs(exponent):b}"):
        power *= square if bit == "1" else 1
        square *= square
    return power if exponent >= 0 else 1 / power


@FUNCTIONS.define("until", "int")
def until(count: int) -> Ints:
    return until_step(0, count, -1 if count < 0 else 1)


@FUNCTIONS.define("untilStep", "int, int, int")
def until_step(start: int, stop: int, step: int) -> Ints:
    if step == 0:
        return Ints()
    reserve_items(max(0, -((start - stop) // step)))
    return Ints(range(start, stop, step))


@FUNCTIONS.define("seq", "...int")
def sequence(*numbers: int) -> str:
    """Like the shell's: `seq END`, `seq START END` or `seq START STEP END`."""
    if not 1 <= len(numbers) <= 3:
        return ""
    start, end = numbers[0] if len(numbers) > 1 else 1, numbers[-1]
    direction = -1 if end < start else 1
    step = numbers[1] if len(numbers) == 3 else direction
    return " ".join(map(str, until_step(start, wrap_int64(end + direction), step)))
