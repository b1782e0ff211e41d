"""Builds one root on both sides, and compares its objects."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from pykustomize.base.trees import ABSENT
from pykustomize.commands.building import Remarks
from pykustomize.commands.diff.builds import SideBuild, build_both, build_side
from pykustomize.commands.diff.hiding import State, shown_names, shown_path, shown_values
from pykustomize.commands.diff.ignoring import Ignored, parts_of
from pykustomize.commands.diff.objects import paired_groups, paired_objects
from pykustomize.commands.diff.results import Change, ChangeKind, FieldChange, VersionChange
from pykustomize.commands.diff.sides import RootPair, Side
from pykustomize.commands.diff.versions import changed_charts
from pykustomize.history.compare import Difference, differences, same
from pykustomize.history.secrets.policy import Secrets
from pykustomize.kube.resource import ResourceId
from pykustomize.kustomize.session import Session
from pykustomize.sources.files.paths import display_path
from pykustomize.yaml import to_plain


class Settings(NamedTuple):
    ignored: Ignored
    show_secrets: bool
    wants_patch: bool


class ChangedObject(NamedTuple):
    owner: str | None
    old: State
    new: State
    kept: list[Difference]
    ignored: int

    @property
    def name(self) -> str:
        return next(
            str(ResourceId.of(each.shown)) for each in (self.new, self.old) if each.resource
        )


class RootDiff(NamedTuple):
    """What a worker process sends back."""

    changes: list[Change]
    charts: list[VersionChange]
    ignored: int
    patch: str
    files_read: set[str]
    left_out: list[str]


def compare_root(
    old_side: Side, new_side: Side, settings: Settings, session: Session, roots: RootPair
) -> tuple[RootDiff, Remarks]:
    old, new = build_both(session, old_side, new_side, roots)
    loosely = old_side.commit is None
    objects = list(_changed_objects(old, new, settings, loosely))
    changes = [_change(roots.root.name, each, new) for each in objects if each.kept]
    charts = [
        change
        for groups in paired_groups(old, new, loosely)
        for change in changed_charts(groups.old.rendered, groups.new.rendered)
    ]
    patch = ""
    if settings.wants_patch and changes:
        from pykustomize.commands.diff.patches import patch_entries

        again = new
        if new.draws.were_needed:
            again = build_side(session, new_side, roots.new, new.draws.others())
        patch = patch_entries(
            [each for each in objects if each.kept], old, new, again, settings.ignored
        )
    ignored = sum(each.ignored for each in objects)
    files_read = {*old.files_read, *new.files_read}
    left_out = list(dict.fromkeys([*new.built.left_out, *old.built.left_out]))
    return RootDiff(changes, charts, ignored, patch, files_read, left_out), _remarks(old, new)


def _remarks(old: SideBuild, new: SideBuild) -> Remarks:
    """Leave out the old side's warnings, since its files are no longer there to mend."""
    unseen = (
        f"git ignores {display_path(path)}, so both sides take it as it is now"
        for path in old.ignored_files
    )
    warnings = map(Secrets((new.built, new.recorder)).in_message, new.built.report.warnings)
    return Remarks(
        [*warnings, *unseen],
        new.built.report.debug_lines,
        old.built.stand_ins_used | new.built.stand_ins_used,
        [*old.built.failures, *new.built.failures],
    )


def _changed_objects(
    old: SideBuild, new: SideBuild, settings: Settings, loosely: bool
) -> Iterator[ChangedObject]:
    secrets = Secrets((old.built, old.recorder), (new.built, new.recorder))

    def hidden(states: list[State]) -> list[State]:
        hider = secrets.in_objects(*(each.resource for each in states if each.resource))
        return [
            State(resource, body, hider.whole(body, resource, side.recorder) if resource else body)
            for (resource, body, _), side in zip(states, (old, new), strict=True)
        ]

    for groups in paired_groups(old, new, loosely):
        for before, after in paired_objects(groups, loosely):
            if before is after:
                continue
            bodies = [to_plain(each.body) if each else ABSENT for each in (before, after)]
            if same(*bodies):
                continue
            found = [leaf for each in differences(*bodies) for leaf in _by_key(each)]
            kept = [each for each in found if not settings.ignored.includes(each, *bodies)]
            states = list(map(State, (before, after), bodies, bodies))
            was, now = states if settings.show_secrets or not kept else hidden(states)
            yield ChangedObject(groups.label, was, now, kept, len(found) - len(kept))


def _by_key(difference: Difference) -> list[Difference]:
    return [each for part in parts_of(difference) for each in _by_key(part)] or [difference]


def _change(folder: str, changed: ChangedObject, new: SideBuild) -> Change:
    fields = tuple(_field_change(each, changed, new) for each in changed.kept)
    kind = _kind(changed.old.body, changed.new.body)
    return Change(folder, changed.name, kind, fields, changed.owner)


def _field_change(difference: Difference, changed: ChangedObject, new: SideBuild) -> FieldChange:
    path, resource = difference.path, changed.new.resource
    file, line = new.recorder.last_step(resource, path)[:2] if resource else (None, None)
    field = str(shown_path(path, changed.old, changed.new))
    values = shown_values(path, changed.old, changed.new)
    if difference.is_order:
        was, now = map(shown_names, (difference.old, difference.new), values)
        return FieldChange(field, was, now, file, line, "reordered")
    before, after = (None if value is ABSENT else value for value in values)
    return FieldChange(field, before, after, file, line, _kind(*values))


def _kind(old: Any, new: Any) -> ChangeKind:
    return "added" if old is ABSENT else "removed" if new is ABSENT else "changed"
