"""Reads off one root's two builds what the effects of its changes depend on."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from functools import partial
from typing import TYPE_CHECKING

from pykustomize.base.lazy import lazy
from pykustomize.base.wording import few_of
from pykustomize.commands.diff.builds import Group, SideBuild
from pykustomize.commands.diff.effects.cases import Case, Heir, Identity, Standing
from pykustomize.commands.diff.effects.data import loss_with
from pykustomize.commands.diff.effects.moves import pair_moves
from pykustomize.commands.diff.effects.updates import Server, add_update_effects
from pykustomize.commands.diff.hiding import State
from pykustomize.commands.diff.objects import GroupPair, without_hash
from pykustomize.commands.diff.results import GRAVE_EFFECTS, Change
from pykustomize.gitops.handling import (
    handling_of,
    refuses_to_empty,
    uninstalls_on_failure,
    why_flux_skips,
)
from pykustomize.history.compare import FieldPath
from pykustomize.kube.fields import Tree
from pykustomize.kube.resource import Resource, ResourceId
from pykustomize.yaml import text_at

if TYPE_CHECKING:
    from pykustomize.commands.diff.comparing import ChangedObject
    from pykustomize.commands.diff.ignoring import Ignored
    from pykustomize.commands.judging import Judging


class Forecast:
    def __init__(
        self, old: SideBuild, new: SideBuild, judging: Judging, hide: Callable[[str], str]
    ) -> None:
        self._old, self._new = _Owners(old), _Owners(new)
        self._judging = judging
        self._hide = hide
        self._servers: dict[str, Server] = {}

    def is_grave(self, groups: GroupPair, was: State, now: State) -> bool:
        """Say whether an object must be shown, though none of its fields is."""
        old, new = self._standings(groups, was, now)
        if not (old and new):
            return False
        if old.identity != new.identity:
            return bool(loss_with(was.body))
        found = self._server(new.identity.cluster).consequences(old, new)
        return any(each.effect in GRAVE_EFFECTS for each in found)

    def cases(self, objects: list[tuple[ChangedObject, Change]], ignored: Ignored) -> list[Case]:
        """Return them with all effects but those of removals, which may depend on other roots."""
        changed = {each.old.resource for each, _ in objects}
        cases = [self._case(each, change, changed) for each, change in objects]
        pair_moves(cases, ignored)
        for case, (each, _) in zip(cases, objects, strict=True):
            if case.new:
                add_update_effects(case, self._server(case.new.identity.cluster))
                self._add_uninstall(case, each.groups.old)
            hidden = (e._replace(message=self._hide(e.message)) for e in case.change.effects)
            case.change, case.locate = case.change._replace(effects=tuple(hidden)), None
        for case in cases:
            if case.old and not case.is_leaving:
                case.old = case.new = None  # Nothing more is asked of them.
        return cases

    def _case(self, each: ChangedObject, change: Change, changed: set[Resource | None]) -> Case:
        case = Case(change, *self._standings(each.groups, each.old, each.new))
        if resource := each.new.resource:
            case.locate = partial(self._new.side.location_of, resource)
        if case.old and case.is_leaving and (resource := each.old.resource):
            case.heir = self._new.heirs.get(case.old.identity)
            below = self._old.data_below(resource, but=changed)
            case.data_below = [self._hide(str(one.id)) for one in below]
            # Tracing a chart's lines is worth it only for what may lose data.
            if case.data_below or loss_with(resource.body):
                case.old_location = self._old.side.location_of(resource, FieldPath())
        return case

    def _standings(
        self, groups: GroupPair, was: State, now: State
    ) -> tuple[Standing | None, Standing | None]:
        old, new = self._old.standing(groups.old, was), self._new.standing(groups.new, now)
        if old and new:
            if old.identity != new.identity and was.resource and _has_hash(was.resource):
                return None, new
            if (cause := reinstall_cause(groups)) and not old.handling.kept_if_dropped:
                new = new._replace(handling=new.handling._replace(remade=cause))
        elif old and was.resource:
            kept = self._why_kept(was.resource, old, groups.new)
            old = old._replace(handling=old.handling._replace(kept_if_dropped=kept))
        return old, new

    def _why_kept(self, dropped: Resource, old: Standing, group: Group) -> str:
        """An owner may meet the new files before or after its own new settings: either deletes."""
        kept = old.handling.kept_if_dropped
        if not group.owner:
            has_left_cluster = old.owner in self._new.heirs
            return "its owner now deploys to another cluster" if has_left_cluster else kept
        if refuses_to_empty(group.owner, group.resources):
            return kept or f"{group.owner.id} is empty now, and does not have allowEmpty"
        if group.owner.id.kind == "Kustomization" and dropped.id in self._new.skipped:
            return self._new.skipped[dropped.id]
        return handling_of(dropped, group.owner).kept_if_dropped and kept

    def _add_uninstall(self, case: Case, group: Group) -> None:
        """One refused update then costs the data of the whole release."""
        failed = [each for each in case.change.effects if each.effect in ("refused", "recreated")]
        is_planned = case.new and case.new.handling.remade
        if failed and not is_planned and group.owner and uninstalls_on_failure(group.owner):
            names = [str(each.id) for each in self._old.data_below(group.owner)]
            if others := [name for name in names if name != case.change.object]:
                message = f"the failed upgrade makes {group.owner.id} delete {few_of(others)}"
                advice = "first set upgrade.remediation.strategy to rollback"
                case.add(failed[0]._replace(effect="deletes-data", message=message, advice=advice))

    def _server(self, cluster: str) -> Server:
        if cluster not in self._servers:
            self._servers[cluster] = Server(self._judging, self._new.bodies_in(cluster))
        return self._servers[cluster]


def reinstall_cause(groups: GroupPair) -> str:
    """Say why helm-controller uninstalls a release before it installs the new one, if it does."""
    old, new = _release_target(groups.old), _release_target(groups.new)
    changed = [key for key in old if key in new and old[key] != new[key]]
    return f"{groups.label} reinstalls its release, whose {changed[0]} changes" if changed else ""


def _release_target(group: Group) -> dict[str, str]:
    if not (group.owner and group.owner.id.kind == "HelmRelease" and group.rendered):
        return {}
    release, owner = group.rendered[-1], group.owner
    return {
        "name": release.name,
        "namespace": release.namespace,
        "chart": release.chart,
        "storageNamespace": text_at(owner.body, "spec", "storageNamespace") or owner.id.namespace,
    }


def _has_hash(resource: Resource) -> bool:
    return without_hash(resource) != resource.id.name


class _Owners:
    """Who deploys what, on one side."""

    def __init__(self, side: SideBuild) -> None:
        self.side = side
        self._groups = side.groups()

    def standing(self, group: Group, state: State) -> Standing | None:
        if not (resource := state.resource):
            return None
        release = self.side.recorder.release_of.get(resource)
        return Standing(
            Identity.of(resource, group.cluster),
            state._replace(resource=None),
            self._owner_of(group),
            handling_of(resource, group.owner),
            is_incomplete=bool(release and release.spec.options.lacks_values),
        )

    def bodies_in(self, cluster: str) -> Iterator[Tree]:
        """The CRDs in charts' crds/ count even where a build leaves them out."""
        for group in self._groups:
            yield from (each.body for each in group.resources if group.cluster == cluster)
        for release in self.side.recorder.releases:
            yield from (each.value for file in release.crd_files for each in file.documents)

    def data_below(self, top: Resource, but: Container[Resource | None] = ()) -> list[Resource]:
        """Return the objects with data that are deleted with an owner, at any depth."""
        owners, seen = [top], {top}
        for owner in owners:
            for resource in self._deployed.get(owner, ()):
                is_kept = handling_of(resource, owner).kept_if_owner_goes
                if not (is_kept or resource in but or resource in seen):
                    seen.add(resource)
                    owners.append(resource)
        return [each for each in owners[1:] if loss_with(each.body)]

    @lazy
    def skipped(self) -> dict[ResourceId, str]:
        """Why Flux passes over objects that were built, and so are in no group."""
        built = self.side.recorder.versions
        return {each.id: reason for each in built if (reason := why_flux_skips(each))}

    @lazy
    def heirs(self) -> dict[Identity | None, Heir]:
        heirs: dict[Identity | None, Heir] = {}
        for group in self._groups:
            heir = Heir(group.label or "the root itself", self._owner_of(group))
            heirs |= {Identity.of(each, group.cluster): heir for each in group.resources}
        return heirs

    def _owner_of(self, group: Group) -> Identity | None:
        owner = group.owner
        return Identity.of(owner, self._clusters.get(owner, "")) if owner else None

    @lazy
    def _clusters(self) -> dict[Resource, str]:
        remote = (group for group in self._groups if group.cluster)
        return {each: group.cluster for group in remote for each in group.resources}

    @lazy
    def _deployed(self) -> dict[Resource | None, list[Resource]]:
        return {group.owner: group.resources for group in self._groups}
