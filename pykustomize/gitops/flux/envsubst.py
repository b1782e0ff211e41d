"""Flux's `${variable}` syntax, which is like the shell's but not the same.

text       = { "$$" | expression | character }
expression = "${#" name "}" | "${" name [ operation ] "}"
operation  = ( "=" | ":=" | ":-" | ":+" | ":?" ) { argument }
           | ":" argument [ ":" argument ]
           | ( "#" | "##" | "%" | "%%" ) argument
           | ( "/" | "//" | "/#" | "/%" ) argument "/" [ argument ]
           | "^" | "^^" | "," | ",,"
argument   = expression | characters
"""

import re
from collections.abc import Callable

from pykustomize.errors import InputError
from pykustomize.gitops.placeholders import MARK
from pykustomize.go.globs import Spend, parse_ignore_pattern

Lookup = Callable[[str, bool], str]
"""Takes a variable's name, and whether the expression has a default."""

_DEFAULTS = ("=", ":=", ":-", ":+", ":?")
_OPERATOR = re.compile(r":[-=+?]?|=|##?|%%?|/[/#%]?|[,^][,^]?|")
_NAME = re.compile(r"#?\w+")
# A match holds memory for each repeat, so long text is taken in stretches.
_PLAIN_TEXT = re.compile(r"(?:\$\$|\$(?!\{)|[^$]+){1,1000}")
_UP_TO_BRACE = re.compile(r"(?:\$(?!\{)|[^$}]+)+")
_UP_TO_COLON = re.compile(r"(?:\$(?!\{)|[^$}:]+)+")
_ESCAPE = r"\$\$|\\[/\\]"
_ESCAPED_UP_TO_SLASH = re.compile(rf"(?:{_ESCAPE}|\$(?!\{{)|[^$/\\]+|\\)+")
_ESCAPED_UP_TO_BRACE = re.compile(rf"(?:{_ESCAPE}|\$(?!\{{)|[^$}}\\]+|\\)+")
_CASES: dict[str, Callable[[str], str]] = {
    "^": lambda text: text[:1].upper() + text[1:],
    ",": lambda text: text[:1].lower() + text[1:],
    "^^": str.upper,
    ",,": str.lower,
}


def substitute(text: str, look_up: Lookup, spend: Spend) -> str:
    """`spend` is told of the characters that are put in, and of the work of matching patterns."""
    return _Expansion(text, look_up, spend).whole_text()


class _Expansion:
    def __init__(self, text: str, look_up: Lookup, spend: Spend) -> None:
        self._text = text
        self._position = 0
        self._look_up = look_up
        self._spend = spend

    def whole_text(self) -> str:
        pieces = []
        while self._position < len(self._text):
            if self._skip("${"):
                pieces.append(self._expression())
            else:
                pieces.append(self._take(_PLAIN_TEXT).replace("$$", "$"))
        return "".join(pieces)

    def _expression(self) -> str:
        name = self._take(_NAME)
        if not name:
            raise _malformed("")
        operator = "" if name[0] == "#" else self._take(_OPERATOR)
        arguments = self._arguments(operator, name)
        if not self._skip("}"):
            raise _malformed(name)
        value = self._look_up(name.lstrip("#"), operator in _DEFAULTS)
        # A placeholder stays whole, so that it can be seen.
        if not value.startswith(MARK):
            value = str(len(value.encode())) if name[0] == "#" else value
            value = self._apply(operator, value, arguments)
        self._spend(len(value))
        return value

    def _arguments(self, operator: str, name: str) -> list[str]:
        if operator in _DEFAULTS:
            pieces = []
            while not self._is_at("}"):
                pieces.append(self._argument(_UP_TO_BRACE, name))
            return pieces
        if operator == ":":
            start = self._argument(_UP_TO_COLON, name)
            return [start, self._argument(_UP_TO_BRACE, name)] if self._skip_all(":") else [start]
        if operator.startswith("/"):
            old = self._argument(_ESCAPED_UP_TO_SLASH, name)
            if not self._skip_all("/"):
                raise _malformed(name)
            return [old] if self._is_at("}") else [old, self._argument(_ESCAPED_UP_TO_BRACE, name)]
        return [self._argument(_UP_TO_BRACE, name)] if operator.startswith(("#", "%")) else []

    def _argument(self, characters: re.Pattern[str], name: str) -> str:
        if self._skip("${"):
            return self._expression()
        text = self._take(characters)
        if not text:
            raise _malformed(name)
        if characters in (_ESCAPED_UP_TO_SLASH, _ESCAPED_UP_TO_BRACE):
            return re.sub(_ESCAPE, lambda escape: escape[0][1], text)
        return text

    def _apply(self, operator: str, value: str, arguments: list[str]) -> str:
        if operator in _DEFAULTS:
            return value or "".join(arguments)
        if operator == ":":
            return _substring(value, arguments)
        if operator.startswith("/"):
            self._spend(value.count(arguments[0]) * len(arguments[-1]))
            return _replaced(operator, value, *arguments)
        if operator.startswith("#"):
            return self._trimmed(value, arguments[0], is_longest=operator == "##")
        if operator.startswith("%"):
            return self._trimmed(value[::-1], arguments[0][::-1], operator == "%%")[::-1]
        return _CASES.get(operator, str)(value)

    def _trimmed(self, value: str, pattern: str, is_longest: bool) -> str:
        """Take off a start that matches a glob, in which `*` matches a slash too."""
        try:
            glob = parse_ignore_pattern(pattern.replace("/", "\0"))
        except ValueError:
            return value
        text, lengths = value.replace("/", "\0"), range(1, len(value) + 1)
        for length in reversed(lengths) if is_longest else lengths:
            self._spend(length)
            if glob.matches(text[:length], self._spend):
                return value[length:]
        return value

    def _take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self._text, self._position)
        self._position = found.end() if found else self._position
        return found[0] if found else ""

    def _is_at(self, text: str) -> bool:
        return self._text.startswith(text, self._position)

    def _skip(self, text: str) -> bool:
        if is_there := self._is_at(text):
            self._position += len(text)
        return is_there

    def _skip_all(self, character: str) -> bool:
        return bool(self._take(re.compile(f"{character}+")))


def _malformed(name: str) -> InputError:
    return InputError(
        f"${{{name}…}} is not an expression that Flux can substitute; write $${{ for a plain ${{"
    )


def _substring(value: str, arguments: list[str]) -> str:
    """Positions count bytes. If one is no number, the value stays whole."""
    if not all(re.fullmatch(r"[+-]?[0-9]{1,18}", argument) for argument in arguments):
        return value
    data, (start, *length) = value.encode(), map(int, arguments)
    if length and length[0] < 0:
        raise InputError("the length of a substring cannot be negative")
    rest = data[start:]
    return (rest[: length[0]] if length else rest).decode(errors="replace")


def _replaced(operator: str, value: str, old: str, new: str | None = None) -> str:
    """`old` is plain text. At the start or the end, Flux does not replace it with nothing."""
    if operator in ("/", "//"):
        return value.replace(old, new or "", 1 if operator == "/" else -1)
    if new is None:
        return value
    if operator == "/#":
        return new + value.removeprefix(old) if value.startswith(old) else value
    return value.removesuffix(old) + new if value.endswith(old) else value
