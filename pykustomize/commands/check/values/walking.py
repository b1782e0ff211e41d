"""Walks through templates as a render does, but through every branch, and on shapes."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from pykustomize import limits
from pykustomize.commands.check.values.functions import apply
from pykustomize.commands.check.values.shapes import (
    ANY,
    NOTHING,
    UNKNOWN,
    Collection,
    Key,
    Shapes,
    collections_in,
    member,
    only,
    texts_of,
    union,
    use_whole,
)
from pykustomize.go.template.actions import Operand, Pipeline
from pykustomize.go.template.parser import Body, Template, TemplateNode
from pykustomize.limits import Budget

_BLANK = only("")
_MOST_SHAPES = 64
_STEPS_PER_ACTION = 20


class _Scope(NamedTuple):
    dot: Shapes
    variables: dict[str, Shapes]
    hidden: dict[str, Shapes]
    """The outer variables that one of this block's own hides, as they were then."""

    def inner(self, dot: Shapes | None = None) -> _Scope:
        return _Scope(self.dot if dot is None else dot, dict(self.variables), {})

    def assign(self, pipeline: Pipeline, name: str, value: Shapes) -> None:
        if pipeline.declares and name in self.variables:
            self.hidden.setdefault(name, self.variables[name])
        self.variables[name] = value

    def join(self, branches: list[_Scope]) -> None:
        """Each variable may now have the value that any of these inner scopes left in it."""
        for name, before in self.variables.items():
            after = [each.hidden.get(name, each.variables[name]) for each in branches]
            if any(value is not before for value in after):
                self.variables[name] = union(after)


class Walker:
    """`templates_in` parses the texts that a value may hold, for `tpl`.

    `contexts` are the collections that hold everything, such as a chart's `.` and `.Values`.
    """

    def __init__(
        self,
        named: dict[str, Template],
        templates_in: Callable[[Shapes], Iterable[Template]],
        contexts: list[Collection],
    ) -> None:
        self._named = named
        self._templates_in = templates_in
        self._contexts = contexts
        self._budget = Budget(limits.TEMPLATE_STEPS, "the templates have too many branches")
        self._running: list[Template] = []
        self._outputs: dict[Hashable, Shapes] = {}

    def output_of(self, template: Template, dot: Shapes) -> Shapes:
        call = template, _contents(dot)
        if call in self._outputs:
            return self._outputs[call]
        if template in self._running:
            self._give_up_on(dot)
            return UNKNOWN
        self._running.append(template)
        self._outputs[call] = UNKNOWN
        output = self._outputs[call] = self._body(template.body, _Scope(dot, {"$": dot}, {}))
        self._running.pop()
        return output

    def _body(self, body: Body, scope: _Scope) -> Shapes:
        self._budget.spend(len(body) * _STEPS_PER_ACTION)
        output = _BLANK
        for item in body:
            more = _text(item) if isinstance(item, str) else self._node(item, scope)
            output = _followed_by(output, more)
        return output

    def _node(self, node: TemplateNode, scope: _Scope) -> Shapes:
        keyword, pipeline = node.action.keyword, node.action.pipeline
        if keyword in ("if", "with"):
            return self._branches(node, scope)
        if keyword == "range" and pipeline:
            return self._range(node, pipeline, scope)
        value = self._pipeline(pipeline, scope) if pipeline else NOTHING
        if keyword in ("template", "block"):
            return self._include(only(node.action.name), value)
        return value if keyword == "print" else _BLANK

    def _branches(self, first: TemplateNode, scope: _Scope) -> Shapes:
        tested, branches, outputs = scope.inner(), [], []
        node: TemplateNode | None = first
        while node:
            pipeline = node.action.pipeline
            value = self._pipeline(pipeline, tested) if pipeline else NOTHING
            branch = tested.inner(value if node.action.keyword.endswith("with") else None)
            outputs.append(self._body(node.body, branch))
            branches.append(branch)
            node = node.otherwise
        if pipeline:  # With no `else`, it may be that no branch is taken.
            branches.append(tested.inner())
            outputs.append(_BLANK)
        tested.join(branches)
        scope.join([tested])
        return union(outputs)

    def _range(self, node: TemplateNode, pipeline: Pipeline, scope: _Scope) -> Shapes:
        branches, outputs = [], []
        for turns in _ways_to_loop(self._commands(pipeline, scope)):
            loop = scope.inner()
            for name, item in turns:
                turn = loop.inner(item)
                for target, value in zip(reversed(pipeline.targets), (item, name), strict=False):
                    turn.assign(pipeline, target, value)
                outputs.append(self._body(node.body, turn))
                loop.join([turn])
            branches.append(loop)
        if node.otherwise:
            branches.append(scope.inner())
            outputs.append(self._body(node.otherwise.body, branches[-1]))
        scope.join(branches)
        return _BLANK.union(*outputs)

    def _pipeline(self, pipeline: Pipeline, scope: _Scope) -> Shapes:
        value = self._commands(pipeline, scope)
        for target in pipeline.targets:
            scope.assign(pipeline, target, value)
        return value

    def _commands(self, pipeline: Pipeline, scope: _Scope) -> Shapes:
        piped: list[Shapes] = []
        for first, *rest in pipeline.commands:
            arguments = [self._operand(each, scope, []) for each in rest]
            piped = [self._operand(first, scope, arguments + piped)]
        return piped[0]

    def _operand(self, operand: Operand, scope: _Scope, arguments: list[Shapes]) -> Shapes:
        if operand.kind == "literal":
            return only(str(operand.head))
        if operand.kind == "function":
            value = self._call(operand.head, arguments)
        elif operand.kind == "group":
            value = self._pipeline(operand.head, scope)
        elif operand.kind == "variable":
            value = scope.variables.get(operand.head, UNKNOWN)
        else:
            value = scope.dot
        for name in operand.fields:
            value = _field(value, name, arguments)
        return value if len(value) <= _MOST_SHAPES else self._give_up_on(value)

    def _give_up_on(self, value: Shapes) -> Shapes:
        """Stop following a value that is too involved, and take all that it holds to be read."""
        use_whole(value, spared=self._contexts)
        return value.intersection(self._contexts) | UNKNOWN

    def _call(self, function: str, arguments: list[Shapes]) -> Shapes:
        if function == "include" and len(arguments) == 2:
            return self._include(*arguments)
        if function == "tpl" and len(arguments) == 2:
            text, dot = arguments
            for template in self._templates_in(text):
                use_whole(self.output_of(template, dot))
            return text | UNKNOWN
        return apply(function, arguments)

    def _include(self, name: Shapes, dot: Shapes) -> Shapes:
        templates = (each for text in sorted(texts_of(name)) for each in self._fitting(text))
        return union(self.output_of(template, dot) for template in templates) or UNKNOWN

    def _fitting(self, name: str) -> list[Template]:
        if ANY not in name:
            return [self._named[name]] if name in self._named else []
        start, end = name.partition(ANY)[0], name.rpartition(ANY)[2]
        return [t for n, t in self._named.items() if n.startswith(start) and n.endswith(end)]


def _field(value: Shapes, name: str, arguments: list[Shapes]) -> Shapes:
    """`.Values` has methods, which go before its keys."""
    if name in ("AsMap", "YAML"):
        return value
    if name in ("Table", "PathValue") and arguments:
        paths = [text.split(".") for text in texts_of(arguments[0])]
        return union(apply("index", [value, *map(only, path)]) for path in paths)
    return member(value, name)


def _text(text: str) -> Shapes:
    """Only a word can be part of a name. Space is left out, so that it hides no YAML's source."""
    word = text.strip()
    return only(word) if re.fullmatch(r"[\w./-]*", word) else UNKNOWN


def _followed_by(first: Shapes, second: Shapes) -> Shapes:
    if first == _BLANK or second == _BLANK:
        return second if first == _BLANK else first
    if first == UNKNOWN or second == UNKNOWN:
        use_whole(first | second)
        return UNKNOWN
    return apply("print", [first, second])


def _ways_to_loop(value: Shapes) -> list[list[tuple[Shapes, Shapes]]]:
    """Return the turns that `range` may take, each with its key and its item.

    What a template spelt out is gone through in order, as that may be a path into the values.
    """
    spelt_out = [
        each
        for each in collections_in(value)
        if each.entries and not (isinstance(each, Key) or each.merged or ANY in each.entries)
    ]
    ways = [[(only(name), item) for name, item in each.entries.items()] for each in spelt_out]
    if (others := value.difference(spelt_out)) or not ways:
        ways += [[], [(UNKNOWN, member(others, ANY))]]
    return ways


def _contents(dot: Shapes) -> Hashable:
    """Tell dots apart by what they hold, since each call of a helper makes its `dict` anew."""
    return frozenset(
        shape if isinstance(shape, str | Key) else (frozenset(shape.entries.items()), shape.merged)
        for shape in dot
    )
