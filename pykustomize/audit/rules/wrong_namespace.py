"""`wrong-namespace`."""

from __future__ import annotations

from pykustomize.audit.builds import FinishedBuild
from pykustomize.audit.references import Reference, references_in
from pykustomize.audit.rule import Rule
from pykustomize.kube.resource import DEFAULT_NAMESPACE, Resource
from pykustomize.records import dotted
from pykustomize.yaml import text_at

_MADE_BY_THE_CLUSTER = (("ServiceAccount", "default"), ("Service", "kubernetes"))

_Homes = dict[tuple[str, str], set[str]]


class WrongNamespace(Rule):
    name = "wrong-namespace"
    summary = "A reference names a namespace that its object is not in"

    def finished(self, build: FinishedBuild) -> None:
        homes = _homes(build.resources)
        namespaces = {DEFAULT_NAMESPACE, *(resource.id.namespace for resource in build.resources)}
        for resource in build.resources:
            for reference in references_in(resource, namespaces):
                found_in = homes.get((reference.kind, reference.name), set())
                if (
                    reference.path == ("spec", "externalName")
                    and reference.name == resource.id.name
                ):
                    # It stands in for a Service of the same name elsewhere.
                    found_in = found_in - {resource.id.namespace}
                # An object with no namespace may be applied into any.
                if (
                    found_in
                    and reference.namespace
                    and found_in.isdisjoint((reference.namespace, ""))
                ):
                    self._report(resource, reference, " or ".join(sorted(found_in)))

    def _report(self, resource: Resource, reference: Reference, found_in: str) -> None:
        wanted = f"{reference.kind} {reference.name}"
        # Even the namespace is part of a Secret's value.
        is_secret = resource.id.kind == "Secret" and reference.path[0] != "metadata"
        where = "another namespace" if is_secret else f"the namespace {reference.namespace}"
        subject = reference.host if reference.host and not is_secret else "it"
        if resource.placement is not None:
            advice = f"set the chart's value for it to use {found_in}, or patch the field"
        else:
            advice = f"make it say {found_in}, with a replacement if overlays change the namespace"
        place = (
            resource.place.child(*reference.path)
            if resource.lineage.behavior is None
            else resource.place
        )
        message = (
            f"{subject} refers to {wanted} in {where}, but the build has that only in {found_in}"
        )
        self.report(str(resource.id), place, message, advice, dotted(reference.path))


def _homes(resources: list[Resource]) -> _Homes:
    """Map each kind and name to the namespaces that have such an object."""
    homes: _Homes = {}
    for resource in resources:
        group, _, kind, name, namespace = resource.id
        if (group, kind) == ("cert-manager.io", "Certificate"):
            secret = text_at(resource.body, "spec", "secretName")
            homes.setdefault(("Secret", secret), set()).add(namespace)
        elif group:
            continue
        if (kind, name) not in _MADE_BY_THE_CLUSTER:
            homes.setdefault((kind, name), set()).add(namespace)
    return homes
