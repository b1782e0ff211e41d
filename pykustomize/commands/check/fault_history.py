"""Looks back through a resource's versions, for the step and the value behind a fault."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from pykustomize.base.places import Place
from pykustomize.base.trees import ABSENT, KeyPath, is_leaf, leaf_paths, map_texts, value_at, walk
from pykustomize.cluster.faults import UNKNOWN_FIELD, Fault
from pykustomize.commands.check.finished_build import Patching
from pykustomize.commands.check.lines import EarlierField
from pykustomize.commands.judging import Judge
from pykustomize.history.causes import is_patch
from pykustomize.history.recorder import Recorder
from pykustomize.history.settings import Substituted
from pykustomize.history.versions import BlamedValue, Edit, Version
from pykustomize.kube.resource import Resource
from pykustomize.kustomize.observer import FieldPlace
from pykustomize.yaml import text_of

if TYPE_CHECKING:
    from pykustomize.helm import ReleaseSpec


class FaultOrigin(NamedTuple):
    """The version that brought a fault, the body before it, and the fault as it was then."""

    version: Version
    before: Any
    fault: Fault

    @property
    def is_patch(self) -> bool:
        return self.before is not ABSENT and is_patch(self.version.cause)

    def place_in_patch(self) -> Place:
        """Return the patch's line that comes nearest to one of the fault's fields."""
        patching, fault = Patching(self.before, self.version), self.fault
        places = {path: patching.place_of(path) for path in (*fault.others, fault.path)}
        place = places[min(places, key=lambda path: len(path) - len(places[path].path))]
        if fault.problem == UNKNOWN_FIELD and place.path[1:] == ("value",):
            return _above(place, 1).child("path")  # where a JSON patch names the field
        return place


class FaultHistory:
    def __init__(
        self, recorder: Recorder, judge: Judge, resource: Resource, owner: Resource | None
    ) -> None:
        self.owner = owner
        self.judge = judge
        self.resource = resource
        self._recorder = recorder
        self._faults: dict[int, dict[str, Fault]] = {}

    def origin_of(self, fault: Fault) -> FaultOrigin:
        """A step that replaces a bad value brings the fault anew, but a prefix does not."""
        message = fault.message(self.resource.body)
        self._recorder.fields(self.resource)  # which records the last version
        versions = [v for v in self._recorder.versions[self.resource] if v.body is not ABSENT]
        # Most faults were there from the start, so the versions between need no verdict.
        written = value_at(versions[0].body, fault.path)
        is_untouched = all(value_at(each.body, fault.path) is written for each in versions)
        if is_untouched and self._faults_in(versions[0]).get(message) == fault:
            return FaultOrigin(versions[0], ABSENT, fault)
        for version, earlier in pairwise(reversed(versions)):
            before = self._faults_in(earlier).get(message)
            if before is None or _is_replaced(
                value_at(earlier.body, before.path), value_at(version.body, fault.path)
            ):
                return FaultOrigin(version, earlier.body, fault)
            fault = before
        return FaultOrigin(versions[0], ABSENT, fault)

    def field_to_change(self, fault: Fault, origin: FaultOrigin) -> EarlierField:
        """Of fields that conflict, take one that the step set, and from the user's own value."""
        version, body = origin.version, self._recorder.fields(self.resource).value

        def rank(path: KeyPath) -> tuple[bool, bool]:
            return bool(self._edit_of(path, version)), bool(self._own_values(path, version))

        present = [path for path in fault.others if value_at(body, path) is not ABSENT]
        path = max((fault.path, *present), key=rank) if present else fault.path
        edit = self._edit_of(path, version)
        if edit and isinstance(version.cause, Substituted) and not version.cause.used_in(edit):
            # The text is the default in `${VAR:=text}`, which an earlier step wrote.
            return EarlierField(self.resource, path, version.time - 1)
        if edit is None or self.resource not in self._recorder.release_of:
            return EarlierField(self.resource, path, version.time)
        value = self._part_at_fault(edit, origin) if is_leaf(edit.new) else self._copied_value(edit)
        return EarlierField(self.resource, path, version.time, value)

    def _part_at_fault(self, edit: Edit, origin: FaultOrigin) -> Place | None:
        """Of the values that a template joined into a text, find one without which all is well."""
        if not isinstance(edit.new, str) or edit.path != origin.fault.path:
            return None
        release = self._recorder.release_of[self.resource]
        values = self._own_values(edit.path, edit.version)
        parts = {text_of(value_at(release.values.merged, each.key)): each.place for each in values}
        if release.name in edit.new and edit.path == ("metadata", "name"):
            parts.setdefault(release.name, self._place_of_name(release.spec))
        elif len(parts) < 2:
            return None
        for text in sorted(filter(None, parts), key=len, reverse=True):
            mended = map_texts(edit.body, lambda each: each.replace(text, "a"))  # noqa: B023
            if all(each.path != origin.fault.path for each in self.judge.verdict(mended).faults):
                return parts[text]
        return None

    def _place_of_name(self, release: ReleaseSpec) -> Place:
        """A followed object names its release after itself, unless it has a `releaseName`."""
        owner = self.owner
        if owner is None or owner.place.file != release.place.file:
            return release.place.child("releaseName")
        stated = (path for path, _ in walk(owner.body) if path[-1:] == ("releaseName",))
        return FieldPlace(owner, *next(stated, ("metadata", "name")))

    def _copied_value(self, edit: Edit) -> Place | None:
        """Return the user's mapping or list that a template copied here, as with `toYaml`."""
        for below, value in self._values_below(edit):
            is_copy = value.key[-len(below) :] == below and len(value.key) > len(below)
            if is_copy and value.place and value.place.path[-len(below) :] == below:
                return _above(value.place, len(below))
        return None

    def _values_below(self, edit: Edit) -> Iterator[tuple[KeyPath, BlamedValue]]:
        """Yield the user's values in a mapping or a list, unless the template wrote some of it."""
        edits = {p: edit._replace(path=edit.path + p, new=None) for p in leaf_paths(edit.new)}
        values = {path: self._recorder.blame(each).values for path, each in edits.items()}
        if all(values.values()):
            yield from ((p, v) for p in values for v in values[p] or () if not v.is_default)

    def _edit_of(self, path: KeyPath, version: Version) -> Edit | None:
        edits = self._recorder.fields(self.resource).nearest(path).edits
        return next((edit for edit in edits if edit.version is version), None)

    def _own_values(self, path: KeyPath, version: Version) -> list[BlamedValue]:
        edit = self._edit_of(path, version)
        values = self._recorder.blame(edit).values if edit else None
        return [value for value in values or () if not value.is_default]

    def _faults_in(self, version: Version) -> dict[str, Fault]:
        if id(version) not in self._faults:
            faults = self.judge.verdict(version.body).faults
            self._faults[id(version)] = {each.message(version.body): each for each in faults}
        return self._faults[id(version)]


def _above(place: Place, steps: int) -> Place:
    return Place(place.file, place.text, place.start_line, place.path[:-steps], place.outer)


def _is_replaced(old: object, new: object) -> bool:
    if isinstance(old, str) and isinstance(new, str):
        return old not in new
    return is_leaf(new) and old != new
