"""A change with all that its effects depend on, in a form that a worker process can send back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pykustomize.commands.diff.hiding import State
from pykustomize.commands.diff.results import EFFECTS, Change, Effect, Location
from pykustomize.gitops.handling import Handling
from pykustomize.history.compare import FieldPath
from pykustomize.kube.resource import DEFAULT_NAMESPACE, Resource


class Identity(NamedTuple):
    """What makes two objects the same one to a cluster."""

    cluster: str
    group: str
    kind: str
    namespace: str
    name: str

    @classmethod
    def of(cls, resource: Resource, cluster: str) -> Identity:
        group, _, kind, name, namespace = resource.key
        return cls(cluster, group, kind, namespace or DEFAULT_NAMESPACE, name)


class Standing(NamedTuple):
    """An object on one side, and who applies it."""

    identity: Identity
    state: State
    owner: Identity | None
    handling: Handling
    is_incomplete: bool = False
    """Its release was rendered without some of its values."""


class Heir(NamedTuple):
    """The root or the owner that an object comes from now."""

    name: str
    owner: Identity | None


class Case:
    def __init__(self, change: Change, old: Standing | None, new: Standing | None) -> None:
        self.change = change
        self.old = old
        self.new = new
        self.locate: Callable[[FieldPath], Location] | None = None
        """Gives the line behind a field of the new object, while its build is at hand."""
        self.source: Standing | None = None
        """For an added object that moved: what it was."""
        self.heir: Heir | None = None
        """For a removed object that moved, or that another owner had too."""
        self.is_paired = False
        self.old_location: Location = None, None
        self.data_below: Sequence[str] = ()
        """For an owner: the unchanged data that is deleted with it."""

    @property
    def is_leaving(self) -> bool:
        return self.old is not None and (not self.new or self.new.identity != self.old.identity)

    def location_of(self, path: FieldPath) -> Location:
        """Without its build, all that is known is where the object starts."""
        return self.locate(path) if self.locate else self.change.fields[0][3:5]

    def add(self, *effects: Effect) -> None:
        worst_first = sorted(
            (*self.change.effects, *effects), key=lambda e: EFFECTS.index(e.effect)
        )
        self.change = self.change._replace(effects=tuple(worst_first))
