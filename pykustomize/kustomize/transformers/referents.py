"""The resources that a name reference could mean, indexed since many may share a name."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from operator import attrgetter

from pykustomize.kube.resource import Resource

Affixes = tuple[str, ...]
_TermsOf = Callable[[Resource], Iterable[Hashable]]


class Pool:
    """Resources in build order. Each narrower pool is worked out once."""

    __slots__ = ("_indexes", "_subsets", "members")

    def __init__(self, members: list[Resource]) -> None:
        self.members = members
        self._indexes: dict[_TermsOf, dict[Hashable, list[Resource]]] = {}
        self._subsets: dict[Hashable, Pool] = {}

    def having(self, terms_of: _TermsOf, *terms: Hashable) -> Pool:
        """Return the members that have any of the terms."""
        if terms_of not in self._indexes:
            index = self._indexes[terms_of] = {}
            for member in self.members:
                for term in terms_of(member):
                    index.setdefault(term, []).append(member)
        key = terms_of, terms
        if key not in self._subsets:
            found = {m for term in terms for m in self._indexes[terms_of].get(term, ())}
            self._subsets[key] = Pool(sorted(found, key=attrgetter("position")))
        return self._subsets[key]

    def where(self, key: Hashable, test: Callable[[Resource], bool]) -> Pool:
        """Return the members that pass a test. The same key must mean the same test."""
        if key not in self._subsets:
            self._subsets[key] = Pool(list(filter(test, self.members)))
        return self._subsets[key]

    def renamed_with(self, referrer: Resource) -> Pool:
        """Of several, keep those whose latest prefixes and suffixes are the referrer's."""
        pool, prefixes, suffixes = self, referrer.lineage.prefixes, referrer.lineage.suffixes
        if len(pool.members) > 1:
            pool = pool._ending_like(_prefix_terms, prefixes)._ending_like(_suffix_terms, suffixes)
        if len(pool.members) > 1:
            # Only now does it count against one that it has none where the other has some.
            has = bool(prefixes), bool(suffixes)
            pool = pool.where(
                has, lambda r: (bool(r.lineage.prefixes), bool(r.lineage.suffixes)) == has
            )
        return pool

    def _ending_like(self, terms_of: _TermsOf, affixes: Affixes) -> Pool:
        if not affixes:
            return self
        shorter = [("is", ending) for ending in _endings(affixes)]
        return self.having(terms_of, ("ends with", affixes), *shorter)


def _endings(affixes: Affixes) -> list[Affixes]:
    return [affixes[start:] for start in range(len(affixes) + 1)]


def _affix_terms(affixes: Affixes) -> list[Hashable]:
    return [("is", affixes), *(("ends with", ending) for ending in _endings(affixes))]


def _prefix_terms(resource: Resource) -> list[Hashable]:
    return _affix_terms(resource.lineage.prefixes)


def _suffix_terms(resource: Resource) -> list[Hashable]:
    return _affix_terms(resource.lineage.suffixes)


def earlier_names(resource: Resource) -> Iterable[str]:
    return (id_.name for id_ in resource.lineage.earlier_ids)


def present_namespace(resource: Resource) -> Iterable[str]:
    return (resource.key.namespace,)


def original_namespace(resource: Resource) -> Iterable[str]:
    return (resource.original_key.namespace,)


def aliases(resource: Resource) -> Iterable[str]:
    return resource.aliases
