"""The verbs of Go's `fmt` for strings, booleans and numbers."""

from __future__ import annotations

import math
from typing import Any

from pykustomize.go.template.budget import reserve_text
from pykustomize.go.template.formatting import quote_text
from pykustomize.go.template.values import is_stray_byte, kind_of, to_bytes
from pykustomize.yaml import format_float

_BASES = {"v": "d", "d": "d", "b": "b", "o": "o", "O": "o", "x": "x", "X": "X"}


class Directive:
    """A `%` with its flags, width, precision and verb."""

    __slots__ = ("complaining", "flags", "precision", "verb", "width")

    def __init__(self, flags: str, width: int = 0, precision: int | None = None) -> None:
        self.flags = flags
        self.width = width
        self.precision = precision
        self.verb = "v"
        self.complaining = False
        """Within `%!d(...)`, values print as with `%v` but the flags keep their usual meaning."""

    def as_verb(self, verb: str) -> Directive:
        other = Directive(self.flags, self.width, self.precision)
        other.verb = verb
        return other

    def has(self, flag: str) -> bool:
        """`%+v` and `%#v` are formats of their own, in which the sign is not a flag."""
        return flag in self.flags and (flag not in "+#" or self.verb != "v" or self.complaining)

    def go_syntax(self) -> bool:
        return self.verb == "v" and "#" in self.flags and not self.complaining

    def pads_with_zeros(self) -> bool:
        return "0" in self.flags and "-" not in self.flags

    def pad(self, text: str, zeros: bool = True) -> str:
        if "-" in self.flags:
            return text.ljust(self.width)
        return text.rjust(self.width, "0" if zeros and "0" in self.flags else " ")

    def sign(self, negative: bool) -> str:
        return "-" if negative else "+" if self.has("+") else " " if self.has(" ") else ""


def format_scalar(value: Any, directive: Directive) -> str | None:
    """Return None if the verb does not apply to the value's type."""
    if isinstance(value, str):
        return _format_string(value, directive)
    if isinstance(value, bool):
        return directive.pad(str(value).lower()) if directive.verb in "tv" else None
    if isinstance(value, int):
        return _format_integer(value, directive)
    if directive.verb not in "vbgGxXfFeE":
        return None
    if isinstance(value, float):
        return _format_float(value, directive, always_signed=False)
    real = _format_float(value.real, directive, always_signed=False)
    return f"({real}{_format_float(value.imag, directive, always_signed=True)}i)"


def _format_string(text: str, directive: Directive) -> str | None:
    verb = "q" if directive.go_syntax() else directive.verb
    if verb in "xX":
        return directive.pad(_hexadecimal(to_bytes(text)[: directive.precision], directive))
    text = text[: directive.precision]
    if verb in "sv":
        return directive.pad(text)
    if verb != "q":
        return None
    if directive.has("#") and all(map(_fits_backquotes, set(text))):
        return directive.pad(f"`{text}`")
    return directive.pad(quote_text(text, ascii_only=directive.has("+")))


def _fits_backquotes(character: str) -> bool:
    if character < " ":
        return character == "\t"
    return character not in "`\x7f\ufeff" and not is_stray_byte(character)


def _hexadecimal(data: bytes, directive: Directive) -> str:
    prefix = "0x" if directive.has("#") and data else ""
    reserve_text(2 * len(data))
    digits = data.hex(" ").replace(" ", " " + prefix) if directive.has(" ") else data.hex()
    return (prefix + digits).upper() if directive.verb == "X" else prefix + digits


def _format_integer(number: int, directive: Directive) -> str | None:
    verb, precision = directive.verb, directive.precision
    if verb in "cqU":
        return _format_character(number % 2**64, directive)
    if verb not in _BASES:
        return None
    alternate = directive.has("#")
    if directive.go_syntax() and kind_of(number).startswith("uint"):
        verb, alternate = "x", True
    if precision == 0 and number == 0:
        return " " * directive.width
    sign = directive.sign(number < 0)
    if precision is None:
        precision = directive.width - len(sign) if directive.pads_with_zeros() else 0
    digits = format(abs(number), _BASES[verb]).rjust(precision, "0")
    if alternate and verb in "bxX":
        digits = f"0{verb}{digits}"
    elif alternate and verb in "oO" and digits[0] != "0":
        digits = "0" + digits
    return directive.pad(sign + ("0o" if verb == "O" else "") + digits, zeros=False)


def _format_character(code: int, directive: Directive) -> str:
    valid = code < 0xD800 or 0xDFFF < code <= 0x10FFFF
    character = chr(code) if valid else "\ufffd"
    if directive.verb == "c":
        return directive.pad(character)
    if directive.verb == "q":
        return directive.pad(quote_text(character, "'", ascii_only=directive.has("+")))
    text = "U+" + f"{code:04X}".rjust(directive.precision or 0, "0")
    if directive.has("#") and valid and character.isprintable():
        text += f" '{character}'"
    return directive.pad(text, zeros=False)


def _format_float(number: float, directive: Directive, always_signed: bool) -> str:
    negative = math.copysign(1, number) < 0 and not math.isnan(number)
    sign = "+" if always_signed and not negative else directive.sign(negative)
    if math.isnan(number):
        return directive.pad(sign + "NaN", zeros=False)
    if math.isinf(number):
        return directive.pad((sign or "+") + "Inf", zeros=False)
    digits = _float_digits(abs(number), directive.verb.lower(), directive.precision)
    if directive.has("#") and directive.verb != "b":
        digits = _keep_point(digits, directive)
    if directive.verb.isupper():
        digits = digits.upper()
    if directive.pads_with_zeros():
        return sign + digits.rjust(directive.width - len(sign), "0")
    return directive.pad(sign + digits)


def _float_digits(number: float, verb: str, precision: int | None) -> str:
    if verb == "x":
        return _hexadecimal_float(number, precision)
    if verb == "b":
        exponent = max(math.frexp(number)[1] - 53, -1074) if number else -1074
        return f"{int(math.ldexp(number, -exponent))}p{exponent:+d}"
    if verb in "ef":
        return f"{number:.{6 if precision is None else precision}{verb}}"
    return format_float(number) if precision is None else f"{number:.{precision}g}"


def _hexadecimal_float(number: float, precision: int | None) -> str:
    fraction, exponent = math.frexp(number)
    places = 13 if precision is None else min(precision, 13)
    digits = f"{round(math.ldexp(fraction, 4 * places + 1)):0{places + 1}x}"
    if digits[0] == "2":
        digits, exponent = "1" + digits[1:], exponent + 1
    tail = digits[1:].rstrip("0") if precision is None else digits[1:].ljust(precision, "0")
    return f"0x{digits[0]}{'.' if tail else ''}{tail}p{exponent - 1 if number else 0:+03d}"


def _keep_point(digits: str, directive: Directive) -> str:
    """The flag `#` always prints a point, and with `%g` and `%x` the trailing zeros too."""
    mantissa, mark, exponent = digits.partition("p" if directive.verb in "xX" else "e")
    wanted = 0
    if directive.verb in "vgGx":
        wanted = 6 if directive.precision is None else directive.precision
    significant = len(mantissa.replace(".", "").lstrip("0")) + (mantissa == "0")
    point = "" if "." in mantissa else "."
    return mantissa + point + "0" * (wanted - significant) + mark + exponent
