"""The observer of a build that is being checked."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pykustomize import yaml
from pykustomize.base.places import Place
from pykustomize.base.reports import Report
from pykustomize.commands.check.finished_build import FinishedBuild
from pykustomize.commands.check.patchings import Patching
from pykustomize.commands.check.rule import Rule
from pykustomize.commands.check.unlisted import Folder
from pykustomize.commands.check.values.draws import ReleaseDraws
from pykustomize.kube.resource import Resource
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kustomize.observer import Actor, Observer
from pykustomize.kustomize.run import Built
from pykustomize.kustomize.steps import Generation
from pykustomize.kustomize.transformers.patching import JsonOperation, MergePatch
from pykustomize.sources.loader import Loader

if TYPE_CHECKING:
    from pykustomize.go.template import Chance
    from pykustomize.helm import Chart, ReleaseSpec, Rendering


class Watcher(Observer):
    """Passes the hooks on to every rule, and notes what `FinishedBuild` needs."""

    wants_every_mistake = True

    def __init__(self, rules: Sequence[type[Rule]]) -> None:
        self.build = FinishedBuild()
        self._rules = [rule() for rule in rules]
        self._under_way: Patching | None = None
        self._draws = ReleaseDraws()

    def chance_for(self, spec: ReleaseSpec) -> Chance:
        self._draws = ReleaseDraws()
        return self._draws.chance_for(spec)

    def rendered(
        self, spec: ReleaseSpec, chart: Chart, rendering: Rendering, resources: list[Resource]
    ) -> None:
        from pykustomize.helm.finished import FinishedRelease

        self.build.release_places |= dict.fromkeys(resources, spec.place)
        release = FinishedRelease(spec, chart, rendering)
        for rule in self._rules:
            rule.rendered(spec, chart, rendering, resources)
            rule.released(release, self._draws)

    def entered(self, folder: Loader, kustomization: Place) -> None:
        self.build.folders.setdefault(folder.root, Folder(folder, kustomization))

    def watch(self, resources: ResourceSet) -> None:
        resources.follow(self._note_identity)

    def _note_identity(self, resource: Resource) -> None:
        self.build.identities.setdefault(resource, set()).add(resource.key)

    def joining(self, resource: Resource, maker: Actor | None = None) -> None:
        if isinstance(maker, Generation):
            self.build.generations[resource] = maker

    def transforming(self, transformer: Actor, resources: ResourceSet) -> None:
        self._end_patching()
        for rule in self._rules:
            rule.transforming(transformer, resources)

    def step(
        self, actor: Actor | None, target: Resource | None = None, source: Resource | None = None
    ) -> None:
        self._end_patching()
        if target is not None and isinstance(actor, MergePatch | JsonOperation):
            self._under_way = Patching(actor, target, yaml.copy_tree(target.body))
        for rule in self._rules:
            rule.step(actor, target, source)

    def _end_patching(self) -> None:
        patching, self._under_way = self._under_way, None
        if patching is not None:
            self.build.patchings.setdefault(patching.resource, []).append(patching)
            for rule in self._rules:
                rule.patched(patching)

    def finish(self, built: Built) -> Report:
        """Show the rules the finished build. Return what they and the build's own steps found."""
        self._end_patching()
        build, report = self.build, Report()
        build.resources, build.parts = built.resources, built.parts
        for rule in self._rules:
            rule.finished(build)
        finders: list[Report | Rule] = [built.report, *self._rules]
        for finder in finders:
            report.used_settings += map(build.as_written, finder.used_settings)
            for mistake in finder.mistakes:
                report.add(mistake._replace(place=build.as_written(mistake.place)))
        return report
