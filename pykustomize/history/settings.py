"""Settings that a controller reads from a built resource, such as a HelmRelease's values.

Such a setting has a history of its own: an overlay may have patched it, or a generator read it.
"""

from __future__ import annotations

import re

from pykustomize.base.places import Place
from pykustomize.history.causes import At, Generated, Written
from pykustomize.history.copies import Past
from pykustomize.history.paths import Found
from pykustomize.history.timeline import Field
from pykustomize.history.versions import Blame, Cause, Copy, Edit, Relaying
from pykustomize.kustomize.observer import (
    Substituting,
    holder_of,
    is_in_resource,
    step_name,
)


def traced_back(past: Past, blame: Blame, to_variables: bool = True) -> Blame:
    """If a blame's place is in a built resource, return where that setting was written last.

    Without `to_variables`, it is where `${VAR}` stands, and not where the variable is set.
    """
    place = blame.place
    field = _holding_field(past, place) if place else None
    if place is None or field is None:
        return blame
    edits = [e for e in field.edits if to_variables or not isinstance(e.version.cause, Substituted)]
    is_in_text = place is not holder_of(place) and bool(place.text)
    if is_in_text:
        line = Place("", place.text, place.start_line, place.path).line or 1
        text = place.text.split("\n")[line - 1]
        edits = [each for each in edits if text not in _lines(each.old)] or edits
    edit = (edits or field.edits)[-1]
    cause = edit.version.cause
    giver = traced_back(past, cause.blame(edit), to_variables)
    outer = giver.place
    if isinstance(cause, Written) and not is_in_resource(cause.place):
        return blame
    if is_in_text and outer:
        is_whole_file = isinstance(cause, Generated) and not outer.path and outer.start_line == 1
        in_file = Place(outer.file, place.text, place.start_line, place.path)
        outer = in_file if is_whole_file else place.within(outer)
    by = blame.by if isinstance(cause, Written) else f"{blame.by}, through {giver.by}"
    return Blame(outer, by, giver.values)


def is_secret_setting(past: Past, place: Place) -> bool:
    field = _holding_field(past, place)
    return field is not None and field.holds_secret()


def _holding_field(past: Past, place: Place) -> Field | None:
    holder = holder_of(place)
    if holder is None:
        return None
    return past.fields(holder.resource).nearest(holder.steps)


def _lines(value: object) -> list[str]:
    return value.split("\n") if isinstance(value, str) else []


class Configured(Relaying):
    """A step that a controller's object asks for at `place`, such as a Flux `targetNamespace`."""

    def __init__(self, past: Past, cause: Cause, place: Place) -> None:
        super().__init__(cause)
        self._past = past
        self._place = place

    def copies_secret(self, edit: Edit) -> bool:
        return any(field.holds_secret() for field in self._sources(edit))

    def _sources(self, edit: Edit) -> list[Field]:
        """Return the setting's fields that are in the new value (a tag) or hold it (a patch)."""
        setting, new = _holding_field(self._past, self._place), str(edit.new)
        if setting and edit.path and edit.path[-1] in setting.keys:  # one of several labels
            setting = setting.keys[str(edit.path[-1])]
        fields = (each.field for each in Found.root(setting).leaves()) if setting else ()
        return [each for each in fields if (text := str(each.value)) in new or new in text]


class Substituted(Copy):
    def __init__(self, past: Past, step: Substituting) -> None:
        self._past = past
        self._step = step

    def blame(self, edit: Edit) -> Blame:
        name, used = step_name(self._step), self.used_in(edit)
        if not used:
            return Blame(self._step.place, name)
        by = f"{name} " + ", ".join(f"${{{variable}}}" for variable in used)
        return At(self._step.variables[used[0]], by).blame(edit)

    def copies_secret(self, edit: Edit) -> bool:
        """A field that is new came from a variable in a key, or above it, which may be any."""
        variables = self._step.variables
        used = self.used_in(edit) if isinstance(edit.old, str) else variables
        return any(is_secret_setting(self._past, variables[name]) for name in used)

    def used_in(self, edit: Edit) -> list[str]:
        named = re.findall(r"\$\{[#!]?(\w+)", str(edit.old))
        return [name for name in dict.fromkeys(named) if name in self._step.variables]
