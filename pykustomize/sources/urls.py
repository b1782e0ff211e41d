"""What can be told of a URL from its text alone. Cheap to import."""

from __future__ import annotations

import re

# These make bad URLs, but hold a password all the same: one with an unescaped "/", "?" or "#" in
# it, and one that no "//" comes before.
_BAD_LOGIN = r"(?s)([^/]*//)[^/:@\[]*:(?![0-9]*(?:[/?#]|$)).*@"
_LOGIN_WITHOUT_SLASHES = r"(\w+:/|)[^/\\:@]+:[^/\\]+@"


def is_http_url(text: str) -> bool:
    return text[:8].lower().startswith(("http://", "https://"))


def split_login(url: str) -> tuple[str, str]:
    """Return a URL without its `user:password@`, and that login, still percent-encoded."""
    match = re.match(r"([^/]*//)([^/?#]*)@", url)
    return (match[1] + url[match.end() :], match[2]) if match else (url, "")


def has_bad_login(url: str) -> bool:
    return re.match(_BAD_LOGIN, split_login(url)[0]) is not None


def github_user(url: str) -> str:
    """Return USER of `USER@github.com:`, into which kustomize turns `https://TOKEN@github.com/`."""
    match = re.match(r"(?!git@)([\w-]+)@github\.com:", url)
    return match[1] if match else ""


def display_url(url: str) -> str:
    """Return a URL as messages show it: without its login and its query, which may hold a token."""
    return (_without_any_login(url) if "@" in url else url).partition("?")[0]


def _without_any_login(url: str) -> str:
    if user := github_user(url):
        url = url.replace(user, "***", 1)
    url = split_login(url)[0]
    bad_login = re.match(_BAD_LOGIN, url) or re.match(_LOGIN_WITHOUT_SLASHES, url)
    return bad_login[1] + url[bad_login.end() :] if bad_login else url


def without_secret_login(url: str) -> str:
    """Return a URL without its login, unless that is only an SSH user."""
    is_ssh_user = re.match(r"ssh://[^/:@]*@|org-\d+@github\.com:", url)
    return url if is_ssh_user or "@" not in url else _without_any_login(url)


def url_identity(url: str) -> str:
    """Return a URL as the cache knows it. An ssh user stays: it decides what a path means."""
    return url if url.startswith("ssh://") else split_login(url)[0]


def index_url(repo: str) -> str:
    folder, mark, query = repo.partition("?")
    return f"{folder.removesuffix('/')}/index.yaml{mark}{query}"
