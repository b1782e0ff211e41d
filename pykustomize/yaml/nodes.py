"""A document as it was written, with positions and styles, from the full parser."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from pykustomize import limits
from pykustomize.errors import LimitError
from pykustomize.yaml.builder import too_deep
from pykustomize.yaml.dialects import RESOURCE, Dialect

SCALAR, ALIAS, SEQUENCE, MAPPING = "Scalar", "Alias", "SequenceStart", "MappingStart"
FLOW = "{"

_STANDARD_TAGS = "tag:yaml.org,2002:"

OnWork = Callable[[int], None]
"""Is called with the cost of each step of the full parser. Reading one character costs 1."""

_WORK_PER_DOCUMENT = 256
_WORK_PER_LINE_OR_WORD = 4
_WORK_PER_NODE = 32


class Node:
    """`text` is a scalar's content or an alias's name. A mapping's keys and values alternate.

    `style` is a scalar's quote or block indicator, or FLOW. `start` and `end` index the source.
    """

    __slots__ = (
        "anchor",
        "children",
        "comment",
        "end",
        "foot",
        "head",
        "kind",
        "row",
        "start",
        "style",
        "tag",
        "text",
    )

    def __init__(self, kind: str, text: str = "", style: str = "") -> None:
        self.kind = kind
        self.text = text
        self.style = style
        self.children: list[Node] = []
        self.anchor = self.tag = ""
        self.head = self.comment = self.foot = ""  # Comments above, beside and below.
        self.row = self.start = self.end = 0

    def entries(self) -> Iterator[tuple[Node, Node]]:
        return zip(self.children[::2], self.children[1::2], strict=True)


def parse(
    text: str, dialect: Dialect = RESOURCE, line: int | None = None, on_work: OnWork | None = None
) -> Node | None:
    """Return the root of the first document, or None. As in Go, what follows it is not read.

    `line` is where the fast reader gave up, to be named if the document is too large.
    """
    from pykustomize.yaml.go_syntax import events

    work_left = limits.YAML_RARE_SYNTAX_CHARACTERS

    def spend(work: int) -> None:
        nonlocal work_left
        work_left -= work
        if work_left < 0:
            raise _too_large(line)
        if on_work:
            on_work(work)

    spend(_WORK_PER_DOCUMENT + len(text))
    spend(_WORK_PER_LINE_OR_WORD * (text.count("\n") + len(text.split())))
    unfinished: list[Node] = []
    stream = events(text, dialect)
    for event in stream:
        kind = type(event).__name__.removesuffix("Event")
        if kind in (SCALAR, ALIAS, SEQUENCE, MAPPING):
            # Inside brackets, each token costs ruamel.yaml time for every open bracket.
            in_flow = bool(unfinished) and unfinished[-1].style == FLOW
            spend(_WORK_PER_NODE + 2 * len(unfinished) * in_flow)
            node = _node_of(kind, event)
            if node.tag == "!" and dialect.go_yaml_version == 3:  # In v2, `! 1` is a string.
                node.tag = ""
            if unfinished:
                unfinished[-1].children.append(node)
            if kind in (SEQUENCE, MAPPING):
                unfinished.append(node)
            if len(unfinished) > limits.YAML_DEPTH:
                error = too_deep()
                error.line = node.row + 1
                raise error
        elif kind in ("SequenceEnd", "MappingEnd"):
            node = unfinished.pop()
            node.end = event.end_mark.index
        else:
            continue
        if not unfinished:
            next(stream)  # Ending the document makes the parser check the next token.
            return node
    return None


def _too_large(line: int | None) -> LimitError:
    size = limits.YAML_RARE_SYNTAX_CHARACTERS // limits.MIB
    message = (
        f"the YAML is invalid or has rare syntax, for which the limit is {size} MiB, "
        f"with a node counted as {_WORK_PER_NODE} characters"
    )
    return LimitError(message, None, line)


def _node_of(kind: str, event: Any) -> Node:
    if kind == ALIAS:
        node = Node(kind, event.anchor)
    else:
        if kind == SCALAR:
            node = Node(kind, event.value, event.style or "")
        else:
            node = Node(kind, style=FLOW if event.flow_style else "")
        node.anchor = event.anchor or ""
        node.tag = (event.tag or "").replace(_STANDARD_TAGS, "!!")
    node.row, node.start = event.start_mark.line, event.start_mark.index
    node.end = event.end_mark.index
    return node
