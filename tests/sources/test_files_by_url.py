import email.utils
import gzip
import socket
import threading
import time

import pytest

from pykustomize import limits
from pykustomize.errors import DownloadError, LimitError
from tests.sources.samples import PASSWORD, Certificate, files_in, holds
from tests.sources.servers import answer, basic, guarded, hang_up, in_turn, redirect

CUT_OFF = answer(body=b"par", headers={"Content-Length": 100})
CUT_OFF_CHUNKS = answer(
    body=b"3\r\npar\r\n", headers={"Content-Length": None, "Transfer-Encoding": "chunked"}
)


def test_a_file_is_fetched_once_in_a_build_and_again_in_the_next(site, downloads):
    site.routes["/a"] = in_turn(b"one", b"two")
    build = downloads()
    assert build.file(f"{site.url}/a") == build.file(f"{site.url}/a") == b"one"
    assert downloads().file(f"{site.url}/a") == b"two"
    assert downloads(offline=True).file(f"{site.url}/a") == b"two"
    assert len(site.requests) == 2


def test_offline_says_what_is_missing(site, downloads):
    with pytest.raises(DownloadError, match=f"offline.* lacks {site.url}/a"):
        downloads(offline=True).file(f"{site.url}/a")
    assert site.requests == []


def test_spaces_and_accents_are_encoded_once(site, downloads):
    site.routes["/caf%C3%A9%20a%2Fb?q=%C3%A9"] = b"x"
    site.routes["/moved"] = redirect("/café a%2Fb?q=é".encode().decode("latin-1"))
    assert downloads().file(f"{site.url}/café a%2Fb?q=é#top") == b"x"
    assert downloads().file(f"{site.url}/moved") == b"x"


def test_gzip_encoding_is_undone(site, downloads):
    site.routes["/a"] = answer(body=gzip.compress(b"x"), headers={"Content-Encoding": "gzip"})
    assert downloads().file(f"{site.url}/a") == b"x"


@pytest.mark.parametrize("fault", [answer(429), answer(503), hang_up, CUT_OFF, CUT_OFF_CHUNKS])
def test_passing_faults_are_retried_a_few_times(site, downloads, pauses, cache, fault):
    site.routes["/never"] = fault
    with pytest.raises(DownloadError, match=r"\(4 tries\)"):
        downloads().file(f"{site.url}/never")
    assert pauses == list(limits.RETRY_PAUSES)
    assert files_in(cache) == []
    site.routes["/a"] = in_turn(fault, fault, b"whole")
    assert downloads().file(f"{site.url}/a") == b"whole"


def test_retry_after_is_honoured(site, downloads, pauses):
    waits = ["7", email.utils.formatdate(time.time() + 50, usegmt=True), "soon"]
    site.routes["/a"] = in_turn(*(answer(429, headers={"Retry-After": w}) for w in waits), b"x")
    assert downloads().file(f"{site.url}/a") == b"x"
    assert pauses == [7, pytest.approx(40, abs=10), 1]


@pytest.mark.parametrize(
    ("route", "message"),
    [
        (answer(404), "answered 404 Not Found"),
        (answer(302), "answered 302 Found"),
        (answer(429, headers={"Retry-After": 3600}), "a wait of 3600 s"),
        (redirect("/a"), "more than 10 redirects"),
        (redirect("file:///no/such/file"), "only http:// and https://"),
        (redirect("http://[bad"), "not a valid URL"),
        (answer(body=b"x", headers={"Content-Encoding": "gzip"}), "gzip encoding is corrupt"),
        (lambda request: request.wfile.write(b"SSH-2.0\r\n"), "not HTTP"),
    ],
)
def test_lasting_faults_are_not_retried(site, downloads, pauses, route, message):
    site.routes["/a"] = route
    with pytest.raises(DownloadError, match=message):
        downloads().file(f"{site.url}/a")
    assert pauses == []


def test_a_silent_server_times_out(site, downloads, monkeypatch):
    monkeypatch.setattr(limits, "SILENCE_SECONDS", 0.05)
    done = threading.Event()
    site.routes["/a"] = lambda request: done.wait(10)
    with pytest.raises(DownloadError, match=r"no answer for 0\.05 s"):
        downloads().file(f"{site.url}/a")
    done.set()


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\n\r\n", b"HTTP/1.0 200 OK\r\nHeader: "])
def test_a_trickle_times_out(site, downloads, monkeypatch, start):
    def trickle(request):
        request.wfile.write(start)
        for _ in range(2000):
            request.wfile.write(b"x")
            time.sleep(0.005)

    monkeypatch.setattr(limits, "DOWNLOAD_SECONDS", 0.05)
    site.routes["/a"] = trickle
    with pytest.raises(DownloadError, match=r"takes more than 0\.05 s"):
        downloads().file(f"{site.url}/a")


@pytest.mark.parametrize(
    "route",
    [
        answer(headers={"Content-Length": 10**12}),
        answer(body=bytes(limits.MIB + 1), headers={"Content-Length": None}),
        answer(body=gzip.compress(bytes(limits.MIB + 1)), headers={"Content-Encoding": "gzip"}),
    ],
)
def test_size_limit(site, downloads, monkeypatch, route):
    monkeypatch.setattr(limits, "FILE_BYTES", limits.MIB)
    site.routes["/a"] = route
    with pytest.raises(LimitError, match="size limit of 1 MiB"):
        downloads().file(f"{site.url}/a")


def test_a_login_in_the_url_goes_to_its_own_origin_only(site, new_site, downloads, cache):
    other, progress = new_site(), []
    site.routes["/a"] = guarded(redirect("/b"), basic(f"m@e:{PASSWORD}"))
    site.routes["/b"] = redirect(f"{other.url}/c")
    other.routes["/c"] = redirect(f"{site.url}/d")
    site.routes["/d"] = b"x"
    url = f"{site.url_with(f'm%40e:{PASSWORD}')}/a?token={PASSWORD}"
    assert downloads(progress=progress.append).file(url) == b"x"
    assert list(map(bool, site.authorizations)) == [True, True, False]
    assert other.authorizations == [None]
    assert progress == [f"downloading {site.url}/a"]
    assert not holds(cache, PASSWORD)


@pytest.mark.parametrize("offline", [False, True])
@pytest.mark.parametrize(
    "url",
    [
        "http://me:{password}@{host}/missing",
        "http://{password}@{host}/missing",
        "http://{host}/missing?token={password}",
        "http://me:{password}/x@{host}/a",
        "http://me:a/b/c/{password}@{host}/a",
        "http://me:{password}?#@{host}/a",
        "me:{password}@{host}/a",
        "http:/me:{password}@{host}/a",
        "http://me:{password}@[{host}/a",
        "http://me:{password}@/a",
        "http://me:{password}@a b.test/a",
        "http://me:{password}@{host}0000/a",
    ],
)
def test_no_error_shows_a_credential(site, downloads, url, offline):
    with pytest.raises(DownloadError) as caught:
        downloads(offline=offline).file(url.format(password=PASSWORD, host=site.host))
    assert PASSWORD not in repr(caught.value)


def test_interim_answers_are_passed_over(site, downloads):
    def with_hints(request):
        request.wfile.write(b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n")
        request.wfile.write(b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 102 Processing\r\n\r\n")
        answer(body=b"x")(request)

    site.routes["/a"] = with_hints
    assert downloads().file(f"{site.url}/a") == b"x"


def test_an_answer_may_take_longer_than_a_connection(site, downloads, monkeypatch):
    monkeypatch.setattr(limits, "CONNECT_SECONDS", 0.2)
    site.routes["/a"] = lambda request: (time.sleep(0.3), answer(body=b"x")(request))
    assert downloads().file(f"{site.url}/a") == b"x"


@pytest.fixture
def dead_route(site, monkeypatch):
    """Gives every host an address that never answers, before the site's. Yields the attempts."""
    connect, given_up, attempts = socket.socket.connect, threading.Event(), []

    def connect_or_hang(self, address):
        attempts.append(address[0])
        if address[0] == "dead":
            given_up.wait(self.gettimeout())
            attempts.append("timed out")
            raise TimeoutError
        connect(self, address)

    addresses = [(socket.AF_INET, 0, 0, "", (host, site.port)) for host in ("dead", "127.0.0.1")]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments: addresses)
    monkeypatch.setattr(socket.socket, "connect", connect_or_hang)
    yield attempts
    given_up.set()


def test_a_dead_route_is_not_waited_for(site, downloads, dead_route):
    site.routes["/a"] = b"x"
    assert downloads().file("http://two-addresses.test/a") == b"x"
    assert sorted(dead_route) == ["127.0.0.1", "dead"]


def test_a_dead_host_is_waited_for_once_in_a_run(downloads, dead_route, monkeypatch):
    only_dead = socket.getaddrinfo()[:1]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments: only_dead)
    monkeypatch.setattr(limits, "CONNECT_SECONDS", 0.01)
    run = downloads()
    for name in "ab":
        with pytest.raises(DownloadError, match=rf"/{name}: no connection within 0\.01 s"):
            run.file(f"http://dead.test/{name}")
    assert dead_route == ["dead", "timed out"]


def test_a_login_follows_an_upgrade_to_https(site, new_site, downloads, home, monkeypatch):
    certificate, resolve = Certificate(home), socket.getaddrinfo
    secure = new_site(certificate.server_context())
    ports = {80: site.port, 443: secure.port}
    monkeypatch.setattr(socket, "getaddrinfo", lambda h, port, *a: resolve(h, ports[port], *a))
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate.file))
    site.routes |= {"/up": redirect("https://registry.test/a"), "/a": b"x"}
    secure.routes |= {"/down": redirect("http://registry.test/a"), "/a": b"x"}
    downloads().file("http://me:pw@registry.test/up")
    downloads().file("https://me:pw@registry.test/down")
    assert secure.authorizations[0] == basic("me:pw")
    assert site.authorizations[1] is None
