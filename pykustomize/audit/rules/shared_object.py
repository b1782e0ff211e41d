"""`shared-object`."""

from __future__ import annotations

from collections.abc import Iterator

from pykustomize.audit.builds import Run
from pykustomize.audit.rule import Rule
from pykustomize.kube.resource import NO_SCOPE, ResourceId
from pykustomize.kube.scopes import GroupKind, is_cluster_scoped
from pykustomize.records import Place
from pykustomize.reports import Finding, Mistake, is_ignored

Installs = dict[str, list[tuple[ResourceId, Place]]]
"""The objects of each install that goes into one cluster, by the install's name."""


class SharedObject(Rule):
    name = "shared-object"
    summary = "Several installs make the same object"

    @classmethod
    def across(cls, findings: list[Finding], run: Run) -> Iterator[Finding]:
        yield from findings
        if run.is_one_cluster:
            scopes = {kind: s for each in run.examinations for kind, s in each.scopes.items()}
            yield from (each.as_finding() for each in _clashes(_installs(run), scopes))


def _installs(run: Run) -> Installs:
    """A folder that is a base of another is a part of that install."""
    bases = set().union(*(each.bases for each in run.examinations))
    installs: Installs = {}
    for number, each in enumerate(run.examinations, 1):
        if each.folder not in bases:
            # Two refs of one git URL are shown alike.
            name = f"{each.name} ({number})" if each.name in installs else each.name
            installs[name] = each.objects
    return installs


def _clashes(installs: Installs, scopes: dict[GroupKind, bool]) -> Iterator[Mistake]:
    makers: dict[tuple[str, ...], dict[str, tuple[ResourceId, Place]]] = {}
    for install, objects in installs.items():
        for id_, place in objects:
            group, _, kind, name, namespace = id_
            if is_cluster_scoped((group, kind), lambda: scopes):
                namespace = NO_SCOPE
            makers.setdefault((group, kind, name, namespace), {}).setdefault(install, (id_, place))
    for (*_, namespace), made in makers.items():
        if len(made) < 2 or any(is_ignored("shared-object", place) for _, place in made.values()):
            continue
        id_, place = next(iter(made.values()))
        if namespace == NO_SCOPE:
            field, advice = "metadata.name", "install it once, or give each its own name"
        else:
            field, advice = "metadata.namespace", "give each its own namespace or name"
        message = f"it is made by each of {', '.join(made)}, so they would fight over it"
        yield Mistake("shared-object", str(id_), place, message, advice, field)
