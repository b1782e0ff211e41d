"""The slow reader, for documents that the fast one does not understand or that are invalid."""

from __future__ import annotations

import re
from typing import Any

from pykustomize.errors import BuildError, InputError
from pykustomize.yaml.builder import MERGE, UNFINISHED, Builder, collection_as_key
from pykustomize.yaml.nodes import ALIAS, FLOW, SCALAR, SEQUENCE, Node, OnWork, parse
from pykustomize.yaml.scalars import text_of

_UP_TO_A_SECOND_OBJECT = r"[\s,]*(?:(?:#.*\n|\{\s*\})[\s,]*)*\{(?!\s*\})"


def read_fully(
    text: str, builder: Builder, line: int | None = None, on_work: OnWork | None = None
) -> tuple[Any, int]:
    """Return the first document's value and row. An error has a line but no file."""
    root = parse(text, builder.dialect, line, on_work)
    if root is None:
        return None, 0
    if root.style == FLOW and (match := re.compile(_UP_TO_A_SECOND_OBJECT).match(text, root.end)):
        second = text.count("\n", 0, match.end()) + 1
        raise InputError("a second object follows the first; put a line --- between", None, second)
    return _value(root, builder), root.row


def _value(node: Node, builder: Builder, depth: int = 0, in_flow: bool = False) -> Any:
    try:
        if node.kind == ALIAS:
            return builder.alias(node.text, depth)
        if node.anchor:
            builder.anchors[node.anchor] = UNFINISHED
        if node.kind == SCALAR:
            value = _scalar(node, builder, in_flow)
        else:
            value = _collection(node, builder, depth + 1)
    except BuildError as error:
        error.line = error.line or node.row + 1
        raise
    if node.anchor:
        builder.finish_anchor(node.anchor, value)
    return value


def _scalar(node: Node, builder: Builder, in_flow: bool) -> Any:
    dialect = builder.dialect
    if node.tag:
        return dialect.tagged(node.tag, node.text)
    if node.style:
        return dialect.quoted(node.text)
    return dialect.plain_in_flow(node.text) if in_flow else dialect.plain(node.text)


def _collection(node: Node, builder: Builder, depth: int) -> Any:
    in_flow = node.style == FLOW
    if node.kind == SEQUENCE:
        items: list[Any] = []
        for item in node.children:
            builder.append(items, _value(item, builder, depth, in_flow), item.row)
        return items
    mapping: dict[str, Any] = {}
    for key_node, value_node in node.entries():
        try:
            key = _key(key_node, builder, depth)
            builder.put(mapping, key, _value(value_node, builder, depth, in_flow), key_node.row)
        except BuildError as error:
            error.line = error.line or key_node.row + 1
            raise
    return mapping


def _key(node: Node, builder: Builder, depth: int) -> Any:
    value = _value(node, builder, depth) if node.kind != SCALAR or node.anchor else None
    if isinstance(value, (dict, list)):
        raise collection_as_key()
    if node.kind == ALIAS:
        return str(value) if isinstance(value, str) else builder.key(text_of(value))
    if node.tag == "!!merge" and node.text == "<<":
        return MERGE
    if not node.tag and not node.style:
        return builder.key(node.text)
    if node.tag:
        value = builder.dialect.tagged(node.tag, node.text)
        return str(value) if isinstance(value, str) else builder.key(node.text)
    return node.text
