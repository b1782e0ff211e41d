"""The rules of `check`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from pykustomize import building
from pykustomize.audit.references import Reference, references_in
from pykustomize.engine.run import Built, Target
from pykustomize.engine.session import Session
from pykustomize.kube.fields import Tree
from pykustomize.kube.resource import DEFAULT_NAMESPACE, NO_SCOPE, Resource, ResourceId
from pykustomize.kube.scopes import GroupKind, is_cluster_scoped, scopes_in_crds
from pykustomize.observer import Observer
from pykustomize.records import Place, dotted
from pykustomize.reports import Finding, Mistake
from pykustomize.yaml import text_at

if TYPE_CHECKING:
    from pykustomize.helm import Chart, ReleaseSpec, Rendering

RULES = (
    "wrong-namespace",
    "shared-object",
    "unused-patch",
    "ineffective-null",
    "ignored-version",
    "split-release",
)
_MADE_BY_THE_CLUSTER = (("ServiceAccount", "default"), ("Service", "kubernetes"))

_Homes = dict[tuple[str, str], set[str]]


class Examination(NamedTuple):
    """What one build shows, in a form that a worker process can send back."""

    name: str
    findings: list[Finding]
    used_settings: set[tuple[str, int | None, str]]
    objects: list[tuple[ResourceId, Place]]
    scopes: dict[GroupKind, bool]
    remarks: building.Remarks


class _NullWatcher(Observer):
    """Finds each null in valuesInline that was meant to remove a value which still stands."""

    wants_every_mistake = True

    def __init__(self) -> None:
        self.mistakes: list[Mistake] = []

    def rendered(
        self, spec: ReleaseSpec, chart: Chart, rendering: Rendering, resources: list[Resource]
    ) -> None:
        from pykustomize.helm.values import value_at

        for values, place in (each for layer in spec.layers for each in layer.written(chart)):
            for path in _null_paths(values, ()) if place.path else ():
                if value_at(rendering.values, ".".join(path)) not in (None, "", [], {}):
                    message = f"the null at {dotted(path)} leaves the chart's default standing"
                    advice = (
                        "put the null in a file under additionalValuesFiles, "
                        "or use `valuesMerge: replace`"
                    )
                    release, where = f"release {rendering.release_name}", place.child(*path)
                    self.mistakes.append(
                        Mistake("ineffective-null", release, where, message, advice)
                    )


def _null_paths(values: Tree, above: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for key, value in values.items():
        if value is None:
            yield (*above, key)
        elif type(value) is dict:
            yield from _null_paths(value, (*above, key))


def examine(session: Session, target: Target, name: str) -> Examination:
    watcher = _NullWatcher()
    built = building.build(session, target, watcher)
    building.write_if_asked(built, session.options)
    findings = list(_wrong_namespaces(built))
    for rule, subject, place, message, advice in (*built.report.mistakes, *watcher.mistakes):
        findings.append(
            Finding(rule, subject, place.field, place.file, place.line, message, advice)
        )
    return Examination(
        name,
        findings,
        {(place.file, place.line, place.field) for place in built.report.used_settings},
        [(resource.id, resource.place) for resource in built.resources],
        scopes_in_crds(resource.body for resource in built.resources),
        building.Remarks.of(built)._replace(warnings=[]),
    )


def conclude(examinations: list[Examination], recursive: bool) -> list[Finding]:
    """Roots that were found, not named, may be for different clusters, and so cannot clash."""
    used = set().union(*(each.used_settings for each in examinations))
    findings = [
        finding
        for each in examinations
        for finding in each.findings
        if (finding.file, finding.line, finding.field) not in used
    ]
    findings += () if recursive else _shared_objects(examinations)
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
    place = (
        resource.place.child(*reference.path)
        if resource.lineage.behavior is None
        else resource.place
    )
    return Finding(
        "wrong-namespace",
        str(resource.id),
        dotted(reference.path),
        place.file,
        place.line,
        f"{subject} refers to {wanted} in {where}, but the build has that only in {found_in}",
        advice,
    )


def _shared_objects(examinations: list[Examination]) -> Iterator[Finding]:
    scopes = {kind: scope for each in examinations for kind, scope in each.scopes.items()}
    makers: dict[tuple[str, ...], list[tuple[str, ResourceId, Place]]] = {}
    names: set[str] = set()
    for number, each in enumerate(examinations, 1):
        # Two refs of one git URL are shown alike.
        target = f"{each.name} ({number})" if each.name in names else each.name
        names.add(target)
        for id_, place in each.objects:
            group, _, kind, name, namespace = id_
            if is_cluster_scoped((group, kind), lambda: scopes):
                namespace = NO_SCOPE
            makers.setdefault((group, kind, name, namespace), []).append((target, id_, place))
    for (*_, namespace), made in makers.items():
        targets = dict.fromkeys(target for target, _, _ in made)
        if len(targets) < 2:
            continue
        _, id_, place = made[0]
        if namespace == NO_SCOPE:
            field, advice = "metadata.name", "install it once, or give each its own name"
        else:
            field, advice = "metadata.namespace", "give each its own namespace or name"
        message = f"it is made by each of {', '.join(targets)}, so they would fight over it"
        yield Finding("shared-object", str(id_), field, place.file, place.line, message, advice)
