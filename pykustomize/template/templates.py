"""A set of named templates, and how they run."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextvars import ContextVar
from typing import Any

from pykustomize import limits
from pykustomize.budget import Budget
from pykustomize.errors import BuildError, ChartError, LimitError
from pykustomize.template.actions import Action, Evaluator, Variables, excerpt
from pykustomize.template.budget import ACTIVE_BUDGET, reserve_text, sort_texts
from pykustomize.template.chance import ACTIVE_CHANCE, Arguments, Chance, Draw
from pykustomize.template.expressions import Compiler, end_scope
from pykustomize.template.formatting import format_result
from pykustomize.template.functions import MODULE_OF
from pykustomize.template.parser import Body, Node, Parsed, Parser, Source, Template
from pykustomize.template.recursion import HEADROOM
from pykustomize.template.signatures import Function
from pykustomize.template.values import (
    NIL_ELEMENT,
    EvaluationError,
    from_bytes,
    is_integer,
    items_of,
    to_bytes,
    type_of,
)

_UNNAMED = "gotpl"
_SHALLOW_DEPTH = 16
"""Templates nested up to here run within Python's usual recursion limit."""

_STEPS_PER_CALL = 12
_STEPS_PER_ITERATION = 4


_KEPT_CHARACTERS = 500_000
_CHARACTERS_PER_ENTRY = 100

ACTIVE_SET: ContextVar[TemplateSet] = ContextVar("templates")
"""The set that is running in this thread, for functions such as `include`."""


class ParsedStrings:
    """Keeps the strings that were run as templates for later renders, up to a size."""

    __slots__ = ("_parsed", "_size")

    def __init__(self) -> None:
        self._parsed: dict[str, Parsed] = {}
        self._size = 0

    def get(self, source: str) -> Parsed | None:
        return self._parsed.get(source)

    def keep(self, source: str, parsed: Parsed) -> None:
        size = len(source) + _CHARACTERS_PER_ENTRY
        if size > _KEPT_CHARACTERS:
            return
        if self._size + size > _KEPT_CHARACTERS:
            self._parsed, self._size = {}, 0
        self._parsed[source] = parsed
        self._size += size


class TemplateSet:
    """Templates that can call each other, with the option missingkey=zero, for one render.

    `functions` add to the standard ones or replace them, and may call `execute` and
    `execute_source` in turn. All that the set ever runs shares one budget. Sets that have the
    same functions may share what they parse, and their `strings`.
    """

    def __init__(
        self,
        functions: Mapping[str, Function],
        chance: Chance | None = None,
        strings: ParsedStrings | None = None,
    ) -> None:
        limit = limits.TEMPLATE_STEPS
        self._budget = Budget(limit, f"the templates take more than the limit of {limit:,} steps")
        self._chance = chance
        self._parser = Parser({"and", "or", *MODULE_OF, *functions}, self._budget)
        self._compiler = Compiler(functions)
        self._templates: dict[str, Template] = {}
        self._kept_strings = strings or ParsedStrings()
        self._own_strings: dict[str, Parsed] = {}
        self._running: list[str] = []
        self._has_headroom = False
        self._failed_nodes: dict[int, Node] = {}
        self._failed_calls: list[tuple[str, Source, Node]] = []
        self._rendered_length = 0

    def parse(self, name: str, source: str, file: str | None = None) -> Parsed:
        """Add a template and those that it defines. A later one replaces an earlier one."""
        parsed = self._parser.parse(Source(source, file or name))
        self._add(name, parsed)
        return parsed

    def reuse(self, name: str, parsed: Parsed) -> None:
        """Do as `parse` does, with what it returned for an earlier render."""
        self._parser.pay_for(parsed)
        self._add(name, parsed)

    def _add(self, name: str, parsed: Parsed) -> None:
        _define(self._templates, parsed.defined | {name: _main_template(name, parsed)})

    def execute(self, name: str, data: Any) -> str:
        return self._execute(name, self._find(name), data)

    def execute_source(self, source: str, data: Any) -> str:
        """Run a string as a template. What it defines is visible only while it runs."""
        if "{{" not in source:
            return source
        parsed = self._own_strings.get(source) or self._parse_string(source)
        template, outer = _main_template(_UNNAMED, parsed), self._templates
        if defined := parsed.defined:
            self._budget.spend(len(outer) // 8)
            self._templates = dict(outer)
            _define(self._templates, defined)
        try:
            return self._execute(_UNNAMED, template, data)
        finally:
            self._templates = outer

    def _parse_string(self, source: str) -> Parsed:
        if parsed := self._kept_strings.get(source):
            self._parser.pay_for(parsed)
        else:
            try:
                parsed = self._parser.parse(Source(source, None))
            except BuildError as error:
                line = f", on line {error.line} of the text given to tpl" if error.line else ""
                raise type(error)(error.message + line) from None
            self._kept_strings.keep(source, parsed)
        self._own_strings[source] = parsed
        return parsed

    def _find(self, name: str) -> Template:
        template = self._templates.get(name)
        if template is None:
            raise ChartError(f"no template {excerpt(name)} is defined")
        return template

    def _execute(self, name: str, template: Template, data: Any) -> str:
        output: list[str] = []
        if self._running:
            self._call(name, template, data, output)
            reserve_text(sum(map(len, output)))
        else:
            self._call_outermost(name, template, data, output)
        text = "".join(output)
        # Bytes that were cut apart may have come together as a character again.
        return text if text.isascii() else from_bytes(to_bytes(text))

    def _call_outermost(self, name: str, template: Template, data: Any, output: list[str]) -> None:
        token = ACTIVE_BUDGET.set(self._budget)
        set_token = ACTIVE_SET.set(self)
        chance_token = ACTIVE_CHANCE.set(self._ask_chance if self._chance else None)
        try:
            self._call(name, template, data, output)
            self._rendered_length += sum(map(len, output))
            reserve_text(self._rendered_length)
        except BuildError as error:
            from pykustomize.template.call_chain import Call, place_error

            calls = [Call(*call) for call in self._failed_calls]
            raise place_error(error, calls)._at(template.source.file) from None
        finally:
            ACTIVE_BUDGET.reset(token)
            ACTIVE_SET.reset(set_token)
            ACTIVE_CHANCE.reset(chance_token)
            self._failed_calls = []
            if self._has_headroom:
                self._has_headroom = False
                HEADROOM.release()

    def _ask_chance(self, function: str, arguments: Arguments, draw: Draw) -> Any:
        named = [name for name in self._running if name != _UNNAMED]
        return self._chance and self._chance(named[0], function, arguments, draw, named[-1])

    def _call(self, name: str, template: Template, data: Any, output: list[str]) -> None:
        running = self._running
        if len(running) > _SHALLOW_DEPTH:
            self._go_deeper(name)
        self._budget.spend(_STEPS_PER_CALL)
        running.append(name)
        try:
            self._run(template.body, data, {"$": data}, output)
        except BuildError as error:
            node = self._failed_nodes.pop(len(running), None)
            if node is not None:
                self._failed_calls.append((name, template.source, node))
            # Tracebacks would hold the frames of 1,000 levels, and freeing those uses the C stack.
            error.__context__ = None
            raise error.with_traceback(None) from None
        finally:
            running.pop()

    def _go_deeper(self, name: str) -> None:
        """Like Helm, count each name apart, so that two templates may take turns."""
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
        budget = self._budget
        budget.left -= len(body)
        for node in body:
            if isinstance(node, str):
                output.append(node)
                continue
            try:
                action = node.action
                budget.left -= action.cost
                keyword = action.keyword
                mark = len(variables)
                value = (action.evaluate or self._compile(action))(dot, variables)
                if keyword == "print":
                    output.append(value if type(value) is str else format_result(value))
                elif keyword == "if" or keyword == "with":
                    while not value and node.otherwise:
                        node = node.otherwise
                        action = node.action
                        budget.left -= action.cost
                        value = (action.evaluate or self._compile(action))(dot, variables)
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
            except (EvaluationError, BuildError, RecursionError) as error:
                self._failed_nodes.setdefault(len(self._running), node)
                raise _as_build_error(error) from None
        return None

    def _range(
        self, node: Node, value: Any, dot: Any, variables: Variables, output: list[str]
    ) -> str | None:
        targets = node.action.pipeline.targets if node.action.pipeline else []
        mark = len(variables)
        ran = False
        for key, element in _entries(value, len(targets)):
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

    def _compile(self, action: Action) -> Evaluator:
        if action.pipeline:
            action.evaluate = self._compiler.pipeline(action.pipeline)
        else:
            constant = True if action.keyword == "else" else None
            action.evaluate = lambda dot, variables: constant
        return action.evaluate


def _main_template(name: str, parsed: Parsed) -> Template:
    """Return what a source's own name stands for. The source may also `define` that name."""
    namesake = parsed.defined.get(name)
    if namesake is None or namesake.is_blank():
        return parsed.main
    if parsed.main.is_blank():
        return namesake
    message = f"template {excerpt(name)} is defined twice in this file"
    raise ChartError(message, parsed.main.source.file)


def _define(templates: dict[str, Template], additions: dict[str, Template]) -> None:
    for name, template in additions.items():
        if name not in templates or not template.is_blank():
            templates[name] = template


def _entries(value: Any, variable_count: int) -> Iterable[tuple[Any, Any]]:
    """Return the keys and elements that `range` visits."""
    if isinstance(value, dict):
        return [(key, value[key]) for key in sort_texts(value)]
    if isinstance(value, list | bytes):
        return enumerate(items_of(value))
    if value is None:
        return ()
    if not is_integer(value):
        hint = "; convert it with int" if type(value) is float else ""
        raise EvaluationError(f"range can't iterate over a value of type {type_of(value)}{hint}")
    if variable_count > 1:
        raise EvaluationError("range over an integer can set only one variable")
    return enumerate(map(type(value), range(value)))


def _as_build_error(error: Exception) -> BuildError:
    if isinstance(error, BuildError):
        return error
    if isinstance(error, RecursionError):
        return LimitError("templates, blocks and values together are nested past the depth limit")
    return ChartError(str(error))
