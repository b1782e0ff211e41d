"""Builds one root on one side, with a record of what set each field."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from pykustomize.base.reports import Report
from pykustomize.commands import building
from pykustomize.commands.diff.sides import Side
from pykustomize.errors import BuildError
from pykustomize.history.chance import Draws
from pykustomize.history.recorder import Recorder
from pykustomize.kube.resource import Resource, ResourceId
from pykustomize.kustomize.batch.roots import Root
from pykustomize.kustomize.context import RenderedRelease
from pykustomize.kustomize.run import Built
from pykustomize.kustomize.session import Session
from pykustomize.sources.git.commit_tree import CommitTree

if TYPE_CHECKING:
    from pykustomize.go.template import Chance
    from pykustomize.helm import ReleaseSpec


class Group(NamedTuple):
    """The root's own objects, or those that one followed object deploys."""

    owner: ResourceId | None
    cluster: str
    resources: list[Resource]
    rendered: Sequence[RenderedRelease]

    @property
    def label(self) -> str | None:
        return self.owner and str(self.owner) + (self.cluster and f" in {self.cluster}")


class SideBuild(NamedTuple):
    built: Built
    recorder: Recorder
    draws: Draws
    ignored_files: Sequence[str] = ()
    """What a commit took from the working tree, because git ignores it."""

    def groups(self) -> list[Group]:
        built = self.built
        parts = [Group(p.owner.id, p.cluster, p.resources, p.rendered) for p in built.parts]
        followed = {id(release) for part in parts for release in part.rendered}
        rendered = [release for release in built.rendered if id(release) not in followed]
        return [Group(None, "", built.own_resources, rendered), *parts]


class _Watcher(Recorder):
    def __init__(self, draws: Draws) -> None:
        super().__init__()
        self._draws = draws

    def chance_for(self, spec: ReleaseSpec) -> Chance:
        return self._draws.chance_for(spec)


def build_side(session: Session, side: Side, root: Root | None, draws: Draws) -> SideBuild:
    """A side that lacks the root has no objects."""
    watcher = _Watcher(draws)
    if root is None:
        return SideBuild(Built([], Report(), [], set()), watcher, draws)
    try:
        with side.opened(session) as own_session:
            built = building.build(own_session, root.target, watcher)
    except BuildError as error:
        _name_side(error, side)
        raise
    for failure in built.failures:
        _name_side(failure, side)
    tree = own_session.tree
    ignored = sorted(tree.ignored_and_read) if isinstance(tree, CommitTree) else []
    return SideBuild(built, watcher, draws, ignored)


def _name_side(error: BuildError, side: Side) -> None:
    if side.name:
        error.message = f"at {side.name}: {error.message}"
