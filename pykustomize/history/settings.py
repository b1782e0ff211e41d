"""Settings that a controller reads from a built resource, such as a HelmRelease's values.

Such a setting has a history of its own: an overlay may have patched it, or a generator read it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from pykustomize.base.places import Place
from pykustomize.history.causes import At, Generated, Written, name_of
from pykustomize.history.copies import Past
from pykustomize.history.paths import Found
from pykustomize.history.results import Step
from pykustomize.history.timeline import Field
from pykustomize.history.versions import Cause, Copy, Edit, Relaying, step_at
from pykustomize.kustomize.observer import FieldPlace, Substituting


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


class Configured(Relaying):
    """A step that a controller's object asks for at `place`, such as a Flux `targetNamespace`."""

    def __init__(self, past: Past, cause: Cause, place: Place) -> None:
        super().__init__(cause)
        self._past = past
        self._place = place

    def step_for(self, change: Edit) -> Step:
        """If an overlay or a variable changed the setting, give the line that did."""
        own = self.cause.step_for(change)
        for giving in self._givings(change):
            if not isinstance(giving.version.cause, Written):
                step = giving.version.cause.step_for(giving)
                return Step(step.file, step.line, f"{own.by}, through {step.by}")
        return own

    def copies_secret(self, change: Edit) -> bool:
        return any(field.holds_secret() for field in self._sources(change))

    def _sources(self, change: Edit) -> list[Field]:
        """Return the setting's fields that are in the new value (a tag) or hold it (a patch)."""
        setting, new = _holding_field(self._past, self._place), str(change.new)
        if setting and change.path and change.path[-1] in setting.keys:  # one of several labels
            setting = setting.keys[str(change.path[-1])]
        fields = (each.field for each in Found.root(setting).leaves()) if setting else ()
        return [each for each in fields if (text := str(each.value)) in new or new in text]

    def _givings(self, change: Edit) -> Iterator[Edit]:
        """Yield, for each source, the change that brought the value into it."""
        new = str(change.new)
        for field in self._sources(change):
            if str(field.value) in new:
                yield field.changes[-1]
            else:
                yield [each for each in field.changes if not _holds(each.old, new)][-1]


def _holds(value: object, text: str) -> bool:
    return isinstance(value, str) and text in value


class Substituted(Copy):
    def __init__(self, past: Past, step: Substituting) -> None:
        self._past = past
        self._step = step

    def step_for(self, change: Edit) -> Step:
        name, used = name_of(self._step), self._used(change)
        if not used:
            return step_at(self._step.place, name)
        by = f"{name} " + ", ".join(f"${{{variable}}}" for variable in used)
        place = self._step.variables[used[0]]
        if not is_in_resource(place):
            return At(place, by).step_for(change)
        return step_of_setting(self._past, place, by)

    def copies_secret(self, change: Edit) -> bool:
        """A field that is new came from a variable in a key, or above it, which may be any."""
        variables = self._step.variables
        used = self._used(change) if isinstance(change.old, str) else variables
        return any(is_secret_setting(self._past, variables[name]) for name in used)

    def _used(self, change: Edit) -> list[str]:
        named = re.findall(r"\$\{[#!]?(\w+)", str(change.old))
        return [name for name in dict.fromkeys(named) if name in self._step.variables]
