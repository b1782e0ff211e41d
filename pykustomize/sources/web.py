"""HTTP requests: timeouts, retries, size limits, and redirects that leave credentials behind."""

from __future__ import annotations

import base64
import email.utils
import http.client
import ipaddress
import ssl
import time
import urllib.error
import urllib.request
from email.message import Message
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes, urljoin, urlsplit, urlunsplit

from pykustomize import limits
from pykustomize.errors import DownloadError, LimitError
from pykustomize.sources.archive import GZIP_ERRORS, gunzip
from pykustomize.sources.connections import TimedHandler
from pykustomize.sources.retries import PassingFault, with_retries
from pykustomize.sources.urls import display_url, is_http_url, split_login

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
_URL_PUNCTUATION = "%/:?@!$&'()*+,;=[]"


class Tls(NamedTuple):
    """What `helm repo add` can say about a repository's certificates."""

    ca_file: str = ""
    cert_file: str = ""
    key_file: str = ""
    skip_verify: bool = False


class Request(NamedTuple):
    url: str
    # The most bytes that the answer may have.
    limit: int
    accept: str = "*/*"
    # Archives must arrive as they are stored, even from a server that calls gzip their encoding.
    compress: bool = False
    # These three are for the URL's own origin alone. A form makes the request a POST.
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
        advice = f"; {login_advice}" if login_advice and self.status in (401, 403) else ""
        raise DownloadError(_failure(self.request, _answered(self.status)) + advice)


def basic_authorization(login: bytes) -> str:
    """Return the Authorization header for `user:password`."""
    return "Basic " + base64.b64encode(login).decode()


def authorization_in(url: str) -> str:
    """Return the Authorization header for the login that is written in a URL, if any."""
    login = split_login(url)[1].encode(errors="surrogateescape")
    if not login:
        return ""
    return basic_authorization(unquote_to_bytes(login if b":" in login else login + b":"))


def origin_of(url: str) -> tuple[str, str, int]:
    """Return the scheme, host and port, which together decide who may see a credential."""
    try:
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        raise _malformed(url) from None
    return parts.scheme, parts.hostname or "", port


def join_url(base: str, reference: str) -> str:
    try:
        return urljoin(base, reference)
    except ValueError:
        raise _malformed(reference) from None


def is_loopback(url: str) -> bool:
    host = origin_of(url)[1]
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Web:
    """Sends the requests of one build, from any thread."""

    def __init__(self) -> None:
        # Loading the trusted certificates takes longer than many a download.
        self._contexts: dict[Tls, ssl.SSLContext] = {}

    def send(self, request: Request) -> Response:
        """Follow redirects and retry passing faults. The answer may have any other status."""
        return with_retries(lambda: self._follow(request))

    def speaks_tls(self, url: str) -> bool:
        """Say whether an https:// URL has a TLS server behind it, trusted or not."""
        try:
            self._open(url, Request(url, 0), is_home=True).close()
        except (OSError, ValueError, http.client.HTTPException) as error:
            return isinstance(_cause(error), ssl.SSLCertVerificationError)
        return True

    def _follow(self, request: Request) -> Response:
        url, is_home = request.url, True
        for _ in range(limits.REDIRECTS + 1):
            if not is_http_url(url):
                raise DownloadError(_failure(request, "only http:// and https:// are supported"))
            is_home = is_home and origin_of(url) == origin_of(request.url)
            response = self._exchange(url, request, is_home)
            if response.status == 429 or response.status >= 500:
                message = _failure(request, _answered(response.status))
                raise PassingFault(message, _seconds_to_wait(response.headers))
            if response.status not in _REDIRECTS or "Location" not in response.headers:
                return response
            # http.client reads headers as Latin-1, whatever bytes they hold.
            location = quote(response.headers["Location"], _URL_PUNCTUATION + "#", "latin-1")
            url = join_url(url, location)
        raise DownloadError(_failure(request, f"more than {limits.REDIRECTS} redirects"))

    def _exchange(self, url: str, request: Request, is_home: bool) -> Response:
        try:
            with self._open(url, request, is_home) as answer:
                body = _read_body(answer, request) if 200 <= answer.status < 300 else b""
                return Response(request, url, answer.status, answer.headers, body)
        except (OSError, ValueError, http.client.HTTPException) as error:
            cause = _cause(error)
            if isinstance(cause, _DROPS):
                raise PassingFault(_failure(request, "the connection was cut off")) from None
            raise DownloadError(_failure(request, _describe(cause))) from None

    def _open(self, url: str, request: Request, is_home: bool) -> http.client.HTTPResponse:
        headers = {"User-Agent": "pykustomize", "Accept": request.accept}
        if request.compress:
            headers["Accept-Encoding"] = "gzip"
        if is_home and (authorization := authorization_in(request.url) or request.authorization):
            headers["Authorization"] = authorization
        # With these handlers alone, urllib follows no redirect and opens no local file.
        opener = urllib.request.OpenerDirector()
        opener.add_handler(urllib.request.UnknownHandler())
        tls = request.tls if is_home else Tls(request.tls.ca_file)
        opener.add_handler(TimedHandler(lambda: self._context(tls)))
        if not is_loopback(url):
            opener.add_handler(urllib.request.ProxyHandler())
        outgoing = urllib.request.Request(_on_wire(url), request.form if is_home else None, headers)
        answer: http.client.HTTPResponse = opener.open(outgoing, timeout=limits.SILENCE_SECONDS)
        return answer

    def _context(self, tls: Tls) -> ssl.SSLContext:
        if tls not in self._contexts:
            self._contexts[tls] = _new_context(tls)
        return self._contexts[tls]


def _new_context(tls: Tls) -> ssl.SSLContext:
    context = ssl.create_default_context()
    # Python 3.13 turns this on, and then refuses private CAs that Helm accepts.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if tls.skip_verify:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    try:
        if tls.ca_file:
            context.load_verify_locations(tls.ca_file)
        if tls.cert_file and tls.key_file:
            # With no password given, OpenSSL would prompt for one.
            context.load_cert_chain(tls.cert_file, tls.key_file, password="")
    except OSError as error:
        files = ", ".join(filter(None, (tls.ca_file, tls.cert_file, tls.key_file)))
        raise DownloadError(f"cannot load the certificates {files}: {error.strerror}") from None
    return context


def _on_wire(url: str) -> str:
    """Return a URL in ASCII, without its login and fragment."""
    parts = urlsplit(split_login(url)[0])
    path, query = (
        quote(part, _URL_PUNCTUATION, errors="surrogateescape")
        for part in (parts.path, parts.query)
    )
    return urlunsplit((parts.scheme, parts.netloc.encode("idna").decode(), path, query, ""))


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


def _cause(error: Exception) -> object:
    return error.reason if isinstance(error, urllib.error.URLError) else error


def _describe(cause: object) -> str:
    if isinstance(cause, ssl.SSLCertVerificationError):
        return (
            f"its certificate is not trusted ({cause.verify_message}); "
            "name a private CA in SSL_CERT_FILE"
        )
    if isinstance(cause, ssl.SSLError) and cause.reason in _NOT_TLS:
        return "the server does not speak TLS; for a registry, --plain-http allows that"
    if isinstance(cause, ssl.SSLError):
        return f"the TLS handshake failed ({cause.reason})"
    if isinstance(cause, TimeoutError):
        return f"no answer for {limits.SILENCE_SECONDS} s"
    if isinstance(cause, OSError):
        return (cause.strerror or str(cause)).lower()
    # The other errors quote a URL, a header or a proxy setting, and with it maybe a password.
    if isinstance(cause, ValueError | http.client.InvalidURL | str):
        return "the URL, the credentials or the proxy setting is malformed"
    return "the server's answer is not HTTP"


def _answered(status: int) -> str:
    return f"the server answered {status} {http.client.responses.get(status, '')}".rstrip()


def _failure(request: Request, cause: str) -> str:
    return f"cannot download {display_url(request.url)}: {cause}"


def _malformed(url: str) -> DownloadError:
    return DownloadError(f"{display_url(url)!r} is not a valid URL")
