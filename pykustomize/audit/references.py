"""Finds the places where a resource names another object together with its namespace."""

from __future__ import annotations

import binascii
import re
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

from pykustomize.kube.resource import Resource
from pykustomize.yaml import text_at

Path = tuple[str | int, ...]

_LABEL = "[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
_SERVICE_NAME = re.compile(rf"(?<![\w-])({_LABEL})\.({_LABEL})\.svc(?![\w-])", re.ASCII)
# Without `.svc`, only the host of a URL or of `host:port`, or a whole value, counts as a name.
_SHORT_NAME = re.compile(
    rf"(?:^|//|@|(?<![\w./-])(?=[\w.-]{{3,127}}:\d))({_LABEL})\.({_LABEL})(?=$|[:/])", re.ASCII
)
_BACKENDS = {
    "ValidatingWebhookConfiguration": ("webhooks", "clientConfig", "service"),
    "MutatingWebhookConfiguration": ("webhooks", "clientConfig", "service"),
    "APIService": ("spec", "service"),
    "CustomResourceDefinition": ("spec", "conversion", "webhook", "clientConfig", "service"),
}
_CA_ANNOTATIONS = {
    "cert-manager.io/inject-ca-from": "Certificate",
    "cert-manager.io/inject-ca-from-secret": "Secret",
}
_ACCOUNT_USER = "system:serviceaccount:"


class Reference(NamedTuple):
    path: Path
    kind: str
    name: str
    namespace: str
    host: str = ""


def references_in(resource: Resource, namespaces: Container[str]) -> Iterator[Reference]:
    """`namespaces` are those known to exist, which tells `web.prod` from `web.conf`."""
    kind, body = resource.id.kind, resource.body
    if kind in ("RoleBinding", "ClusterRoleBinding"):
        yield from _subjects(resource)
    if kind in _BACKENDS:
        for path, service in _below(body, _BACKENDS[kind], ()):
            name, namespace = text_at(service, "name"), text_at(service, "namespace")
            yield Reference((*path, "namespace"), "Service", name, namespace)
    for key, target_kind in _CA_ANNOTATIONS.items():
        namespace, _, name = resource.annotations.get(key, "").partition("/")
        yield Reference(("metadata", "annotations", key), target_kind, name, namespace)
    # The names in a CRD are examples in its descriptions.
    if kind != "CustomResourceDefinition":
        for path, text in _texts(body, ()):
            is_encoded = kind == "Secret" and path[0] == "data"
            yield from _service_names(path, _decoded(text) if is_encoded else text, namespaces)


def _subjects(binding: Resource) -> Iterator[Reference]:
    for path, subject in _below(binding.body, ("subjects",), ()):
        kind, name = text_at(subject, "kind"), text_at(subject, "name")
        if kind == "ServiceAccount":
            namespace = text_at(subject, "namespace") or binding.id.namespace
            yield Reference((*path, "namespace"), kind, name, namespace)
        elif kind == "User" and name.startswith(_ACCOUNT_USER):
            namespace, _, name = name.removeprefix(_ACCOUNT_USER).partition(":")
            yield Reference((*path, "name"), "ServiceAccount", name, namespace)


def _service_names(path: Path, text: str, namespaces: Container[str]) -> Iterator[Reference]:
    for line in text.splitlines():
        if "." in line and not line.lstrip().startswith("#"):
            for name, namespace in _SERVICE_NAME.findall(line):
                yield Reference(path, "Service", name, namespace, f"{name}.{namespace}.svc")
            for name, namespace in _SHORT_NAME.findall(line):
                if namespace in namespaces:
                    yield Reference(path, "Service", name, namespace, f"{name}.{namespace}")


def _below(node: Any, keys: tuple[str, ...], path: Path) -> Iterator[tuple[Path, Any]]:
    """Follow keys, through any lists on the way."""
    if type(node) is list:
        for number, item in enumerate(node):
            yield from _below(item, keys, (*path, number))
    elif not keys:
        yield path, node
    elif type(node) is dict and keys[0] in node:
        yield from _below(node[keys[0]], keys[1:], (*path, keys[0]))


def _texts(node: Any, path: Path) -> Iterator[tuple[Path, str]]:
    if isinstance(node, str):
        yield path, node
    elif type(node) is dict or type(node) is list:
        for step, child in node.items() if type(node) is dict else enumerate(node):
            yield from _texts(child, (*path, step))


def _decoded(text: str) -> str:
    try:
        return binascii.a2b_base64(text).decode(errors="replace")
    except ValueError:
        return ""
