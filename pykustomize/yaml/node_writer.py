"""go-yaml v3's emitter, which keeps the order, styles and comments of nodes and never folds."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from pykustomize.yaml import styles
from pykustomize.yaml.dialects import replace_invalid_bytes
from pykustomize.yaml.key_order import sort_keys
from pykustomize.yaml.nodes import ALIAS, FLOW, MAPPING, SCALAR, SEQUENCE, Node
from pykustomize.yaml.numbers import format_yaml_float
from pykustomize.yaml.output import OutputLimits, to_builtin
from pykustomize.yaml.scalars import text_of


def write_tree(tree: Any) -> str:
    """Return what go-yaml v3 makes of Go's maps, slices and scalars."""
    root = to_node(tree, _go_scalar, lambda keys: sort_keys(keys, letters_end_numbers=True))
    return NodeWriter(indents_sequences=True).document(root)


def to_node(
    tree: Any,
    scalar_node: Callable[[Any], Node],
    order: Callable[[Iterable[str]], Iterable[str]] = list,
) -> Node:
    output_limits = OutputLimits()

    def convert(value: Any, depth: int) -> Node:
        if not isinstance(value, (dict, list, tuple)):
            return scalar_node(value)
        output_limits.enter(len(value), depth)
        node = Node(MAPPING if isinstance(value, dict) else SEQUENCE)
        if isinstance(value, dict):
            value = [part for key in order(value) for part in (key, value[key])]
        node.children = [convert(child, depth + 1) for child in value]
        return node

    return convert(tree, 0)


def _go_scalar(value: Any) -> Node:
    if isinstance(value, bytes):
        return to_node(list(value), _go_scalar)
    value = to_builtin(value)
    if type(value) is not str:
        return Node(SCALAR, format_yaml_float(value) if type(value) is float else text_of(value))
    if replace_invalid_bytes(value) == value:
        return Node(SCALAR, value, styles.LITERAL if "\n" in value else styles.usual_style(value))
    text = to_builtin(value.encode("utf-8", "surrogateescape"))
    if len(text) >= 70:
        text = "".join(text[at : at + 70] + "\n" for at in range(0, len(text), 70))
    node = Node(SCALAR, text)
    node.tag = "!!binary"
    return node


class NodeWriter:
    """`indent` is always that of the enclosing collection, and -2 around the root."""

    __slots__ = ("_blank_line_at", "_indents_sequences", "_limits", "_parts")

    def __init__(self, indents_sequences: bool) -> None:
        self._indents_sequences = indents_sequences
        self._parts: list[str] = []
        self._limits = OutputLimits()
        self._blank_line_at = -1  # After a foot comment, a blank line precedes this indent.

    def document(self, root: Node, head: str = "", foot: str = "") -> str:
        if head:
            self._comment(head, 0)
            self._write("\n")
        self._comment(root.head, 0)
        self._block_node(root, -2)
        if foot:
            self._blank_line_at = 0
            self._comment(foot, 0)
        self._end_line()
        return "".join(self._parts)

    def _write(self, text: str) -> None:
        if text:
            self._limits.characters.spend(len(text))
            self._parts.append(text)

    def _last_character(self) -> str:
        return self._parts[-1][-1] if self._parts else "\n"

    def _word(self, text: str) -> None:
        if text and self._last_character() not in styles.BREAKS + " [{":
            text = " " + text
        self._write(text)

    def _end_line(self) -> None:
        if self._last_character() not in styles.BREAKS:
            self._write("\n")

    def _start_line(self, indent: int) -> None:
        """Go to the indent on a new line, or on this one if it has only `-`, `?` and `:` so far."""
        if self._parts and type(self._parts[-1]) is _Opener:
            self._write(" ")
        else:
            self._end_line()
            self._write("\n" * (self._blank_line_at == indent) + " " * indent)
        self._blank_line_at = -1

    def _comment(self, comment: str, indent: int) -> None:
        for line in comment.splitlines():
            if line:
                self._start_line(indent)
            self._write(line + "\n")

    def _closing_comment(self, comment: str, indent: int) -> None:
        if comment:
            self._comment(comment, indent)
            self._blank_line_at = indent

    def _line_comment(self, comment: str) -> None:
        if comment:
            self._word(comment + "\n")

    def _block_node(self, node: Node, indent: int, key: Node | None = None) -> None:
        comment = key.comment if key else ""
        if node.style == FLOW or not node.children:
            self._inline_node(node, indent, node.comment or comment)
            return
        self._properties(node)
        self._line_comment(comment)
        if node.kind == MAPPING:
            self._block_mapping(node, indent + 2)
        else:
            self._block_sequence(
                node, indent if key and not self._indents_sequences else indent + 2
            )

    def _block_mapping(self, node: Node, indent: int) -> None:
        for key, value in node.entries():
            self._comment(key.head, indent)
            self._start_line(indent)
            if _is_simple_key(key):
                self._inline_node(key, indent, is_key=True)
                self._write(":")
                self._block_node(value, indent, key)
            else:
                self._write(_Opener("?"))
                self._block_node(key, indent)
                self._start_line(indent)
                self._write(_Opener(":"))
                self._block_node(value, indent)
            self._closing_comment(key.foot, indent)

    def _block_sequence(self, node: Node, indent: int) -> None:
        for item in node.children:
            self._comment(item.head, indent)
            self._start_line(indent)
            self._write(_Opener("-"))
            self._block_node(item, indent)
            self._closing_comment(item.foot, indent)

    def _properties(self, node: Node) -> None:
        self._word(node.anchor and "&" + node.anchor)
        if node.tag:
            self._word(node.tag if node.tag[0] == "!" else f"!<{node.tag}>")

    def _inline_node(
        self,
        node: Node,
        indent: int,
        comment: str = "",
        is_key: bool = False,
        in_flow: bool = False,
    ) -> None:
        """Write a scalar, an alias or a flow collection, and the comment on its line."""
        self._properties(node)
        inner = max(indent, 0) + 2
        self._limits.check_room_for(node.text, inner)
        if node.kind == ALIAS:
            self._word("*" + node.text)
        elif node.kind != SCALAR:
            self._flow_collection(node, inner)
        elif (style := _style_of(node, is_key, in_flow)) in (styles.LITERAL, styles.FOLDED):
            self._word(styles.block_header(style, node.text))
            self._line_comment(comment)
            self._end_line()
            text = _unfold(node.text) if style == styles.FOLDED else node.text
            self._write(styles.indent_lines(text, inner))
            return
        elif node.text or style != styles.PLAIN:
            self._word(styles.spell(node.text, style, inner))
        elif self._parts:  # The item is empty, so the next dash must go on a new line.
            self._parts[-1] = str(self._parts[-1])
        self._line_comment(comment)

    def _flow_collection(self, node: Node, indent: int) -> None:
        opener, closer = "{}" if node.kind == MAPPING else "[]"
        entries = node.entries() if node.kind == MAPPING else ((None, n) for n in node.children)
        self._word(opener)
        comma = ""
        for key, value in entries:
            self._write(comma)
            self._comment((key or value).head, indent)
            if self._last_character() == "\n":
                self._start_line(indent)
            if key:
                is_simple = _is_simple_key(key)
                self._word("" if is_simple else "?")
                self._inline_node(key, indent, is_key=is_simple, in_flow=True)
                self._write(":" if is_simple else " :")
            self._inline_node(value, indent, in_flow=True)
            comma = ","
            if value.comment:
                self._write(comma)
                self._line_comment(value.comment)
                comma = ""
        if node.kind == SEQUENCE and self._last_character() == "\n":
            self._start_line(indent - 2)
        self._write(closer)


class _Opener(str):
    """An indicator after which a block collection may start on the same line."""

    __slots__ = ()


def _is_simple_key(key: Node) -> bool:
    return not key.children and styles.fits_simple_key(key.text)


def _style_of(node: Node, is_key: bool, in_flow: bool) -> str:
    text = node.text
    wanted = node.style or (styles.LITERAL if "\n" in text else styles.PLAIN)
    if wanted in (styles.LITERAL, styles.FOLDED) and (is_key or in_flow):
        return styles.DOUBLE
    if wanted in (styles.LITERAL, styles.FOLDED):
        text = text.replace("\t", "t")  # Unlike v2, v3 lets a block hold tabs.
    if wanted == styles.PLAIN and (
        (not text and (is_key or in_flow)) or (in_flow and any(c in text for c in ",?:[]{}"))
    ):
        wanted = styles.SINGLE
    return styles.allowed_style(text, wanted)


def _unfold(text: str) -> str:
    """Double the breaks that a folded block would turn into spaces, and the one at its end."""
    lines = text.split("\n")
    following = "last"
    for number in reversed(range(len(lines))):
        line = lines[number]
        if line[:1] not in " \t" and following[0] not in " \t" and number < len(lines) - 1:
            lines[number] += "\n"
        following = line or following
    return "\n".join(lines)
