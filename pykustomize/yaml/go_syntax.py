"""ruamel.yaml's parser, brought into line with go-yaml, and its errors in our words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NoReturn

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import Reader
from ruamel.yaml.scanner import Scanner, ScannerError
from ruamel.yaml.tokens import TagToken

from pykustomize.errors import InputError
from pykustomize.yaml.dialects import Dialect
from pykustomize.yaml.flow_reader import NAME
from pykustomize.yaml.quotes import NEVER_CLOSED
from pykustomize.yaml.styles import BREAKS

_TAB_IN_INDENT = "a tab is used for indentation; use spaces"
_BAD_ESCAPE = "a string in double quotes has a bad escape; write \\\\ for a backslash"
_BAD_NAME = "expected a name after & or *; if this is text, put it in quotes"
_BAD_TAG = "a tag (!) is malformed; if this is text, put it in quotes"
_BAD_DIRECTIVE = "a directive (%) is malformed; if this is text, put it in quotes"

_URI = r"(?:[-0-9A-Za-z_;/?:@&=+$,.!~*'()[\]]|%[0-9A-Fa-f]{2})+"
_HANDLE = rf"!(?:{NAME})?!|!(?!(?:{NAME})?!)"
_TAG = rf"(?:!<({_URI})>|({_HANDLE})({_URI})|!)(?![^{BREAKS}\0 \t])"

# ruamel.yaml's own words quote the input, which may be a secret. The first that fits is used.
_CAUSES = {
    _TAB_IN_INDENT: _TAB_IN_INDENT,
    _BAD_NAME: _BAD_NAME,
    "character '\\t' that cannot start": "a tab is not allowed here; use spaces",
    "cannot start any token": "a value starts with a reserved character; put it in quotes",
    "mapping values are not": 'unexpected ": "; check the indentation, or put the text in quotes',
    "sequence entries are not": 'unexpected "- "; a list starts on a line of its own',
    "mapping keys are not": 'unexpected "? "; put the text in quotes',
    "could not find expected ':'": 'expected ": " after a key',
    "double-quoted scalar": _BAD_ESCAPE,
    "quoted scalar": NEVER_CLOSED,
    "block scalar": "unexpected text after | or >",
    "block mapping": "expected a key; check the indentation and quotes",
    "block collection": 'expected "- "; check the indentation',
    "flow sequence": 'expected "," or "]" in a list that starts with "["',
    "flow mapping": 'expected "," or "}" in a mapping that starts with "{"',
    "node content": "expected a value",
    "tag": _BAD_TAG,
    "directive": _BAD_DIRECTIVE,
    "<document start>": "expected --- before a further document",
}
_REPORTED_WHERE_THEY_START = ("while scanning a simple key", "while scanning a quoted scalar")


class EndsEarlyError(InputError):
    """The text ends inside a quote or a bracket, or where more must follow."""


def events(text: str, dialect: Dialect) -> Iterator[Any]:
    """Yield ruamel.yaml's events. A syntax error is an InputError with a line but no file."""
    loader = YAML(typ="safe", pure=True)
    loader.version = (1, 1)
    loader.Reader = _Reader
    loader.Scanner = _V3Scanner if dialect.go_yaml_version == 3 else _Scanner
    try:
        yield from loader.parse(text)
    except MarkedYAMLError as error:
        said = f"{error.context} {error.problem}"
        cause = next((ours for words, ours in _CAUSES.items() if words in said), "bad syntax")
        starts_earlier = error.context in _REPORTED_WHERE_THEY_START or "<stream end>" in said
        mark = (starts_earlier and error.context_mark) or error.problem_mark
        kind = EndsEarlyError if error.problem_mark.index >= len(text) else InputError
        raise kind(f"invalid YAML: {cause}", None, mark.line + 1) from None
    except (AssertionError, ValueError, OverflowError):  # As for `%YAML 1.7` or "\UFFFFFFFF".
        line = loader.reader.line + 1
        raise InputError("invalid YAML: a bad escape, tag or directive", None, line) from None


class _Reader(Reader):
    forward = Reader.forward_1_1


class _Scanner(Scanner):
    """go-yaml v2: tabs may separate tokens, anchors have simple names, blocks are indented."""

    ESCAPE_REPLACEMENTS = Scanner.ESCAPE_REPLACEMENTS | {"'": "'"}

    @property
    def scanner_processing_version(self) -> tuple[int, int]:
        return (1, 1)

    def _fail(self, cause: str) -> NoReturn:
        raise ScannerError(None, None, cause, self.reader.get_mark())

    def _take(self, pattern: str) -> str:
        match = re.compile(pattern).match(self.reader.buffer, self.reader.pointer)
        taken = match[0] if match else ""
        self.reader.forward(len(taken))
        return taken

    def scan_to_next_token(self) -> None:
        while True:
            self._take(r"[ \t]*" if self.flow_level or not self.allow_simple_key else " *")
            self._skip_comment()
            if not self.scan_line_break():
                return
            if not self.flow_level:
                self.allow_simple_key = True

    def _skip_comment(self) -> None:
        self._take(f"#[^{BREAKS}\0]*")

    def fetch_document_end(self) -> None:
        super().fetch_document_end()
        self.fetch_stream_end()  # Only one document is wanted, and Go reads no further.

    def scan_anchor(self, token_class: Any) -> Any:
        start = self.reader.get_mark()
        name = self._take(rf"[&*]{NAME}(?![^]{BREAKS}\0 \t?:,}}%@`])")[1:]
        if not name:
            self._fail(_BAD_NAME)
        return token_class(name, start, self.reader.get_mark())

    def scan_tag(self) -> Any:
        start = self.reader.get_mark()
        match = re.match(_TAG, self._take(_TAG))
        if match is None:
            self._fail(_BAD_TAG)
        verbatim, handle, suffix = match.groups()
        return TagToken((handle, verbatim or suffix or "!"), start, self.reader.get_mark())

    def scan_directive(self) -> Any:
        token = super().scan_directive()
        if token.name not in ("YAML", "TAG"):
            raise ScannerError(None, None, _BAD_DIRECTIVE, token.start_mark)
        return token

    def scan_plain_spaces(self, indent: int, start_mark: Any) -> list[str]:
        spaces = self._take(r"[ \t]*")
        breaks = ""
        while line_break := self.scan_line_break():
            breaks += line_break
            self.allow_simple_key = True
            if self.check_document_start() or self.check_document_end():
                return []
            if len(self._take(" *")) < indent and self.reader.peek() == "\t":
                self._fail(_TAB_IN_INDENT)
            self._take(r"[ \t]*")
        if breaks[:1] == "\n":
            return [breaks[1:] or " "]
        return [breaks or spaces] if breaks or spaces else []

    def scan_flow_scalar(self, style: str) -> Any:
        token = super().scan_flow_scalar(style)
        # Joins the halves of surrogate pairs, and refuses a half that is alone.
        token.value = token.value.encode("utf-16", "surrogatepass").decode("utf-16")
        return token

    def scan_block_scalar_indicators(self, start_mark: Any) -> tuple[bool | None, int | None]:
        hints = self._take("[-+][1-9]?|[1-9][-+]?")
        self._take(r"[ \t]*")
        digit = hints.strip("+-")
        chomping = True if "+" in hints else False if "-" in hints else None
        return chomping, int(digit) if digit else None

    def scan_block_scalar_indentation(self) -> tuple[list[str], int, Any]:
        breaks = []
        indent = max(len(self._take(" *")), 1)
        while line_break := self.scan_line_break():
            breaks.append(line_break)
            indent = max(len(self._take(" *")), indent)
        if self.reader.peek() == "\t":
            self._fail(_TAB_IN_INDENT)
        return breaks, indent, self.reader.get_mark()


class _V3Scanner(_Scanner):
    """go-yaml v3 allows tabs before a comment that follows another comment."""

    def _skip_comment(self) -> None:
        reader = self.reader
        if reader.peek() != "#":
            return
        is_alone = not reader.buffer[reader.pointer - reader.column : reader.pointer].strip(" \t")
        super()._skip_comment()
        if is_alone:
            self._take(rf"(?:[{BREAKS} \t]{{1,511}}#[^{BREAKS}\0]*)*")
