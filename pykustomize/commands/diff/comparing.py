"""Builds one root on both sides, and compares its objects."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from pykustomize.base.trees import ABSENT
from pykustomize.commands.building import Remarks
from pykustomize.commands.diff.builds import SideBuild, build_both, build_side
from pykustomize.commands.diff.effects.cases import Case
from pykustomize.commands.diff.effects.forecast import Forecast, reinstall_cause
from pykustomize.commands.diff.fields import compared, field_change, kind_of_change
from pykustomize.commands.diff.hiding import State
from pykustomize.commands.diff.ignoring import Ignored
from pykustomize.commands.diff.objects import GroupPair, paired_groups, paired_objects
from pykustomize.commands.diff.results import Change, VersionChange
from pykustomize.commands.diff.sides import RootPair, Side
from pykustomize.commands.diff.versions import changed_charts
from pykustomize.commands.judging import Judging
from pykustomize.history.compare import Difference, same
from pykustomize.history.secrets.policy import Secrets
from pykustomize.kube.resource import ResourceId
from pykustomize.kustomize.session import Session
from pykustomize.sources.files.paths import display_path
from pykustomize.yaml import to_plain


class Settings(NamedTuple):
    ignored: Ignored
    show_secrets: bool
    wants_patch: bool
    judging: Judging


class ChangedObject(NamedTuple):
    groups: GroupPair
    old: State
    new: State
    kept: list[Difference]
    ignored: int
    is_shown: bool
    """If so, its secrets are hidden."""

    @property
    def owner(self) -> str | None:
        return self.groups.label

    @property
    def name(self) -> str:
        return next(
            str(ResourceId.of(each.shown)) for each in (self.new, self.old) if each.resource
        )


class RootDiff(NamedTuple):
    """What a worker process sends back."""

    cases: list[Case]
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
    secrets = Secrets((old.built, old.recorder), (new.built, new.recorder))
    forecast = Forecast(old, new, settings.judging, secrets.in_message)
    objects = list(_changed_objects(old, new, settings, loosely, secrets, forecast))
    changes = [(each, _change(roots.root.name, each, new)) for each in objects if each.is_shown]
    cases = forecast.cases(changes, settings.ignored)
    charts = [
        change
        for groups in paired_groups(old, new, loosely)
        for change in changed_charts(groups.old.rendered, groups.new.rendered)
    ]
    patch = ""
    if settings.wants_patch and any(each.kept for each in objects):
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
    return RootDiff(cases, charts, ignored, patch, files_read, left_out), _remarks(old, new)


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
        old.built.matched_arguments | new.built.matched_arguments,
        [*old.built.failures, *new.built.failures],
    )


def _changed_objects(
    old: SideBuild,
    new: SideBuild,
    settings: Settings,
    loosely: bool,
    secrets: Secrets,
    forecast: Forecast,
) -> Iterator[ChangedObject]:
    def hidden(states: list[State]) -> list[State]:
        hider = secrets.in_objects(*(each.resource for each in states if each.resource))
        return [
            State(resource, body, hider.whole(body, resource, side.recorder) if resource else body)
            for (resource, body, _), side in zip(states, (old, new), strict=True)
        ]

    for groups in paired_groups(old, new, loosely):
        # Even an object that stays the same is then deleted.
        is_reinstalled = bool(reinstall_cause(groups))
        for before, after in paired_objects(groups, loosely):
            if before is after and not is_reinstalled:
                continue
            bodies = [to_plain(each.body) if each else ABSENT for each in (before, after)]
            if same(*bodies) and not is_reinstalled:
                continue
            kept, ignored = compared(bodies[0], bodies[1], settings.ignored)
            was, now = map(State, (before, after), bodies, bodies)
            is_shown = bool(kept) or forecast.is_grave(groups, was, now)
            if is_shown and not settings.show_secrets:
                was, now = hidden([was, now])
            yield ChangedObject(groups, was, now, kept, ignored, is_shown)


def _change(folder: str, changed: ChangedObject, new: SideBuild) -> Change:
    was, now = changed.old, changed.new
    fields = tuple(
        field_change(each, was, now, new.location_of(now.resource, each.path))
        for each in changed.kept
    )
    return Change(folder, changed.name, kind_of_change(was.body, now.body), fields, changed.owner)
