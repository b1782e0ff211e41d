"""Turns pipelines into closures.

A mistake that shows here, such as a wrong number of arguments, becomes a closure that fails: Go
reports it only if that very command runs.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from pykustomize.template.actions import Evaluator, Operand, Pipeline, Variables
from pykustomize.template.budget import BYTES_PER_STEP, LARGE_TEXT, reserve_text, spend
from pykustomize.template.functions import load_function
from pykustomize.template.signatures import EXACT_TYPES, Function, fit_literal, fit_value
from pykustomize.template.values import (
    NIL_ELEMENT,
    EvaluationError,
    Map,
    Struct,
    Typed,
    type_of,
)

_Command = Callable[..., Any]
"""An Evaluator that, after a `|`, takes the piped value as a third argument."""

_UNDECLARED = object()


def end_scope(variables: Variables, mark: int) -> None:
    """Undo the declarations made since there were `mark` variables."""
    while len(variables) > mark:
        key, entry = variables.popitem()
        if type(key) is int:
            name, hidden = entry
            variables[name] = hidden


class Compiler:
    """Makes closures that hold nothing of a render, so that all renders can share them."""

    __slots__ = ("_functions",)

    def __init__(self, functions: Mapping[str, Function]) -> None:
        self._functions = functions

    def pipeline(self, pipeline: Pipeline) -> Evaluator:
        first = self._command(pipeline.commands[0], piped=False)
        if len(pipeline.commands) == 1 and not pipeline.targets:
            return first
        stages = [self._command(command, piped=True) for command in pipeline.commands[1:]]
        targets, declares = pipeline.targets, pipeline.declares

        def evaluate(dot: Any, variables: Variables) -> Any:
            value = first(dot, variables)
            for stage in stages:
                value = stage(dot, variables, value)
            for name in targets:
                if name not in variables:
                    if not declares:
                        raise _undefined(name)
                elif declares:
                    variables[len(variables)] = name, variables[name]
                variables[name] = value
            return value

        return evaluate

    def _command(self, command: list[Operand], piped: bool) -> _Command:
        first, *operands = command
        if first.kind == "function" and not first.fields:
            return self._function_call(first.head, operands, piped)
        if operands or piped:
            if first.fields:
                return self._method_call(first, operands, piped)
            return _failing("can't give an argument to what is not a function")
        if first.kind == "literal" and first.head is None:
            return _failing("nil is not a command")
        return self._argument(first, "any", "")

    def _argument(self, operand: Operand, parameter: str, function: str) -> Evaluator:
        if operand.kind == "literal":
            try:
                constant = fit_literal(operand.head, parameter)
            except EvaluationError as error:
                return _failing(f"{function}: {error}" if function else str(error))
            return lambda dot, variables: constant
        if parameter == "any":
            if operand.evaluate is None:
                operand.evaluate = self._lookup(operand, operand.fields, None)
            return operand.evaluate
        lookup = self._lookup(operand, operand.fields, NIL_ELEMENT)
        exact = EXACT_TYPES.get(parameter)

        def evaluate(dot: Any, variables: Variables) -> Any:
            value = lookup(dot, variables)
            return value if type(value) is exact else _fit(value, parameter, function)

        return evaluate

    def _lookup(self, operand: Operand, fields: list[str], nil_element: Any) -> Evaluator:
        """Follow fields from the operand's head. A nil found in a collection is `nil_element`."""
        variable = operand.head if operand.kind == "variable" else None
        head = None
        if operand.kind == "group":
            head = self.pipeline(operand.head)
        elif operand.kind == "function":
            head = self._function_call(operand.head, [], piped=False)
        if head and not fields:
            return head

        def evaluate(dot: Any, variables: Variables) -> Any:
            if variable:
                value = variables.get(variable, _UNDECLARED)
                if value is _UNDECLARED:
                    raise _undefined(variable)
            else:
                value = head(dot, variables) if head else dot
            if value is None:
                return None
            for name in fields:
                if type(value) is dict:
                    value = value.get(name)
                elif isinstance(value, Map) and name not in value.methods:
                    value = value.get(name, value.zero)
                else:
                    value = _member(value, name)
            return nil_element if value is None or value is NIL_ELEMENT else value

        return evaluate

    def _function_call(self, name: str, operands: list[Operand], piped: bool) -> _Command:
        if name in ("and", "or"):
            if not (operands or piped):
                return _failing(f"{name}: needs at least one argument")
            return self._short_circuit(name == "or", operands, piped)
        return self._call(name, self._functions.get(name) or load_function(name), operands, piped)

    def _short_circuit(self, decisive: bool, operands: list[Operand], piped: bool) -> _Command:
        arguments = [self._argument(operand, "any", "") for operand in operands]

        def evaluate(dot: Any, variables: Variables, last: Any = None) -> Any:
            for argument in arguments:
                value = argument(dot, variables)
                if bool(value) is decisive:
                    return value
            return last if piped else value

        return evaluate

    def _method_call(self, operand: Operand, operands: list[Operand], piped: bool) -> _Command:
        *fields, name = operand.fields
        find_receiver = self._lookup(operand, fields, NIL_ELEMENT)
        calls: dict[Function, _Command] = {}

        def evaluate(dot: Any, variables: Variables, last: Any = None) -> Any:
            receiver = find_receiver(dot, variables)
            if receiver is None:
                return None
            method = receiver.methods.get(name) if isinstance(receiver, Typed) else None
            if method is None:
                if not isinstance(receiver, dict):
                    _member(receiver, name)
                raise EvaluationError(f"{name} is not a method but has arguments")
            if method not in calls:
                calls[method] = self._call(name, method, operands, piped)
            return calls[method](dot, variables, last, receiver)

        return evaluate

    def _call(
        self, name: str, function: Function, operands: list[Operand], piped: bool
    ) -> _Command:
        try:
            parameters = function.parameters_for(len(operands) + piped)
        except EvaluationError as error:
            return _failing(f"{name}: {error}")
        arguments = [
            self._argument(operand, parameter, name)
            for operand, parameter in zip(operands, parameters, strict=False)
        ]
        last_parameter = parameters[-1] if piped else "any"
        last_type = EXACT_TYPES.get(last_parameter)
        call = function.call

        def evaluate(dot: Any, variables: Variables, last: Any = None, receiver: Any = None) -> Any:
            values = [] if receiver is None else [receiver]
            for argument in arguments:
                values.append(argument(dot, variables))
            if piped:
                fits = last_parameter == "any" or type(last) is last_type
                values.append(last if fits else _fit(last, last_parameter, name))
            for value in values:
                if type(value) is str and len(value) > LARGE_TEXT:
                    spend(len(value) // BYTES_PER_STEP)
            try:
                # A call with * goes through the C stack, which 1,000 nested includes must not.
                result = call(values[0], values[1]) if len(values) == 2 else call(*values)
            except EvaluationError as error:
                raise EvaluationError(f"{name}: {error}") from None
            if type(result) is str and len(result) > LARGE_TEXT:
                reserve_text(len(result))
                spend(result.__sizeof__() // BYTES_PER_STEP)
            return result

        return evaluate


def _member(value: Any, name: str) -> Any:
    """Return a struct's field, or the result of a method that takes no arguments."""
    if isinstance(value, Typed):
        if name in value.methods:
            method = value.methods[name]
            try:
                method.parameters_for(0)
                return method.call(value)
            except EvaluationError as error:
                raise EvaluationError(f"{name}: {error}") from None
        if isinstance(value, Struct) and name in (fields := value.fields()):
            return fields[name]
    elif value is None or value is NIL_ELEMENT:
        raise EvaluationError(f"nil pointer evaluating .{name}: what comes before it is not set")
    raise EvaluationError(f"can't evaluate field {name} in type {type_of(value)}")


def _fit(value: Any, parameter: str, function: str) -> Any:
    try:
        return fit_value(value, parameter)
    except EvaluationError as error:
        raise EvaluationError(f"{function}: {error}") from None


def _failing(message: str) -> _Command:
    def fail(*_: Any) -> Any:
        raise EvaluationError(message)

    return fail


def _undefined(variable: str) -> EvaluationError:
    return EvaluationError(f'undefined variable "{variable}"')
