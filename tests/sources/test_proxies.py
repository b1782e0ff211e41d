import select
import socket

import pytest

from pykustomize.errors import DownloadError
from pykustomize.sources.http.proxies import proxy_for
from pykustomize.sources.http.servers import server_of
from tests.sources.samples import PASSWORD, Certificate
from tests.sources.servers import answer, basic


@pytest.mark.parametrize(
    ("no_proxy", "direct", "proxied"),
    [
        ("", ["localhost", "127.0.0.2", "[::1]"], ["a.test", "a.test."]),
        ("b.test, *", ["a.test", "10.0.0.1"], []),
        ("A.test", ["a.TEST", "x.a.test:81"], ["xa.test", "test"]),
        (".a.test", ["x.a.test"], ["a.test"]),
        ("*.a.test", ["x.y.a.test"], ["a.test", "xa.test"]),
        ("a.test:443,b.test:81", ["a.test", "x.b.test:81"], ["a.test:81", "b.test"]),
        ("10.1.2.3/8", ["10.0.0.1", "10.255.0.1:81"], ["11.0.0.1", "10.test", "[fd00::1]"]),
        ("10.0.0.1:81,10.0.0.2", ["10.0.0.1:81", "10.0.0.2:81"], ["10.0.0.1", "110.0.0.2"]),
        ("fd00::/8", ["[fd12::1]"], ["[fe00::1]"]),
        ("[fd00::1]:81,fd00:0::2", ["[fd00::1]:81", "[fd00::2]"], ["[fd00::1]"]),
        (",:443,10.0.0.0/99,https://a.test,*a.test,0.1", [], ["a.test", "10.0.0.1"]),
    ],
)
def test_no_proxy(monkeypatch, no_proxy, direct, proxied):
    monkeypatch.setenv("https_proxy", "proxy.test:3128")
    monkeypatch.setenv("NO_PROXY", no_proxy)
    chosen = {host: proxy_for(server_of(f"https://{host}")) for host in direct + proxied}
    assert chosen == dict.fromkeys(direct, "") | dict.fromkeys(proxied, "http://proxy.test:3128")


def test_a_cgi_program_ignores_http_proxy(monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "proxy.test")
    monkeypatch.setenv("REQUEST_METHOD", "GET")
    assert proxy_for(server_of("http://a.test")) == ""


def test_http_goes_through_the_proxy(site, new_site, downloads, monkeypatch):
    proxy = new_site()
    proxy.fallback, site.fallback = b"proxied", b"direct"
    monkeypatch.setenv("HTTP_PROXY", proxy.url_with("me:pw"))
    monkeypatch.setenv("NO_PROXY", f"*.near.test:{site.port}")
    assert downloads().file(f"http://far.test:{site.port}/a") == b"proxied"
    assert downloads().file(f"http://a.near.test:{site.port}/a") == b"direct"
    assert downloads().file(f"{site.url}/a") == b"direct"
    assert proxy.paths == [f"http://far.test:{site.port}/a"]
    assert proxy.requests[0].headers["Proxy-Authorization"] == basic("me:pw")


def tunnel(request):
    with socket.create_connection(request.path.split(":")) as server:
        request.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
        other_end = {server: request.connection, request.connection: server}
        while data := (ready := select.select(list(other_end), [], [])[0][0]).recv(65536):
            other_end[ready].sendall(data)


def test_https_is_tunnelled_so_each_login_reaches_only_its_own(
    site, new_site, downloads, home, monkeypatch
):
    certificate = Certificate(home)
    proxy, secure = site, new_site(certificate.server_context())
    proxy.fallback, secure.fallback = tunnel, b"x"
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate.file))
    monkeypatch.setenv("HTTPS_PROXY", proxy.url_with("to:proxy"))
    assert downloads().file(f"https://to:server@registry.test:{secure.port}/a") == b"x"
    logins = [
        (request.headers["Proxy-Authorization"], request.headers["Authorization"])
        for request in proxy.requests + secure.requests
    ]
    assert logins == [(basic("to:proxy"), None), (None, basic("to:server"))]


@pytest.mark.parametrize(
    ("proxy", "message"),
    [
        ("http://{login}@{live}", "the proxy http://{live} answered 407 Proxy Authentication"),
        ("{login}@{stopped}", "the proxy http://{stopped} cannot be reached"),
        ("https://{login}@{live}", "the proxy https://{live} is not supported"),
        ("socks5://{login}@{live}", "the proxy socks5://{live} is not supported"),
        ("http://{login}/x@{live}", "the proxy http://{live} is not a valid URL"),
    ],
)
def test_a_proxy_that_fails_is_named(site, new_site, downloads, monkeypatch, proxy, message):
    site.fallback, stopped = answer(407), new_site()
    stopped.stop()
    parts = {"login": f"me:{PASSWORD}", "live": site.host, "stopped": stopped.host}
    monkeypatch.setenv("HTTPS_PROXY", proxy.format(**parts))
    with pytest.raises(DownloadError, match=message.format(**parts)) as caught:
        downloads().file("https://far.test/a")
    assert PASSWORD not in str(caught.value)
