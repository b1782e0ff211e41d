"""Attaches comments to nodes as go-yaml v3 does: above one (head), beside it, or below (foot)."""

from __future__ import annotations

from pykustomize.yaml.nodes import ALIAS, FLOW, MAPPING, SCALAR, Node
from pykustomize.yaml.styles import FOLDED, LITERAL


def attach_comments(root: Node, text: str) -> tuple[str, str]:
    """Set the comments of the nodes. Return those that open and close the whole document."""
    walk = _Walk(text)
    walk.visit(root, root)
    walk.read_gap(len(text), None)
    return walk.head, walk.foot


def _join(first: str, second: str) -> str:
    return f"{first}\n{second}" if first else second


class _Walk:
    """Visits the nodes in the order of the text. Comments are in the gaps between them."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0
        self._last: Node | None = None  # A comment on the same line belongs to this node.
        self._last_is_key = False
        # The keys and items around the current position, outermost first, each with its column.
        self._open: list[tuple[int, Node]] = []
        self._level = 0
        self.head = self.foot = ""

    def visit(self, node: Node, owner: Node | None) -> None:
        """Comments above the node go to `owner`. It is None if a parent has them already."""
        if node.kind in (SCALAR, ALIAS):
            self._visit_scalar(node, owner)
        elif node.style == FLOW:
            self._visit_flow(node, owner)
        else:
            self._visit_block(node)

    def _visit_scalar(self, node: Node, owner: Node | None) -> None:
        if node.start == node.end:
            return
        self.read_gap(node.start, owner or node)
        self._last, self._last_is_key, self._at = node, False, node.end
        if node.style in (LITERAL, FOLDED):
            source = self._text[node.start : node.end]
            _, sign, comment = source.partition("\n")[0].partition("#")
            node.comment = sign + comment
            self._at = node.start + len(source.rstrip())

    def _visit_flow(self, node: Node, owner: Node | None) -> None:
        self.read_gap(node.start, owner or node)
        outer, self._open = self._open, []
        for child in node.children:
            self.visit(child, child)
        self.read_gap(node.end, node.children[-1] if node.children else node)
        self._open = outer
        self._last, self._last_is_key = node, False

    def _visit_block(self, node: Node) -> None:
        level = self._level
        self._level += 1
        pairs = node.entries() if node.kind == MAPPING else ((n, n) for n in node.children)
        for owner, value in pairs:
            start = owner.start if node.kind == MAPPING else self._find_dash(owner)
            self.read_gap(start, owner)
            self._open[level:] = [(self._column(start), owner)]
            if node.kind == MAPPING:
                self.visit(owner, owner)
                self._last_is_key = True
            else:
                self._last = None
            self.visit(value, None)
        self._level = level

    def _find_dash(self, item: Node) -> int:
        at = self._at
        for line in self._text[at : item.start].split("\n"):
            code = line.partition("#")[0]
            if code.lstrip(" :")[:1] == "-" and line[:3] != "---":
                return at + code.index("-")
            at += len(line) + 1
        return item.start

    def _column(self, index: int) -> int:
        return index - self._text.rfind("\n", 0, index) - 1

    def read_gap(self, end: int, following: Node | None) -> None:
        """Attach the comments up to `end`. `following` is the next node, or None at the end."""
        lines = self._text[self._at : end].split("\n")
        is_start = self._at == 0
        self._at = max(self._at, end + (self._text[end : end + 1] == "-"))
        if not is_start and self._last and "#" in lines[0]:
            self._last.comment = lines[0][lines[0].index("#") :]
            lines[0] = ""
        if not any("#" in line for line in lines):
            return
        if not is_start and "#" not in lines[0]:
            del lines[0]
        head = self._take_feet(lines, is_start)
        if following is None:
            self.foot = _join(self.foot, head.rstrip("\n")) if head else self.foot
        elif is_start and ("\n\n" in head or head.endswith("\n")):
            self.head, _, following.head = (head + "\n").rpartition("\n\n")
        elif head:
            following.head = _join(following.head, head)

    def _take_feet(self, lines: list[str], is_start: bool) -> str:
        """Attach the foot comments of earlier entries. Return the rest: the next node's head."""
        indent = self._open[-1][0] if self._open else 0
        text, column, closes = "", 0, False
        seen_blank, is_first = False, True
        for number, line in enumerate(lines):
            is_last = number == len(lines) - 1
            comment = line.lstrip(" \t")
            if not comment and not is_last:
                if text and not seen_blank and closes and not is_start:
                    self._give_foot(text, column)
                    text, is_first = "", False
                elif text and text[-1] != "\n":
                    text += "\n"
                seen_blank = True
                continue
            here = len(line) - len(comment)
            at_end = is_last and self._at >= len(self._text) and not comment
            if text and (
                (here < indent and here != column and not at_end)
                or (at_end and not seen_blank and closes)
            ):
                # A line with less indent ends the comment. The first goes to the innermost entry.
                self._give_foot(text, indent if is_first and not at_end else column)
                text, is_first = "", False
            if "#" in comment:
                if not text:
                    column = here
                    closes = (number == 0 and not self._last_is_key) or column < indent
                text = _join(text, comment[comment.index("#") :])
        return text

    def _give_foot(self, text: str, column: int) -> None:
        owners = [owner for indent, owner in self._open if indent <= column]
        if owners:
            owners[-1].foot = _join(owners[-1].foot, text)
        else:
            self.foot = _join(self.foot, text)
