"""YAML and JSON, read and written as the Go libraries of kustomize and Helm do."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from pykustomize.yaml.dialects import CONFIG, KYAML, RESOURCE, VALUES, Dialect
from pykustomize.yaml.json_text import read_json, write_json
from pykustomize.yaml.numbers import format_float
from pykustomize.yaml.reader import Document, decode, last_wins, read, read_documents, read_scalar
from pykustomize.yaml.scalars import (
    EMPTY,
    Quoted,
    Spelled,
    copy_tree,
    is_null,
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
    "Quoted",
    "Spelled",
    "Writer",
    "copy_tree",
    "decode",
    "format_float",
    "is_null",
    "last_wins",
    "locate",
    "read",
    "read_documents",
    "read_json",
    "read_scalar",
    "set_in_text",
    "text_at",
    "text_of",
    "to_plain",
    "write",
    "write_json",
    "write_pretty",
]

# Few builds need the functions below, so their modules are imported on first use.


def locate(text: str, path: Sequence[str | int], start_line: int = 1) -> int | None:
    """Return the line of a key or item, or of its nearest ancestor, for an error message.

    It is looked for in the first document that starts at or after `start_line`.
    """
    from pykustomize.yaml.locating import find_line

    return find_line(text, path, start_line)


def write_pretty(tree: Any) -> str:
    """Return one document as Helm's toYamlPretty prints it, with go-yaml v3."""
    from pykustomize.yaml.node_writer import write_tree

    return write_tree(tree)


def set_in_text(text: str, edits: Mapping[tuple[str | int, ...], Any]) -> str:
    """Set the value at each path, and return the document as kyaml prints it, stripped.

    A scalar takes the new text and keeps its type and style. What is missing is added.
    """
    from pykustomize.yaml.in_text import set_values

    return set_values(text, edits)
