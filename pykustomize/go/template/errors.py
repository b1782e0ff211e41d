"""What is wrong with an action, told without showing a chart's values."""

from __future__ import annotations

from typing import Self

_LONGEST_QUOTE = 60


class EvaluationError(Exception):
    """An action is wrong. The template that holds it adds the place and makes it a ChartError.

    A message never holds an argument or a piece of source itself, since either may come from the
    values. It has `%s` in that place, and the text is given as `quoted`.
    """

    def __init__(self, message: str, quoted: str | None = None) -> None:
        super().__init__(message)
        self._message = message
        self._quoted = quoted

    def __str__(self) -> str:
        return self.describe("")

    def within(self, function: str) -> Self:
        return type(self)(f"{function}: {self._message}", self._quoted)

    def describe(self, chart_text: str) -> str:
        """Return the message. It shows what it quotes only if that is part of `chart_text`."""
        if self._quoted is None:
            return self._message
        if self._quoted in chart_text:
            return self._message.replace("%s", shortened(self._quoted), 1)
        hidden = self._message.replace("%s", "***", 1)
        return f"{hidden} (text that may come from the values is not shown)"


def shortened(text: str) -> str:
    line = text.partition("\n")[0][:_LONGEST_QUOTE]
    return line if line == text else f"{line}..."
