"""What extends the API server: webhooks, admission policies, CRDs and API services."""

from __future__ import annotations

from pykustomize.cluster.rules import forms
from pykustomize.cluster.rules.tables import (
    NO_REPEATS,
    NOT_EMPTY,
    REQUIRED,
    Faults,
    FieldChecks,
    Stanza,
    Whole,
    exactly_one,
    fields,
    only_with,
    required,
    rule,
    unique,
)
from pykustomize.cluster.structure import INT_OR_STRING, KEEPS_UNKNOWN

_WEBHOOKS = "admissionregistration.MutatingWebhook admissionregistration.ValidatingWebhook"
_RULES = "admissionregistration.RuleWithOperations admissionregistration.NamedRuleWithOperations"
_CLIENTS = "admissionregistration.WebhookClientConfig apiextensions.WebhookClientConfig"
_SERVICES = "admissionregistration.ServiceReference apiextensions.ServiceReference"
_KIND = forms.matching("[A-Za-z]([-A-Za-z0-9]*[A-Za-z0-9])?", "must be letters, digits and '-'", 63)
_SERVICE_PATH = forms.Form(
    lambda path: (
        path == "/"
        or (path[0] == "/" and all(map(forms.DNS_NAME.fits, path[1:].removesuffix("/").split("/"))))
    ),
    "must start with '/', and have segments of lower-case letters, digits, '-' and '.'",
)
_JSON_PATH = forms.matching(r"\..*", "must start with a dot")
_UNSUPPORTED = forms.Form(lambda value: not value, "is not supported in a CRD")
_TYPES = forms.among("object array string integer number boolean")

required(
    {
        _WEBHOOKS: "name clientConfig sideEffects admissionReviewVersions",
        _RULES: "apiGroups apiVersions operations resources",
        _SERVICES: "name namespace",
        "admissionregistration.MatchCondition admissionregistration.Variable": "name expression",
        "admissionregistration.ValidatingAdmissionPolicyBindingSpec": "policyName",
        "admissionregistration.ValidatingAdmissionPolicySpec": "matchConstraints.resourceRules",
        "admissionregistration.Validation": "expression",
        "apiextensions.CustomResourceColumnDefinition": "name type jsonPath",
        "apiextensions.CustomResourceDefinition apiregistration.APIService": "spec",
        "apiextensions.CustomResourceDefinitionNames": "plural kind",
        "apiextensions.CustomResourceDefinitionSpec": "group names scope versions",
        "apiextensions.CustomResourceDefinitionVersion": "name schema.openAPIV3Schema",
        "apiextensions.CustomResourceSubresourceScale": "specReplicasPath statusReplicasPath",
        "apiextensions.ValidationRule": "rule",
        "apiextensions.WebhookConversion": "clientConfig conversionReviewVersions",
        "apiregistration.APIServiceSpec": "version groupPriorityMinimum versionPriority",
        "apiregistration.ServiceReference": "name namespace",
    }
)
_FIELDS: FieldChecks = {
    _WEBHOOKS: {
        "name": [forms.DNS_NAME, forms.matching(r".+\..+\..+", "must have at least two dots")],
        "sideEffects": forms.among("None NoneOnDryRun"),
        "timeoutSeconds": forms.between(1, 30),
        "reinvocationPolicy": forms.among("Never IfNeeded"),
        "failurePolicy matchPolicy reinvocationPolicy": NOT_EMPTY,
        "admissionReviewVersions": [NO_REPEATS, forms.DNS_LABEL_FROM_A_LETTER],
    },
    _RULES: {
        "scope": [NOT_EMPTY, forms.among("Cluster Namespaced *")],
        "apiVersions operations resources": forms.FILLED,
    },
    "admissionregistration.ValidatingAdmissionPolicyBindingSpec": {
        "policyName": forms.DNS_NAME,
        "validationActions": [REQUIRED, NO_REPEATS],
    },
    "admissionregistration.Validation": {
        "reason": forms.among("Forbidden Invalid RequestEntityTooLarge Unauthorized")
    },
    _SERVICES: {"port": forms.PORT, "path": _SERVICE_PATH},
    _CLIENTS: {
        "url": forms.matching("https://[^/?#@]+(/[^?#]*)?", "must be https, with no login or query")
    },
    "apiextensions.CustomResourceDefinitionSpec": {
        "group": [forms.DNS_NAME, forms.matching(r".+\..+", "must have a dot")],
        "scope": forms.among("Namespaced Cluster"),
        "preserveUnknownFields": forms.Form(lambda keeps: not keeps, "must be false"),
    },
    "apiextensions.CustomResourceDefinitionNames": {
        "plural singular shortNames categories": forms.DNS_LABEL_FROM_A_LETTER,
        "kind listKind": _KIND,
    },
    "apiextensions.CustomResourceDefinitionVersion": {"name": forms.DNS_LABEL_FROM_A_LETTER},
    "apiextensions.CustomResourceColumnDefinition": {
        "type": forms.among("string integer number boolean date"),
        "jsonPath": _JSON_PATH,
        "format": forms.among("byte date date-time double float int32 int64 password"),
    },
    "apiextensions.CustomResourceSubresourceScale": {
        "specReplicasPath statusReplicasPath labelSelectorPath": _JSON_PATH
    },
    "apiextensions.JSONSchemaProps": {
        "id $ref uniqueItems": _UNSUPPORTED,
        "definitions dependencies patternProperties": Whole(_UNSUPPORTED),
        "x-kubernetes-list-type": forms.among("atomic set map"),
        "x-kubernetes-map-type": forms.among("atomic granular"),
    },
    "apiextensions.CustomResourceConversion": {"strategy": [REQUIRED, forms.among("None Webhook")]},
    "apiregistration.APIServiceSpec": {
        "groupPriorityMinimum": forms.between(1, 20000),
        "versionPriority": forms.between(1, 1000),
    },
    "apiregistration.ServiceReference": {"port": forms.PORT},
}
fields(_FIELDS)
exactly_one(_CLIENTS, "service url")
unique(
    "admissionregistration.MutatingWebhookConfiguration "
    "admissionregistration.ValidatingWebhookConfiguration",
    "webhooks",
    "name",
)

only_with(
    "apiextensions.CustomResourceConversion", "webhook", "strategy", "Webhook", is_needed=True
)
unique("apiextensions.CustomResourceDefinitionSpec", "versions", "name")


@rule(f"{_WEBHOOKS} apiextensions.WebhookConversion")
def _speaks_a_known_version(webhook: Stanza) -> Faults:
    for field in filter(webhook.has, ("admissionReviewVersions", "conversionReviewVersions")):
        if {"v1", "v1beta1"}.isdisjoint(webhook[field]):
            yield webhook.fault(field, "must have v1 or v1beta1", given=field)


@rule(_RULES)
def _wildcard_stands_alone(entry: Stanza) -> Faults:
    for field in filter(entry.has, ("apiGroups", "apiVersions", "operations")):
        if "*" in entry[field] and len(entry[field]) > 1:
            yield entry.fault(field, "cannot have '*' beside other items")


def _name_is_made_of(whole: Stanza, first: str, second: str) -> Faults:
    if whole["metadata.name"] != f"{whole[first] or ''}.{whole[second] or ''}":
        problem = f"must be {first}, a dot and {second}"
        yield whole.fault("metadata.name", problem, given=f"{first} {second}")


@rule("apiregistration.APIService")
def _api_service(service: Stanza) -> Faults:
    yield from _name_is_made_of(service, "spec.version", "spec.group")
    if service["spec.insecureSkipTLSVerify"]:
        yield from service.forbids("spec.caBundle", "spec.insecureSkipTLSVerify")


@rule("apiextensions.CustomResourceDefinition")
def _definition(crd: Stanza) -> Faults:
    yield from _name_is_made_of(crd, "spec.names.plural", "spec.group")
    stored = [version["storage"] for version in crd.stanzas("spec.versions")]
    if stored and stored.count(True) != 1:
        flags = tuple(version.at("storage") for version in crd.stanzas("spec.versions"))
        fault = crd.fault("spec.versions", "must have exactly one with `storage: true`")
        yield fault._replace(others=flags)
    approval = "api-approved.kubernetes.io"
    is_protected = f".{crd['spec.group']}".endswith((".k8s.io", ".kubernetes.io"))
    if is_protected and approval not in (crd["metadata.annotations"] or ()):
        annotation = ("metadata", "annotations", approval)
        yield crd.fault(annotation, "is required with this group", given="spec.group")


@rule("apiextensions.JSONSchemaProps")
def _is_structural(schema: Stanza) -> Faults:
    """Schemas in `anyOf` and the like only add conditions, so they need no type."""
    kind = schema["type"]
    is_in_a_choice = any(step in ("allOf", "anyOf", "oneOf", "not") for step in schema.path)
    if kind in ("object", "string") or is_in_a_choice:
        return
    yield from schema.check("type", _TYPES)
    if kind == "array":
        yield from schema.needs("items", "type")
    elif not (schema[INT_OR_STRING] or schema[KEEPS_UNKNOWN]):
        yield from schema.check("type", REQUIRED)
