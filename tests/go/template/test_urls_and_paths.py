import json

import pytest

from pykustomize.errors import ChartError
from tests.go.template.support import render


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        (r'list (base "a/b.c/") (base "") (base "//") (osBase "a\\b")', "[b.c . / a\\b]"),
        ('list (dir "a/b/c") (dir "a") (dir "/a") (osDir "a//b/")', "[a/b . / a/b]"),
        ('list (clean "//a/./b/../c/") (clean "") (osClean "../a/../..")', "[/a/c . ../..]"),
        ('clean "/../a"', "/a"),
        ('list (ext "a.tar.gz") (ext ".rc") (ext "a.b/c") (osExt "a.")', "[.gz .rc  .]"),
        (r'list (isAbs "/a") (isAbs "a") (osIsAbs "C:\\a")', "[true false false]"),
        ('urlJoin (dict "scheme" "https" "host" "h:1" "path" "a b/é")', "https://h:1/a%20b/%C3%A9"),
        ('urlJoin (dict "host" "h" "query" "a=b c" "fragment" "x y")', "//h?a=b c#x%20y"),
        ('urlJoin (dict "scheme" "x" "userinfo" "u:p@ss" "host" "h")', "x://u:p%40ss@h"),
        ('urlJoin (dict "userinfo" "a/b" "host" "h")', "//h"),
        ('urlJoin (dict "scheme" "mailto" "opaque" "a@b")', "mailto:a@b"),
        ('urlJoin (dict "userinfo" "@?")', "//@"),
        ('urlJoin (dict "path" "a:b")', "./a:b"),
        ('urlParse "postgres://u:p%2F@h:5432/db?x=1" | urlJoin', "postgres://u:p%2F@h:5432/db?x=1"),
        ('getHostByName "localhost"', ""),
    ],
)
def test_paths_and_urls_act_as_in_helm(action, expected):
    assert render("{{ " + action + " }}") == expected


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        (
            "https://u:p%40@h:1/a%20b?x=%20#f%20",
            {
                "fragment": "f ",
                "host": "h:1",
                "hostname": "h",
                "path": "/a b",
                "query": "x=%20",
                "scheme": "https",
                "userinfo": "u:p%40",
            },
        ),
        ("HTTP://[::1]:80", {"host": "[::1]:80", "hostname": "::1", "scheme": "http"}),
        (
            "mongodb://a:1,b:2/db",
            {"host": "a:1,b:2", "hostname": "a:1,b", "path": "/db", "scheme": "mongodb"},
        ),
        ("mailto:a@b?s=1", {"opaque": "a@b", "query": "s=1", "scheme": "mailto"}),
        ("host:80", {"opaque": "80", "scheme": "host"}),
        ("//h/p", {"host": "h", "hostname": "h", "path": "/p"}),
        ("a/b:c", {"path": "a/b:c"}),
        ("", {}),
    ],
)
def test_url_parse(url, expected):
    parts = json.loads(render("{{ urlParse . | toJson }}", url))
    assert len(parts) == 8
    assert {name: part for name, part in parts.items() if part} == expected


@pytest.mark.parametrize(
    "url",
    [
        "http://h:hunter2",
        "http://a:1:2",
        "http://[h]",
        "http://[fe80::1%25e]x]",
        "http://a b",
        "http://u:hunter2 @h",
        "1.2.3.4:80",
        "/%zz",
        "a\n",
    ],
)
def test_a_bad_url_is_refused_and_not_printed(url):
    with pytest.raises(ChartError, match="invalid URL") as caught:
        render("{{ urlParse . }}", url)
    assert "hunter2" not in str(caught.value)
