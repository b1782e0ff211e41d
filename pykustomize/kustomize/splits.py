"""Notices when an overlay moves plain resources away from the pinned release beside them."""

from __future__ import annotations

from pykustomize.base.places import Place
from pykustomize.base.reports import Mistake, Report
from pykustomize.base.tuples import NamedTuple
from pykustomize.base.wording import few_of
from pykustomize.kube.resource import Resource
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kustomize.generators.chart_entry import PlannedRelease
from pykustomize.kustomize.rules import SPLIT_RELEASE


class Neighbours(NamedTuple):
    """The plain resources in a pinned release's namespace, just before the move at `place`."""

    release: PlannedRelease
    resources: list[Resource]
    place: Place


def find_neighbours(
    releases: list[PlannedRelease], resources: ResourceSet, place: Place, all_in: str = ""
) -> list[Neighbours]:
    """`all_in` is the namespace that the root sets for itself, if `--namespace` took its place."""
    by_namespace: dict[str, list[Resource]] = {}
    for resource in resources if releases else ():
        if resource.placement is None and (namespace := _namespace_of(resource)):
            by_namespace.setdefault(all_in or namespace, []).append(resource)
    return [
        Neighbours(release, by_namespace[release.spec.options.namespace], place)
        for release in releases
        if release.spec.options.namespace in by_namespace
    ]


def report_splits(candidates: list[Neighbours], resources: ResourceSet, report: Report) -> None:
    """Report the moves that nothing undid. The last move away from a release is blamed."""
    for release, neighbours, place in {id(each.release): each for each in candidates}.values():
        spec, namespace = release.spec, release.spec.options.namespace
        moved = [r for r in neighbours if r in resources and _namespace_of(r) != namespace]
        if not moved:
            continue
        destination = _namespace_of(moved[0])
        names = few_of([f"{r.id.kind} {r.id.name}" for r in moved])
        message = (
            f"{names} moved to the namespace {destination}, but the release {release.name} "
            f"({spec.place}) is pinned to {namespace} and was split from them"
        )
        selector = "releaseName" if spec.options.name else "name"
        advice = (
            f"move it too with `helmChartOverrides: [{{{selector}: {release.name}, "
            f"namespace: {destination}}}]`, or take `namespace` out of its entry"
        )
        mistake = Mistake(SPLIT_RELEASE, f"release {release.name}", place, message, advice)
        report.add(mistake, warn=True)


def _namespace_of(resource: Resource) -> str:
    """A Namespace object is renamed when its resources move, so it counts as being in itself."""
    is_namespace = (resource.id.group, resource.id.kind) == ("", "Namespace")
    if is_namespace:
        return resource.id.name
    return resource.key.namespace if resource.is_namespaced else ""
