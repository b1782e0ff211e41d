"""The resources of a kustomization, in order, indexed by identity, its parts, and metadata."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from operator import attrgetter
from typing import Any

from pykustomize.errors import ResourceError
from pykustomize.kube.dotted import DottedIndex
from pykustomize.kube.fields import Tree
from pykustomize.kube.resource import DEFAULT_NAMESPACE, NO_SCOPE, Resource, ResourceId

Group = dict[Resource, None]
"""The resources that have a term, or once had it: callers check what they get."""
_TermsOf = Callable[[Resource], Iterable[Any]]


class _Index:
    def __init__(self, terms_of: _TermsOf) -> None:
        self._terms_of = terms_of
        self._groups: dict[Any, Group] = {}
        self._texts_by_field: dict[str, DottedIndex] | None = None

    def add(self, resource: Resource) -> None:
        for term in self._terms_of(resource):
            if term not in self._groups:
                self._groups[term] = {}
                self._add_text(term)
            self._groups[term][resource] = None

    def get(self, term: Hashable) -> Group:
        return self._groups.get(term) or {}

    def matching(self, field: str, pattern: str) -> list[Group]:
        """Where each term is a field and a text, look one up by a pattern with dots."""
        if self._texts_by_field is None:
            self._texts_by_field = {}
            for term in self._groups:
                self._add_text(term)
        texts = self._texts_by_field.get(field)
        return [self._groups[field, text] for text in texts.matching(pattern)] if texts else []

    def _add_text(self, term: tuple[str, str]) -> None:
        if self._texts_by_field is not None:
            field, text = term
            if field not in self._texts_by_field:
                self._texts_by_field[field] = DottedIndex()
            self._texts_by_field[field].add(text)


def _total_size(groups: list[Group]) -> int:
    return sum(map(len, groups))


def _all_keys(resource: Resource) -> list[ResourceId]:
    return [resource.key, *resource.lineage.earlier_ids]


def _alias_keys(resource: Resource) -> list[ResourceId]:
    return [key.in_namespace(alias) for alias in resource.aliases for key in _all_keys(resource)]


def _search_terms(resource: Resource) -> Iterator[tuple[str, str]]:
    for key in _all_keys(resource):
        yield "name", key.name
        yield "kind", key.kind
        yield "group", key.group
        yield "namespace", key.namespace
    for namespace in (resource.id.namespace, *resource.aliases):
        yield "namespace", namespace


def _label_terms(resource: Resource) -> Iterable[tuple[str, str]]:
    return resource.labels.items()


def _annotation_terms(resource: Resource) -> Iterable[tuple[str, str]]:
    return resource.annotations.items()


class ResourceSet:
    def __init__(self, is_cluster_scoped: Callable[[str, str], bool]) -> None:
        self._is_cluster_scoped = is_cluster_scoped
        self._members: dict[Resource, None] = {}
        self._added = 0
        self._by_key: dict[ResourceId, list[Resource]] = {}
        self._clashes: dict[ResourceId, None] = {}
        # Made on first use: most kustomizations never look a resource up.
        self._indexes: dict[_TermsOf, _Index] = {}
        self._identity_indexes: list[_Index] = []
        self._followers: list[Callable[[Resource], object]] = []
        self.memo: dict[Hashable, Any] = {}
        """What one step worked out about the members, for a later one. See `follow`."""

    def __iter__(self) -> Iterator[Resource]:
        return iter(list(self._members))

    def __contains__(self, resource: Resource) -> bool:
        return resource in self._members

    def __len__(self) -> int:
        return len(self._members)

    def key_of(self, id_: ResourceId) -> ResourceId:
        if self._is_cluster_scoped(id_.api_version, id_.kind):
            return id_.in_namespace(NO_SCOPE)
        return id_ if id_.namespace else id_.in_namespace(DEFAULT_NAMESPACE)

    def add(self, resource: Resource) -> None:
        resource.key = self.key_of(resource.id)
        resource.position = self._added
        self._added += 1
        self._members[resource] = None
        self._claim_key(resource)
        self._tell_followers(resource)
        if resource.key in self._clashes:
            self.check_unique()

    def remove(self, resource: Resource) -> None:
        del self._members[resource]
        self._release_key(resource)
        self._tell_followers(resource)

    def replace_all(self, new_bodies: list[tuple[Resource, Tree]]) -> None:
        """Make these the members, in this order and with these bodies."""
        for resource in self:
            self.remove(resource)
        for resource, body in new_bodies:
            resource.body = body
            resource.take_id(ResourceId.of(body))
            self.add(resource)

    def refresh(self, resource: Resource) -> None:
        """Take note of a change to a member's body."""
        resource.quirks.spread_shared_values()
        id_ = ResourceId.of(resource.body)
        if id_ != resource.id:
            self._release_key(resource)
            resource.take_id(id_)
            resource.key = self.key_of(id_)
            self._claim_key(resource)
        self._tell_followers(resource)

    def check_unique(self, cause: str = "") -> None:
        """Refuse two resources with one identity. A rename may make them, and the next mend it."""
        for key in self._clashes:
            first, second = self._by_key[key][:2]
            raise twins_error(first, second, cause)

    def with_key(self, key: ResourceId) -> list[Resource]:
        """Return the resources that have this identity, or had it."""
        return [r for r in self._in_order(self._find(_all_keys, key)) if key in _all_keys(r)]

    def addressed_by(self, key: ResourceId) -> list[Resource]:
        """Return the best matches where one object is wanted: aliases are a last resort."""
        matches = self.with_key(key) or [
            r for r in self._in_order(self._find(_alias_keys, key)) if key in _alias_keys(r)
        ]
        return best_matches(matches, key.namespace)

    def candidates(self, fields: Iterable[tuple[str, str]]) -> list[Resource]:
        """Return at least the resources that have, or had, these names, kinds and namespaces."""
        return self.narrowed([[self._find(_search_terms, term)] for term in fields])

    def like(self, field: str, pattern: str) -> list[Group]:
        """Look up a part of the identity, by a pattern whose only special character is `.`."""
        if "." not in pattern:
            return [self._find(_search_terms, (field, pattern))]
        return self._index_by(_search_terms).matching(field, pattern)

    def marked(self, section: str, key: str, value: str) -> Group:
        """Look up an entry of `labels` or of `annotations`."""
        return self._find(_label_terms if section == "labels" else _annotation_terms, (key, value))

    def narrowed(self, conditions: list[list[Group]]) -> list[Resource]:
        """Return at least the members that, for each condition, are in one of its groups."""
        if not conditions:
            return list(self._members)
        smallest = conditions[0] if len(conditions) == 1 else min(conditions, key=_total_size)
        return self._in_order({resource for group in smallest for resource in group})

    def follow(self, follower: Callable[[Resource], object]) -> None:
        """Call a function with each member, and then with each that comes, changes or goes."""
        self._followers.append(follower)
        for resource in self._members:
            follower(resource)

    def _find(self, terms_of: _TermsOf, term: Hashable) -> Group:
        return self._index_by(terms_of).get(term)

    def _index_by(self, terms_of: _TermsOf) -> _Index:
        if terms_of not in self._indexes:
            index = self._indexes[terms_of] = _Index(terms_of)
            if terms_of in (_label_terms, _annotation_terms):
                self.follow(index.add)
            else:
                # Most changes leave a resource's identity alone, so these need not hear of all.
                self._identity_indexes.append(index)
                for resource in self._members:
                    index.add(resource)
        return self._indexes[terms_of]

    def _in_order(self, resources: Iterable[Resource]) -> list[Resource]:
        return sorted((r for r in resources if r in self._members), key=attrgetter("position"))

    def _tell_followers(self, resource: Resource) -> None:
        for follower in self._followers:
            follower(resource)

    def _claim_key(self, resource: Resource) -> None:
        for index in self._identity_indexes:
            index.add(resource)
        if is_created_namespace(resource):
            return
        holders = self._by_key.setdefault(resource.key, [])
        holders.append(resource)
        if len(holders) > 1:
            self._clashes[resource.key] = None

    def _release_key(self, resource: Resource) -> None:
        if is_created_namespace(resource):
            return
        holders = self._by_key[resource.key]
        holders.remove(resource)
        if len(holders) < 2:
            self._clashes.pop(resource.key, None)


def is_created_namespace(resource: Resource) -> bool:
    return resource.placement is not None and resource.placement.requested is not None


def best_matches(matches: list[Resource], namespace: str) -> list[Resource]:
    """Of several matches for one object, keep those that kustomize itself would make."""
    if len(matches) < 2:
        return matches

    def rank(resource: Resource) -> int:
        if is_created_namespace(resource):
            return 3 + resource.position
        if namespace not in resource.aliases:
            return 0
        return 1 if namespace == resource.aliases[0] else 2

    best = min(map(rank, matches))
    return [resource for resource in matches if rank(resource) == best]


def twins_error(first: Resource, second: Resource, cause: str = "") -> ResourceError:
    if not cause and any(r.placement and r.placement.filled_in for r in (first, second)):
        cause = "once the release's namespace is filled in"
    place = second.place
    message = f"{second.id} is in the build twice{cause and ' '}{cause}"
    if str(first.place) == str(place):
        message += "; this file is reached in two ways"
    else:
        message += f"; the other one is from {first.place}"
    return ResourceError(message, place.file, place.line)
