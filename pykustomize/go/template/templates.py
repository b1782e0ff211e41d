"""A set of named templates: what goes into it, from files and from strings."""

from __future__ import annotations

from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any

from pykustomize import limits
from pykustomize.errors import BuildError, ChartError, LimitError
from pykustomize.go.template.chance import ACTIVE_CHANCE, Chance, Draw, DrawArguments
from pykustomize.go.template.expressions import Compiler
from pykustomize.go.template.functions import MODULE_OF
from pykustomize.go.template.parser import ParsedTemplate, Parser, Template, TemplateSource
from pykustomize.go.template.runner import Runner
from pykustomize.go.template.signatures import Function

_UNNAMED = "gotpl"

_KEPT_CHARACTERS = 500_000
_CHARACTERS_PER_ENTRY = 100

ACTIVE_SET: ContextVar[TemplateSet] = ContextVar("templates")
"""The set that is running in this thread, for functions such as `include`."""


class ParsedStrings:
    """Keeps the strings that were run as templates for later renders, up to a size."""

    __slots__ = ("_parsed", "_size")

    def __init__(self) -> None:
        self._parsed: dict[str, ParsedTemplate] = {}
        self._size = 0

    def get(self, source: str) -> ParsedTemplate | None:
        return self._parsed.get(source)

    def keep(self, source: str, parsed: ParsedTemplate) -> None:
        size = len(source) + _CHARACTERS_PER_ENTRY
        if size > _KEPT_CHARACTERS:
            return
        if self._size + size > _KEPT_CHARACTERS:
            self._parsed, self._size = {}, 0
        self._parsed[source] = parsed
        self._size += size


class TemplateSet(Runner):
    """Templates that can call each other, with the option missingkey=zero, for one render.

    `functions` add to the standard ones or replace them, and may call `execute` and
    `execute_source` in turn. All that the set ever runs shares one budget. Sets that have the
    same functions may share what they parse, and their `strings`.
    """

    _compiler_type = Compiler
    _source_type = TemplateSource

    def __init__(
        self,
        functions: Mapping[str, Function],
        chance: Chance | None = None,
        strings: ParsedStrings | None = None,
    ) -> None:
        super().__init__(self._compiler_type(functions))
        self._chance = chance
        self._parser = Parser({"and", "or", *MODULE_OF, *functions}, self._budget)
        self._kept_strings = strings or ParsedStrings()
        self._own_strings: dict[str, ParsedTemplate] = {}
        self._names_by_text: dict[str, str] = {}

    def parse(self, name: str, source: str, file: str | None = None) -> ParsedTemplate:
        """Add a template and those that it defines. A later one replaces an earlier one."""
        parsed = self._parse(source, file or name)
        self._add(name, parsed)
        return parsed

    def reuse(self, name: str, parsed: ParsedTemplate) -> None:
        """Do as `parse` does, with what it returned for an earlier render."""
        self._parser.pay_for(parsed)
        self._add(name, parsed)

    def _parse(self, source: str, file: str | None) -> ParsedTemplate:
        limit = limits.TEMPLATE_MARKS
        if len(source) > limit and sum(map(source.count, "\"'`\\*")) > limit:
            marks = "quotes, backslashes and asterisks"
            raise LimitError(f"the template has more {marks} than the limit of {limit:,}", file)
        return self._parser.parse(self._source_type(source, file))

    def _add(self, name: str, parsed: ParsedTemplate) -> None:
        _define(self._templates, parsed.defined | {name: _main_template(name, parsed)})

    def execute(self, name: str, data: Any) -> str:
        return self._execute(name, self._find(name), data)

    def execute_unnamed(self, source: str, data: Any) -> str:
        """Like `parse` and `execute`, for a template with no name. It is parsed only once."""
        if source not in self._names_by_text:
            name = f"template {len(self._names_by_text)}"
            self.parse(name, source)
            self._names_by_text[source] = name
        return self.execute(self._names_by_text[source], data)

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

    def _parse_string(self, source: str) -> ParsedTemplate:
        if parsed := self._kept_strings.get(source):
            self._parser.pay_for(parsed)
        else:
            try:
                parsed = self._parse(source, None)
            except BuildError as error:
                line = f", on line {error.line} of the text given to tpl" if error.line else ""
                raise type(error)(error.message + line) from None
            self._kept_strings.keep(source, parsed)
        self._own_strings[source] = parsed
        return parsed

    def _call_outermost(self, name: str, template: Template, data: Any, output: list[str]) -> None:
        set_token = ACTIVE_SET.set(self)
        chance_token = ACTIVE_CHANCE.set(self._ask_chance if self._chance else None)
        try:
            super()._call_outermost(name, template, data, output)
        finally:
            ACTIVE_SET.reset(set_token)
            ACTIVE_CHANCE.reset(chance_token)

    def _ask_chance(self, function: str, arguments: DrawArguments, draw: Draw) -> Any:
        named = [name for name in self._running if name != _UNNAMED]
        return self._chance and self._chance(named[0], function, arguments, draw, named[-1])


def _main_template(name: str, parsed: ParsedTemplate) -> Template:
    """Return what a source's own name stands for. The source may also `define` that name."""
    namesake = parsed.defined.get(name)
    if namesake is None or namesake.is_blank():
        return parsed.main
    if parsed.main.is_blank():
        return namesake
    message = f'template "{name}" is defined twice in this file'
    raise ChartError(message, parsed.main.source.file)


def _define(templates: dict[str, Template], additions: dict[str, Template]) -> None:
    for name, template in additions.items():
        if name not in templates or not template.is_blank():
            templates[name] = template
