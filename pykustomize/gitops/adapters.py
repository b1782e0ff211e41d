"""The kinds of object that are followed, by group and kind."""

from collections.abc import Iterable

from pykustomize.base.reports import Report
from pykustomize.gitops.argo.application import follow_application
from pykustomize.gitops.argo.application_set import follow_application_set
from pykustomize.gitops.flux.instance import follow_instance
from pykustomize.gitops.flux.kustomization import follow_kustomization
from pykustomize.gitops.flux.release import follow_release
from pykustomize.gitops.flux.resource_set import follow_resource_set
from pykustomize.gitops.following import Adapter
from pykustomize.kube.resource import Resource

ADAPTERS: dict[tuple[str, str], Adapter] = {
    ("kustomize.toolkit.fluxcd.io", "Kustomization"): follow_kustomization,
    ("helm.toolkit.fluxcd.io", "HelmRelease"): follow_release,
    ("fluxcd.controlplane.io", "ResourceSet"): follow_resource_set,
    ("fluxcd.controlplane.io", "FluxInstance"): follow_instance,
    ("argoproj.io", "Application"): follow_application,
    ("argoproj.io", "ApplicationSet"): follow_application_set,
}
_BY_LOWER_KIND = {kind.lower(): (group, kind) for group, kind in ADAPTERS}


def warn_of_lookalikes(resources: Iterable[Resource], report: Report) -> None:
    """A `Helmrelease`, or a HelmRelease of another group, would be passed over in silence."""
    for resource in resources:
        own = group, kind = resource.id.group, resource.id.kind
        meant = _BY_LOWER_KIND.get(kind.lower(), own)
        if meant != own and group.endswith(("fluxcd.io", "controlplane.io", "argoproj.io")):
            report.warn(
                f"{resource.place}: {resource.id} of {group} is not followed; "
                f"the kind that is followed is {meant[1]} of {meant[0]}"
            )
