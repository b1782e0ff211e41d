"""The hooks through which `check`, `explain` and `diff` watch a build."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Protocol

from pykustomize.base.places import Place
from pykustomize.base.tuples import NamedTuple

if TYPE_CHECKING:
    from pykustomize.go.template import Chance
    from pykustomize.helm import Chart, ReleaseSpec, Rendering
    from pykustomize.kube.resource import Resource
    from pykustomize.kube.resource_set import ResourceSet
    from pykustomize.kustomize.kustomization import Kustomization
    from pykustomize.sources.loader import Loader


class Actor(Protocol):
    """What makes a step of a build: a transformer, one of its entries, a patch, or a `Chore`."""

    @property
    def place(self) -> Place: ...


def step_name(actor: Actor) -> str:
    """Return the kustomization's field that an actor comes from, or else the kind of its config."""
    keys = [step for step in actor.place.path if isinstance(step, str)]
    is_config = not keys or keys[-1] in ("items", "generators", "transformers")
    return type(actor).__name__ if is_config else keys[-1]


class Chore(NamedTuple):
    """A step that is no transformer. `name` tells users what it is."""

    name: str
    place: Place


class Substituting(NamedTuple):
    """A step that replaces `${name}` in resources. `variables` says where each is set."""

    place: Place
    variables: Mapping[str, Place]


class FieldPlace(Place):
    """The place of a built resource's field, whose history tells where that was written."""

    __slots__ = ("resource", "steps")

    def __init__(self, resource: Resource, *steps: str | int) -> None:
        own = resource.place
        super().__init__(own.file, own.text, own.start_line, own.path + steps, own.outer)
        self.resource = resource
        self.steps = steps

    def child(self, *steps: str | int) -> Place:
        return FieldPlace(self.resource, *self.steps, *steps)


def holder_of(place: Place) -> FieldPlace | None:
    """Return the built resource's field that a place is, or that holds its text."""
    return next((each for each in (place, place.outer) if isinstance(each, FieldPlace)), None)


def is_in_resource(place: Place) -> bool:
    return holder_of(place) is not None


class Observer:
    """Watches nothing, as in a plain build. A subclass overrides the hooks that it needs."""

    wants_every_mistake = False
    """Whether to look also for the mistakes that `check` reports and `build` does not."""

    def chance_for(self, spec: ReleaseSpec) -> Chance | None:
        """Return what answers for a release's random functions and clock, if not the real ones."""
        return None

    def rendered(
        self, spec: ReleaseSpec, chart: Chart, rendering: Rendering, resources: list[Resource]
    ) -> None:
        """See a release before its resources join the build. Its layers can still be read."""

    def attempting(self, followed: Hashable) -> None:
        """A followed object is about to be built. That replaces any earlier attempt at it."""

    def entered(self, folder: Loader, kustomization: Kustomization) -> None:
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
