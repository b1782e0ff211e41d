"""Connections on which a server cannot keep a build waiting by sending a byte now and then."""

from __future__ import annotations

import http.client
import io
import socket
import ssl
import time
import urllib.request
from collections.abc import Callable
from typing import Any

from pykustomize import limits


class _TimedStream(io.RawIOBase):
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


class _TimedResponse(http.client.HTTPResponse):
    def __init__(self, sock: socket.socket, *arguments: Any, **options: Any) -> None:
        super().__init__(sock, *arguments, **options)
        self.fp = io.BufferedReader(_TimedStream(self.fp.detach()))


class _PlainConnection(http.client.HTTPConnection):
    response_class = _TimedResponse


class _TlsConnection(http.client.HTTPSConnection):
    response_class = _TimedResponse


class TimedHandler(urllib.request.AbstractHTTPHandler):
    """Opens http:// and https:// for urllib, which finds these methods by their names."""

    def __init__(self, load_context: Callable[[], ssl.SSLContext]) -> None:
        super().__init__()
        self._load_context = load_context

    def http_open(self, request: urllib.request.Request) -> http.client.HTTPResponse:
        return self.do_open(_PlainConnection, request)

    def https_open(self, request: urllib.request.Request) -> http.client.HTTPResponse:
        return self.do_open(_TlsConnection, request, context=self._load_context())

    http_request = https_request = urllib.request.AbstractHTTPHandler.do_request_
