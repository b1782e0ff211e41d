"""The effects of objects that leave a root or an owner. They are settled for all roots at once."""

from __future__ import annotations

from collections.abc import Iterator

from pykustomize.base.wording import few_of
from pykustomize.commands.diff.effects.cases import Case, Identity, Standing
from pykustomize.commands.diff.effects.data import loss_with
from pykustomize.commands.diff.results import Effect
from pykustomize.yaml import text_at

_Leaver = tuple[Case, Standing]


def add_removal_effects(cases: list[Case]) -> None:
    by_root: dict[str, list[_Leaver]] = {}
    for case in cases:
        if case.old and case.is_leaving:
            by_root.setdefault(case.change.folder, []).append((case, case.old))
    for leavers in by_root.values():
        fates = _Fates(leavers)
        for case, old in leavers:
            case.add(*fates.effects(case, old))


class _Fates:
    """Which of one root's leaving objects are deleted, or may be while they move."""

    def __init__(self, leavers: list[_Leaver]) -> None:
        self._cases = {old.identity: case for case, old in leavers}
        self._deleted: set[Identity] = set()
        self._containers: dict[tuple[str, ...], str] = {}
        """The deleted Namespaces and CRDs."""
        # Each round reaches one more level of owners.
        while doomed := [
            (case, old)
            for case, old in leavers
            if old.identity not in self._deleted and not self._why_kept(case, old)
        ]:
            for case, old in doomed:
                self._deleted.add(old.identity)
                if contents := _contents_of(old):
                    self._containers[contents] = case.change.object

    def _container_of(self, old: Standing) -> str:
        cluster, group, kind, namespace, _ = old.identity
        of_kind = self._containers.get((cluster, group, kind), "")
        return self._containers.get((cluster, namespace), of_kind)

    def _why_kept(self, case: Case, old: Standing) -> str:
        if self._container_of(old):
            return ""
        # A bootstrap applies itself.
        if old.owner in (None, old.identity):
            return "it moves" if case.heir else ""
        if owner := self._cases.get(old.owner):
            is_deleted = old.owner in self._deleted
            if is_deleted and not old.handling.kept_if_owner_goes:
                return ""
            if not owner.heir:
                return (
                    old.handling.kept_if_owner_goes if is_deleted else f"{case.change.owner} stays"
                )
        if case.heir and case.heir.owner == old.owner:
            return "it keeps its owner"
        return old.handling.kept_if_dropped

    def effects(self, case: Case, old: Standing) -> Iterator[Effect]:
        kept, location = self._why_kept(case, old), case.old_location
        if case.heir and not case.is_paired:
            yield Effect("moved", "", f"now comes only from {case.heir.name}", *location)
        if kept and not case.heir:
            advice = "delete it by hand if it is not needed"
            yield Effect("orphaned", "", f"stays in the cluster: {kept}", *location, advice)
        loss = loss_with(old.state.body) or few_of(case.data_below)
        if loss and not kept:
            message, advice = self._deletion(case, old, loss)
            yield Effect("deletes-data", "", message, *location, advice)

    def _deletion(self, case: Case, old: Standing, loss: str) -> tuple[str, str]:
        verb = "may be deleted" if case.heir else "is deleted"
        if container := self._container_of(old):
            return f"{verb} with {loss}, since {container} is", f"keep {container}"
        first = f"first merge a change that only {old.handling.protection}"
        if case.heir:
            return (
                f"may be deleted before {case.heir.name} takes it over, with {loss}; "
                f"to be safe, {first}, and move it once that is applied",
                "",
            )
        cause = ", since its name or namespace changes" if case.new else ""
        if old.owner in self._deleted:
            cause = f", since {case.change.owner} is"
        advice = f"to keep it, {first}" if old.handling.protection else "back the data up first"
        return f"{verb} with {loss}{cause}", advice


def _contents_of(old: Standing) -> tuple[str, ...] | None:
    cluster, group, kind, _, name = old.identity
    if (group, kind) == ("", "Namespace"):
        return cluster, name
    if kind == "CustomResourceDefinition":
        spec = old.state.body.get("spec")
        return cluster, text_at(spec, "group"), text_at(spec, "names", "kind")
    return None
