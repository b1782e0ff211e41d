"""Calls of functions: checking their arguments, and paying for large strings.

Most of a render is spent here, so calls with one or two arguments have closures of their own.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pykustomize.go.steps import spend
from pykustomize.go.template.actions import Evaluator, Variables
from pykustomize.go.template.arguments import EXACT_TYPES, fit_value
from pykustomize.go.template.budget import BYTES_PER_STEP, LARGE_TEXT, reserve_text
from pykustomize.go.template.errors import EvaluationError

CompiledCommand = Callable[..., Any]
"""An Evaluator that, after a `|`, takes the piped value as a third argument."""


def bind(
    name: str, call: Callable[..., Any], arguments: list[Evaluator], piped: str | None
) -> CompiledCommand:
    """Return the command that calls a function. `piped` is the type of the piped value, if any."""
    count = len(arguments) + bool(piped)
    return (_bind_one if count == 1 else _bind_two if count == 2 else _bind_any)(
        name, call, arguments, piped
    )


def _bind_one(
    name: str, call: Callable[..., Any], arguments: list[Evaluator], piped: str | None
) -> CompiledCommand:
    exact = piped and EXACT_TYPES.get(piped)

    def evaluate(dot: Any, variables: Variables, value: Any = None) -> Any:
        if not piped:
            value = arguments[0](dot, variables)
        elif piped != "any" and type(value) is not exact:
            value = fit(value, piped, name)
        if type(value) is str and len(value) > LARGE_TEXT:
            spend(len(value) // BYTES_PER_STEP)
        try:
            result = call(value)
        except EvaluationError as error:
            raise error.within(name) from None
        return _paid(result) if type(result) is str and len(result) > LARGE_TEXT else result

    return evaluate


def _bind_two(
    name: str, call: Callable[..., Any], arguments: list[Evaluator], piped: str | None
) -> CompiledCommand:
    exact = piped and EXACT_TYPES.get(piped)

    def evaluate(dot: Any, variables: Variables, second: Any = None) -> Any:
        first = arguments[0](dot, variables)
        if not piped:
            second = arguments[1](dot, variables)
        elif piped != "any" and type(second) is not exact:
            second = fit(second, piped, name)
        if type(first) is str and len(first) > LARGE_TEXT:
            spend(len(first) // BYTES_PER_STEP)
        if type(second) is str and len(second) > LARGE_TEXT:
            spend(len(second) // BYTES_PER_STEP)
        try:
            result = call(first, second)
        except EvaluationError as error:
            raise error.within(name) from None
        return _paid(result) if type(result) is str and len(result) > LARGE_TEXT else result

    return evaluate


def _bind_any(
    name: str, call: Callable[..., Any], arguments: list[Evaluator], piped: str | None
) -> CompiledCommand:
    def evaluate(dot: Any, variables: Variables, last: Any = None) -> Any:
        values = []
        for argument in arguments:
            values.append(argument(dot, variables))
        if piped:
            values.append(fit(last, piped, name))
        return invoke(name, call, values)

    return evaluate


def invoke(name: str, call: Callable[..., Any], values: list[Any]) -> Any:
    """Call a function with arguments that fit it."""
    for value in values:
        if type(value) is str and len(value) > LARGE_TEXT:
            spend(len(value) // BYTES_PER_STEP)
    try:
        # A call with * goes through the C stack, which 1,000 nested includes must not.
        result = call(values[0], values[1]) if len(values) == 2 else call(*values)
    except EvaluationError as error:
        raise error.within(name) from None
    return _paid(result) if type(result) is str and len(result) > LARGE_TEXT else result


def fit(value: Any, parameter: str, function: str) -> Any:
    """Return a computed value as an argument of a function."""
    if parameter == "any" or type(value) is EXACT_TYPES.get(parameter):
        return value
    try:
        return fit_value(value, parameter)
    except EvaluationError as error:
        raise error.within(function) from None


def _paid(text: str) -> str:
    reserve_text(len(text))
    spend(text.__sizeof__() // BYTES_PER_STEP)
    return text
