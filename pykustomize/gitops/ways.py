"""How an object is sent to the API server, which decides some of what the server refuses."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pykustomize.base.trees import node_at
from pykustomize.kube.resource import Resource
from pykustomize.yaml import text_of, to_plain

if TYPE_CHECKING:
    from pykustomize.cluster.faults import Apply

SYNC_OPTIONS = "argocd.argoproj.io/sync-options"


def way_of_applying(resource: Resource, owner: Resource | None) -> Apply | None:
    """Return None where the object is simply created. With no owner, kubectl applies it."""
    if owner is None:
        return argo_way(resource, ())
    if owner.id.kind == "Application":
        options = node_at(owner.body, ("spec", "syncPolicy", "syncOptions"))
        return argo_way(resource, map(text_of, options if type(options) is list else ()))
    is_opted_out = to_plain(node_at(owner.body, ("spec", "install", "serverSideApply"))) is False
    return None if is_opted_out or owner.id.kind == "ApplicationSet" else "server-side"


def argo_way(resource: Resource, sync_options: Iterable[str]) -> Apply | None:
    own = {word.strip() for word in resource.annotations.get(SYNC_OPTIONS, "").split(",")}
    options = own.union(sync_options)
    if "Replace=true" in options:
        return None
    is_server_side = "ServerSideApply=true" in options and "ServerSideApply=false" not in own
    return "server-side" if is_server_side else "client-side"
