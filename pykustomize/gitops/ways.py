"""How an object is sent to the API server, which decides some of what the server refuses."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pykustomize.base.trees import node_at
from pykustomize.kube.resource import Resource
from pykustomize.yaml import text_at, text_of, to_plain

if TYPE_CHECKING:
    from pykustomize.cluster.faults import Apply

SYNC_OPTIONS = "argocd.argoproj.io/sync-options"


def way_of_applying(resource: Resource, owner: Resource | None) -> Apply | None:
    """Return None where the object is simply created. With no owner, kubectl applies it."""
    if owner is None:
        return argo_way(resource, ())
    if owner.id.kind == "Application":
        return argo_way(resource, sync_options_of(owner))
    upgrades = text_at(owner.body, "spec", "upgrade", "serverSideApply")
    installs = to_plain(node_at(owner.body, ("spec", "install", "serverSideApply")))
    is_opted_out = upgrades == "disabled" or (installs is False and upgrades != "enabled")
    return None if is_opted_out or owner.id.kind == "ApplicationSet" else "server-side"


def argo_way(resource: Resource, sync_options: Iterable[str]) -> Apply | None:
    own = own_sync_options(resource)
    options = own.union(sync_options)
    if "Replace=true" in options:
        return None
    is_server_side = "ServerSideApply=true" in options and "ServerSideApply=false" not in own
    return "server-side" if is_server_side else "client-side"


def own_sync_options(resource: Resource) -> set[str]:
    return words_in(resource, SYNC_OPTIONS)


def words_in(resource: Resource, annotation: str) -> set[str]:
    """Return what an annotation lists between commas."""
    return {word.strip() for word in resource.annotations.get(annotation, "").split(",")} - {""}


def sync_options_of(application: Resource) -> set[str]:
    options = node_at(application.body, ("spec", "syncPolicy", "syncOptions"))
    return set(map(text_of, options if type(options) is list else ()))
