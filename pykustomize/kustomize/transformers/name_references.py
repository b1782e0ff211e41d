"""Makes the fields that name another object follow its renames."""

from collections.abc import Callable
from functools import lru_cache, partial
from operator import attrgetter
from typing import Any

from pykustomize import yaml
from pykustomize.kube.field_config import NameReference
from pykustomize.kube.field_specs import FieldSpec, KindFilter
from pykustomize.kube.fields import Tree, is_scalar, set_text
from pykustomize.kube.resource import DEFAULT_NAMESPACE, NO_SCOPE, Resource, ResourceId
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.transformers import referents
from pykustomize.kustomize.transformers.base import Transformer
from pykustomize.kustomize.transformers.referents import Pool
from pykustomize.yaml import KeyPath, text_at

_Written = Callable[[ResourceId], object]
_NAME, _NAME_AND_NAMESPACE = attrgetter("name"), attrgetter("name", "namespace")


class NameReferenceTransformer(Transformer):
    references: list[NameReference]

    def apply(self, resources: ResourceSet, context: Context) -> None:
        renamed, announce = _Renamed(resources), partial(context.observer.step, self)
        references = tuple(self.references)
        for resource in resources:
            if fields := _fields_of_kind(references, *resource.original_key[:3]):
                referrer = _Referrer(resource, renamed, announce)
                for spec, target in fields:
                    for parent, key in spec.slots(resource):
                        referrer.update(parent, key, spec, target)
                resources.refresh(resource)

    def follows(self, resource: Resource, path: KeyPath, named: ResourceId) -> bool:
        """Say whether a field, or the mapping that it is in, is known to name such an object."""
        keys = [step for step in path if type(step) is str]
        fields = _fields_of_kind(tuple(self.references), *resource.original_key[:3])
        return any(kind.selects(named) and spec.keys in (keys, keys[:-1]) for spec, kind in fields)


@lru_cache(1024)
def _fields_of_kind(
    references: tuple[NameReference, ...], group: str, version: str, kind: str
) -> list[tuple[FieldSpec, NameReference]]:
    """Most builds have the default references, so a whole repository works this out once."""
    id_ = ResourceId(group, version, kind, "", "")
    return [(spec, each) for each in references for spec in each.field_specs if spec.selects(id_)]


class _Renamed:
    def __init__(self, resources: ResourceSet) -> None:
        self.pool = Pool([resource for resource in resources if resource.lineage.earlier_ids])
        self.untouched = {r.key for r in resources if r.is_in_release and not r.lineage.earlier_ids}
        """A plain resource would have an earlier identity, from being put in its namespace."""
        self._moved_to: dict[str, set[str]] = {}
        for resource in resources:
            if not resource.is_in_release:
                destinations = self._moved_to.setdefault(resource.original_key.namespace, set())
                destinations.add(resource.key.namespace)

    def any_began_in(self, namespace: str, now_in: set[str] | None) -> bool:
        destinations = self._moved_to.get(namespace)
        return bool(destinations and (now_in is None or not now_in.isdisjoint(destinations)))


class _Referrer:
    def __init__(
        self, resource: Resource, renamed: _Renamed, announce: Callable[[Resource, Resource], None]
    ) -> None:
        self._announce = announce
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
            referent = self._choose(self._candidates(name, spec, target), name, spec, _NAME)
            if referent is not None and referent.id.name != name:
                self._announce(self._resource, referent)
                set_text(parent, key, referent.id.name)
            return
        if "name" not in node:
            raise spec.misfit(self._resource, "it is a mapping with no name")
        name = yaml.text_of(node["name"])
        candidates = self._candidates(name, spec, target)
        if "namespace" in node:
            candidates = self._in_namespace(candidates, yaml.text_of(node["namespace"]))
        referent = self._choose(candidates, name, spec, _NAME_AND_NAMESPACE)
        if referent is not None:
            for field, text in (("name", referent.id.name), ("namespace", referent.id.namespace)):
                if text and text != text_at(node, field):
                    self._announce(self._resource, referent)
                    set_text(node, field, text)

    def _candidates(self, name: str, spec: FieldSpec, target: KindFilter) -> Pool:
        pool = self._renamed.pool.having(referents.earlier_names, name)
        if not pool.members:
            return pool
        pool = _once_of_kind(pool, target)
        role: Any = self._resource.body.get("roleRef") if spec.path.endswith("roleRef/name") else {}
        if type(role) is dict and "apiGroup" in role and "kind" in role:
            group, kind = yaml.text_of(role["apiGroup"]), yaml.text_of(role["kind"])
            pool = _once_of_kind(pool, KindFilter(spec.place, group=group, kind=kind))
        if self._visible is None:
            return pool
        pool = pool.having(referents.present_namespace, *sorted(self._visible))
        return pool.where(self._resource.key.namespace, self._can_reach)

    def _can_reach(self, other: Resource) -> bool:
        if other.key.namespace in (NO_SCOPE, self._resource.key.namespace):
            return True
        return other.id.kind == "ServiceAccount" and bool(other.id.namespace)

    def _in_namespace(self, pool: Pool, namespace: str) -> Pool:
        """A written namespace is the original one if anything began there, else the present one."""
        if self._resource.is_in_release:
            return pool.having(referents.present_namespace, namespace)
        if self._renamed.any_began_in(namespace, self._visible):
            found = pool.having(referents.original_namespace, namespace)
        else:
            found = pool.having(referents.present_namespace, namespace)
        return found if found.members else pool.having(referents.aliases, namespace)

    def _choose(self, pool: Pool, name: str, spec: FieldSpec, written: _Written) -> Resource | None:
        """Several will do if the same would be `written` for each."""
        pool = pool.renamed_with(self._resource)
        if len(pool.members) > 1:
            first = pool.members[0].id
            for other in pool.where(written, lambda r: written(r.id) != written(first)).members:
                raise spec.misfit(self._resource, f"it could mean {first} or {other.id}")
        if not pool.members or self._means_untouched(pool.members[0].key._replace(name=name)):
            return None
        return pool.members[0]

    def _means_untouched(self, key: ResourceId) -> bool:
        """A referrer that was not renamed means the chart's resource that still has the name."""
        is_renamed = self._resource.lineage.prefixes or self._resource.lineage.suffixes
        return not is_renamed and key in self._renamed.untouched


def _once_of_kind(pool: Pool, kind: KindFilter) -> Pool:
    return pool.where(
        kind.gvk, lambda resource: any(map(kind.selects, resource.lineage.earlier_ids))
    )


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
