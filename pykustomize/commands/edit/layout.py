"""Where the nodes and comments of a YAML text are. A position is an index into the text."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pykustomize import yaml
from pykustomize.commands.edit.spelling import BlockStyle
from pykustomize.yaml.nodes import FLOW, MAPPING, SCALAR, SEQUENCE, Node, parse
from pykustomize.yaml.styles import FOLDED, LITERAL

BLOCK_SCALARS = (LITERAL, FOLDED)


def is_empty(node: Node) -> bool:
    return node.kind == SCALAR and not (node.text or node.style or node.anchor or node.tag)


def is_block_node(node: Node) -> bool:
    return node.kind in (MAPPING, SEQUENCE) and node.style != FLOW


def _scalars(node: Node) -> Iterator[Node]:
    if node.kind == SCALAR:
        yield node
    for child in node.children:
        yield from _scalars(child)


class Layout:
    """Every line of the text must end in "\\n"."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.root = parse(text, yaml.CONFIG) or Node(SCALAR)
        self.style = BlockStyle(self._usual_indent(MAPPING) or 2, self._usual_indent(SEQUENCE))
        self._comments = list(re.finditer(r"(?<!\S)#.*", self._with_scalars_masked()))

    def comments(self, start: int, end: int) -> dict[int, str]:
        """Return the comments between two positions, each by its own position."""
        return {found.start(): found[0] for found in self._comments if start <= found.start() < end}

    def _with_scalars_masked(self) -> str:
        """A `#` within a scalar starts no comment, except on the line of a `|` or `>`."""
        masked = list(self.text)
        for node in _scalars(self.root):
            start = self.next_line(node.start) if node.style in BLOCK_SCALARS else node.start
            masked[start : node.end] = self.text[start : node.end].replace("#", "x")
        return "".join(masked)

    def _usual_indent(self, kind: str) -> int:
        values = self.root.children[1::2]
        first = next((node for node in values if node.kind == kind and is_block_node(node)), None)
        return self.column(first) - self.column(self.root) if first else 0

    def column(self, block: Node) -> int:
        first = block.children[0]
        start = first.start if block.kind == MAPPING else self.dash(first)
        return start - self.line_start(start)

    def dash_column(self) -> int:
        """Return the column for the dashes of a new list at the top level."""
        return self.column(self.root) + self.style.dash_indent

    def dash(self, item: Node) -> int:
        """Find the dash of a list's item, which may be on an earlier line."""
        end = item.start
        while True:
            start = self.line_start(end)
            before = self.text[start:end].lstrip()
            if before.startswith("-") or not start:
                return end - len(before)
            end = start - 1

    def end(self, node: Node) -> int:
        """The parser's own end of a block is where the next node starts."""
        if node.style in BLOCK_SCALARS:
            return node.end - (self.text[node.end - 1] == "\n")
        if not is_block_node(node):
            return node.end
        if node.kind == MAPPING:
            return self.value_end(*node.children[-2:])
        return self.end(node.children[-1])

    def value_end(self, key: Node, value: Node) -> int:
        if not is_empty(value):
            return self.end(value)
        return self.text.find(":", key.end, value.end) + 1 or key.end

    def line_start(self, position: int) -> int:
        return self.text.rfind("\n", 0, position) + 1

    def above_comments(self, position: int) -> int:
        """Return the start of the line, or of the comments that lead up to it."""
        start = self.line_start(position)
        while start and self._is_comment_line(above := self.line_start(start - 1), start):
            start = above
        return start

    def _is_comment_line(self, start: int, end: int) -> bool:
        return self.text[start:end].lstrip().startswith("#") and bool(self.comments(start, end))

    def next_line(self, position: int) -> int:
        return self.text.index("\n", position) + 1
