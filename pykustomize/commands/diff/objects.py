"""Which object of the old side is which of the new."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from operator import attrgetter
from typing import NamedTuple

from pykustomize.commands.diff.builds import Group, SideBuild
from pykustomize.history.matching import paired
from pykustomize.kube.resource import Resource
from pykustomize.yaml import write

_NAME_HASH = re.compile(r"-[245-9bcdfghkmt]{10}\Z")
_EMPTY = Group(None, "", [], ())


class GroupPair(NamedTuple):
    label: str | None
    old: Group
    new: Group


def paired_groups(old: SideBuild, new: SideBuild, loosely: bool) -> Iterator[GroupPair]:
    by_name = [_owner_kind_and_name] if loosely else []
    pairs = paired(old.groups(), new.groups(), [attrgetter("label")], by_name)
    only_old = _really_missing([before for before, after in pairs if before and not after], new)
    only_new = _really_missing([after for before, after in pairs if after and not before], old)
    for before, after in pairs:
        if (before and after) or before in only_old or after in only_new:
            yield GroupPair((after or before or _EMPTY).label, before or _EMPTY, after or _EMPTY)


def _owner_kind_and_name(group: Group) -> Hashable:
    return group.owner and (group.owner.id.kind, group.owner.id.name)


def _really_missing(groups: list[Group], other: SideBuild) -> list[Group]:
    """Leave out the groups that the other side lacks because their owner failed, or its owner."""
    not_known_gone = {each.id for each in other.built.resources if other.built.failures}
    missing = []
    for group in groups:
        if group.owner and group.owner.id in not_known_gone:
            not_known_gone.update(each.id for each in group.resources)
        else:
            missing.append(group)
    return missing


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
    # As for `web-staging` in the namespace `staging`, and `web-prod` in `prod`.
    lambda resource: without_hash(resource).replace(resource.id.namespace, ""),
    # A chart puts the release's name into its objects' names, so go by their template.
    lambda resource: resource.placement and resource.place.file,
    _template_of,
    lambda resource: resource.id.kind == "Namespace",
]
