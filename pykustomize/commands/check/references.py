"""Finds the places where a resource names another object, in Kubernetes' kinds and in others."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pykustomize.base.trees import KeyPath, mappings_in
from pykustomize.kube.fields import Tree
from pykustomize.kube.resource import Resource, split_api_version
from pykustomize.yaml import text_at

# Keys that name a kind without spelling it, in lower case and without `Ref` or `Name`.
_KINDS_BY_KEY = {
    "backend": "Service",
    "certificate": "Secret",
    "claim": "PersistentVolumeClaim",
    "configmapkey": "ConfigMap",
    "credential": "Secret",
    "parent": "Gateway",
    "scaletarget": "Deployment",
    "secretkey": "Secret",
}
# What stands under these keys describes objects, or selects them before they are changed.
_NO_REFERENCES = {
    *("metadata", "labels", "matchLabels", "selector", "status", "patches", "postRenderers"),
    *("match", "exclude", "generate", "ignoreDifferences"),
}
# Under these keys of Argo CD's kinds, `name` is a cluster or a template's parameter, not an object.
_NO_OBJECTS_IN_ARGO = frozenset(("destination", "destinations", "elements"))
_ENDINGS_OF_TEXT_KEYS = (
    *("name", "ref", "existingclaim", "gateways", "serviceaccount"),
    *("secret", "secrets", "configmap", "configmaps", "config-map", "config_map"),
)
_KINDS_BY_ANNOTATION = {
    "cert-manager.io/cluster-issuer": "ClusterIssuer",
    "cert-manager.io/issuer": "Issuer",
    "cert-manager.io/inject-ca-from": "Certificate",
    "cert-manager.io/inject-ca-from-secret": "Secret",
}
_ACCOUNT_USER = "system:serviceaccount:"
_NAMESPACE_AND_NAME = re.compile(r"([a-z0-9-]+|\$[({]\w+[)}])/([a-z0-9.-]+)")
_FLAG = re.compile(r"--?([\w.-]+)=(?:[^/\s]+/)?([a-z0-9.-]+)")


class Reference(NamedTuple):
    """`path` leads to the name. What the reference leaves unsaid is empty."""

    path: KeyPath
    kind: str
    name: str
    namespace: str = ""
    namespace_path: KeyPath = ()
    group: str = ""
    host: str = ""
    """The DNS name, for a Service that is named in text."""


class References:
    """Tells references by their shape: a `kind` beside a `name`, or a key such as `secretRef`."""

    def __init__(self, kinds: Iterable[str]) -> None:
        self._kinds = {kind.lower(): kind for kind in (*sorted(kinds), "Secret")} | _KINDS_BY_KEY
        self._kinds_of_keys: dict[str, str] = {}

    def made_by(self, resource: Resource) -> Iterator[Reference]:
        for key, kind in _KINDS_BY_ANNOTATION.items():
            if text := resource.annotations.get(key):
                yield _in_text(("metadata", "annotations", key), kind, text)
        if resource.id.kind == "Secret":
            return
        is_crd = resource.id.kind == "CustomResourceDefinition"
        for path, mapping in mappings_in(resource.body):
            if path and _NO_REFERENCES.isdisjoint(path) and (not is_crd or "conversion" in path):
                yield from self._as_a_whole(path, mapping, resource)
                yield from self._in_fields(path, mapping)

    def _as_a_whole(self, path: KeyPath, mapping: Tree, owner: Resource) -> Iterator[Reference]:
        name, namespace = text_at(mapping, "name"), text_at(mapping, "namespace")
        key = next(step for step in reversed(path) if type(step) is str)
        if not name:
            if key == "destination" or owner.id.kind == "DestinationRule":
                yield Reference((*path, "host"), "Service", text_at(mapping, "host"))
            return
        if key in _NO_OBJECTS_IN_ARGO and owner.id.group == "argoproj.io":
            return
        kind = text_at(mapping, "kind") or self._kind_of(key) or _kind_by_fields(mapping)
        if key == "dependsOn":
            kind = kind or owner.id.kind
        elif key == "env" and (named := self._kind_of_text(name)):
            yield Reference((*path, "value"), named, text_at(mapping, "value"))
        elif key == "subjects" and kind == "User" and name.startswith(_ACCOUNT_USER):
            namespace, _, name = name.removeprefix(_ACCOUNT_USER).partition(":")
            yield Reference((*path, "name"), "ServiceAccount", name, namespace, (*path, "name"))
            return
        elif key == "subjects" and kind == "ServiceAccount":
            namespace = namespace or owner.id.namespace
        if kind or namespace:
            group = text_at(mapping, "group") or text_at(mapping, "apiGroup")
            group = group or split_api_version(text_at(mapping, "apiVersion"))[0]
            yield Reference((*path, "name"), kind, name, namespace, (*path, "namespace"), group)
        elif key.endswith(("Ref", "Refs")) and "." in owner.id.group:
            # With no kind, it is to one of the same operator's kinds.
            yield Reference((*path, "name"), "", name, group=owner.id.group)

    def _in_fields(self, path: KeyPath, mapping: Tree) -> Iterator[Reference]:
        for key, value in mapping.items():
            if isinstance(value, str) and (kind := self._kind_of_text(key)):
                has_one = key.endswith("Name") and f"{key[:-4]}Namespace" in mapping
                sibling = f"{key[:-4]}Namespace" if has_one else "namespace"
                if namespace := text_at(mapping, sibling):
                    yield Reference((*path, key), kind, value, namespace, (*path, sibling))
                else:
                    yield _in_text((*path, key), kind, value)
            elif type(value) is list:
                for number, item in enumerate(value):
                    if isinstance(item, str):
                        yield from self._in_item((*path, key, number), key, item)

    def _in_item(self, path: KeyPath, key: str, text: str) -> Iterator[Reference]:
        if key in ("args", "command") and (flag := _FLAG.fullmatch(text)):
            key, text = flag.groups()
        if kind := self._kind_of_text(key):
            yield _in_text(path, kind, text)

    def _kind_of_text(self, key: str) -> str:
        """`serviceName: db` is a reference. `service: db` may be anything, unlike `secret: db`."""
        if key.endswith(("_HOST", "_HOSTNAME", "Service")):
            return "Service"
        return self._kind_of(key) if key.lower().endswith(_ENDINGS_OF_TEXT_KEYS) else ""

    def _kind_of(self, key: str) -> str:
        if key not in self._kinds_of_keys:
            words = _words(key)
            endings = (self._kinds.get("".join(words[start:])) for start in range(len(words)))
            self._kinds_of_keys[key] = next(filter(None, endings), "")
        return self._kinds_of_keys[key]


def _kind_by_fields(mapping: Tree) -> str:
    """Tell the kind from what stands beside the name, as in `password: {name: login, key: a}`."""
    if "key" in mapping:
        return "Secret"
    if "port" in mapping and "namespace" in mapping:
        return "Service"
    return {"configMap": "ConfigMap", "secret": "Secret"}.get(text_at(mapping, "type"), "")


def _in_text(path: KeyPath, kind: str, text: str) -> Reference:
    """The text is NAME or NAMESPACE/NAME."""
    if both := _NAMESPACE_AND_NAME.fullmatch(text):
        return Reference(path, kind, both[2], both[1], path)
    return Reference(path, kind, text, "", path)


def _words(key: str) -> list[str]:
    """Make `tlsSecretRefs`, `TLS_SECRET_NAME` and `tls-secrets` into `tls` and `secret`."""
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", key)).lower()
    return re.sub(r"( name| ref| reference)?(?<!s)s?$", "", words).split()
