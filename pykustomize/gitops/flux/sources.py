"""Finds the source object that a Flux object names, and opens its files."""

import os
from collections.abc import Sequence
from functools import cache

from pykustomize.base.records import Record
from pykustomize.errors import InputError, ResourceError
from pykustomize.gitops.flux.artifacts import (
    ArtifactSpec,
    common_folder,
    content_of,
    copied_files,
    files_in,
)
from pykustomize.gitops.flux.ignore import Artifact, SparseCheckout
from pykustomize.gitops.flux.unpacked import Unpacked
from pykustomize.gitops.following import Following
from pykustomize.gitops.repositories import (
    downloaded_repository,
    local_repository,
    warn_of_pin,
    working_tree_as,
)
from pykustomize.gitops.specs import namespace_of, read_spec
from pykustomize.gitops.working_tree import SourceFiles, local_source
from pykustomize.kube.resource import Resource
from pykustomize.options import option_name
from pykustomize.sources.charts.versions import TagFilter
from pykustomize.sources.files.tree import FileTree
from pykustomize.sources.git.url import GitLocation
from pykustomize.sources.loader import Copies, Loader, Original

SOURCE_GROUP = "source.toolkit.fluxcd.io"
MADE_BY_OPERATOR = {"app.kubernetes.io/managed-by": "flux-operator"}
_GENERATOR_GROUP = "source.extensions.fluxcd.io"
# `flux bootstrap` and Flux Operator make this source, so the tree need not hold it.
_BOOTSTRAP = "flux-system"


class SourceReference(Record):
    kind: str
    name: str
    namespace: str

    def home(self, owner: Resource) -> str:
        return self.namespace or namespace_of(owner)

    def address(self, owner: Resource) -> str:
        """The source as `--source` and Flux's own `--local-sources` name it."""
        return f"{self.kind}/{self.home(owner)}/{self.name}"


class Revision(Record):
    commit: str
    name: str
    digest: str
    semver: str
    semver_filter: str
    tag: str
    branch: str

    @property
    def tags(self) -> TagFilter:
        """The tags that `semver` chooses among."""
        return TagFilter(needs_three_parts=True, pattern=self.semver_filter)

    @property
    def pin(self) -> str:
        """The commit, tag or range, if it follows no branch."""
        if self.name and not self.commit:
            return self.name if self.name.startswith("refs/tags/") else ""
        return self.commit or self.semver or self.tag


class _LayerSelector(Record):
    media_type: str
    operation: str


class _Include(Record):
    repository: SourceReference
    from_path: str
    to_path: str


class SourceSpec(Record):
    """The fields of every kind of source."""

    url: str
    layer_selector: _LayerSelector
    include: list[_Include]
    ref: Revision
    ignore: str
    insecure: bool
    recurse_submodules: bool
    sparse_checkout: list[str]


class _Input(SourceReference):
    alias: str


class _GeneratorSpec(Record):
    sources: list[_Input]
    artifacts: list[ArtifactSpec]
    path_pattern: str


def find_source(reference: SourceReference, owner: Resource, following: Following) -> Resource:
    source = _look_up(reference, owner, following)
    if source is None:
        raise reference.place.error(
            f"its source {reference.address(owner)} is nowhere in the followed tree; "
            f"{option_name('supply')} can add it",
            ResourceError,
        )
    return source


def _look_up(reference: SourceReference, owner: Resource, following: Following) -> Resource | None:
    if not (reference.kind and reference.name):
        raise owner.place.child("spec").error("it needs a source, with a kind and a name")
    return following.lookups.find(
        SOURCE_GROUP, reference.kind, reference.home(owner), reference.name
    )


def open_source(
    reference: SourceReference, owner: Resource, following: Following, path: str = ""
) -> Loader:
    """Return a loader at the top of a source's files, for `path`. It may read all of them."""
    spec, tree = SourceSpec(reference.place), following.session.tree
    address = reference.address(owner)
    copies: dict[str, Sequence[Original]] = {}
    if folder := following.workspace.stand_in(address):
        source = local_source(folder)
    elif reference.kind == "ExternalArtifact" and (top := _generated(reference, owner, following)):
        return top
    elif reference.name == _BOOTSTRAP and _look_up(reference, owner, following) is None:
        if reference.kind != "GitRepository":
            following.report.warn(
                f"the source {address} is nowhere in the followed tree, so the working tree is "
                f"taken for it; {option_name('source')} can give another folder for that name"
            )
        source = working_tree_as(address, following)
    else:
        found = find_source(reference, owner, following)
        spec = read_spec(SourceSpec, found)
        with spec.place.child("url"):
            source, tree = _files_of(found, spec, following, path)
        if spec.sparse_checkout:
            tree = _sparse(tree, following.open(source, tree), spec)
        for included in spec.include:
            folder, files = _included(following.open(source), included, found, following)
            tree = _with_copies(tree, folder, files, copies)
    # With `copy`, the layer is served as it was pushed.
    if not (spec.layer_selector.operation == "copy" and source.is_download):
        whole = following.open(source, tree)
        tree = Artifact(tree, whole, spec.ignore, following.report)
    return following.open(source, tree, copies)


def _files_of(
    found: Resource, spec: SourceSpec, following: Following, path: str
) -> tuple[SourceFiles, FileTree]:
    kind, url, ref, tree = found.id.kind, spec.url, spec.ref, following.session.tree
    branch = ref.name.removeprefix("refs/heads/") or ref.branch
    if source := url and local_repository(url, following, ref.pin, branch, path):
        return source, tree
    address = f"{kind}/{namespace_of(found)}/{found.id.name}"
    if address == f"GitRepository/{_BOOTSTRAP}/{_BOOTSTRAP}":
        warn_of_pin(url, ref.pin, following)
        return working_tree_as(address, following), tree
    if MADE_BY_OPERATOR.items() <= found.labels.items():
        following.report.warn(
            f"the working tree is taken for {address}, from which a FluxInstance syncs; "
            f"{option_name('source')} can give another folder for that name"
        )
        return working_tree_as(address, following), tree
    if kind == "GitRepository":
        versions = "" if ref.commit or ref.name else ref.semver
        name = ref.commit or ref.name or ref.tag or ref.branch or "master"
        location = GitLocation(url, name, submodules=spec.recurse_submodules)
        return downloaded_repository(location, following, ref.pin, versions, ref.tags), tree
    if kind == "OCIRepository":
        media_type = spec.layer_selector.media_type
        files = following.workspace.downloads.oci_artifact(
            url,
            ref.tag,
            ref.semver,
            ref.digest,
            media_type,
            plain_http=spec.insecure,
            only=ref.tags,
        )
        following.has_downloaded = True
        source = following.made_up_source(url)
        return source, Unpacked(tree, source.folder, files, files.__getitem__)
    raise InputError(
        f"the files of a {kind} cannot be downloaded; {option_name('source')} can give a folder "
        f"for {address}"
    )


def _sparse(tree: FileTree, top: Loader, spec: SourceSpec) -> FileTree:
    for number, path in enumerate(spec.sparse_checkout):
        with spec.place.child("sparseCheckout", number):
            if not top.is_file(f"./{path}"):
                top.enter(f"./{path}")  # Flux refuses a path that is not there.
    return SparseCheckout(tree, top, spec.sparse_checkout)


def _included(
    top: Loader, included: _Include, owner: Resource, following: Following
) -> tuple[str, Copies]:
    """Return where a folder of another GitRepository is laid into a source, and its files."""
    other = open_source(included.repository.replace(kind="GitRepository"), owner, following)
    with included.place:
        start = other.enter(f"./{included.from_path}")
        folder = top.folder(f"./{included.to_path or included.repository.name}")
    return folder, {path: start.originals(path) for path in files_in(start, ".")}


def _with_copies(
    tree: FileTree, folder: str, files: Copies, by_path: dict[str, Sequence[Original]]
) -> FileTree:
    """Lay files into a folder. `by_path` gains them, so that messages can name the originals."""
    by_path |= {os.path.normpath(os.path.join(folder, path)): files[path] for path in files}
    return Unpacked(tree, folder, files, lambda path: content_of(files[path]))


def _generated(reference: SourceReference, owner: Resource, following: Following) -> Loader | None:
    with_pattern = None
    for generator in following.lookups.find_all(_GENERATOR_GROUP, "ArtifactGenerator"):
        if namespace_of(generator) == reference.home(owner):
            spec = read_spec(_GeneratorSpec, generator)
            for artifact in spec.artifacts:
                if artifact.name == reference.name:
                    return _open_artifact(artifact, spec, generator, following)
            if spec.path_pattern:
                with_pattern = spec.place.child("pathPattern")
    if with_pattern and not _look_up(reference, owner, following):
        raise with_pattern.error(
            f"pathPattern is not supported; {option_name('source')} can give a folder for "
            f"{reference.address(owner)}"
        )
    return None


def _open_artifact(
    artifact: ArtifactSpec, spec: _GeneratorSpec, generator: Resource, following: Following
) -> Loader:
    """Where the artifact is a part of one folder, it is opened in that folder."""

    def open_alias(alias: str) -> Loader:
        for each in spec.sources:
            if each.alias == alias:
                return open_source(each, generator, following)
        raise InputError(f"no source has the alias {alias}")

    files = copied_files(artifact, cache(open_alias))
    if folder := common_folder(files):
        source = local_source(folder)
    else:
        source = following.made_up_source(f"ExternalArtifact {artifact.name}")
    copies: dict[str, Sequence[Original]] = {}
    tree = _with_copies(following.session.tree, source.folder, files, copies)
    return following.open(source, tree, copies)
