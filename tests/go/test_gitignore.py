"""Ignore patterns as go-git reads them, and doublestar's globs."""

import pytest

from pykustomize.errors import LimitError
from pykustomize.go.gitignore import IgnorePatterns
from pykustomize.go.globs import parse_doublestar_pattern
from pykustomize.limits import Budget


def ignores(text, path, steps=100_000):
    patterns = IgnorePatterns(text, Budget(steps, "too much").spend)
    return patterns.ignores(path.rstrip("/").split("/"), path.endswith("/"))


@pytest.mark.parametrize(
    ("text", "path", "verdict"),
    [
        ("*.md", "a/b.md", True),
        ("*.md \r\n", "a/b.md", True),
        ("# a\n\n", "# a", None),
        ("a", "x/a/b", True),
        ("/a", "x/a", None),
        ("a/b", "x/a/b", None),
        ("a/", "a", None),
        ("a/", "a/", True),
        ("a/", "a/b", True),
        ("a/*", "a/", None),
        ("a\n!b", "a/b", False),
        ("a/**", "a/b/c", True),
        ("a/**", "a", True),
        ("a/**/c", "a/c", True),
        ("a/**/c", "a/x/y/c", True),
        ("**/a/b", "x/a/b", True),
        ("**/a/b", "a/a/b", None),
        ("/**", "a", None),
        ("**", "a/b", True),
        ("a**", "ab", True),
        ("x/a**", "x/ab", None),
        ("[^a]", "b", True),
        ("[!a]", "b", None),
        ("[", "[", None),
    ],
)
def test_a_pattern(text, path, verdict):
    assert ignores(text, path) is verdict


@pytest.mark.parametrize("pattern", ["*a" * 12 + "*b*", "**/a*/" * 12 + "b"])
def test_no_pattern_backtracks(pattern):
    assert ignores(pattern, "/".join(["a" * 200] * 30)) is None


def test_much_matching_ends_at_the_limit():
    with pytest.raises(LimitError):
        ignores("*a*b*\n" * 1000, "a" * 200)


@pytest.mark.parametrize(
    ("pattern", "matching", "other"),
    [
        ("**/*.md", "a.md x/y/a.md", "a.mdx"),
        ("a/**", "a a/b/c", "ab"),
        ("a/**/b", "a/b a/x/y/b", "a/xb"),
        ("a**", "ab", "a/b"),
        ("*.{yml,yaml}", "a.yml a.yaml", "x/a.yml"),
        ("[!a-c0-9]", "d", "b 5"),
    ],
)
def test_a_doublestar_pattern(pattern, matching, other):
    glob = parse_doublestar_pattern(pattern)
    paths = f"{matching} {other}".split()
    assert [path for path in paths if glob.matches(path, lambda steps: None)] == matching.split()
