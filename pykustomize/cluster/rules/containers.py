"""A container: its ports, variables, probes, resources and privileges."""

from __future__ import annotations

import re

from pykustomize.cluster.faults import Fault
from pykustomize.cluster.quantities import read_quantity
from pykustomize.cluster.rules import forms
from pykustomize.cluster.rules.tables import (
    NOT_EMPTY,
    EachKey,
    Faults,
    FieldChecks,
    Stanza,
    at_most_one,
    exactly_one,
    fields,
    only_with,
    required,
    rule,
    unique,
)

ID = forms.between(0, 2**31 - 1)
_VARIABLE = forms.matching(r"[ -<>-~]+", "must be printable ASCII without '='")
_VARIABLE_BEFORE_1_32 = forms.matching(
    r"(?!\.$|\.\.)[-._a-zA-Z][-.\w]*", "must be letters, digits, '_', '-' and '.', not from a digit"
)
RESOURCE = forms.matching(
    r"cpu|memory|ephemeral-storage|hugepages-.+|.+/.+",
    "must be cpu, memory, ephemeral-storage, hugepages-SIZE or `domain/name`",
)
_OF_METADATA = "metadata.name metadata.namespace metadata.uid"
_IN_VARIABLES = forms.among(
    f"{_OF_METADATA} spec.nodeName spec.serviceAccountName status.podIP status.podIPs "
    "status.hostIP status.hostIPs spec.host"
)
_IN_FILES = forms.among(f"{_OF_METADATA} metadata.labels metadata.annotations")
_DIVISORS = {
    "cpu": "1m 1",
    "other": "1 1k 1M 1G 1T 1P 1E 1Ki 1Mi 1Gi 1Ti 1Pi 1Ei",
}
_ONCE = forms.either(forms.exactly(1), forms.exactly(0))  # 0 stands for the default
_PROBES = ("livenessProbe", "readinessProbe", "startupProbe")

required(
    {
        "Container": "name image",
        "ContainerPort": "containerPort",
        "ContainerResizePolicy": "resourceName restartPolicy",
        "EnvVar HTTPHeader ConfigMapEnvSource SecretEnvSource ResourceClaim": "name",
        "ConfigMapKeySelector SecretKeySelector": "name key",
        "ExecAction": "command",
        "GRPCAction HTTPGetAction TCPSocketAction": "port",
        "ObjectFieldSelector": "fieldPath",
        "ResourceFieldSelector": "resource",
        "SeccompProfile AppArmorProfile": "type",
        "VolumeDevice": "name devicePath",
        "VolumeMount": "name mountPath",
    }
)
_FIELDS: FieldChecks = {
    "Container": {
        "name": forms.DNS_LABEL,
        "livenessProbe.successThreshold startupProbe.successThreshold": _ONCE,
    },
    "ContainerPort": {
        "name": forms.PORT_NAME,
        "containerPort": forms.PORT,
        "hostPort": forms.PORT_OR_ZERO,
    },
    "ContainerResizePolicy": {
        "resourceName": forms.among("cpu memory"),
        "restartPolicy": forms.among("NotRequired RestartContainer"),
    },
    "ConfigMapKeySelector SecretKeySelector": {"name": forms.DNS_NAME, "key": forms.DATA_KEY},
    "ConfigMapEnvSource SecretEnvSource": {"name": forms.NAME_PREFIX},
    "ObjectFieldSelector": {"apiVersion": forms.exactly("v1")},
    "ResourceFieldSelector": {
        "resource": forms.matching(
            r"(limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.*)",
            "must be such as limits.cpu or requests.memory",
        )
    },
    "GRPCAction": {"port": forms.PORT},
    "HTTPGetAction TCPSocketAction": {"port": forms.PORT_OR_NAME},
    "HTTPHeader": {"name": forms.matching("[-A-Za-z0-9]+", "must be letters, digits and '-'")},
    "SleepAction": {"seconds": forms.NOT_NEGATIVE},
    "Probe": {
        "initialDelaySeconds timeoutSeconds periodSeconds": forms.NOT_NEGATIVE,
        "successThreshold failureThreshold": forms.NOT_NEGATIVE,
        "terminationGracePeriodSeconds": forms.POSITIVE,
    },
    "ResourceRequirements": {
        "limits requests": [EachKey(RESOURCE), EachKey(forms.QUALIFIED_NAME), forms.AMOUNT]
    },
    "SecurityContext PodSecurityContext": {"runAsUser runAsGroup": ID},
    "SeccompProfile": {"localhostProfile": forms.RELATIVE_PATH},
    "VolumeMount": {
        "recursiveReadOnly": forms.among("Disabled Enabled IfPossible"),
        "subPath subPathExpr": forms.RELATIVE_PATH,
        "mountPropagation": NOT_EMPTY,
    },
}
fields(_FIELDS)

exactly_one("EnvFromSource", "configMapRef secretRef")
exactly_one("EnvVarSource", "configMapKeyRef secretKeyRef fieldRef resourceFieldRef fileKeyRef")
exactly_one("LifecycleHandler", "exec httpGet tcpSocket sleep")
exactly_one("Probe", "exec httpGet tcpSocket grpc")
at_most_one("EnvVar", "value valueFrom")
at_most_one("VolumeMount", "subPath subPathExpr")
only_with("SeccompProfile AppArmorProfile", "localhostProfile", "type", "Localhost", is_needed=True)
unique("Container", "ports", "name")
unique("Container", "volumeMounts", "mountPath")
unique("Container", "resizePolicy", "resourceName")


@rule("EnvVar EnvFromSource")
def _variable_name(variable: Stanza) -> Faults:
    form = _VARIABLE if variable.minor >= 32 else _VARIABLE_BEFORE_1_32
    return variable.check("name" if variable.has("name") else "prefix", form)


@rule("ObjectFieldSelector")
def _field_path(selector: Stanza) -> Faults:
    one_key = re.fullmatch(r"metadata\.(labels|annotations)\['(.*)'\]", selector["fieldPath"] or "")
    if one_key is None:
        form = _IN_VARIABLES if "env" in selector.path else _IN_FILES
        yield from selector.check("fieldPath", form)
    elif not forms.ANY_CASE_QUALIFIED_NAME.fits(one_key[2]):
        yield selector.fault("fieldPath", f"names a key that {forms.QUALIFIED_NAME.problem}")


@rule("ResourceFieldSelector")
def _divisor(selector: Stanza) -> Faults:
    allowed = _DIVISORS["cpu" if (selector["resource"] or "").endswith("cpu") else "other"]
    divisor = read_quantity(selector["divisor"])
    if divisor and divisor not in map(read_quantity, allowed.split()):
        yield selector.fault("divisor", forms.among(allowed).problem, given="resource")


@rule("ResourceRequirements")
def _requests_fit_limits(resources: Stanza) -> Faults:
    requests, limits = resources["requests"] or {}, resources["limits"] or {}
    for name in requests:
        request, limit = read_quantity(requests[name]), read_quantity(limits.get(name))
        here, there = ("requests", name), ("limits", name)
        if (_is_extended(name) or name.startswith("hugepages-")) and request != limit:
            yield resources.fault(here, "must have an equal limit", "set both", given=there)
        elif request is not None and limit is not None and request > limit:
            yield resources.fault(here, "is more than its limit", "change both", given=there)
    for name in filter(_is_extended, limits):
        if (read_quantity(limits[name]) or 0) % 1:
            yield resources.fault(("limits", name), "must be a whole number")


def _is_extended(resource: str) -> bool:
    return "/" in resource and "kubernetes.io/" not in resource


@rule("SecurityContext")
def _escalation(context: Stanza) -> Faults:
    if context["allowPrivilegeEscalation"] is not False:
        return
    problem = "is not allowed where allowPrivilegeEscalation is false"
    if context["privileged"]:
        yield context.fault("privileged", problem, given="allowPrivilegeEscalation")
    if "CAP_SYS_ADMIN" in (context["capabilities.add"] or ()):
        problem = f"has CAP_SYS_ADMIN, which {problem}"
        yield context.fault("capabilities.add", problem, given="allowPrivilegeEscalation")


@rule("Container")
def _role_in_the_pod(container: Stanza) -> Faults:
    is_init = container.path[-2] == "initContainers"
    if container.minor >= 35:
        yield from container.check("restartPolicy", forms.among("Always OnFailure Never"))
    elif is_init:
        yield from container.check("restartPolicy", forms.exactly("Always"))
    elif container.minor < 34 and container.has("restartPolicy"):
        yield container.fault("restartPolicy", "belongs to the pod, or to an init container")
    if is_init and container["restartPolicy"] != "Always":
        for field in filter(container.has, (*_PROBES, "lifecycle")):
            problem = "is allowed in an init container only with `restartPolicy: Always`"
            yield container.fault(field, problem, given="restartPolicy")
    if container.has(grace := "readinessProbe.terminationGracePeriodSeconds"):
        yield container.fault(grace, "is not allowed in a readiness probe")


@rule("Container")
def _mount_modes(container: Stanza) -> Faults:
    for mount in container.stanzas("volumeMounts"):
        is_shared = mount["mountPropagation"] == "Bidirectional"
        if is_shared and not container["securityContext.privileged"]:
            problem = "can be Bidirectional only if privileged"
            others = (container.at("securityContext.privileged"),)
            yield Fault(mount.at("mountPropagation"), problem, others=others)
