"""The hooks through which `check`, `explain` and `diff` watch a build."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Protocol

from pykustomize.base.places import Place
from pykustomize.base.tuples import NamedTuple

if TYPE_CHECKING:
    from pykustomize.go.template import Chance
    from pykustomize.helm import Chart, ReleaseSpec, Rendering, Trace
    from pykustomize.kube.resource import Resource
    from pykustomize.kube.resource_set import ResourceSet
    from pykustomize.sources.loader import Loader


class Actor(Protocol):
    """What makes a step of a build: a transformer, one of its entries, a patch, or a `Chore`."""

    @property
    def place(self) -> Place: ...


class Chore(NamedTuple):
    """A step that is no transformer. `name` tells users what it is."""

    name: str
    place: Place


class Substituting(NamedTuple):
    """A step that replaces `${name}` in resources. `variables` says where each is set."""

    place: Place
    variables: Mapping[str, Place]


class FieldPlace(Place):
    """The place of a built resource's field, from which an observer can look up its history."""

    __slots__ = ("resource", "steps")

    def __init__(self, resource: Resource, *steps: str | int) -> None:
        own = resource.place
        super().__init__(own.file, own.text, own.start_line, own.path + steps, own.outer)
        self.resource = resource
        self.steps = steps

    def child(self, *steps: str | int) -> Place:
        return FieldPlace(self.resource, *self.steps, *steps)


class Observer:
    """Watches nothing, as in a plain build. A subclass overrides the hooks that it needs."""

    wants_every_mistake = False
    """Whether to look also for the mistakes that `check` reports and `build` does not."""

    def chance_for(self, spec: ReleaseSpec) -> Chance | None:
        """Return what answers for a release's random functions and clock, if not the real ones."""
        return None

    def trace_for(self, spec: ReleaseSpec) -> Trace | None:
        """Return a dict to be filled with the source of each line that a release prints."""
        return None

    def rendered(
        self, spec: ReleaseSpec, chart: Chart, rendering: Rendering, resources: list[Resource]
    ) -> None:
        """See a release before its resources join the build. Its layers can still be read."""

    def entered(self, folder: Loader, kustomization: Place) -> None:
        """See a kustomization's folder, before its resources are gathered."""

    def transforming(self, transformer: Actor, resources: ResourceSet) -> None:
        """See a transformer, and the resources that it is about to be given."""
        self.step(transformer)

    def watch(self, resources: ResourceSet) -> None:
        """See a new set of resources, to `follow` its changes."""

    def step(
        self, actor: Actor | None, target: Resource | None = None, source: Resource | None = None
    ) -> None:
        """A step begins, and lasts until the next. With no actor, nothing changes until then.

        `target` is a resource that it changes without a `refresh` of its own. `source` is the one
        from which it copies a value.
        """

    def joining(self, resource: Resource, maker: Actor | None = None) -> None:
        """A step begins that adds a resource, or merges it into one. A file's has no `maker`."""


UNOBSERVED = Observer()
