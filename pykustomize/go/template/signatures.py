"""Functions with Go signatures."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from pykustomize.go.template.errors import EvaluationError

_Callable = TypeVar("_Callable", bound=Callable[..., Any])


class Function:
    """A Python function and its Go parameters, such as `"int, string"` or `"map, ...string"`.

    A parameter is `any`, `map` (map[string]interface {}), `list` ([]interface {}), or a type as
    `typeOf` names it. The function is called only with arguments that fit, and fails by raising
    EvaluationError.
    """

    __slots__ = ("call", "parameters", "signature", "variadic")

    def __init__(self, call: Callable[..., Any], signature: str) -> None:
        self.call = call
        self.signature = signature
        self.parameters = signature.split(", ") if signature else []
        self.variadic = self.parameters.pop()[3:] if "..." in signature else None

    def parameters_for(self, count: int) -> list[str]:
        """Return the types of the arguments of a call that has `count` of them."""
        wanted = len(self.parameters)
        if count == wanted:
            return self.parameters
        if self.variadic and count > wanted:
            return self.parameters + [self.variadic] * (count - wanted)
        least = "at least " if self.variadic else ""
        raise EvaluationError(f"wrong number of arguments: want {least}{wanted}, got {count}")


class FunctionTable(dict[str, Function]):
    """The functions of a module, or the methods of a type, by the names that templates use."""

    __slots__ = ()

    def define(self, names: str, signature: str = "") -> Callable[[_Callable], _Callable]:
        """Return a decorator that enters a function under each of the space-separated names."""

        def enter(call: _Callable) -> _Callable:
            self.update(dict.fromkeys(names.split(), Function(call, signature)))
            return call

        return enter
