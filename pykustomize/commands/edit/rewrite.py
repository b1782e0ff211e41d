"""Makes the text of a YAML file say something new, with the least change.

ruamel.yaml says where each node is, and only the nodes that differ are written again. Its own
round trip would not do: it gives a whole file one indentation, and reads by other rules than Go.
"""

from __future__ import annotations

from difflib import SequenceMatcher
from typing import Any

from pykustomize.base.records import read_config
from pykustomize.commands.edit.layout import BLOCK_SCALARS, Layout, is_block_node, is_empty
from pykustomize.commands.edit.spelling import MERGE_KEY, flow_entry, inline, is_block
from pykustomize.errors import InputError
from pykustomize.yaml.nodes import ALIAS, FLOW, MAPPING, Node


def read_fields(text: str, file: str = "") -> Any:
    fields = read_config(text, file, warn=lambda _: None)
    return {} if fields is None else fields


def rewrite(original: str, fields: dict[str, Any], keep_comments: bool = False) -> str:
    """Return a text that reads as `fields`. Its lines end in "\\n", as those of `original` must.

    The comment beside a line that is removed goes with it, unless `keep_comments`.
    """
    lacks_newline = original[-1:] not in "\n"
    text = original + "\n" * lacks_newline
    layout = Layout(text)
    if is_empty(layout.root):
        text += layout.style.entries(fields, 0)
    else:
        text = _Rewriter(layout, keep_comments).run(fields)
    if lacks_newline:
        text = text.removesuffix("\n")
    try:
        if read_fields(text) == fields:
            return text
    except InputError:
        pass
    raise InputError("cannot make this change without altering other fields; make it by hand")


def _identity(item: Any) -> str:
    """An item with a name is known by that and its namespace, whatever else changes."""
    fields = {key.lower(): value for key, value in item.items()} if type(item) is dict else {}
    return repr((fields["name"], fields.get("namespace")) if "name" in fields else item)


def _align(old: list[Any], new: list[Any]) -> dict[int, int]:
    """Say where each item that stays goes."""
    matcher = SequenceMatcher(None, [*map(_identity, old)], [*map(_identity, new)], autojunk=False)
    return {
        source + step: target + step
        for _, source, source_end, target, target_end in matcher.get_opcodes()
        for step in range(min(source_end - source, target_end - target))
    }


class _Rewriter:
    """Walks the nodes beside their old and new values, and collects the spans to replace."""

    def __init__(self, layout: Layout, keep_comments: bool) -> None:
        self._keep_comments = keep_comments
        self._layout = layout
        self._text = layout.text
        self._style = layout.style
        self._splices: list[tuple[int, int, str]] = []
        self._comments_beside: dict[str, str] = {}
        self._intact_anchors: set[str] = set()

    def run(self, fields: dict[str, Any]) -> str:
        self._update(self._layout.root, read_fields(self._text), fields, in_flow=False)
        pieces: list[str] = []
        position = 0
        # The sort is stable: what an inner node adds stays before what its parent adds.
        for start, end, text in sorted(self._splices, key=lambda splice: splice[:2]):
            pieces += self._text[position:start], self._with_comments(text)
            position = max(position, end)
        return "".join(pieces) + self._text[position:]

    def _with_comments(self, added: str) -> str:
        """A line that was removed and is added again has moved, and takes its comment along."""
        *lines, rest = added.split("\n")
        comments = (self._comments_beside.get(line.strip(), "") for line in lines)
        return "".join(map("{}{}\n".format, lines, comments)) + rest

    def _update(self, node: Node, old: Any, new: Any, in_flow: bool) -> None:
        """An alias stays only if neither it nor its anchor changes. Otherwise it is written out."""
        if old == new and node.anchor:
            self._intact_anchors.add(node.anchor)
        else:
            self._intact_anchors.discard(node.anchor)
        has_members = type(new) is type(old) and node.children and (new or is_block_node(node))
        if has_members and node.kind == MAPPING:
            self._update_mapping(node, old, new)
        elif has_members:
            self._update_list(node, old, new)
        elif node.style in BLOCK_SCALARS and old == f"{new}\n":
            # The line break that was added to the file's end must not become part of the value.
            after_indicator = self._text.index(node.style, node.start) + 1
            self._splices.append((after_indicator, after_indicator, "-"))
        elif old != new or (node.kind == ALIAS and node.text not in self._intact_anchors):
            self._splices.append(
                (node.start, self._layout.end(node), inline(new, node.style, in_flow))
            )

    def _update_mapping(self, node: Node, old: dict[str, Any], new: dict[str, Any]) -> None:
        entries = list(node.entries())
        written = {key.text: value for key, value in entries}
        removed = set()
        added = {name: value for name, value in new.items() if name not in old}
        for index, (key, value) in enumerate(entries):
            name = key.text
            if name == MERGE_KEY and not key.style and not (old == new and self._is_intact(value)):
                removed.add(index)
                added = {name: value for name, value in new.items() if name not in written}
            elif name in old and name not in new:
                removed.add(index)
            elif name in old and written[name] is value:
                self._update_value(node, key, value, old[name], new[name])
        spans = [(key.start, self._layout.value_end(key, value)) for key, value in entries]
        if node.style == FLOW:
            texts = [flow_entry(*entry, entries[-1][0].style) for entry in added.items()]
            self._change_flow(spans, removed, texts)
        else:
            self._change_block(
                spans, removed, self._style.entries(added, self._layout.column(node))
            )

    def _update_value(self, parent: Node, key: Node, value: Node, old: Any, new: Any) -> None:
        in_flow = parent.style == FLOW
        if old == new or value.children or not (is_empty(value) or is_block(new)):
            self._update(value, old, new, in_flow)
            return
        end = self._layout.value_end(key, value)
        if in_flow or not is_block(new):
            self._splices.append((key.end, end, f": {inline(new, in_flow=in_flow)}"))
        else:
            below = self._layout.next_line(end)
            self._splices.append((key.end, end, ":"))
            self._splices.append(
                (below, below, self._style.below(new, self._layout.column(parent)))
            )

    def _update_list(self, node: Node, old: list[Any], new: list[Any]) -> None:
        targets = _align(old, new)
        in_flow, style = node.style == FLOW, node.children[-1].style
        if in_flow:
            spans = [(item.start, item.end) for item in node.children]
        else:
            spans = [(self._layout.dash(item), self._layout.end(item)) for item in node.children]
        written = 0
        for source, target in targets.items():
            start = spans[source][0]
            if before := new[written:target]:
                if in_flow:
                    text = "".join(f"{inline(item, style, True)}, " for item in before)
                else:
                    start = self._layout.above_comments(start)
                    text = self._style.items(before, self._layout.column(node), style)
                self._splices.append((start, start, text))
            self._update(node.children[source], old[source], new[target], in_flow)
            written = target + 1
        removed = set(range(len(old))) - set(targets)
        if in_flow:
            self._change_flow(spans, removed, [inline(item, style, True) for item in new[written:]])
        else:
            added = self._style.items(new[written:], self._layout.column(node), style)
            self._change_block(spans, removed, added)

    def _change_flow(
        self, spans: list[tuple[int, int]], removed: set[int], added: list[str]
    ) -> None:
        last_kept = max(set(range(len(spans))) - removed, default=-1)
        self._splices += [(spans[i][0], spans[i + 1][0], "") for i in removed if i < last_kept]
        if last_kept < 0:
            self._splices.append((spans[0][0], spans[-1][1], ", ".join(added)))
        else:
            tail = "".join(f", {text}" for text in added)
            self._splices.append((spans[last_kept][1], spans[-1][1], tail))

    def _change_block(self, spans: list[tuple[int, int]], removed: set[int], added: str) -> None:
        # The first key of a list's item shares its line with the dash, which must stay.
        follows_dash = bool(self._text[self._layout.line_start(spans[0][0]) : spans[0][0]].strip())
        for index, (start, end) in enumerate(spans):
            follows_dash = follows_dash and index in removed and index + 1 < len(spans)
            if follows_dash:
                self._splices.append((start, spans[index + 1][0], ""))
            elif index in removed:
                self._remove_lines(self._layout.line_start(start), self._layout.next_line(end))
        below = self._layout.next_line(spans[-1][1])
        self._splices.append((below, below, added))

    def _remove_lines(self, start: int, end: int) -> None:
        """Comments that have a line to themselves stay."""
        kept = ""
        for position, comment in self._layout.comments(start, end).items():
            before = self._text[self._layout.line_start(position) : position]
            if not before.strip():
                kept += f"{before}{comment}\n"
            elif self._keep_comments:
                kept += f"{' ' * (len(before) - len(before.lstrip()))}{comment}\n"
            else:
                self._comments_beside[before.strip()] = before[len(before.rstrip()) :] + comment
        self._splices.append((start, end, kept))

    def _is_intact(self, node: Node) -> bool:
        if node.kind == ALIAS:
            return node.text in self._intact_anchors
        return all(map(self._is_intact, node.children))
