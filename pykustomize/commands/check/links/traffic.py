"""The way of a request: from an Ingress or a route to a Service, and on to its pods."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pykustomize.base.trees import KeyPath, items_at, mapping_at, mappings_in, node_at
from pykustomize.base.wording import few_of, nearest
from pykustomize.cluster.faults import is_filled_later
from pykustomize.commands.check.links import BrokenEnd
from pykustomize.commands.check.trees import containers_of, pod_specs_in
from pykustomize.kube.fields import Tree, texts_in
from pykustomize.kube.resource import Resource
from pykustomize.yaml import text_at

_GATEWAY_API = "gateway.networking.k8s.io"
# Labels that a controller, or a pod that wins an election, adds to running pods.
_ADDED_LATER = re.compile(
    "pod-name|pod-index|-hash|job-name|role|leader|master|primary|active|standby|ready|state|status"
    "|sealed|serving|^(io|security|service).istio"
)
# Ports of the containers that a service mesh adds.
_INJECTED_PORTS = re.compile("envoy|istio|linkerd|dapr")


class _Pods(NamedTuple):
    workload: Resource
    labels: dict[str, str]
    ports: list[Tree]


class _Backend(NamedTuple):
    path: KeyPath
    """Of the port."""
    service: str
    namespace: str
    key: str
    """The field of a Service's port that it is to equal."""


class Traffic:
    """Takes the objects of one cluster."""

    def __init__(self, resources: list[Resource]) -> None:
        self._resources = resources
        self._services: dict[str, list[Resource]] = defaultdict(list)
        for each in resources:
            if (each.id.group, each.id.kind) == ("", "Service"):
                self._services[each.id.name].append(each)

    def broken_ends(self) -> Iterator[BrokenEnd]:
        if not self._services:
            return
        pods_in: dict[str, list[_Pods]] = defaultdict(list)
        for resource in self._resources:
            pods_in[resource.id.namespace] += _pods_of(resource)
            for backend in _backends_of(resource):
                yield from self._missing_port(resource, backend)
        selected, idle = set[Resource](), []
        for service in (each for twins in self._services.values() for each in twins):
            if selector := _selector_of(service):
                # What has no namespace may be applied into any.
                namespaces = ("", service.id.namespace) if service.id.namespace else list(pods_in)
                beside = [pods for namespace in namespaces for pods in pods_in[namespace]]
                if found := [each for each in beside if not _unmet(selector, each)]:
                    selected.update(each.workload for each in found)
                    yield from _missing_target_ports(service, found)
                else:
                    idle.append((service, beside))
        for service, beside in idle:
            yield from _near_miss(service, beside, selected)

    def _missing_port(self, resource: Resource, backend: _Backend) -> Iterator[BrokenEnd]:
        namespace = backend.namespace or resource.id.namespace
        namesakes = self._services.get(backend.service, ())
        specs = [mapping_at(s.body, "spec") for s in namesakes if s.id.namespace == namespace]
        ports = [
            text_at(port, backend.key) for spec in specs for _, port in items_at(spec, "ports")
        ]
        wanted = text_at(node_at(resource.body, backend.path[:-1]), str(backend.path[-1]))
        is_external = any(text_at(spec, "type") == "ExternalName" for spec in specs)
        if ports and not is_external and _is_missing(wanted, ports):
            message = f"it names the port {wanted} of Service {backend.service}, which lacks it"
            advice = _choice(ports, "name the Service's port")
            yield BrokenEnd(resource, backend.path, message, advice)


def _is_missing(wanted: str, present: list[str]) -> bool:
    return wanted not in ("", "0", *present) and not any(map(is_filled_later, (wanted, *present)))


def _choice(ports: list[str], otherwise: str) -> str:
    names = list(dict.fromkeys(filter(None, ports)))
    return f"use {'one of ' if len(names) > 1 else ''}{few_of(names, 6)}" if names else otherwise


def _backends_of(resource: Resource) -> Iterator[_Backend]:
    group, kind, spec = resource.id.group, resource.id.kind, mapping_at(resource.body, "spec")
    if (group, kind) == ("networking.k8s.io", "Ingress"):
        for path, service in mappings_in(spec, ("spec",)):
            # With this name, the AWS load balancer takes the backend from an annotation.
            if path[-1] == "service" and text_at(service, "port", "name") != "use-annotation":
                yield _Backend((*path, "port", "number"), text_at(service, "name"), "", "port")
                yield _Backend((*path, "port", "name"), text_at(service, "name"), "", "name")
    elif group == _GATEWAY_API and kind.endswith("Route"):
        for path, ref in mappings_in(spec, ("spec",)):
            is_service = not text_at(ref, "group") and text_at(ref, "kind") in ("", "Service")
            if is_service and (path[-1] == "backendRef" or path[-2:-1] == ("backendRefs",)):
                name, namespace = text_at(ref, "name"), text_at(ref, "namespace")
                yield _Backend((*path, "port"), name, namespace, "port")
    elif (group, kind) == ("route.openshift.io", "Route"):
        # A number there is a port of the pods, which need not declare it.
        is_number = text_at(spec, "port", "targetPort").isdecimal()
        if not is_number:
            yield _Backend(("spec", "port", "targetPort"), text_at(spec, "to", "name"), "", "name")


def _pods_of(resource: Resource) -> Iterator[_Pods]:
    if "spec" not in resource.body:
        return
    for path, spec in pod_specs_in(resource.body):
        if path[-1:] == ("spec",) and (not resource.id.group or path[-2:-1] == ("template",)):
            labels = texts_in(node_at(resource.body, (*path[:-1], "metadata", "labels")))
            containers = containers_of(spec, path)
            ports = [port for _, each in containers for _, port in items_at(each, "ports")]
            yield _Pods(resource, labels, ports)


def _selector_of(service: Resource) -> dict[str, str]:
    spec = mapping_at(service.body, "spec")
    selector = texts_in(spec.get("selector"))
    is_unsure = any(map(is_filled_later, (*selector, *selector.values())))
    return {} if is_unsure or text_at(spec, "type") == "ExternalName" else selector


def _unmet(selector: dict[str, str], pods: _Pods) -> list[str]:
    labels = pods.labels
    return [
        k for k in selector if labels.get(k) != selector[k] and not is_filled_later(labels.get(k))
    ]


def _missing_target_ports(service: Resource, selected: list[_Pods]) -> Iterator[BrokenEnd]:
    # The operator of a custom kind may add ports.
    if any("." in each.workload.id.group for each in selected):
        return
    names = [text_at(port, "name") for each in selected for port in each.ports]
    for index, port in items_at(service.body, "spec", "ports"):
        wanted = text_at(port, "targetPort")
        must_be_declared = not (wanted.isdecimal() or _INJECTED_PORTS.search(wanted))
        if must_be_declared and _is_missing(wanted, names):
            workload = selected[0].workload.id
            message = f"its targetPort {wanted} is no port of {workload.kind} {workload.name}"
            path = ("spec", "ports", index, "targetPort")
            yield BrokenEnd(service, path, message, _choice(names, "name the container's port"))


def _near_miss(
    service: Resource, beside: list[_Pods], selected: set[Resource]
) -> Iterator[BrokenEnd]:
    """Pods may come from elsewhere, so only a workload that is surely meant makes a finding."""
    selector = _selector_of(service)
    for pods in sorted(beside, key=lambda each: each.workload.id.name != service.id.name):
        unmet, workload = _unmet(selector, pods), pods.workload
        if "." in workload.id.group or any(map(_ADDED_LATER.search, unmet)):
            continue
        if _is_meant(service, pods, unmet, is_taken=workload in selected):
            key = unmet[0]
            how = f"has another {key}" if key in pods.labels else f"lacks the label {key}"
            message = (
                f"it selects no pods: the template of {workload.id.kind} {workload.id.name} {how}"
            )
            advice = "make the selector agree with the labels of the pods"
            yield BrokenEnd(service, ("spec", "selector", key), message, advice)
            return


def _is_meant(service: Resource, pods: _Pods, unmet: list[str], is_taken: bool) -> bool:
    """`is_taken` says that another Service selects these pods."""
    selector, (key, *others) = _selector_of(service), unmet
    shares_a_label = len(unmet) < len(selector)
    if pods.workload.id.name == service.id.name:
        return shares_a_label or not others
    if others:
        return False
    if key in pods.labels:
        is_misspelt = _is_slip(selector[key], pods.labels[key])
    else:
        is_misspelt = any(_is_slip(key, k) for k, v in pods.labels.items() if v == selector[key])
    if is_misspelt:
        return shares_a_label or not is_taken
    return shares_a_label and not is_taken and _serves(pods, service)


def _is_slip(text: str, meant: str) -> bool:
    """Names such as `v1` and `v12`, or `zone-a` and `zone-b`, are meant to differ."""
    first, second = (re.sub(r"\d|\b\w\b", "", each) for each in (text, meant))
    is_close = abs(len(text) - len(meant)) <= 1 and nearest(text, [meant], likeness=0.75)
    return first != second and bool(is_close)


def _serves(pods: _Pods, service: Resource) -> bool:
    offered = {text_at(port, key) for port in pods.ports for key in ("name", "containerPort")}
    ports = [port for _, port in items_at(service.body, "spec", "ports")]
    targets = {text_at(port, "targetPort") or text_at(port, "port") for port in ports}
    return bool(targets) and targets <= offered
