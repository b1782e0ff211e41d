"""Roles and their bindings, quotas, limits and classes of pods."""

from __future__ import annotations

from itertools import combinations

from pykustomize.cluster.quantities import read_quantity
from pykustomize.cluster.rules import forms
from pykustomize.cluster.rules.containers import RESOURCE
from pykustomize.cluster.rules.metadata import LABELS
from pykustomize.cluster.rules.tables import (
    NOT_EMPTY,
    REQUIRED,
    EachKey,
    Faults,
    FieldChecks,
    Stanza,
    fields,
    required,
    rule,
    unique,
)

_RBAC = forms.exactly("rbac.authorization.k8s.io")
_COUNTED = (
    "pods|services|services.nodeports|services.loadbalancers|replicationcontrollers|resourcequotas"
    "|secrets|configmaps|persistentvolumeclaims"
)
_QUOTA = forms.matching(
    rf"((limits|requests)\.)?(cpu|memory|ephemeral-storage)|requests\.storage|(requests\.)?hugepages-.*"
    rf"|{_COUNTED}|.+/.+",
    "must be a resource such as limits.cpu or pods, or `domain/name`",
)
_WITH_A_DOMAIN = forms.matching(".+/.+", "must be `domain/name`")
_IN_ORDER = ("min", "defaultRequest", "default", "max")

required(
    {
        "LimitRangeItem": "type",
        "ScopedResourceSelectorRequirement": "scopeName operator",
        "node.RuntimeClass": "handler",
        "rbac.AggregationRule": "clusterRoleSelectors",
        "rbac.PolicyRule": "verbs",
        "rbac.RoleBinding rbac.ClusterRoleBinding": "roleRef",
        "rbac.RoleRef rbac.Subject": "kind name",
    }
)
_FIELDS: FieldChecks = {
    "rbac.RoleRef": {"apiGroup": _RBAC, "name": forms.PATH_SEGMENT},
    "rbac.RoleBinding": {"roleRef.kind": forms.among("Role ClusterRole")},
    "rbac.ClusterRoleBinding": {"roleRef.kind": forms.exactly("ClusterRole")},
    "rbac.Subject": {"kind": forms.among("ServiceAccount User Group")},
    "ResourceQuotaSpec": {"hard": [EachKey(_QUOTA), EachKey(forms.QUALIFIED_NAME), forms.AMOUNT]},
    "LimitRangeItem": {
        "type": [
            forms.either(forms.among("Container Pod PersistentVolumeClaim"), _WITH_A_DOMAIN),
            forms.QUALIFIED_NAME,
        ]
    },
    "node.RuntimeClass": {"handler": forms.DNS_LABEL, "scheduling.nodeSelector": LABELS},
    "scheduling.PriorityClass": {"preemptionPolicy": NOT_EMPTY},
    "coordination.LeaseSpec": {
        "leaseDurationSeconds": forms.POSITIVE,
        "leaseTransitions": forms.NOT_NEGATIVE,
    },
}
fields(_FIELDS)
unique("LimitRangeSpec", "limits", "type")


@rule("rbac.PolicyRule")
def _policy_rule(policy: Stanza) -> Faults:
    if not policy.has("nonResourceURLs"):
        yield from policy.check("apiGroups", REQUIRED)
        yield from policy.check("resources", REQUIRED)
    elif policy.whole["kind"] == "Role":
        yield policy.fault("nonResourceURLs", "is allowed only in a ClusterRole")
    else:
        for field in ("apiGroups", "resources", "resourceNames"):
            yield from policy.at_most_one(("nonResourceURLs", field))


@rule("rbac.Subject")
def _subject(subject: Stanza) -> Faults:
    if subject["kind"] == "ServiceAccount":
        yield from subject.check("name", forms.DNS_NAME, given="kind")
        yield from subject.forbids("apiGroup", "kind")
        if subject.whole["kind"] == "ClusterRoleBinding":
            yield from subject.needs("namespace", "kind")
    else:
        yield from subject.check("apiGroup", _RBAC, given="kind")


@rule("LimitRangeItem")
def _limits_are_in_order(item: Stanza) -> Faults:
    if item["type"] in ("Container", "Pod"):
        for field in _IN_ORDER:
            yield from item.check(field, EachKey(RESOURCE), given="type")
    for lower, upper in combinations(_IN_ORDER, 2):
        for name, amount in (item[lower] or {}).items():
            least, most = read_quantity(amount), read_quantity((item[upper] or {}).get(name))
            if least is not None and most is not None and least > most:
                yield item.fault((lower, name), f"is more than {upper}", given=(upper, name))
    for field in ("default", "defaultRequest"):
        if item["type"] == "Pod" and item[field]:
            yield from item.forbids(field, "type")
    if item["type"] == "PersistentVolumeClaim" and not item.has("min.storage"):
        yield from item.needs("max.storage", "type")


@rule("scheduling.PriorityClass")
def _priority(priority: Stanza) -> Faults:
    name = priority["metadata.name"] or ""
    if not name.startswith("system-"):
        yield from priority.check("value", forms.between(-(2**31), 10**9))
    elif name not in ("system-node-critical", "system-cluster-critical"):
        yield priority.fault("metadata.name", "must not start with system-")
