"""What a scalar means, which depends on the Go library that would have read it."""

from __future__ import annotations

import math
from typing import Any

from pykustomize.errors import InputError
from pykustomize.yaml import numbers
from pykustomize.yaml.scalars import EMPTY, Plain, Quoted, Spelled
from pykustomize.yaml.timestamps import parse_timestamp


def _in_three_cases(meanings: dict[str, Plain]) -> dict[str, Plain]:
    return {
        spelling: value
        for word, value in meanings.items()
        for spelling in (word, word.title(), word.upper())
    }


_WORDS = _in_three_cases({"": None, "~": None, "null": None, "true": True, "false": False})
_WORDS |= _in_three_cases({".inf": math.inf, "+.inf": math.inf, "-.inf": -math.inf})
_WORDS |= dict.fromkeys((".nan", ".NaN", ".NAN"), math.nan)
YAML_1_1_WORDS = _WORDS | _in_three_cases(
    {"y": True, "yes": True, "on": True, "n": False, "no": False, "off": False}
)
NUMBER_STARTS = frozenset("0123456789+-.")

_EMPTY_IN_FLOW = Spelled("", "")
"""The value in `{key: }`. It prints as "", but to a merge patch it equals EMPTY."""

_TAG_TYPES: dict[str, tuple[type, ...]] = {
    "!!null": (type(None),),
    "!!bool": (bool,),
    "!!int": (int,),
    "!!float": (int, float),
}


class Dialect:
    """Turns the text of scalars into values."""

    __slots__ = ()

    words: dict[str, Plain]
    quoted: type[str]
    go_yaml_version: int

    def plain(self, text: str) -> Any:
        """Return the value of an unquoted scalar."""
        if text in self.words or text[0] in NUMBER_STARTS:
            return self._finish(text, self._resolve(text))
        return text

    def plain_in_flow(self, text: str) -> Any:
        """Return the value of an unquoted scalar between brackets or braces."""
        return self.plain(text)

    def key(self, text: str) -> str:
        """Return the string that an unquoted key becomes."""
        if text in self.words or text[0] in NUMBER_STARTS:
            value = self._resolve(text)
            if value is None:
                raise InputError("a key is empty or null; put it in quotes")
            return self._finish_key(text, value)
        return text

    def tagged(self, tag: str, text: str) -> Any:
        """Return the value of a scalar with a tag. An unknown tag makes a string."""
        if tag == "!!binary":
            return self._finish(text, _decode_binary(text))
        if tag == "!!timestamp" and parse_timestamp(text):
            return self.plain(text)
        if tag == "!!timestamp" or tag in _TAG_TYPES:
            value = self._resolve(text)
            if type(value) not in _TAG_TYPES.get(tag, ()):
                raise InputError(f"the value does not fit its tag {tag}")
            return self._finish(text, float(value) if tag == "!!float" else value)
        return self.quoted(text)

    def _resolve(self, text: str) -> Any:
        if text in self.words:
            return self.words[text]
        number = numbers.parse_number(text) if text[0] in NUMBER_STARTS else None
        return text if number is None else number

    def _finish(self, text: str, value: Plain) -> Any:
        raise NotImplementedError

    def _finish_key(self, text: str, value: Plain) -> str:
        raise NotImplementedError


class _Kyaml(Dialect):
    """kyaml on go-yaml v3, which keeps the text of each scalar."""

    __slots__ = ()

    words = _WORDS
    quoted = Quoted
    go_yaml_version = 3

    def _finish(self, text: str, value: Plain) -> Any:
        if value is text:
            time = parse_timestamp(text)
            return text if time is None else Spelled(text, time)
        if text in ("true", "false", "null") or (type(value) is int and str(value) == text):
            return value
        return Spelled(text, value) if text or value is not None else EMPTY

    def _finish_key(self, text: str, value: Plain) -> str:
        if type(value) is float or parse_timestamp(text):
            raise InputError("a key reads as a fraction or a date; put it in quotes")
        return text


class _Reprinted(_Kyaml):
    """kustomize prints a resource and reads it again, which makes `[1:30]` and `{a: }` strings."""

    __slots__ = ()

    def plain_in_flow(self, text: str) -> Any:
        if not text:
            return _EMPTY_IN_FLOW
        return text if ":" in text else self.plain(text)


class _ThroughJson(Dialect):
    """sigs.k8s.io/yaml, which reads YAML 1.1 with go-yaml v2 and converts it to JSON."""

    __slots__ = ("_keeps_integers",)

    words = YAML_1_1_WORDS
    quoted = str
    go_yaml_version = 2

    def __init__(self, keeps_integers: bool) -> None:
        self._keeps_integers = keeps_integers

    def _finish(self, text: str, value: Plain) -> Any:
        if type(value) is float:
            number = numbers.through_json(value)
            return number if self._keeps_integers else value
        return float(value) if type(value) is int and not self._keeps_integers else value

    def _finish_key(self, text: str, value: Plain) -> str:
        if type(value) is float:
            return numbers.format_yaml_float(numbers.round_to_float32(value))
        return text if value is text else str(value).lower()


def _decode_binary(text: str) -> str:
    import binascii

    try:
        data = binascii.a2b_base64(text.replace("\n", "").replace("\r", ""), strict_mode=True)
    except ValueError:
        raise InputError("a !!binary value is not base64") from None
    return replace_invalid_bytes(data.decode("utf-8", "surrogateescape"))


def replace_invalid_bytes(text: str) -> str:
    """Put U+FFFD for each byte that is not UTF-8, as a trip through Go's JSON does."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return text.translate(dict.fromkeys(range(0xD800, 0xE000), 0xFFFD))
    return text


RESOURCE: Dialect = _Reprinted()
"""Resources and merge patches: `yes` is a string, and scalars keep their spelling."""

KYAML: Dialect = _Kyaml()
"""As RESOURCE, for what kustomize reads but never prints: `{key: }` has no value."""

VALUES: Dialect = _ThroughJson(keeps_integers=False)
"""Helm values: `yes` is true, and every number is a float."""

CONFIG: Dialect = _ThroughJson(keeps_integers=True)
"""Kustomization files, JSON patches and Chart.yaml: as VALUES, but whole numbers are ints."""
