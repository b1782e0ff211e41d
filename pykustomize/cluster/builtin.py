"""The kinds that each version of Kubernetes serves, and their schemas.

tools/make_kubernetes_schemas.py writes kubernetes.json. There a kind or a field has a history,
which maps a minor version to what holds from then on: `{"31": ..., "35": null}`.
"""

from __future__ import annotations

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from pykustomize.base.wording import nearest
from pykustomize.cluster.faults import Fault
from pykustomize.cluster.structure import ApiSchema
from pykustomize.errors import InputError

_VERSION = re.compile(r"\s*v?1\.(\d{1,4})(?!\d)", re.ASCII)
_WORKLOADS = "DaemonSet Deployment ReplicaSet StatefulSet ControllerRevision"
_ROLES = "ClusterRole ClusterRoleBinding Role RoleBinding"
_FLOWS = "FlowSchema PriorityLevelConfiguration"
# What went before the first version that has schemas, by the minor version that removed it.
_REMOVED_EARLIER = (
    (16, "apps/v1beta1", _WORKLOADS),
    (16, "apps/v1beta2", _WORKLOADS),
    (16, "extensions/v1beta1", f"{_WORKLOADS} NetworkPolicy PodSecurityPolicy"),
    (21, "batch/v2alpha1", "CronJob"),
    (22, "admissionregistration.k8s.io/v1beta1", "MutatingWebhookConfiguration"),
    (22, "admissionregistration.k8s.io/v1beta1", "ValidatingWebhookConfiguration"),
    (22, "apiextensions.k8s.io/v1beta1", "CustomResourceDefinition"),
    (22, "apiregistration.k8s.io/v1beta1", "APIService"),
    (22, "certificates.k8s.io/v1beta1", "CertificateSigningRequest"),
    (22, "coordination.k8s.io/v1beta1", "Lease"),
    (22, "extensions/v1beta1", "Ingress"),
    (22, "networking.k8s.io/v1beta1", "Ingress IngressClass"),
    (22, "rbac.authorization.k8s.io/v1beta1", _ROLES),
    (22, "scheduling.k8s.io/v1beta1", "PriorityClass"),
    (22, "storage.k8s.io/v1beta1", "CSIDriver CSINode StorageClass VolumeAttachment"),
    (23, "rbac.authorization.k8s.io/v1alpha1", _ROLES),
    (23, "scheduling.k8s.io/v1alpha1", "PriorityClass"),
    (25, "autoscaling/v2beta1", "HorizontalPodAutoscaler"),
    (25, "batch/v1beta1", "CronJob"),
    (25, "discovery.k8s.io/v1beta1", "EndpointSlice"),
    (25, "events.k8s.io/v1beta1", "Event"),
    (25, "node.k8s.io/v1beta1", "RuntimeClass"),
    (25, "policy/v1beta1", "PodDisruptionBudget PodSecurityPolicy"),
    (26, "autoscaling/v2beta2", "HorizontalPodAutoscaler"),
    (26, "flowcontrol.apiserver.k8s.io/v1beta1", _FLOWS),
    (27, "storage.k8s.io/v1beta1", "CSIStorageCapacity"),
    (29, "flowcontrol.apiserver.k8s.io/v1beta2", _FLOWS),
)
_WITHOUT_SUCCESSOR = {"PodSecurityPolicy": "use Pod Security admission's labels on the Namespace"}


@cache
def _data() -> dict[str, Any]:
    data: dict[str, Any] = json.loads(Path(__file__).with_name("kubernetes.json").read_bytes())
    return data


def _as_of(history: dict[str, Any], minor: int) -> Any:
    return next((now for since, now in reversed(history.items()) if int(since) <= minor), None)


def known_minors() -> list[int]:
    return list(_data()["versions"])


def minor_of(version: str | None) -> int:
    """Return 34 for `1.34` or `v1.34.2-eks`, and the newest that we know for None."""
    minors = known_minors()
    if version is None:
        return minors[-1]
    match = _VERSION.match(version)
    if match is None or int(match[1]) < minors[0]:
        raise InputError(
            f"objects cannot be judged for the Kubernetes version {version}: "
            f"give one from 1.{minors[0]} to 1.{minors[-1]}"
        )
    return int(match[1])


def group_of(api_version: str) -> str:
    return api_version.rpartition("/")[0]


@cache
def _groups() -> set[str]:
    return {group_of(name) for name in _data()["kinds"]}


def is_built_in(api_version: str) -> bool:
    """The group of a CRD must have a dot."""
    group = group_of(api_version)
    return "." not in group or group in _groups()


def is_namespaced(api_version: str, kind: str) -> bool:
    return f"{group_of(api_version)} {kind}" in _data()["namespaced"]


@cache
def stable_apis(version: str) -> list[str]:
    """Return each API-VERSION and API-VERSION/KIND that any cluster of about a version serves."""
    match = _VERSION.match(version)
    minor = max(int(match[1]), known_minors()[0]) if match else known_minors()[-1]
    served = (name.split() for name, history in _data()["kinds"].items() if _as_of(history, minor))
    stable = [(api, kind) for api, kind in served if not re.search(r"/v\d+(alpha|beta)", api)]
    return sorted({name for api, kind in stable for name in (api, f"{api}/{kind}")})


class ApiSchemas:
    """The schemas of one version. Each is put together when it is first asked for."""

    def __init__(self, minor: int) -> None:
        self.minor = minor
        self._types: dict[str, ApiSchema] = {}

    def of_kind(self, api_version: str, kind: str) -> ApiSchema | None:
        name = _as_of(_data()["kinds"].get(f"{api_version} {kind}", {}), self.minor)
        return self.of_type(name) if name else None

    def of_type(self, name: str) -> ApiSchema:
        """`name` is such as `apps.v1.Deployment`. Its `x-type` is then `apps.Deployment`."""
        if name not in self._types:
            group, _, title = name.split(".")
            fields: ApiSchema = {}
            x_type = title if group in ("core", "meta") else f"{group}.{title}"
            self._types[name] = {"type": "object", "x-type": x_type, "properties": fields}
            for key, history in _data()["types"][name].items():
                if (field := _as_of(history, self.minor)) is not None:
                    fields[key] = self._linked(field)
        return self._types[name]

    def _linked(self, field: ApiSchema) -> ApiSchema:
        if "$ref" in field:
            return self.of_type(field["$ref"])
        inner = ("items", "additionalProperties")
        return field | {key: self._linked(field[key]) for key in inner if key in field}

    def why_not_served(self, api_version: str, kind: str) -> Fault | None:
        """Return None for what may be a custom kind."""
        if not is_built_in(api_version):
            return None
        histories = _data()["kinds"]
        served = [name.split() for name in histories if _as_of(histories[name], self.minor)]
        versions = [version for version, each in served if each == kind]
        best = max(versions, key=lambda each: _preference(each, api_version), default=None)
        advice = f"use {best}" if best else _WITHOUT_SUCCESSOR.get(kind, "")
        history = histories.get(f"{api_version} {kind}") or _earlier_history(api_version, kind)
        if history and (since := int(min(history))) > self.minor:
            problem = f"{api_version} has {kind} only from Kubernetes 1.{since} on"
            return Fault(("apiVersion",), problem, advice)
        if history:
            problem = f"{api_version} of {kind} was removed in Kubernetes 1.{max(history)}"
            return Fault(("apiVersion",), problem, advice, is_removed_api=True)
        if best:
            return Fault(("apiVersion",), f"{api_version} does not have {kind}", advice)
        alike = nearest(kind, (each for _, each in served), likeness=0.8)
        if not alike and "." in group_of(api_version):
            return None
        advice = f"did you mean {alike[0]}?" if alike else "a custom kind needs its group"
        return Fault(("kind",), f"{kind} is not in {api_version}", advice, (("apiVersion",),))


def _earlier_history(api_version: str, kind: str) -> dict[str, None]:
    return {
        str(minor): None
        for minor, version, kinds in _REMOVED_EARLIER
        if version == api_version and kind in kinds.split()
    }


def _preference(candidate: str, written: str) -> tuple[bool, bool, bool, str]:
    is_same_group = group_of(candidate) == group_of(written)
    return is_same_group, "alpha" not in candidate, "beta" not in candidate, candidate


schemas_of_version = cache(ApiSchemas)
