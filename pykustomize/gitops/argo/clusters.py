"""The clusters that Argo CD knows, each from a labelled Secret."""

from typing import NamedTuple

from pykustomize.gitops.argo.specs import Destination
from pykustomize.gitops.following import Following
from pykustomize.gitops.placeholders import data_of
from pykustomize.kube.resource import Resource
from pykustomize.sources.urls import display_url


class Cluster(NamedTuple):
    name: str
    server: str
    project: str
    labels: dict[str, str]
    annotations: dict[str, str]


IN_CLUSTER = Cluster("in-cluster", "https://kubernetes.default.svc", "", {}, {})
"""The one that Argo CD runs in. It needs no Secret."""


def known_clusters(following: Following) -> list[Cluster]:
    return following.lookups.summary_of("", "Secret", _clusters_in)


def _clusters_in(secrets: list[Resource]) -> list[Cluster]:
    by_name = {}
    for secret in secrets:
        if secret.labels.get("argocd.argoproj.io/secret-type") == "cluster":
            data = data_of(secret)
            name, server, project = (data.get(key, "") for key in ("name", "server", "project"))
            by_name[name] = Cluster(name, server, project, secret.labels, secret.annotations)
    return [by_name[name] for name in sorted(by_name)]


def cluster_of(destination: Destination, following: Following) -> str:
    """Return a destination's server or, if that is unknown, its name. Argo CD's own is empty."""
    server = destination.server
    if not server and destination.name:
        servers = {each.name: each.server for each in (IN_CLUSTER, *known_clusters(following))}
        server = servers.get(destination.name, destination.name)
    server = display_url(server).rstrip("/")
    return "" if server == IN_CLUSTER.server else server
