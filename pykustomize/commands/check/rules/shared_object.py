"""`shared-object`."""

from __future__ import annotations

from collections.abc import Iterator

from pykustomize.base.places import Place
from pykustomize.base.reports import Mistake, Rule, is_ignored
from pykustomize.commands.check.finder import Finder
from pykustomize.commands.check.finished_build import FinishedBuild
from pykustomize.commands.check.survey import Survey
from pykustomize.kube.resource import NO_SCOPE, Resource, ResourceId
from pykustomize.kube.resource_set import is_created_namespace
from pykustomize.kube.scopes import GroupKind, is_cluster_scoped, scopes_in_crds

SHARED_OBJECT = Rule(
    "shared-object",
    "Several installs make the same object",
    """
    Named folders, or followed apps of one cluster, would fight over it.

    ```yaml
    # tenants/a and tenants/b
    resources: [../../base]  # has a ClusterRole
    ```

    Install it once, or give each its own name or namespace. An object that a controller creates
    only where it is missing is no finding.
    """,
)


_FLUX_APPLY_POLICY = "kustomize.toolkit.fluxcd.io/ssa"

Installs = dict[str, list[tuple[ResourceId, Place]]]
"""The objects of each install that goes into one cluster, by the install's name."""


class SharedObject(Finder):
    rules = (SHARED_OBJECT,)

    def finished(self, build: FinishedBuild) -> None:
        scopes = scopes_in_crds(resource.body for resource in build.resources)
        clusters: dict[str, Installs] = {}
        for part in build.parts:
            objects = [(r.id, build.home_of(r)) for r in part.resources if _is_claimed(r)]
            clusters.setdefault(part.cluster, {})[part.label] = objects
        for installs in clusters.values():
            self.mistakes += _clashes(installs, scopes)

    @classmethod
    def across(cls, survey: Survey) -> Iterator[Mistake]:
        if survey.is_one_cluster:
            scopes = {kind: s for each in survey.examinations for kind, s in each.scopes.items()}
            yield from _clashes(_installs(survey), scopes)


def _is_claimed(resource: Resource) -> bool:
    """Leave out what is created only where missing, shared by request, or named by the cluster."""
    is_from_crds_folder = "/crds/" in resource.place.file and not resource.place.text
    is_shared = resource.annotations.get(_FLUX_APPLY_POLICY, "Override").lower() != "override"
    has_generated_name = "name" not in resource.metadata
    return not (
        has_generated_name or is_created_namespace(resource) or is_from_crds_folder or is_shared
    )


def _installs(survey: Survey) -> Installs:
    """A folder that is a base of another is a part of that install."""
    bases = set().union(*(each.bases for each in survey.examinations))
    installs: Installs = {}
    for number, each in enumerate(survey.examinations, 1):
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
        if len(made) < 2 or any(is_ignored(SHARED_OBJECT, place) for _, place in made.values()):
            continue
        id_, place = next(iter(made.values()))
        if namespace == NO_SCOPE:
            advice = "install it once, or give each its own name"
        else:
            advice = "give each its own namespace or name"
        message = f"it is made by each of {', '.join(made)}, so they would fight over it"
        yield Mistake(SHARED_OBJECT, str(id_), place, message, advice, ())
