"""What an adapter is given to follow one object, and what it returns."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, Unpack

from pykustomize import limits
from pykustomize.base.places import Place
from pykustomize.base.reports import Report
from pykustomize.gitops.inventory import Entry, Inventory, are_identical, say_the_same
from pykustomize.gitops.lookups import Lookups
from pykustomize.gitops.namespaces import DefaultNamespace, LastSteps, lacking_namespace
from pykustomize.gitops.placeholders import data_of
from pykustomize.gitops.working_tree import SourceFiles, WorkingTree
from pykustomize.kube.resource import Resource
from pykustomize.kustomize import run
from pykustomize.kustomize.context import Context, RenderedRelease
from pykustomize.kustomize.generators.chart import generate_release
from pykustomize.kustomize.generators.chart_entry import PlannedRelease
from pykustomize.kustomize.kustomization import FILE_NAMES, Kustomization
from pykustomize.kustomize.observer import Observer
from pykustomize.kustomize.session import Session
from pykustomize.kustomize.transformers.base import Transformer
from pykustomize.options import BuildOptions
from pykustomize.sources.files.reads import Reads, RecordingTree
from pykustomize.sources.files.tree import FileTree
from pykustomize.sources.git.url import GitLocation
from pykustomize.sources.loader import Copies, Loader
from pykustomize.sources.remotes import NoDownloads


class Deployment(NamedTuple):
    """What a controller applies for an object. `cluster` is empty for the object's own."""

    resources: list[Resource]
    cluster: str = ""


Adapter = Callable[[Resource, "Following"], Deployment]


class Surroundings(NamedTuple):
    """What is the same for all the followed objects of one target."""

    session: Session
    observer: Observer
    working_tree: WorkingTree
    keeps_reads: bool
    """Whether another build may ask `holds_for` later."""


class Following:
    """One attempt at one object. It remembers what was looked up, read, rendered and reported.

    An adapter should use `lookups` before it builds: they may end the attempt, and the adapter is
    then called again later. It is also called again if an object that it found has changed.
    """

    def __init__(
        self, entry: Entry, surroundings: Surroundings, inventory: Inventory, may_wait: bool
    ) -> None:
        self.session, self._observer, self.working_tree, keeps_reads = surroundings
        self._reads = Reads()
        if keeps_reads:
            self.session = self.session._replace(tree=RecordingTree(self.session.tree, self._reads))
        if entry.is_skipped:
            self.session = self.session._replace(remotes=NoDownloads(self.session.options))
        self.options = self.session.options
        self.lookups = Lookups(entry, inventory, may_wait)
        self.report = Report()
        """For the adapter's own warnings and mistakes. A failure shows these warnings too."""
        self.build_reports: list[Report] = []
        self.rendered: list[RenderedRelease] = []
        self.has_downloaded = False
        self.filled_in: dict[Resource, Place] = {}
        """The resources that `fill_in_namespace` changed, each with the place of its namespace."""
        limit = limits.GENERATED_CHARACTERS
        excess = f"the texts that it makes and copies add up past the limit of {limit:,} characters"
        self.budget = limits.Budget(limit, excess)
        self.stand_ins_used: set[str] = set()
        self._last_steps: list[tuple[Resource, dict[str, Any]]] | None = None
        self.loader = self._new_loader(self.session.tree)
        """A loader in the working directory, for a release whose chart is downloaded."""
        self.workspace = self.loader.workspace

    @property
    def is_remote(self) -> bool:
        """Whether something downloaded had a say in what the object deploys."""
        return self.has_downloaded or self.lookups.has_remote_input

    def is_outdated(self, entry: Entry, inventory: Inventory) -> bool:
        """Say whether the object, or something that was looked up for it, is different now."""
        return not self.lookups.hold_for(entry, inventory, say_the_same)

    def holds_for(self, entry: Entry, inventory: Inventory, tree: FileTree, known: Reads) -> bool:
        """Say whether an attempt in another build would see all the same objects and files."""
        has_same_objects = self.lookups.hold_for(entry, inventory, are_identical)
        return has_same_objects and self._reads.hold_in(tree, known)

    def data_from(self, holder: Resource) -> dict[str, str]:
        """Return the texts in a ConfigMap or a Secret. Each copy counts towards the budget."""
        data = data_of(holder)
        self.budget.spend(sum(map(len, data.values())))
        return data

    def made_up_source(self, name: str) -> SourceFiles:
        """Return a folder that does not exist, for files in memory. Messages call it `name`."""
        folder = os.path.join(self.loader.root, ".artifact")
        return SourceFiles(folder, GitLocation(name), is_download=True)

    def open(
        self, source: SourceFiles, tree: FileTree | None = None, copies: Copies | None = None
    ) -> Loader:
        """Return a loader at the top of a source. It may read all of that, and nothing else."""
        workspace = self._new_loader(tree or self.session.tree).workspace
        workspace.copies = copies or {}
        folder, location, is_download = source
        return Loader(workspace, folder, False, folder, location, is_stand_in=not is_download)

    def _new_loader(self, tree: FileTree) -> Loader:
        loader = self.session._replace(tree=tree).new_loader()
        loader.workspace.stand_ins_used = self.stand_ins_used
        return loader

    def build(
        self,
        root: Kustomization,
        loader: Loader | None,
        file_name: str = FILE_NAMES[0],
        *,
        start_with: Sequence[Resource] = (),
        default_namespace: str = "",
        **options: Unpack[BuildOptions],
    ) -> list[Resource]:
        """Build a kustomization in the loader's folder, or in none, with some options changed."""
        with self._new_build(loader or self.loader, options) as context:
            context = context._replace(default_namespace=default_namespace)
            return run.build_root(root, file_name, context, bool(loader), start_with).resources

    def render(self, release: PlannedRelease, loader: Loader) -> list[Resource]:
        """Return what Helm prints, in its order, with no namespace filled in and repeats kept."""
        options: BuildOptions = {"helm_namespace_policy": "upstream"}
        with self._new_build(loader, options) as context, release.spec.place:
            return generate_release(release, context)

    def transform(self, resources: list[Resource], steps: Iterable[Transformer]) -> list[Resource]:
        """Change finished resources. Each step's place is the field that asks for it."""
        with self._new_build(self.loader, {}) as context:
            return run.transform_finished(resources, steps, context)

    def fill_in_namespace(self, resources: list[Resource], namespace: str, place: Place) -> None:
        """Give a namespace to those of a namespaced kind that lack one."""
        # One at a time, since two of them may have the same name.
        for resource in lacking_namespace(resources):
            self.transform([resource], [DefaultNamespace(place, namespace=namespace)])
            self.filled_in[resource] = place

    def finish(self, steps: LastSteps) -> bool:
        """Run the last steps, once. Return False if another build has already run other ones."""
        wanted = [(resource, step.given()) for resource, step in steps]
        if self._last_steps is None:
            self._last_steps = wanted
            for resource, step in steps:
                self.transform([resource], [step])
        return self._last_steps == wanted

    @contextmanager
    def _new_build(self, loader: Loader, options: BuildOptions) -> Iterator[Context]:
        session = self.session._replace(options=self.options | options)
        with session.new_build(loader, self._observer) as context:
            yield context
        self.build_reports.append(context.report)
        self.rendered += context.rendered
        self.has_downloaded |= any(release.repository for release in context.rendered)
