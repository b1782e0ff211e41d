"""Which object of the old side is which of the new."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from operator import attrgetter
from typing import NamedTuple

from pykustomize.diffing.builds import Group, SideBuild
from pykustomize.kube.resource import Resource
from pykustomize.matching import paired
from pykustomize.yaml import write

_NAME_HASH = re.compile(r"-[245-9bcdfghkmt]{10}\Z")


class GroupPair(NamedTuple):
    label: str | None
    old: Group
    new: Group


def paired_groups(old: SideBuild, new: SideBuild, loosely: bool) -> Iterator[GroupPair]:
    by_name = [lambda group: group.owner and (group.owner.kind, group.owner.name)] * loosely
    empty = Group(None, "", [], ())
    for before, after in paired(old.groups(), new.groups(), [attrgetter("label")], by_name):
        # A followed object that is missing may only have failed, or be below one that did.
        if (before or not old.built.failures) and (after or not new.built.failures):
            yield GroupPair((after or before or empty).label, before or empty, after or empty)


def paired_objects(
    groups: GroupPair, loosely: bool
) -> list[tuple[Resource | None, Resource | None]]:
    """Between commits an object with a new name is a new object, as it is to the cluster.

    Two folders are compared `loosely`: their namespaces, prefixes and release names may differ.
    """
    # Argo CD's hooks may share a `generateName`, and so an id.
    counts = Counter(each.id for each in groups.old.resources)
    counts |= Counter(each.id for each in groups.new.resources)

    def content(resource: Resource) -> Hashable:
        return resource.id, counts[resource.id] > 1 and write(resource.body)

    guesses = map(_of_one_kind, [*_STRICT_KEYS, *_LOOSE_KEYS * loosely])
    return paired(groups.old.resources, groups.new.resources, [content, attrgetter("id")], guesses)


def without_hash(resource: Resource) -> str:
    """Go by the look of the name, since the hash may be from an earlier build."""
    is_data = resource.id.kind in ("ConfigMap", "Secret")
    return _NAME_HASH.sub("", resource.id.name) if is_data else resource.id.name


def _of_one_kind(key: Callable[[Resource], Hashable]) -> Callable[[Resource], Hashable]:
    def with_kind(resource: Resource) -> Hashable:
        value = key(resource)
        return (resource.id.group, resource.id.kind, value) if value else None

    return with_kind


def _template_of(resource: Resource) -> str | None:
    return resource.place.file.rpartition("/templates/")[2] if resource.placement else None


_STRICT_KEYS: list[Callable[[Resource], Hashable]] = [
    lambda resource: (resource.key.namespace, resource.id.name),
    lambda resource: (resource.key.namespace, without_hash(resource)),
]
_LOOSE_KEYS: list[Callable[[Resource], Hashable]] = [
    lambda resource: (resource.original_key.namespace, resource.original_key.name),
    without_hash,
    lambda resource: resource.original_key.name,
    lambda resource: without_hash(resource).replace(resource.id.namespace, ""),
    lambda resource: resource.placement and resource.place.file,
    _template_of,
    lambda resource: resource.id.kind == "Namespace",
]
