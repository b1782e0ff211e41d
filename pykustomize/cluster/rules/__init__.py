"""What the API server requires of built-in kinds, and of the metadata of any kind."""

from __future__ import annotations

from pykustomize.base.trees import KeyPath
from pykustomize.cluster.faults import Fault

# Importing these registers their rules.
from pykustomize.cluster.rules import (  # noqa: F401
    access,
    containers,
    data,
    extensions,
    network,
    pods,
    volumes,
    workloads,
)
from pykustomize.cluster.rules.metadata import metadata_faults
from pykustomize.cluster.rules.tables import RULES, Part
from pykustomize.cluster.structure import Reading, Schema
from pykustomize.kube.fields import Tree

_NOT_YET = 10_000
# Fields that the server reads but does not check, by type, with the first version that does.
# Most wait for a feature gate, and are dropped until that is on by default.
_FIRST_CHECKED = {
    "apps.StatefulSetSpec": {"template.spec": 34, "volumeClaimTemplates": 34},
    "autoscaling.MetricIdentifier": {"selector": _NOT_YET},
    "batch.JobSpec": {"successPolicy": 31, "managedBy": 32},
    "Container": {"resizePolicy": 33},
    "EnvVarSource": {"fileKeyRef": 35},
    "Lifecycle": {"stopSignal": _NOT_YET},
    "LifecycleHandler": {"sleep": 30},
    "PodAffinityTerm": {"matchLabelKeys": 31},
    "PodSecurityContext": {"supplementalGroupsPolicy": 33, "seLinuxChangePolicy": 33},
    "PodSpec": {"hostUsers": 33, "resourceClaims": 34, "resources": 34},
    "ResourceRequirements": {"claims": 34},
    "SecurityContext": {"procMount": 33},
    "ServiceSpec": {"trafficDistribution": 31},
    "Volume": {"image": 35},
    "VolumeMount": {"recursiveReadOnly": 31},
}


def faults_by_rules(body: Tree, schema: Schema, minor: int, is_namespaced: bool) -> list[Fault]:
    """Read a plain tree by its schema, and apply the rules of each type in it."""
    reading = Reading()
    whole = reading.read(body, schema, ())
    found = [*metadata_faults(Part(whole, (), whole, minor), is_namespaced), *reading.bad_values]
    unchecked: list[KeyPath] = [("status",), *reading.unread]
    for name, mapping, path in reading.typed:
        part = Part(mapping, path, whole, minor)
        for rule in RULES.get(name, ()):
            found += rule(part)
        for field, first in _FIRST_CHECKED.get(name, {}).items():
            if minor < first and field.partition(".")[0] in mapping:
                unchecked.append(part.at(field))
    return reading.faults + [fault for fault in found if not _touches(fault, unchecked)]


def _touches(fault: Fault, places: list[KeyPath]) -> bool:
    paths = (fault.path, *fault.others)
    return any(path[: len(place)] == place for path in paths for place in places)
