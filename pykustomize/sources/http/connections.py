"""One HTTP request on a connection of its own: direct or through a proxy, within time limits."""

from __future__ import annotations

import contextlib
import http.client
import io
import socket
import ssl
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, urlsplit

from pykustomize import limits
from pykustomize.errors import DownloadError
from pykustomize.sources.http.proxies import proxy_for
from pykustomize.sources.http.servers import Server, authorization_in, server_of
from pykustomize.sources.http.sockets import DeadHostError, connect
from pykustomize.sources.urls import display_url, split_login

URL_PUNCTUATION = "%/:?@!$&'()*+,;=[]"


@contextlib.contextmanager
def exchange(
    url: str, headers: dict[str, str], form: bytes | None, context: ssl.SSLContext | None
) -> Iterator[http.client.HTTPResponse]:
    """Send a GET, or a POST of the form. `context` is for an https:// URL."""
    origin, proxy = server_of(url), proxy_for(server_of(url))
    host, target = _on_wire(url)
    headers = {"Host": host, "Connection": "close", **headers}
    with contextlib.closing(http.client.HTTPConnection(origin.host, origin.port)) as connection:
        connection.response_class = _Response
        connection.sock = _connect_to_proxy(proxy) if proxy else connect(origin)
        if proxy and context:
            _open_tunnel(connection.sock, origin, proxy)
        elif proxy:
            target, headers = f"http://{host}{target}", headers | _proxy_headers(proxy)
        if context:
            connection.sock = context.wrap_socket(connection.sock, server_hostname=origin.host)
        connection.request("GET" if form is None else "POST", target, form, headers)
        with connection.getresponse() as response:
            yield response


def _on_wire(url: str) -> tuple[str, str]:
    """Return the Host header and the request's target, in ASCII."""
    parts = urlsplit(split_login(url)[0])
    if not parts.hostname:
        raise http.client.InvalidURL
    target = (parts.path or "/") + (parts.query and f"?{parts.query}")
    host = parts.netloc.encode("idna").decode()
    return host, quote(target, URL_PUNCTUATION, errors="surrogateescape")


def _connect_to_proxy(proxy: str) -> socket.socket:
    if not proxy.lower().startswith("http://"):
        raise _proxy_fault(proxy, "is not supported; only an http:// proxy is")
    try:
        return connect(server_of(proxy))
    except DownloadError:
        raise _proxy_fault(proxy, "is not a valid URL") from None
    except OSError as error:
        fault = _proxy_fault(proxy, f"cannot be reached: {error.strerror or error}")
        raise (DeadHostError(fault) if isinstance(error, DeadHostError) else fault) from None


def _open_tunnel(connected: socket.socket, origin: Server, proxy: str) -> None:
    host = f"[{origin.host}]" if ":" in origin.host else origin.host.encode("idna").decode()
    headers = {"Host": f"{host}:{origin.port}", **_proxy_headers(proxy)}
    lines = [f"CONNECT {headers['Host']} HTTP/1.1", *map(": ".join, headers.items()), "\r\n"]
    connected.sendall("\r\n".join(lines).encode())
    with _Response(connected, method="CONNECT") as response:
        response.begin()
        if response.status != 200:
            raise _proxy_fault(proxy, f"answered {describe_status(response.status)}")


def _proxy_headers(proxy: str) -> dict[str, str]:
    authorization = authorization_in(proxy)
    return {"Proxy-Authorization": authorization} if authorization else {}


def _proxy_fault(proxy: str, cause: str) -> OSError:
    return OSError(f"the proxy {display_url(proxy)} {cause}")


def describe_status(status: int) -> str:
    return f"{status} {http.client.responses.get(status, '')}".rstrip()


class _Response(http.client.HTTPResponse):
    def __init__(self, sock: socket.socket, *arguments: Any, **options: Any) -> None:
        super().__init__(sock, *arguments, **options)
        self.fp = io.BufferedReader(_TimedStream(self.fp.detach()))

    def begin(self) -> None:
        """Pass over interim answers, such as 103 Early Hints. http.client knows only 100."""
        super().begin()
        while self.status < 200:
            # begin() reads the next answer only if it has no headers yet.
            self.headers = None  # type: ignore[assignment]
            super().begin()


class _TimedStream(io.RawIOBase):
    """Has a deadline, so that a server cannot keep a build waiting with a byte now and then."""

    def __init__(self, stream: io.RawIOBase) -> None:
        self._stream = stream
        self._deadline = time.monotonic() + limits.DOWNLOAD_SECONDS

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        if time.monotonic() > self._deadline:
            raise OSError(f"it takes more than {limits.DOWNLOAD_SECONDS} s")
        return self._stream.readinto(buffer)

    def close(self) -> None:
        self._stream.close()
        super().close()
