"""Schemas that a file gives its own fields, in comments beside or above their keys:

containers: # {"type": "array", "x-kubernetes-patch-strategy": "merge", ...}
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from pykustomize import yaml
from pykustomize.errors import InputError

if TYPE_CHECKING:
    from pykustomize.base.places import Place
    from pykustomize.kube.openapi import Definition
    from pykustomize.yaml.nodes import Node


class SchemaComments:
    """The reader drops comments, so they are looked for when a tree is first patched."""

    __slots__ = ("_lines", "_owners", "fields")

    def __init__(self) -> None:
        self._lines: dict[str, list[str]] = {}  # of each text that may have such a comment
        self._owners: set[object] = set()
        self.fields: dict[tuple[int, str], tuple[Definition, Any]] = {}
        """By a mapping's id and a key. The mapping is held, so that its id stays its own."""

    def attach_once(self, owner: object, tree: Any, place: Place) -> None:
        if owner not in self._owners:
            self._owners.add(owner)
            self.attach(tree, place)

    def attach(self, tree: Any, place: Place) -> None:
        """Take note of the comments of the document at `place`, which `tree` was read from."""
        lines = self._document_lines(place)
        if not any(map(_may_describe_collection, lines)):
            return
        from pykustomize.yaml.comments import attach_comments
        from pykustomize.yaml.nodes import parse

        text = "\n".join(lines)
        if root := parse(text):
            attach_comments(root, text)
            self._visit(root, tree)

    def _document_lines(self, place: Place) -> list[str]:
        text = place.text
        if text not in self._lines:
            may_have_one = "#" in text and re.search("# ?{", text)
            self._lines[text] = text.split("\n") if may_have_one else []
        lines = self._lines[text]
        if place.path or not lines:
            return []
        start = end = place.start_line
        while end < len(lines) and not lines[end].startswith("---"):
            end += 1
        return lines[start - 1 : end]

    def _visit(self, node: Node, tree: Any) -> None:
        from pykustomize.yaml.nodes import MAPPING

        if type(tree) is list:
            for child, element in zip(node.children, tree, strict=False):
                self._visit(child, element)
        elif type(tree) is dict and node.kind == MAPPING:
            for key, value in node.entries():
                found = _schema_in(value.comment) or _schema_in(key.comment or key.head)
                if found:
                    self.fields[id(tree), key.text] = found, tree
                self._visit(value, tree.get(key.text))


def _may_describe_collection(line: str) -> bool:
    """Flux and kpt put JSON after scalars, where it means nothing to a merge."""
    code, _, comment = line.partition("#")
    return code.rstrip()[-1:] in ":]}" and bool(_schema_in(comment))


def _schema_in(comment: str) -> Definition | None:
    comment = comment.lstrip("#").strip()
    if not (comment.startswith("{") and comment.endswith("}")):
        return None
    try:
        definition: Definition = yaml.read_json(comment)
    except InputError:
        return None
    return definition
