"""The operators and functions of CEL, and those that Kubernetes adds."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Sized
from datetime import datetime
from fractions import Fraction
from ipaddress import IPv4Address, IPv4Interface, IPv6Address, IPv6Interface, ip_address
from ipaddress import ip_interface as read_interface
from itertools import pairwise, product
from typing import Any
from urllib.parse import SplitResult, parse_qs, urlsplit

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
)
from pykustomize.cluster.quantities import read_quantity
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
    # That is an overflow, unless it is a uint.
    if type(result) is int and not -(2**63) <= result < 2**63:
        raise UnsupportedError
    return result


def _weight(value: Any) -> int:
    if isinstance(value, str | bytes):
        return len(value) // _CHARACTERS_PER_STEP
    return len(value) if isinstance(value, Sized) else 0


def _valid(value: Any, is_valid: object = True) -> Any:
    if value is None or not is_valid:
        raise ValueError
    return value


def _accepts(read: Callable[[str], object]) -> Callable[[str], bool]:
    def accepts(text: str) -> bool:
        try:
            read(text)
        except ValueError:
            return False
        return True

    return accepts


def _quotient(left: int, right: int) -> int:
    return int(Fraction(left, right))


def _compare(left: Any, right: Any) -> int:
    return int(left > right) - int(left < right)


def _joined_lists(left: list[Any], right: list[Any]) -> list[Any]:
    # The server merges such lists, by keys that we do not keep.
    if isinstance(left, Unordered):
        raise UnsupportedError
    return left + right


def _index(items: list[Any], wanted: Any, choose: Callable[..., int]) -> int:
    return choose((index for index, item in enumerate(items) if equal(item, wanted)), default=-1)


def _part(whole: Any, start: int, end: int | None = None) -> Any:
    end = len(whole) if end is None else end
    return _valid(whole[start:end], 0 <= start <= end <= len(whole))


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
    return Duration(_valid(durations.read_duration(text)))


def _timestamp(text: str) -> Timestamp:
    shape = r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[+-]\d\d:\d\d)"
    time, fraction, zone = _valid(re.fullmatch(shape, text)).groups("")
    seconds = int(datetime.fromisoformat(time + zone).timestamp())
    return Timestamp(seconds * durations.SECOND + int(fraction[:9].ljust(9, "0")))


def _quantity(text: str) -> Any:
    return _valid(read_quantity(text), text == text.strip())


def _ip(text: str) -> Any:
    address = ip_address(text)
    return _valid(address, "%" not in text and not getattr(address, "ipv4_mapped", None))


def _cidr(text: str) -> Any:
    address, _, bits = text.partition("/")
    return _valid(read_interface(f"{_ip(address)}/{bits}"), re.fullmatch(r"0|[1-9]\d*", bits))


def _contains_cidr(outer: Any, inner: Any) -> bool:
    return outer.version == inner.version and bool(inner.network.subnet_of(outer.network))


def read_url(text: str) -> SplitResult:
    """As Go reads the target of a request: a whole URL, or a path that starts with a slash."""
    url = urlsplit(text)
    has_stray_percent = re.search("%(?![0-9A-Fa-f]{2})", url.netloc + url.path)
    has_good_host = re.fullmatch(r"(\[.*\]|[^\[ \\^`{|}]*?)(:\d*|(?<!:))", _host(url))
    has_good_port = re.fullmatch(r"[^:]*|.*\]|.*:\d*", _host(url))
    is_readable = has_good_host and has_good_port and not has_stray_percent
    starts_well = (url.scheme and text[0] != " ") or text.startswith("/") or text == "*"
    return _valid(url, starts_well and is_readable and not re.search(r"[\0-\x1f\x7f]", text))  # type: ignore[no-any-return]


def _host(url: SplitResult) -> str:
    return url.netloc.rpartition("@")[2]


def _host_and_port(url: SplitResult) -> tuple[str, str]:
    host, port = _valid(re.fullmatch(r"\[?(.*?)\]?(?::(\d*))?", _host(url))).groups("")
    return host, port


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
    "int|uint string": lambda text: int(_valid(text, re.fullmatch("[+-]?[0-9]+", text))),
    f"double {_NUMBER}": float,
    "double string": lambda text: float(_valid(text, text == text.strip())),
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
    "sort list": sorted,
    "distinct list": lambda items: [x for i, x in enumerate(items) if not holds(items[:i], x)],
    "sets.contains list list": lambda items, others: all(holds(items, each) for each in others),
    "sets.intersects list list": lambda items, others: any(holds(items, each) for each in others),
    "sets.equivalent list list": lambda *both: all(
        holds(a, x) for a in both for b in both for x in b
    ),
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
    # Quantities
    "quantity string": _quantity,
    "isQuantity string": _accepts(_quantity),
    "add quantity quantity|int": operator.add,
    "sub quantity quantity|int": operator.sub,
    "sign quantity": lambda amount: _compare(amount, 0),
    "compareTo quantity quantity": _compare,
    "isLessThan quantity quantity": operator.lt,
    "isGreaterThan quantity quantity": operator.gt,
    "asInteger quantity": lambda amount: _valid(int(amount), amount.denominator == 1),
    "asApproximateFloat quantity": float,
    # Addresses
    "ip string": _ip,
    "isIP string": _accepts(_ip),
    "ip.isCanonical string": lambda text: str(_ip(text)) == text,
    "family ip": lambda address: address.version,
    "isLoopback ip": lambda address: address.is_loopback,
    "isUnspecified ip": lambda address: address.is_unspecified,
    "isLinkLocalUnicast ip": lambda address: address.is_link_local,
    "cidr string": _cidr,
    "isCIDR string": _accepts(_cidr),
    "ip cidr": lambda cidr: cidr.ip,
    "masked cidr": lambda cidr: _cidr(str(cidr.network)),
    "prefixLength cidr": lambda cidr: cidr.network.prefixlen,
    "containsIP cidr ip|string": lambda cidr, address: _ip(str(address)) in cidr.network,
    "containsCIDR cidr cidr|string": lambda cidr, other: _contains_cidr(cidr, _cidr(str(other))),
    "url string": read_url,
    "isURL string": _accepts(read_url),
    "getScheme url": lambda url: url.scheme,
    "getHost url": _host,
    "getHostname url": lambda url: _host_and_port(url)[0],
    "getPort url": lambda url: _host_and_port(url)[1],
    "getEscapedPath url": lambda url: url.path.replace(" ", "%20"),
    "getQuery url": lambda url: parse_qs(url.query, keep_blank_values=True),
}


def _signatures(key: str) -> product[tuple[str, ...]]:
    name, *types = key.split()
    choices = (set(TYPE_NAMES.values()) if each == "*" else each.split("|") for each in types)
    return product(name.split("|"), *choices)


_OVERLOADS = {each: function for key, function in _FUNCTIONS.items() for each in _signatures(key)}
