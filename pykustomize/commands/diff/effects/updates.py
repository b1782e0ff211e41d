"""The effects of an object that is sent to the API server: new, changed or moved."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pykustomize.base.trees import ABSENT, KeyPath, mapping_at, node_at, value_at
from pykustomize.cluster.faults import Fault
from pykustomize.commands.diff.effects.cases import Case, Standing
from pykustomize.commands.diff.effects.data import claims_lost_at, loss_with
from pykustomize.commands.diff.hiding import State, shown_path
from pykustomize.commands.diff.results import Effect, EffectName
from pykustomize.commands.judging import NO_NAMESPACE, Judge, Judging, crds_among
from pykustomize.history.compare import FieldPath, differences, path_between, same
from pykustomize.kube.fields import Tree
from pykustomize.yaml import copy_tree, text_at

_RESTART = "its pods are replaced"
_MOST_FAULTS = 10  # of one object: naming each takes a walk through it, and `check` lists them all


class Consequence(NamedTuple):
    """An effect before its field is named, which takes hiding secrets and tracing lines."""

    effect: EffectName
    path: KeyPath
    message: str
    advice: str = ""


class Server:
    """One cluster. `bodies` are the objects that are known to be in it."""

    def __init__(self, judging: Judging, bodies: Iterable[Tree] = ()) -> None:
        known = [*judging.supplied_classes, *bodies]
        self._judge = Judge(judging, crds_among(known))
        self._classes = [each for each in known if text_at(each, "kind") == "StorageClass"]

    def consequences(self, old: Standing | None, new: Standing) -> list[Consequence]:
        """With no `old`, the object is created."""
        body, handling = new.state.body, new.handling
        # A folder of transformers' configs builds too, but goes to no cluster.
        if body.get("apiVersion") == "builtin" or (old and not handling.is_updated):
            return []
        faults = [
            fault
            for fault in self._faults(old, new)
            if fault.only in (None, handling.way)
            and (fault.is_about_change or not new.is_incomplete)
        ]
        if invalid := [fault for fault in faults if not fault.is_about_change]:
            return [_refusal(fault) for fault in invalid[:_MOST_FAULTS]]
        return list(self._of_valid_update(old, new, faults)) if old else []

    def _faults(self, old: Standing | None, new: Standing) -> list[Fault]:
        body = new.state.body
        if old:
            body = _as_sent(old.state.body, body, new.handling.left_alone)
            is_same = same(old.state.body, body)
            return [] if is_same else self._judge.update_faults(old.state.body, body, self._classes)
        faults = self._judge.verdict(body).faults
        is_under_flux = new.owner is not None and new.owner.kind == "Kustomization"
        if is_under_flux and self._judge.lacks_namespace(body):
            faults.append(NO_NAMESPACE)
        return faults

    def _of_valid_update(
        self, old: Standing, new: Standing, faults: list[Fault]
    ) -> Iterator[Consequence]:
        before = old.state.body
        after = _as_sent(before, new.state.body, new.handling.left_alone)
        # A controller may meet the new object before its own new settings.
        was_forced = old.handling.forced if old.owner == new.owner else ""
        forced = new.handling.remade or new.handling.forced or was_forced
        loss = loss_with(before)
        if faults and not forced:
            yield from map(_refusal, faults)
        elif faults or (loss and new.handling.remade):
            path = faults[0].path if faults else ()
            cause = f"{faults[0].problem}, so it " if faults else ""
            yield Consequence("recreated", path, f"{cause}is deleted and made anew: {forced}")
            if new.identity.kind in ("DaemonSet", "Deployment", "StatefulSet"):
                yield Consequence("restarts", path, _RESTART)
            if loss:
                advice = "keep it as it was, or back the data up first"
                message = f"{cause}is deleted with {loss} before it is made anew"
                yield Consequence("deletes-data", path, message, advice)
        else:
            if scaled := claims_lost_at(before, after):
                message = "is lowered, and whenScaled: Delete takes the last pods' claims"
                yield Consequence("deletes-data", scaled, message, "set whenScaled: Retain first")
            if changed := self._judge.restart_cause(before, after):
                yield Consequence("restarts", changed, _RESTART)


def _as_sent(old: Tree, new: Tree, left_alone: Sequence[Sequence[str]]) -> Tree:
    """Return the new object with the old values of the fields that its controller leaves alone."""
    sent = copy_tree(new) if left_alone else new
    for steps in left_alone:
        *above, key = (int(step) if step.isdecimal() else step for step in steps)
        holder, value = mapping_at(sent, *above), value_at(old, (*above, key))
        if isinstance(key, str) and value is not ABSENT:
            holder[key] = value
    return sent


def _refusal(fault: Fault) -> Consequence:
    only = f", which {fault.only} apply refuses" if fault.only else ""
    return Consequence("refused", fault.path, fault.problem + only, fault.advice or "correct it")


def add_update_effects(case: Case, server: Server) -> None:
    if case.new is None:
        return
    old = case.source or (None if case.is_leaving else case.old)
    consequences = server.consequences(old, case.new)
    was, now = old.state if old else State(), case.new.state
    changes = (
        [each.path for each in differences(was.body, now.body)] if old and consequences else []
    )
    case.add(*(_effect(each, was, now, changes, case) for each in consequences))


def _effect(
    consequence: Consequence, old: State, new: State, changes: list[FieldPath], case: Case
) -> Effect:
    """Take the line from the change that is nearest to the field that the server blames."""
    effect, keys, message, advice = consequence
    path = changed = path_between(old.body, new.body, keys)
    if path and changes:
        nearest = max(changes, key=lambda each: _shared_length(each, path))
        shared = _shared_length(nearest, path)
        if shared == len(path):
            changed = nearest
        elif shared < len(nearest) and node_at(old.body, keys) != node_at(new.body, keys):
            # The server compares lists by position, and so blames an item that only shifted.
            path = changed = nearest
    field = str(shown_path(path, old, new))
    if effect != "restarts":
        message = f"{field or 'it'} {message}"
    return Effect(effect, field, message, *case.location_of(changed), advice)


def _shared_length(one: FieldPath, other: FieldPath) -> int:
    unequal = (n for n, (step, twin) in enumerate(zip(one, other, strict=False)) if step != twin)
    return next(unequal, min(len(one), len(other)))
