"""One finished build, as the rules are shown it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from pykustomize.base.lazy import lazy
from pykustomize.base.places import Place
from pykustomize.base.trees import ABSENT, KeyPath, value_at
from pykustomize.commands.check.hosts import hosts_in
from pykustomize.commands.check.inventory import Referents, entries_of
from pykustomize.commands.check.references import Reference, References
from pykustomize.commands.check.unlisted import Folder, UnlistedFile, unlisted_files
from pykustomize.commands.judging import Judging
from pykustomize.history.causes import Merge, is_patch
from pykustomize.history.recorder import Recorder
from pykustomize.history.versions import Edit, Version, own_cause
from pykustomize.kube.fields import Tree
from pykustomize.kube.resource import DEFAULT_NAMESPACE, Resource
from pykustomize.kustomize.run import Built
from pykustomize.kustomize.session import Session
from pykustomize.sources.loader import Loader


class Patching(NamedTuple):
    """What a merge patch, or one operation of a JSON patch, did to a resource."""

    before: Tree
    version: Version

    @property
    def after(self) -> Tree:
        body: Tree = self.version.body
        return body

    @property
    def merge_patch(self) -> Tree | None:
        cause = own_cause(self.version.cause)
        return cause.patch.body if isinstance(cause, Merge) else None

    def place_of(self, path: KeyPath) -> Place:
        """Return the part of the patch that is nearest to a field of the patched resource."""
        edit = Edit(self.version, self.after, path, ABSENT, value_at(self.after, path))
        return self.version.cause.blame(edit).place or self.version.resource.place


class FinishedBuild:
    """A build's resources, and how they came to be."""

    def __init__(
        self,
        built: Built,
        recorder: Recorder,
        folders: dict[str, Folder],
        judging: Judging,
        session: Session,
        root: Loader | None,
    ) -> None:
        self.session = session
        self.root = root
        """The target's folder, if it is a local one."""
        self.judging = judging
        self.resources = built.resources
        self.parts = built.parts
        self.recorder = recorder
        self.folders = folders
        """The folder of each kustomization, by its real path."""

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
    def clusters(self) -> dict[str, list[Resource]]:
        """The resources that go to each cluster. The target's own has no name."""
        clusters: dict[str, list[Resource]] = defaultdict(list)
        for resource in self.resources:
            clusters[self._cluster_of.get(resource, "")].append(resource)
        return clusters

    @lazy
    def _inventories(self) -> dict[str, Referents]:
        inventories: dict[str, Referents] = defaultdict(Referents)
        for resource in self.resources:
            earlier_names = {id_.name for id_ in self.recorder.identities(resource)}
            inventories[self._cluster_of.get(resource, "")].add(resource, earlier_names)
        return inventories

    def namespaces_of(self, resource: Resource) -> set[str]:
        """Return each namespace that a resource has been in."""
        return {id_.namespace or DEFAULT_NAMESPACE for id_ in self.recorder.identities(resource)}

    def cluster_around(self, resource: Resource) -> Referents:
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

    def patchings(self, resource: Resource) -> Iterator[Patching]:
        for earlier, version in pairwise(self.recorder.versions.get(resource, ())):
            if is_patch(version.cause) and ABSENT not in (earlier.body, version.body):
                yield Patching(earlier.body, version)

    def last_edit(self, resource: Resource, path: KeyPath) -> Edit:
        """Return what set a field last or, if the resource never had it, the field above."""
        return self.recorder.fields(resource).nearest(path).edits[-1]

    def is_from_template(self, resource: Resource, path: KeyPath) -> bool:
        """Say whether a field still is as a chart printed it."""
        first = self.recorder.versions[resource][0]
        return (
            resource in self.recorder.release_of and self.last_edit(resource, path).version is first
        )

    def home_of(self, resource: Resource) -> Place:
        """Return where a resource is declared: in its file, its generator or its chart's entry."""
        release = self.recorder.release_of.get(resource)
        return release.spec.place if release else resource.place
