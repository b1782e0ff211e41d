"""What can be told of a URL from its text alone. Cheap to import."""

from __future__ import annotations

import re


def is_http_url(text: str) -> bool:
    return text[:8].lower().startswith(("http://", "https://"))


def split_login(url: str) -> tuple[str, str]:
    """Return a URL without its `user:password@`, and that login, still percent-encoded."""
    match = re.match(r"([^/]*//)([^/?#]*)@", url)
    return (match[1] + url[match.end() :], match[2]) if match else (url, "")


def display_url(url: str) -> str:
    """Return a URL as messages show it: without its login and its query, which may hold a token."""
    url = split_login(url)[0]
    # A password with an unescaped "/", "?" or "#" makes a bad URL, but is a password all the same.
    bad_login = re.match(r"([^/]*//)[^/:@\[]*:(?![0-9]*(?:[/?#]|$)).*@", url, re.DOTALL)
    if bad_login:
        url = bad_login[1] + url[bad_login.end() :]
    return url.partition("?")[0]


def url_identity(url: str) -> str:
    """Return a URL as the cache knows it. An ssh user stays: it decides what a path means."""
    return url if url.startswith("ssh://") else split_login(url)[0]


def index_url(repo: str) -> str:
    folder, mark, query = repo.partition("?")
    return f"{folder.removesuffix('/')}/index.yaml{mark}{query}"
