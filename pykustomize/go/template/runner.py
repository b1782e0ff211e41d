"""Runs templates: their text, their blocks, and their calls of each other."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pykustomize import limits
from pykustomize.base.tuples import NamedTuple
from pykustomize.errors import BuildError, ChartError, LimitError
from pykustomize.go.steps import ACTIVE_STEPS, StepBudget
from pykustomize.go.template.actions import Action, Variables
from pykustomize.go.template.budget import reserve_text, sort_texts
from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.expressions import Compiler, end_scope
from pykustomize.go.template.formatting import format_result
from pykustomize.go.template.parser import Body, Template, TemplateNode, TemplateSource
from pykustomize.go.template.recursion import HEADROOM
from pykustomize.go.template.values import (
    NIL_ELEMENT,
    from_bytes,
    is_integer,
    items_of,
    to_bytes,
    type_of,
)

_SHALLOW_DEPTH = 16
"""Templates nested up to here run within Python's usual recursion limit."""

_STEPS_PER_CALL = 12
_STEPS_PER_ITERATION = 4
_PIECES_LOOKED_AT = 16


class CallSite(NamedTuple):
    """Tells the calls of one function apart, in a way that outlasts edits elsewhere."""

    actions: tuple[str, ...]
    """The text of each action that is running, from the outermost block to the call itself."""
    line: str
    """What has been printed of the current line."""
    line_above: str


class Runner:
    """The state of one render."""

    def __init__(self, compiler: Compiler) -> None:
        limit = limits.TEMPLATE_STEPS
        self._budget = StepBudget(
            limit, f"the templates take more than the limit of {limit:,} steps"
        )
        self._compiler = compiler
        self._templates: dict[str, Template] = {}
        self._running: list[str] = []
        self._actions: list[Action] = []
        self._outputs: list[list[str]] = []
        self._has_headroom = False
        self._failed_nodes: dict[int, TemplateNode] = {}
        self._failed_calls: list[tuple[str, TemplateSource, TemplateNode]] = []
        self._rendered_length = 0

    def call_site(self) -> CallSite:
        """Describe the call of a function that is being made."""
        pieces = (piece for output in self._outputs for piece in output[-_PIECES_LOOKED_AT:])
        line_above, line = ("\n" + "".join(pieces)).split("\n")[-2:]
        return CallSite(tuple(action.text for action in self._actions), line, line_above)

    def _find(self, name: str) -> Template:
        template = self._templates.get(name)
        if template is None:
            raise EvaluationError('no template "%s" is defined', name)
        return template

    def _execute(self, name: str, template: Template, data: Any) -> str:
        output: list[str] = []
        self._outputs.append(output)
        try:
            if self._running:
                self._call(name, template, data, output)
                if len(output) > 1:
                    reserve_text(sum(map(len, output)))
            else:
                self._call_outermost(name, template, data, output)
        finally:
            self._outputs.pop()
        text = "".join(output)
        # Bytes that were cut apart may have come together as a character again.
        return text if text.isascii() else from_bytes(to_bytes(text))

    def _call_outermost(self, name: str, template: Template, data: Any, output: list[str]) -> None:
        token = ACTIVE_STEPS.set(self._budget)
        try:
            self._call(name, template, data, output)
            self._rendered_length += sum(map(len, output))
            reserve_text(self._rendered_length)
        except BuildError as error:
            from pykustomize.go.template.call_chain import Call, place_error

            calls = [Call(*call) for call in self._failed_calls]
            raise place_error(error, calls)._at(template.source.file) from None
        finally:
            ACTIVE_STEPS.reset(token)
            self._failed_calls = []
            if self._has_headroom:
                self._has_headroom = False
                HEADROOM.release()

    def _call(self, name: str, template: Template, data: Any, output: list[str]) -> None:
        running = self._running
        if len(running) > _SHALLOW_DEPTH:
            self._go_deeper(name)
        self._budget.spend(_STEPS_PER_CALL)
        running.append(name)
        try:
            self._run(template.body, data, {"$": data}, output)
        except (EvaluationError, BuildError, RecursionError) as cause:
            node = self._failed_nodes.pop(len(running), None)
            if node is not None:
                self._failed_calls.append((name, template.source, node))
            chart_text = node.action.text if node and template.source.file else ""
            error = _as_build_error(cause, chart_text)
            # Tracebacks would hold the frames of 1,000 levels, and freeing those uses the C stack.
            error.__context__ = None
            raise error.with_traceback(None) from None
        finally:
            running.pop()

    def _go_deeper(self, name: str) -> None:
        """Check the depth. As in Helm, the main limit is on the nested calls of one name."""
        if not self._has_headroom:
            HEADROOM.acquire()
            self._has_headroom = True
        depth, limit = len(self._running), limits.INCLUDE_DEPTH
        if depth > limit:
            self._budget.spend(depth // 16)
            if self._running.count(name) <= limit:
                limit = limits.INCLUDE_TOTAL_DEPTH
        if depth > limit:
            raise LimitError(
                f"include, tpl and template are nested deeper than the limit of {limit:,}"
            )

    def _run(self, body: Body, dot: Any, variables: Variables, output: list[str]) -> str | None:
        """Run a body to its end, or to a `break` or `continue`, which is then returned."""
        budget, actions = self._budget, self._actions
        budget.left -= len(body)
        for node in body:
            if isinstance(node, str):
                output.append(node)
                continue
            action = node.action
            actions.append(action)
            try:
                budget.left -= action.cost
                keyword = action.keyword
                mark = len(variables)
                value = (action.evaluate or self._compiler.compile(action))(dot, variables)
                if keyword == "print":
                    output.append(value if type(value) is str else self._format(value, node))
                elif keyword == "if" or keyword == "with":
                    while not value and node.otherwise:
                        node = node.otherwise
                        action = actions[-1] = node.action
                        budget.left -= action.cost
                        value = (action.evaluate or self._compiler.compile(action))(dot, variables)
                    inner = dot if keyword == "if" or action.keyword == "else" else value
                    jump = self._run(node.body, inner, variables, output) if value else None
                    if len(variables) > mark:
                        end_scope(variables, mark)
                    if jump:
                        return jump
                elif keyword == "range":
                    jump = self._range(node, value, dot, variables, output)
                    end_scope(variables, mark)
                    if jump:
                        return jump
                elif keyword == "template" or keyword == "block":
                    self._call(action.name, self._find(action.name), value, output)
                elif keyword != "assign":
                    return keyword
            except (EvaluationError, BuildError, RecursionError):
                self._failed_nodes.setdefault(len(self._running), node)
                raise
            finally:
                actions.pop()
        return None

    def _range(
        self, node: TemplateNode, value: Any, dot: Any, variables: Variables, output: list[str]
    ) -> str | None:
        targets = node.action.pipeline.targets if node.action.pipeline else []
        mark = len(variables)
        ran = False
        for key, element in self._entries(value, len(targets)):
            ran = True
            self._budget.spend(_STEPS_PER_ITERATION)
            if element is None:
                element = NIL_ELEMENT
            if targets:
                variables[targets[0]] = key
                variables[targets[-1]] = element
            jump = self._run(node.body, element, variables, output)
            if len(variables) > mark:
                end_scope(variables, mark)
            if jump == "break":
                break
        if ran or node.otherwise is None:
            return None
        # In Go, a break in this `else` does not reach the loop around it, but a continue does.
        jump = self._run(node.otherwise.body, dot, variables, output)
        return jump if jump == "continue" else None

    def _format(self, value: Any, node: TemplateNode) -> str:
        """Return what an action prints for a value that is no string."""
        return format_result(value)

    def _entries(self, value: Any, variable_count: int) -> Iterable[tuple[Any, Any]]:
        """Return the keys and elements that `range` visits."""
        if isinstance(value, dict):
            return [(key, value[key]) for key in sort_texts(value)]
        if isinstance(value, list | bytes):
            return enumerate(items_of(value))
        if value is None:
            return ()
        if not is_integer(value):
            hint = "; convert it with int" if type(value) is float else ""
            raise EvaluationError(
                f"range can't iterate over a value of type {type_of(value)}{hint}"
            )
        if variable_count > 1:
            raise EvaluationError("range over an integer can set only one variable")
        return enumerate(map(type(value), range(value)))


def _as_build_error(error: Exception, chart_text: str) -> BuildError:
    if isinstance(error, BuildError):
        return error
    if isinstance(error, EvaluationError):
        return ChartError(error.describe(chart_text))
    return LimitError("templates, blocks and values together are nested past the depth limit")
