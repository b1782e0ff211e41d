"""The rules of `check`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from pykustomize.audit.references import Reference, references_in
from pykustomize.engine.run import Built
from pykustomize.kube.resource import DEFAULT_NAMESPACE, NO_SCOPE, Resource
from pykustomize.kube.scopes import is_cluster_scoped, scopes_in_crds
from pykustomize.records import dotted
from pykustomize.reports import Finding
from pykustomize.yaml import text_at

RULES = (
    "wrong-namespace",
    "shared-object",
    "unused-patch",
    "ineffective-null",
    "ignored-version",
)
_MADE_BY_THE_CLUSTER = (("ServiceAccount", "default"), ("Service", "kubernetes"))

_Homes = dict[tuple[str, str], set[str]]


def find_mistakes(builds: Mapping[str, Built]) -> list[Finding]:
    findings = [finding for built in builds.values() for finding in _wrong_namespaces(built)]
    findings += _shared_objects(builds)
    findings += _idle_settings(list(builds.values()))
    return list(dict.fromkeys(findings))


def _wrong_namespaces(built: Built) -> Iterator[Finding]:
    homes = _homes(built.resources)
    namespaces = {DEFAULT_NAMESPACE, *(resource.id.namespace for resource in built.resources)}
    for resource in built.resources:
        for reference in references_in(resource, namespaces):
            found_in = homes.get((reference.kind, reference.name), set())
            if reference.path == ("spec", "externalName") and reference.name == resource.id.name:
                # It stands in for a Service of the same name elsewhere.
                found_in = found_in - {resource.id.namespace}
            # An object with no namespace may be applied into any.
            if found_in and reference.namespace and found_in.isdisjoint((reference.namespace, "")):
                yield _wrong_namespace(resource, reference, " or ".join(sorted(found_in)))


def _homes(resources: list[Resource]) -> _Homes:
    """Map each kind and name to the namespaces that have such an object."""
    homes: _Homes = {}
    for resource in resources:
        group, _, kind, name, namespace = resource.id
        if (group, kind) == ("cert-manager.io", "Certificate"):
            secret = text_at(resource.body, "spec", "secretName")
            homes.setdefault(("Secret", secret), set()).add(namespace)
        elif group:
            continue
        if (kind, name) not in _MADE_BY_THE_CLUSTER:
            homes.setdefault((kind, name), set()).add(namespace)
    return homes


def _wrong_namespace(resource: Resource, reference: Reference, found_in: str) -> Finding:
    wanted = f"{reference.kind} {reference.name}"
    # Even the namespace is part of a Secret's value.
    is_secret = resource.id.kind == "Secret" and reference.path[0] != "metadata"
    where = "another namespace" if is_secret else f"the namespace {reference.namespace}"
    subject = reference.host if reference.host and not is_secret else "it"
    if resource.placement is not None:
        advice = f"set the chart's value for it to use {found_in}, or patch the field"
    else:
        advice = f"make it say {found_in}, with a replacement if overlays change the namespace"
    place = resource.place.child(*reference.path) if resource.behavior is None else resource.place
    return Finding(
        "wrong-namespace",
        str(resource.id),
        dotted(reference.path),
        place.file,
        place.line,
        f"{subject} refers to {wanted} in {where}, but the build has that only in {found_in}",
        advice,
    )


def _shared_objects(builds: Mapping[str, Built]) -> Iterator[Finding]:
    scopes = scopes_in_crds(r.body for built in builds.values() for r in built.resources)
    makers: dict[tuple[str, ...], dict[str, Resource]] = {}
    for target, built in builds.items():
        for resource in built.resources:
            group, _, kind, name, namespace = resource.id
            if is_cluster_scoped((group, kind), lambda: scopes):
                namespace = NO_SCOPE
            makers.setdefault((group, kind, name, namespace), {})[target] = resource
    for (*_, namespace), by_target in makers.items():
        if len(by_target) < 2:
            continue
        resource = next(iter(by_target.values()))
        if namespace == NO_SCOPE:
            field, advice = "metadata.name", "install it once, or give each its own name"
        else:
            field, advice = "metadata.namespace", "give each its own namespace or name"
        message = f"it is made by each of {', '.join(by_target)}, so they would fight over it"
        place = resource.place
        yield Finding(
            "shared-object", str(resource.id), field, place.file, place.line, message, advice
        )


def _idle_settings(builds: list[Built]) -> Iterator[Finding]:
    used = {(p.file, p.start_line, p.path) for built in builds for p in built.notes.used_settings}
    for built in builds:
        for rule, subject, place, message, advice in built.notes.idle_settings:
            if (place.file, place.start_line, place.path) not in used:
                yield Finding(rule, subject, place.field, place.file, place.line, message, advice)
