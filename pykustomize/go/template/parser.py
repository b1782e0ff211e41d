"""Reads a source into templates: text, actions, and the blocks that actions open and end."""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from itertools import islice
from typing import Any

from pykustomize import limits
from pykustomize.errors import ChartError, LimitError
from pykustomize.go.template.actions import QUOTED, SPACE, Action, ActionParser
from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.values import UNICODE_SPACE
from pykustomize.limits import Budget

_COMMENT_START = r"(?:-[ \t\r\n])?/\*"
_COMMENT = rf"{_COMMENT_START}[^*]*[*]+(?:[^*/][^*]*[*]+)*/"

_LEAVES = frozenset(("print", "assign", "template"))
_OPENERS = frozenset(("if", "with", "range", "define", "block"))
_STEPS_PER_SOURCE = 64
_STEPS_PER_ACTION = 6
_PARSING_TO_RUNNING = 3
"""How many times as long it takes to parse an action as to run it."""


def action_pattern(left: str, right: str) -> re.Pattern[str]:
    """Return what finds the actions, whose delimiters are each of these characters twice."""
    plain = rf"""[^"`'{right}]*"""
    inside = rf"{_COMMENT}[^{right}]*|(?!{_COMMENT_START}){plain}(?:(?:{QUOTED}){plain})*"
    # An action that is not closed takes the rest of the source, which keeps the search linear.
    return re.compile(rf"{re.escape(left * 2)}(?:({inside}){re.escape(right * 2)}|(?s:.*))")


class TemplateSource:
    """The text of a file or, with no `file`, of a string that is run as a template."""

    __slots__ = ("cost", "file", "text")

    opening, closing = "{{", "}}"
    actions = action_pattern("{", "}")
    mark_text: Callable[[str, int], str] | None = None
    """A subclass may replace each text between actions, given how many actions come before it."""

    def __init__(self, text: str, file: str | None) -> None:
        self.text = text
        self.file = file
        self.cost = _STEPS_PER_SOURCE + text.count(self.opening) * _STEPS_PER_ACTION

    def pieces(self) -> list[Any]:
        """Return texts, and between them what each action holds, or None if it is not closed."""
        return self.actions.split(self.text)

    def line_of(self, position: int) -> int:
        """Return the line on which an action starts, given how many come before it."""
        match = next(islice(self.actions.finditer(self.text), position, None))
        return self.text.count("\n", 0, match.start()) + 1


class TemplateNode:
    """An action at its place. One that opens a block has a body, and may have an `else` node."""

    __slots__ = ("action", "body", "otherwise", "position")

    body: Body
    otherwise: TemplateNode | None

    def __init__(self, action: Action, position: int) -> None:
        self.action = action
        self.position = position


Body = list[str | TemplateNode]
_Names = dict[str, None]
"""The variables in scope, in the order of their first declaration."""


class Template:
    __slots__ = ("body", "source")

    def __init__(self, body: Body, source: TemplateSource) -> None:
        self.body = body
        self.source = source

    def is_blank(self) -> bool:
        """A blank template never replaces another of its name."""
        return all(isinstance(item, str) and not item.strip(UNICODE_SPACE) for item in self.body)


class ParsedTemplate:
    """All that a source holds. Nothing changes it, so renders and threads can share it."""

    __slots__ = ("actions", "defined", "main")

    def __init__(
        self, main: Template, defined: dict[str, Template], actions: dict[str, Action]
    ) -> None:
        self.main = main
        """What stands outside any `define`."""
        self.defined = defined
        self.actions = actions
        """Each distinct action, by its text."""


class Parser:
    """Parses the sources of one render, and each distinct action in them only once."""

    __slots__ = ("_action_parser", "_actions", "_budget")

    def __init__(self, functions: Container[str], budget: Budget) -> None:
        self._budget = budget
        self._action_parser = ActionParser(functions)
        self._actions: dict[str, Action] = {}

    def pay_for(self, parsed: ParsedTemplate) -> None:
        """Spend what it would take to parse a source again, so that no limit depends on a cache."""
        known = self._actions
        costs = [action.cost for code, action in parsed.actions.items() if code not in known]
        known.update(parsed.actions)
        self._spend_on(parsed.main.source, _cost_of_parsing(len(costs), sum(costs)))

    def _spend_on(self, source: TemplateSource, more: int = 0) -> None:
        try:
            self._budget.spend(source.cost + more)
        except LimitError as error:
            raise error._at(source.file) from None

    def parse(self, source: TemplateSource) -> ParsedTemplate:
        self._spend_on(source)
        pieces, mark = source.pieces(), source.mark_text
        blocks = _Blocks(source)
        known = self._actions
        actions: dict[str, Action] = {}
        body = blocks.body
        text = pieces[0]
        position = 0
        try:
            for position, code in enumerate(pieces[1::2]):
                action = actions[code] = known.get(code) or self._parse_action(code)
                if action.trims_before:
                    text = text.rstrip(SPACE)
                if text:
                    body.append(mark(text, position) if mark else text)
                keyword = action.keyword
                if keyword in _LEAVES:
                    body.append(TemplateNode(action, position))
                elif keyword == "end":
                    body = blocks.end()
                elif keyword != "comment":
                    body = blocks.follow(TemplateNode(action, position))
                if action.variables_read and keyword != "block":
                    blocks.check_variables(action)
                text = pieces[2 * position + 2]
                if action.trims_after:
                    text = text.lstrip(SPACE)
            if blocks.open:
                unclosed = blocks.open[-1].first
                position = unclosed.position
                raise EvaluationError(f"this {unclosed.action.keyword} has no {{{{ end }}}}")
            if text:
                body.append(mark(text, len(pieces) // 2) if mark else text)
        except EvaluationError as error:
            raise ChartError(
                error.describe(source.text if source.file else ""),
                source.file,
                source.line_of(position),
            ) from None
        except LimitError as error:
            raise LimitError(error.message, source.file, source.line_of(position)) from None
        return ParsedTemplate(Template(body, source), blocks.templates, actions)

    def _parse_action(self, code: str | None) -> Action:
        if code is None:
            raise EvaluationError("unclosed action, comment or quotes")
        action = self._actions[code] = self._action_parser.parse(code)
        self._budget.spend(_cost_of_parsing(1, action.cost))
        return action


def _cost_of_parsing(actions: int, cost_of_running: int) -> int:
    return (actions * _STEPS_PER_ACTION + cost_of_running) * _PARSING_TO_RUNNING


class _OpenBlock:
    """A block that awaits its `end`, and what to go back to then."""

    __slots__ = ("first", "in_loop", "last", "outer_body", "outer_variables", "variable_count")

    def __init__(self, node: TemplateNode, body: Body, variables: _Names, in_loop: bool) -> None:
        self.first = self.last = node
        self.outer_body = body
        self.outer_variables = variables
        self.variable_count = len(variables)
        self.in_loop = in_loop


class _Blocks:
    """The nesting of one source while it is read."""

    __slots__ = ("_in_loop", "_source", "_variables", "body", "open", "templates")

    def __init__(self, source: TemplateSource) -> None:
        self._source = source
        self._variables: _Names = {"$": None}
        self._in_loop = False
        self.body: Body = []
        self.open: list[_OpenBlock] = []
        self.templates: dict[str, Template] = {}

    def follow(self, node: TemplateNode) -> Body:
        """Take an opening, an `else` or a jump, and return the body for what follows it."""
        keyword = node.action.keyword
        if keyword in _OPENERS:
            self._begin(node)
        elif keyword.startswith("else"):
            self._branch(node)
        elif self._in_loop:
            self.body.append(node)
        else:
            raise EvaluationError(f"{{{{ {keyword} }}}} outside {{{{ range }}}}")
        return self.body

    def end(self) -> Body:
        """Close the innermost block, and return the body around it."""
        if not self.open:
            raise EvaluationError("unexpected {{ end }}")
        block = self.open.pop()
        if block.first.action.keyword in ("define", "block"):
            self._define(block.first.action.name, self.body)
        self._variables = block.outer_variables
        while len(self._variables) > block.variable_count:
            self._variables.popitem()
        self._in_loop = block.in_loop
        self.body = block.outer_body
        return self.body

    def check_variables(self, action: Action) -> None:
        for name in action.variables_set:
            self._variables[name] = None
        for name in action.variables_read:
            if name not in self._variables:
                raise EvaluationError('undefined variable "%s"', name)

    def _define(self, name: str, body: Body) -> None:
        template = Template(body, self._source)
        earlier = self.templates.get(name)
        if earlier is None or earlier.is_blank():
            self.templates[name] = template
        elif not template.is_blank():
            raise EvaluationError('template "%s" is defined twice in this file', name)

    def _begin(self, node: TemplateNode) -> None:
        keyword = node.action.keyword
        if len(self.open) >= limits.TEMPLATE_NESTING:
            raise LimitError(
                f"blocks are nested deeper than the limit of {limits.TEMPLATE_NESTING}"
            )
        if keyword != "define":
            self.body.append(node)
        elif self.open:
            raise EvaluationError("define inside another block; is an {{ end }} missing?")
        self.open.append(_OpenBlock(node, self.body, self._variables, self._in_loop))
        if keyword in ("define", "block"):
            self.check_variables(node.action)
            self._variables = {"$": None}
            self._in_loop = False
        elif keyword == "range":
            self._in_loop = True
        node.body = self.body = []
        node.otherwise = None

    def _branch(self, node: TemplateNode) -> None:
        keyword = node.action.keyword
        block = self.open[-1] if self.open else None
        if (
            block is None
            or block.last.action.keyword in ("else", "define", "block")
            or keyword not in ("else", f"else {block.first.action.keyword}")
        ):
            raise EvaluationError(f"unexpected {{{{ {keyword} }}}}")
        block.last.otherwise = node
        block.last = node
        self._in_loop = block.in_loop
        node.body = self.body = []
        node.otherwise = None
