"""Volumes, claims and classes of storage."""

from __future__ import annotations

from pykustomize.cluster.rules import forms
from pykustomize.cluster.rules.tables import (
    NO_REPEATS,
    NOT_EMPTY,
    REQUIRED,
    EachKey,
    Faults,
    FieldChecks,
    Stanza,
    at_most_one,
    exactly_one,
    fields,
    repeats,
    required,
    rule,
    unique,
)

_MODE = forms.Form(forms.between(0, 0o777).fits, "must be from 0 to 0777, which is 511")
_FILE_PATH = forms.Form(
    lambda path: forms.RELATIVE_PATH.fits(path) and not path.startswith(".."),
    forms.RELATIVE_PATH.problem,
)
_DRIVER = forms.dns_name_after(str.lower)._replace(longest=63)
_NOT_SOURCES = ("capacity", "claimRef", "nodeAffinity")

required(
    {
        "AWSElasticBlockStoreVolumeSource CinderVolumeSource": "volumeID",
        "AzureDiskVolumeSource": "diskName diskURI",
        "AzureFileVolumeSource AzureFilePersistentVolumeSource": "secretName shareName",
        "CephFSVolumeSource CephFSPersistentVolumeSource": "monitors",
        "ConfigMapVolumeSource ConfigMapProjection SecretProjection Volume": "name",
        "CSIPersistentVolumeSource": "driver volumeHandle",
        "CSIVolumeSource FlexVolumeSource FlexPersistentVolumeSource": "driver",
        "DownwardAPIVolumeFile HostPathVolumeSource LocalVolumeSource": "path",
        "EphemeralVolumeSource": "volumeClaimTemplate",
        "GCEPersistentDiskVolumeSource": "pdName",
        "GitRepoVolumeSource": "repository",
        "GlusterfsVolumeSource GlusterfsPersistentVolumeSource": "endpoints path",
        "ISCSIVolumeSource ISCSIPersistentVolumeSource": "targetPortal iqn",
        "KeyToPath": "key path",
        "NFSVolumeSource": "server path",
        "PersistentVolume PersistentVolumeClaim PersistentVolumeClaimTemplate": "spec",
        "PersistentVolumeClaimSpec": "accessModes resources.requests.storage",
        "PersistentVolumeClaimVolumeSource": "claimName",
        "PersistentVolumeSpec": "accessModes capacity.storage",
        "RBDVolumeSource RBDPersistentVolumeSource": "monitors image",
        "SecretVolumeSource": "secretName",
        "ServiceAccountTokenProjection": "path",
        "TopologySelectorLabelRequirement": "key values",
        "TopologySelectorTerm": "matchLabelExpressions",
        "VolumeNodeAffinity": "required",
        "storage.StorageClass": "provisioner",
        "storage.VolumeAttributesClass": "driverName parameters",
    }
)
_FIELDS: FieldChecks = {
    "Volume": {"name": forms.DNS_LABEL},
    "ConfigMapVolumeSource SecretVolumeSource DownwardAPIVolumeSource ProjectedVolumeSource": {
        "defaultMode": _MODE
    },
    "KeyToPath DownwardAPIVolumeFile": {"mode": _MODE, "path": _FILE_PATH},
    "ServiceAccountTokenProjection": {
        "expirationSeconds": forms.between(600, 2**32),
        "path": _FILE_PATH,
    },
    "CSIVolumeSource CSIPersistentVolumeSource": {"driver": _DRIVER},
    "EmptyDirVolumeSource": {"sizeLimit": forms.AMOUNT},
    "HostPathVolumeSource LocalVolumeSource": {"path": forms.NO_BACKSTEPS},
    "NFSVolumeSource": {"path": forms.ABSOLUTE_PATH},
    "PersistentVolumeClaimSpec": {"resources.requests.storage": forms.POSITIVE_AMOUNT},
    "PersistentVolumeSpec": {
        "capacity": [EachKey(forms.exactly("storage")), forms.POSITIVE_AMOUNT]
    },
    "PersistentVolumeClaimSpec PersistentVolumeSpec": {
        "storageClassName": forms.DNS_NAME,
        "volumeMode": NOT_EMPTY,
        "accessModes": forms.FILLED,
    },
    "TopologySelectorLabelRequirement": {"key": forms.QUALIFIED_NAME, "values": NO_REPEATS},
    "storage.StorageClass": {
        "provisioner": forms.ANY_CASE_QUALIFIED_NAME,
        "reclaimPolicy": forms.among("Delete Retain"),
        "volumeBindingMode": NOT_EMPTY,
    },
    "storage.CSIDriverSpec": {
        "fsGroupPolicy": [NOT_EMPTY, forms.among("File None ReadWriteOnceWithFSType")],
        "volumeLifecycleModes": forms.among("Persistent Ephemeral"),
    },
    "storage.TokenRequest": {"expirationSeconds": forms.between(600, 2**32)},
}
fields(_FIELDS)
unique("TopologySelectorTerm", "matchLabelExpressions", "key")
unique("storage.CSIDriverSpec", "tokenRequests", "audience")
exactly_one("DownwardAPIVolumeFile", "fieldRef resourceFieldRef")
at_most_one("VolumeProjection", "configMap secret downwardAPI serviceAccountToken")


@rule("Volume PersistentVolumeSpec")
def _one_source(volume: Stanza) -> Faults:
    sources = [k for k, v in volume.fields.items() if type(v) is dict and k not in _NOT_SOURCES]
    yield from volume.at_most_one(sources)
    # In a pod, a volume without a source is an emptyDir.
    if not sources and volume.path == ("spec",):
        yield volume.fault("", "needs a source, such as csi, nfs or hostPath")
    if volume.has("local"):
        yield from volume.needs("nodeAffinity", "local")


@rule("DownwardAPIVolumeFile")
def _container_is_named(file: Stanza) -> Faults:
    if file.has("resourceFieldRef"):
        yield from file.check("resourceFieldRef.containerName", REQUIRED)


@rule("ProjectedVolumeSource")
def _files_differ(volume: Stanza) -> Faults:
    lists = ("configMap.items", "secret.items", "downwardAPI.items")
    return repeats(
        (item for each in volume.stanzas("sources") for item in each.stanzas(*lists)), "path"
    )


@rule("PersistentVolumeClaimSpec PersistentVolumeSpec")
def _one_pod_stands_alone(spec: Stanza) -> Faults:
    modes = set(spec["accessModes"] or ())
    if "ReadWriteOncePod" in modes and len(modes) > 1:
        yield spec.fault("accessModes", "cannot have ReadWriteOncePod beside another mode")


@rule("PersistentVolumeClaimSpec")
def _data_source(spec: Stanza) -> Faults:
    source = spec.stanza("dataSourceRef")
    # The server drops a source in another namespace, unless a feature gate is on.
    if not (source.has("apiGroup") or source.has("namespace")):
        yield from source.check("kind", forms.exactly("PersistentVolumeClaim"), given="apiGroup")
