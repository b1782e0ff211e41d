"""Finds the objects that one root or owner drops and another takes up."""

from __future__ import annotations

from collections.abc import Hashable

from pykustomize.commands.diff.effects.cases import Case, Heir, Identity
from pykustomize.commands.diff.fields import compared, field_change
from pykustomize.commands.diff.ignoring import Ignored
from pykustomize.commands.diff.results import Change, Effect, Move
from pykustomize.history.matching import paired


def pair_moves(cases: list[Case], ignored: Ignored) -> list[Case]:
    """Return the added objects that have moved. They are yet to be judged as updates."""
    removed = [each for each in cases if each.old and not (each.new or each.is_paired)]
    added = [each for each in cases if each.new and not (each.old or each.is_paired)]
    if not (removed and added):
        return []
    pairs = paired(removed, added, [_root_and_identity, _last_folder_and_identity, _identity])
    return [_join(old, new, ignored) for old, new in pairs if old and new]


def _identity(case: Case) -> Identity:
    return next(each.identity for each in (case.old, case.new) if each)


def _root_and_identity(case: Case) -> Hashable:
    return case.change.folder, _identity(case)


def _last_folder_and_identity(case: Case) -> Hashable:
    """Of several roots with one object, those with the same last folder belong together."""
    return case.change.folder.rpartition("/")[2], _identity(case)


def _join(removed: Case, added: Case, ignored: Ignored) -> Case:
    assert removed.old
    assert added.new
    old, new = removed.old.state, added.new.state
    kept, _ = compared(old.body, new.body, ignored)
    fields = tuple(field_change(each, old, new, added.location_of(each.path)) for each in kept)
    move = Move(removed.change.folder, removed.change.owner, fields)
    was, now = _home(removed.change, added.change), _home(added.change, removed.change)
    effect = Effect("moved", "", f"moves from {was} to {now}", *added.change.fields[0][3:5])
    added.change = added.change._replace(effects=(effect,), moved_from=move)
    added.source = removed.old
    removed.heir = Heir(now, added.new.owner)
    removed.add(effect)
    removed.is_paired = added.is_paired = True
    return added


def _home(change: Change, other: Change) -> str:
    """Name where an object comes from, with an owner's root only if that differs."""
    if change.owner is None:
        return change.folder
    return change.owner if change.folder == other.folder else f"{change.owner} of {change.folder}"
