"""HTTP requests: timeouts, retries, size limits, and redirects that leave credentials behind."""

from __future__ import annotations

import contextlib
import email.utils
import http.client
import ssl
import threading
import time
from email.message import Message
from typing import NamedTuple
from urllib.parse import quote

from pykustomize import limits
from pykustomize.errors import DownloadError, LimitError
from pykustomize.options import option_name
from pykustomize.sources.charts.archive import GZIP_ERRORS, gunzip
from pykustomize.sources.http.connections import URL_PUNCTUATION, describe_status, exchange
from pykustomize.sources.http.retries import PassingFault, RefusedError, with_retries
from pykustomize.sources.http.servers import Server, authorization_in, join_url, server_of
from pykustomize.sources.http.sockets import DeadHostError
from pykustomize.sources.http.tls import Tls, new_context
from pykustomize.sources.urls import display_url, is_http_url

_REDIRECTS = (301, 302, 303, 307, 308)
_DROPS = (
    http.client.IncompleteRead,
    ConnectionResetError,
    ConnectionAbortedError,
    BrokenPipeError,
    ssl.SSLEOFError,
)
# What OpenSSL makes of a plain HTTP answer, by its version.
_NOT_TLS = ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE")
_FAULTS = (OSError, ValueError, http.client.HTTPException)


class Request(NamedTuple):
    url: str
    # The most bytes that the answer may have.
    limit: int
    accept: str = "*/*"
    # Archives must arrive as they are stored, even from a server that calls gzip their encoding.
    compress: bool = False
    # These two are for the URL's own origin alone. A form makes the request a POST.
    authorization: str = ""
    form: bytes | None = None
    tls: Tls = Tls()


class Response(NamedTuple):
    request: Request
    # Where the redirects ended.
    url: str
    status: int
    headers: Message
    body: bytes

    def content(self, login_advice: str = "") -> bytes:
        """Return the body of a success. Any other answer is an error."""
        if 200 <= self.status < 300:
            return self.body
        raise self.error(login_advice)

    def error(self, login_advice: str) -> DownloadError:
        advice = f"; {login_advice}" if login_advice and self.status in (401, 403) else ""
        # Any 4xx may be the login's fault: GitHub answers 404 to an old token, even in public.
        kind = RefusedError if self.status >= 400 else DownloadError
        return kind(_failure(self.request, _answered(self.status)) + advice)


class Web:
    """Sends the requests of one run, from any thread."""

    def __init__(self) -> None:
        # Loading the trusted certificates takes longer than many a download.
        self._contexts: dict[Tls, ssl.SSLContext] = {}
        self._contexts_lock = threading.Lock()
        # Why each host is given up, so that many charts on a dead one wait only once.
        self._dead_hosts: dict[Server, str] = {}

    def send(self, request: Request) -> Response:
        """Follow redirects and retry passing faults. The answer may have any other status."""
        return with_retries(lambda: self._follow(request))

    def speaks_tls(self, url: str, tls: Tls) -> bool:
        """Say whether an https:// URL has a TLS server behind it, trusted or not."""
        context = self._context(tls._replace(skip_verify=True))
        with contextlib.suppress(*_FAULTS), exchange(url, {}, None, context):
            return True
        return False

    def _follow(self, request: Request) -> Response:
        url, is_home = request.url, True
        for _ in range(limits.REDIRECTS + 1):
            if not is_http_url(url):
                raise DownloadError(_failure(request, "only http:// and https:// are supported"))
            is_home = is_home and server_of(request.url).shares_logins_with(server_of(url))
            response = self._exchange(url, request, is_home)
            if response.status == 429 or response.status >= 500:
                message = _failure(request, _answered(response.status))
                raise PassingFault(message, _seconds_to_wait(response.headers))
            if response.status not in _REDIRECTS or "Location" not in response.headers:
                return response
            # http.client reads headers as Latin-1, whatever bytes they hold.
            location = quote(response.headers["Location"], URL_PUNCTUATION + "#", "latin-1")
            url = join_url(url, location)
        raise DownloadError(_failure(request, f"more than {limits.REDIRECTS} redirects"))

    def _exchange(self, url: str, request: Request, is_home: bool) -> Response:
        sent = request if is_home else request._replace(url="", authorization="", form=None)
        origin = server_of(url)
        if origin in self._dead_hosts:
            raise DownloadError(_failure(request, self._dead_hosts[origin]))
        context = self._context(request.tls) if origin.scheme == "https" else None
        try:
            with exchange(url, _headers(sent), sent.form, context) as answer:
                body = _read_body(answer, request) if 200 <= answer.status < 300 else b""
                return Response(request, url, answer.status, answer.headers, body)
        except _DROPS:
            raise PassingFault(_failure(request, "the connection was cut off")) from None
        except ssl.SSLError as error:
            raise RefusedError(_failure(request, _describe_tls_fault(error))) from None
        except _FAULTS as error:
            if isinstance(error, DeadHostError):
                self._dead_hosts[origin] = str(error)
            raise DownloadError(_failure(request, _describe_fault(error))) from None

    def _context(self, tls: Tls) -> ssl.SSLContext:
        with self._contexts_lock:
            if tls not in self._contexts:
                self._contexts[tls] = new_context(tls)
            return self._contexts[tls]


def _headers(request: Request) -> dict[str, str]:
    headers = {"User-Agent": "pykustomize", "Accept": request.accept}
    if request.compress:
        headers["Accept-Encoding"] = "gzip"
    if authorization := request.authorization or authorization_in(request.url):
        headers["Authorization"] = authorization
    if request.form is not None:
        headers["Content-Type"] = "application/x-www-form-urlencoded"
    return headers


def _read_body(answer: http.client.HTTPResponse, request: Request) -> bytes:
    received = bytearray()
    _check_size(answer.length or 0, request)
    while chunk := answer.read1(limits.MIB):
        received += chunk
        _check_size(len(received), request)
    # What is left of the Content-Length; read1 does not complain of it.
    if answer.length:
        raise http.client.IncompleteRead(b"")
    body = bytes(received)
    if request.compress and answer.headers.get("Content-Encoding", "").lower() == "gzip":
        try:
            body = gunzip(body, request.limit + 1)
        except GZIP_ERRORS:
            raise DownloadError(_failure(request, "its gzip encoding is corrupt")) from None
        _check_size(len(body), request)
    return body


def _check_size(size: int, request: Request) -> None:
    if size > request.limit:
        cause = f"it is larger than the size limit of {request.limit // limits.MIB} MiB"
        raise LimitError(_failure(request, cause))


def _seconds_to_wait(headers: Message) -> float | None:
    """Read Retry-After, which holds seconds or a date."""
    text = headers.get("Retry-After", "").strip()
    if text.isdecimal():
        return float(text)
    try:
        return email.utils.parsedate_to_datetime(text).timestamp() - time.time()
    except (ValueError, OverflowError):
        return None


def _describe_tls_fault(error: ssl.SSLError) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"its certificate is not trusted ({error.verify_message}); "
            "name a private CA in SSL_CERT_FILE"
        )
    if error.reason in _NOT_TLS:
        return f"the server does not speak TLS; for a registry, use {option_name('plain_http')}"
    return f"the TLS handshake failed ({error.reason})"


def _describe_fault(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return f"no answer for {limits.SILENCE_SECONDS} s"
    if isinstance(error, OSError):
        return error.strerror.lower() if error.strerror else str(error)
    # The other errors quote a URL, a header or a proxy setting, and with it maybe a password.
    if isinstance(error, ValueError | http.client.InvalidURL):
        return "the URL, the credentials or the proxy setting is malformed"
    return "the server's answer is not HTTP"


def _answered(status: int) -> str:
    return f"the {'proxy' if status == 407 else 'server'} answered {describe_status(status)}"


def _failure(request: Request, cause: str) -> str:
    return f"cannot download {display_url(request.url)}: {cause}"
