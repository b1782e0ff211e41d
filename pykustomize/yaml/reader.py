"""From the bytes of a file to documents: encodings, separators, and the choice of reader."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from pykustomize.errors import BuildError, InputError, LimitError
from pykustomize.yaml.block_reader import BlockReader
from pykustomize.yaml.builder import Builder, Repeat, Unsupported, too_deep
from pykustomize.yaml.dialects import Dialect
from pykustomize.yaml.lines import Shapes
from pykustomize.yaml.scalars import is_null, shown_key

if TYPE_CHECKING:
    from pykustomize.yaml.nodes import OnWork

OnRepeatedKey = Callable[[str, int], None]

_LARGE_DOCUMENT = 20_000  # characters
_ALLOWED_ASCII = bytes(range(0x20, 0x7F)) + b"\t\n"
_VERSION_DIRECTIVE = r"(?m)^%YAML[ \t]+1\.[0-9]+(?=(?:[ \t]*(?:#.*)?\n)+---)"


class Document:
    """One document of a file. `line` is that of its first content."""

    __slots__ = ("line", "repeats", "value")

    def __init__(self, value: Any, line: int, repeats: Sequence[Repeat] = ()) -> None:
        self.value = value
        self.line = line
        self.repeats = repeats

    def __repr__(self) -> str:
        return f"Document({self.value!r}, line={self.line})"


def decode(data: bytes, file: str | None) -> str:
    """Return the text of a YAML file, which is UTF-8 unless it has a UTF-16 byte-order mark."""
    encoding = "UTF-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "UTF-8"
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"the file is not valid {encoding}; save it as UTF-8", file, line
        ) from None


def last_wins(key: str, line: int) -> None:
    """An `on_repeated_key` that accepts a repeated key in silence."""


def read_documents(
    text: str,
    dialect: Dialect,
    file: str | None = None,
    on_repeated_key: OnRepeatedKey | None = None,
) -> list[Document]:
    """Return the documents that are not empty or null.

    A repeated key is an error, unless `on_repeated_key` is given: then that is called with the key,
    as a message may show it, and its line, and the last value wins.
    """
    reader = Reader(Builder(dialect, len(text)), file)
    parts = _split_at_separators(normalize(text, file), file)
    documents = [reader.read(part, line) for part, line in parts]
    for document in documents:
        _report_repeats(document, file, on_repeated_key)
    return [document for document in documents if not is_null(document.value)]


def read(
    text: str,
    dialect: Dialect,
    file: str | None = None,
    on_repeated_key: OnRepeatedKey | None = None,
    on_slow_work: OnWork | None = None,
) -> Any:
    """Return the value of the first document, as Go's Unmarshal does; None if it is empty."""
    reader = Reader(Builder(dialect, len(text)), file)
    document = reader.read(normalize(text, file), 1, on_slow_work)
    _report_repeats(document, file, on_repeated_key)
    return document.value


def _report_repeats(document: Document, file: str | None, report: OnRepeatedKey | None) -> None:
    for repeat in document.repeats:
        if report is None:
            raise repeat.error(file)
        report(shown_key(repeat.key), repeat.line)


def read_scalar(text: str, dialect: Dialect) -> Any:
    """Return what `text` is when it stands in a document without quotes."""
    return dialect.plain(text)


def normalize(text: str, file: str | None) -> str:
    """Make all line breaks "\\n", drop `%YAML` directives, and refuse what YAML forbids."""
    if "\r" in text or "\x85" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\x85", "\n")
    unusual = text.encode("utf-8", "surrogatepass").translate(None, _ALLOWED_ASCII)
    for character in dict.fromkeys(unusual.decode("utf-8", "surrogatepass")) if unusual else ():
        code = ord(character)
        is_byte = 0xD800 <= code < 0xE000
        if is_byte or code < 0xA0 or code in (0xFFFE, 0xFFFF):
            what = "bytes that are not UTF-8" if is_byte else f"the control character U+{code:04X}"
            line = text.count("\n", 0, text.index(character)) + 1
            raise InputError(f"invalid YAML: the text holds {what}", file, line)
    text = text.removeprefix("\ufeff")
    return re.sub(_VERSION_DIRECTIVE, "", text) if "%YAML" in text else text


def _split_at_separators(text: str, file: str | None) -> Iterator[tuple[str, int]]:
    """Cut at `---` lines before parsing, as kustomize and Helm do. Yield parts and first lines."""
    start, line = 0, 1
    while (cut := text.find("\n---", start)) >= 0 and (end := text.find("\n", cut + 1)) >= 0:
        part = text[start : cut + 1]
        yield part, line
        line += part.count("\n")
        if text[cut + 4 : end].strip()[:1] not in "#":
            raise InputError("invalid YAML: only a comment may follow --- on its line", file, line)
        start, line = end + 1, line + 1
    yield text[start:], line


class Reader:
    """Reads the parts of one text, each with the fastest reader that understands it."""

    __slots__ = ("_builder", "_file", "_shapes")

    def __init__(self, builder: Builder, file: str | None = None) -> None:
        self._builder = builder
        self._shapes = Shapes(builder)
        self._file = file

    def read(self, text: str, first_line: int, on_slow_work: OnWork | None = None) -> Document:
        """Return the first document of `text`."""
        text = text.removeprefix("\ufeff")
        try:
            value, first_row = self._value_and_row(text, on_slow_work)
        except BuildError as error:
            from pykustomize.yaml.typos import explain

            cause = explain(error, text) if isinstance(error, InputError) else error
            line = first_line + (cause.line or 1) - 1
            raise type(cause)(cause.message, self._file, line) from None
        except RecursionError:  # A deeply nested template may have left little stack.
            raise too_deep()._at(self._file, first_line) from None
        if repeats := self._builder.repeats:
            repeats = [each.replace(line=first_line + each.line - 1) for each in repeats]
        return Document(value, first_line + first_row, repeats)

    def _value_and_row(self, text: str, on_slow_work: OnWork | None) -> tuple[Any, int]:
        self._builder.start_document()
        fast = BlockReader(text, self._builder, self._shapes)
        try:
            if "\u2028" not in text and "\u2029" not in text:  # go-yaml breaks lines at these.
                return fast.read()
        except BuildError as error:
            # The full reader knows better where an error is, but is too slow for a large text.
            if isinstance(error, LimitError) or len(text) > _LARGE_DOCUMENT:
                error.line = fast.row + 1
                raise
        except Unsupported:
            if len(text) > _LARGE_DOCUMENT:
                from pykustomize.yaml.excerpts import check_json_near, check_yaml_from

                check_json_near(text, fast.row)
                check_yaml_from(text, fast.open_rows(), self._builder.dialect, on_slow_work)
        from pykustomize.yaml.full_reader import read_fully

        self._builder.start_document()
        return read_fully(text, self._builder, fast.row + 1, on_slow_work)
