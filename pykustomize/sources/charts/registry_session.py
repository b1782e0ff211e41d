"""Sends requests to an OCI registry, and logs in where it is challenged to."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlencode, urlsplit

from pykustomize import limits
from pykustomize.errors import DownloadError
from pykustomize.sources.charts.request import Access
from pykustomize.sources.http.credentials import (
    DOCKER_HUB,
    RegistryLogin,
    authorization_of,
    registry_logins,
    tls_of,
)
from pykustomize.sources.http.retries import first_accepted
from pykustomize.sources.http.servers import Server, join_url, server_of
from pykustomize.sources.http.web import Request, Response, Web
from pykustomize.sources.urls import is_http_url, split_login

# How registries turn a token down. Some answer 400 to one that has expired.
_REFUSALS = (400, 401, 403)


class RegistrySession:
    """Serves one repository of a registry. `login` is the header for a login in its URL, if any."""

    def __init__(self, host: str, name: str, login: str, web: Web, access: Access) -> None:
        self.shown = f"oci://{host}/{name}"
        self._host = DOCKER_HUB if host == "docker.io" else host
        self._name = name
        self._given_login = authorization_of(access) or login
        self._web = web
        self._access = access
        self._tls = tls_of(access)
        # The Authorization header that each server last accepted.
        self._accepted: dict[Server, str] = {}
        root = f"https://{self._host}/v2/"
        is_local = server_of(root).is_loopback
        if access.plain_http or (is_local and not web.speaks_tls(root, self._tls)):
            root = f"http://{self._host}/v2/"
        self._base = f"{root}{name}/"
        self._origin = server_of(root)

    def get(self, path: str, accept: str = "*/*", limit: int = limits.MANIFEST_BYTES) -> Response:
        request = Request(join_url(self._base, path), limit, accept, tls=self._tls)
        response = self._send(request, self._accepted.get(server_of(request.url), ""))
        # A registry may redirect to another one, which then wants a login of its own.
        challengers = set()
        while response.status == 401 and server_of(response.url) not in challengers:
            challengers.add(server_of(response.url))
            logins = self._logins_for(response.url)
            response = first_accepted(partial(self._try_login, find, response) for find in logins)
        return response

    def content(self, response: Response) -> bytes:
        """Return the body of a success. Any other answer is an error."""
        return response.content(self._advice(self._base))

    def parse(self, data: bytes, what: str) -> dict[str, Any]:
        try:
            value = json.loads(data)
        except (ValueError, RecursionError):
            raise self.malformed(what) from None
        if not isinstance(value, dict):
            raise self.malformed(what)
        return value

    def malformed(self, what: str) -> DownloadError:
        return DownloadError(f"the registry sent a malformed {what} for {self.shown}")

    def _send(self, request: Request, authorization: str) -> Response:
        return self._web.send(request._replace(authorization=authorization))

    def _logins_for(self, url: str) -> list[Callable[[], RegistryLogin | None]]:
        """A server gets only its own logins, since its challenge may name any token service."""
        if server_of(url) == self._origin and self._given_login:
            return [partial(RegistryLogin, self._given_login)]
        stored = registry_logins(self._host_of(url), self._access) if self._is_safe(url) else []
        return [*stored, RegistryLogin]

    def _try_login(
        self, find_login: Callable[[], RegistryLogin | None], challenge: Response
    ) -> Response | None:
        login = find_login()
        if login is None:
            return None
        authorization = self._answer(challenge, login)
        origin = server_of(challenge.url)
        response = challenge
        if authorization:
            response = self._send(challenge.request._replace(url=challenge.url), authorization)
        if response.status in _REFUSALS and server_of(response.url) == origin:
            raise response.error(self._advice(challenge.url))
        self._accepted[origin] = authorization
        return response

    def _answer(self, challenge: Response, login: RegistryLogin) -> str:
        """Return the Authorization header that a challenge asks for."""
        header = ", ".join(challenge.headers.get_all("WWW-Authenticate", []))
        scheme, _, rest = header.partition(" ")
        if scheme.lower() != "bearer":
            return login.basic
        if login.registry_token:
            return f"Bearer {login.registry_token}"
        parameters: dict[str, str] = {}
        for key, quoted, plain in re.findall(r'\b(\w+)=(?:"([^"]*)"|([^\s,"]*))', rest):
            parameters.setdefault(key.lower(), quoted or plain)
        # A mirror may know the chart by another name, which its challenge then gives.
        scopes = set(parameters.get("scope", "").split())
        if not scopes or server_of(challenge.url) == self._origin:
            scopes.add(f"repository:{self._name}:pull")
        response = self._web.send(self._token_request(parameters, sorted(scopes), login))
        answer = self.parse(response.content(self._advice(challenge.url)), "token")
        token = answer.get("access_token") or answer.get("token")
        if not token or not isinstance(token, str):
            raise self.malformed("token")
        return f"Bearer {token}"

    def _token_request(
        self, challenge: dict[str, str], scopes: list[str], login: RegistryLogin
    ) -> Request:
        realm = challenge.get("realm", "")
        if not is_http_url(realm):
            raise self.malformed("challenge")
        if not self._is_safe(realm):
            raise DownloadError(f"the token service of {self.shown} does not use HTTPS")
        request = Request(realm, limits.MANIFEST_BYTES, tls=self._tls)
        fields = {"service": challenge["service"]} if "service" in challenge else {}
        if login.identity_token:
            fields["scope"] = " ".join(scopes)
            fields["grant_type"] = "refresh_token"
            fields["refresh_token"] = login.identity_token
            fields["client_id"] = "pykustomize"
            return request._replace(form=urlencode(fields, errors="replace").encode())
        query = urlencode({**fields, "scope": scopes}, doseq=True)
        url = realm + ("&" if "?" in realm else "?") + query
        return request._replace(url=url, authorization=login.basic)

    def _is_safe(self, url: str) -> bool:
        """Say whether a login may go to a URL: by HTTPS, within this machine, or by consent."""
        origin = server_of(url)
        stays_local = self._origin.is_loopback and origin.is_loopback
        return origin.scheme == "https" or stays_local or self._access.plain_http

    def _host_of(self, url: str) -> str:
        """Return a URL's host as `helm registry login` takes it."""
        is_home = server_of(url) == self._origin
        return self._host if is_home else urlsplit(split_login(url)[0]).netloc

    def _advice(self, url: str) -> str:
        return (
            f"check the name {self.shown}, and log in with "
            f"`helm registry login {self._host_of(url)}` or `docker login`"
        )
