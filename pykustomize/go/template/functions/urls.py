"""Sprig's URL functions, after Go's net/url. No error quotes a URL: it may hold a password."""

from __future__ import annotations

import re
from typing import Any
from urllib.parse import quote, unquote

from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.signatures import FunctionTable
from pykustomize.go.template.values import to_bytes

FUNCTIONS = FunctionTable()

_PARTS = ("scheme", "userinfo", "host", "path", "query", "opaque", "fragment")
# What each part leaves unescaped, besides letters, digits and -_.~
_SAFE_IN_USER = "$&+,;="
_SAFE_IN_PATH = "$&+,/:;=@"
_SAFE_IN_FRAGMENT = "$&+,/:;=?@!()*"
_SAFE_IN_HOST = "!$&'()*+,;=:[]<>\""


@FUNCTIONS.define("getHostByName", "string")
def get_host_by_name(name: str) -> str:
    """A template does not reach the network. Helm too answers nothing unless it is told to."""
    return ""


@FUNCTIONS.define("urlParse", "string")
def url_parse(url: str) -> dict[str, Any]:
    """url = [scheme ":"] (opaque | ["//" [userinfo "@"] host] path) ["?" query] ["#" fragment]"""
    parts = dict.fromkeys((*_PARTS, "hostname"), "")
    rest, _, fragment = url.partition("#")
    if re.search(r"[\0-\x1f\x7f]", rest):
        raise _invalid("it holds a control character")
    if scheme := re.match(r"([A-Za-z][A-Za-z0-9+.-]*):", rest):
        parts["scheme"], rest = scheme[1].lower(), rest[scheme.end() :]
    rest, _, parts["query"] = rest.partition("?")
    parts["fragment"] = _unescape(fragment)
    if scheme and not rest.startswith("/"):
        return parts | {"opaque": rest}
    if _looks_like_scheme(rest):
        raise _invalid("the first segment of its path holds a colon")
    if rest.startswith("//") and (scheme or not rest.startswith("///")):
        authority, slash, path = rest[2:].partition("/")
        userinfo, _, host = authority.rpartition("@")
        parts["userinfo"] = _normal_userinfo(userinfo)
        parts["host"], parts["hostname"] = _read_host(host, parts["scheme"])
        rest = slash + path
    return parts | {"path": _unescape(rest)}


def _read_host(host: str, scheme: str) -> tuple[str, str]:
    """Return the host with its port, and without."""
    if "[" in host:
        name, port = _read_ip_literal(host)
    else:
        # Other schemes list several servers, as in mongodb://a:1,b:2.
        colon = host.find(":") if scheme in ("http", "https") else host.rfind(":")
        name, port = (host, "") if colon < 0 else (host[:colon], host[colon:])
        if re.search("%(?!25)[0-7]", name):
            raise _invalid("its host has an escaped ASCII character")
    if not re.fullmatch("(?::[0-9]*)?", port):
        raise _invalid("its port is not a number")
    if re.search(r"[ \\^`{|}]", name):
        raise _invalid("its host has a character that is not allowed")
    return _unescape(host), _unescape(name)


def _read_ip_literal(host: str) -> tuple[str, str]:
    from ipaddress import IPv6Address

    literal = re.fullmatch(r"\[(([0-9A-Fa-f:.]+)(?:%25[^\[\]]+)?)\]([^\]]*)", host)
    try:
        if literal is None:
            raise ValueError
        IPv6Address(literal[2])
    except ValueError:
        raise _invalid("the brackets in its host do not hold an IPv6 address") from None
    return literal[1], literal[3]


def _normal_userinfo(userinfo: str) -> str:
    if re.search(r"[^A-Za-z0-9\-._:~!$&'()*+,;=%@]", userinfo):
        raise _invalid("its user or password has a character that must be escaped")
    return ":".join(_escape(_unescape(part), _SAFE_IN_USER) for part in userinfo.split(":", 1))


@FUNCTIONS.define("urlJoin", "map")
def url_join(parts: dict[str, Any]) -> str:
    for name in _PARTS:
        if type(parts.get(name, "")) is not str:
            raise EvaluationError(f"the {name} must be a string")
    scheme, userinfo, host, path, query, opaque, fragment = (parts.get(name, "") for name in _PARTS)
    user = url_parse(f"scheme://{userinfo}@host")["userinfo"]
    has_user = user or userinfo.startswith("@")
    authority = (f"{user}@" if has_user else "") + _escape(host, _SAFE_IN_HOST)
    path = path if path == "*" else _escape(path, _SAFE_IN_PATH)
    if host and path and not path.startswith("/"):
        path = "/" + path
    if authority or (scheme and path):
        path = f"//{authority}{path}"
    elif _looks_like_scheme(path):
        path = "./" + path
    query = query and "?" + query
    fragment = fragment and "#" + _escape(fragment, _SAFE_IN_FRAGMENT)
    return f"{scheme and scheme + ':'}{opaque or path}{query}{fragment}"


def _looks_like_scheme(path: str) -> bool:
    return ":" in path.partition("/")[0]


def _escape(text: str, safe: str) -> str:
    return quote(to_bytes(text), safe)


def _unescape(text: str) -> str:
    if re.search("%(?![0-9A-Fa-f]{2})", text):
        raise _invalid("a % is not followed by two hexadecimal digits")
    return unquote(text, errors="surrogateescape")


def _invalid(cause: str) -> EvaluationError:
    return EvaluationError(f"invalid URL: {cause}")
