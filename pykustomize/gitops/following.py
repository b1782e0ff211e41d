"""What an adapter is given to follow one object, and what it returns."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeVar, Unpack

from pykustomize import helm
from pykustomize.base.places import Place
from pykustomize.base.reports import Report
from pykustomize.cluster.builtin import stable_apis
from pykustomize.errors import BuildError, NotAllowedError
from pykustomize.gitops.inventory import Address, Entry, Inventory, are_identical, say_the_same
from pykustomize.gitops.namespaces import DefaultNamespace, lacking_namespace
from pykustomize.gitops.working_tree import Source, WorkingTree
from pykustomize.helm.capabilities import DEFAULT_KUBE_VERSION, ClusterApis
from pykustomize.kube.resource import Resource
from pykustomize.kube.scopes import GroupKind
from pykustomize.kustomize import run
from pykustomize.kustomize.context import Context, RenderedRelease
from pykustomize.kustomize.generators.chart import generate_release
from pykustomize.kustomize.generators.chart_entry import PlannedRelease
from pykustomize.kustomize.kustomization import FILE_NAMES, Kustomization
from pykustomize.kustomize.observer import Observer
from pykustomize.kustomize.session import Session
from pykustomize.kustomize.transformers.base import Transformer
from pykustomize.options import BuildOptions, option_name, version_for_charts
from pykustomize.sources.charts.versions import ANY_TAG, TagFilter
from pykustomize.sources.files.paths import display_path, is_within
from pykustomize.sources.files.reads import Reads, RecordingTree
from pykustomize.sources.files.tree import FileTree
from pykustomize.sources.git.url import GitLocation
from pykustomize.sources.loader import Loader
from pykustomize.sources.remotes import NoDownloads
from pykustomize.sources.urls import display_url
from pykustomize.sources.workspace import Workspace

_T = TypeVar("_T")


class Deployment(NamedTuple):
    """What a controller applies for an object. `cluster` is empty for the object's own."""

    resources: list[Resource]
    cluster: str = ""


Adapter = Callable[[Resource, "Following"], Deployment]


class NotYet(Exception):
    """An object that was looked for may still come from another followed object.

    Or else `chart` is still to be downloaded.
    """

    def __init__(self, chart: helm.ChartSource | None = None) -> None:
        self.chart = chart


class Surroundings(NamedTuple):
    """What is the same for all the followed objects of one target."""

    session: Session
    observer: Observer
    working_tree: WorkingTree
    keeps_reads: bool
    """Whether another build may ask `holds_for` later."""


class Following:
    """One attempt at one object. It remembers what was looked up, read, rendered and reported.

    An adapter should look objects up before it builds: `find` may end the attempt, and the adapter
    is then called again later. It is also called again if an object that it found has changed.
    """

    def __init__(
        self, entry: Entry, surroundings: Surroundings, inventory: Inventory, may_wait: bool
    ) -> None:
        self.session, self._observer, self._working_tree, keeps_reads = surroundings
        self._reads = Reads()
        if keeps_reads:
            self.session = self.session._replace(tree=RecordingTree(self.session.tree, self._reads))
        if entry.is_skipped:
            self.session = self.session._replace(remotes=NoDownloads(self.session.options))
        self.options = self.session.options
        self.report = Report()
        """For the adapter's own warnings and mistakes. A failure shows these warnings too."""
        self.build_reports: list[Report] = []
        self.rendered: list[RenderedRelease] = []
        self.found: list[Resource] = []
        self.is_remote = self._has_remote_input = entry.is_remote
        self._cluster = entry.cluster
        self._inventory = inventory
        self._may_wait = may_wait
        self._entry = entry
        self._looked_up: dict[Address, list[Entry]] = {}
        self._summary_changes: list[Callable[[Inventory], bool]] = []
        self._workspaces: list[Workspace] = []
        self._downloads: list[str] = []
        self._filled_in: dict[Resource, Place] = {}
        self._taken_back: list[Resource] | None = None
        self.loader = self._new_loader(self.session.tree)
        """A loader in the working directory, for a release whose chart is downloaded."""

    def find(self, group: str, kind: str, namespace: str, name: str) -> Resource | None:
        """Return an object of the same cluster, from anywhere in the tree or from `supply`."""
        address = Address(self._cluster, group, kind, namespace, name)
        found = self._look_up(address) if name else []
        if not found and self._may_wait:
            raise NotYet
        self.found += found
        return found[0] if found else None

    def find_all(self, group: str, kind: str) -> list[Resource]:
        return self._look_up(Address(self._cluster, group, kind))

    def summary_of(
        self, group: str, kind: str, summarize: Callable[[list[Resource]], _T], cluster: str = ""
    ) -> _T:
        """Like `find_all`, but the adapter is called again only if the summary changes."""
        address = Address(cluster or self._cluster, group, kind)
        summary = self._inventory.summary(address, summarize)
        self._summary_changes.append(lambda now: now.summary(address, summarize) != summary)
        return summary

    def cluster_apis(self, cluster: str = "", *, are_all: bool = False) -> ClusterApis:
        """Return the APIs that charts see. Only a change to one that they ask about counts."""
        cluster, asker = cluster or self._cluster, self._entry.address
        built_in = stable_apis(version_for_charts(self.options) or DEFAULT_KUBE_VERSION)
        given = [*built_in, *self.options["helm_api_versions"]]
        apis = ClusterApis([*given, *sorted(self._inventory.apis_in(cluster, asker))])
        apis.are_all = are_all
        self._summary_changes.append(
            lambda now: not apis.answer_like(now.apis_in(cluster, asker).union(given))
        )
        return apis

    def supplied(self, resource: Resource) -> Resource | None:
        """Return what `supply` gives in the place of a resource."""
        entries = self._inventory.supplied(Address.of(resource, self._cluster))
        return entries[-1].resource if entries else None

    def wait_for_chart(self, chart: helm.ChartSource) -> None:
        """Call this before a chart is used, so that all of a round's are downloaded at once."""
        if self._may_wait and not self._entry.is_skipped:
            raise NotYet(chart)

    def _look_up(self, address: Address) -> list[Resource]:
        entries = self._looked_up[address] = self._inventory.look_up(address)
        if any(entry.is_remote for entry in entries):
            self.is_remote = self._has_remote_input = True
        return [entry.resource for entry in entries]

    def is_outdated(self, entry: Entry, inventory: Inventory) -> bool:
        """Say whether the object, or something that was looked up for it, is different now."""
        return not self._has_inputs(entry, inventory, say_the_same)

    def holds_for(self, entry: Entry, inventory: Inventory, tree: FileTree, known: Reads) -> bool:
        """Say whether an attempt in another build would see all the same objects and files."""
        has_inputs = self._has_inputs(entry, inventory, are_identical)
        return has_inputs and self._reads.hold_in(tree, known)

    def _has_inputs(
        self, entry: Entry, inventory: Inventory, agree: Callable[[list[Entry], list[Entry]], bool]
    ) -> bool:
        try:
            return (
                self._entry.is_skipped == entry.is_skipped
                and agree([self._entry], [entry])
                and all(agree(was, inventory.look_up(at)) for at, was in self._looked_up.items())
                and not any(has_changed(inventory) for has_changed in self._summary_changes)
            )
        except BuildError:
            return False  # The next attempt meets the error too, and names its object.

    def working_tree(self, source_name: str) -> Source:
        tree = self._working_tree
        if not tree.is_repository:
            self.report.warn(
                f"there is no git repository here, so {display_path(tree.source.folder)} is taken "
                f"for the top of the source; {option_name('source')} can give another folder for "
                f"{source_name}"
            )
        return tree.source

    def local_repository(
        self, url: str, pin: str = "", branch: str = "", path: str = ""
    ) -> Source | None:
        """Return the folder that `source` gives for a URL, or the working tree if it is that.

        `pin` is the commit, tag or range that the source asks for, if it follows no `branch`.
        `path` is what is wanted of it, which may be only on that branch.
        """
        if folder := self.loader.workspace.stand_in(url):
            return Source(folder, GitLocation(url))
        if not self._working_tree.has_url(url):
            return None
        if branch and not pin and self._is_only_on(branch, path):
            self.report.warn(
                f"the working tree lacks {path}, so it is read from the branch {branch} of "
                f"{display_url(url)}"
            )
            return None
        self.warn_of_pin(url, pin)
        return self._working_tree.source

    def is_own_tag(self, name: str) -> bool:
        return self._working_tree.has_tag(name)

    def _is_only_on(self, branch: str, path: str) -> bool:
        top, files = self._working_tree.source.folder, self.loader.files
        wanted = os.path.normpath(os.path.join(top, f"./{path}"))
        if not is_within(wanted, top) or files.is_folder(wanted) or files.is_file(wanted):
            return False
        return self._working_tree.is_only_on(branch, wanted, self.session.own_commits)

    def warn_of_pin(self, url: str, pin: str) -> None:
        if pin:
            self.report.warn(
                f"the working tree stands for {display_url(url)} at {pin}, so the cluster may get "
                f"other files; {option_name('source')} can give another folder for that URL"
            )

    def download(
        self, location: GitLocation, versions: str = "", only: TagFilter = ANY_TAG
    ) -> Source:
        """Return the files of a git repository for which no local folder stands.

        With a range of `versions`, the newest tag in it takes the place of the location's ref.
        A repository that stands at one of our own commits is a mirror of the working tree.
        """
        was_remote = self.is_remote
        if not _is_on_this_machine(location):
            self.is_remote = True
        elif self._has_remote_input:
            raise NotAllowedError(f"a remote source may not read the local repository {location}")
        downloads = self.loader.workspace.downloads
        if versions:
            location.ref = downloads.newest_tag(location.repository, versions, only)
        own_commits, tree = self.session.own_commits, self._working_tree
        if own_commits and (
            location.ref in own_commits or downloads.commit_of(location) in own_commits
        ):
            self.warn_of_pin(location.repository, location.ref if location.names_commit else "")
            self.is_remote = was_remote
            return tree.source
        return Source(self.loader.workspace.checkout(location), location, is_download=True)

    def made_up_source(self, name: str) -> Source:
        """Return a folder that does not exist, for files in memory. Messages call it `name`."""
        folder = os.path.join(self.loader.root, ".artifact")
        return Source(folder, GitLocation(name), is_download=True)

    def open(self, source: Source, restricted: bool = True, tree: FileTree | None = None) -> Loader:
        """Return a loader at the top of a source, which nothing may lead out of."""
        workspace = self._new_loader(tree or self.session.tree).workspace
        folder, location, is_download = source
        if is_download:
            self._downloads.append(folder)
        return Loader(workspace, folder, restricted, folder, location, not is_download)

    def is_download(self, path: str) -> bool:
        return any(is_within(path, folder) for folder in self._downloads)

    def _new_loader(self, tree: FileTree) -> Loader:
        loader = self.session._replace(tree=tree).new_loader()
        self._workspaces.append(loader.workspace)
        return loader

    def build(
        self,
        root: Kustomization,
        loader: Loader | None,
        file_name: str = FILE_NAMES[0],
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
            self._filled_in[resource] = place

    def settle_namespaces(self, scopes: Mapping[GroupKind, bool]) -> bool:
        """Take a namespace back where a CRD elsewhere in the cluster says that there is none.

        That is done once. Return False if another build has done it, with another result.
        """
        unscoped = [each for each in self._filled_in if scopes.get((each.id.group, each.id.kind))]
        if self._taken_back is None:
            self._taken_back = unscoped
            for resource in unscoped:
                self.transform([resource], [DefaultNamespace(self._filled_in[resource])])
        return self._taken_back == unscoped

    @contextmanager
    def _new_build(self, loader: Loader, options: BuildOptions) -> Iterator[Context]:
        session = self.session._replace(options=self.options | options)
        with session.new_build(loader, self._observer) as context:
            yield context
        self.build_reports.append(context.report)
        self.rendered += context.rendered
        self.is_remote |= any(release.repository for release in context.rendered)

    @property
    def stand_ins_used(self) -> set[str]:
        return set().union(*(workspace.stand_ins_used for workspace in self._workspaces))


def _is_on_this_machine(location: GitLocation) -> bool:
    """git reads a URL as a path unless it has a scheme, or a colon before its first slash."""
    url = location.repository
    return url.lower().startswith("file:") or ":" not in url.partition("/")[0][2:]
