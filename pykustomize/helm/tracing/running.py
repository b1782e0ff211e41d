"""The template engine, with a `Traced` in place of each value."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from itertools import accumulate
from typing import Any, cast

from pykustomize.base.trees import KeyPath
from pykustomize.go.template import Chance, Function, TemplateSet
from pykustomize.go.template.actions import Evaluator, Variables
from pykustomize.go.template.calls import CompiledCommand, fit, invoke
from pykustomize.go.template.expressions import Compiler, Head, member
from pykustomize.go.template.formatting import format_result
from pykustomize.go.template.parser import Template, TemplateNode, TemplateSource
from pykustomize.go.template.templates import ACTIVE_SET, ParsedStrings
from pykustomize.go.template.values import NIL_ELEMENT
from pykustomize.helm.chart import Instance
from pykustomize.helm.context import Values
from pykustomize.helm.tracing.ledger import Ledger
from pykustomize.helm.tracing.provenance import UNKNOWN, Provenance, Traced, combine, join_lines
from pykustomize.helm.tracing.rules import OVERWRITES, RULES, made_of_all, note_merge


class _Piece(str):
    """Output that knows the line of its source, and the value that it shows, if any."""

    source: _NumberedSource
    line: int
    shown: Traced | None = None
    origins: list[Provenance] | None = None
    """Those of its lines, if they are the same in every render."""


class _NumberedSource(TemplateSource):
    """A source whose texts know their lines."""

    __slots__ = ("_first_lines", "_pieces")

    def __init__(self, text: str, file: str | None) -> None:
        super().__init__(text, file)
        self._pieces = super().pieces()
        line_breaks = ((piece or "").count("\n") for piece in self._pieces)
        self._first_lines = list(accumulate(line_breaks, initial=1))

    def pieces(self) -> list[Any]:
        return self._pieces

    def line_of(self, position: int) -> int:
        return self._first_lines[2 * position + 1]

    def mark_text(self, text: str, position: int) -> str:
        untrimmed = self._pieces[2 * position]
        skipped = untrimmed.count("\n", 0, untrimmed.find(text))
        return self.piece(text, self._first_lines[2 * position] + skipped)

    def piece(self, text: str, line: int) -> _Piece:
        piece = _Piece(text)
        piece.source, piece.line = self, line
        return piece


_running = cast("Callable[[], TracingSet]", ACTIVE_SET.get)


class TracingCompiler(Compiler):
    __slots__ = ()

    @staticmethod
    def _bare(value: Traced) -> Any:
        return value.value

    @staticmethod
    def _constant(value: Any) -> Evaluator:
        return Compiler._constant(Traced(value))

    @staticmethod
    def _fitted(lookup: Evaluator, parameter: str, function: str) -> Evaluator:
        return lambda dot, variables: _fit(lookup(dot, variables), parameter, function)

    @staticmethod
    def _follow(head: Head, fields: list[str], nil_element: Any) -> Evaluator:
        start = Compiler._follow(head, [], None)

        def evaluate(dot: Traced, variables: Variables) -> Traced:
            found: Traced = dot if head is None else start(dot, variables)
            if found.value is None:
                return found
            for name in fields:
                found = _member(found, name)
            is_nil = found.value is None or found.value is NIL_ELEMENT
            return found.holding(nil_element) if is_nil else found

        return evaluate

    @staticmethod
    def _bind(
        name: str, call: Callable[..., Any], arguments: list[Evaluator], piped: str | None
    ) -> CompiledCommand:
        def evaluate(dot: Traced, variables: Variables, last: Any = None) -> Traced:
            given = [argument(dot, variables) for argument in arguments]
            if piped:
                given.append(_fit(last, piped, name))
            return _running().apply(name, call, given)

        return evaluate


def _fit(traced: Traced, parameter: str, function: str) -> Traced:
    value = fit(traced.value, parameter, function)
    return traced if value is traced.value else traced.holding(value)


def _member(holder: Traced, name: str) -> Traced:
    whole = holder.value
    if type(whole) is dict and name in whole:
        return _running().ledger.entry(holder, name)
    value = member(whole, name)
    if not isinstance(whole, dict):
        return Traced(value, holder.origin)
    if name in whole and whole[name] is value:
        return _running().ledger.entry(holder, name)
    is_method = isinstance(whole, Values) and name in whole.methods
    if is_method and name == "AsMap":
        return holder.holding(value)
    return Traced(value, UNKNOWN) if is_method else Traced(value)


class TracingSet(TemplateSet):
    """After each `execute`, `last_lines` says where the lines of its result come from."""

    _compiler_type = TracingCompiler
    _source_type = _NumberedSource

    def __init__(
        self, functions: Mapping[str, Function], chance: Chance | None, strings: ParsedStrings
    ) -> None:
        super().__init__(functions, chance, strings)
        self.ledger = Ledger()
        self._next_dot = Traced(None)
        self._sources: list[Any] = []
        self._last_output: list[Any] = []
        self._given_to_tpl: dict[str, list[Provenance]] = {}

    def add_values(
        self, instance: Instance, contexts: Mapping[Instance, Values], key: KeyPath = ()
    ) -> None:
        """Say which values are those of a chart and its subcharts."""
        context = contexts[instance]
        values = Traced(context["Values"], Provenance((key,)), is_at_key=True)
        self.ledger.record(context, [("Values", values)])
        for subchart in instance.subcharts:
            self.add_values(subchart, contexts, (*key, *subchart.name.split(".")))

    def apply(self, name: str, call: Callable[..., Any], arguments: list[Traced]) -> Traced:
        """Call a function."""
        values = [argument.value for argument in arguments]
        if name == "include" or name == "tpl":
            return self._apply_template(name, call, arguments, values)
        if name in OVERWRITES:
            for source in arguments[1:]:
                note_merge(self.ledger, arguments[0], source, OVERWRITES[name])
        result = invoke(name, call, values)
        return RULES.get(name, made_of_all)(self.ledger, arguments, result)

    def _apply_template(
        self, name: str, call: Callable[..., Any], arguments: list[Traced], values: list[Any]
    ) -> Traced:
        source, self._next_dot = arguments
        if name == "tpl":
            self._given_to_tpl[source.value] = source.line_origins()
        text = invoke(name, call, values)
        if name == "tpl" and "{{" not in source.value:
            return Traced(text, source.origin, lines=source.lines)
        result = Traced(text, lines=self.last_lines())
        filled = [piece for piece in self._last_output if piece.strip()]
        if len(filled) == 1 and filled[0].shown is not None:
            result.written_from = filled[0].shown.written_from
        return result

    def last_lines(self) -> list[Provenance]:
        return join_lines(
            (piece, piece.origins or self._origins_of(piece)) for piece in self._last_output
        )

    def _origins_of(self, piece: _Piece) -> list[Provenance]:
        if piece.shown is None:
            lines = range(piece.line, piece.line + piece.count("\n") + 1)
            origins = [self._origin_at(piece.source, line) for line in lines]
            if piece.source.file:
                piece.origins = origins
            return origins
        action = self._origin_at(piece.source, piece.line)
        return [
            line
            if line.place and action.is_constant
            else combine((action, line), line.place or action.place)
            for line in piece.shown.line_origins()
        ]

    def _origin_at(self, source: TemplateSource, line: int) -> Provenance:
        if source.file is None:
            return self._given_to_tpl[source.text][line - 1]
        return Provenance((), True, (source.file, line))

    def _call(self, name: str, template: Template, data: Any, output: list[str]) -> None:
        if type(data) is not Traced:
            data = self._next_dot if self._running else Traced(data)
        self._sources.append(template.source)
        super()._call(name, template, data, output)
        self._sources.pop()
        self._last_output = output

    def _format(self, value: Traced, node: TemplateNode) -> str:
        if type(value.value) is not str:
            value = Traced(format_result(value.value), self.ledger.origin_of_all(value))
        source: _NumberedSource = self._sources[-1]
        piece = source.piece(value.value, source.line_of(node.position))
        piece.shown = value
        return piece

    def _entries(self, value: Traced, variable_count: int) -> Iterable[tuple[Any, Any]]:
        for key, element in super()._entries(value.value, variable_count):
            if isinstance(value.value, dict) and value.value.get(key, NIL_ELEMENT) is not element:
                entry = Traced(element, UNKNOWN)  # An earlier turn of the loop has changed it.
            elif isinstance(value.value, dict | list):
                entry = self.ledger.entry(value, key)
            else:
                entry = Traced(element, value.origin)
            name = self.ledger.name_of(entry, key)
            yield name, entry.holding(NIL_ELEMENT) if element is None else entry
