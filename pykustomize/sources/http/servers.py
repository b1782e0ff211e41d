"""Which server a URL leads to, and the login that is written in it."""

from __future__ import annotations

import base64
import ipaddress
from typing import NamedTuple
from urllib.parse import unquote_to_bytes, urljoin, urlsplit

from pykustomize.errors import DownloadError
from pykustomize.sources.urls import display_url, split_login


class Server(NamedTuple):
    """A scheme, a host and a port, which together decide who may see a credential."""

    scheme: str
    host: str
    port: int

    @property
    def address(self) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
        try:
            return ipaddress.ip_address(self.host)
        except ValueError:
            return None

    @property
    def is_loopback(self) -> bool:
        return self.host == "localhost" or (self.address is not None and self.address.is_loopback)

    def shares_logins_with(self, other: Server) -> bool:
        """Say whether the other is the same server, or the HTTPS side of this HTTP server."""
        is_upgrade = self == ("http", self.host, 80) and other == ("https", self.host, 443)
        return other == self or is_upgrade


def server_of(url: str) -> Server:
    try:
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        raise _malformed(url) from None
    return Server(parts.scheme, parts.hostname or "", port)


def join_url(base: str, reference: str) -> str:
    try:
        return urljoin(base, reference)
    except ValueError:
        raise _malformed(reference) from None


def basic_authorization(login: bytes) -> str:
    """Return the Authorization header for `user:password`."""
    return "Basic " + base64.b64encode(login).decode()


def authorization_in(url: str) -> str:
    """Return the Authorization header for the login that is written in a URL, if any."""
    login = split_login(url)[1].encode(errors="surrogateescape")
    if not login:
        return ""
    return basic_authorization(unquote_to_bytes(login if b":" in login else login + b":"))


def _malformed(url: str) -> DownloadError:
    return DownloadError(f"{display_url(url)!r} is not a valid URL")
