"""Searches in time proportional to the pattern's size times the text's length, as Go does.

It backtracks, but never comes to the same fork at the same position twice.
"""

from __future__ import annotations

import re
from typing import Any

from pykustomize import limits
from pykustomize.errors import LimitError
from pykustomize.go.re2.tree import Alternation, Capture, RegexNode, Repetition, Sequence
from pykustomize.go.steps import spend

# An instruction is (operation, operand, next). A fork's operand is the way it tries second.
_TEST, _FORK, _MARK, _DONE = range(4)
_STEPS_PER_PAYMENT = 1000
_BUDGET_PER_STEP = 2

# The group boundaries passed so far, newest first: (slot, position, the earlier ones).
_Marks = tuple[int, int, "_Marks"] | None


class MachineMatch:
    """What `re.Match` would be. Group n lies between the slots 2n and 2n + 1."""

    __slots__ = ("_slots", "_text")

    def __init__(self, text: str, marks: _Marks) -> None:
        self._text = text
        self._slots: dict[int, int] = {}
        while marks:
            slot, position, marks = marks
            self._slots.setdefault(slot, position)

    def span(self, group: int = 0, /) -> tuple[int, int]:
        return self._slots.get(2 * group, -1), self._slots.get(2 * group + 1, -1)

    def __getitem__(self, group: int, /) -> str:
        return self._text[slice(*self.span(group))]


class Machine:
    __slots__ = ("_entry", "_program")

    def __init__(self, pattern: RegexNode) -> None:
        self._program: list[tuple[int, Any, int]] = [(_DONE, None, 0)]
        self._entry = self._add(_MARK, 0, self._compile(pattern, self._add(_MARK, 1, 0)))

    @property
    def size(self) -> int:
        return len(self._program)

    def search(self, text: str, position: int = 0, /) -> MachineMatch | None:
        program, size = self._program, len(self._program)
        visited: set[int] = set()
        steps = 0
        for start in range(position, len(text) + 1):
            untried: list[tuple[int, int, _Marks]] = [(self._entry, start, None)]
            while untried:
                here, position, marks = untried.pop()
                while True:
                    steps += 1
                    if steps == _STEPS_PER_PAYMENT:
                        spend(steps * _BUDGET_PER_STEP)
                        steps = 0
                    operation, operand, following = program[here]
                    if operation == _TEST:
                        if not (match := operand(text, position)):
                            break
                        position = match.end()
                    elif operation == _FORK:
                        if (state := position * size + here) in visited:
                            break
                        visited.add(state)
                        untried.append((operand, position, marks))
                    elif operation == _MARK:
                        marks = operand, position, marks
                    else:
                        spend(steps * _BUDGET_PER_STEP)
                        return MachineMatch(text, marks)
                    here = following
        spend(steps * _BUDGET_PER_STEP)
        return None

    def _compile(self, node: RegexNode, following: int) -> int:
        """Add the instructions that match a node and go on to `following`. Return the first."""
        if isinstance(node, Sequence) and node.parts:
            for part in reversed(node.parts):
                following = self._compile(part, following)
            return following
        if isinstance(node, Alternation):
            entry, *earlier = (self._compile(option, following) for option in node.options[::-1])
            for option in earlier:
                entry = self._add(_FORK, entry, option)
            return entry
        if isinstance(node, Capture):
            end = self._add(_MARK, 2 * node.number + 1, following)
            return self._add(_MARK, 2 * node.number, self._compile(node.body, end))
        if isinstance(node, Repetition) and node.most != 0:
            return self._repeat(node, following)
        text = "" if isinstance(node, Repetition) else node.text
        return self._add(_TEST, re.compile(text, re.ASCII).match, following)

    def _repeat(self, node: Repetition, following: int) -> int:
        def fork(again: int) -> tuple[int, int, int]:
            return (_FORK, again, following) if node.lazy else (_FORK, following, again)

        entry, required = following, node.least
        if node.most is None:
            loop = self._add(*fork(following))
            entry = self._compile(node.body, loop)
            self._program[loop] = fork(entry)
            if required:
                required -= 1
            else:
                # An empty first round would find the loop's own fork visited, and so fail.
                entry = self._add(*fork(entry)) if node.body.can_be_empty else loop
        else:
            for _ in range(node.most - node.least):
                entry = self._add(*fork(self._compile(node.body, entry)))
        for _ in range(required):
            entry = self._compile(node.body, entry)
        return entry

    def _add(self, operation: int, operand: Any, following: int) -> int:
        if len(self._program) > limits.REGEX_CHARACTERS:
            raise LimitError(
                "the pattern, with its counts written out, is past the regex size limit of "
                f"{limits.REGEX_CHARACTERS} characters"
            )
        self._program.append((operation, operand, following))
        return len(self._program) - 1
