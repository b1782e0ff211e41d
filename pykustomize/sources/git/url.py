"""Reads the spellings of a remote base that kustomize reads."""

from __future__ import annotations

import posixpath
import re

from pykustomize.go.durations import SECOND, read_duration
from pykustomize.sources.urls import display_url, has_bad_login

DEFAULT_TIMEOUT = 27.0
_LONGEST_TIMEOUT = 86400.0
_SCHEMES = ("https://", "http://", "ssh://", "file://")


class GitLocation:
    """A folder in a git repository. `repository` may hold a password: messages use `str()`."""

    __slots__ = ("ref", "repository", "subfolder", "submodules", "timeout")

    def __init__(
        self,
        repository: str,
        ref: str = "",
        subfolder: str = "",
        timeout: float = DEFAULT_TIMEOUT,
        submodules: bool = True,
    ) -> None:
        self.repository = repository
        self.ref = ref
        # Normalised and "/"-separated; empty for the root.
        self.subfolder = subfolder
        # Seconds, for each git command.
        self.timeout = timeout
        self.submodules = submodules

    @property
    def names_commit(self) -> bool:
        """Say whether the ref is a full commit hash, whose files can never change."""
        return re.fullmatch(r"[0-9a-fA-F]{40}", self.ref) is not None

    @property
    def origin_path(self) -> str:
        """The folder as origin annotations give it, beside `repository` and `ref`."""
        # For the root, kustomize prints the name of a placeholder of its own.
        return self.subfolder or "notCloned"

    def __str__(self) -> str:
        subfolder = f"//{self.subfolder}" if self.subfolder else ""
        return display_url(self.repository) + subfolder + (f"?ref={self.ref}" if self.ref else "")


def parse_git_url(text: str) -> GitLocation | None:
    """[git::] host repository [subfolder] [?query]; None if kustomize would see a local path."""
    address, _, query = text.partition("?")
    if address[:5].lower() == "git::":
        address = address[5:]
    host, path = _split_host(address)
    # Part of a password with an unescaped "/" would become the repository, which messages show.
    if not host or has_bad_login(text):
        return None
    name, subfolder = _split_path(path, is_local=host == "file://")
    subfolder = posixpath.normpath(subfolder.lstrip("/"))
    if not name or subfolder.partition("/")[0] == "..":
        return None
    options = _read_query(query)
    return GitLocation(
        host + name,
        options.get("ref") or options.get("version", ""),
        "" if subfolder == "." else subfolder,
        min(_read_seconds(options.get("timeout", "")) or DEFAULT_TIMEOUT, _LONGEST_TIMEOUT),
        options.get("submodules") not in ("0", "f", "F", "false", "False", "FALSE"),
    )


def _split_host(address: str) -> tuple[str, str]:
    """Split after the separator that ends the host. The host is empty if there is none."""
    scheme = next((s for s in _SCHEMES if address[: len(s)].lower() == s), "")
    rest = address[len(scheme) :]
    if scheme == "file://":
        return scheme, rest
    login = re.match(r"[a-zA-Z][a-zA-Z0-9-]*@", rest) if "@" in rest else None
    user = login[0] if login else ""
    rest = rest[len(user) :]
    is_github = rest[:11].lower() in ("github.com/", "github.com:")
    if not (scheme or user or is_github):
        return "", ""
    end = rest.find("/")
    colon = rest.find(":")
    # Without a scheme, the host may end at a colon, as for scp.
    if not scheme and (end < 0 or 0 < colon < end):
        end = colon
    if end < 0:
        return "", ""
    if not is_github:
        host = scheme + user + rest[: end + 1]
    elif user or scheme == "ssh://":
        host = user + "github.com:"
    else:
        host = "https://github.com/"
    return host, rest[end + 1 :]


def _split_path(path: str, is_local: bool) -> tuple[str, str]:
    """Split into repository and subfolder at the first kind of marker that the path has."""
    if "_git/" in path:
        project, marker, rest = path.partition("_git/")
        name, _, subfolder = rest.partition("/")
        return project + marker + name, subfolder
    if "//" in path:
        name, _, subfolder = path.partition("//")
        return name, subfolder
    if ".git" in path or is_local:
        name, suffix, subfolder = path.partition(".git")
        return name + suffix, subfolder
    owner, slash, rest = path.partition("/")
    name, _, subfolder = rest.partition("/")
    return (f"{owner}/{name}" if slash else ""), subfolder


def _read_query(query: str) -> dict[str, str]:
    """Return each key's first value. As in kustomize, a malformed query counts as none."""
    if not query or re.search(r";|%(?![0-9a-fA-F]{2})", query):
        return {}
    from urllib.parse import parse_qsl

    return dict(reversed(parse_qsl(query, keep_blank_values=True, errors="surrogateescape")))


def _read_seconds(text: str) -> float:
    """Read whole seconds, or a Go duration such as `1m30s`. Anything else is zero."""
    digits = text.removeprefix("+")
    if digits.isascii() and digits.isdigit():
        return float(digits)
    return max(read_duration(text) or 0, 0) / SECOND
