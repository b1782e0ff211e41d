"""The operators and functions of CEL and of its usual extensions."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Sized
from datetime import datetime
from fractions import Fraction
from ipaddress import IPv4Address, IPv4Interface, IPv6Address, IPv6Interface
from itertools import pairwise, product
from typing import Any
from urllib.parse import SplitResult

from pykustomize.cluster.cel import kubernetes
from pykustomize.cluster.cel.values import (
    Duration,
    Optional,
    RuleError,
    Timestamp,
    Type,
    Unordered,
    UnsupportedError,
    equal,
    holds,
    valid,
)
from pykustomize.go import durations
from pykustomize.go.re2 import Regex, compile_regex
from pykustomize.go.steps import spend

TYPE_NAMES = {
    bool: "bool",
    int: "int",
    float: "double",
    str: "string",
    bytes: "bytes",
    list: "list",
    Unordered: "list",
    dict: "map",
    type(None): "null_type",
    Type: "type",
    Optional: "optional_type",
    Duration: "duration",
    Timestamp: "timestamp",
    Fraction: "quantity",
    SplitResult: "url",
    IPv4Address: "ip",
    IPv6Address: "ip",
    IPv4Interface: "cidr",
    IPv6Interface: "cidr",
}
_CHARACTERS_PER_STEP = 50


def call(name: str, arguments: list[Any]) -> Any:
    """A method's target is its first argument."""
    types = [TYPE_NAMES[type(each)] for each in arguments]
    function = _OVERLOADS.get((name, *types))
    if function is None:
        raise UnsupportedError
    if name != "size":
        spend(sum(map(_weight, arguments)))
    try:
        result = function(*arguments)
    except (ValueError, ZeroDivisionError, IndexError):
        raise RuleError from None
    except (TypeError, OverflowError):
        raise UnsupportedError from None
    # For an int this is an overflow, but not for a uint, and we cannot tell the two apart.
    if type(result) is int and not -(2**63) <= result < 2**63:
        raise UnsupportedError
    return result


def _weight(value: Any) -> int:
    if isinstance(value, str | bytes):
        return len(value) // _CHARACTERS_PER_STEP
    return len(value) if isinstance(value, Sized) else 0


def _quotient(left: int, right: int) -> int:
    return int(Fraction(left, right))


def _joined_lists(left: list[Any], right: list[Any]) -> list[Any]:
    # The server merges such lists, by keys that we do not keep.
    if isinstance(left, Unordered):
        raise UnsupportedError
    return left + right


def _index(items: list[Any], wanted: Any, choose: Callable[..., int]) -> int:
    return choose((index for index, item in enumerate(items) if equal(item, wanted)), default=-1)


def _holds_all(items: list[Any], others: list[Any]) -> bool:
    return all(holds(items, each) for each in others)


def _part(whole: Any, start: int, end: int | None = None) -> Any:
    end = len(whole) if end is None else end
    return valid(whole[start:end], 0 <= start <= end <= len(whole))


def _split(text: str, separator: str, most: int = -1) -> list[str]:
    if not separator and most < 0:
        return list(text)
    if not separator:
        raise UnsupportedError
    return text.split(separator, max(most - 1, -1)) if most else []


def _replace(text: str, old: str, new: str, most: int = -1) -> str:
    spend(text.count(old) * len(new) // _CHARACTERS_PER_STEP)
    return text.replace(old, new, most)


def _join(texts: list[str], separator: str = "") -> str:
    spend(sum(len(text) + len(separator) for text in texts) // _CHARACTERS_PER_STEP)
    return separator.join(texts)


def _regex(pattern: str) -> Regex:
    try:
        return compile_regex(pattern)
    except ValueError:
        raise UnsupportedError from None


def _find_all(text: str, pattern: str, most: int = -1) -> list[str]:
    found = [match[0] for match in _regex(pattern).matches(text)]
    return found if most < 0 else found[:most]


def _duration(text: str) -> Duration:
    return Duration(valid(durations.read_duration(text)))


def _timestamp(text: str) -> Timestamp:
    shape = r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[+-]\d\d:\d\d)"
    time, fraction, zone = valid(re.fullmatch(shape, text)).groups("")
    seconds = int(datetime.fromisoformat(time + zone).timestamp())
    return Timestamp(seconds * durations.SECOND + int(fraction[:9].ljust(9, "0")))


_NUMBER = "int|double"
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ORDERED = [f"{_NUMBER} {_NUMBER}"]
_ORDERED += [f"{each} {each}" for each in ("string", "bytes", "bool", "duration", "timestamp")]

# Each key is a name and the types of the arguments. `a|b` is either type, and `*` is any.
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "== * *": equal,
    "!= * *": lambda left, right: not equal(left, right),
    **{f"{sign} {pair}": test for sign, test in _ORDERS.items() for pair in _ORDERED},
    "! bool": operator.not_,
    "in * list": lambda item, items: holds(items, item),
    "in string|int|bool map": lambda key, mapping: key in mapping,
    "size string|bytes|list|map": len,
    "dyn *": lambda value: value,
    "type bool|int|double|string|bytes|list|null_type": lambda each: Type(TYPE_NAMES[type(each)]),
    # Numbers
    f"- {_NUMBER}": operator.neg,
    f"+ {_NUMBER} {_NUMBER}": operator.add,
    f"- {_NUMBER} {_NUMBER}": operator.sub,
    f"* {_NUMBER} {_NUMBER}": operator.mul,
    "/ int int": _quotient,
    "/ double double": lambda left, right: left / right if right else left * float("inf"),
    "% int int": lambda left, right: left - right * _quotient(left, right),
    f"int|uint {_NUMBER}": int,
    "int|uint string": lambda text: int(valid(text, re.fullmatch("[+-]?[0-9]+", text))),
    f"double {_NUMBER}": float,
    "double string": lambda text: float(valid(text, text == text.strip())),
    # Text
    "+ string string": operator.add,
    "+ bytes bytes": operator.add,
    "string string|int|ip|cidr": str,
    "string bool": lambda value: str(value).lower(),
    "string bytes": bytes.decode,
    "bytes string": str.encode,
    "contains string string": operator.contains,
    "startsWith string string": str.startswith,
    "endsWith string string": str.endswith,
    "indexOf string string": str.find,
    "lastIndexOf string string": str.rfind,
    "charAt string int": lambda text, index: _part(text, index)[:1],
    "substring string int": _part,
    "substring string int int": _part,
    "lowerAscii string": lambda text: text.encode().lower().decode(),
    "upperAscii string": lambda text: text.encode().upper().decode(),
    "trim string": str.strip,
    "split string string": _split,
    "split string string int": _split,
    "replace string string string": _replace,
    "replace string string string int": _replace,
    "join list": _join,
    "join list string": _join,
    "matches string string": lambda text, pattern: _regex(pattern).search(text) is not None,
    "find string string": lambda text, pattern: (_regex(pattern).search(text) or [""])[0],
    "findAll string string": _find_all,
    "findAll string string int": _find_all,
    # Lists and sets
    "+ list list": _joined_lists,
    "indexOf list *": lambda items, item: _index(items, item, min),
    "lastIndexOf list *": lambda items, item: _index(items, item, max),
    "isSorted list": lambda items: all(left <= right for left, right in pairwise(items)),
    "sum list": sum,
    "min list": min,
    "max list": max,
    "sets.contains list list": _holds_all,
    "sets.intersects list list": lambda items, others: any(holds(items, each) for each in others),
    "sets.equivalent list list": lambda a, b: _holds_all(a, b) and _holds_all(b, a),
    # Optional values
    "optional.of *": lambda value: Optional([value]),
    "optional.none": Optional,
    "hasValue optional_type": bool,
    "value optional_type": lambda optional: optional[0],
    # Times
    "duration string": _duration,
    "timestamp string": _timestamp,
    "duration duration": lambda span: span,
    "timestamp timestamp": lambda time: time,
    "+ duration duration": lambda left, right: Duration(left[0] + right[0]),
    "+ timestamp duration": lambda left, right: Timestamp(left[0] + right[0]),
    "+ duration timestamp": lambda left, right: Timestamp(left[0] + right[0]),
    "- duration duration": lambda left, right: Duration(left[0] - right[0]),
    "- timestamp timestamp": lambda left, right: Duration(left[0] - right[0]),
    "- timestamp duration": lambda left, right: Timestamp(left[0] - right[0]),
    "getHours duration": lambda span: _quotient(span.nanoseconds, durations.HOUR),
    "getMinutes duration": lambda span: _quotient(span.nanoseconds, durations.MINUTE),
    "getSeconds duration": lambda span: _quotient(span.nanoseconds, durations.SECOND),
    **kubernetes.FUNCTIONS,
}


def _signatures(key: str) -> product[tuple[str, ...]]:
    name, *types = key.split()
    choices = (set(TYPE_NAMES.values()) if each == "*" else each.split("|") for each in types)
    return product(name.split("|"), *choices)


_OVERLOADS = {each: function for key, function in _FUNCTIONS.items() for each in _signatures(key)}
