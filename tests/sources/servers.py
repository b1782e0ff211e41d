"""A web server on loopback whose answers a test chooses."""

import base64
import contextlib
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def basic(login):
    return "Basic " + base64.b64encode(login.encode()).decode()


def answer(status=200, body=b"", headers=None):
    """Return a route that always gives the same answer."""

    def route(request):
        request.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            if value is not None:
                request.send_header(name, str(value))
        request.end_headers()
        request.wfile.write(body)

    return route


def redirect(url, status=307):
    return answer(status, headers={"Location": url})


def hang_up(request):
    request.close_connection = True


def in_turn(*routes):
    """Return a route that takes each of these once, and then keeps to the last."""
    remaining = list(routes)
    return lambda request: _serve(remaining.pop(0) if remaining[1:] else remaining[0], request)


def guarded(route, authorization, challenge='Basic realm="test"'):
    def check(request):
        allowed = request.headers["Authorization"] == authorization
        _serve(route if allowed else answer(401, headers={"WWW-Authenticate": challenge}), request)

    return check


def _serve(route, request):
    (answer(body=route) if isinstance(route, bytes) else route)(request)


class Site:
    """`routes` maps a path to bytes or to a function of the request; `fallback` takes the rest."""

    def __init__(self, tls=None):
        self.routes = {}
        self.fallback = answer(404)
        self.requests = []
        self._server = _QuietServer(("127.0.0.1", 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.host = f"127.0.0.1:{self.port}"
        self.url = f"{'https' if tls else 'http'}://{self.host}"
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()

    @property
    def paths(self):
        return [request.path for request in self.requests]

    @property
    def authorizations(self):
        return [request.headers["Authorization"] for request in self.requests]

    def url_with(self, login):
        return self.url.replace("//", f"//{login}@")

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


class _QuietServer(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        site = self.server.site
        site.requests.append(self)
        route = site.routes.get(self.path) or site.routes.get(self.path.partition("?")[0])
        with contextlib.suppress(ConnectionError):
            _serve(route or site.fallback, self)

    do_POST = do_CONNECT = do_GET

    def log_message(self, *arguments):
        pass


def git_server(folder):
    """Return a route that serves the repositories below a folder, with git's own backend."""

    def route(request):
        path, _, query = request.path.partition("?")
        environment = os.environ | {
            "GIT_PROJECT_ROOT": str(folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": request.headers.get("Git-Protocol", ""),
            "CONTENT_TYPE": request.headers.get("Content-Type", ""),
            "REQUEST_METHOD": request.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
        }
        result = subprocess.run(
            ["git", "http-backend"], input=request.body, env=environment, capture_output=True
        )
        head, _, body = result.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        answer(int(headers.pop("Status", "200")[:3]), body, headers)(request)

    return route
