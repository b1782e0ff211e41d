"""A pod: what ties its containers together, and where it may run."""

from __future__ import annotations

from pykustomize.base.trees import items_at, node_at, value_at
from pykustomize.base.wording import nearest
from pykustomize.cluster.faults import Fault
from pykustomize.cluster.rules import forms
from pykustomize.cluster.rules.containers import ID, RESOURCE
from pykustomize.cluster.rules.metadata import LABELS
from pykustomize.cluster.rules.tables import (
    NOT_EMPTY,
    EachKey,
    Faults,
    FieldChecks,
    Stanza,
    at_most,
    fields,
    repeats,
    required,
    required_unless,
    rule,
    unique,
)

_SYSCTL_WORD = "[a-z0-9]([-_a-z0-9]*[a-z0-9])?"
_SEARCH_DOMAIN = forms.matching(
    rf"\.|_?{_SYSCTL_WORD}(\._?{_SYSCTL_WORD})*\.?", "must be a lower-case domain name", 254
)
_UNLESS_EXISTS = required_unless("the operator is Exists")

required(
    {
        "HostAlias": "ip",
        "NodeSelector": "nodeSelectorTerms",
        "NodeSelectorRequirement": "key operator",
        "PodAffinityTerm": "topologyKey",
        "PodDNSConfigOption PodOS PodResourceClaim PodSchedulingGate Sysctl": "name",
        "PodReadinessGate": "conditionType",
        "PodSpec": "containers",
        "Pod PodTemplateSpec": "spec",
        "PreferredSchedulingTerm": "weight",
        "TopologySpreadConstraint": "maxSkew topologyKey whenUnsatisfiable",
        "WeightedPodAffinityTerm": "weight podAffinityTerm",
    }
)
_FIELDS: FieldChecks = {
    "PodSpec": {
        "activeDeadlineSeconds": forms.between(1, 2**31 - 1),
        "hostname subdomain": forms.DNS_LABEL,
        "nodeName priorityClassName runtimeClassName serviceAccountName": forms.DNS_NAME,
        "nodeSelector": LABELS,
        "overhead": EachKey(RESOURCE),
        "securityContext.seLinuxChangePolicy": forms.among("Recursive MountOption"),
        "preemptionPolicy runtimeClassName": NOT_EMPTY,
    },
    "PodSecurityContext": {"fsGroup supplementalGroups": ID, "fsGroupChangePolicy": NOT_EMPTY},
    "HostAlias": {"ip": forms.IP_ADDRESS, "hostnames": forms.DNS_NAME},
    "PodDNSConfig": {
        "nameservers": [at_most(3), forms.IP_ADDRESS],
        "searches": [at_most(32), _SEARCH_DOMAIN],
    },
    "PodOS": {"name": forms.among("linux windows")},
    "PodReadinessGate": {"conditionType": forms.QUALIFIED_NAME},
    "PodResourceClaim resource.DeviceRequest": {"name": forms.DNS_LABEL},
    "PodSchedulingGate": {"name": forms.QUALIFIED_NAME},
    "Sysctl": {
        "name": forms.matching(rf"({_SYSCTL_WORD}[./])*{_SYSCTL_WORD}", "must name a sysctl", 253)
    },
    "NodeSelectorRequirement Toleration": {"key": forms.QUALIFIED_NAME},
    "PreferredSchedulingTerm WeightedPodAffinityTerm": {"weight": forms.between(1, 100)},
    "PodAffinityTerm": {
        "topologyKey matchLabelKeys": forms.QUALIFIED_NAME,
        "namespaces": forms.DNS_LABEL,
    },
    "TopologySpreadConstraint": {
        "maxSkew minDomains": forms.POSITIVE,
        "matchLabelKeys": forms.QUALIFIED_NAME,
    },
}
fields(_FIELDS)
unique("PodSpec", "containers initContainers", "name")
unique("PodSpec", "volumes", "name")
unique("PodSecurityContext", "sysctls", "name")


@rule("PodSpec")
def _mounts_have_volumes(pod: Stanza) -> Faults:
    claims = ("spec", "volumeClaimTemplates")
    names = [volume["name"] for volume in pod.stanzas("volumes")]
    sources = [volume.at("name") for volume in pod.stanzas("volumes")]
    for index, claim in items_at(pod.whole, *claims):
        names.append(node_at(claim, ("metadata", "name")))
        sources.append((*claims, index, "metadata", "name"))
    for container in pod.stanzas("containers", "initContainers"):
        for mount in container.stanzas("volumeMounts", "volumeDevices"):
            if mount.has("name") and mount["name"] not in names:
                alike = nearest(mount["name"], filter(None, names), likeness=0.7)
                advice = f"did you mean {alike[0]}?" if alike else "add the volume, or remove this"
                others = tuple(sources) or (pod.at("volumes"),)
                yield Fault(mount.path, "names a volume that the pod does not have", advice, others)


@rule("PodSpec")
def _host_ports(pod: Stanza) -> Faults:
    taken: dict[object, Stanza] = {}
    for port in (port for each in pod.stanzas("containers") for port in each.stanzas("ports")):
        number = port["hostPort"]
        if pod["hostNetwork"] and number and number != port["containerPort"]:
            problem = "must equal containerPort with hostNetwork"
            others = (port.at("containerPort"), pod.at("hostNetwork"))
            yield Fault(port.at("hostPort"), problem, others=others)
        key = number, port["protocol"] or "TCP", port["hostIP"] or ""
        if number and (earlier := taken.setdefault(key, port)) is not port:
            yield Fault(port.at("hostPort"), "is taken already", "", (earlier.at("hostPort"),))


@rule("PodSpec")
def _settings_agree(pod: Stanza) -> Faults:
    if not pod.has("serviceAccountName"):
        yield from pod.check("serviceAccount", forms.DNS_NAME)
    if pod["dnsPolicy"] == "None":
        yield from pod.needs("dnsConfig.nameservers", "dnsPolicy")
    if pod["shareProcessNamespace"] and pod["hostPID"]:
        yield from pod.forbids("shareProcessNamespace", "hostPID")
    if pod["hostUsers"] is False:
        shared = ("hostPID", "hostIPC", "hostNetwork") if pod.minor < 35 else ("hostPID", "hostIPC")
        for field in shared:
            if pod[field]:
                yield from pod.forbids(field, "hostUsers")
    if pod.has("ephemeralContainers"):
        yield pod.fault("ephemeralContainers", "can only be added to a running pod")


@rule("SleepAction")
def _sleep_ends_in_time(sleep: Stanza) -> Faults:
    pod_path = sleep.path[:-5]  # without containers.0.lifecycle.preStop.sleep
    at = (*pod_path, "terminationGracePeriodSeconds")
    grace = value_at(sleep.whole, at, 30)
    if (sleep["seconds"] or 0) > max(grace, 1):
        yield Fault(sleep.at("seconds"), "is over the pod's grace period", others=(at,))


@rule("PodSpec")
def _spreads_differ(pod: Stanza) -> Faults:
    for action in ("DoNotSchedule", "ScheduleAnyway"):
        spreads = pod.stanzas("topologySpreadConstraints")
        yield from repeats((s for s in spreads if s["whenUnsatisfiable"] == action), "topologyKey")


@rule("TopologySpreadConstraint")
def _spread(spread: Stanza) -> Faults:
    if spread["whenUnsatisfiable"] == "ScheduleAnyway":
        yield from spread.forbids("minDomains", "whenUnsatisfiable")
    if spread.has("matchLabelKeys"):
        yield from spread.needs("labelSelector", "matchLabelKeys")


@rule("Toleration")
def _toleration(toleration: Stanza) -> Faults:
    if toleration["operator"] == "Exists":
        yield from toleration.forbids("value", "operator")
    elif toleration["operator"] not in ("Gt", "Lt"):
        yield from toleration.check("key", _UNLESS_EXISTS, given="operator")
        yield from toleration.check("value", forms.LABEL_VALUE)
    if toleration["effect"] != "NoExecute":
        yield from toleration.forbids("tolerationSeconds", "effect")


@rule("NodeSelectorRequirement")
def _node_term(term: Stanza) -> Faults:
    is_of_a_field = term.path[-2] == "matchFields"
    if is_of_a_field:
        yield from term.check("key", forms.exactly("metadata.name"))
        yield from term.check("operator", forms.among("In NotIn"))
    if (is_of_a_field or term["operator"] in ("Gt", "Lt")) and len(term["values"] or ()) != 1:
        yield term.fault("values", "must have exactly one item", given="operator")
    if term.minor >= 33 and "nodeSelectorTerms" in term.path and not is_of_a_field:
        yield from term.check("values", forms.LABEL_VALUE)


@rule("PodSpec")
def _claims_are_the_pods(pod: Stanza) -> Faults:
    names = {claim["name"] for claim in pod.stanzas("resourceClaims")}
    for container in pod.stanzas("containers", "initContainers"):
        for claim in container.stanzas("resources.claims"):
            if claim["name"] not in names:
                problem = "is not in the pod's resourceClaims"
                yield Fault(claim.path, problem, "", (pod.at("resourceClaims"),))
