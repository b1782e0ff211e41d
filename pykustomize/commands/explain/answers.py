"""Builds a target with a recorder, and answers a question about an object or a release."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from pykustomize.base.field_paths import spelled
from pykustomize.base.trees import KeyPath
from pykustomize.commands import building
from pykustomize.commands.explain.names import ObjectName, find_release
from pykustomize.commands.running import Run
from pykustomize.history.masking import all_hidden, masked
from pykustomize.history.paths import Found, select
from pykustomize.history.recorder import Recorder
from pykustomize.history.results import FieldHistory, Step
from pykustomize.history.timeline import fields_of_trees
from pykustomize.kube.resource import Resource
from pykustomize.kustomize.run import Built, Target
from pykustomize.kustomize.session import Session
from pykustomize.options import option_name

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
    recorder: Recorder

    @classmethod
    def of(cls, session: Session, target: Target) -> Recording:
        recorder = Recorder()
        return cls(building.build(session, target, recorder), recorder)


def explain(
    run: Run, recording: Recording, question: Question
) -> list[tuple[KeyPath, FieldHistory]]:
    """Return each history, after the keys and indexes that lead to its field."""
    (built, recorder), subject = recording, question.subject
    run.note(building.Remarks.of(built))
    if isinstance(subject, str) and (question.is_about_values or subject.startswith(_RELEASE)):
        release = find_release(subject.removeprefix(_RELEASE), recorder.releases)
        return _explain_values(run, recorder, release, question)
    resource = ObjectName.of(subject).find(built.resources, recorder)
    _warn_of_twins(run, resource, built)
    return explain_resource(recorder, resource, question)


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
    recorder: Recorder, resource: Resource, question: Question
) -> list[tuple[KeyPath, FieldHistory]]:
    fields = []
    for found in _leaves(Found.root(recorder.fields(resource)), question.field, str(resource.id)):
        steps = [recorder.blame(each).as_step(each.new) for each in found.field.edits]
        if not question.show_secrets:
            steps = _masked(steps, found.field.holds_secret())
        fields.append((found.indexes, _history(found.path, steps)))
    return fields


def _explain_values(
    run: Run, recorder: Recorder, release: TracedRelease, question: Question
) -> list[tuple[KeyPath, FieldHistory]]:
    from pykustomize.history.secret_values import SecretValues

    values, fields = release.values, []
    secrets = SecretValues(release, (each[0] for each in recorder.versions.values() if each))
    if not (secrets.are_known or question.show_secrets):
        run.warn(
            f"a Secret of the release {release.name} takes values that cannot be traced, so all "
            f"text and numbers are hidden; {option_name('show_secrets')} shows them"
        )
    # A key may be asked for that only the defaults or some layer had.
    earlier = (
        [values.defaults(), *(each.values for each in values.layers)] if question.field else []
    )
    root = Found.root(fields_of_trees([*earlier, values.merged]))
    for found in _leaves(root, question.field, f"the release {release.name}"):
        key = found.indexes
        if values.is_helms_own(key):
            continue
        steps = values.steps(key)
        if not question.show_secrets:
            steps = _masked(steps, secrets.include(key, [step.value for step in steps]))
        fields.append((key, _history(spelled(key), steps)))
    return fields


def _leaves(root: Found, path: str, owner: str) -> list[Found]:
    return [leaf for found in select(root, path, owner) for leaf in found.leaves() if leaf.indexes]


def _masked(steps: list[Step], is_secret: bool) -> list[Step]:
    hide = all_hidden if is_secret else masked
    return [step._replace(value=hide(step.value)) for step in steps]


def _history(field: str, steps: list[Step]) -> FieldHistory:
    return FieldHistory(field, steps[-1].value, tuple(steps))
