"""Finds credentials where Helm and Docker keep them. No message here quotes what a file holds."""

from __future__ import annotations

import base64
import json
import os
import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from pykustomize import limits
from pykustomize.errors import DownloadError, InputError
from pykustomize.sources.charts.helm_config import read_if_present, read_repositories
from pykustomize.sources.charts.request import Access
from pykustomize.sources.files.paths import display_path
from pykustomize.sources.http.retries import RefusedError
from pykustomize.sources.http.servers import basic_authorization, server_of
from pykustomize.sources.http.tls import Tls
from pykustomize.sources.programs import run_program, summary_of
from pykustomize.sources.urls import is_http_url, split_login
from pykustomize.yaml import text_at

DOCKER_HUB = "registry-1.docker.io"
_DOCKER_HUB_KEY = "https://index.docker.io/v1/"


class RegistryLogin(NamedTuple):
    # The Authorization header for a user name and a password.
    basic: str = ""
    # To be exchanged at the registry's token service.
    identity_token: str = ""
    # To be shown to the registry as it is.
    registry_token: str = ""


def stored_accesses(url: str, access: Access) -> list[Access]:
    """Return what `helm repo add` stored for each repository that contains a URL, nearest first."""
    wanted = _address(url)
    entries = [(_address(entry.url), entry.access) for entry in read_repositories(access)]
    entries.sort(key=lambda entry: -len(entry[0]))
    return [stored for address, stored in entries if address and wanted[: len(address)] == address]


def authorization_of(access: Access) -> str:
    """Return the Authorization header. As in Helm, it takes both a user name and a password."""
    return _basic(access.username, access.password) if access.username and access.password else ""


def tls_of(access: Access) -> Tls:
    return Tls(access.ca_file, access.cert_file, access.key_file, access.insecure_skip_tls_verify)


def registry_logins(host: str, access: Access) -> list[Callable[[], RegistryLogin | None]]:
    """Return the ways to a host's stored login, in order: Helm's file first, then Docker's.

    They are functions, so that a credential helper runs only if the logins before it fail.
    """
    docker_home = os.environ.get("DOCKER_CONFIG") or os.path.expanduser("~/.docker")
    key = _DOCKER_HUB_KEY if host == DOCKER_HUB else host
    return [
        partial(_login_in, path, key, read)
        for path in (access.registry_config, os.path.join(docker_home, "config.json"))
        for read in (_login_from_helper, _login_from_auths)
    ]


def _address(url: str) -> list[object]:
    """Return a URL's origin followed by the segments of its path; nothing if it is not HTTP."""
    segments = split_login(url)[0].partition("?")[0].split("/")[3:]
    try:
        return [server_of(url), *filter(None, segments)] if is_http_url(url) else []
    except DownloadError:
        # One repository's broken URL must not stop the others from working.
        return []


def _basic(user: str, password: str) -> str:
    return basic_authorization(f"{user}:{password}".encode(errors="replace"))


def _login_in(
    path: str, key: str, read: Callable[[dict[str, Any], str], RegistryLogin]
) -> RegistryLogin | None:
    """Look in one file of Docker's format."""
    file = display_path(path)
    try:
        login = read(_map(json.loads(read_if_present(path).strip() or b"{}")), key)
        return login if any(login) else None
    except DownloadError as error:
        raise RefusedError(error.message, file) from None
    except json.JSONDecodeError as error:
        raise InputError("is not valid JSON", file, error.lineno) from None
    except (ValueError, RecursionError):
        raise InputError("is not a valid file of registry credentials", file) from None


def _map(value: object) -> dict[str, Any]:
    if not isinstance(value, dict | None):
        raise ValueError("not a JSON object")
    return value or {}


def _login_from_auths(config: dict[str, Any], key: str) -> RegistryLogin:
    auths = _map(config.get("auths"))
    # Older Dockers wrote the host as a URL.
    spellings = [name for name in auths if name.split("://")[-1].partition("/")[0] == key]
    entry = _map(auths.get(key if key in auths or not spellings else spellings[0]))
    user, password = text_at(entry, "username"), text_at(entry, "password")
    basic = _basic(user, password) if user else ""
    if encoded := text_at(entry, "auth"):
        basic = basic_authorization(base64.b64decode(encoded))
    return RegistryLogin(basic, text_at(entry, "identitytoken"), text_at(entry, "registrytoken"))


def _login_from_helper(config: dict[str, Any], key: str) -> RegistryLogin:
    helper = text_at(_map(config.get("credHelpers")), key) or text_at(config, "credsStore")
    answer = _ask_helper(helper, key) if helper else {}
    user, secret = text_at(answer, "Username"), text_at(answer, "Secret")
    if user == "<token>":
        return RegistryLogin(identity_token=secret)
    return RegistryLogin(_basic(user, secret) if user or secret else "")


def _ask_helper(helper: str, key: str) -> dict[str, Any]:
    # `helmGlobals.configHome` may point into a stranger's tree, which must not choose a path.
    if not re.fullmatch(r"[\w.-]+", helper):
        raise DownloadError(f"{helper!r} is not the name of a credential helper")
    program = f"docker-credential-{helper}"
    try:
        result = run_program([program, "get"], limits.CREDENTIAL_HELPER_SECONDS, key.encode())
    except TimeoutError:
        raise DownloadError(f"{program} did not answer in time") from None
    if result.returncode:
        if "credentials not found" in result.stdout:
            return {}
        # Helpers give advice on either stream. From a "{" on, it may be an answer with its secret.
        advice = summary_of("\n".join(s.partition("{")[0] for s in (result.stdout, result.stderr)))
        failure = f"`{program} get` failed for {key} (status {result.returncode})"
        raise DownloadError(failure + (advice and f": {advice}"))
    try:
        return _map(json.loads(result.stdout))
    except ValueError:
        raise DownloadError(f"the answer of {program} is not a JSON object") from None
