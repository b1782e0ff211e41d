"""Reads what stands between `{{` and `}}`."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterator
from typing import Any

from pykustomize import limits
from pykustomize.errors import LimitError
from pykustomize.go.template.budget import BYTES_PER_STEP
from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.literals import read_character, read_number, read_string

SPACE = " \t\r\n"
QUOTED = r""""[^"\\\n]*(?:\\.[^"\\\n]*)*"|`[^`]*`|'[^'\\\n]*(?:\\.[^'\\\n]*)*'"""

# Whatever touches an operand stays in its token: fields such as `).a.b`, or else a mistake.
_TOKEN = re.compile(rf"[(|,=]|:=|(?:{QUOTED}|[^ \t\r\n])[^ \t\r\n|),:]*")
_QUOTED = re.compile(QUOTED)
_KEYWORD = re.compile(
    r"(else[ \t\r\n]+(?:if|with)|if|else|end|range|with|break|continue|define|template|block)"
    r"(?![^ \t\r\n.(])[ \t\r\n]*"
)
_TRIMS_BEFORE = frozenset(f"-{space}" for space in SPACE)
_TRIMS_AFTER = frozenset(f"{space}-" for space in SPACE)
_BARE_KEYWORDS = frozenset(("else", "end", "break", "continue", "define"))
_NAMING_KEYWORDS = frozenset(("define", "template", "block"))
_CONSTANTS = {"true": True, "false": False, "nil": None}
_STEPS_PER_WORD = 2

Variables = dict[Any, Any]
"""Values by name, oldest first. A value that `:=` hides is kept under a number, with its name."""
Evaluator = Callable[[Any, Variables], Any]
"""Takes the dot and the variables, and returns a value."""


class Operand:
    """A word of a command, and the fields that follow it.

    `kind` says what `head` is: a `literal`'s value, the name of a `variable` or a `function`, the
    Pipeline of a `group` in parentheses, or nothing for the `dot`.
    """

    __slots__ = ("evaluate", "fields", "head", "kind")

    def __init__(self, kind: str, head: Any, fields: list[str]) -> None:
        self.kind = kind
        self.head = head
        self.fields = fields
        self.evaluate: Evaluator | None = None


class Pipeline:
    """Commands joined by `|`, and the variables that `:=` declares or `=` assigns."""

    __slots__ = ("commands", "declares", "targets")

    def __init__(self, targets: list[str], declares: bool, commands: list[list[Operand]]) -> None:
        self.targets = targets
        self.declares = declares
        self.commands = commands


class Action:
    """One `{{ }}`, shared by all the places that spell it alike.

    Without a keyword of Go's, `keyword` is `print`, `assign` or `comment`.
    """

    __slots__ = (
        "cost",
        "evaluate",
        "keyword",
        "name",
        "pipeline",
        "text",
        "trims_after",
        "trims_before",
        "variables_read",
        "variables_set",
    )

    def __init__(self, text: str) -> None:
        self.trims_before = text[:2] in _TRIMS_BEFORE
        if self.trims_before:
            text = text[2:]
        self.trims_after = text[-2:] in _TRIMS_AFTER
        self.text = text[:-2] if self.trims_after else text
        self.keyword = "print"
        self.name = ""
        self.pipeline: Pipeline | None = None
        self.evaluate: Evaluator | None = None
        self.cost = len(text) // BYTES_PER_STEP + text.count("\\")
        self.variables_read: list[str] = []
        self.variables_set: list[str] = []


class ActionParser:
    """Parses actions, and each distinct operand only once."""

    __slots__ = ("_functions", "_operands")

    def __init__(self, functions: Container[str]) -> None:
        self._functions = functions
        self._operands: dict[str, Operand] = {}

    def parse(self, source: str) -> Action:
        """action = comment | [keyword [name]] [pipeline]"""
        if len(source) > limits.TEMPLATE_ACTION_CHARACTERS:
            limit = limits.TEMPLATE_ACTION_CHARACTERS
            raise LimitError(f"an action is longer than the limit of {limit:,} characters")
        action = Action(source)
        if action.text.startswith("/*"):
            if action.text.find("*/", 2) != len(action.text) - 2:
                raise EvaluationError("a comment must end with */}} or */ -}}")
            action.keyword = "comment"
            return action
        text = action.text.strip(SPACE)
        if match := _KEYWORD.match(text):
            keyword = action.keyword = " ".join(match[1].split())
            text = text[match.end() :]
            if keyword in _NAMING_KEYWORDS:
                text = _take_name(action, text)
            if keyword in _BARE_KEYWORDS and text:
                raise EvaluationError(f'unexpected "%s" after {keyword}', text)
            if keyword in _BARE_KEYWORDS or (keyword == "template" and not text):
                return action
        tokens = _TOKEN.findall(text)
        action.cost += len(tokens) * _STEPS_PER_WORD
        action.pipeline, _ = self._pipeline(iter(tokens), action, 0)
        if action.keyword == "print" and action.pipeline.targets:
            action.keyword = "assign"
        return action

    def _pipeline(self, tokens: Iterator[str], action: Action, depth: int) -> tuple[Pipeline, str]:
        """pipeline = [variable ["," variable] (":=" | "=")] operand+ ("|" operand+)* ["|"]

        Also returns what follows the closing parenthesis, if the pipeline is in parentheses.
        """
        if depth > limits.TEMPLATE_NESTING:
            raise LimitError(
                f"parentheses are nested deeper than the limit of {limits.TEMPLATE_NESTING}"
            )
        known = self._operands
        command: list[Operand] = []
        pipeline = Pipeline([], False, [command])
        for token in tokens:
            operand = known.get(token)
            if operand is None:
                if token == "(":
                    group, fields = self._pipeline(tokens, action, depth + 1)
                    operand = Operand("group", group, _split_fields(fields))
                elif token == "|" and command:
                    command = []
                    pipeline.commands.append(command)
                    continue
                elif token[0] == ")" and depth:
                    return _finish(pipeline), token[1:]
                elif token in (":=", "=", ","):
                    _take_targets(pipeline, token, tokens, action, depth)
                    continue
                else:
                    operand = known[token] = self._operand(token)
            if operand.kind == "variable":
                action.variables_read.append(operand.head)
            command.append(operand)
        if depth:
            raise EvaluationError("unclosed left parenthesis")
        return _finish(pipeline), ""

    def _operand(self, token: str) -> Operand:
        """operand = literal | "." | field+ | (variable | function) field*"""
        first = token[0]
        if first == "." and not token[1:2].isdigit():
            return Operand("dot", None, [] if token == "." else _split_fields(token))
        if first in "\"`'":
            if _QUOTED.fullmatch(token):
                value = read_character(token) if first == "'" else read_string(token)
                return Operand("literal", value, [])
        elif first in "+-.0123456789":
            number = read_number(token)
            if number is None:
                raise EvaluationError('bad number "%s"', token)
            return Operand("literal", number, [])
        elif token in _CONSTANTS:
            return Operand("literal", _CONSTANTS[token], [])
        else:
            name = token.partition(".")[0]
            fields = _split_fields(token[len(name) :])
            if first == "$" and (name == "$" or _is_word(name[1:])):
                return Operand("variable", name, fields)
            if name in self._functions:
                return Operand("function", name, fields)
            if _is_word(name):
                raise EvaluationError('function "%s" not defined', name)
        raise EvaluationError('unexpected "%s"', token)


def _take_name(action: Action, text: str) -> str:
    match = _QUOTED.match(text)
    if match is None or text[0] == "'":
        raise EvaluationError(f"expected a name in quotes after {action.keyword}")
    action.name = read_string(match[0])
    return text[match.end() :]


def _take_targets(
    pipeline: Pipeline, token: str, tokens: Iterator[str], action: Action, depth: int
) -> None:
    """Make the variable just read, and one more after a comma, the pipeline's targets."""
    command = pipeline.commands[0]
    alone = len(pipeline.commands) == len(command) == 1 and not pipeline.targets
    if not alone or command[0].kind != "variable" or command[0].fields:
        raise EvaluationError('unexpected "%s"', token)
    pipeline.targets.append(command.pop().head)
    if token == ",":
        if action.keyword != "range" or depth:
            raise EvaluationError("only range can set two variables")
        second, token = next(tokens, ""), next(tokens, "")
        if second[:1] != "$" or not _is_word(second[1:] or "_") or token not in (":=", "="):
            raise EvaluationError("expected a variable and := after the comma")
        pipeline.targets.append(second)
    pipeline.declares = token == ":="
    action.variables_set += pipeline.targets


def _finish(pipeline: Pipeline) -> Pipeline:
    commands = pipeline.commands
    if not commands[-1]:
        commands.pop()
        if not commands:
            raise EvaluationError("missing value")
    for command in commands[1:]:
        first = command[0]
        if first.kind == "literal" or (first.kind == "dot" and not first.fields):
            raise EvaluationError("expected a function after |")
    return pipeline


def _split_fields(text: str) -> list[str]:
    """field = "." word, where the word does not start with a digit"""
    before, *fields = text.split(".")
    if before:
        raise EvaluationError('unexpected "%s"', before)
    if text.isascii() and all(map(str.isidentifier, fields)):
        return fields
    for field in fields:
        if not _is_word(field) or field[0] in "0123456789":
            raise EvaluationError(
                'bad field name "%s"; use index for a key that is not a word', field
            )
    return fields


def _is_word(text: str) -> bool:
    letters = text.replace("_", "a")
    if letters.isascii():
        return letters.isalnum()
    return all(letter.isalpha() or letter.isdecimal() for letter in letters)
