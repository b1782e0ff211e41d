"""Gives objects that name no namespace the one that they are applied into."""

from collections.abc import Iterable

from pykustomize.kube.fields import set_string
from pykustomize.kube.resource import Resource
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kube.scopes import is_cluster_scoped, scopes_in_crds
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.transformers.base import Transformer


class DefaultNamespace(Transformer):
    """Sets the namespace of each resource that it is given or, if that is empty, removes it."""

    namespace: str

    def apply(self, resources: ResourceSet, context: Context) -> None:
        for resource in resources:
            resource.metadata.pop("namespace", None)
            if self.namespace:
                set_string(resource.metadata, "namespace", self.namespace)
            resources.refresh(resource)

    def step_name(self) -> str:
        return "release namespace"


def lacking_namespace(resources: Iterable[Resource]) -> list[Resource]:
    """Return those that need a namespace, as far as the CRDs among them can tell."""
    given = list(resources)
    scopes = scopes_in_crds(resource.body for resource in given)
    return [
        each
        for each in given
        if not (
            each.id.namespace or is_cluster_scoped((each.id.group, each.id.kind), lambda: scopes)
        )
    ]
