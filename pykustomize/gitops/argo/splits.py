"""Notices when a kustomization's chart is rendered for one namespace and applied to another."""

from collections.abc import Iterator

from pykustomize.base.reports import Mistake
from pykustomize.gitops.argo.sources import Application
from pykustomize.gitops.namespaces import lacking_namespace
from pykustomize.kube.resource import Resource
from pykustomize.kustomize.context import RenderedRelease
from pykustomize.kustomize.rules import SPLIT_RELEASE


def find_splits(
    releases: list[RenderedRelease], resources: list[Resource], application: Application
) -> Iterator[Mistake]:
    owner, destination = application.owner.id, application.spec.destination
    elsewhere = [each for each in releases if destination.namespace not in ("", each.namespace)]
    unplaced = [each for each in elsewhere if each.has_default_namespace]
    for release in unplaced:
        message = (
            f"nothing gives the release {release.name} a namespace, so Argo CD renders it for its "
            f"own, {release.namespace}, though {owner} deploys to {destination.namespace}"
        )
        advice = (
            f"set `namespace: {destination.namespace}` in the chart's entry or its kustomization, "
            "or under the Application's `kustomize`"
        )
        yield Mistake(SPLIT_RELEASE, f"release {release.name}", release.place, message, advice)
    # A resource does not know its release, so this works only if none is for the destination.
    if releases and elsewhere == releases and not unplaced:
        strays = [each for each in lacking_namespace(resources) if each.placement]
        if strays:
            yield _stray(strays[0], releases, application)


def _stray(
    resource: Resource, releases: list[RenderedRelease], application: Application
) -> Mistake:
    destination = application.spec.destination
    rendered_for = " or ".join(dict.fromkeys(release.namespace for release in releases))
    message = (
        f"{resource.id} was rendered for {rendered_for}, but its template names no namespace and "
        f"kustomize 5.8.1 adds none, so it goes to {destination.namespace}"
    )
    advice = "give the destination and the chart the same namespace"
    place = destination.place.child("namespace")
    return Mistake(SPLIT_RELEASE, str(application.owner.id), place, message, advice)
