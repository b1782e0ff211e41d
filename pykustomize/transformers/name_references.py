"""Makes the fields that name another object follow its renames."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any

from pykustomize import yaml
from pykustomize.kube.field_config import NameReference
from pykustomize.kube.field_specs import FieldSpec, KindFilter
from pykustomize.kube.fields import Tree, is_scalar, set_text, text_at
from pykustomize.kube.resource import DEFAULT_NAMESPACE, NO_SCOPE, Resource
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.transformers.base import Context, Transformer


class NameReferenceTransformer(Transformer):
    references: list[NameReference]

    def apply(self, resources: ResourceSet, context: Context) -> None:
        renamed = _Renamed(resources)
        fields_by_kind: dict[tuple[str, ...], list[tuple[FieldSpec, NameReference]]] = {}
        for resource in resources:
            first = resource.original_key
            fields = fields_by_kind.get(first[:3])
            if fields is None:
                fields = fields_by_kind[first[:3]] = [
                    (spec, target)
                    for target in self.references
                    for spec in target.field_specs
                    if spec.selects(first)
                ]
            if fields:
                referrer = _Referrer(resource, renamed)
                for spec, target in fields:
                    for parent, key in spec.slots(resource):
                        referrer.update(parent, key, spec, target)
                resources.refresh(resource)


def _is_in_release(resource: Resource) -> bool:
    """Say whether the namespace rules for charts apply to a resource."""
    return resource.placement is not None and bool(resource.placement.namespace)


class _Renamed:
    """The resources that have an earlier identity, by earlier name and present namespace."""

    def __init__(self, resources: ResourceSet) -> None:
        self._by_name: dict[str, dict[str, list[Resource]]] = {}
        self._moved_to: dict[str, set[str]] = {}
        for resource in resources:
            namespace = resource.key.namespace
            if not _is_in_release(resource):
                self._moved_to.setdefault(resource.original_key.namespace, set()).add(namespace)
            for name in {id_.name for id_ in resource.earlier_ids}:
                self._by_name.setdefault(name, {}).setdefault(namespace, []).append(resource)

    def once_named(self, name: str, namespaces: Iterable[str] | None) -> list[Resource]:
        groups = self._by_name.get(name)
        if groups is None:
            return []
        found = [
            r for n in (groups if namespaces is None else namespaces) for r in groups.get(n, ())
        ]
        return sorted(found, key=attrgetter("position"))

    def any_began_in(self, namespace: str, now_in: set[str] | None) -> bool:
        destinations = self._moved_to.get(namespace)
        return bool(destinations and (now_in is None or not now_in.isdisjoint(destinations)))


class _Referrer:
    def __init__(self, resource: Resource, renamed: _Renamed) -> None:
        self._resource = resource
        self._renamed = renamed
        self._visible: set[str] | None = None
        """The namespaces that it can refer into. None means all."""
        if resource.key.namespace != NO_SCOPE:
            self._visible = {NO_SCOPE, resource.key.namespace, *_subject_namespaces(resource)}

    def update(self, parent: Tree, key: str, spec: FieldSpec, target: KindFilter) -> None:
        node = parent[key]
        if type(node) is not list:
            self._update_one(parent, key, spec, target)
            return
        for position, item in enumerate(node):
            if type(item) is list:
                raise spec.misfit(self._resource, "it is a list of lists")
            holder = {key: item}
            self._update_one(holder, key, spec, target)
            node[position] = holder[key]

    def _update_one(self, parent: Tree, key: str, spec: FieldSpec, target: KindFilter) -> None:
        node = parent[key]
        if yaml.is_null(node):
            return
        if is_scalar(node):
            name = yaml.text_of(node)
            referent = self._choose(self._candidates(name, spec, target), spec, attrgetter("name"))
            if referent is not None and referent.id.name != name:
                set_text(parent, key, referent.id.name)
            return
        if "name" not in node:
            raise spec.misfit(self._resource, "it is a mapping with no name")
        candidates = self._candidates(yaml.text_of(node["name"]), spec, target)
        if candidates and "namespace" in node:
            candidates = self._in_namespace(candidates, yaml.text_of(node["namespace"]))
        referent = self._choose(candidates, spec, attrgetter("name", "namespace"))
        if referent is not None:
            for field, text in (("name", referent.id.name), ("namespace", referent.id.namespace)):
                if text and text != text_at(node, field):
                    set_text(node, field, text)

    def _candidates(self, name: str, spec: FieldSpec, target: KindFilter) -> list[Resource]:
        candidates = self._renamed.once_named(name, self._visible)
        if not candidates:
            return candidates
        kinds = [target]
        role: Any = self._resource.body.get("roleRef") if spec.path.endswith("roleRef/name") else {}
        if type(role) is dict and "apiGroup" in role and "kind" in role:
            group, kind = yaml.text_of(role["apiGroup"]), yaml.text_of(role["kind"])
            kinds.append(KindFilter(spec.place, group=group, kind=kind))
        return [
            candidate
            for candidate in candidates
            if all(any(map(kind.selects, candidate.earlier_ids)) for kind in kinds)
            and self._can_reach(candidate)
        ]

    def _can_reach(self, other: Resource) -> bool:
        namespaces = self._resource.key.namespace, other.key.namespace
        if NO_SCOPE in namespaces or namespaces[0] == namespaces[1]:
            return True
        return other.id.kind == "ServiceAccount" and bool(other.id.namespace)

    def _in_namespace(self, candidates: list[Resource], namespace: str) -> list[Resource]:
        """A written namespace is the original one if anything began there, else the present one."""
        if _is_in_release(self._resource):
            return [r for r in candidates if r.key.namespace == namespace]
        as_original = self._renamed.any_began_in(namespace, self._visible)
        return [
            r
            for r in candidates
            if (r.original_key if as_original else r.key).namespace == namespace
        ] or [r for r in candidates if namespace in r.aliases]

    def _choose(self, candidates: list[Resource], spec: FieldSpec, written: Any) -> Resource | None:
        """Of several, take the one that was renamed together with the referrer."""
        for allow_none in (True, False):
            if len(candidates) > 1:
                candidates = [
                    other
                    for other in candidates
                    if _end_alike(other.prefixes, self._resource.prefixes, allow_none)
                    and _end_alike(other.suffixes, self._resource.suffixes, allow_none)
                ]
        if len(candidates) > 1 and len({written(other.id) for other in candidates}) > 1:
            names = " or ".join(str(other.id) for other in candidates[:3])
            raise spec.misfit(self._resource, f"it could mean {names}")
        return candidates[0] if candidates else None


def _end_alike(first: tuple[str, ...], second: tuple[str, ...], allow_none: bool) -> bool:
    shared = min(len(first), len(second))
    if not shared:
        return allow_none or first == second
    return first[-shared:] == second[-shared:]


def _subject_namespaces(resource: Resource) -> list[str]:
    subjects = resource.body.get("subjects")
    if resource.id.kind != "RoleBinding" or type(subjects) is not list:
        return []
    namespaces = []
    for subject in subjects:
        if text_at(subject, "kind") == "ServiceAccount" and "namespace" in subject:
            if not isinstance(subject["namespace"], str):
                raise resource.error(
                    f"the namespace of a subject of {resource.id} is blank or not text"
                )
            namespaces.append(subject["namespace"] or DEFAULT_NAMESPACE)
    return namespaces
