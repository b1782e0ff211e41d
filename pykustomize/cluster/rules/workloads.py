"""What runs pods, scales them and keeps them available."""

from __future__ import annotations

import re

from pykustomize.cluster.faults import Fault
from pykustomize.cluster.rules import forms
from pykustomize.cluster.rules.metadata import LABELS, is_met
from pykustomize.cluster.rules.schedules import SCHEDULE, TIME_ZONE
from pykustomize.cluster.rules.tables import (
    NOT_EMPTY,
    REQUIRED,
    Check,
    Faults,
    FieldChecks,
    Presence,
    Stanza,
    at_most_one,
    exactly_one,
    fields,
    only_with,
    required,
    rule,
)

_APPS = "apps.DeploymentSpec apps.StatefulSetSpec apps.DaemonSetSpec apps.ReplicaSetSpec"
_METRIC_SOURCES = ("Resource", "ContainerResource", "Pods", "Object", "External")
_SOME_PODS: list[Check] = [NOT_EMPTY, forms.COUNT_OR_PERCENT, forms.AT_MOST_ALL]
_STRATEGIES = "apps.DeploymentStrategy apps.StatefulSetUpdateStrategy"
_OF_INDEXED_JOBS = "backoffLimitPerIndex maxFailedIndexes successPolicy"
_POD_LABELS = "template.metadata.labels"
_KEEPING = forms.among("Retain Delete")

required(
    {
        "apps.Deployment apps.StatefulSet apps.DaemonSet apps.ReplicaSet": "spec",
        "batch.Job batch.CronJob batch.JobTemplateSpec autoscaling.HorizontalPodAutoscaler": "spec",
        _APPS: "selector template",
        "autoscaling.ContainerResourceMetricSource": "name container target",
        "autoscaling.CrossVersionObjectReference": "kind name",
        "autoscaling.ExternalMetricSource autoscaling.PodsMetricSource": "metric target",
        "autoscaling.HorizontalPodAutoscalerSpec": "scaleTargetRef maxReplicas",
        "autoscaling.HPAScalingPolicy": "type value periodSeconds",
        "autoscaling.MetricIdentifier": "name",
        "autoscaling.MetricSpec autoscaling.MetricTarget": "type",
        "autoscaling.ObjectMetricSource": "describedObject metric target",
        "autoscaling.PodsMetricSource": "target.averageValue",
        "autoscaling.ResourceMetricSource": "name target",
        "batch.CronJobSpec": "schedule jobTemplate",
        "batch.JobSpec ReplicationControllerSpec": "template",
        "batch.PodFailurePolicyOnExitCodesRequirement": "operator values",
        "batch.PodFailurePolicyRule": "action",
    }
)
_FIELDS: FieldChecks = {
    f"{_APPS} ReplicationControllerSpec": {
        "replicas minReadySeconds": forms.NOT_NEGATIVE,
        "template.spec.restartPolicy": forms.exactly("Always"),
    },
    "ReplicationControllerSpec": {"selector": LABELS},
    "apps.DeploymentSpec apps.DaemonSetSpec": {"revisionHistoryLimit": forms.NOT_NEGATIVE},
    "apps.RollingUpdateDeployment": {
        "maxSurge": [NOT_EMPTY, forms.COUNT_OR_PERCENT],
        "maxUnavailable": _SOME_PODS,
    },
    "apps.RollingUpdateStatefulSetStrategy": {"partition": forms.NOT_NEGATIVE},
    "apps.StatefulSetOrdinals": {"start": forms.NOT_NEGATIVE},
    "apps.StatefulSetPersistentVolumeClaimRetentionPolicy": {"whenDeleted whenScaled": _KEEPING},
    "batch.JobSpec": {
        "parallelism completions activeDeadlineSeconds backoffLimit": forms.NOT_NEGATIVE,
        "ttlSecondsAfterFinished backoffLimitPerIndex maxFailedIndexes": forms.NOT_NEGATIVE,
        "template.spec.restartPolicy": [REQUIRED, forms.among("OnFailure Never")],
        "managedBy": forms.DOMAIN_AND_PATH,
        "completionMode podReplacementPolicy": NOT_EMPTY,
    },
    "batch.CronJobSpec": {
        "schedule": SCHEDULE,
        "timeZone": [NOT_EMPTY, TIME_ZONE],
        "startingDeadlineSeconds": forms.NOT_NEGATIVE,
        "successfulJobsHistoryLimit failedJobsHistoryLimit": forms.NOT_NEGATIVE,
    },
    "policy.PodDisruptionBudgetSpec": {
        "minAvailable maxUnavailable": _SOME_PODS,
        "unhealthyPodEvictionPolicy": NOT_EMPTY,
    },
    "autoscaling.HorizontalPodAutoscalerSpec": {
        "maxReplicas targetCPUUtilizationPercentage": forms.POSITIVE
    },
    "autoscaling.CrossVersionObjectReference": {"kind name": forms.PATH_SEGMENT},
    "autoscaling.MetricIdentifier": {"name": forms.PATH_SEGMENT},
    "autoscaling.ContainerResourceMetricSource": {"container": forms.DNS_LABEL},
    "autoscaling.MetricSpec": {"type": forms.among(" ".join(_METRIC_SOURCES))},
    "autoscaling.MetricTarget": {
        "type": forms.among("Utilization Value AverageValue"),
        "value averageValue": forms.POSITIVE_AMOUNT,
        "averageUtilization": forms.POSITIVE,
    },
    "autoscaling.HPAScalingRules": {
        "stabilizationWindowSeconds": forms.between(0, 3600),
        "selectPolicy": [NOT_EMPTY, forms.among("Max Min Disabled")],
        "policies": Presence(([],), "must have an item"),
    },
    "autoscaling.HPAScalingPolicy": {
        "type": forms.among("Pods Percent"),
        "value": forms.POSITIVE,
        "periodSeconds": forms.between(1, 1800),
    },
}
fields(_FIELDS)
only_with(_STRATEGIES, "rollingUpdate", "type", "RollingUpdate -")
only_with("batch.JobSpec", _OF_INDEXED_JOBS, "completionMode", "Indexed")
at_most_one("policy.PodDisruptionBudgetSpec", "minAvailable maxUnavailable")
exactly_one("batch.PodFailurePolicyRule", "onExitCodes onPodConditions")
exactly_one(
    "autoscaling.ResourceMetricSource autoscaling.ContainerResourceMetricSource",
    "target.averageUtilization target.averageValue",
)
exactly_one("autoscaling.ExternalMetricSource", "target.value target.averageValue")
for _source in _METRIC_SOURCES:
    _field = _source[0].lower() + _source[1:]
    only_with("autoscaling.MetricSpec", _field, "type", _source, is_needed=True)


@rule(_APPS)
def _selects_its_pods(spec: Stanza) -> Faults:
    if spec.has("selector") and not any(spec["selector"].values()):
        yield spec.fault("selector", "must not be empty", "give it matchLabels")
    yield from _selector_faults(spec, "selector.matchLabels")
    if spec.has(deadline := "template.spec.activeDeadlineSeconds"):
        yield spec.fault(deadline, "is allowed only in a Job or a Pod")


@rule("ReplicationControllerSpec")
def _controller_selects_its_pods(spec: Stanza) -> Faults:
    return _selector_faults(spec, "selector")


def _selector_faults(spec: Stanza, field: str) -> Faults:
    labels, in_pods = spec[_POD_LABELS] or {}, spec.at(_POD_LABELS)
    for key, value in (spec[field] or {}).items():
        if labels.get(key) != value:
            problem = "differs from the selector" if key in labels else "is in the selector only"
            yield Fault((*in_pods, key), problem, "change both", ((*spec.at(field), key),))
    for term in spec.stanzas("selector.matchExpressions"):
        if not is_met(term.fields, labels):
            yield Fault(term.path, "does not fit the pods' labels", "change both", (in_pods,))


@rule("apps.DeploymentSpec")
def _deadline_is_after_readiness(spec: Stanza) -> Faults:
    if spec.fields.get("progressDeadlineSeconds", 600) <= (spec["minReadySeconds"] or 0):
        problem = "must be more than minReadySeconds"
        yield spec.fault("progressDeadlineSeconds", problem, given="minReadySeconds")


def _is_zero(amount: object) -> bool:
    return re.fullmatch("0+%?", str(amount)) is not None


@rule("apps.RollingUpdateDeployment")
def _rollout_can_start(update: Stanza) -> Faults:
    if _is_zero(update["maxSurge"]) and _is_zero(update["maxUnavailable"]):
        yield update.fault("maxUnavailable", "cannot be 0 where maxSurge is 0", given="maxSurge")


@rule("apps.DaemonSetUpdateStrategy")
def _surges_or_stops(strategy: Stanza) -> Faults:
    if strategy["type"] not in (None, "", "RollingUpdate"):
        return
    update = strategy.stanza("rollingUpdate")
    yield from update.check("maxSurge", *_SOME_PODS)
    yield from update.check("maxUnavailable", *_SOME_PODS)
    surge, unavailable = update.fields.get("maxSurge", 0), update.fields.get("maxUnavailable", 1)
    if _is_zero(surge) == _is_zero(unavailable):
        problem = "must be 0 if maxSurge is not, and only then; by default it is 1"
        yield update.fault("maxUnavailable", problem, given="maxSurge")


@rule("apps.StatefulSetSpec")
def _service_name(spec: Stanza) -> Faults:
    if spec.minor >= 33:
        yield from spec.check("serviceName", forms.DNS_LABEL)


@rule("batch.JobSpec")
def _job(spec: Stanza) -> Faults:
    is_in_cron_job = spec.path != ("spec",)
    if is_in_cron_job:
        if spec.has("selector") or spec["manualSelector"]:
            field = "selector" if spec.has("selector") else "manualSelector"
            yield spec.fault(field, "cannot be given in a CronJob", "remove it")
    elif spec["manualSelector"]:
        yield from spec.needs("selector", "manualSelector")
        yield from _selector_faults(spec, "selector.matchLabels")
    else:
        yield from _generated_selector(spec)
    if spec["completionMode"] == "Indexed" and spec.has("parallelism"):
        yield from spec.needs("completions", "completionMode")
    if spec["template.spec.restartPolicy"] == "OnFailure":
        yield from spec.forbids("podFailurePolicy", "template.spec.restartPolicy")


def _generated_selector(spec: Stanza) -> Faults:
    """The server labels a job's pods with its name and uid, and a selector must fit those."""
    name, labels = spec.whole.get("metadata", {}).get("name"), spec[_POD_LABELS] or {}
    generated = {"job-name": name, "batch.kubernetes.io/job-name": name}
    for key, value in (spec["selector.matchLabels"] or {}).items():
        if generated.get(key) != value:
            problem, advice = "is not a label that the server makes", "remove the selector"
            yield spec.fault(("selector", "matchLabels", key), problem, advice)
    for key in generated:
        if name and labels.get(key, name) != name:
            path = spec.at(("template", "metadata", "labels", key))
            yield Fault(path, "must be the job's name", "remove it", (("metadata", "name"),))


@rule("autoscaling.HorizontalPodAutoscalerSpec")
def _replica_range(spec: Stanza) -> Faults:
    # Later versions can scale to zero.
    yield from spec.check("minReplicas", forms.at_least(1 if spec.minor < 36 else 0))
    if (spec["minReplicas"] or 0) > (spec["maxReplicas"] or 0) > 0:
        yield spec.fault("maxReplicas", "is less than minReplicas", given="minReplicas")
    target = spec.stanza("scaleTargetRef")
    if spec.minor >= 34 and target.has("kind") and target["kind"] != "ReplicationController":
        in_a_group = forms.matching("[^/]+/[^/]*", "must have a group, as apps/v1 does")
        yield from target.check("apiVersion", REQUIRED, in_a_group, given="kind")
