"""Turns pipelines into closures.

A mistake that shows here, such as a wrong number of arguments, becomes a closure that fails: Go
reports it only if that very command runs.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import repeat
from typing import Any

from pykustomize.go.template.actions import Action, Evaluator, Operand, Pipeline, Variables
from pykustomize.go.template.arguments import EXACT_TYPES, fit_literal
from pykustomize.go.template.calls import CompiledCommand, bind, fit
from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.functions import load_function
from pykustomize.go.template.signatures import Function
from pykustomize.go.template.values import NIL_ELEMENT, Map, Struct, Typed, type_of

Head = Evaluator | str | None
"""What fields are followed from: a closure, the name of a variable, or the dot."""


class Compiler:
    """Makes closures that hold nothing of a render, so that all renders can share them.

    A subclass can carry something along with each value. It then replaces the static methods,
    which are all that look into a value, other than to ask whether it is true.
    """

    __slots__ = ("_functions",)

    def __init__(self, functions: Mapping[str, Function]) -> None:
        self._functions = functions

    def compile(self, action: Action) -> Evaluator:
        """Give an action its closure, and return that."""
        if action.pipeline:
            action.evaluate = self._pipeline(action.pipeline)
        else:
            action.evaluate = self._constant(True if action.keyword == "else" else None)
        return action.evaluate

    def _pipeline(self, pipeline: Pipeline) -> Evaluator:
        first = self._command(pipeline.commands[0], piped=False)
        if len(pipeline.commands) == 1 and not pipeline.targets:
            return first
        stages = [self._command(command, piped=True) for command in pipeline.commands[1:]]
        targets, declares = pipeline.targets, pipeline.declares

        def evaluate(dot: Any, variables: Variables) -> Any:
            value = first(dot, variables)
            for stage in stages:
                value = stage(dot, variables, value)
            if not targets:
                return value
            for name in targets:
                if name not in variables:
                    if not declares:
                        raise _undefined(name)
                elif declares:
                    variables[len(variables)] = name, variables[name]
                variables[name] = value
            return value

        return evaluate

    def _command(self, command: list[Operand], piped: bool) -> CompiledCommand:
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
                return self._constant(fit_literal(operand.head, parameter))
            except EvaluationError as error:
                return _failing(f"{function}: {error}" if function else str(error))
        if parameter == "any":
            if operand.evaluate is None:
                operand.evaluate = self._lookup(operand, operand.fields, None)
            return operand.evaluate
        return self._fitted(self._lookup(operand, operand.fields, NIL_ELEMENT), parameter, function)

    def _lookup(self, operand: Operand, fields: list[str], nil_element: Any) -> Evaluator:
        """Follow fields from the operand's head. A nil found in a collection is `nil_element`."""
        if operand.kind in ("variable", "dot"):
            return self._follow(operand.head, fields, nil_element)
        if operand.kind == "group":
            head = self._pipeline(operand.head)
        else:
            head = self._function_call(operand.head, [], piped=False)
        return self._follow(head, fields, nil_element) if fields else head

    def _function_call(self, name: str, operands: list[Operand], piped: bool) -> CompiledCommand:
        if name in ("and", "or"):
            if not (operands or piped):
                return _failing(f"{name}: needs at least one argument")
            return self._short_circuit(name == "or", operands, piped)
        function = self._functions.get(name) or load_function(name)
        try:
            arguments, last = self._arguments(name, function, operands, piped)
        except EvaluationError as error:
            return _failing(str(error))
        return self._bind(name, function.call, arguments, last)

    def _short_circuit(
        self, decisive: bool, operands: list[Operand], piped: bool
    ) -> CompiledCommand:
        arguments = [self._argument(operand, "any", "") for operand in operands]

        def evaluate(dot: Any, variables: Variables, last: Any = None) -> Any:
            for argument in arguments:
                value = argument(dot, variables)
                if (not value) is not decisive:
                    return value
            return last if piped else value

        return evaluate

    def _method_call(
        self, operand: Operand, operands: list[Operand], piped: bool
    ) -> CompiledCommand:
        *fields, name = operand.fields
        find_receiver = self._lookup(operand, fields, NIL_ELEMENT)
        compiled: dict[Function, tuple[list[Evaluator], str | None]] = {}

        def evaluate(dot: Any, variables: Variables, value: Any = None) -> Any:
            found = find_receiver(dot, variables)
            if (receiver := self._bare(found)) is None:
                return found
            # Which method it is, and so the types of its parameters, is known only now.
            method = _method_of(receiver, name)
            if method not in compiled:
                compiled[method] = self._arguments(name, method, operands, piped)
            arguments, last = compiled[method]
            call = self._bind(name, method.call, [lambda *_: found, *arguments], last)
            return call(dot, variables, value)

        return evaluate

    def _arguments(
        self, name: str, function: Function, operands: list[Operand], piped: bool
    ) -> tuple[list[Evaluator], str | None]:
        """Return the closures of a call's operands, and the type that a piped value must have."""
        try:
            parameters = function.parameters_for(len(operands) + piped)
        except EvaluationError as error:
            raise error.within(name) from None
        arguments = list(map(self._argument, operands, parameters, repeat(name)))
        return arguments, parameters[-1] if piped else None

    _bind: Callable[..., CompiledCommand] = staticmethod(bind)

    @staticmethod
    def _bare(value: Any) -> Any:
        return value

    @staticmethod
    def _constant(value: Any) -> Evaluator:
        return lambda dot, variables: value

    @staticmethod
    def _fitted(lookup: Evaluator, parameter: str, function: str) -> Evaluator:
        exact = EXACT_TYPES.get(parameter)

        def evaluate(dot: Any, variables: Variables) -> Any:
            value = lookup(dot, variables)
            return value if type(value) is exact else fit(value, parameter, function)

        return evaluate

    @staticmethod
    def _follow(head: Head, fields: list[str], nil_element: Any) -> Evaluator:
        variable, start = (head, None) if isinstance(head, str) else (None, head)

        def evaluate(value: Any, variables: Variables) -> Any:
            if variable:
                if variable not in variables:
                    raise _undefined(variable)
                value = variables[variable]
            elif start:
                value = start(value, variables)
            if value is None:
                return None
            for name in fields:
                if type(value) is dict:
                    value = value.get(name)
                elif isinstance(value, Map) and name not in value.methods:
                    value = value.get(name, value.zero)
                else:
                    value = member(value, name)
            return nil_element if value is None or value is NIL_ELEMENT else value

        return evaluate


def end_scope(variables: Variables, mark: int) -> None:
    """Undo the declarations made since there were `mark` variables."""
    while len(variables) > mark:
        key, entry = variables.popitem()
        if type(key) is int:
            name, hidden = entry
            variables[name] = hidden


def member(value: Any, name: str) -> Any:
    """Return a map's entry, a struct's field, or the result of a method with no arguments."""
    if isinstance(value, Typed):
        if name in value.methods:
            method = value.methods[name]
            try:
                method.parameters_for(0)
                return method.call(value)
            except EvaluationError as error:
                raise error.within(name) from None
        if isinstance(value, Map):
            return value.get(name, value.zero)
        if isinstance(value, Struct) and name in (fields := value.fields()):
            return fields[name]
    elif isinstance(value, dict):
        return value.get(name)
    elif value is None or value is NIL_ELEMENT:
        raise EvaluationError("nil pointer evaluating .%s: what comes before it is not set", name)
    raise EvaluationError(f"can't evaluate field %s in type {type_of(value)}", name)


def _method_of(receiver: Any, name: str) -> Function:
    method = receiver.methods.get(name) if isinstance(receiver, Typed) else None
    if method is None:
        member(receiver, name)
        raise EvaluationError("%s is not a method but has arguments", name)
    return method


def _failing(message: str) -> CompiledCommand:
    def fail(*_: Any) -> Any:
        raise EvaluationError(message)

    return fail


def _undefined(variable: str) -> EvaluationError:
    return EvaluationError('undefined variable "%s"', variable)
