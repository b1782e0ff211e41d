"""The rules of a .helmignore file."""

from __future__ import annotations

from pykustomize import limits
from pykustomize.errors import ChartError
from pykustomize.go.globs import parse_ignore_pattern
from pykustomize.limits import Budget

_HIDDEN_TEMPLATES = "templates/.?*"
_STEPS_PER_BYTE = 4


class _Rule:
    __slots__ = ("folders_only", "matches", "negated", "whole_path")

    def __init__(self, text: str) -> None:
        if "**" in text:
            raise ValueError("Helm does not support ** here")
        self.negated = text.startswith("!")
        self.folders_only = text.endswith("/")
        text = text.removeprefix("!").removesuffix("/")
        self.whole_path = "/" in text
        self.matches = parse_ignore_pattern(text.removeprefix("/")).matches


class IgnoreRules:
    __slots__ = ("_rules", "_spend")

    def __init__(self, data: bytes, file: str) -> None:
        excess = f"applying it takes more than the limit of {limits.IGNORE_STEPS:,} steps"
        self._spend = Budget(limits.IGNORE_STEPS, excess, file).spend
        self._spend(len(data) * _STEPS_PER_BYTE)
        self._rules = [_Rule(_HIDDEN_TEMPLATES)]
        lines = data.decode("utf-8-sig", "surrogateescape").split("\n")
        for number, line in enumerate(map(str.strip, lines), start=1):
            if line and not line.startswith("#"):
                try:
                    self._rules.append(_Rule(line))
                except ValueError as error:
                    raise ChartError(f"bad pattern {line!r}: {error}", file, number) from None

    def ignores(self, path: str, is_folder: bool) -> bool:
        name = path.rpartition("/")[2]
        self._spend(len(self._rules))
        for rule in self._rules:
            applies = is_folder or not rule.folders_only
            matched = applies and rule.matches(path if rule.whole_path else name, self._spend)
            # Unlike git's, a `!` rule brings nothing back: it ignores all that it does not match.
            if matched != rule.negated:
                return True
        return False
