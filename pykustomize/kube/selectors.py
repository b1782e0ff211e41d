"""Kubernetes' label selectors, which kustomize uses for annotations too."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from pykustomize.errors import InputError
from pykustomize.kube.nodes import parse_int64

_Test = Callable[[Mapping[str, str]], bool]

_END = ""
_SYMBOLS = frozenset((_END, "==", "!=", *"=!(),<>"))
_TOKEN = r"[=!]=|[=!(),<>]|[^=!(),<> \t\r\n]+"
_NAME = r"[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
_NAME_RULE = "at most 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end"
_DOMAIN_PART = r"[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_DOMAIN_LENGTH = 253


class _OneOf:
    def __init__(self, key: str, values: set[str]) -> None:
        self.key = key
        self.values = values

    def __call__(self, labels: Mapping[str, str]) -> bool:
        return labels.get(self.key) in self.values


class LabelSelector:
    def __init__(self, requirements: list[_Test]) -> None:
        self._requirements = requirements
        self.required = [(r.key, r.values) for r in requirements if isinstance(r, _OneOf)]
        """Each key that must have one of some values, which an index can look up."""

    def __call__(self, labels: Mapping[str, str]) -> bool:
        return all(holds(labels) for holds in self._requirements)


@lru_cache(maxsize=256)
def parse_label_selector(text: str) -> LabelSelector:
    """selector = [requirement {"," requirement}]"""
    tokens = _Tokens(text)
    if tokens.peek() == _END:
        return LabelSelector([])
    requirements = [_parse_requirement(tokens)]
    while tokens.skip(","):
        requirements.append(_parse_requirement(tokens))
    if tokens.peek() != _END:
        raise tokens.expected("`,` or the end")
    return LabelSelector(requirements)


class _Tokens:
    __slots__ = ("_remaining", "_text")

    def __init__(self, text: str) -> None:
        self._text = text
        self._remaining: list[str] = [_END, *reversed(re.findall(_TOKEN, text))]

    def peek(self) -> str:
        return self._remaining[-1]

    def skip(self, *choices: str) -> str | None:
        return self._remaining.pop() if self.peek() in choices else None

    def word(self) -> str:
        """Take the next token if it is a word; a missing word is the empty one."""
        return "" if self.peek() in _SYMBOLS else self._remaining.pop()

    def expected(self, what: str) -> InputError:
        found = repr(self.peek()) if self.peek() != _END else "the end"
        return self.error(f"expected {what}, found {found}")

    def error(self, problem: str) -> InputError:
        return InputError(f"invalid selector {self._text!r}: {problem}")


def _parse_requirement(tokens: _Tokens) -> _Test:
    """requirement = ["!"] key | key ("=" | "==" | "!=" | "<" | ">") value | key set"""
    negated = tokens.skip("!")
    key = _parse_key(tokens)
    if negated:
        return lambda labels: key not in labels
    if tokens.peek() in (_END, ","):
        return lambda labels: key in labels
    operator = tokens.skip("=", "==", "!=", "in", "notin", "<", ">")
    if operator is None:
        raise tokens.expected(f"=, !=, in, notin, < or > after {key!r}")
    if operator in ("<", ">"):
        return _parse_comparison(tokens, key, 1 if operator == ">" else -1)
    values = _parse_set(tokens) if operator in ("in", "notin") else {_parse_value(tokens)}
    if operator in ("!=", "notin"):
        return lambda labels: labels.get(key) not in values
    return _OneOf(key, values)


def _parse_comparison(tokens: _Tokens, key: str, sign: int) -> _Test:
    bound = parse_int64(_parse_value(tokens))
    if bound is None:
        raise tokens.error("`<` and `>` need an integer")

    def holds(labels: Mapping[str, str]) -> bool:
        number = parse_int64(labels.get(key, ""))
        return number is not None and (number - bound) * sign > 0

    return holds


def _parse_set(tokens: _Tokens) -> set[str]:
    """set = ("in" | "notin") "(" value {"," value} ")" """
    if not tokens.skip("("):
        raise tokens.expected("`(`")
    values = [_parse_value(tokens)]
    commas = 0
    while tokens.skip(","):
        values.append(_parse_value(tokens))
        commas = 0 if values[-1] else commas + 1
    # Kubernetes reads commas in pairs, and wants a value or a comma after each pair.
    if commas and commas % 2 == 0:
        raise tokens.expected("a value")
    if not tokens.skip(")"):
        raise tokens.expected("`,` or `)`")
    return set(values)


def _parse_key(tokens: _Tokens) -> str:
    """key = [domain "/"] name"""
    key = tokens.word()
    if not key:
        raise tokens.expected("a key")
    domain, slash, name = key.rpartition("/")
    if not re.fullmatch(_NAME, name):
        raise tokens.error(f"the name in the key {key!r} must be {_NAME_RULE}")
    if slash and (
        len(domain) > _DOMAIN_LENGTH
        or not all(re.fullmatch(_DOMAIN_PART, part) for part in domain.split("."))
    ):
        raise tokens.error(f"the prefix of the key {key!r} must be a lower-case domain name")
    return key


def _parse_value(tokens: _Tokens) -> str:
    """value = [name]"""
    value = tokens.word()
    if value and not re.fullmatch(_NAME, value):
        raise tokens.error(f"the value {value!r} must be {_NAME_RULE}")
    return value
