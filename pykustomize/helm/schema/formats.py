"""The values of `format` that Helm's library knows. Any other is taken to allow everything."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from pykustomize.go.template import EvaluationError

_POINTER = "(?:/(?:[^/~]|~[01])*)*"
_DURATION = r"P(?:\d+W|(?=.)(?:\d+Y)?(?:\d+M)?(?:\d+D)?(?:T(?=.)(?:\d+H)?(?:\d+M)?(?:\d+S)?)?)"
_NUMBER = r"(?:0|[1-9]\d*)"
_PRERELEASE = r"(?!0\d+(?:[.+]|\Z))[0-9A-Za-z-]+"
_BUILD = "[0-9A-Za-z-]+"
_SEMVER = (
    rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}"
    rf"(?:-{_PRERELEASE}(?:\.{_PRERELEASE})*)?(?:\+{_BUILD}(?:\.{_BUILD})*)?"
)
_MAILBOX_WORD = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
_MAILBOX = rf'"[^"\\]*"|(?:{_MAILBOX_WORD}(?:\.{_MAILBOX_WORD})*)?'


def _match(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text, re.ASCII)


def _is_date(text: str) -> bool:
    from datetime import date

    match = _match(r"(\d{4})-(\d\d)-(\d\d)", text)
    # Go has a year 0, which is a leap year.
    return bool(match and _succeeds(date, int(match[1]) or 2000, int(match[2]), int(match[3])))


def _is_time(text: str) -> bool:
    hour, minute = "([01][0-9]|2[0-3])", "([0-5][0-9])"
    match = _match(rf"{hour}:{minute}:([0-5]\d|60)(?:\.\d+)?(?:[zZ]|([+-]){hour}:{minute})", text)
    if match is None or match[3] != "60":
        return match is not None
    offset = int(match[5] or 0) * 60 + int(match[6] or 0)
    minutes = int(match[1]) * 60 + int(match[2]) + (offset if match[4] == "-" else -offset)
    # A leap second comes only at the end of a day in UTC.
    return minutes in (-1, 24 * 60 - 1)


def _is_date_time(text: str) -> bool:
    return text[10:11] in ("t", "T") and _is_date(text[:10]) and _is_time(text[11:])


def _is_period(text: str) -> bool:
    start, _, end = text.partition("/")
    if _match(_DURATION, start):
        return _is_date_time(end)
    return _is_date_time(start) and bool(_match(_DURATION, end) or _is_date_time(end))


def _is_ipv4(text: str) -> bool:
    from ipaddress import IPv4Address

    return _succeeds(IPv4Address, text)


def _is_ipv6(text: str) -> bool:
    from ipaddress import IPv6Address

    return "%" not in text and _succeeds(IPv6Address, text)


def _is_hostname(text: str) -> bool:
    name = text.removesuffix(".")
    label = "(?!-)[A-Za-z0-9-]{1,63}(?<!-)"
    return len(name) <= 253 and all(_match(label, part) for part in name.split("."))


def _is_email(text: str) -> bool:
    mailbox, at, domain = text.rpartition("@")
    if not at or len(text) > 254 or len(mailbox) > 64 or not _match(_MAILBOX, mailbox):
        return False
    if domain.startswith("[") and domain.endswith("]"):
        return _is_ipv6(domain[6:-1]) if domain.startswith("[IPv6:") else _is_ipv4(domain[1:-1])
    return _is_hostname(domain)


def _parse_url(text: str) -> dict[str, Any] | None:
    from pykustomize.go.template.functions.urls import url_parse

    try:
        parts = url_parse(text)
    except EvaluationError:
        return None
    bracketed = parts["host"].startswith("[") and _is_ipv6(parts["hostname"])
    return parts if bracketed or ":" not in parts["hostname"] else None


def _is_uri(text: str) -> bool:
    parts = _parse_url(text)
    return parts is not None and parts["scheme"] != ""


def is_uri_reference(text: str) -> bool:
    return "\\" not in text and _parse_url(text) is not None


def _is_uri_template(text: str) -> bool:
    parts = _parse_url(text)
    return parts is not None and bool(_match(r"(?:[^{}]|\{[^{}/]*\})*", parts["path"]))


def _is_regex(text: str) -> bool:
    from pykustomize.go.re2 import compile_regex

    return _succeeds(compile_regex, text)


def _succeeds(parse: Callable[..., object], *arguments: object) -> bool:
    try:
        parse(*arguments)
    except ValueError:
        return False
    return True


FORMATS: dict[str, Callable[[str], object]] = {
    "date": _is_date,
    "date-time": _is_date_time,
    "duration": lambda text: _match(_DURATION, text),
    "email": _is_email,
    "hostname": _is_hostname,
    "ipv4": _is_ipv4,
    "ipv6": _is_ipv6,
    "iri": _is_uri,
    "iri-reference": is_uri_reference,
    "json-pointer": lambda text: _match(_POINTER, text),
    "period": _is_period,
    "regex": _is_regex,
    "relative-json-pointer": lambda text: _match(f"{_NUMBER}(?:#|{_POINTER})", text),
    "semver": lambda text: _match(_SEMVER, text),
    "time": _is_time,
    "uri": _is_uri,
    "uri-reference": is_uri_reference,
    "uri-template": _is_uri_template,
    "uuid": lambda text: _match("(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", text),
}
