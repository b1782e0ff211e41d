"""What the API server requires of built-in kinds, and of the metadata of any kind."""

from __future__ import annotations

from itertools import islice

from pykustomize import limits
from pykustomize.base.trees import KeyPath
from pykustomize.cluster.builtin import minor_of, schemas_of_version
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
from pykustomize.cluster.rules.metadata import inner_metadata_faults, metadata_faults
from pykustomize.cluster.rules.tables import RULES, Stanza
from pykustomize.cluster.structure import ApiSchema, SchemaReading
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


def faults_by_rules(body: Tree, schema: ApiSchema, minor: int, is_namespaced: bool) -> list[Fault]:
    """Read a plain tree by its schema, and apply the rules of each type in it."""
    reading = SchemaReading()
    whole = reading.read(body, schema, ())
    found = [*metadata_faults(Stanza(whole, (), whole, minor), is_namespaced), *reading.bad_values]
    unchecked: list[KeyPath] = [("status",), *reading.unread]
    if body["kind"] == "Namespace":  # The server overwrites this label.
        unchecked.append(("metadata", "labels", "kubernetes.io/metadata.name"))
    for name, mapping, path in reading.typed:
        stanza = Stanza(mapping, path, whole, minor)
        for rule in RULES.get(name, ()):
            found += islice(rule(stanza), limits.FAULTS_PER_OBJECT)
        for field, first in _FIRST_CHECKED.get(name, {}).items():
            if minor < first and field.partition(".")[0] in mapping:
                unchecked.append(stanza.at(field))
    return reading.faults + _outside(set(unchecked), found)


def embedded_metadata_faults(metadata: Tree, path: KeyPath) -> list[Fault]:
    """Read and judge the metadata of an object within a custom resource."""
    reading, minor = SchemaReading(), minor_of(None)
    fields = reading.read(metadata, schemas_of_version(minor).of_type("meta.v1.ObjectMeta"), path)
    stanza = Stanza(fields, path, fields, minor)
    return reading.faults + _outside(set(reading.unread), list(inner_metadata_faults(stanza)))


def _outside(places: set[KeyPath], faults: list[Fault]) -> list[Fault]:
    """Return the faults that involve no field at or below one of some places."""

    def is_within(path: KeyPath) -> bool:
        return any(path[:length] in places for length in range(len(path) + 1))

    return [each for each in faults if not any(map(is_within, (each.path, *each.others)))]
