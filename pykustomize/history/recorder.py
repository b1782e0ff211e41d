"""Watches a build, and afterwards tells which steps changed a field."""

from __future__ import annotations

from bisect import bisect_left
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from pykustomize.base.trees import ABSENT, value_at
from pykustomize.history.causes import At, Written, cause_of
from pykustomize.history.chance import Draws
from pykustomize.history.compare import FieldPath, Item
from pykustomize.history.copies import Expanded, Followed, Replaced
from pykustomize.history.results import Step
from pykustomize.history.settings import Configured, Substituted, traced_back
from pykustomize.history.timeline import Field, fields_of
from pykustomize.history.versions import Blame, Cause, Edit, Version, snapshot
from pykustomize.kube.resource import Resource, ResourceId
from pykustomize.kube.resource_set import ResourceSet, is_created_namespace
from pykustomize.kustomize.finish import Settling
from pykustomize.kustomize.observer import Actor, Observer, Substituting, is_in_resource
from pykustomize.kustomize.transformers.replacements import Replacement
from pykustomize.kustomize.transformers.variables import VariableTransformer
from pykustomize.yaml import text_at

if TYPE_CHECKING:
    from pykustomize import helm
    from pykustomize.go.template import Chance
    from pykustomize.history.charts import TracedRelease

_UNRECORDED = At(None, "a step that cannot be traced")


class Recorder(Observer):
    """Keeps a version of each resource that a step touches. The rest is done on request.

    Only then are fields compared, or a chart rendered again to trace its lines.
    One recorder can watch several builds. Ask it while their session is open, since it reads
    values and generators' files again.
    """

    def __init__(self, draws: Draws | None = None) -> None:
        self.versions: dict[Resource, list[Version]] = {}
        self.releases: list[TracedRelease] = []
        self.release_of: dict[Resource, TracedRelease] = {}
        self._cause: Cause | None = None
        self._time = 0
        self._touched: dict[Resource, ResourceSet | None] = {}
        self._draws = draws or Draws()
        self._placings: dict[Resource, Cause] = {}
        self._fields: dict[tuple[Resource, int], Field] = {}
        self._last_looked_at: dict[Resource, int] = {}
        self._gone_items: dict[tuple[Field, str], dict[str | int, Field]] = {}

    def inherit(self, other: Recorder) -> None:
        """Start with what another has seen, for a build that takes over some of its resources."""
        self.versions |= other.versions
        self.releases += other.releases
        self.release_of |= other.release_of
        self._time = other._time + 1

    def last_step(self, resource: Resource, path: FieldPath) -> Step:
        """Return the step that last set or removed a field, without its value.

        `path` comes from comparing some object with this finished resource. For a field that the
        resource never had, the step is that of the nearest field above it.
        """
        field = self.fields(resource)
        for step in path:
            below = field.keys.get(step) if isinstance(step, str) else self._item(field, step)
            if below is None:
                break
            field = below
        return self.blame(field.edits[-1]).as_step()

    def blame(self, edit: Edit) -> Blame:
        """Return the line behind an edit. This is the one answer to "which line?"."""
        return traced_back(self, edit.version.cause.blame(edit))

    def fields(self, resource: Resource, before: int | None = None) -> Field:
        """Return a resource with the changes to its fields: all, or those before a time."""
        may_have_changed = (
            self._last_looked_at.get(resource) != self._time or resource in self._touched
        )
        if before is None and may_have_changed and not self.is_gone(resource):
            self._last_looked_at[resource] = self._time
            cause = _UNRECORDED if resource in self.versions else Written(resource.place)
            self._record(resource, cause)
        versions = self.versions[resource]
        count = len(versions)
        if before is not None:
            count = bisect_left(versions, before, key=lambda version: version.time)
        if (resource, count) not in self._fields:
            self._fields[resource, count] = fields_of(versions[:count])
        return self._fields[resource, count]

    def identities(self, resource: Resource) -> list[ResourceId]:
        """Return each identity that a resource has had, even those that its lineage forgot."""
        bodies = (version.body for version in self.versions.get(resource, ()))
        return [resource.id, *(ResourceId.of(body) for body in bodies if body is not ABSENT)]

    def is_gone(self, resource: Resource) -> bool:
        return resource in self.versions and self.versions[resource][-1].body is ABSENT

    def source_of_var(self, name: str) -> Resource:
        return [resource for resource in self.versions if name in resource.var_names][-1]

    def watch(self, resources: ResourceSet) -> None:
        resources.follow(partial(self._touch, resources))

    def step(
        self, actor: Actor | None, target: Resource | None = None, source: Resource | None = None
    ) -> None:
        self._begin(None if actor is None else self._cause_of(actor, source))
        if target is not None:
            self._touch(None, target)

    def joining(self, resource: Resource, maker: Actor | None = None) -> None:
        if is_created_namespace(resource):
            self._begin(At(resource.place, "createNamespace"))
        elif maker is None:
            self._begin(Written(resource.place))
        else:
            self.step(maker)
            if resource.placement is not None:
                self._placings[resource] = cause_of(maker)

    def chance_for(self, spec: helm.ReleaseSpec) -> Chance:
        return self._draws.chance_for(spec)

    def rendered(
        self,
        spec: helm.ReleaseSpec,
        chart: helm.Chart,
        rendering: helm.Rendering,
        resources: list[Resource],
    ) -> None:
        from pykustomize.history.charts import TracedRelease

        self._begin(None)
        self.releases.append(TracedRelease(self, spec, chart, rendering, self._draws))
        for resource, printed in zip(resources, self.releases[-1].objects, strict=True):
            self._record(resource, printed)
            printed.body = self.versions[resource][-1].body
            self.release_of[resource] = printed.release

    def _item(self, field: Field, item: Item) -> Field | None:
        if item.new is not None:
            return field.item(item.new)
        key, _, wanted = item.condition[1:-1].partition("=")
        if (field, key) not in self._gone_items:
            self._gone_items[field, key] = {
                text_at(gone.last_value, key) if key else gone.edits[-1].path[-1]: gone
                for gone in field.gone_items
            }
        return self._gone_items[field, key].get(wanted if key else item.old or 0)

    def _cause_of(self, actor: Actor, source: Resource | None) -> Cause:
        if isinstance(actor, Replacement):
            return Replaced(self, actor, source)
        if isinstance(actor, VariableTransformer):
            return Expanded(self, actor)
        if isinstance(actor, Substituting):
            return Substituted(self, actor)
        if isinstance(actor, Settling):
            return _Settled(self._placings, self.versions)
        if source is not None:
            return Followed(self, source)
        if is_in_resource(actor.place):
            return Configured(self, cause_of(actor), actor.place)
        return cause_of(actor)

    def _touch(self, holder: ResourceSet | None, resource: Resource) -> None:
        if self._cause is not None:
            self._touched[resource] = holder

    def _begin(self, cause: Cause | None) -> None:
        """End the running step, and start the next."""
        for resource, holder in self._touched.items():
            is_member = holder is None or resource in holder
            self._record(resource, self._cause or _UNRECORDED, is_member)
        self._touched.clear()
        self._cause = cause
        self._time += 1

    def _record(self, resource: Resource, cause: Cause, is_member: bool = True) -> None:
        versions = self.versions.setdefault(resource, [])
        earlier = versions[-1].body if versions else ABSENT
        body = snapshot(resource, earlier) if is_member else ABSENT
        if body is not earlier:
            versions.append(Version(resource, body, cause, self._time))


class _Settled(NamedTuple):
    """Corrects the namespace of a chart's resource, or adds what `createNamespace` asks for."""

    placings: dict[Resource, Cause]
    versions: dict[Resource, list[Version]]

    def blame(self, edit: Edit) -> Blame:
        resource = edit.version.resource
        if edit.path == ("metadata", "namespace") and resource in self.placings:
            return self.placings[resource].blame(edit)
        twins = (r for r in self.versions if is_created_namespace(r) and r.key == resource.key)
        givers = (r for r in twins if value_at(r.body, edit.path) is not ABSENT)
        return Blame(next(givers, resource).place, "createNamespace")
