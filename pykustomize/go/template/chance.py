"""Lets the caller of a render answer for the functions that are random or read the clock."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextvars import ContextVar
from typing import Any, Protocol

from pykustomize.go.template.formatting import format_value
from pykustomize.go.template.signatures import Function, FunctionTable
from pykustomize.go.template.trees import deep_copy

DrawArguments = tuple[Hashable, ...]
Draw = Callable[[], Any]


class Chance(Protocol):
    """Gives the result of each call whose result may differ from one render to the next."""

    def __call__(
        self, template: str, function: str, arguments: DrawArguments, draw: Draw, definition: str, /
    ) -> Any:
        """Return `draw()`, which is the real result, or what an earlier `draw` returned.

        `template` is the outermost template that is running, and `definition` the innermost one
        that has a name. Every reading of the clock is the `function` "now", whether it is for
        `now`, `ago` or `date`. `arguments` can be part of a dict's key.
        """


ACTIVE_CHANCE: ContextVar[Callable[[str, DrawArguments, Draw], Any] | None] = ContextVar(
    "chance", default=None
)
"""The Chance of this thread's render, with the names of the templates filled in."""


def by_chance(name: str, call: Callable[..., Any]) -> Callable[..., Any]:
    """Return `call` as a function that asks the render's Chance, if it has one."""

    def ask(*arguments: Any) -> Any:
        chance = ACTIVE_CHANCE.get()
        if chance is None:
            return call(*arguments)
        # The copy keeps a template from changing an answer that is to be given again.
        return deep_copy(chance(name, tuple(map(_hashable, arguments)), lambda: call(*arguments)))

    return ask


def leave_to_chance(functions: FunctionTable, *names: str) -> None:
    """Mark some functions of a table as those whose results vary."""
    for name in names:
        functions[name] = Function(by_chance(name, functions[name].call), functions[name].signature)


def _hashable(argument: Any) -> Hashable:
    if isinstance(argument, list):
        return tuple(map(format_value, argument))
    return argument if isinstance(argument, str | int) else format_value(argument)
