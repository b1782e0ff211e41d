"""Numbers as Go reads and prints them."""

from __future__ import annotations

import math
import re

from pykustomize.errors import InputError

INT64_MIN = -(2**63)
INT64_MAX = 2**63 - 1
UINT64_MAX = 2**64 - 1

_NUMBER_CHARACTERS = "0123456789abcdefABCDEFxXoO+-._"
_PREFIXED_INTEGER = r"([-+]?)0(?:[xX]([0-9a-fA-F]+)|[oO]?([0-7]+)|[bB]([01]+))"
# Each underscore must stand between two digits.
_DOT_FLOAT = r"(?!.*(?:[^0-9]_|_(?![0-9])))\.[0-9_]+(?:[eE][-+]?[0-9_]+)?"


def wrap_int64(number: int) -> int:
    """Overflow as Go's integers do."""
    return (number - INT64_MIN) % 2**64 + INT64_MIN


def parse_number(text: str) -> int | float | None:
    """Return the finite number that go-yaml takes a plain scalar for, if any."""
    if text.strip(_NUMBER_CHARACTERS):
        return None
    digits = text.replace("_", "")
    if text[0] == "." and digits != text and not re.fullmatch(_DOT_FLOAT, text):
        return None
    integer = _parse_integer(digits)
    if integer is not None and INT64_MIN <= integer <= UINT64_MAX:
        is_too_big_for_a_sign = integer > INT64_MAX and digits[0] == "+"
        if not is_too_big_for_a_sign:
            return integer
    try:
        number = float(digits)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _parse_integer(text: str) -> int | None:
    unsigned = text[1:] if text[0] in "+-" else text
    if unsigned[:1] != "0" or unsigned == "0":
        return int(text) if unsigned.isdigit() and len(unsigned) <= 20 else None
    match = None if "." in text else re.fullmatch(_PREFIXED_INTEGER, text)
    if match is None:
        return None
    sign, hexadecimal, octal, binary = match.groups()
    return int(sign + (hexadecimal or octal or binary), 16 if hexadecimal else 8 if octal else 2)


def _shortest_digits(shortest: str) -> tuple[str, str, int]:
    """Split a finite, non-zero float's text into sign, digits, and the first digit's exponent."""
    mantissa, _, exponent = shortest.partition("e")
    whole, _, fraction = mantissa.lstrip("-").partition(".")
    digits = (whole + fraction).lstrip("0")
    power = int(exponent or 0) + len(digits) - len(fraction) - 1
    return "-" if shortest[0] == "-" else "", digits.rstrip("0"), power


def _positional(digits: str, power: int) -> str:
    if power < 0:
        return "0." + "0" * (-power - 1) + digits
    whole, fraction = digits[: power + 1].ljust(power + 1, "0"), digits[power + 1 :]
    return f"{whole}.{fraction}" if fraction else whole


def format_float(number: float) -> str:
    """Go's `strconv.FormatFloat(number, 'g', -1, 64)`."""
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "+Inf" if number > 0 else "-Inf"
    if number.is_integer() and abs(number) < 1e6:
        return f"{number:.0f}"
    sign, digits, power = _shortest_digits(float.__repr__(number))
    if -4 <= power < 6:
        return sign + _positional(digits, power)
    return f"{sign}{_positional(digits, 0)}e{power:+03d}"


def format_yaml_float(number: float) -> str:
    text = format_float(number)
    return {"+Inf": ".inf", "-Inf": "-.inf", "NaN": ".nan"}.get(text, text)


def round_to_float32(number: float) -> float:
    """Return the float with the fewest digits that is the same float32 as `number`."""
    from array import array

    single = array("f", [number])
    candidates = (float(f"{single[0]:.{precision}e}") for precision in range(9))
    return next((short for short in candidates if array("f", [short]) == single), number)


def format_json_float(number: float) -> str:
    """A float64 as Go's encoding/json prints it."""
    if not math.isfinite(number):
        raise InputError("JSON has no infinity and no NaN; if this is text, put it in quotes")
    if number.is_integer() and abs(number) < 1e15:
        return f"{number:.0f}"
    sign, digits, power = _shortest_digits(float.__repr__(number))
    if -6 <= power < 21:
        return sign + _positional(digits, power)
    return f"{sign}{_positional(digits, 0)}e{power:+d}"


def through_json(number: float) -> int | float:
    """Return what go-yaml reads when it is given a float in JSON: a whole one is an integer."""
    text = format_json_float(number)
    if text.lstrip("-").isdigit() and INT64_MIN <= int(text) <= UINT64_MAX:
        return int(text)
    return number
