"""The faults that patches tend to leave, and for which Kubernetes refuses an object."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pykustomize.base.trees import KeyPath, items_at, mapping_at, mappings_in
from pykustomize.commands.check.quantities import exceeds
from pykustomize.commands.check.trees import containers_of, placed_items, pod_specs_in
from pykustomize.kube.fields import Tree, texts_in
from pykustomize.kube.resource import ResourceId
from pykustomize.yaml import is_null, text_at, to_plain

_TEMPLATED = ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job")
_POD_PATHS: dict[str, KeyPath] = {
    **dict.fromkeys(_TEMPLATED, ("spec", "template", "spec")),
    "CronJob": ("spec", "jobTemplate", "spec", "template", "spec"),
    "Pod": ("spec",),
}
_HANDLERS = ("exec", "httpGet", "tcpSocket", "grpc", "sleep")
_WITH_HANDLERS = (
    *((probe,) for probe in ("livenessProbe", "readinessProbe", "startupProbe")),
    *(("lifecycle", hook) for hook in ("postStart", "preStop")),
)
_LISTS_OF_A_POD = ("containers", "initContainers", "volumes", "tolerations", "imagePullSecrets")
_LISTS_OF_A_CONTAINER = ("env", "envFrom", "ports", "volumeMounts")
_NOT_SOURCES = ("capacity", "claimRef", "nodeAffinity")
_REMOVE_ONE = "set the one that you do not want to null in the patch"


class Fault(NamedTuple):
    """`message` has names and no indexes, so it stays the same when later patches move items."""

    path: KeyPath
    message: str
    advice: str
    other_path: KeyPath = ()
    """The field that it conflicts with, which a patch may have changed instead."""


def faults_in(body: Tree) -> Iterator[Fault]:
    id_, spec = ResourceId.of(body), mapping_at(body, "spec")
    for path, pod in pod_specs_in(body):
        yield from _two_sources_in(pod, path)
    if (id_.group, id_.kind) == ("networking.k8s.io", "Ingress"):
        yield from _ingress(spec)
    # A custom resource may be a part that its controller completes.
    if "." in id_.group:
        return
    if id_.kind in _POD_PATHS:
        yield from _workload(body, id_.kind)
    elif id_.kind == "Service":
        yield from _service(spec)
    elif id_.kind == "PodDisruptionBudget":
        yield from _only_one(spec, ("minAvailable", "maxUnavailable"), ("spec",), "it")
    elif id_.kind == "PersistentVolume":
        sources = [key for key in _mapping_keys(spec) if key not in _NOT_SOURCES]
        yield from _only_one(spec, sources, ("spec",), "it")


def _only_one(mapping: Tree, keys: Iterable[str], path: KeyPath, what: str) -> Iterator[Fault]:
    given = sorted(key for key in keys if not is_null(mapping.get(key)) and mapping[key] != "")
    if len(given) > 1:
        yield Fault(path, f"{what} has both {given[0]} and {given[1]}", _REMOVE_ONE)


def _mapping_keys(mapping: Tree) -> list[str]:
    """Return the keys whose values are mappings."""
    return [key for key, value in mapping.items() if type(value) is dict]


def _two_sources_in(pod: Tree, pod_path: KeyPath) -> Iterator[Fault]:
    for number, volume in items_at(pod, "volumes"):
        what = f"the volume {text_at(volume, 'name')}"
        yield from _only_one(volume, _mapping_keys(volume), (*pod_path, "volumes", number), what)
    for path, container in containers_of(pod, pod_path):
        name = text_at(container, "name")
        for number, variable in items_at(container, "env"):
            what, at = f"the variable {text_at(variable, 'name')} of {name}", (*path, "env", number)
            yield from _only_one(variable, ("value", "valueFrom"), at, what)
            source = mapping_at(variable, "valueFrom")
            yield from _only_one(source, source, (*at, "valueFrom"), what)
        for at, source in placed_items(container, path, "envFrom"):
            yield from _only_one(source, _mapping_keys(source), at, f"an envFrom item of {name}")
        for keys in _WITH_HANDLERS:
            what = f"the {keys[-1]} of {name}"
            yield from _only_one(mapping_at(container, *keys), _HANDLERS, (*path, *keys), what)


def _workload(body: Tree, kind: str) -> Iterator[Fault]:
    pod_path, spec = _POD_PATHS[kind], mapping_at(body, "spec")
    pod = mapping_at(body, *pod_path)
    for path, _ in pod_specs_in(body):
        if path != pod_path:
            right = ".".join(map(str, pod_path))
            yield Fault(path, f"it has containers outside {right}", f"put them under {right}")
    if not items_at(pod, "containers"):
        yield Fault((*pod_path, "containers"), "it has no containers", "leave it one")
    yield from _containers(body, pod, pod_path)
    yield from _wrong_types(pod, pod_path)
    yield from _repeated_names(pod, pod_path)
    for key, whole in (("strategy", "Recreate"), ("updateStrategy", "OnDelete")):
        has_both = text_at(spec, key, "type") == whole and mapping_at(spec, key, "rollingUpdate")
        if has_both and kind != "DaemonSet":
            message = f"its {key} is {whole}, but keeps rollingUpdate"
            yield Fault(("spec", key), message, "add `rollingUpdate: null` to the patch")
    labels = texts_in(mapping_at(spec, "template", "metadata", "labels"))
    for key, text in texts_in(mapping_at(spec, "selector", "matchLabels")).items():
        if labels.get(key) != text:
            message = f"its selector and its pods disagree about the label {key}"
            label: KeyPath = ("spec", "template", "metadata", "labels", key)
            yield Fault(label, message, "change both", ("spec", "selector", "matchLabels", key))


def _containers(body: Tree, pod: Tree, pod_path: KeyPath) -> Iterator[Fault]:
    claims = items_at(body.get("spec"), "volumeClaimTemplates")
    volumes = {text_at(claim, "metadata", "name") for _, claim in claims}
    volumes.update(text_at(volume, "name") for _, volume in items_at(pod, "volumes"))
    containers = containers_of(pod, pod_path)
    for path, container in containers:
        name = text_at(container, "name")
        if not name:
            yield Fault(path, "a container has no name", "give it one")
        yield from _requests_over_limits(container, path)
        # A mesh's injector completes a container that is named for its sidecar.
        if not text_at(container, "image") and name not in ("istio-proxy", "linkerd-proxy"):
            others = [text_at(each, "name") for _, each in containers if text_at(each, "image")]
            advice = "give it an image, or correct its name"
            advice += f" to one of: {', '.join(others)}" if others else ""
            yield Fault(path, f"the container {name} has no image", advice)
        for number, mount in items_at(container, "volumeMounts"):
            if (volume := text_at(mount, "name")) not in volumes:
                message = f"{name} mounts the volume {volume}, which the pod does not have"
                advice = "add the volume, or delete the mount"
                yield Fault(
                    (*path, "volumeMounts", number), message, advice, (*pod_path, "volumes")
                )


def _requests_over_limits(container: Tree, path: KeyPath) -> Iterator[Fault]:
    for key, limit in texts_in(mapping_at(container, "resources", "limits")).items():
        if exceeds(text_at(container, "resources", "requests", key), limit):
            message = f"{text_at(container, 'name')} requests more {key} than its limit"
            at = (*path, "resources")
            yield Fault((*at, "requests", key), message, "change both", (*at, "limits", key))


def _wrong_types(pod: Tree, pod_path: KeyPath) -> Iterator[Fault]:
    yield from _misshapen_lists(pod, _LISTS_OF_A_POD, pod_path, "the pod")
    for path, container in containers_of(pod, pod_path):
        name = text_at(container, "name")
        yield from _misshapen_lists(container, _LISTS_OF_A_CONTAINER, path, name)
        for number, variable in items_at(container, "env"):
            if isinstance(to_plain(variable.get("value")), int | float):
                message = f"the variable {text_at(variable, 'name')} of {name} is not text"
                yield Fault((*path, "env", number, "value"), message, "put its value in quotes")


def _misshapen_lists(owner: Tree, keys: Iterable[str], path: KeyPath, what: str) -> Iterator[Fault]:
    for key in keys:
        items = owner.get(key)
        if type(items) is dict or (type(items) is list and list in map(type, items)):
            advice = f"give a path that ends in /{key} a list, and one that ends in /- one item"
            yield Fault((*path, key), f"`{key}` of {what} is not a list of mappings", advice)


def _repeated_names(pod: Tree, pod_path: KeyPath) -> Iterator[Fault]:
    containers = containers_of(pod, pod_path)
    groups = [("containers", containers), ("volumes", placed_items(pod, pod_path, "volumes"))]
    groups += (("ports", placed_items(container, path, "ports")) for path, container in containers)
    for what, items in groups:
        paths: dict[str, KeyPath] = {}
        for path, item in items:
            if (name := text_at(item, "name")) and paths.setdefault(name, path) != path:
                advice = "change the one that is there, or give this another name"
                yield Fault(path, f"two {what} are named {name}", advice)


def _ingress(spec: Tree) -> Iterator[Fault]:
    for path, mapping in mappings_in(spec, ("spec",)):
        if path[-2:] == ("service", "port"):
            yield from _only_one(mapping, ("name", "number"), path, "a backend's port")
        elif path[-1] in ("backend", "defaultBackend"):
            yield from _only_one(mapping, ("service", "resource"), path, "a backend")


def _service(spec: Tree) -> Iterator[Fault]:
    ports, kind = items_at(spec, "ports"), text_at(spec, "type") or "ClusterIP"
    names = [text_at(port, "name") for _, port in ports]
    for (number, port), name in zip(ports, names, strict=True):
        path, what = ("spec", "ports", number), f"the port {text_at(port, 'port')}"
        if len(ports) > 1 and (not name or names.index(name) < number):
            message = f"{what} is one of several, but has no name of its own"
            advice = "ports merge by number: delete the old one with `$patch: delete`, or name each"
            yield Fault(path, message, advice)
        if kind == "ClusterIP" and text_at(port, "nodePort") not in ("", "0"):
            message = f"{what} has a nodePort, but the type is ClusterIP"
            yield Fault(path, message, "add `nodePort: null` to the patch, or change the type")
    if kind in ("NodePort", "LoadBalancer") and text_at(spec, "clusterIP") == "None":
        message = f"it is headless, but its type is {kind}"
        yield Fault(("spec", "type"), message, "add `clusterIP: null` to the patch")
