"""Moves entries from one field of a kustomization to another, with their comments and spelling.

`rewrite` would delete them in one place and write them anew in the other. So each change here first
moves the text, as far as its form allows, and then has `rewrite` put the rest right.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pykustomize import yaml
from pykustomize.commands.edit.file import Fields
from pykustomize.commands.edit.layout import Layout, is_block_node
from pykustomize.commands.edit.rewrite import read_fields, rewrite
from pykustomize.errors import InputError
from pykustomize.yaml.nodes import MAPPING, Node


class Draft:
    """A kustomization that is being changed. A change to `fields` alone reaches `finish` too."""

    def __init__(self, text: str) -> None:
        self.fields = Fields(yaml.copy_tree(read_fields(text)))
        self._original = text
        self._text = rewrite(text.removesuffix("\n") + "\n", self.fields.tree)

    def rename(self, old: str, new: str, within: tuple[str, int] | None = None) -> None:
        """Rename a field, or a key `within` an entry of a list: `("helmCharts", 0)`."""
        layout = self._layout()
        owner, node = self.fields, layout.root
        if within:
            field, index = within
            owner = Fields(owner.get(field)[index])
            items = [item for _, value in _entry(node, field) for item in value.children]
            node = items[index] if items else Node(MAPPING)
        text = layout.text
        for key, _ in _entry(node, old):
            text = text[: key.start] + text[key.start : key.end].replace(key.text, new)
            text += layout.text[key.end :]
        owner.rename(old, new)
        self._adopt(text)

    def nest(self, field: str, key: str, beside: dict[str, Any]) -> None:
        """Make a field a list of one entry, which holds the field's old value under `key`."""
        layout = self._layout()
        text = layout.text
        for name, value in _block_entry(layout, field):
            column, end = layout.dash_column(), layout.value_end(name, value)
            entry = layout.style.items([beside], column) + " " * (column + 2) + key
            rest = _below_first_line(text[name.end : end], column + 2 - layout.column(layout.root))
            text = f"{text[: name.end]}:\n{entry}{rest}{text[end:]}"
        self.fields.set(field, [beside | {key: self.fields.get(field)}])
        self._adopt(text)

    def move(self, source: str, target: str, becoming: list[Any], first: bool = False) -> None:
        """Move the entries of a list to the end of another, or `first`, to its start.

        `becoming` says what each entry is to be afterwards. None drops it.
        """
        moved, staying = [e for e in becoming if e is not None], self.fields.items(target)
        if not staying:
            self.fields.remove(target)
        layout = self._layout()
        text = _moved(layout, source, target, self.fields.items(source), becoming, first)
        self.fields.remove(source)
        self.fields.set(target, moved + staying if first else staying + moved)
        self._adopt(text)

    def finish(self) -> str:
        """Return the text. A comment that has no place left in it goes at the end."""
        layout = self._layout()
        lost = _comments(Layout(self._original + "\n")) - _comments(layout)
        text = layout.text + "".join(f"{comment}\n" for comment in lost.elements())
        if not self._original.endswith("\n") and read_fields(text[:-1]) == self.fields.tree:
            return text[:-1]
        return rewrite(text, self.fields.tree)

    def _layout(self) -> Layout:
        self._adopt(self._text)
        return Layout(self._text)

    def _adopt(self, text: str) -> None:
        try:
            self._text = rewrite(text, self.fields.tree, keep_comments=True)
        except InputError:
            # The move broke the text, as when it puts an alias above its anchor.
            self._text = rewrite(self._text, self.fields.tree, keep_comments=True)


def _comments(layout: Layout) -> Counter[str]:
    return Counter(layout.comments(0, len(layout.text)).values())


def _entry(mapping: Node, name: str) -> list[tuple[Node, Node]]:
    """Return the key and value that count, or nothing if a merge key or an alias supplies them."""
    entries = mapping.entries() if mapping.kind == MAPPING else ()
    return [(key, value) for key, value in entries if key.text.lower() == name.lower()][-1:]


def _block_entry(layout: Layout, field: str) -> list[tuple[Node, Node]]:
    return _entry(layout.root, field) if is_block_node(layout.root) else []


def _moved(
    layout: Layout, source: str, target: str, old: list[Any], new: list[Any], first: bool
) -> str:
    """Return the text after the move, or as it is if that would need more than moving lines."""
    text = layout.text
    for key, value in _block_entry(layout, source):
        if len(value.children) != len(old) or not old:
            break
        start, end = layout.next_line(key.end), layout.next_line(layout.end(value))
        for _, into in _block_entry(layout, target):
            if not is_block_node(into):
                return text
            column = layout.column(into)
            top = layout.above_comments(key.start) or layout.line_start(key.start)
            items = _comment_lines(layout, top, start, column)
            items += "".join(_items(layout, value, start, old, new, column))
            return _transplanted(layout, top, end, items, into, first)
        column = layout.column(value) if is_block_node(value) else layout.dash_column()
        beside = "".join(f"  {comment}" for comment in layout.comments(key.end, start).values())
        head = text[key.end : start] if is_block_node(value) else f":{beside}\n"
        items = "".join(_items(layout, value, start, old, new, column))
        return f"{text[: key.start]}{target}{head}{items}{text[end:]}"
    return text


def _transplanted(layout: Layout, start: int, end: int, items: str, into: Node, first: bool) -> str:
    """Delete the lines from `start` to `end`, and put `items` into a list."""
    text = layout.text
    if first:
        position = layout.above_comments(layout.dash(into.children[0]))
    else:
        position = layout.next_line(layout.end(into))
    if position != start and text.endswith("\n\n", 0, start) and text[end : end + 1] in "\n":
        start -= 1  # One of the two blank lines around the field goes with it.
    if position <= start:
        return text[:position] + items + text[position:start] + text[end:]
    return text[:start] + text[end:position] + items + text[position:]


def _items(
    layout: Layout, node: Node, start: int, old: list[Any], new: list[Any], column: int
) -> Iterator[str]:
    """Yield the text of each item and of the comments above it, with its dash at `column`."""
    for item, before, after in zip(node.children, old, new, strict=True):
        end = layout.next_line(layout.end(item))
        text = _reused(layout, item, start, end, before, after) if is_block_node(node) else ""
        if text:
            yield _shifted(text, column - layout.column(node))
        else:
            yield _comment_lines(layout, start, end, column)
            yield layout.style.items([] if after is None else [after], column)
        start = end


def _reused(layout: Layout, item: Node, start: int, end: int, before: Any, after: Any) -> str:
    """Return an item's own text, if it stays much the same or only gains a key: `- path: a`."""
    text = layout.text
    if not isinstance(after, dict):
        return text[start:end] if after == before else ""
    if isinstance(before, dict):
        return text[start:end] if after.keys() <= before.keys() else ""
    after_dash = layout.dash(item) + 1
    return f"{text[start:after_dash]} {min(after)}:{_below_first_line(text[after_dash:end], 2)}"


def _comment_lines(layout: Layout, start: int, end: int, column: int) -> str:
    return "".join(f"{' ' * column}{comment}\n" for comment in layout.comments(start, end).values())


def _below_first_line(text: str, columns: int) -> str:
    """Indent every line but the first."""
    first, newline, rest = text.partition("\n")
    return first + newline + _shifted(rest, columns)


def _shifted(text: str, columns: int) -> str:
    """Move lines to the right, or to the left if `columns` is negative."""
    if columns < 0:
        return re.sub(rf"(?m)^ {{0,{-columns}}}", "", text)
    return re.sub(r"(?m)^(?=.)", " " * columns, text)
