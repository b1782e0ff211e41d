"""The functions that Kubernetes adds to CEL for quantities, addresses and URLs."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from ipaddress import ip_address, ip_interface
from typing import Any
from urllib.parse import SplitResult, parse_qs, urlsplit

from pykustomize.cluster.cel.values import valid
from pykustomize.cluster.quantities import read_quantity


def _accepts(read: Callable[[str], object]) -> Callable[[str], bool]:
    def accepts(text: str) -> bool:
        try:
            read(text)
        except ValueError:
            return False
        return True

    return accepts


def _compare(left: Any, right: Any) -> int:
    return int(left > right) - int(left < right)


def _quantity(text: str) -> Any:
    return valid(read_quantity(text), text == text.strip())


def _ip(text: str) -> Any:
    address = ip_address(text)
    return valid(address, "%" not in text and not getattr(address, "ipv4_mapped", None))


def _cidr(text: str) -> Any:
    address, _, bits = text.partition("/")
    return valid(ip_interface(f"{_ip(address)}/{bits}"), re.fullmatch(r"0|[1-9]\d*", bits))


def _contains_cidr(outer: Any, inner: Any) -> bool:
    return outer.version == inner.version and bool(inner.network.subnet_of(outer.network))


def _url(text: str) -> Any:
    """As Go reads the target of a request: a whole URL, or a path that starts with a slash."""
    url = urlsplit(text)
    starts_well = (url.scheme and text[0] != " ") or text.startswith("/") or text == "*"
    has_control = re.search(r"[\0-\x1f\x7f]", text)
    has_stray_percent = re.search("%(?![0-9A-Fa-f]{2})", url.netloc + url.path)
    has_good_host = not re.search(r"[ \\^`{|}]", _host(url))
    has_good_port = re.fullmatch(r"[^:]*|.*\]|.*:\d*", _host(url))
    is_readable = has_good_host and has_good_port and not (has_control or has_stray_percent)
    return valid(url, starts_well and is_readable)


def _host(url: SplitResult) -> str:
    return url.netloc.rpartition("@")[2]


def _host_and_port(url: SplitResult) -> tuple[str, str]:
    host, port = valid(re.fullmatch(r"\[?(.*?)\]?(?::(\d*))?", _host(url))).groups("")
    return host, port


FUNCTIONS: dict[str, Callable[..., Any]] = {
    # Quantities
    "quantity string": _quantity,
    "isQuantity string": _accepts(_quantity),
    "add quantity quantity|int": operator.add,
    "sub quantity quantity|int": operator.sub,
    "sign quantity": lambda amount: _compare(amount, 0),
    "compareTo quantity quantity": _compare,
    "isLessThan quantity quantity": operator.lt,
    "isGreaterThan quantity quantity": operator.gt,
    "asInteger quantity": lambda amount: valid(int(amount), amount.denominator == 1),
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
    "url string": _url,
    "isURL string": _accepts(_url),
    "getScheme url": lambda url: url.scheme,
    "getHost url": _host,
    "getHostname url": lambda url: _host_and_port(url)[0],
    "getPort url": lambda url: _host_and_port(url)[1],
    "getEscapedPath url": lambda url: url.path.replace(" ", "%20"),
    "getQuery url": lambda url: parse_qs(url.query, keep_blank_values=True),
}
