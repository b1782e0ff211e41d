"""Puts a chart's resources in the namespace of their release, and creates that namespace."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache

from pykustomize.base.reports import Report
from pykustomize.base.trees import items_at
from pykustomize.kube.fields import Tree, set_string, set_strings
from pykustomize.kube.resource import Placement, Resource
from pykustomize.kube.resource_set import ResourceSet, is_created_namespace
from pykustomize.kube.scopes import GroupKind, is_cluster_scoped, scopes_in_crds
from pykustomize.kustomize.generators.chart_entry import NamespaceMetadata
from pykustomize.yaml import is_null, text_at


def place(
    resources: list[Resource],
    namespace: str,
    aliases: tuple[str, ...],
    chart_crds: Callable[[], Iterable[Tree]],
) -> None:
    """Fill in the namespace where the chart left it out, by what is known of scopes so far."""

    @cache
    def defined_scopes() -> dict[GroupKind, bool]:
        return scopes_in_crds([*chart_crds(), *(resource.body for resource in resources)])

    for resource in resources:
        resource.placement = Placement(namespace, aliases)
        resource.placement.began_inside = bool(namespace) and resource.id.namespace == namespace
        if resource.id.namespace or not namespace:
            continue
        if not is_cluster_scoped((resource.id.group, resource.id.kind), defined_scopes):
            _fill_in(resource, resource.placement)
            resource.id = resource.id.in_namespace(namespace)


def _fill_in(resource: Resource, placement: Placement) -> None:
    metadata = resource.metadata
    if "namespace" in metadata:
        placement.blank_namespace = {"namespace": metadata.pop("namespace")}
    set_string(metadata, "namespace", placement.namespace)
    placement.filled_in = placement.began_inside = True


def fill_in_subjects(resources: list[Resource]) -> None:
    """A ClusterRoleBinding must say where a ServiceAccount is, and some charts leave that out."""
    accounts = [r for r in resources if r.id.kind == "ServiceAccount" and r.id.namespace]
    # Of several with one name, the one in the release namespace is meant, and so comes last.
    accounts.sort(key=lambda each: bool(each.placement and each.placement.began_inside))
    namespaces = {each.id.name: each.id.namespace for each in accounts}
    for binding in (r for r in resources if r.id.kind == "ClusterRoleBinding"):
        for _, subject in items_at(binding.body, "subjects"):
            namespace, written = namespaces.get(text_at(subject, "name")), subject.get("namespace")
            is_blank = is_null(written) or not text_at(written)
            if namespace and is_blank and text_at(subject, "kind") == "ServiceAccount":
                subject.pop("namespace", None)
                set_string(subject, "namespace", namespace)


def created_namespace(name: str, wanted: NamespaceMetadata) -> Resource:
    """Return the Namespace of `createNamespace`. It may have a twin until `settle` merges them."""
    metadata: Tree = {}
    set_string(metadata, "name", name)
    set_strings(metadata, "labels", wanted.labels)
    set_strings(metadata, "annotations", wanted.annotations)
    body = {"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}
    resource = Resource(body, wanted.place)
    resource.placement = Placement()
    resource.placement.requested = {"labels": wanted.labels, "annotations": wanted.annotations}
    return resource


def settle(resources: ResourceSet, report: Report) -> None:
    """Finish what only the whole build can tell: scopes, moves, and twin Namespaces."""
    scopes = scopes_in_crds(resource.body for resource in resources)
    for resource in resources:
        placement = resource.placement
        if placement is None or not placement.namespace:
            continue
        cluster_scoped = scopes.get((resource.id.group, resource.id.kind))
        if resource.id.namespace == placement.namespace:
            if placement.filled_in and cluster_scoped:
                del resource.metadata["namespace"]
                resource.metadata.update(placement.blank_namespace)
                resources.refresh(resource)
        elif placement.began_inside:
            if resource.id.namespace or not cluster_scoped:
                report.warn(
                    f"{resource.place}: {resource.id} was moved out of the namespace "
                    f"{placement.namespace}, for which its chart was rendered"
                )
        elif cluster_scoped is False and not resource.id.namespace:
            _fill_in(resource, placement)
            resources.refresh(resource)
    _merge_created_namespaces(resources)


def _merge_created_namespaces(resources: ResourceSet) -> None:
    kept = {r.key: r for r in resources if r.id.kind == "Namespace" and not is_created_namespace(r)}
    for created in filter(is_created_namespace, resources):
        twin = kept.setdefault(created.key, created)
        if twin is not created:
            _merge_namespace(twin, created)
            resources.remove(created)
            resources.refresh(twin)


def _merge_namespace(kept: Resource, created: Resource) -> None:
    asked = (created.placement and created.placement.requested) or {}
    for field, have, more in (
        ("labels", kept.labels, created.labels),
        ("annotations", kept.annotations, created.annotations),
    ):
        for key in asked[field]:
            if key in have and key in more and have[key] != more[key]:
                raise created.error(
                    f'{created.id} is given two values for "{key}" in its {field}; '
                    f"the other one is from {kept.place}"
                )
        set_strings(kept.metadata, field, more | have)
    # A patch may have given the created one more than metadata.
    for key, value in created.body.items():
        kept.body.setdefault(key, value)
