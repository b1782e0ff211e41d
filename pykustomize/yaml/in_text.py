"""Changing values in a YAML text, which is then printed as kustomize's kyaml prints it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from pykustomize.errors import InputError
from pykustomize.yaml import styles
from pykustomize.yaml.comments import attach_comments
from pykustomize.yaml.dialects import RESOURCE
from pykustomize.yaml.node_writer import NodeWriter, to_node
from pykustomize.yaml.nodes import ALIAS, MAPPING, SCALAR, Node, parse
from pykustomize.yaml.reader import normalize
from pykustomize.yaml.scalars import KeyPath, Quoted, Spelled, text_of
from pykustomize.yaml.timestamps import parse_timestamp


def set_values(text: str, edits: Mapping[KeyPath, Any]) -> str:
    text = normalize(text, None)
    root = parse(text)
    if root is None:
        raise InputError("the text holds no YAML document")
    head, foot = attach_comments(root, text)
    for path, value in edits.items():
        _set(root, path, value)
    return NodeWriter(indents_sequences=False).document(root, head, foot).strip()


def _set(node: Node, path: Sequence[str | int], value: Any) -> None:
    for taken, step in enumerate(path, 1):
        if node.kind in (ALIAS, SCALAR):
            raise InputError("the path leads through an alias or a scalar in the embedded YAML")
        at = _position(node, step)
        if at is None:
            for inner in reversed(path[taken:]):
                value = {inner: value} if isinstance(inner, str) else [value]
            if node.kind == MAPPING:
                node.children.append(_scalar_node(step))
            node.children.append(to_node(value, _scalar_node))
            return
        if taken == len(path) and node.children[at].kind != SCALAR:
            node.children[at] = to_node(value, _scalar_node)
            return
        node = node.children[at]
    _set_text(node, text_of(value))


def _position(node: Node, step: str | int) -> int | None:
    if node.kind != MAPPING:
        if isinstance(step, str):
            raise InputError("the path names a field of a list in the embedded YAML")
        return step if step < len(node.children) else None
    keys = (2 * at + 1 for at, (key, _) in enumerate(node.entries()) if key.text == step)
    return next(keys, None)


def _set_text(node: Node, text: str) -> None:
    """Change a scalar's text. It keeps its type, by quotes or a tag if need be."""
    old_tag = _implicit_tag(node.text)
    if not node.tag and not node.style and old_tag != _implicit_tag(text):
        if old_tag == "!!str":
            node.style = styles.DOUBLE
        else:
            node.tag = old_tag
    node.text = text


def _implicit_tag(text: str) -> str:
    value = RESOURCE.plain(text)
    if type(value) is Spelled:
        value = value.value
    if value is None:
        return "!!null"
    return "!!timestamp" if parse_timestamp(text) else f"!!{type(value).__name__}"


def _scalar_node(value: Any) -> Node:
    text = text_of(value)
    if "\n" in text:
        return Node(SCALAR, text, styles.LITERAL)
    is_quoted = type(value) is Quoted or (type(value) is str and _implicit_tag(text) != "!!str")
    return Node(SCALAR, text, styles.DOUBLE if is_quoted else styles.PLAIN)
