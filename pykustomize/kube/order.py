"""kustomize's order of kinds, which applies what others need first."""

from __future__ import annotations

from collections.abc import Sequence

FIRST_KINDS = (
    "Namespace",
    "ResourceQuota",
    "StorageClass",
    "CustomResourceDefinition",
    "ServiceAccount",
    "PodSecurityPolicy",
    "Role",
    "ClusterRole",
    "RoleBinding",
    "ClusterRoleBinding",
    "ConfigMap",
    "Secret",
    "Endpoints",
    "Service",
    "LimitRange",
    "PriorityClass",
    "PersistentVolume",
    "PersistentVolumeClaim",
    "Deployment",
    "StatefulSet",
    "CronJob",
    "PodDisruptionBudget",
)
LAST_KINDS = ("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")


class KindOrder:
    def __init__(
        self, first: Sequence[str] = FIRST_KINDS, last: Sequence[str] = LAST_KINDS
    ) -> None:
        self._ranks = {kind: rank for rank, kind in enumerate(first, -len(first))}
        self._ranks |= {kind: rank for rank, kind in enumerate(last, 1)}

    def key(self, group: str, version: str, kind: str) -> tuple[int, str]:
        # The tilde sorts what is missing after everything else.
        return self._ranks.get(kind, 0), f"{group or '~G'}_{version or '~V'}_{kind or '~K'}"
