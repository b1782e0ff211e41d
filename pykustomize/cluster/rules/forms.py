"""The forms that a single value can be required to have."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from pykustomize.base.wording import few_of
from pykustomize.cluster.quantities import read_quantity


class Form(NamedTuple):
    fits: Callable[[Any], object]
    problem: str
    longest: int | None = None

    def problem_with(self, value: Any) -> str | None:
        if self.longest and len(value) > self.longest:
            return f"must have at most {self.longest} characters"
        return None if self.fits(value) else self.problem


def matching(pattern: str, problem: str, longest: int | None = None) -> Form:
    # Most patterns are never used in a run, so none is compiled ahead.
    compiled = cache(lambda: re.compile(pattern, re.ASCII | re.DOTALL))
    return Form(lambda text: compiled().fullmatch(text), problem, longest)


def among(names: str) -> Form:
    allowed = names.split()
    return Form(allowed.__contains__, f"must be one of {few_of(allowed, 8)}")


def between(least: int, most: int) -> Form:
    return Form(lambda number: least <= number <= most, f"must be from {least} to {most}")


def at_least(least: int) -> Form:
    return Form(lambda number: number >= least, f"must be at least {least}")


def either(first: Form, second: Form, problem: str = "") -> Form:
    def fits(value: Any) -> bool:
        return not (first.problem_with(value) and second.problem_with(value))

    return Form(fits, problem or first.problem)


def exactly(allowed: Any) -> Form:
    return Form(lambda value: value == allowed, f"must be {allowed}")


_LABEL = r"[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_DOMAIN = rf"{_LABEL}(\.{_LABEL})*"
_WORD = r"[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?"
_ENDS = "with a letter or digit at each end"

DNS_LABEL = matching(_LABEL, f"must be lower-case letters, digits and '-', {_ENDS}", 63)
DNS_LABEL_FROM_A_LETTER = matching(
    rf"(?=[a-z]){_LABEL}",
    "must be lower-case letters, digits and '-', start with a letter and not end in '-'",
    63,
)
DNS_NAME = matching(_DOMAIN, f"must be lower-case letters, digits, '-' and '.', {_ENDS}", 253)
HOST = matching(
    rf"(\*\.)?{_DOMAIN}", "must be a lower-case host name, which may start with '*.'", 253
)
PATH_SEGMENT = matching(r"(?!\.\.?$)[^/%]*", "must not be '.' or '..', or hold '/' or '%'")
LABEL_VALUE = matching(f"({_WORD})?", f"must be letters, digits, '-', '_' and '.', {_ENDS}", 63)
QUALIFIED_NAME = matching(
    rf"((?=[^/]{{1,253}}/){_DOMAIN}/)?{_WORD}",
    f"must be up to 63 letters, digits, '-', '_' and '.', {_ENDS}, after an optional `domain/`",
)
ANY_CASE_QUALIFIED_NAME = Form(
    lambda name: QUALIFIED_NAME.fits(name.lower()), QUALIFIED_NAME.problem
)
DATA_KEY = matching(
    r"(?!\.$|\.\.)[-.\w]+",
    "must be letters, digits, '-', '_' and '.', and not start with '..'",
    253,
)
DOMAIN_AND_PATH = matching(rf"{_DOMAIN}/[-\w/.~%!$&'()*+,;=:]+", "must be `domain/path`")
FILLED = Form(bool, "must not be empty")
NO_BACKSTEPS = Form(lambda path: ".." not in path.split("/"), "must not hold '..'")
RELATIVE_PATH = Form(
    lambda path: not path.startswith("/") and NO_BACKSTEPS.fits(path),
    "must be a relative path without '..'",
)
ABSOLUTE_PATH = matching("/.*", "must start with '/'")

NOT_NEGATIVE = at_least(0)
POSITIVE = at_least(1)
PORT = between(1, 65535)
PORT_OR_ZERO = either(PORT, exactly(0))
PORT_NAME = matching(
    rf"(?=.*[a-z])(?!.*--){_LABEL}",
    f"must be lower-case letters, digits and single '-', hold a letter, {_ENDS}",
    15,
)
PORT_OR_NAME = Form(
    lambda port: not (PORT if type(port) is int else PORT_NAME).problem_with(port),
    "must be a number from 1 to 65535 without quotes, or a port's name of up to 15 characters",
)
COUNT_OR_PERCENT = Form(
    lambda value: value >= 0 if type(value) is int else re.fullmatch("[0-9]+%", value),
    "must be a number from 0 without quotes, or a percentage such as 25%",
)
AT_MOST_ALL = Form(
    lambda value: not re.fullmatch(r"0*(?!100%)[1-9][0-9]{2,}%", str(value)),
    "must not be over 100%",
)
AMOUNT = Form(lambda value: (read_quantity(value) or 0) >= 0, "must not be negative")
POSITIVE_AMOUNT = Form(lambda value: (read_quantity(value) or 0) > 0, "must be over zero")


def read_address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    """The server lets a part of an IPv4 address start with zeros."""
    try:
        return None if "%" in text else ipaddress.ip_address(re.sub(r"\b0+(?=\d)", "", text))
    except ValueError:
        return None


def read_network(text: str) -> ipaddress.IPv4Network | ipaddress.IPv6Network | None:
    start, _, bits = text.partition("/")
    address = read_address(start)
    if address is None or not re.fullmatch("[0-9]{1,9}", bits) or int(bits) > address.max_prefixlen:
        return None
    return ipaddress.ip_network((address, int(bits)), strict=False)


IP_ADDRESS = Form(read_address, "must be an IP address")
CIDR = Form(read_network, "must be a range of addresses such as 10.0.0.0/8")


def service_name(minor: int) -> Form:
    return DNS_LABEL if minor >= 36 else DNS_LABEL_FROM_A_LETTER


def dns_name_after(change: Callable[[str], str]) -> Form:
    return DNS_NAME._replace(fits=lambda name: DNS_NAME.fits(change(name)))


NAME_PREFIX = dns_name_after(lambda name: re.sub(r"(?<=.)-\Z", "a", name))
