"""`.Capabilities`: the cluster and the Helm that a chart is told it has."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any

from pykustomize.base.trees import items_at
from pykustomize.errors import InputError
from pykustomize.go.template import FunctionTable, Strings, Struct
from pykustomize.yaml import text_at, to_plain

DEFAULT_KUBE_VERSION = "v1.36.0"

# What Helm 4.2.0 prints for `{{ .Capabilities.APIVersions }}`, in its order, after "v1".
_VERSIONS_BY_GROUP = {
    "admissionregistration.k8s.io": "v1 v1alpha1 v1beta1",
    "internal.apiserver.k8s.io": "v1alpha1",
    "apps": "v1 v1beta1 v1beta2",
    "authentication.k8s.io": "v1 v1alpha1 v1beta1",
    "authorization.k8s.io": "v1 v1beta1",
    "autoscaling": "v1 v2",
    "batch": "v1 v1beta1",
    "certificates.k8s.io": "v1 v1beta1 v1alpha1",
    "coordination.k8s.io": "v1alpha2 v1beta1 v1",
    "discovery.k8s.io": "v1 v1beta1",
    "events.k8s.io": "v1 v1beta1",
    "extensions": "v1beta1",
    "flowcontrol.apiserver.k8s.io": "v1 v1beta1 v1beta2 v1beta3",
    "networking.k8s.io": "v1 v1beta1",
    "node.k8s.io": "v1 v1alpha1 v1beta1",
    "policy": "v1 v1beta1",
    "rbac.authorization.k8s.io": "v1 v1beta1 v1alpha1",
    "resource.k8s.io": "v1 v1beta2 v1beta1 v1alpha3",
    "scheduling.k8s.io": "v1alpha2 v1beta1 v1",
    "storage.k8s.io": "v1beta1 v1 v1alpha1",
    "storagemigration.k8s.io": "v1beta1",
    "apiextensions.k8s.io": "v1beta1 v1",
}


class KubeVersion(Struct):
    __slots__ = ("numbers", "version")
    go_type = "common.KubeVersion"
    string_needs_pointer = True
    methods = FunctionTable()

    def __init__(self, text: str) -> None:
        match = re.match(r"\s*v?((?:0|[1-9][0-9]{0,18})(?:\.[0-9]{1,19})+)", text)
        if match is None:
            raise InputError(f"the Kubernetes version {text!r} is not of the form 1.31 or v1.31.2")
        self.version = text if text.startswith("v") else f"v{text}"
        self.numbers = [str(int(number)) for number in match[1].split(".")]

    def fields(self) -> Mapping[str, Any]:
        return {"Version": self.version, "Major": self.numbers[0], "Minor": self.numbers[1]}

    def all_fields(self) -> Mapping[str, Any]:
        return {"Version": "", "normalizedVersion": self.without_suffix(), **self.fields()}

    @methods.define("String")
    def without_suffix(self) -> str:
        return "v" + ".".join(self.numbers)

    @methods.define("GitVersion")
    def git_version(self) -> str:
        return self.version


class ClusterApis(tuple[str, ...]):
    """The `api_versions` of a release in a cluster. They note what its charts ask about them."""

    def __init__(self, apis: Iterable[str]) -> None:
        self.asked: set[str] = set()
        self.were_listed = False
        self.are_all = False
        """An install sees only these. `helm template` adds a list of its own, with removed APIs."""

    def answer_like(self, others: Set[str]) -> bool:
        """Say whether other APIs would have given the charts the same answers."""
        changed = others ^ set(self)
        return not changed if self.were_listed else changed.isdisjoint(self.asked)


def apis_of_crds(bodies: Iterable[Any]) -> list[str]:
    """Return each GROUP/VERSION and GROUP/VERSION/KIND that the CRDs among some objects serve."""
    apis: list[str] = []
    for body in bodies:
        if text_at(body, "kind") == "CustomResourceDefinition":
            group, kind = text_at(body, "spec", "group"), text_at(body, "spec", "names", "kind")
            for _, version in items_at(body, "spec", "versions"):
                if to_plain(version.get("served")) is not False:
                    api = f"{group}/{text_at(version, 'name')}"
                    apis += api, f"{api}/{kind}"
    return apis


class _APIVersions(Strings):
    __slots__ = ("notes",)
    go_type = "common.VersionSet"
    methods = FunctionTable()

    notes: ClusterApis

    @methods.define("Has", "string")
    def has(self, version: str) -> bool:
        self.notes.asked.add(version)
        return list.__contains__(self, version)

    def __iter__(self) -> Iterator[Any]:
        self.notes.were_listed = True
        return super().__iter__()

    def __contains__(self, version: object) -> bool:
        return isinstance(version, str) and self.has(version)


class HelmVersion(Struct):
    __slots__ = ("_build",)
    go_type = "version.BuildInfo"

    def __init__(self, build: str = "") -> None:
        self._build = build

    def fields(self) -> Mapping[str, Any]:
        return {
            "Version": f"v4.2.0{self._build}",
            "GitCommit": "",
            "GitTreeState": "clean",
            "GoVersion": "go1.26.3",
            "KubeClientVersion": "v1.36",
        }

    def to_json(self) -> Any:
        keys = ("version", "git_commit", "git_tree_state", "go_version", "kube_client_version")
        pairs = zip(keys, self.fields().values(), strict=True)
        return {key: value for key, value in pairs if value}


class Capabilities(Struct):
    __slots__ = ("_fields", "api_versions", "kube_version")
    go_type = "*common.Capabilities"
    go_kind = "ptr"
    methods = FunctionTable()

    def __init__(self, kube_version: str, api_versions: Sequence[str]) -> None:
        self.kube_version = KubeVersion(kube_version or DEFAULT_KUBE_VERSION)
        self.api_versions = versions = _APIVersions()
        versions.notes = api_versions if isinstance(api_versions, ClusterApis) else ClusterApis(())
        if not versions.notes.are_all:
            versions.append("v1")
            for group, names in _VERSIONS_BY_GROUP.items():
                versions.extend(f"{group}/{name}" for name in names.split())
        versions.extend(name for entry in api_versions if entry for name in entry.split(","))
        self._fields = {
            "KubeVersion": self.kube_version,
            "APIVersions": versions,
            "HelmVersion": HelmVersion(),
        }

    def fields(self) -> Mapping[str, Any]:
        return self._fields

    @methods.define("Copy")
    def copy(self) -> Capabilities:
        return self
