"""Settings that a controller reads from a built resource, such as a HelmRelease's values.

Such a setting has a history of its own: an overlay may have patched it, or a generator read it.
"""

from __future__ import annotations

import re

from pykustomize.explaining.causes import At, Generated, Written, name_of
from pykustomize.explaining.copies import Past
from pykustomize.explaining.paths import Found
from pykustomize.explaining.results import Step
from pykustomize.explaining.timeline import Field
from pykustomize.explaining.versions import Change, Copy, step_at
from pykustomize.observer import FieldPlace, Substituting
from pykustomize.records import Place


def step_of_setting(past: Past, place: Place, by: str) -> Step:
    """Return where a setting was written last."""
    field = _holding_field(past, place)
    if field is None:
        return step_at(place, by)
    change, inner_line = field.changes[-1], None
    if place is not _holder(place) and place.text:
        inner_line = Place("", place.text, place.start_line, place.path).line or 1
        text = place.text.split("\n")[inner_line - 1]
        change = [each for each in field.changes if text not in _lines(each.old)][-1]
    cause = change.version.cause
    if isinstance(cause, Written):
        return step_at(place, by)
    step = cause.step_for(change)
    is_whole_file = isinstance(cause, Generated) and step.line == 1
    line = inner_line if inner_line and is_whole_file else step.line
    return Step(step.file, line, f"{by}, through {step.by}")


def is_secret_setting(past: Past, place: Place) -> bool:
    field = _holding_field(past, place)
    return field is not None and field.holds_secret()


def passes_on_secret(past: Past, place: Place, change: Change) -> bool:
    """Say whether a setting, such as a Flux patch, gives a field what `postBuild` put into it."""
    field, new = _holding_field(past, place), str(change.new)
    leaves = Found.root(field).leaves() if field else []
    texts = (str(each.field.last_value) for each in leaves if each.field.holds_secret())
    return any(new in text or text in new for text in texts)


def is_in_resource(place: Place) -> bool:
    return _holder(place) is not None


def _holder(place: Place) -> FieldPlace | None:
    return next((each for each in (place, place.outer) if isinstance(each, FieldPlace)), None)


def _holding_field(past: Past, place: Place) -> Field | None:
    holder = _holder(place)
    if holder is None:
        return None
    field = past.fields(holder.resource)
    for step in holder.steps:
        below = field.keys.get(step) if isinstance(step, str) else field.item(step)
        if below is None:
            break
        field = below
    return field


def _lines(value: object) -> list[str]:
    return value.split("\n") if isinstance(value, str) else []


class Substituted(Copy):
    def __init__(self, past: Past, step: Substituting) -> None:
        self._past = past
        self._step = step

    def step_for(self, change: Change) -> Step:
        name, used = name_of(self._step), self._used(change)
        if not used:
            return step_at(self._step.place, name)
        by = f"{name} " + ", ".join(f"${{{variable}}}" for variable in used)
        place = self._step.variables[used[0]]
        if not is_in_resource(place):
            return At(place, by).step_for(change)
        return step_of_setting(self._past, place, by)

    def copies_secret(self, change: Change) -> bool:
        """A field that is new came from a variable in a key, or above it, which may be any."""
        variables = self._step.variables
        used = self._used(change) if isinstance(change.old, str) else variables
        return any(is_secret_setting(self._past, variables[name]) for name in used)

    def _used(self, change: Change) -> list[str]:
        named = re.findall(r"\$\{[#!]?(\w+)", str(change.old))
        return [name for name in dict.fromkeys(named) if name in self._step.variables]
