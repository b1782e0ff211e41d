"""`wrong-namespace`."""

from __future__ import annotations

from pykustomize.base.reports import Rule
from pykustomize.commands.check.finder import Finder
from pykustomize.commands.check.finished_build import FinishedBuild
from pykustomize.commands.check.inventory import Referent
from pykustomize.commands.check.references import Reference
from pykustomize.kube.resource import Resource

WRONG_NAMESPACE = Rule(
    "wrong-namespace",
    "A reference names a namespace that its object is not in",
    """
    ```yaml
    kind: HTTPRoute
    spec:
      rules:
      - backendRefs:
        - {name: web, namespace: default}  # `namespace: prod` moved the Service
    ```

    Correct the namespace or leave it out, or copy it in with a replacement if overlays change it.

    The rule reads the references of `dangling-reference`, any `name` beside a `namespace`,
    `NAMESPACE/NAME` as in Istio's `gateways`, subjects, cert-manager's `inject-ca-from`
    annotations, and DNS names, also in Secrets. `NAME.NAMESPACE.svc` counts anywhere but in a line
    that starts with `#`. `NAME.NAMESPACE` counts as a host, for `default` and the build's own
    namespaces.

    It passes over an object that the build does not have at all, Argo CD's destinations and list
    elements, an ExternalName Service that points to its namesake outside the build, and a
    ServiceAccount of an unknown namespace whose namesake in the build has its own binding.
    """,
)


# With no namespace, these refer to the referrer's own. Secrets are not listed, since
# controllers often copy them between namespaces.
_LOCAL_BY_DEFAULT = frozenset(("backendRefs", "parentRefs", "sourceRef", "chartRef", "dependsOn"))


class WrongNamespace(Finder):
    rules = (WRONG_NAMESPACE,)

    def finished(self, build: FinishedBuild) -> None:
        for resource, reference in build.references:
            if not reference.namespace and not _LOCAL_BY_DEFAULT.isdisjoint(reference.path[-3:]):
                reference = reference._replace(namespace=resource.id.namespace)
            # A variable is filled in later.
            if not reference.namespace or not set("${").isdisjoint(reference.namespace):
                continue
            named = build.cluster_around(resource).named(reference)
            found = [entry for entry in named if _counts(entry, resource, reference)]
            homes = {entry.resource.id.namespace for entry in found}
            # An object with no namespace may be applied into any.
            is_elsewhere = found and homes.isdisjoint((reference.namespace, ""))
            if is_elsewhere and _is_meant(reference, found, build):
                reference = reference._replace(kind=reference.kind or found[0].kind)
                self._report(build, resource, reference, " or ".join(sorted(homes)))

    def _report(
        self, build: FinishedBuild, resource: Resource, reference: Reference, homes: str
    ) -> None:
        path, wanted = reference.namespace_path, f"{reference.kind} {reference.name}"
        # Even the namespace is part of a Secret's value.
        is_secret = resource.id.kind == "Secret" and path[0] != "metadata"
        where = "another namespace" if is_secret else f"the namespace {reference.namespace}"
        subject = reference.host if reference.host and not is_secret else "it"
        message = f"{subject} refers to {wanted} in {where}, but the build has that only in {homes}"
        if build.is_from_template(resource, path):
            advice = f"set the value that {resource.place.file} prints there to use {homes}"
            advice += ", or patch the field"
        else:
            advice = f"make it say {homes}, with a replacement if overlays change the namespace"
        self.report_field(resource, path, message, advice)


def _counts(entry: Referent, referrer: Resource, reference: Reference) -> bool:
    """An object does not refer to itself, as an ExternalName Service to its namesake elsewhere."""
    may_be_itself = bool(reference.host) and "externalName" not in reference.path
    return entry.resource.is_namespaced and (may_be_itself or entry.resource is not referrer)


def _is_meant(reference: Reference, found: list[Referent], build: FinishedBuild) -> bool:
    """Say whether the reference is to one of these, and not to a namesake outside the build."""
    if reference.kind != "ServiceAccount" or reference.namespace in build.namespaces:
        return True
    if any(reference.namespace in build.namespaces_of(entry.resource) for entry in found):
        return True
    # Many namespaces have an account of one name. If ours is bound already, this is another.
    homes = {(entry.kind, entry.name, entry.resource.id.namespace) for entry in found}
    return homes.isdisjoint((r.kind, r.name, r.namespace) for _, r in build.references)
