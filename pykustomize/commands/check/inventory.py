"""The objects that a build puts in one cluster, by kind and name."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from pykustomize.commands.check.references import Reference
from pykustomize.kube.resource import Resource
from pykustomize.yaml import text_at

# Kinds whose controller makes a Secret, with the field that names it. Else it has their name.
_SECRET_MAKERS = {
    "Certificate": ("spec", "secretName"),
    "ExternalSecret": ("spec", "target", "name"),
    "SealedSecret": ("spec", "template", "metadata", "name"),
}
_MADE_BY_THE_CLUSTER = (("ServiceAccount", "default"), ("Service", "kubernetes"))


class Referent(NamedTuple):
    """An object, and the resource that it is or that makes it."""

    group: str
    kind: str
    name: str
    resource: Resource

    def fits(self, reference: Reference) -> bool:
        # Knative, for one, has a kind `Service` too.
        groups = (self.group,) if self.kind in ("Service", "Secret") else ("", self.group)
        return reference.kind in ("", self.kind) and reference.group in groups


class Referents:
    def __init__(self) -> None:
        self._by_name: dict[str, list[Referent]] = {}
        self._by_earlier_name: dict[str, list[Referent]] = {}

    def add(self, resource: Resource, earlier_names: set[str]) -> None:
        for entry in entries_of(resource):
            self._by_name.setdefault(entry.name, []).append(entry)
            if entry.name == resource.id.name and entry.kind != "Namespace":
                for name in earlier_names - {entry.name}:
                    self._by_earlier_name.setdefault(name, []).append(entry)

    def named(self, reference: Reference) -> list[Referent]:
        """Return the objects that have the reference's name, in any namespace."""
        return _fitting(self._by_name, reference)

    def once_named(self, reference: Reference) -> list[Referent]:
        """Return the objects that had the reference's name before they were renamed."""
        return _fitting(self._by_earlier_name, reference)


def _fitting(index: dict[str, list[Referent]], reference: Reference) -> list[Referent]:
    if (reference.kind, reference.name) in _MADE_BY_THE_CLUSTER:
        return []
    return [entry for entry in index.get(reference.name, ()) if entry.fits(reference)]


def entries_of(resource: Resource) -> Iterator[Referent]:
    group, _, kind, name, _ = resource.id
    yield Referent(group, kind, name, resource)
    if kind in _SECRET_MAKERS:
        yield Referent(
            "", "Secret", text_at(resource.body, *_SECRET_MAKERS[kind]) or name, resource
        )
