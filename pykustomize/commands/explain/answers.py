"""Builds a target with a recorder, and answers a question about an object or a release."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from pykustomize.base.field_paths import spelled
from pykustomize.base.trees import KeyPath
from pykustomize.commands import building
from pykustomize.commands.explain.absence import FolderRecorder, why_absent
from pykustomize.commands.explain.names import ObjectName, find_release
from pykustomize.commands.running import Run
from pykustomize.errors import ResourceError
from pykustomize.history.paths import Found, select
from pykustomize.history.results import FieldHistory, Step
from pykustomize.history.secrets.policy import Secrets
from pykustomize.history.secrets.spots import Spot
from pykustomize.history.timeline import fields_of_trees
from pykustomize.kube.resource import Resource, ResourceId
from pykustomize.kustomize.run import Built, Target
from pykustomize.kustomize.session import Session
from pykustomize.options import option_name
from pykustomize.yaml import to_plain

if TYPE_CHECKING:
    from pykustomize.history.charts import TracedRelease

_RELEASE = "release "  # how a finding names one


class Question(NamedTuple):
    subject: str | Mapping[str, Any]
    """An object or its name, or a release's name if `is_about_values`."""
    field: str = ""
    is_about_values: bool = False
    show_secrets: bool = False


class Recording(NamedTuple):
    """A build, and the record of its steps."""

    built: Built
    recorder: FolderRecorder

    @classmethod
    def of(cls, session: Session, target: Target) -> Recording:
        recorder = FolderRecorder()
        return cls(building.build(session, target, recorder), recorder)


def explain(
    run: Run, recording: Recording, question: Question
) -> list[tuple[KeyPath, FieldHistory]]:
    """Return each history, after the keys and indexes that lead to its field."""
    (built, recorder), subject = recording, question.subject
    remarks, secrets = building.Remarks.of(built), Secrets(recording)
    run.note(remarks._replace(warnings=list(map(secrets.in_message, remarks.warnings))))
    if isinstance(subject, str) and (question.is_about_values or subject.startswith(_RELEASE)):
        release = find_release(subject.removeprefix(_RELEASE), recorder.releases)
        return _explain_values(run, recording, release, question)
    name = ObjectName.of(subject)
    resource = name.find(built.resources, recorder)
    if resource is None:
        shown = partial(_shown_name, secrets, recorder)
        missing = f"there is no {name.text}; {name.nearest_in(built.resources, shown)}"
        raise ResourceError(secrets.in_message("\n".join([missing, *why_absent(name, recorder)])))
    if recorder.is_gone(resource):
        place, by, _ = recorder.blame(recorder.fields(resource).edits[-1])
        step = f"{by} at {place}" if place else by
        run.warn(f"{resource.id} is not in the build: it was removed by {step}")
    _warn_of_twins(run, resource, built)
    return explain_resource(recording, resource, question)


def _shown_name(secrets: Secrets, recorder: FolderRecorder, resource: Resource) -> str:
    body = secrets.in_objects(resource).whole(to_plain(resource.body), resource, recorder)
    return str(ResourceId.of(body))


def _warn_of_twins(run: Run, resource: Resource, built: Built) -> None:
    """Followed objects may deploy one name twice: to two clusters, or as a `generateName`."""
    count = sum(each.id == resource.id for each in built.resources)
    if count > 1:
        owner = next((part.owner for part in built.parts if resource in part.resources), None)
        run.warn(
            f"{resource.id} is in the build {count} times; this is the first, from "
            f"{owner.id if owner else resource.place}"
        )


def explain_resource(
    recording: Recording, resource: Resource, question: Question
) -> list[tuple[KeyPath, FieldHistory]]:
    recorder, fields = recording.recorder, []
    hider = None if question.show_secrets else Secrets(recording).in_objects(resource)
    root = Found.root(recorder.fields(resource), hider)
    for found in _leaves(root, question.field, str(resource.id)):
        final = Spot(root.field.last_value).at(found.indexes)
        steps = [
            recorder.blame(edit).as_step(
                hider.step(found.field, edit, final) if hider else edit.new
            )
            for edit in found.field.edits
        ]
        fields.append((found.shown_indexes, _history(found.path, steps)))
    return fields


def _explain_values(
    run: Run, recording: Recording, release: TracedRelease, question: Question
) -> list[tuple[KeyPath, FieldHistory]]:
    values, fields = release.values, []
    hider = None if question.show_secrets else Secrets(recording).in_values(release)
    if hider and not release.secrets.are_known:
        run.warn(
            f"a Secret of the release {release.name} takes values that cannot be traced, so those "
            f"that no other object prints are hidden; {option_name('show_secrets')} shows them"
        )
    # A key may be asked for that only the defaults or some layer had.
    trees = [values.merged]
    if question.field:
        trees = [values.defaults(), *(each.values for each in values.layers), values.merged]
    root = Found.root(fields_of_trees(trees), hider)
    for found in _leaves(root, question.field, f"the release {release.name}"):
        key = found.indexes
        if values.is_helms_own(key):
            continue
        steps = values.steps(key)
        if hider:
            steps = [each._replace(value=hider.value(release, key, each.value)) for each in steps]
        fields.append((found.shown_indexes, _history(spelled(found.shown_indexes), steps)))
    return fields


def _leaves(root: Found, path: str, owner: str) -> list[Found]:
    return [leaf for found in select(root, path, owner) for leaf in found.leaves() if leaf.indexes]


def _history(field: str, steps: list[Step]) -> FieldHistory:
    return FieldHistory(field, steps[-1].value, tuple(steps))
