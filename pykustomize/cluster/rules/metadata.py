"""Names, labels, annotations and selectors."""

from __future__ import annotations

from typing import Any

from pykustomize.cluster.builtin import group_of, is_built_in
from pykustomize.cluster.rules import forms
from pykustomize.cluster.rules.tables import (
    REQUIRED,
    Check,
    EachKey,
    Faults,
    FieldChecks,
    Stanza,
    fields,
    rule,
)

ANNOTATION_BYTES = 256 * 1024
LABELS: list[Check] = [EachKey(forms.QUALIFIED_NAME), forms.LABEL_VALUE]

_FREE_NAMES = """
    APIService CertificateSigningRequest ClusterRole ClusterRoleBinding ClusterTrustBundle
    Event IPAddress PodDisruptionBudget Role RoleBinding StorageVersion
"""
_NAMES = {
    **dict.fromkeys(_FREE_NAMES.split(), forms.PATH_SEGMENT),
    "Namespace": forms.DNS_LABEL,
    "StatefulSet": forms.DNS_LABEL,
    # The names of its jobs get 11 characters more, and go into a label.
    "CronJob": forms.DNS_NAME._replace(longest=52),
}
_POD_SECURITY_MODE = forms.among("enforce audit warn")
_LEVEL = forms.among("privileged baseline restricted")
_VERSION = forms.matching(r"latest|v1\.(0|[1-9]\d*)", "must be latest or a version such as v1.34")
_WITH_STRICT_FINALIZERS = ("", "apps", "batch", "networking.k8s.io", "rbac.authorization.k8s.io")
_STANDARD_FINALIZERS = ("kubernetes", "orphan", "foregroundDeletion")
_FINALIZER = forms.Form(
    lambda name: "/" in name or name in _STANDARD_FINALIZERS, "must start with `domain/`"
)

_FIELDS: FieldChecks = {
    "PodTemplateSpec PersistentVolumeClaimTemplate": {
        "metadata.labels": LABELS,
        "metadata.annotations": EachKey(forms.ANY_CASE_QUALIFIED_NAME),
    },
    "NamespaceSpec": {"finalizers": [forms.QUALIFIED_NAME, _FINALIZER]},
    "LabelSelector": {"matchLabels": LABELS},
    "LabelSelectorRequirement": {
        "key": [REQUIRED, forms.QUALIFIED_NAME],
        "operator": [REQUIRED, forms.among("In NotIn Exists DoesNotExist")],
        "values": forms.LABEL_VALUE,
    },
}
fields(_FIELDS)


def metadata_faults(whole: Stanza, is_namespaced: bool) -> Faults:
    """The server drops the namespace of a kind that has none, and makes up a LimitRange's name."""
    metadata = whole.stanza("metadata")
    if not metadata.has("generateName") and whole["kind"] != "LimitRange":
        yield from metadata.check("name", REQUIRED)
    name_form = _name_form(whole)
    yield from metadata.check("name", name_form)
    if name_form is forms.DNS_NAME:
        yield from metadata.check("generateName", forms.NAME_PREFIX)
    if is_namespaced:
        yield from metadata.check("namespace", forms.DNS_LABEL)
    yield from _faults_beyond_names(metadata)
    if group_of(whole["apiVersion"]) in _WITH_STRICT_FINALIZERS:
        yield from metadata.check("finalizers", _FINALIZER)


def inner_metadata_faults(metadata: Stanza) -> Faults:
    """An object within another needs no name, and may have nearly any."""
    yield from metadata.check("name", forms.PATH_SEGMENT)
    yield from metadata.check("namespace", forms.DNS_LABEL)
    yield from _faults_beyond_names(metadata)


def _faults_beyond_names(metadata: Stanza) -> Faults:
    yield from metadata.check("labels", *LABELS)
    yield from metadata.check("annotations", EachKey(forms.ANY_CASE_QUALIFIED_NAME))
    yield from metadata.check("finalizers", forms.QUALIFIED_NAME)
    if _byte_size(metadata["annotations"] or {}) > ANNOTATION_BYTES:
        yield metadata.fault("annotations", "must not be over 256 KiB in all")
    for owner in metadata.stanzas("ownerReferences"):
        for field in ("apiVersion", "kind", "name", "uid"):
            yield from owner.check(field, REQUIRED)


def _name_form(whole: Stanza) -> forms.Form:
    api_version, kind = whole["apiVersion"], whole["kind"]
    if not is_built_in(api_version):
        # OpenShift serves kinds without CRDs, and their names are freer.
        is_free = group_of(api_version).endswith(".openshift.io")
        return forms.PATH_SEGMENT if is_free else forms.DNS_NAME
    if kind == "Service":
        return forms.service_name(whole.minor)
    if kind == "Job" and not whole["spec.manualSelector"]:
        return forms.DNS_NAME._replace(longest=63)
    return _NAMES.get(kind, forms.DNS_NAME)


def _byte_size(texts: dict[str, str]) -> int:
    return sum(len(f"{key}{text}".encode(errors="replace")) for key, text in texts.items())


@rule("LabelSelectorRequirement NodeSelectorRequirement ScopedResourceSelectorRequirement")
def _values_fit_the_operator(term: Stanza) -> Faults:
    if term["operator"] in ("In", "NotIn"):
        yield from term.needs("values", "operator")
    elif term["operator"] in ("Exists", "DoesNotExist"):
        yield from term.forbids("values", "operator")


def is_met(term: dict[str, Any], labels: dict[str, str]) -> bool:
    """Say whether labels meet an item of `matchExpressions`."""
    operator, value = term.get("operator"), labels.get(term.get("key", ""))
    if operator in ("In", "NotIn"):
        return (value in term.get("values", ())) is (operator == "In")
    return (value is None) is (operator == "DoesNotExist")


@rule("Namespace")
def _pod_security_labels(namespace: Stanza) -> Faults:
    for key, value in (namespace["metadata.labels"] or {}).items():
        prefix, _, name = key.partition("/")
        path = ("metadata", "labels", key)
        if prefix != "pod-security.kubernetes.io":
            continue
        if problem := _POD_SECURITY_MODE.problem_with(name.removesuffix("-version")):
            yield namespace.fault(path, f"is a key whose name {problem}")
        elif problem := (_VERSION if name.endswith("-version") else _LEVEL).problem_with(value):
            yield namespace.fault(path, problem)
