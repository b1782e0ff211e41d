"""Python 3.11.2, which Debian 12 has, gets possessive quantifiers and atomic groups wrong."""

import ast
import re
import tracemalloc
import warnings
from re import _parser

import pytest

from pykustomize import limits, yaml
from pykustomize.errors import LimitError
from pykustomize.gitops.flux.envsubst import substitute
from pykustomize.go.re2.syntax import RegexParser
from pykustomize.go.template import TemplateSet
from tests.support import ROOT


def is_faulty(pattern):
    if not re.search(r"[*+?}]\+|\(\?>", pattern):
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = repr(_parser.parse(pattern))
    except re.error:
        return False
    return "POSSESSIVE_REPEAT" in parsed or "ATOMIC_GROUP" in parsed


def texts_in(source):
    """Every string of some code, with an `x` for each field of an f-string."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.JoinedStr):
            yield "".join(part.value if type(part) is ast.Constant else "x" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


@pytest.mark.parametrize("code", ['"a*+"', '"(?:b|a++)?"', 'f"({a}{{1,2}}+)"', '"(?=(?>a))"'])
def test_the_search_finds_them(code):
    assert any(map(is_faulty, texts_in(code)))


def test_the_package_has_none():
    found = [
        (path.name, text)
        for path in (ROOT / "pykustomize").rglob("*.py")
        for text in texts_in(path.read_text("utf-8"))
        if is_faulty(text)
    ]
    assert found == []


@pytest.mark.parametrize("pattern", ["(?:a*)+", "(?:a{2})+", "(?:a?)+", "(?U)(?:a+?)+"])
def test_a_charts_pattern_does_not_become_one(pattern):
    assert not is_faulty(RegexParser(pattern).parse().text)


def read(text):
    return yaml.read(text, yaml.VALUES)


@pytest.mark.parametrize(
    ("work", "start", "repeated", "end"),
    [
        (read, "[x", " x", "]"),
        (read, "'", "''", "'"),
        (read, ".", "1_", "1"),
        (yaml.write, "1", ":1", ""),
        (lambda text: substitute(text, None, None), "", "$a", ""),
    ],
)
def test_plain_repeats_do_not_hold_memory_in_their_place(work, start, repeated, end):
    text = start + repeated * 100_000 + end
    tracemalloc.start()
    try:
        work(text)
        assert tracemalloc.get_traced_memory()[1] < 20 * len(text)
    finally:
        tracemalloc.stop()


def test_a_template_with_too_many_quotes_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "TEMPLATE_MARKS", 3)
    with pytest.raises(LimitError, match="more quotes"):
        TemplateSet({}).parse("t", '{{ list "" "" }}')
