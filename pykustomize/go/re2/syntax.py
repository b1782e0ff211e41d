"""Reads a pattern in RE2's syntax.

Flags are applied here, and every class is written out, so the result needs only re.ASCII.
"""

from __future__ import annotations

import re
import sys

from pykustomize import limits
from pykustomize.errors import LimitError
from pykustomize.go.re2 import classes
from pykustomize.go.re2.classes import Ranges
from pykustomize.go.re2.tree import (
    Alternation,
    Capture,
    RegexNode,
    Repetition,
    Sequence,
    check_depth,
)

_MOST_REPEATS = 1000
_OPERATORS = {"*": (0, None), "+": (1, None), "?": (0, 1)}
_COUNTS = r"\{(0|[1-9][0-9]*)(,(0|[1-9][0-9]*)?)?\}"
_GROUP_OPTIONS = r"\?(?:P?<([0-9A-Za-z_]+)>|([imsU]*)(?:-([imsU]+))?([:)]))"
_CODE = r"(0[0-7]{0,2}|[1-7][0-7]{1,2})|x([0-9A-Fa-f]{2})|x\{([0-9A-Fa-f]+)\}"
_CONTROLS = {"a": "\a", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
# Python's own \B fails on empty text.
_ASSERTIONS = {"A": r"\A", "z": r"\Z", "b": r"\b", "B": r"(?!\b)"}


class RegexParser:
    """Each method reads one piece of grammar at the current position. Raises ValueError."""

    __slots__ = ("_flags", "_pattern", "_position", "group_names", "size")

    def __init__(self, pattern: str) -> None:
        self._pattern = pattern
        self._position = 0
        self._flags: set[str] = set()
        self.size = 0
        self.group_names: list[str | None] = [None]
        """By group number."""

    def parse(self) -> RegexNode:
        self._grow(len(self._pattern))
        if not self._pattern.isascii() and re.search("[\ud800-\udfff]", self._pattern):
            raise self._error("it is not UTF-8")
        node = self._alternatives(0)
        if self._take(")"):
            raise self._error("unexpected )")
        return node

    def _alternatives(self, depth: int) -> RegexNode:
        """alternatives = sequence {"|" sequence}"""
        check_depth(depth)
        options = [self._sequence(depth)]
        while self._take("|"):
            options.append(self._sequence(depth))
        return Alternation(options) if len(options) > 1 else options[0]

    def _sequence(self, depth: int) -> RegexNode:
        """sequence = {atom [repetition]}"""
        parts: list[RegexNode] = []
        while self._peek() not in ("", ")", "|"):
            repetition = self._repetition()
            if repetition is None:
                parts += self._atoms(depth)
                continue
            if not parts:
                raise self._error("missing argument to repetition operator")
            parts[-1] = Repetition(parts[-1], *repetition)
            if parts[-1].copies > _MOST_REPEATS:
                raise self._error("invalid repeat count")
            if self._repetition():
                raise self._error("invalid nested repetition operator")
        return parts[0] if len(parts) == 1 else Sequence(parts)

    def _repetition(self) -> tuple[int, int | None, bool] | None:
        """repetition = ("*" | "+" | "?" | "{" n ["," [m]] "}") ["?"]

        Returns the least and the most rounds, and whether fewer are preferred.
        """
        if self._peek() in _OPERATORS:
            least, most = _OPERATORS[self._next()]
        elif self._peek() == "{" and (counts := self._match(_COUNTS)):
            low, high = counts[1], counts[3] or counts[1]
            if max(len(low), len(high)) > len(str(_MOST_REPEATS)) or int(low) > int(high):
                raise self._error("invalid repeat count")
            least, most = int(low), None if counts[2] == "," else int(high)
        else:
            return None
        return least, most, self._take("?") != ("U" in self._flags)

    def _atoms(self, depth: int) -> list[RegexNode]:
        """`\\Q...\\E` is several atoms, and `(?i)` is none."""
        if self._take("("):
            return self._group(depth + 1)
        if self._take(r"\Q"):
            quoted = self._until(r"\E")
            if quoted is None:
                quoted, self._position = self._pattern[self._position :], len(self._pattern)
            return [RegexNode(self._literal(ord(character)), False) for character in quoted]
        assertion = self._assertion()
        return [
            RegexNode(assertion, True) if assertion else RegexNode(self._one_character(), False)
        ]

    def _group(self, depth: int) -> list[RegexNode]:
        """group = "(" ["?P<" name ">" | "?" flags ":"] alternatives ")" | "(?" flags ")" """
        outer_flags, number = self._flags, len(self.group_names)
        name = flags_end = None
        if self._peek() == "?":
            options = self._match(_GROUP_OPTIONS)
            if options is None:
                raise self._error("unsupported group; RE2 has no look-ahead or look-behind")
            name, turned_on, turned_off, flags_end = options.groups("")
            self._flags = (outer_flags | set(turned_on)) - set(turned_off)
            if flags_end == ")":
                return []
        if not flags_end:
            self.group_names.append(name)
        body = self._alternatives(depth)
        if not self._take(")"):
            raise self._error("missing closing )")
        self._flags = outer_flags
        return [body if flags_end else Capture(body, number)]

    def _assertion(self) -> str | None:
        if self._take("^"):
            return r"(?<![^\n])" if "m" in self._flags else _ASSERTIONS["A"]
        if self._take("$"):
            return r"(?![^\n])" if "m" in self._flags else _ASSERTIONS["z"]
        if self._peek() == "\\" and self._peek(1) in _ASSERTIONS:
            self._next()
            return _ASSERTIONS[self._next()]
        return None

    def _one_character(self) -> str:
        if self._take("."):
            return "(?s:.)" if "s" in self._flags else "."
        ranges = self._bracketed_class() if self._take("[") else self._escaped_class()
        return self._literal(self._character()) if ranges is None else self._set(ranges)

    def _bracketed_class(self) -> Ranges:
        """class = "[" ["^"] member {member} "]" """
        negated = self._take("^")
        ranges = list(self._member())  # A copy, since named classes are shared.
        while not self._take("]"):
            ranges += self._member()
        return classes.complement(ranges) if negated else ranges

    def _member(self) -> Ranges:
        """member = "[:" ["^"] name ":]" | escaped-class | character ["-" character]"""
        start = self._position
        if self._take("[:") and (name := self._until(":]")) is not None:
            return self._named(classes.posix_class(name.removeprefix("^")), name[:1] == "^")
        self._position = start
        ranges = self._escaped_class()
        if ranges is not None:
            return ranges
        low = high = self._character()
        if self._peek(1) != "]" and self._take("-"):
            high = self._character()
        if high < low:
            raise self._error("invalid character class range")
        return self._fold([(low, high)])

    def _escaped_class(self) -> Ranges | None:
        """escaped-class = "\\" ("d" | "s" | "w" | "p" letter | "p{" ["^"] name "}")

        A capital letter negates it.
        """
        letter = self._peek(1)
        if self._peek() != "\\" or not letter or letter not in "dswpDSWP":
            return None
        self._position += 2
        if letter not in "pP":
            return self._named(classes.perl_class(letter.lower()), letter.isupper())
        from pykustomize.go.re2.properties import unicode_class

        name = (self._until("}") or "") if self._take("{") else self._next()
        negated = letter.isupper() != name.startswith("^")
        return self._named(unicode_class(name.removeprefix("^")), negated)

    def _named(self, ranges: Ranges, negated: bool) -> Ranges:
        if not ranges:
            raise self._error("unknown character class")
        ranges = self._fold(ranges)
        return classes.complement(ranges) if negated else ranges

    def _character(self) -> int:
        """character = any | "\\" (punctuation | control | octal | "x" hex hex | "x{" hex "}")"""
        if not self._peek():
            raise self._error("missing closing ]")
        if not self._take("\\"):
            return ord(self._next())
        letter = self._peek()
        if letter in _CONTROLS:
            return ord(_CONTROLS[self._next()])
        if letter and letter.isascii() and not letter.isalnum():
            return ord(self._next())
        if digits := self._match(_CODE):
            code = int(digits[1], 8) if digits[1] else int(digits[2] or digits[3], 16)
            if code <= sys.maxunicode:
                return code
        raise self._error("invalid escape sequence")

    def _literal(self, code: int) -> str:
        if "i" in self._flags:
            return self._set(self._fold([(code, code)]))
        return re.escape(chr(code))

    def _fold(self, ranges: Ranges) -> Ranges:
        ranges = classes.with_other_cases(ranges) if "i" in self._flags else ranges
        self._grow(len(ranges) - 1)
        return ranges

    def _set(self, ranges: Ranges) -> str:
        text, size = classes.to_pattern(ranges)
        self._grow(size)
        return text

    def _grow(self, characters: int) -> None:
        self.size += characters
        if self.size > limits.REGEX_CHARACTERS:
            raise LimitError(
                f"the pattern is past the regex size limit of {limits.REGEX_CHARACTERS} characters"
            )

    def _peek(self, ahead: int = 0) -> str:
        return self._pattern[self._position + ahead : self._position + ahead + 1]

    def _next(self) -> str:
        self._position += 1
        return self._peek(-1)

    def _take(self, text: str) -> bool:
        found = self._pattern.startswith(text, self._position)
        self._position += len(text) * found
        return found

    def _match(self, expression: str) -> re.Match[str] | None:
        match = re.compile(expression).match(self._pattern, self._position)
        if match:
            self._position = match.end()
        return match

    def _until(self, closer: str) -> str | None:
        """Read up to and past `closer`. If the pattern has none, read nothing."""
        start, end = self._position, self._pattern.find(closer, self._position)
        if end < 0:
            return None
        self._position = end + len(closer)
        return self._pattern[start:end]

    def _error(self, cause: str) -> ValueError:
        # The pattern itself is left out: it may be made of secret values.
        place = min(self._position, len(self._pattern))
        return ValueError(f"invalid regular expression near character {place}: {cause}")
