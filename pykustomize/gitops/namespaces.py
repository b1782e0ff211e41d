"""Fills in the namespaces that objects lack, and joins the forms of a Namespace into one."""

from collections.abc import Iterable, Mapping

from pykustomize.base.places import Place
from pykustomize.base.trees import KeyPath
from pykustomize.gitops.inventory import Address, Inventory
from pykustomize.gitops.ways import SYNC_OPTIONS
from pykustomize.kube.fields import set_string, set_strings
from pykustomize.kube.resource import Resource
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kube.scopes import GroupKind, is_cluster_scoped, scopes_in_crds
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.transformers.base import Transformer

LastSteps = list[tuple[Resource, Transformer]]
"""Changes to what an object deploys, which are known only once its whole cluster is."""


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


def taking_back(filled_in: Mapping[Resource, Place], scopes: Mapping[GroupKind, bool]) -> LastSteps:
    """Take a namespace back where a CRD elsewhere in the cluster says that there is none."""
    return [
        (resource, DefaultNamespace(place))
        for resource, place in filled_in.items()
        if scopes.get((resource.id.group, resource.id.kind))
    ]


class _ManagedMetadata(Transformer):
    """Adds the labels and annotations that a Namespace lacks."""

    labels: dict[str, str]
    annotations: dict[str, str]

    def apply(self, resources: ResourceSet, context: Context) -> None:
        for resource in resources:
            set_strings(resource.metadata, "labels", self.labels | resource.labels)
            set_strings(resource.metadata, "annotations", self.annotations | resource.annotations)
            resources.refresh(resource)

    def step_name(self) -> str:
        return "managedNamespaceMetadata"

    def place_for(self, field: KeyPath) -> Place:
        return self.place.child(*field[1:])


def _managed_metadata(created: Resource) -> _ManagedMetadata:
    assert created.placement and created.placement.requested
    wanted = created.placement.requested
    annotations = {key: text for key, text in wanted["annotations"].items() if key != SYNC_OPTIONS}
    return _ManagedMetadata(created.place, labels=wanted["labels"], annotations=annotations)


def joining_namespaces(inventory: Inventory) -> dict[Address | None, LastSteps]:
    """Add what Argo CD manages of a Namespace to the form of it that counts.

    The steps are listed by the followed object that deploys that form, or None for the target.
    """
    steps: dict[Address | None, LastSteps] = {}
    for managed in inventory.managed_namespaces:
        counting = inventory[managed.address]
        if counting.resource is not managed.resource:
            step = _managed_metadata(managed.resource)
            steps.setdefault(counting.maker, []).append((counting.resource, step))
    return steps


def is_joined_with(namespace: Resource, created: Resource) -> bool:
    """It is not if the two give different values for one key, since then neither wins for good."""
    wanted = _managed_metadata(created)
    has_labels = wanted.labels.items() <= namespace.labels.items()
    return has_labels and wanted.annotations.items() <= namespace.annotations.items()
