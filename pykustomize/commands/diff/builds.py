"""Builds a root on both sides, and only once what is the same on both."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from pykustomize.base.reports import Report
from pykustomize.commands import building
from pykustomize.commands.diff.results import Location
from pykustomize.commands.diff.sides import RootPair, Side
from pykustomize.errors import BuildError
from pykustomize.history.chance import Draws
from pykustomize.history.compare import FieldPath
from pykustomize.history.recorder import Recorder
from pykustomize.kube.resource import Resource
from pykustomize.kustomize.batch.roots import Root
from pykustomize.kustomize.context import RenderedRelease
from pykustomize.kustomize.run import Built
from pykustomize.kustomize.session import Session
from pykustomize.sources.git.commit_tree import CommitTree

if TYPE_CHECKING:
    from pykustomize.gitops.attempts import Attempts

_FAILED_ONLY_BEFORE = (
    "\nThe change ends this failure, but there are no old objects to compare with."
)


class Group(NamedTuple):
    """The root's own objects, or those that one followed object deploys."""

    owner: Resource | None
    cluster: str
    resources: list[Resource]
    rendered: Sequence[RenderedRelease]

    @property
    def label(self) -> str | None:
        if not self.owner:
            return None
        return f"{self.owner.id} in {self.cluster}" if self.cluster else str(self.owner.id)


class SideBuild(NamedTuple):
    built: Built
    recorder: Recorder
    draws: Draws
    attempts: Attempts | None = None
    files_read: Collection[str] = ()
    """Their real paths."""
    ignored_files: Sequence[str] = ()
    """What a commit took from the working tree, because git ignores it."""

    def location_of(self, resource: Resource | None, path: FieldPath) -> Location:
        return self.recorder.last_step(resource, path)[:2] if resource else (None, None)

    def groups(self) -> list[Group]:
        built = self.built
        parts = [Group(p.owner, p.cluster, p.resources, p.rendered) for p in built.parts]
        followed = {id(release) for part in parts for release in part.rendered}
        rendered = [release for release in built.rendered if id(release) not in followed]
        return [Group(None, "", built.own_resources, rendered), *parts]


def build_both(
    session: Session, old_side: Side, new_side: Side, roots: RootPair
) -> tuple[SideBuild, SideBuild]:
    """Return the old side and the new. Each is complete, and they may share resources.

    The new side comes first, so that what they share has its lines and its failures.
    """
    new = build_side(session, new_side, roots.new, Draws())
    if roots.old == roots.new:
        with old_side.opened(session) as old_session:
            if new.built.reads.hold_in(old_session.tree):
                built = new.built._replace(failures=())
                return new._replace(built=built, ignored_files=_ignored_in(old_session)), new
    try:
        old = new.draws.repeat_in(partial(build_side, session, old_side, roots.old, earlier=new))
    except BuildError as error:
        if old_side.commit is not None:
            error.message += _FAILED_ONLY_BEFORE
        raise
    return old, new


def build_side(
    session: Session, side: Side, root: Root | None, draws: Draws, earlier: SideBuild | None = None
) -> SideBuild:
    """A side that lacks the root has no objects."""
    recorder, attempts = Recorder(draws), None
    if root is None:
        return SideBuild(Built([], Report(), [], set()), recorder, draws)
    if not session.options["follow"]:
        # Only the effects need them.
        session = session._replace(options=session.options | {"supply": ()})
    else:
        from pykustomize.gitops.attempts import Attempts

        attempts = Attempts(earlier.attempts if earlier else None)
        if earlier:
            recorder.inherit(earlier.recorder)
    try:
        with side.opened(session) as own_session:
            built = building.build(own_session, root.target, recorder, attempts)
    except BuildError as error:
        _name_side(error, side)
        raise
    for failure in built.failures:
        _name_side(failure, side)
    files_read = set(map(own_session.new_loader().files.real_path, built.reads.files()))
    return SideBuild(built, recorder, draws, attempts, files_read, _ignored_in(own_session))


def _ignored_in(session: Session) -> list[str]:
    return sorted(session.tree.ignored_and_read) if isinstance(session.tree, CommitTree) else []


def _name_side(error: BuildError, side: Side) -> None:
    if side.name:
        error.message = f"at {side.name}: {error.message}"
