"""YAML and JSON, read and written as the Go libraries of kustomize and Helm do."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pykustomize.yaml.builder import Repeat
from pykustomize.yaml.dialects import CONFIG, KYAML, RESOURCE, VALUES, Dialect
from pykustomize.yaml.json_text import read_json, write_json
from pykustomize.yaml.numbers import format_float
from pykustomize.yaml.reader import Document, decode, last_wins, read, read_documents, read_scalar
from pykustomize.yaml.scalars import (
    EMPTY,
    KeyPath,
    Quoted,
    Spelled,
    copy_tree,
    is_null,
    shown_key,
    text_at,
    text_of,
    to_plain,
)
from pykustomize.yaml.writer import Writer, write

__all__ = [
    "CONFIG",
    "EMPTY",
    "KYAML",
    "RESOURCE",
    "VALUES",
    "Dialect",
    "Document",
    "KeyPath",
    "Quoted",
    "Repeat",
    "Spelled",
    "Writer",
    "copy_tree",
    "decode",
    "format_float",
    "is_null",
    "last_wins",
    "locate",
    "locate_inner",
    "odd_spaces",
    "read",
    "read_documents",
    "read_json",
    "read_scalar",
    "set_in_text",
    "shown_key",
    "text_at",
    "text_of",
    "to_plain",
    "typo_hint",
    "write",
    "write_json",
    "write_pretty",
]

# Few builds need the functions below, so their modules are imported on first use.


def locate(text: str, path: Sequence[str | int], start_line: int = 1) -> int | None:
    """Return the line of a key or item or, if it is not there, of its nearest ancestor.

    It is looked for in the document at `start_line`, or else the next one that is not empty.
    The last few texts are remembered, so it is cheap to ask about one again.
    """
    # Many builds warn of a deprecated field, and one search of the text is enough for that.
    if len(path) == 1 and start_line == 1 and "\r" not in text and "---" not in text:
        before, found, after = f"\n{text}".partition(f"\n{path[0]}:")
        if found and str(path[0]) not in before + after:
            return before.count("\n") + 1
    from pykustomize.yaml.locating import find_line

    return find_line(text, path, start_line)


def locate_inner(text: str, line: int, inner_text: str, inner_line: int) -> int:
    """Return the line of `text` that holds a line of the string `inner_text`.

    `line` is that of the string's key or dash. It is also the answer if the string's lines are not
    lines of the file, as in `patch: "a: b\\nc: d"`.
    """
    from pykustomize.yaml.locating import find_inner_line

    return find_inner_line(text, line, inner_text, inner_line)


def typo_hint(*nodes: Any) -> str:
    """Return the end of a message about unexpected text, if a typo such as `name:web` explains it.

    The hint quotes nothing. It is empty if none of these keys or values looks mistyped.
    """
    from pykustomize.yaml.typos import typo_in

    typos = (typo_in(node) for node in nodes if type(node) is str)
    return next((f"; it seems that {typo}" for typo in typos if typo), "")


def odd_spaces(tree: Any) -> Iterator[tuple[KeyPath, str]]:
    """Yield the path and a warning wherever a no-break space has changed what valid YAML means."""
    from pykustomize.yaml.typos import ODD_SPACE, no_break_spaces

    return ((path, ODD_SPACE) for path in no_break_spaces(tree))


def write_pretty(tree: Any) -> str:
    """Return one document as Helm's toYamlPretty prints it, with go-yaml v3."""
    from pykustomize.yaml.node_writer import write_tree

    return write_tree(tree)


def set_in_text(text: str, edits: Mapping[KeyPath, Any]) -> str:
    """Set the value at each path, and return the document as kyaml prints it, stripped.

    A scalar takes the new text and keeps its type and style. What is missing is added.
    """
    from pykustomize.yaml.in_text import set_values

    return set_values(text, edits)
