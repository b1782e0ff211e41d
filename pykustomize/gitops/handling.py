"""What each controller does with an object that changes, or that leaves its build."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any, NamedTuple

from pykustomize.base.field_paths import read_pointer
from pykustomize.base.trees import items_at, node_at
from pykustomize.gitops.ways import (
    argo_way,
    own_sync_options,
    sync_options_of,
    way_of_applying,
    words_in,
)
from pykustomize.kube.resource import Resource
from pykustomize.kube.resource_set import is_created_namespace
from pykustomize.yaml import text_at, text_of, to_plain

if TYPE_CHECKING:
    from pykustomize.cluster.faults import Apply

_FLUX = "kustomize.toolkit.fluxcd.io"
_OPERATOR = "fluxcd.controlplane.io"
_HELM_HOOK = "helm.sh/hook"
_HELM_HOOK_POLICY = "helm.sh/hook-delete-policy"
_HELM_POLICY = "helm.sh/resource-policy"
_ARGO_HOOK = "argocd.argoproj.io/hook"
_ARGO_FINALIZER = "resources-finalizer.argocd.argoproj.io"
_CRD = "CustomResourceDefinition"


class Handling(NamedTuple):
    """Each reason is a clause for a message, or is empty where the rule does not hold."""

    kept_if_dropped: str = ""
    """Why it stays when its owner ceases to list it."""
    kept_if_owner_goes: str = ""
    protection: str = ""
    """What a change must do so that it stays in both cases."""
    forced: str = ""
    """Why it is deleted and made anew when the server refuses an update."""
    remade: str = ""
    """Why it is deleted and made anew for any update."""
    is_updated: bool = True
    left_alone: Sequence[Sequence[str]] = ()
    """The paths of the fields that an update does not touch."""
    way: Apply | None = None


def handling_of(resource: Resource, owner: Resource | None) -> Handling:
    if owner and is_created_namespace(resource):
        reason = f"{owner.id} only creates it"
        return Handling(reason, reason)
    handling = _BY_KIND[owner.id.kind](resource, owner) if owner else _by_any_tool(resource)
    if not text_at(resource.body, "metadata", "name"):
        handling = handling._replace(remade="it gets a new name each time")
    return handling._replace(way=way_of_applying(resource, owner))


def why_flux_skips(resource: Resource) -> str:
    """A Kustomization neither applies such an object nor prunes it."""
    disabled = _mark(resource, f"{_FLUX}/reconcile", "disabled")
    return disabled or _mark(resource, f"{_FLUX}/ssa", "Ignore")


def refuses_to_empty(owner: Resource, resources: list[Resource]) -> bool:
    """Say whether Argo CD leaves an Application alone, since a sync would prune all of it."""
    is_allowed = _spec(owner, "syncPolicy", "automated", "allowEmpty") is True
    is_empty = all(map(is_created_namespace, resources))
    return owner.id.kind == "Application" and is_empty and not is_allowed


def uninstalls_on_failure(owner: Resource) -> bool:
    """Say whether a HelmRelease answers a failed upgrade by installing its release anew."""
    remediation = _spec(owner, "upgrade", "remediation")
    is_tried = text_at(remediation, "retries") not in ("", "0")
    is_tried |= node_at(remediation, ("remediateLastFailure",)) is True
    only_retries = _spec(owner, "upgrade", "strategy", "name") == "RetryOnFailure"
    return is_tried and not only_retries and text_at(remediation, "strategy") == "uninstall"


def _by_any_tool(resource: Resource) -> Handling:
    """With no known controller, an object's own marks say which one is meant to force it."""
    forced = _mark(resource, f"{_FLUX}/force", "enabled") or _forced_by_argo(resource, set())
    return Handling(forced=forced, remade=_remade_by_argo(resource, set()))


def _by_kustomization(resource: Resource, owner: Resource) -> Handling:
    exempt = _mark(resource, f"{_FLUX}/prune", "disabled")
    unpruned = _reason(_spec(owner, "prune") is not True, f"{owner.id} does not prune")
    policy = _spec(owner, "deletionPolicy") or "MirrorPrune"
    by_policy = _reason(policy == "Orphan", f"{owner.id} has deletionPolicy: Orphan")
    forced = _reason(_spec(owner, "force") is True, f"{owner.id} has force: true")
    return Handling(
        exempt or unpruned,
        exempt or _suspension(owner) or (unpruned if policy == "MirrorPrune" else by_policy),
        f"annotates it with {_FLUX}/prune: disabled",
        forced=forced or _mark(resource, f"{_FLUX}/force", "enabled"),
        is_updated=not _mark(resource, f"{_FLUX}/ssa", "IfNotPresent"),
    )


def _by_operator(resource: Resource, owner: Resource) -> Handling:
    exempt = _mark(resource, f"{_OPERATOR}/prune", "disabled")
    is_paused = owner.annotations.get(f"{_OPERATOR}/reconcile", "").lower() == "disabled"
    return Handling(
        exempt,
        exempt or _reason(is_paused, f"{owner.id} is not reconciled"),
        f"annotates it with {_OPERATOR}/prune: disabled",
        forced=_mark(resource, f"{_OPERATOR}/force", "enabled"),
    )


def _by_release(resource: Resource, owner: Resource) -> Handling:
    """`upgrade.force` sends an object whole, which gets past no immutable field."""
    if _HELM_HOOK in resource.annotations:
        events = words_in(resource, _HELM_HOOK)
        policies = words_in(resource, _HELM_HOOK_POLICY) or {"before-hook-creation"}
        kept = _reason("hook-succeeded" not in policies, "Helm leaves hooks behind")
        runs = not events.isdisjoint({"pre-upgrade", "post-upgrade", "test", "test-success"})
        return Handling(
            kept,
            kept,
            "takes hook-succeeded from its delete policy",
            remade=_reason(policies != {"hook-failed"}, "it is a hook"),
            is_updated=runs and _spec(owner, "upgrade", "disableHooks") is not True,
        )
    # Helm marks all that comes from a template.
    if resource.id.kind == _CRD and "meta.helm.sh/release-name" not in resource.annotations:
        kept = "Helm never deletes what is in crds/"
        return Handling(kept, kept, is_updated=_spec(owner, "upgrade", "crds") == "CreateReplace")
    kept = _kept_by_helm(resource)
    uninstalls = f"{owner.id} uninstalls its release when an upgrade fails"
    return Handling(
        kept,
        kept or _suspension(owner),
        f"annotates it with {_HELM_POLICY}: keep",
        forced=_reason(uninstalls_on_failure(owner) and not kept, uninstalls),
    )


def _by_application(resource: Resource, owner: Resource) -> Handling:
    options = sync_options_of(owner)

    def option(name: str) -> str:
        """An object's own option wins over its Application's."""
        for holder, given in (("it", own_sync_options(resource)), (owner.id, options)):
            if values := [each for each in given if each.startswith(f"{name}=")]:
                return _reason(f"{name}=false" in values, f"{holder} has {name}=false")
        return ""

    automated = _spec(owner, "syncPolicy", "automated")
    prunes = node_at(automated, ("prune",)) is True and automated.get("enabled") is not False
    untracked = _reason(resource.id.kind == _CRD, "Argo CD does not delete CRDs")
    forced = _forced_by_argo(resource, options)
    # These go through `kubectl auth reconcile`, unless they are replaced.
    is_rbac = (
        resource.id.group == "rbac.authorization.k8s.io" and argo_way(resource, options) is not None
    )
    return Handling(
        untracked
        or option("Prune")
        or _reason(_is_argo_hook(resource), "Argo CD does not prune hooks")
        or _reason(not prunes, f"{owner.id} does not prune by itself"),
        untracked
        or _reason(not _has_finalizer(owner), f"{owner.id} has no resources finalizer")
        or option("Delete")
        or _kept_by_helm(resource),
        "gives it the sync options Prune=false,Delete=false",
        forced=forced or _reason(is_rbac, "Argo CD does so for RBAC"),
        remade=_remade_by_argo(resource, options),
        left_alone=_ignored_fields(resource, owner),
    )


def _by_application_set(resource: Resource, owner: Resource) -> Handling:
    """`preserveResourcesOnDeletion` has already decided the finalizer of each Application."""
    policy = _spec(owner, "syncPolicy", "applicationsSync")
    never_deletes = policy in ("create-only", "create-update")
    kept = _reason(never_deletes, f"{owner.id} has applicationsSync: {policy}")
    # Without a finalizer, the set is gone before it can release its Applications.
    return Handling(
        kept,
        _reason(_has_finalizer(owner), kept),
        f"sets preserveResourcesOnDeletion in {owner.id} and leaves its template no finalizer",
        is_updated=policy not in ("create-only", "create-delete"),
    )


_BY_KIND: dict[str, Callable[[Resource, Resource], Handling]] = {
    "Kustomization": _by_kustomization,
    "HelmRelease": _by_release,
    "ResourceSet": _by_operator,
    "FluxInstance": _by_operator,
    "Application": _by_application,
    "ApplicationSet": _by_application_set,
}


def _ignored_fields(resource: Resource, owner: Resource) -> list[list[str]]:
    """Of jq's expressions, only plain paths are read."""
    if "RespectIgnoreDifferences=true" not in sync_options_of(owner):
        return []
    paths: list[list[str]] = []
    for _, rule in items_at(owner.body, "spec", "ignoreDifferences"):
        given = {key: text_at(rule, key) for key in ("group", "kind", "name", "namespace")}
        patterns = given | {key: given[key] or "*" for key in ("name", "namespace")}
        if all(fnmatchcase(getattr(resource.id, key), each) for key, each in patterns.items()):
            paths += map(read_pointer, _texts(rule.get("jsonPointers")))
            paths += (each.split(".")[1:] for each in _texts(rule.get("jqPathExpressions")))
    return [path for path in paths if path]


def _forced_by_argo(resource: Resource, sync_options: set[str]) -> str:
    """`Force` counts only on the object, and kubectl refuses it with a server-side apply."""
    way = argo_way(resource, sync_options)
    is_forced = "Force=true" in own_sync_options(resource) and way != "server-side"
    is_replaceable = way is not None or resource.id.kind not in (_CRD, "Namespace")
    return _reason(is_forced and is_replaceable, "it has Force=true")


def _remade_by_argo(resource: Resource, sync_options: set[str]) -> str:
    policies = words_in(resource, f"{_ARGO_HOOK}-delete-policy")
    policies |= words_in(resource, _HELM_HOOK_POLICY)
    if _is_argo_hook(resource) and (not policies or policies - {"HookFailed", "hook-failed"}):
        return "it is a hook"
    is_replaced = argo_way(resource, sync_options) is None
    is_forced = bool(_forced_by_argo(resource, sync_options))
    return _reason(is_replaced and is_forced, "it has Force=true with Replace=true")


def _is_argo_hook(resource: Resource) -> bool:
    helms = words_in(resource, _HELM_HOOK) - {"crd-install"}
    return _ARGO_HOOK in resource.annotations or bool(helms)


def _has_finalizer(owner: Resource) -> bool:
    names = _texts(node_at(owner.body, ("metadata", "finalizers")))
    return any(name.partition("/")[0] == _ARGO_FINALIZER for name in names)


def _kept_by_helm(resource: Resource) -> str:
    is_kept = resource.annotations.get(_HELM_POLICY, "").strip().lower() == "keep"
    return _reason(is_kept, f"it has {_HELM_POLICY}: keep")


def _suspension(owner: Resource) -> str:
    return _reason(_spec(owner, "suspend") is True, f"{owner.id} is suspended")


def _mark(resource: Resource, key: str, value: str) -> str:
    """Flux takes a label as it does an annotation, in any letter case."""
    marks = (resource.labels.get(key, ""), resource.annotations.get(key, ""))
    return _reason(value.lower() in map(str.lower, marks), f"it has {key}: {value}")


def _texts(node: Any) -> list[str]:
    return [text_of(each) for each in node] if type(node) is list else []


def _spec(owner: Resource, *path: str) -> Any:
    return to_plain(node_at(owner.body, ("spec", *path)))


def _reason(holds: bool, text: str) -> str:
    return text if holds else ""
