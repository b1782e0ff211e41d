"""The histories of fields, as the command prints them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

from pykustomize.base.trees import KeyPath
from pykustomize.base.wording import harmless
from pykustomize.history.results import FieldHistory, Step, ValueSource
from pykustomize.yaml.styles import PLAIN, usual_style

_COMMENT_COLUMN = 48


def as_json(histories: Iterable[FieldHistory]) -> list[dict[str, Any]]:
    return [
        {"field": each.field, "value": each.value, "steps": list(map(_json_step, each.steps))}
        for each in histories
    ]


def _json_step(step: Step) -> dict[str, Any]:
    fields = {"file": step.file, "line": step.line, "by": _by(step), "value": step.value}
    if step.values is not None:
        fields["values"] = [source._asdict() for source in step.values]
    return fields


def as_steps(histories: Iterable[FieldHistory]) -> str:
    return "\n".join("".join(f"{line}\n" for line in _step_lines(each)) for each in histories)


def _step_lines(history: FieldHistory) -> Iterator[str]:
    yield history.field
    for number, step in enumerate(history.steps, 1):
        label = f"  {number}. "
        indent = " " * len(label)
        first, *rest = ["(removed)"] if step.removed else _value_lines(step.value)
        yield label + first
        yield from (f"{indent}  {line}".rstrip() for line in rest)
        yield indent + _origin(step)
        yield from (f"{indent}  with {_value_origin(each)}" for each in step.values or ())


def as_blame(fields: list[tuple[KeyPath, FieldHistory]]) -> str:
    """Return the fields as YAML, with the last step of each as a comment on its line."""
    lines: list[str] = []
    previous: KeyPath = ()
    for path, history in fields:
        shared = next(depth for depth in count() if path[: depth + 1] != previous[: depth + 1])
        lines += _field_lines(path, shared, history)
        previous = path
    return "".join(f"{line}\n" for line in lines)


def _field_lines(path: KeyPath, shared: int, history: FieldHistory) -> Iterator[str]:
    """Yield a field's lines, after those of the keys above it that the last field did not have."""
    start = ""
    for depth in range(shared, len(path)):
        step = path[depth]
        start = start or "  " * depth
        if isinstance(step, int):
            start += "- "
        elif depth < len(path) - 1:
            yield f"{start}{_inline(step)}:"
            start = ""
        else:
            start += f"{_inline(step)}: "
    last = history.steps[-1]
    first, *rest = _value_lines(history.value)
    values = ", ".join(map(_value_origin, last.values or ()))
    comment = f"{_origin(last)}, with {values}" if values else _origin(last)
    yield f"{start + first:{_COMMENT_COLUMN - 2}}  # {harmless(comment)}"
    yield from ("  " * len(path) + line if line else "" for line in rest)


def _value_lines(value: Any) -> list[str]:
    """Text of several lines is a block where it can be, whose first line can take a comment."""
    if isinstance(value, str) and "\n" in value and value[0] not in " \t\n":
        lines = value.removesuffix("\n").split("\n")
        if lines[-1].strip() and "".join(lines).expandtabs().isprintable():
            return ["|" if value.endswith("\n") else "|-", *lines]
    return [_inline(value)]


def _inline(value: Any) -> str:
    """Return a value as YAML on one line."""
    if isinstance(value, str) and value.isprintable() and usual_style(value) == PLAIN:
        return value
    return harmless(json.dumps(value, ensure_ascii=False))


def _by(step: Step) -> str:
    return f"removed by {step.by}" if step.removed else step.by


def _origin(step: Step) -> str:
    return _by(step) if step.file is None else f"{step.file}:{step.line}: {_by(step)}"


def _value_origin(source: ValueSource) -> str:
    if source.file is None:
        return f"{source.key} from a source that cannot be traced"
    return f"{source.key} from {source.file}:{source.line}"
