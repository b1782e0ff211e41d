"""Says where a template failed, and by which includes it got there."""

from __future__ import annotations

from itertools import pairwise

from pykustomize.errors import BuildError
from pykustomize.go.template.errors import shortened
from pykustomize.go.template.parser import TemplateNode, TemplateSource

_CALLS_SHOWN_AT_EACH_END = 4
_LONGEST_ACTION_SHOWN = 100


class Call:
    """A running template, and the action that it has reached."""

    __slots__ = ("name", "node", "source")

    def __init__(self, name: str, source: TemplateSource, node: TemplateNode) -> None:
        self.name = name
        self.source = source
        self.node = node

    def line(self) -> int:
        return self.source.line_of(self.node.position)

    def place(self) -> str:
        if self.source.file is None:
            return f"line {self.line()} of the text given to tpl"
        return f"{self.source.file}:{self.line()}"

    def action(self) -> str:
        text = " ".join(self.node.action.text.split())
        if len(text) > _LONGEST_ACTION_SHOWN:
            text = text[:_LONGEST_ACTION_SHOWN] + "..."
        return f"{self.source.opening} {text} {self.source.closing}"


def place_error(error: BuildError, calls: list[Call]) -> BuildError:
    """Return the error with its place and the chain of calls, which go from the inside out."""
    if not calls:
        return error
    innermost = calls[0]
    in_file = next((call for call in calls if call.source.file), innermost)
    lines = [str(error)]
    # The text given to tpl is not shown, since it usually comes from the values.
    if innermost is not in_file:
        lines.append(f"  on {innermost.place()}")
    lines.append(f"  {'at' if innermost is in_file else 'within'} {in_file.action()}")
    links = list(pairwise(calls))
    hidden = len(links) - 2 * _CALLS_SHOWN_AT_EACH_END
    if hidden > 1:
        lines += map(_describe, links[:_CALLS_SHOWN_AT_EACH_END])
        lines.append(f"  ... {hidden:,} more")
        links = links[-_CALLS_SHOWN_AT_EACH_END:]
    lines += map(_describe, links)
    return type(error)("\n".join(lines), in_file.source.file, in_file.line())


def _describe(link: tuple[Call, Call]) -> str:
    callee, caller = link
    if callee.source.file is None:
        return f"  in tpl, called from {caller.place()}"
    return f'  in "{shortened(callee.name)}", included from {caller.place()}'
