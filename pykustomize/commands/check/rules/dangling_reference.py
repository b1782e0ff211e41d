"""`dangling-reference`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from pykustomize.base.places import Place
from pykustomize.base.reports import Rule
from pykustomize.base.trees import KeyPath
from pykustomize.commands.check.finder import Finder
from pykustomize.commands.check.finished_build import FinishedBuild
from pykustomize.commands.check.inventory import Referent
from pykustomize.commands.check.references import Reference
from pykustomize.commands.check.trees import pod_specs_in
from pykustomize.errors import ResourceError
from pykustomize.kube.field_path import Slot, match, split_path
from pykustomize.kube.resource import Resource
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kustomize.observer import Actor
from pykustomize.kustomize.transformers.name_references import NameReferenceTransformer
from pykustomize.kustomize.transformers.replacements import Replacement
from pykustomize.yaml import text_of

DANGLING_REFERENCE = Rule(
    "dangling-reference",
    "A reference keeps a name that the build changed, or left out",
    """
    ```yaml
    kind: HelmRelease
    spec:
      valuesFrom:
      - {kind: ConfigMap, name: settings}  # the generator made settings-4h2mbtbbt6
    ```

    - If kustomize does not know the field, or a replacement copied the name before a hash, a prefix
      or a suffix changed it, list the field as a `nameReference` in a file under `configurations`.
      Or set `disableNameSuffixHash`.
    - If a generator and its user are in different namespaces, give both the same one. A Flux object
      with none is taken to get it from a `targetNamespace`.
    - If a Service's name stands in a URL, put the new name in with a replacement.
    - If the object is in a file that nothing lists, add that to `resources`. An object that simply
      comes from elsewhere is no finding.

    A reference is told by its shape, in any kind: a `kind` beside a `name`, or a key that ends in a
    kind, such as `secretRef`, `backendRefs`, `existingSecret` or `serviceName`. A flag or a
    variable with such a name counts too. A `name` beside a `key` is taken for a Secret's, and any
    other `...Ref` in a custom resource for an object of the same API group. The Secrets that
    Certificates, ExternalSecrets and SealedSecrets make are known.
    """,
)


# A name that is copied into one of these is a label, not a reference.
_LABEL_KEYS = frozenset(("labels", "matchLabels", "selector"))


class _Copy(NamedTuple):
    """The name of `source`, as the replacement at `place` copied it."""

    name: str
    source: Resource
    target: Resource
    field_path: str
    place: Place


class DanglingReference(Finder):
    rules = (DANGLING_REFERENCE,)

    def __init__(self) -> None:
        super().__init__()
        self._resources: ResourceSet | None = None
        self._copies: list[_Copy] = []
        self._name_references: set[NameReferenceTransformer] = set()

    def transforming(self, transformer: Actor, resources: ResourceSet) -> None:
        self._resources = resources

    def step(
        self, actor: Actor | None, target: Resource | None = None, source: Resource | None = None
    ) -> None:
        if isinstance(actor, NameReferenceTransformer):
            self._name_references.add(actor)
        if not (isinstance(actor, Replacement) and actor.source and source and self._resources):
            return
        # A workload's name is copied to tell it what it is called, which a prefix does not change.
        if actor.source.path == "metadata.name" and not pod_specs_in(source.body):
            self._copies += (
                _Copy(source.id.name, source, resource, path, each.place)
                for each in actor.targets
                for resource in each.selected(self._resources)
                for path in each.field_paths
            )

    def finished(self, build: FinishedBuild) -> None:
        copied = {(c.target, path): c for c in self._copies for path in _stale_paths(c, build)}
        for (resource, path), copy in copied.items():
            message = (
                f"the replacement copies the name {copy.name} before {copy.source.id.kind} "
                f"{copy.name} is renamed to {copy.source.id.name}"
            )
            advice = _following(copy.source)
            self.report_field(resource, path, message, advice, entry=copy.place)
        for resource, reference in build.references:
            if (reference.kind or reference.group) and (resource, reference.path) not in copied:
                self._check(build, resource, reference)

    def _check(self, build: FinishedBuild, resource: Resource, reference: Reference) -> None:
        namespace = reference.namespace or resource.id.namespace
        cluster = build.cluster_around(resource)
        named = cluster.named(reference)
        if any(_is_seen_from(namespace, each) or reference.namespace for each in named):
            return
        for entry in cluster.once_named(reference):
            is_meant = _is_seen_from(namespace, entry) or _is_meant_from_afar(
                reference, entry, build
            )
            if is_meant and entry.resource is not resource:
                self._report_renamed(resource, reference, entry)
                return
        if not named:
            self._check_unlisted(build, resource, reference)

    def _report_renamed(self, resource: Resource, reference: Reference, entry: Referent) -> None:
        renamed, path = entry.resource, reference.path
        message = f"it refers to {entry.kind} {reference.name}, which is renamed to {entry.name}"
        if reference.host:
            advice = "put the new name in with a replacement, or rename neither"
        elif renamed.is_namespaced and resource.is_namespaced and _are_apart(resource, renamed):
            is_known = any(t.follows(resource, path, renamed.id) for t in self._name_references)
            if is_known and _awaits_target_namespace(resource):
                return
            message += f" and has {_namespace_words(renamed)}, unlike this"
            rest = "so that the reference follows" if is_known else f"and {_following(renamed)}"
            advice = f"give both the same namespace, {rest}"
        else:
            advice = _following(renamed)
        self.report_field(resource, path, message, advice)

    def _check_unlisted(
        self, build: FinishedBuild, resource: Resource, reference: Reference
    ) -> None:
        file = build.unlisted_objects.get((reference.kind, reference.name))
        if file and all(mistake.unless_read != file.real_path for mistake in self.mistakes):
            place = file.folder.place.child("resources")
            message = (
                f"it refers to {reference.kind} {reference.name}, which is in "
                f"{file.folder.loader.display(file.entry)}, but nothing lists that file"
            )
            advice = f"add {file.entry} to `resources`"
            self.report(
                str(resource.id), place, message, advice, reference.path, unless_read=file.real_path
            )


def _stale_paths(copy: _Copy, build: FinishedBuild) -> Iterator[KeyPath]:
    new_name = copy.source.id.name
    if new_name == copy.name or copy.source not in build or copy.target not in build:
        return
    try:
        slots = match(Slot([copy.target.body]), split_path(copy.field_path))
    except ResourceError:
        return
    for slot in slots:
        text = text_of(slot.node)
        is_reference = slot.path != ("metadata", "name") and _LABEL_KEYS.isdisjoint(slot.path)
        if is_reference and copy.name in text and new_name not in text:
            yield slot.path


def _is_seen_from(namespace: str, entry: Referent) -> bool:
    """What has no namespace may be applied into any."""
    return not (namespace and entry.resource.is_namespaced) or (
        entry.resource.id.namespace in ("", namespace)
    )


def _is_meant_from_afar(reference: Reference, entry: Referent, build: FinishedBuild) -> bool:
    """An object in another namespace is meant if it was in the named one, or has no other user."""
    if reference.namespace:
        return reference.namespace in build.namespaces_of(entry.resource)
    return not any(each.name == entry.name and entry.fits(each) for _, each in build.references)


def _are_apart(first: Resource, second: Resource) -> bool:
    return first.key.namespace != second.key.namespace


def _awaits_target_namespace(resource: Resource) -> bool:
    """Flux applies nothing without a namespace, so it will put the whole build into one."""
    return resource.id.group.endswith(".toolkit.fluxcd.io") and not resource.id.namespace


def _namespace_words(resource: Resource) -> str:
    return f"the namespace {resource.id.namespace}" if resource.id.namespace else "no namespace"


def _following(renamed: Resource) -> str:
    advice = "list the field as a `nameReference` in a file under `configurations`"
    if renamed.lineage.needs_hash:
        return f"{advice}, or give the generator `options: {{disableNameSuffixHash: true}}`"
    return f"{advice}, or write the new name"
