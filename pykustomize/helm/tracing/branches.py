"""A traced render that also notes each block that did not run, and what decided that."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, cast

from pykustomize.base.trees import KeyPath
from pykustomize.go.template import Chance, Function
from pykustomize.go.template.actions import Action, Evaluator, Variables
from pykustomize.go.template.expressions import Head
from pykustomize.go.template.parser import Body, TemplateNode
from pykustomize.go.template.templates import ACTIVE_SET, ParsedStrings
from pykustomize.helm.templates import LineSource
from pykustomize.helm.tracing.provenance import Traced
from pykustomize.helm.tracing.running import TracingCompiler, TracingSet

_BLOCKS = ("if", "with", "range")
_CALLED = re.compile(r'\b(?:include|template)\s+"([^"]+)"')


class SkippedBlock(NamedTuple):
    text: str
    """What it would print, with the templates that it includes, and `{{}}` for each action."""
    condition: str
    """The action that decided, such as `if .Values.public`."""
    file: str
    line: int
    keys: tuple[KeyPath, ...]
    """The values that decided."""


class BranchTrace(dict[str, list[LineSource]]):
    """A `Trace` that asks for the skipped blocks too."""

    def __init__(self) -> None:
        self.skipped: list[SkippedBlock] = []


def _running() -> BranchSet:
    return cast(BranchSet, ACTIVE_SET.get())


class _BranchCompiler(TracingCompiler):
    __slots__ = ()

    def compile(self, action: Action) -> Evaluator:
        evaluate = super().compile(action)

        def test(dot: Traced, variables: Variables) -> Any:
            running = _running()
            start = len(running.empty_reads)
            result = evaluate(dot, variables)
            # `and` returns the value that decides. `or` has several, and an `include` only text.
            keys = running.ledger.origin_of_all(result).keys
            if not keys or re.search(r"\bor\s", action.text):
                keys = tuple(dict.fromkeys([*running.empty_reads[start:], *keys]))
            running.deciding_keys[action] = keys
            return result

        action.evaluate = test if action.keyword in _BLOCKS else evaluate
        return action.evaluate

    @staticmethod
    def _follow(head: Head, fields: list[str], nil_element: Any) -> Evaluator:
        evaluate = TracingCompiler._follow(head, fields, nil_element)

        def read(dot: Traced, variables: Variables) -> Any:
            found = evaluate(dot, variables)
            if found.is_at_key and not found:
                _running().empty_reads += found.origin.keys
            return found

        return read


class BranchSet(TracingSet):
    _compiler_type = _BranchCompiler

    def __init__(
        self,
        functions: Mapping[str, Function],
        chance: Chance | None,
        strings: ParsedStrings,
        trace: BranchTrace,
    ) -> None:
        super().__init__(functions, chance, strings)
        self.empty_reads: list[KeyPath] = []
        self.deciding_keys: dict[Action, tuple[KeyPath, ...]] = {}
        self._skipped = trace.skipped
        self._noted: set[tuple[TemplateNode, tuple[KeyPath, ...]]] = set()
        self._bodies_run: set[int] = set()

    def _run(self, body: Body, dot: Any, variables: Variables, output: list[str]) -> str | None:
        self._bodies_run.add(id(body))
        outer, self._bodies_run = self._bodies_run, set()
        jump = super()._run(body, dot, variables, output)
        for node in body:
            taken = None
            for branch in _branches(node):
                if id(branch.body) in self._bodies_run:
                    taken = branch
                else:
                    self._note(branch, decider=taken or branch)
        self._bodies_run = outer
        return jump

    def _note(self, branch: TemplateNode, decider: TemplateNode) -> None:
        source, keys = self._sources[-1], self.deciding_keys.get(decider.action, ())
        if source.file and (branch, keys) not in self._noted:
            self._noted.add((branch, keys))
            text = "".join(self._texts(branch.body, set()))
            condition, line = (
                " ".join(decider.action.text.split()),
                source.line_of(decider.position),
            )
            self._skipped.append(SkippedBlock(text, condition, source.file, line, keys))

    def _texts(self, body: Body, seen: set[str]) -> Iterator[str]:
        for node in body:
            if isinstance(node, str):
                yield node
                continue
            if node.action.keyword in ("print", "template"):
                yield "{{}}"
            for name in _CALLED.findall(node.action.text):
                if name in self._templates and name not in seen:
                    seen.add(name)
                    called = "".join(self._texts(self._templates[name].body, seen))
                    yield f"\n{called}" if "kind:" in called else ""
            for branch in _branches(node):
                yield from self._texts(branch.body, seen)


def _branches(node: TemplateNode | str | None) -> Iterator[TemplateNode]:
    """Yield a block and each `else` of it."""
    while isinstance(node, TemplateNode) and node.action.keyword in (*_BLOCKS, "else"):
        yield node
        node = node.otherwise
