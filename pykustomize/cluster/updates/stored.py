"""A built-in object as the server stores it, so that two spellings of one value are equal."""

from __future__ import annotations

import base64
from collections.abc import Callable, Iterator
from typing import Any

from pykustomize.base.trees import KeyPath, items_at, mapping_at, value_at
from pykustomize.cluster.quantities import read_quantity
from pykustomize.cluster.structure import ApiSchema, field_schema
from pykustomize.kube.fields import Tree
from pykustomize.yaml import copy_tree, text_at

_FILE_MODE = {"defaultMode": 0o644}
_RBD = {"pool": "rbd", "user": "admin", "keyring": "/etc/ceph/keyring"}
_SCALE_IO = {"storageMode": "ThinProvisioned", "fsType": "xfs"}
# By type. Only those that bear on a refusal or a restart are here.
_DEFAULTS: dict[str, Tree] = {
    "AzureDiskVolumeSource": {"cachingMode": "ReadWrite", "fsType": "ext4", "kind": "Shared"},
    "ConfigMapVolumeSource": _FILE_MODE,
    "Container": {
        "terminationMessagePath": "/dev/termination-log",
        "terminationMessagePolicy": "File",
    },
    "ContainerPort": {"protocol": "TCP"},
    "CSIDriverSpec": {
        "attachRequired": True,
        "podInfoOnMount": False,
        "fsGroupPolicy": "ReadWriteOnceWithFSType",
        "volumeLifecycleModes": ["Persistent"],
    },
    "DownwardAPIVolumeSource": _FILE_MODE,
    "ExactDeviceRequest": {"allocationMode": "ExactCount", "count": 1},
    "HTTPGetAction": {"path": "/", "scheme": "HTTP"},
    "ISCSIPersistentVolumeSource": {"iscsiInterface": "default"},
    "ISCSIVolumeSource": {"iscsiInterface": "default"},
    "JobSpec": {"completionMode": "NonIndexed"},
    "ObjectFieldSelector": {"apiVersion": "v1"},
    "PersistentVolumeClaimSpec": {"volumeMode": "Filesystem"},
    "PersistentVolumeSpec": {"volumeMode": "Filesystem"},
    "PodFailurePolicyOnPodConditionsPattern": {"status": "True"},
    "PodSpec": {
        "dnsPolicy": "ClusterFirst",
        "restartPolicy": "Always",
        "schedulerName": "default-scheduler",
        "securityContext": {},
        "terminationGracePeriodSeconds": 30,
    },
    "PriorityClass": {"preemptionPolicy": "PreemptLowerPriority"},
    "Probe": {
        "timeoutSeconds": 1,
        "periodSeconds": 10,
        "successThreshold": 1,
        "failureThreshold": 3,
    },
    "ProjectedVolumeSource": _FILE_MODE,
    "RBDPersistentVolumeSource": _RBD,
    "RBDVolumeSource": _RBD,
    "ResourceFieldSelector": {"divisor": 0},
    "RoleRef": {"apiGroup": "rbac.authorization.k8s.io"},
    "ScaleIOPersistentVolumeSource": _SCALE_IO,
    "ScaleIOVolumeSource": _SCALE_IO,
    "Secret": {"type": "Opaque"},
    "SecretVolumeSource": _FILE_MODE,
    "ServiceAccountTokenProjection": {"expirationSeconds": 3600},
    "ServiceSpec": {"type": "ClusterIP"},
    "StatefulSetSpec": {"podManagementPolicy": "OrderedReady", "revisionHistoryLimit": 10},
    "StorageClass": {"reclaimPolicy": "Delete", "volumeBindingMode": "Immediate"},
}
# Go stores `false`, `0` and `{}` apart from an absent field, except in these.
_ZERO_IS_ABSENT = {
    *("hostNetwork", "hostPID", "hostIPC", "hostPort", "stdin", "stdinOnce", "tty", "readOnly"),
    *("initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold"),
    *("failureThreshold", "partition", "value", "metadata", "resources", "spec"),
}


def stored(value: Any, schema: ApiSchema) -> Any:
    """Return a copy of a plain tree with the server's defaults, and quantities as numbers."""
    if type(value) is list:
        return [stored(item, schema.get("items", {})) for item in value]
    if schema.get("format") == "quantity":
        amount = read_quantity(value or 0)
        return value if amount is None else amount
    if schema.get("format") == "byte" and type(value) is str:
        return "".join(value.split())
    if type(value) is not dict:
        return "" if value is None and schema.get("type") == "string" else value
    fields = schema.get("properties")
    if fields is None:
        return {key: stored(each, field_schema(schema, key)) for key, each in value.items()}
    if "spec" in fields and value.get("spec") is None:
        value = value | {"spec": {}}
    known = (key for key in value if key in fields and value[key] is not None)
    stated = {key: stored(value[key], fields[key]) for key in known}
    result = {key: each for key, each in stated.items() if not _is_absent(key, each, fields[key])}
    type_name = schema.get("x-type", "").rpartition(".")[2]
    result = copy_tree(_DEFAULTS.get(type_name, {})) | result
    if complete := _COMPLETIONS.get(type_name):
        complete(result)
    return result


def _is_absent(key: str, value: Any, schema: ApiSchema) -> bool:
    if value or key == "storageClassName":
        return False
    return value in ("", []) or "additionalProperties" in schema or key in _ZERO_IS_ABSENT


def _complete_container(container: Tree) -> None:
    name, _, digest = text_at(container, "image").rpartition("/")[2].partition("@")
    is_latest = name.endswith(":latest") or (":" not in name and not digest)
    container.setdefault("imagePullPolicy", "Always" if is_latest else "IfNotPresent")


def _complete_pod_spec(spec: Tree) -> None:
    if "serviceAccount" in spec:
        spec.setdefault("serviceAccountName", spec.pop("serviceAccount"))


def _complete_pod(pod: Tree) -> None:
    spec = mapping_at(pod, "spec")
    spec.setdefault("enableServiceLinks", True)
    spec.setdefault("serviceAccountName", "default")
    for _, container in items_at(spec, "containers") + items_at(spec, "initContainers"):
        resources = mapping_at(container, "resources")
        if limits := mapping_at(resources, "limits"):
            resources["requests"] = limits | mapping_at(resources, "requests")
        if spec.get("hostNetwork"):
            for _, port in items_at(container, "ports"):
                port.setdefault("hostPort", port.get("containerPort"))


def _complete_job_spec(spec: Tree) -> None:
    if "parallelism" not in spec:
        spec.setdefault("completions", 1)
    spec.setdefault("parallelism", 1)


def _complete_volume(volume: Tree) -> None:
    if volume.keys() == {"name"}:
        volume["emptyDir"] = {}


def _complete_claim(claim: Tree) -> None:
    """As a StatefulSet's template, a claim may state these or not."""
    for key in ("apiVersion", "kind", "status"):
        claim.pop(key, None)


def _complete_claim_spec(spec: Tree) -> None:
    """The two fields mirror each other. `dataSource` alone counts only for these kinds."""
    source = spec.pop("dataSource", None)
    if text_at(spec, "dataSourceRef", "namespace"):
        del spec["dataSourceRef"]  # as the server does, unless an alpha feature is on
    if text_at(source, "kind") in ("PersistentVolumeClaim", "VolumeSnapshot"):
        spec.setdefault("dataSourceRef", source)


def _complete_secret(secret: Tree) -> None:
    for key in mapping_at(secret, "stringData"):
        text = text_at(secret, "stringData", key).encode(errors="replace")
        secret["data"] = mapping_at(secret, "data") | {key: base64.b64encode(text).decode()}


_COMPLETIONS: dict[str, Callable[[Tree], None]] = {
    "Container": _complete_container,
    "JobSpec": _complete_job_spec,
    "PersistentVolumeClaim": _complete_claim,
    "PersistentVolumeClaimSpec": _complete_claim_spec,
    "Pod": _complete_pod,
    "PodSpec": _complete_pod_spec,
    "Secret": _complete_secret,
    "Volume": _complete_volume,
}


def changed_paths(old: Any, new: Any, path: KeyPath) -> Iterator[KeyPath]:
    """Yield the paths, at or below `path`, at which two trees differ."""
    before, after = value_at(old, path), value_at(new, path)
    if before == after:
        return
    if type(before) is type(after) is dict:
        for key in after | before:
            yield from changed_paths(old, new, (*path, key))
    elif type(before) is type(after) is list:
        for index in range(max(len(before), len(after))):
            yield from changed_paths(old, new, (*path, index))
    else:
        yield path
