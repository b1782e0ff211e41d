"""What Argo CD does to the rendered objects on their way to the cluster."""

from collections.abc import Iterator
from functools import cache

from pykustomize import yaml
from pykustomize.base.trees import mappings_in
from pykustomize.gitops.argo.merge_patches import without_nulls
from pykustomize.gitops.argo.sources import Application
from pykustomize.gitops.inventory import CRD
from pykustomize.gitops.namespaces import DefaultNamespace
from pykustomize.gitops.placeholders import is_encrypted
from pykustomize.gitops.ways import SYNC_OPTIONS, argo_way, words_in
from pykustomize.kube.fields import set_strings
from pykustomize.kube.resource import Resource
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kube.scopes import GroupKind, is_cluster_scoped, scopes_in_crds
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.generators.chart_entry import NamespaceMetadata
from pykustomize.kustomize.generators.placement import created_namespace
from pykustomize.kustomize.observer import Chore
from pykustomize.kustomize.transformers.base import Transformer

_ARGO_HOOK, _HELM_HOOK = "argocd.argoproj.io/hook", "helm.sh/hook"
_HELM_HOOKS_THAT_RUN = {
    "crd-install",
    *(f"{when}-{event}" for when in ("pre", "post") for event in ("install", "upgrade", "delete")),
}
_LONGEST_LABEL = 63
# Where a null means something: it removes a chart's default.
_INLINE_VALUES = {
    ("argoproj.io", "Application"): "valuesObject",
    ("helm.toolkit.fluxcd.io", "HelmRelease"): "values",
}


def as_applied(rendered: list[Resource], application: Application) -> list[Resource]:
    following, destination = application.following, application.spec.destination
    resources = [resource for resource in rendered if _is_applied(resource)]
    policy = application.spec.sync_policy
    cluster_kinds = _cluster_kinds(resources, application)
    for resource in resources:
        own = resource.id.namespace
        namespace = "" if _kind(resource) in cluster_kinds else own or destination.namespace
        steps = list(_tracking(resource, namespace or destination.namespace, application))
        if namespace != own:
            steps.append(
                DefaultNamespace(destination.place.child("namespace"), namespace=namespace)
            )
        way = argo_way(resource, policy.sync_options)
        if _kind(resource) in _INLINE_VALUES and way == "client-side":
            steps.append(_NullPruning(policy.place))
        # One at a time, since two of them may have the same name.
        following.transform([resource], steps)
        if resource.id.kind == "Secret" and is_encrypted(resource):
            following.report.warn(
                f"{resource.place}: {resource.id} is encrypted with SOPS, and Argo CD applies it "
                "as it is, unless a plugin decrypts it"
            )
    return [*_created_namespace(resources, application), *_without_twins(resources, application)]


def _kind(resource: Resource) -> GroupKind:
    return resource.id.group, resource.id.kind


def _is_applied(resource: Resource) -> bool:
    """Hooks count, except `Skip` and the Helm hooks that Argo CD never runs, such as tests."""
    if _ARGO_HOOK in resource.annotations:
        return words_in(resource, _ARGO_HOOK) != {"Skip"}
    if _HELM_HOOK in resource.annotations:
        return not words_in(resource, _HELM_HOOK).isdisjoint(_HELM_HOOKS_THAT_RUN)
    return True


class _NullPruning(Transformer):
    """A client-side apply takes null to mean that a key is to be absent."""

    def apply(self, resources: ResourceSet, context: Context) -> None:
        context.observer.step(Chore("client-side apply", self.place))
        for resource in resources:
            key = _INLINE_VALUES[_kind(resource)]
            for _, holder in list(mappings_in(resource.body.get("spec"))):
                if key in holder:
                    holder[key] = without_nulls(holder[key])
            resources.refresh(resource)


def _created_namespace(resources: list[Resource], application: Application) -> list[Resource]:
    """Argo CD does not track this Namespace, and makes none if the sources bring their own."""
    name, policy = application.spec.destination.namespace, application.spec.sync_policy
    is_written = any(_kind(r) == ("", "Namespace") and r.id.name == name for r in resources)
    if is_written or not name or "CreateNamespace=true" not in policy.sync_options:
        return []
    if managed := policy.managed_namespace_metadata:
        annotations = managed.annotations | {SYNC_OPTIONS: "ServerSideApply=true"}
        return [created_namespace(name, managed.replace(annotations=annotations))]
    place = policy.place.child("syncOptions", policy.sync_options.index("CreateNamespace=true"))
    return [created_namespace(name, NamespaceMetadata(place))]


def _cluster_kinds(resources: list[Resource], application: Application) -> set[GroupKind]:
    """Return the cluster-scoped kinds among the resources, by all the CRDs of their cluster."""
    kinds = set(map(_kind, resources))

    def summarize(crds: list[Resource]) -> set[GroupKind]:
        scopes = cache(lambda: scopes_in_crds(each.body for each in (*crds, *resources)))
        return {kind for kind in kinds if is_cluster_scoped(kind, scopes)}

    return application.following.lookups.summary_of(CRD, summarize, application.cluster)


class _Tracking(Transformer):
    """Marks a resource as an Application's. `section` is `labels` or `annotations`."""

    section: str
    marks: dict[str, str]

    def apply(self, resources: ResourceSet, context: Context) -> None:
        context.observer.step(Chore("resource tracking", self.place))
        for resource in resources:
            set_strings(resource.metadata, self.section, self._own_marks(resource) | self.marks)
            resources.refresh(resource)

    def _own_marks(self, resource: Resource) -> dict[str, str]:
        """Argo CD refuses a mapping that holds anything but text and nulls."""
        marks = yaml.to_plain(resource.metadata.get(self.section)) or {}
        if type(marks) is not dict or not all(isinstance(v, str | None) for v in marks.values()):
            raise resource.place.child("metadata", self.section).error(
                f"the {self.section} of {resource.id} must be a mapping of text; "
                "put numbers, true and false in quotes"
            )
        return {key: text or "" for key, text in marks.items()}


def _tracking(
    resource: Resource, namespace: str, application: Application
) -> Iterator[Transformer]:
    if _kind(resource) == CRD:
        return
    settings, instance = application.settings, application.instance_name
    place = application.owner.place.child("metadata", "name")
    if settings.tracking_label:
        label = {settings.tracking_label: instance[:_LONGEST_LABEL].rstrip("-_.")}
        yield _Tracking(place, section="labels", marks=label)
    if settings.tracking_method != "label":
        (group, kind), name = _kind(resource), yaml.text_at(resource.body, "metadata", "name")
        marks = {"argocd.argoproj.io/tracking-id": f"{instance}:{group}/{kind}:{namespace}/{name}"}
        if settings.installation_id:
            marks["argocd.argoproj.io/installation-id"] = settings.installation_id
        yield _Tracking(place, section="annotations", marks=marks)


def _without_twins(resources: list[Resource], application: Application) -> list[Resource]:
    """Of several objects with one identity, the last wins. A generated name is new each time."""
    kept: dict[object, Resource] = {}
    for resource in resources:
        is_named = bool(yaml.text_at(resource.body, "metadata", "name"))
        key = resource.id._replace(version="") if is_named else resource
        if earlier := kept.pop(key, None):
            application.following.report.warn(
                f"{resource.place}: {resource.id} is in {application.owner.id} twice, and this "
                f"one wins; the other one is from {earlier.place}"
            )
        kept[key] = resource
    return list(kept.values())
