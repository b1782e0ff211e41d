"""What Flux's and Argo CD's objects name: `dependsOn`, and an Application's project."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from graphlib import CycleError, TopologicalSorter

from pykustomize.base.trees import KeyPath, items_at
from pykustomize.base.wording import few_of, nearest
from pykustomize.cluster.faults import is_filled_later
from pykustomize.commands.check.links import BrokenEnd
from pykustomize.kube.resource import Resource
from pykustomize.yaml import text_at

_WAITING_KINDS = (
    ("kustomize.toolkit.fluxcd.io", "Kustomization"),
    ("helm.toolkit.fluxcd.io", "HelmRelease"),
)

MayExist = Callable[[str, str], bool]
"""Says whether an object of some kind and name may come from what was not built."""


def broken_dependencies(resources: list[Resource], may_exist: MayExist) -> Iterator[BrokenEnd]:
    for group, kind in _WAITING_KINDS:
        peers = {_label(each): each for each in _of_kind(resources, group, kind)}
        edges: dict[str, dict[str, KeyPath]] = {label: {} for label in peers}
        for label, resource in peers.items():
            for index, entry in items_at(resource.body, "spec", "dependsOn"):
                name = text_at(entry, "name")
                path: KeyPath = ("spec", "dependsOn", index, "name")
                wanted = f"{text_at(entry, 'namespace') or resource.id.namespace}/{name}"
                if wanted in peers:
                    edges[label][wanted] = path
                elif _is_surely_missing(wanted, peers) and not may_exist(kind, name):
                    message = f"it depends on {kind} {wanted}, which is not in the cluster"
                    yield BrokenEnd(resource, path, message, _advice(wanted, peers))
        for circle in _circles(edges):
            message = f"it waits for itself: {' needs '.join(circle)}"
            path = edges[circle[0]][circle[1]]
            yield BrokenEnd(peers[circle[0]], path, message, "remove one of these from dependsOn")


def missing_projects(resources: list[Resource], may_exist: MayExist) -> Iterator[BrokenEnd]:
    projects = [each.id.name for each in _of_kind(resources, "argoproj.io", "AppProject")]
    if not projects or any(map(is_filled_later, projects)):
        return
    for application in _of_kind(resources, "argoproj.io", "Application"):
        name = text_at(application.body, "spec", "project")
        is_missing = name not in ("", "default", *projects) and not is_filled_later(name)
        if is_missing and not may_exist("AppProject", name):
            advice = f"define it, or use {few_of(nearest(name, projects, 3))}"
            message = f"its project {name} is not in the cluster"
            yield BrokenEnd(application, ("spec", "project"), message, advice)


def _of_kind(resources: list[Resource], group: str, kind: str) -> list[Resource]:
    return [each for each in resources if (each.id.group, each.id.kind) == (group, kind)]


def _label(resource: Resource) -> str:
    return f"{resource.id.namespace}/{resource.id.name}"


def _is_surely_missing(wanted: str, peers: dict[str, Resource]) -> bool:
    """A namespace that is not stated may become any."""
    namespace, _, name = wanted.partition("/")
    namesakes = [each.id.namespace for each in peers.values() if each.id.name == name]
    may_be_one = bool(namesakes) and "" in (namespace, *namesakes)
    return bool(name) and not may_be_one and not any(map(is_filled_later, (wanted, *peers)))


def _advice(wanted: str, peers: dict[str, Resource]) -> str:
    namesakes = [label for label, each in peers.items() if wanted.endswith(f"/{each.id.name}")]
    alike = namesakes or nearest(wanted, peers, likeness=0.9)
    return f"did you mean {alike[0]}?" if alike else "deploy that, or remove it from dependsOn"


def _circles(edges: dict[str, dict[str, KeyPath]]) -> Iterator[list[str]]:
    """Yield circles that share no member. Each ends with its first."""
    while True:
        try:
            TopologicalSorter(edges).prepare()
        except CycleError as error:
            circle = error.args[1][::-1]
            yield circle
            edges = {label: needs for label, needs in edges.items() if label not in circle}
        else:
            return
