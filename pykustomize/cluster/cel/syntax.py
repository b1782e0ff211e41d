"""Reads a CEL expression into a tree."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any, NamedTuple

from pykustomize import limits
from pykustomize.cluster.cel.values import UnsupportedError

_TOKEN = re.compile(
    r"""\s+|//[^\n]*
    |(?P<raw>(?:[rR]|[bB][rR])(?:'''.*?'''|\"\"\".*?\"\"\"|'[^'\n]*'|"[^"\n]*"))
    |(?P<text>[bB]?(?P<quote>'''|\"\"\"|'|")(?:\\.|[^\\])*?(?P=quote))
    |(?P<double>\d*\.\d+(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+)
    |(?P<int>(?:0x[0-9a-fA-F]{1,16}|\d{1,20})[uU]?)
    |(?P<name>\w+)
    |(?P<sign>[<>=!]=|&&|\|\||\.\?|\[\?|[^'"])""",
    re.VERBOSE | re.ASCII | re.DOTALL,
)
_ESCAPE = r"(?s)\\([0-3][0-7]{2}|[xX]\w\w|u\w{4}|U\w{8}|.)"
_ESCAPED = dict(zip("abfnrtv\\'\"`?", "\a\b\f\n\r\t\v\\'\"`?", strict=True))
_CONSTANTS = {"true": True, "false": False, "null": None}
# From the operators that bind least to those that bind most.
_LEVELS = ("||", "&&", "== != < <= > >= in", "+ -", "* / %")
_BINDING = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}
# How Kubernetes spells a field whose name is no identifier: `max__dash__size`, `__namespace__`.
_SPELLED_OUT = {"underscores": "__", "dot": ".", "dash": "-", "slash": "/"}
_RESERVED = (
    "true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package"
    "|namespace|return|var|void|while"
)


class Expression(NamedTuple):
    kind: str
    """constant, name, list, map, call, method, or one of `?`, `&&`, `||`, `[` and `[?`."""
    value: Any
    """The constant, or the name of the variable, function or operator."""
    parts: tuple[Expression, ...]
    depth: int


def _node(kind: str, value: Any, *parts: Expression) -> Expression:
    depth = 1 + max((part.depth for part in parts), default=0)
    if depth > limits.CEL_DEPTH:
        raise UnsupportedError
    return Expression(kind, value, parts, depth)


@lru_cache(maxsize=2048)
def parse(source: str) -> Expression:
    parser = _CelParser(source)
    tree = parser.expression()
    parser.expect("")
    return tree


def uses(tree: Expression, variable: str) -> bool:
    is_it = tree.kind == "name" and tree.value == variable
    return is_it or any(uses(part, variable) for part in tree.parts)


class _CelParser:
    def __init__(self, source: str) -> None:
        if len(source) > limits.CEL_CHARACTERS:
            raise UnsupportedError
        self._tokens = [("end", ""), *reversed(_tokens(source))]
        self._depth = 0

    def _takes(self, text: str) -> bool:
        found = self._tokens[-1][1] == text
        if found:
            self._tokens.pop()
        return found

    def expect(self, text: str) -> None:
        if not self._takes(text):
            raise UnsupportedError

    def expression(self) -> Expression:
        self._depth += 1
        if self._depth > limits.CEL_DEPTH:
            raise UnsupportedError
        tree = self._binary(0)
        if self._takes("?"):
            chosen = self._binary(0)
            self.expect(":")
            tree = _node("?", None, tree, chosen, self.expression())
        self._depth -= 1
        return tree

    def _binary(self, least: int) -> Expression:
        left = self._unary()
        while _BINDING.get(sign := self._tokens[-1][1], -1) >= least:
            self._tokens.pop()
            right = self._binary(_BINDING[sign] + 1)
            if sign in ("&&", "||"):
                left = _node(sign, None, *(left.parts if left.kind == sign else [left]), right)
            else:
                left = _node("call", sign, left, right)
        return left

    def _unary(self) -> Expression:
        signs = []
        while self._tokens[-1][1] in ("!", "-"):
            signs.append(self._tokens.pop()[1])
        tree = self._members(self._primary())
        for sign in reversed(signs):
            tree = _node("call", sign, tree)
        return tree

    def _members(self, tree: Expression) -> Expression:
        while (sign := self._tokens[-1][1]) in (".", ".?", "[", "[?"):
            self._tokens.pop()
            if sign.startswith("["):
                tree = _node(sign, None, tree, self.expression())
                self.expect("]")
                continue
            kind, name = self._tokens.pop()
            if kind != "name":
                raise UnsupportedError
            if sign == "." and self._takes("("):
                tree = _node("method", name, tree, *self._items(")"))
            else:
                key = _node("constant", _field_name(name))
                tree = _node("[" if sign == "." else "[?", None, tree, key)
        return tree

    def _primary(self) -> Expression:
        kind, text = self._tokens.pop()
        if text in _CONSTANTS:
            return _node("constant", _CONSTANTS[text])
        if kind == "name":
            return _node("call", text, *self._items(")")) if self._takes("(") else _node(kind, text)
        if text == "(":
            tree = self.expression()
            self.expect(")")
            return tree
        if text == "[":
            return _node("list", None, *self._items("]"))
        if text == "{":
            return _node("map", None, *self._items("}"))
        return _node("constant", _literal(kind, text))

    def _items(self, closer: str) -> list[Expression]:
        """A map's keys and values take turns."""
        items = []
        while not self._takes(closer):
            items.append(self.expression())
            if closer == "}":
                self.expect(":")
                items.append(self.expression())
            if self._tokens[-1][1] != closer:
                self.expect(",")
        return items


def _tokens(source: str) -> list[tuple[str, str]]:
    tokens, position = [], 0
    while position < len(source):
        match = _TOKEN.match(source, position)
        if match is None:
            raise UnsupportedError
        if match.lastgroup:
            tokens.append((match.lastgroup, match[0]))
        position = match.end()
    return tokens


def _field_name(name: str) -> str:
    if re.fullmatch(f"__({_RESERVED})__", name):
        return name[2:-2]
    return re.sub(f"__({'|'.join(_SPELLED_OUT)})__", lambda match: _SPELLED_OUT[match[1]], name)


def _literal(kind: str, text: str) -> Any:
    if kind == "int":
        return int(text.rstrip("uU"), 16 if "x" in text else 10)
    if kind == "double":
        return float(text)
    if kind not in ("text", "raw"):
        raise UnsupportedError
    quoted = text.lstrip("bBrR")
    quotes = 3 if quoted[:3] in ("'''", '"""') else 1
    inner = quoted[quotes:-quotes]
    is_bytes = text[0] in "bB"
    if is_bytes:
        # An escape in bytes stands for one byte.
        inner = inner.encode().decode("latin-1")
    try:
        inner = inner if kind == "raw" else re.sub(_ESCAPE, _unescaped, inner)
        return inner.encode("latin-1") if is_bytes else inner
    except (ValueError, OverflowError):
        raise UnsupportedError from None


def _unescaped(match: re.Match[str]) -> str:
    code = match[1]
    return _ESCAPED.get(code) or chr(int(code, 8) if code.isdigit() else int(code[1:], 16))
