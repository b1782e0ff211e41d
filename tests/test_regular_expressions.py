"""Python 3.11.2, which Debian 12 has, gets possessive quantifiers and atomic groups wrong."""

import ast
import re
import warnings
from re import _parser

import pytest

from pykustomize.go.re2.syntax import Parser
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
    assert not is_faulty(Parser(pattern).parse().text)
