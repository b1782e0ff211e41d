"""Values files: reading them, laying one over another, and finding a value by its path."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pykustomize import yaml
from pykustomize.errors import InputError

Table = dict[str, Any]


def read_values(data: bytes, file: str) -> Table:
    """Read a values file. Its documents are layered, and of a repeated key the last one wins."""
    return layer([document.value for document in value_documents(yaml.decode(data, file), file)])


def value_documents(text: str, file: str) -> list[yaml.Document]:
    """Return the documents of a values file that are not empty."""
    # Helm reads line by line, so a block at the very end gains the newline that it lacked.
    if not text.endswith("\n"):
        text += "\n"
    _check_separators(text, file)
    documents = []
    for document in yaml.read_documents(text, yaml.VALUES, file, yaml.last_wins):
        if isinstance(document.value, dict):
            documents.append(document)
        elif document.value is not None:
            message = f"values must be a mapping{yaml.typo_hint(document.value)}"
            raise InputError(message, file, document.line)
    return documents


def _check_separators(text: str, file: str) -> None:
    before, *parts = ("\n" + text).split("\n---")
    line = before.count("\n")
    for part in parts:
        line += 1
        if part.partition("\n")[0].strip()[:1] not in ("", "#"):
            raise InputError("only a comment may follow --- in a values file", file, line)
        line += part.count("\n")


def layer(tables: Sequence[Table]) -> Table:
    """Lay each table over those before it, as `-f` does. A single table is not copied."""
    if len(tables) < 2:
        return tables[0] if tables else {}
    from deepmerge.merger import Merger

    merger = Merger([(dict, ["merge"])], ["override"], ["override"])
    layered: Table = {}
    for table in tables:
        merger.merge(layered, yaml.copy_tree(table))
    return layered


def dotted_value(table: Table, path: str) -> Any:
    """Return the value at a path such as `db.enabled`, also through typed maps, or None."""
    node: Any = table
    for key in path.split("."):
        if not isinstance(node, dict) or key not in node:
            return None
        node = node[key]
    return node
