"""The changes to a built-in object that the server refuses, though the new object is valid."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

from pykustomize.base.trees import (
    ABSENT,
    KeyPath,
    items_at,
    leaf_paths,
    mapping_at,
    node_at,
    value_at,
)
from pykustomize.cluster.faults import Apply, Fault
from pykustomize.cluster.updates.stored import changed_paths
from pykustomize.kube.fields import Tree
from pykustomize.yaml import text_at

_REPLACE = "keep the old value, or delete the object first, or give it a new name"
_NEW_CLAIM = "make a claim under a new name and copy the data"
_ADVICE = {
    "StatefulSet": "keep the old value, or first delete the StatefulSet with --cascade=orphan, "
    "which leaves its pods and claims",
    "Job": "give the Job a new name, or delete it first",
    "PersistentVolumeClaim": f"keep the old value, or {_NEW_CLAIM}",
    "PersistentVolume": "keep the old value, or make a volume under a new name",
    "CustomResourceDefinition": "keep the old value; deleting a CRD deletes all of its objects",
}
_IMMUTABLE = {
    "ClusterRoleBinding": "roleRef",
    "ClusterTrustBundle": "spec.signerName",
    "ControllerRevision": "data",
    "CSIDriver": "spec.attachRequired spec.volumeLifecycleModes",
    "CSIStorageCapacity": "nodeTopology storageClassName",
    "CustomResourceDefinition": "spec.scope spec.names.kind",
    "DaemonSet": "spec.selector",
    "Deployment": "spec.selector",
    "EndpointSlice": "addressType",
    "IngressClass": "spec.controller",
    "IPAddress": "spec.parentRef",
    "Job": "spec.selector spec.completionMode spec.podFailurePolicy spec.successPolicy "
    "spec.backoffLimitPerIndex spec.managedBy",
    "LeaseCandidate": "spec.leaseName",
    "PersistentVolumeClaim": "spec.accessModes spec.selector spec.volumeMode spec.resources.limits",
    "PriorityClass": "value preemptionPolicy",
    "ReplicaSet": "spec.selector",
    "ResourceClaim": "spec",
    "ResourceClaimTemplate": "spec",
    "ResourceSlice": "spec.driver spec.nodeName spec.pool.name",
    "RoleBinding": "roleRef",
    "RuntimeClass": "handler",
    "Secret": "type",
    "StatefulSet": "spec.selector spec.serviceName spec.podManagementPolicy "
    "spec.volumeClaimTemplates",
    "StorageClass": "provisioner parameters reclaimPolicy volumeBindingMode",
    "VolumeAttachment": "spec",
    "VolumeAttributesClass": "driverName parameters",
}
# Fields that could not be changed before some minor version.
_MUTABLE_SINCE = {
    "CSIDriver": {"spec.podInfoOnMount": 30, "spec.fsGroupPolicy": 30},
    "StatefulSet": {"spec.revisionHistoryLimit": 33},
}
# Fields that may be added, and then never changed or removed.
_SET_ONCE = {
    "Node": "spec.podCIDR spec.providerID",
    "PersistentVolume": "spec.nodeAffinity spec.csi.controllerExpandSecretRef",
    "PersistentVolumeClaim": "spec.storageClassName spec.volumeName",
}
_MUTABLE_IN_VOLUME = (
    "accessModes capacity claimRef mountOptions persistentVolumeReclaimPolicy storageClassName "
    "volumeAttributesClassName nodeAffinity csi.controllerExpandSecretRef"
)
_SCHEDULING = "nodeSelector affinity tolerations schedulingGates"
# The server drops these unless a feature gate is open, which we cannot know.
_GATED = {
    *("hostnameOverride", "hostUsers", "procMount", "resizePolicy", "restartPolicyRules", "claims"),
    *("resourceClaims", "recursiveReadOnly", "seLinuxChangePolicy", "supplementalGroupsPolicy"),
    *("stopSignal", "matchLabelKeys", "mismatchLabelKeys", "volumeAttributesClassName"),
}
# The server adds these to a Job's pods, so they may be there already.
_JOB_LABELS = {
    prefix + name
    for prefix in ("", "batch.kubernetes.io/")
    for name in ("job-name", "controller-uid")
}


class Update(NamedTuple):
    kind: str
    old: Tree
    new: Tree
    """Both as the server stores them."""
    old_manifest: Tree
    new_manifest: Tree
    minor: int
    storage_classes: Mapping[str, Tree]

    def both(self, field: str) -> tuple[Any, Any]:
        return node_at(self.old, _path(field)), node_at(self.new, _path(field))

    def as_written(self, field: str) -> tuple[Any, Any]:
        return node_at(self.old_manifest, _path(field)), node_at(self.new_manifest, _path(field))

    def fault(self, path: KeyPath, problem: str = "cannot be changed", advice: str = "") -> Fault:
        return Fault(path, problem, advice or _ADVICE.get(self.kind, _REPLACE))

    def changes(self, field: str) -> Iterator[KeyPath]:
        for path in changed_paths(self.old, self.new, _path(field)):
            sides = [value_at(each, path) for each in (self.old, self.new)]
            leaves = [p for side in sides if side is not ABSENT for p in leaf_paths(side, path)]
            if not all(map(_is_up_to_the_server, leaves)):
                yield path

    def frozen(self, field: str, but: Iterable[str] = ()) -> Iterator[Fault]:
        """Report the first change within a field, outside those parts of it that may change."""
        whole, free = _path(field), [_path(f"{field}.{part}") for part in but]
        changes = self.changes(field)
        refused = (path for path in changes if not any(_overlap(path, each) for each in free))
        for path in islice(refused, 1):
            reason = "" if path == whole else f", since {field} is immutable"
            yield self.fault(path, f"cannot be changed{reason}")


def has_refusals(kind: str) -> bool:
    return kind in _IMMUTABLE or kind in _SET_ONCE or kind in _RULES


def refusals(update: Update) -> Iterator[Fault]:
    fields = _IMMUTABLE.get(update.kind, "").split()
    for field, since in _MUTABLE_SINCE.get(update.kind, {}).items():
        if update.minor < since:
            fields.append(field)
    for field in _SET_ONCE.get(update.kind, "").split():
        if update.both(field)[0] is not None:
            fields.append(field)
    for field in fields:
        yield from update.frozen(field)
    if rule := _RULES.get(update.kind):
        yield from rule(update)


def _path(field: str) -> KeyPath:
    return tuple(field.split("."))


def _is_up_to_the_server(path: KeyPath) -> bool:
    # Only in a container is this field gated.
    is_restart_policy = path[-1] == "restartPolicy" and path[-3:-2] == ("containers",)
    return is_restart_policy or not _GATED.isdisjoint(path) or path[-1] in _JOB_LABELS


def _overlap(path: KeyPath, free: KeyPath) -> bool:
    """A whole mapping that comes or goes, such as `metadata`, may hold only what is free."""
    is_bare_parent = path == free[:-1] and path[-1] in ("metadata", "resources")
    return is_bare_parent or path[: len(free)] == free


def _marked_immutable(update: Update) -> Iterator[Fault]:
    if update.old.get("immutable") is not True:
        return
    # A key that came from `stringData` stays in the Secret when it is left out.
    staying = {
        key: node_at(update.old, ("data", key)) for key in mapping_at(update.old, "stringData")
    }
    new = update.new | {"data": staying | mapping_at(update.new, "data")} if staying else update.new
    for field in ("immutable", "data", "binaryData"):
        for path in islice(changed_paths(update.old, new, (field,)), 1):
            if path[-1] in mapping_at(update.new_manifest, "stringData"):
                path = ("stringData", path[-1])
            problem = f"cannot be changed, since the {update.kind} is marked immutable"
            yield update.fault(path, problem, "give it a new name, as a generator's hash does")


def _deployment(update: Update) -> Iterator[Fault]:
    old_type, new_type = update.as_written("spec.strategy.type")
    old_rolling, _ = update.as_written("spec.strategy.rollingUpdate")
    if new_type == "Recreate" and old_type != "Recreate" and not old_rolling:
        yield _kept_default("strategy", new_type, "server-side")


def _stateful_set(update: Update) -> Iterator[Fault]:
    old_type, new_type = update.as_written("spec.updateStrategy.type")
    old_rolling, _ = update.as_written("spec.updateStrategy.rollingUpdate")
    if new_type == "OnDelete" and not old_type and not old_rolling:
        # A client-side apply removes the default where the new object sets it to null.
        is_stated = "rollingUpdate" in update.new_manifest["spec"]["updateStrategy"]
        yield _kept_default("updateStrategy", new_type, "server-side" if is_stated else None)


def _kept_default(field: str, new_type: str, only: Apply | None) -> Fault:
    problem = f"cannot become {new_type}, since the server keeps its own rollingUpdate"
    advice = "first apply a change that spells out rollingUpdate, or patch the live object"
    return Fault(("spec", field, "type"), problem, advice, only=only)


def _job(update: Update) -> Iterator[Fault]:
    free = []
    if update.both("spec.suspend")[0]:
        free = ["metadata.labels", "metadata.annotations"]
        free += [f"spec.{field}" for field in _SCHEDULING.split()]
    for fault in update.frozen("spec.template", but=free):
        if not (free and update.minor >= 35 and "resources" in fault.path):
            yield fault
    # The server keeps the default that it gave to a field which neither side states.
    is_stated = update.as_written("spec.completions") != (None, None)
    before, after = update.both("spec.completions")
    is_indexed = update.both("spec.completionMode")[1] == "Indexed"
    is_elastic = is_indexed and after == update.both("spec.parallelism")[1]
    if (is_stated or before is None) and not is_elastic:
        yield from update.frozen("spec.completions")


def _pod(update: Update) -> Iterator[Fault]:
    free = ["activeDeadlineSeconds", "tolerations", "schedulingGates", "priority"]
    if update.both("spec.schedulingGates")[0]:
        free += _SCHEDULING.split()
    for path in update.changes("spec"):
        # A pull policy that only follows the image's tag stays as it was.
        manifests = (update.old_manifest, update.new_manifest)
        is_stated = any(node_at(each, path) is not None for each in manifests)
        if len(path) > 1 and path[1] not in free and path[3:] != ("image",) and is_stated:
            yield update.fault(path, "cannot be changed in a Pod")
            break
    before, after = update.both("spec.activeDeadlineSeconds")
    if type(before) is int and (after is None or (type(after) is int and after > before)):
        yield update.fault(("spec", "activeDeadlineSeconds"), "can only be lowered")
    old, new = (
        [each | {"tolerationSeconds": 0} for _, each in items_at(pod, "spec", "tolerations")]
        for pod in (update.old, update.new)
    )
    if any(each not in new for each in old):
        yield update.fault(("spec", "tolerations"), "can only be added to")


def _service(update: Update) -> Iterator[Fault]:
    old, new = mapping_at(update.old, "spec"), mapping_at(update.new, "spec")
    if "ExternalName" in (old.get("type"), new.get("type")):
        return
    before, after = (
        spec.get("clusterIP") or node_at(spec, ("clusterIPs", 0)) for spec in (old, new)
    )
    # A Service keeps its address where the new one names none.
    if after and after != before:
        advice = "" if before or after == "None" else "leave it out, unless it is the live address"
        field = "clusterIP" if "clusterIP" in new else "clusterIPs"
        yield update.fault(("spec", field), advice=advice)
    elif before == "None" and not after and new.get("type") != "ClusterIP":
        yield update.fault(("spec", "type"), "cannot be changed, since the Service stays headless")
    families = [node_at(spec, ("ipFamilies", 0)) for spec in (old, new)]
    if all(families) and families[0] != families[1] and before != "None":
        yield update.fault(("spec", "ipFamilies", 0))
    if old.get("type") == new.get("type") == "LoadBalancer":
        yield from update.frozen("spec.loadBalancerClass")
        if all(update.both("spec.healthCheckNodePort")):
            yield from update.frozen("spec.healthCheckNodePort")


def _claim(update: Update) -> Iterator[Fault]:
    stated = [*mapping_at(update.new_manifest, "spec"), *mapping_at(update.old_manifest, "spec")]
    source = next((key for key in stated if key.startswith("dataSource")), "dataSource")
    for path in islice(update.changes("spec.dataSourceRef"), 1):
        yield update.fault(("spec", source, *path[2:]))
    size = _path("spec.resources.requests.storage")
    before, after = value_at(update.old, size), value_at(update.new, size)
    if not isinstance(before, Fraction) or not isinstance(after, Fraction):
        return
    name = text_at(update.old, "spec", "storageClassName")
    storage_class = update.storage_classes.get(name)
    if after < before:
        yield update.fault(size, "cannot shrink")
    elif after > before and storage_class and not storage_class.get("allowVolumeExpansion"):
        problem = f"cannot grow, since the StorageClass {name} does not allow expansion"
        yield update.fault(size, problem, f"set allowVolumeExpansion there, or {_NEW_CLAIM}")


def _volume(update: Update) -> Iterator[Fault]:
    for fault in update.frozen("spec", but=_MUTABLE_IN_VOLUME.split()):
        yield update.fault(fault.path)


def _storage_class(update: Update) -> Iterator[Fault]:
    if update.new_manifest.get("parameters") == {} and "parameters" not in update.old_manifest:
        yield update.fault(("parameters",), "cannot be added, even empty", "remove it")


def _quota(update: Update) -> Iterator[Fault]:
    before, after = (
        {str(each) for each in side} if type(side) is list else set()
        for side in update.both("spec.scopes")
    )
    if before != after:
        yield update.fault(("spec", "scopes"))


def _definition(update: Update) -> Iterator[Fault]:
    names = [each.get("name") for _, each in items_at(update.new, "spec", "versions")]
    for _, version in items_at(update.old, "spec", "versions"):
        if version.get("storage") and version.get("name") not in names:
            problem = f"must keep {text_at(version, 'name')}, in which objects are stored"
            advice = "keep it with `served: false` until they are migrated and it has left "
            yield update.fault(("spec", "versions"), problem, advice + "status.storedVersions")


_RULES: dict[str, Callable[[Update], Iterator[Fault]]] = {
    "ConfigMap": _marked_immutable,
    "CustomResourceDefinition": _definition,
    "Deployment": _deployment,
    "Job": _job,
    "PersistentVolume": _volume,
    "PersistentVolumeClaim": _claim,
    "Pod": _pod,
    "ResourceQuota": _quota,
    "Secret": _marked_immutable,
    "Service": _service,
    "StatefulSet": _stateful_set,
    "StorageClass": _storage_class,
}
