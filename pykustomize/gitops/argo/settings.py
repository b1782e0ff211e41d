"""How Argo CD is set up: its own ConfigMap, and the clusters that its labelled Secrets name."""

from typing import NamedTuple

from pykustomize.gitops.argo.specs import Destination
from pykustomize.gitops.following import Following
from pykustomize.gitops.placeholders import data_of
from pykustomize.kube.resource import Resource
from pykustomize.sources.urls import display_url

_USUAL_NAMESPACE = "argocd"


class ArgoSettings(NamedTuple):
    namespace: str
    """The one that Argo CD runs in."""
    data: dict[str, str] | None
    """That of `argocd-cm`, if it is at hand."""
    tracking_method: str
    tracking_label: str
    installation_id: str

    def build_options(self, version: str) -> list[str]:
        """Return the flags for kustomize, with those for one of its versions."""
        keys = "kustomize.buildOptions", f"kustomize.buildOptions.{version}"
        return [flag for key in keys for flag in (self.data or {}).get(key, "").split()]


def settings_for(owner: Resource, following: Following) -> ArgoSettings:
    """Without an `argocd-cm` at hand, Argo CD has its defaults and runs beside the Application."""
    own_namespace = owner.id.namespace or _USUAL_NAMESPACE
    by_namespace = following.lookups.summary_of(("", "ConfigMap"), _settings_by_namespace)
    found = {namespace or own_namespace: data for namespace, data in by_namespace.items()}
    namespace = next(iter(found)) if len(found) == 1 else own_namespace
    data = found.get(namespace, {})
    method = data.get("application.resourceTrackingMethod") or "annotation"
    label = data.get("application.instanceLabelKey") or "app.kubernetes.io/instance"
    return ArgoSettings(
        namespace=namespace,
        data=found.get(namespace),
        tracking_method=method,
        tracking_label=label if "label" in method else "",
        installation_id=data.get("installationID", ""),
    )


def _settings_by_namespace(config_maps: list[Resource]) -> dict[str, dict[str, str]]:
    return {each.id.namespace: data_of(each) for each in config_maps if each.id.name == "argocd-cm"}


class ArgoCluster(NamedTuple):
    name: str
    server: str
    project: str
    labels: dict[str, str]
    annotations: dict[str, str]


IN_CLUSTER = ArgoCluster("in-cluster", "https://kubernetes.default.svc", "", {}, {})
"""The one that Argo CD runs in. It needs no Secret."""


def known_clusters(following: Following) -> list[ArgoCluster]:
    return following.lookups.summary_of(("", "Secret"), _clusters_in)


def _clusters_in(secrets: list[Resource]) -> list[ArgoCluster]:
    by_name = {}
    for secret in secrets:
        if secret.labels.get("argocd.argoproj.io/secret-type") == "cluster":
            data = data_of(secret)
            name, server, project = (data.get(key, "") for key in ("name", "server", "project"))
            by_name[name] = ArgoCluster(name, server, project, secret.labels, secret.annotations)
    return [by_name[name] for name in sorted(by_name)]


def cluster_of(destination: Destination, following: Following) -> str:
    """Return a destination's server or, if that is unknown, its name. Argo CD's own is empty."""
    server = destination.server
    if not server and destination.name:
        servers = {each.name: each.server for each in (IN_CLUSTER, *known_clusters(following))}
        server = servers.get(destination.name, destination.name)
    server = display_url(server).rstrip("/")
    return "" if server == IN_CLUSTER.server else server
