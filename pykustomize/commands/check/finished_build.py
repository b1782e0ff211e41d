"""One finished build, as the rules are shown it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from pykustomize.base.lazy import lazy
from pykustomize.base.places import Place
from pykustomize.base.trees import KeyPath
from pykustomize.commands.check.hosts import hosts_in
from pykustomize.commands.check.inventory import Inventory, entries_of
from pykustomize.commands.check.patchings import Patching
from pykustomize.commands.check.references import Reference, References
from pykustomize.commands.check.trees import same_path_in
from pykustomize.commands.check.unlisted import Folder, UnlistedFile, unlisted_files
from pykustomize.kube.resource import DEFAULT_NAMESPACE, Resource, ResourceId
from pykustomize.kustomize.generators.data import ConfigMapGenerator
from pykustomize.kustomize.run import Part
from pykustomize.kustomize.steps import Generation


class FinishedBuild:
    """A build's resources, and how they came to be."""

    def __init__(self) -> None:
        self.resources: list[Resource] = []
        self.parts: Sequence[Part] = ()
        self.identities: dict[Resource, set[ResourceId]] = {}
        """Each identity that a resource has had, even those that its lineage forgot."""
        self.folders: dict[str, Folder] = {}
        self.patchings: dict[Resource, list[Patching]] = {}
        self.generations: dict[Resource, Generation] = {}
        self.release_places: dict[Resource, Place] = {}

    def __contains__(self, resource: Resource) -> bool:
        return resource in self._members

    @lazy
    def _members(self) -> set[Resource]:
        return set(self.resources)

    @lazy
    def unlisted_files(self) -> list[UnlistedFile]:
        return unlisted_files(list(self.folders.values()), self.resources)

    @lazy
    def unlisted_objects(self) -> dict[tuple[str, str], UnlistedFile]:
        """The unlisted files, by each object's kind and name.

        An object that is in several is left out: those are alternatives, as for dev and prod.
        """
        pairs = [
            ((entry.kind, entry.name), file)
            for file in self.unlisted_files
            for resource in file.objects
            for entry in entries_of(resource)
        ]
        counts = Counter(key for key, _ in pairs)
        return {key: file for key, file in pairs if counts[key] == 1}

    @lazy
    def namespaces(self) -> set[str]:
        """The namespaces that are known to exist."""
        return {DEFAULT_NAMESPACE, *(resource.id.namespace for resource in self.resources)}

    @lazy
    def _cluster_of(self) -> dict[Resource, str]:
        return {resource: part.cluster for part in self.parts for resource in part.resources}

    @lazy
    def _inventories(self) -> dict[str, Inventory]:
        inventories: dict[str, Inventory] = defaultdict(Inventory)
        for resource in self.resources:
            earlier_names = {id_.name for id_ in self.identities.get(resource, ())}
            inventories[self._cluster_of.get(resource, "")].add(resource, earlier_names)
        return inventories

    def namespaces_of(self, resource: Resource) -> set[str]:
        """Return each namespace that a resource has been in."""
        return {id_.namespace for id_ in self.identities.get(resource, ())}

    def cluster_around(self, resource: Resource) -> Inventory:
        """Return the objects that go to the same cluster as a resource."""
        return self._inventories[self._cluster_of.get(resource, "")]

    @lazy
    def references(self) -> list[tuple[Resource, Reference]]:
        """Each reference, after the resource that makes it."""
        kinds = {resource.id.kind for resource in self.resources}
        finder = References(kinds.union(kind for kind, _ in self.unlisted_objects))
        return [
            (resource, reference)
            for resource in self.resources
            for reference in (*finder.made_by(resource), *hosts_in(resource, self.namespaces))
        ]

    @lazy
    def _followed(self) -> dict[tuple[str, int], Resource]:
        owners = (part.owner for part in self.parts)
        return {(owner.place.file, owner.place.start_line): owner for owner in owners}

    def as_written(self, place: Place) -> Place:
        """A setting of a followed object may come from a patch, which is then the one to change."""
        if place.outer is not None:
            return place.within(self.as_written(place.outer))
        owner = self._followed.get((place.file, place.start_line))
        patch = self._patch_that_sets(owner, place.path) if owner and place.path else None
        return place if patch is None else self.as_written(patch)

    def is_from_chart(self, resource: Resource, path: KeyPath) -> bool:
        return resource in self.release_places and not self._patch_that_sets(resource, path)

    def _patch_that_sets(self, resource: Resource, path: KeyPath) -> Place | None:
        patchings = reversed(self.patchings.get(resource, ()))
        return next(filter(None, (each.place_that_sets(path) for each in patchings)), None)

    def _place_of_generated(self, resource: Resource, key: str | int) -> Place:
        """Look in the generator that made a resource, and in those that merged into it."""
        names = {(id_.kind, id_.name) for id_ in self.identities[resource]}
        found = resource.place
        for made, (generator, _, context) in self.generations.items():
            is_merged = made.lineage.behavior and (made.id.kind, made.id.name) in names
            if isinstance(generator, ConfigMapGenerator) and (made is resource or is_merged):
                for name, _, place in generator.pairs(context):
                    if name == key:
                        found = place if place.line else generator.place
        return found

    def place_of(self, resource: Resource, path: KeyPath) -> Place:
        """Return where a field is written: in a patch, a file, or its chart's entry."""
        if place := self._patch_that_sets(resource, path) or self.release_places.get(resource):
            return place
        if resource in self.generations:
            return self._place_of_generated(resource, path[-1]) if path else resource.place
        if patchings := self.patchings.get(resource):
            path = same_path_in(patchings[0].before, resource.body, path)
        return resource.place.child(*path)
