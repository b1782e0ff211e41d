"""Which kinds are cluster-scoped in today's clusters, for the resources of charts.

Plain resources use kustomize's own, older table, in schema.py. To refresh the first table here,
run `kubectl api-resources --namespaced=false` against the newest Kubernetes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from pykustomize.kube.fields import Tree
from pykustomize.yaml import text_at

GroupKind = tuple[str, str]


def _table(kinds_by_group: dict[str, str]) -> frozenset[GroupKind]:
    return frozenset((g, kind) for g, kinds in kinds_by_group.items() for kind in kinds.split())


_KUBERNETES_CLUSTER_KINDS = _table(
    {
        "": "ComponentStatus Namespace Node PersistentVolume",
        "admissionregistration.k8s.io": (
            "MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration "
            "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding "
            "ValidatingWebhookConfiguration"
        ),
        "apiextensions.k8s.io": "CustomResourceDefinition",
        "apiregistration.k8s.io": "APIService",
        "authentication.k8s.io": "SelfSubjectReview TokenReview",
        "authorization.k8s.io": (
            "SelfSubjectAccessReview SelfSubjectRulesReview SubjectAccessReview"
        ),
        "certificates.k8s.io": "CertificateSigningRequest ClusterTrustBundle",
        "extensions": "PodSecurityPolicy",
        "flowcontrol.apiserver.k8s.io": "FlowSchema PriorityLevelConfiguration",
        "internal.apiserver.k8s.io": "StorageVersion",
        "networking.k8s.io": "IngressClass IPAddress ServiceCIDR",
        "node.k8s.io": "RuntimeClass",
        "policy": "PodSecurityPolicy",
        "rbac.authorization.k8s.io": "ClusterRole ClusterRoleBinding",
        "resource.k8s.io": "DeviceClass DeviceTaintRule ResourcePoolStatusRequest ResourceSlice",
        "scheduling.k8s.io": "PriorityClass",
        "storage.k8s.io": "CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass",
        "storagemigration.k8s.io": "StorageVersionMigration",
    }
)

# Kinds that charts often use without bringing the CRD. A CRD in the build overrules this list.
_WELL_KNOWN_CLUSTER_KINDS = _table(
    {
        "argoproj.io": "ClusterAnalysisTemplate ClusterWorkflowTemplate",
        "cert-manager.io": "ClusterIssuer",
        "cilium.io": "CiliumClusterwideNetworkPolicy CiliumLoadBalancerIPPool",
        "external-secrets.io": "ClusterExternalSecret ClusterPushSecret ClusterSecretStore",
        "gateway.networking.k8s.io": "GatewayClass",
        "groupsnapshot.storage.k8s.io": "VolumeGroupSnapshotClass",
        "karpenter.k8s.aws": "EC2NodeClass",
        "karpenter.sh": "NodePool",
        "keda.sh": "ClusterTriggerAuthentication",
        "kyverno.io": "ClusterCleanupPolicy ClusterPolicy",
        "nvidia.com": "ClusterPolicy",
        "pkg.crossplane.io": "Configuration Function Provider",
        "security.openshift.io": "SecurityContextConstraints",
        "snapshot.storage.k8s.io": "VolumeSnapshotClass VolumeSnapshotContent",
        "templates.gatekeeper.sh": "ConstraintTemplate",
        "trust.cert-manager.io": "Bundle",
    }
)


def is_cluster_scoped(kind: GroupKind, defined: Callable[[], dict[GroupKind, bool]]) -> bool:
    """`defined` gives the scopes in CRDs. It is called only if needed, as those are large."""
    group = kind[0]
    # Kubernetes requires a dot in the group of a CRD.
    if "." not in group or any(group == known for known, _ in _KUBERNETES_CLUSTER_KINDS):
        return kind in _KUBERNETES_CLUSTER_KINDS
    return defined().get(kind, kind in _WELL_KNOWN_CLUSTER_KINDS)


def scopes_in_crds(bodies: Iterable[Tree]) -> dict[GroupKind, bool]:
    """Map each kind that a CRD among these objects defines to whether it is cluster-scoped."""
    scopes = {}
    for body in bodies:
        if text_at(body, "kind") == "CustomResourceDefinition":
            defined = text_at(body, "spec", "group"), text_at(body, "spec", "names", "kind")
            scopes[defined] = text_at(body, "spec", "scope") == "Cluster"
    return scopes
