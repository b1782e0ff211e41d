"""The steps that the running render may still take.

Work is counted in steps, not seconds, so that a chart builds on every machine or on none. Template
functions and regular expressions draw on them without being handed a budget.
"""

from __future__ import annotations

from contextvars import ContextVar
from typing import Any

from pykustomize.limits import Budget


class StepBudget(Budget):
    __slots__ = ("patterns",)

    def __init__(self, limit: int, excess: str) -> None:
        super().__init__(limit, excess)
        self.patterns: dict[str, Any] = {}
        """The regular expressions whose compiling has been paid for."""


ACTIVE_STEPS: ContextVar[StepBudget | None] = ContextVar("steps", default=None)


def spend(steps: int) -> None:
    """Count some work, unless no render is running in this thread."""
    budget = ACTIVE_STEPS.get()
    if budget is not None:
        # This runs too often to call `Budget.spend` each time.
        budget.left -= steps
        if budget.left < 0:
            budget.spend(0)
