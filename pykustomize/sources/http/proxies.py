"""Chooses the proxy for a URL from HTTPS_PROXY, HTTP_PROXY and NO_PROXY, by Go's rules."""

from __future__ import annotations

import contextlib
import ipaddress
import os
import re

from pykustomize.sources.http.servers import Server


def proxy_for(origin: Server) -> str:
    """Return the proxy's URL, which may hold a password. It is empty for a direct connection."""
    proxy = _setting(f"{origin.scheme}_proxy")
    exceptions = _setting("no_proxy").lower().split(",")
    if not proxy or origin.is_loopback or any(_covers(e.strip(), origin) for e in exceptions):
        return ""
    return proxy if "://" in proxy else f"http://{proxy}"


def _setting(name: str) -> str:
    # In a CGI program, any visitor can set HTTP_PROXY with the header "Proxy".
    if name == "http_proxy" and os.environ.get("REQUEST_METHOD"):
        return ""
    return os.environ.get(name.upper()) or os.environ.get(name, "")


def _covers(entry: str, origin: Server) -> bool:
    """Match one entry of NO_PROXY: `*`, or a range, an address or a domain, with a port or not."""
    if entry == "*":
        return True
    if with_port := re.fullmatch(r"(\[.*\]|[^:]*):([0-9]+)", entry):
        if with_port[2] != str(origin.port):
            return False
        entry = with_port[1]
    if origin.address is not None:
        with contextlib.suppress(ValueError):
            return origin.address in ipaddress.ip_network(entry.strip("[]"), strict=False)
        return False
    # `example.com` is that host and those below it; `.example.com` and `*.example.com` only those.
    if entry.startswith((".", "*.")):
        return origin.host.endswith(entry.removeprefix("*"))
    return bool(entry) and f".{origin.host}".endswith(f".{entry}")
