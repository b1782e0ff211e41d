"""The observer of a build that is being checked."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

from pykustomize.base.reports import Mistake
from pykustomize.commands.check.finder import Finder
from pykustomize.commands.check.unlisted import Folder
from pykustomize.commands.check.values.draws import ReleaseDraws
from pykustomize.history.recorder import Recorder
from pykustomize.kube.resource import Resource
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kustomize.kustomization import Kustomization
from pykustomize.kustomize.observer import Actor
from pykustomize.sources.loader import Loader

if TYPE_CHECKING:
    from pykustomize.go.template import Chance
    from pykustomize.helm import Chart, ReleaseSpec, Rendering


class Watcher(Recorder):
    """Records the build, and passes the hooks on to every finder."""

    wants_every_mistake = True
    _draws: ReleaseDraws

    def __init__(self, finders: Sequence[Finder]) -> None:
        super().__init__()
        self.folders: dict[str, Folder] = {}
        self._finders = finders
        self._attempt: Hashable = None
        self._by_attempt: dict[Hashable, list[Mistake]] = {}

    @property
    def mistakes(self) -> list[Mistake]:
        """Those of the finders, but for what they found in an attempt that was replaced."""
        latest = (finder.mistakes for finder in self._finders)
        return [each for found in (*self._by_attempt.values(), *latest) for each in found]

    def attempting(self, followed: Hashable) -> None:
        self._by_attempt[self._attempt] = [each for f in self._finders for each in f.mistakes]
        for finder in self._finders:
            finder.mistakes = []
        self._by_attempt.pop(followed, None)
        self._attempt = followed

    def chance_for(self, spec: ReleaseSpec) -> Chance:
        self._draws = ReleaseDraws()
        return super().chance_for(spec)

    def rendered(
        self, spec: ReleaseSpec, chart: Chart, rendering: Rendering, resources: list[Resource]
    ) -> None:
        from pykustomize.helm.finished import FinishedRelease

        super().rendered(spec, chart, rendering, resources)
        release = FinishedRelease(spec, chart, rendering)
        for finder in self._finders:
            finder.rendered(spec, chart, rendering, resources)
            finder.released(release, self._draws)

    def entered(self, folder: Loader, kustomization: Kustomization) -> None:
        self.folders.setdefault(folder.root, Folder(folder, kustomization))

    def transforming(self, transformer: Actor, resources: ResourceSet) -> None:
        super().step(transformer)
        for finder in self._finders:
            finder.transforming(transformer, resources)

    def step(
        self, actor: Actor | None, target: Resource | None = None, source: Resource | None = None
    ) -> None:
        super().step(actor, target, source)
        for finder in self._finders:
            finder.step(actor, target, source)
