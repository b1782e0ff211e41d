"""Where Kubernetes' own kinds keep labels, images and the names of other objects.

These are the fields that kustomize 5.8.1 knows, gaps included: knowing more would change the
output. To refresh them, compare with api/internal/konfig/builtinpluginconsts in its source.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pykustomize.base.lazy import lazy
from pykustomize.base.places import Place
from pykustomize.kube.field_config import FieldConfig, NameReference, in_kind_order
from pykustomize.kube.field_specs import FieldSpec

_BUILT_IN = Place("")
_ANY = "*"
_RBAC = "rbac.authorization.k8s.io/"
_ADMISSION = "admissionregistration.k8s.io/"
_WEBHOOKS = f"{_ADMISSION}ValidatingWebhookConfiguration {_ADMISSION}MutatingWebhookConfiguration"
_API_SERVICE = "apiregistration.k8s.io/APIService"
_POD_SPEC_PATHS = {"Pod": "spec", "PodTemplate": "template/spec"}
_POD_SPEC_PATHS["CronJob"] = "spec/jobTemplate/spec/template/spec"


def _kind_fields(kind: str) -> dict[str, str]:
    """Read `group/Kind@version`, of which the group and the version may be left out."""
    kind, _, version = kind.partition("@")
    group, _, kind = kind.rpartition("/")
    return {"group": group, "version": version, "kind": kind.strip(_ANY)}


def _specs(kinds: str, *paths: str, create: bool = False) -> list[FieldSpec]:
    return [
        FieldSpec(_BUILT_IN, path=path, create=create, **fields)
        for fields in map(_kind_fields, kinds.split())
        for path in paths
    ]


def _in_pods(kinds: str, *paths: str) -> list[FieldSpec]:
    specs = []
    for kind in kinds.split():
        pod_spec = _POD_SPEC_PATHS.get(kind.partition("@")[0], "spec/template/spec")
        specs += _specs(kind, *(f"{pod_spec}/{path}" for path in paths))
    return specs


def _in_containers(*paths: str) -> list[str]:
    return [f"{group}/{path}" for path in paths for group in ("containers", "initContainers")]


def _metadata(field: str, stateful_set: str) -> list[FieldSpec]:
    workloads = f"ReplicationController@v1 Deployment ReplicaSet DaemonSet {stateful_set} batch/Job"
    job = "spec/jobTemplate"
    return [
        *_specs(_ANY, f"metadata/{field}", create=True),
        *_specs(workloads, f"spec/template/metadata/{field}", create=True),
        *_specs("batch/CronJob", f"{job}/metadata/{field}", create=True),
        *_specs("batch/CronJob", f"{job}/spec/template/metadata/{field}", create=True),
    ]


def _template_labels() -> list[FieldSpec]:
    claims = _specs("apps/StatefulSet", "spec/volumeClaimTemplates[]/metadata/labels", create=True)
    return _metadata("labels", "apps/StatefulSet") + claims


def _selectors() -> list[FieldSpec]:
    terms = [
        f"affinity/{affinity}/{term}"
        for affinity in ("podAffinity", "podAntiAffinity")
        for term in (
            "preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm",
            "requiredDuringSchedulingIgnoredDuringExecution",
        )
    ]
    scheduling = [f"{t}/labelSelector/matchLabels" for t in (*terms, "topologySpreadConstraints")]
    peers = [f"spec/{peer}podSelector/matchLabels" for peer in ("", "ingress/from/", "egress/to/")]
    match_labels = "spec/selector/matchLabels"
    return [
        *_specs("Service@v1 ReplicationController@v1", "spec/selector", create=True),
        *_specs("Deployment ReplicaSet DaemonSet apps/StatefulSet", match_labels, create=True),
        *_specs("batch/Job policy/PodDisruptionBudget", match_labels),
        *_specs("batch/CronJob", "spec/jobTemplate/spec/selector/matchLabels"),
        *_in_pods("apps/Deployment apps/StatefulSet", *scheduling),
        *_specs("networking.k8s.io/NetworkPolicy", *peers),
    ]


def _name_references() -> list[NameReference]:
    mounting = "Pod@v1 PodTemplate Deployment ReplicaSet DaemonSet StatefulSet Job CronJob"
    running = "Pod StatefulSet Deployment ReplicationController CronJob Job DaemonSet"
    scaled = _specs("HorizontalPodAutoscaler", "spec/scaleTargetRef/name")
    resource_names = _specs("Role ClusterRole", "rules/resourceNames")
    bindings = f"{_RBAC}RoleBinding {_RBAC}ClusterRoleBinding"
    nginx = r"metadata/annotations/nginx.ingress.kubernetes.io\/"
    referrers = {
        "Deployment": scaled,
        "ReplicationController": scaled,
        "ReplicaSet": scaled,
        "StatefulSet": scaled,
        "ConfigMap@v1": [
            *_in_pods(
                mounting,
                "volumes/configMap/name",
                "volumes/projected/sources/configMap/name",
                *_in_containers("env/valueFrom/configMapKeyRef/name", "envFrom/configMapRef/name"),
            ),
            *_specs("Node", "spec/configSource/configMap"),
            *resource_names,
            *_specs("Ingress", f"{nginx}fastcgi-params-configmap"),
        ],
        "Secret@v1": [
            *_in_pods(
                mounting,
                "volumes/secret/secretName",
                "volumes/projected/sources/secret/name",
                "imagePullSecrets/name",
                *_in_containers("env/valueFrom/secretKeyRef/name", "envFrom/secretRef/name"),
            ),
            *_specs(
                "Ingress",
                "spec/tls/secretName",
                r"metadata/annotations/ingress.kubernetes.io\/auth-secret",
                f"{nginx}auth-secret",
                f"{nginx}auth-tls-secret",
                "spec/tls/secretName",  # kustomize lists it twice, so it follows two renames
            ),
            *_specs("ServiceAccount", "imagePullSecrets/name"),
            *_specs(
                "StorageClass",
                "parameters/secretName",
                "parameters/adminSecretName",
                "parameters/userSecretName",
                "parameters/secretRef",
            ),
            *resource_names,
            *_in_pods(
                "serving.knative.dev/Service@v1", "containers/env/valueFrom/secretKeyRef/name"
            ),
            *_specs("PersistentVolume", "spec/azureFile/secretName"),
        ],
        "Service@v1": [
            *_specs("apps/StatefulSet", "spec/serviceName"),
            *_specs(
                "Ingress",
                "spec/rules/http/paths/backend/serviceName",
                "spec/backend/serviceName",
                "spec/rules/http/paths/backend/service/name",
                "spec/defaultBackend/service/name",
            ),
            *_specs(_API_SERVICE, "spec/service/name"),
            *_specs(_WEBHOOKS, "webhooks/clientConfig/service"),
        ],
        f"{_RBAC}Role": _specs(f"{_RBAC}RoleBinding", "roleRef/name"),
        f"{_RBAC}ClusterRole": _specs(bindings, "roleRef/name"),
        "ServiceAccount@v1": _specs(bindings, "subjects") + _in_pods(running, "serviceAccountName"),
        "PersistentVolumeClaim@v1": _in_pods(running, "volumes/persistentVolumeClaim/claimName"),
        "PersistentVolume@v1": [
            *_specs("PersistentVolumeClaim", "spec/volumeName"),
            *_specs("ClusterRole", "rules/resourceNames"),
        ],
        "storage.k8s.io/StorageClass@v1": [
            *_specs("PersistentVolume PersistentVolumeClaim", "spec/storageClassName"),
            *_specs("StatefulSet", "spec/volumeClaimTemplates/spec/storageClassName"),
        ],
        "scheduling.k8s.io/PriorityClass@v1": _in_pods(running, "priorityClassName"),
        f"{_ADMISSION}ValidatingAdmissionPolicy": _specs(
            f"{_ADMISSION}ValidatingAdmissionPolicyBinding", "spec/policyName"
        ),
    }
    return [
        NameReference(_BUILT_IN, field_specs=specs, **_kind_fields(kind))
        for kind, specs in referrers.items()
    ]


def _var_references() -> list[FieldSpec]:
    in_containers = _in_containers("args", "command", "env/value", "volumeMounts/mountPath")
    return [
        *_in_pods("CronJob DaemonSet Deployment Job Pod ReplicaSet StatefulSet", *in_containers),
        *_in_pods("DaemonSet Deployment Job Pod ReplicaSet", "volumes/nfs/server"),
        *_specs("CronJob", "spec/jobTemplate/spec/template/volumes/nfs/server"),
        *_specs("StatefulSet", "spec/volumeClaimTemplates/spec/nfs/server"),
        *_specs("PersistentVolume", "spec/nfs/server"),
        *_specs("Deployment", "spec/template/metadata/annotations"),
        *_specs("Ingress", "spec/rules/host", "spec/tls/hosts", "spec/tls/secretName"),
        *_specs("Service", "spec/ports/port", "spec/ports/targetPort"),
        *_specs(_ANY, "metadata/labels", "metadata/annotations"),
    ]


def _images() -> list[FieldSpec]:
    fields = ("containers[]/image", "initContainers[]/image", "volumes[]/image/reference")
    paths = [f"{pod}/{field}" for pod in ("spec", "spec/template/spec") for field in fields]
    return _specs(_ANY, *paths, create=True)


def _namespaces() -> list[FieldSpec]:
    return [
        *_specs("Namespace", "metadata/name", create=True),
        *_specs(_API_SERVICE, "spec/service/namespace", create=True),
        *_specs(
            "apiextensions.k8s.io/CustomResourceDefinition",
            "spec/conversion/webhook/clientConfig/service/namespace",
        ),
    ]


def _replicas() -> list[FieldSpec]:
    kinds = "Deployment ReplicationController ReplicaSet StatefulSet"
    return _specs(kinds, "spec/replicas", create=True)


def _on_first_use(make: Callable[[], list[Any]]) -> Any:
    return lazy(lambda config: in_kind_order(make()))


class _DefaultFields(FieldConfig):
    """A small build needs few of these lists, so each is made when it is first asked for."""

    name_prefix = _on_first_use(lambda: _specs(_ANY, "metadata/name"))
    name_suffix = _on_first_use(lambda: _specs(_ANY, "metadata/name"))
    namespace = _on_first_use(_namespaces)
    common_labels = _on_first_use(lambda: _selectors() + _template_labels())
    template_labels = _on_first_use(_template_labels)
    common_annotations = _on_first_use(lambda: _metadata("annotations", "StatefulSet"))
    name_reference = _on_first_use(_name_references)
    var_reference = _on_first_use(_var_references)
    images = _on_first_use(_images)
    replicas = _on_first_use(_replicas)


DEFAULT_FIELDS: FieldConfig = _DefaultFields(_BUILT_IN)
