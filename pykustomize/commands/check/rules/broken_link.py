"""`broken-link`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from pykustomize.base.lazy import lazy
from pykustomize.base.reports import Rule
from pykustomize.commands.check.finder import Finder
from pykustomize.commands.check.finished_build import FinishedBuild
from pykustomize.commands.check.links.owners import broken_dependencies, missing_projects
from pykustomize.commands.check.links.traffic import Traffic
from pykustomize.errors import BuildError
from pykustomize.kube.documents import read_objects
from pykustomize.kube.fields import Tree
from pykustomize.kube.resource import Resource
from pykustomize.kustomize.supplied import read_supplied
from pykustomize.sources.loader import Loader
from pykustomize.yaml import text_at

BROKEN_LINK = Rule(
    "broken-link",
    "Objects are accepted, but cannot work together",
    """
    ```yaml
    kind: Service
    spec:
      selector: {app: tills}  # the Deployment's pods have app: till
    ```

    It finds a Service that selects no pods though a workload beside it nearly matches, and an
    Ingress, a route or a named `targetPort` whose target lacks the port. With `--follow`, it also
    finds a `dependsOn` that names nothing or goes in a circle, and an Application whose project is
    missing where the tree defines projects.

    Both ends must be at hand, so pods or Services that come from elsewhere are no finding. Nothing
    counts as missing while a followed object that may deploy it was not built. Unless the cluster
    deploys the folder that you named, neither does what is elsewhere in the repository.
    """,
    needs_whole_build=True,
)


class BrokenLink(Finder):
    rules = (BROKEN_LINK,)

    def finished(self, build: FinishedBuild) -> None:
        unseen = _Unseen(build)
        for name, resources in build.clusters.items():
            ends = list(Traffic(resources).broken_ends())
            # Another cluster may have objects of its own, beside those that this one sends it.
            if build.parts and not name:
                ends += broken_dependencies(resources, unseen.may_hold)
                ends += missing_projects(resources, unseen.may_hold)
            for end in ends:
                self.report_field(*end)


class _Unseen:
    """The part of a cluster that a followed build does not show."""

    def __init__(self, build: FinishedBuild) -> None:
        self._build = build

    def may_hold(self, kind: str, name: str) -> bool:
        built = {part.owner.id for part in self._build.parts if part.resources}
        unbuilt = {each.id.kind for each in self._owners if each.id not in built}
        # Charts often make projects, and hardly ever Flux's objects.
        if unbuilt - {"HelmRelease"} or (unbuilt and kind == "AppProject"):
            return True
        return (kind, name) in self._elsewhere

    @lazy
    def _owners(self) -> list[Resource]:
        from pykustomize.gitops.adapters import ADAPTERS

        return [each for each in self._build.resources if (each.id.group, each.id.kind) in ADAPTERS]

    @lazy
    def _elsewhere(self) -> set[tuple[str, str]]:
        build = self._build
        bodies = [each.body for each in read_supplied(build.session, warn=lambda text: None)]
        deployed = {resource for part in build.parts for resource in part.resources}
        # A target that does not deploy itself may be only one corner of its cluster.
        if build.root and not deployed.issuperset(self._owners):
            bodies += _gitops_objects_around(build.root)
        return {(text_at(body, "kind"), text_at(body, "metadata", "name")) for body in bodies}


def _gitops_objects_around(root: Loader) -> Iterator[Tree]:
    from pykustomize.gitops.working_tree import WorkingTree

    top = WorkingTree(root).source.folder
    loader = Loader(root.workspace, top, restricted=False)
    for path in loader.files.walk(top, enters=lambda folder: not folder.endswith(".git")):
        with suppress(BuildError):
            text = loader.read_text(path) if path.endswith((".yaml", ".yml")) else ""
            if "fluxcd.io/" in text or "argoproj.io/" in text:
                yield from (body for body, _ in read_objects(text, path))
