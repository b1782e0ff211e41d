"""Finds the source object that a Flux object names, and opens its files."""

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
from pykustomize.gitops.flux.ignore import Artifact
from pykustomize.gitops.flux.unpacked import Unpacked
from pykustomize.gitops.following import Following
from pykustomize.gitops.specs import namespace_of, read_spec
from pykustomize.gitops.working_tree import Source, local_source
from pykustomize.kube.resource import Resource
from pykustomize.options import option_name
from pykustomize.sources.files.tree import FileTree
from pykustomize.sources.git.url import GitLocation
from pykustomize.sources.loader import Loader

SOURCE_GROUP = "source.toolkit.fluxcd.io"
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
    tag: str
    branch: str

    @property
    def pin(self) -> str:
        """The commit, tag or range, if it follows no branch."""
        if self.name and not self.commit:
            return self.name if self.name.startswith("refs/tags/") else ""
        return self.commit or self.semver or self.tag


class _LayerSelector(Record):
    media_type: str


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


class _Input(SourceReference):
    alias: str


class _GeneratorSpec(Record):
    sources: list[_Input]
    artifacts: list[ArtifactSpec]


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
    return following.find(SOURCE_GROUP, reference.kind, reference.home(owner), reference.name)


def open_source(reference: SourceReference, owner: Resource, following: Following) -> Loader:
    """Return a loader at the top of a source's files. It may read anywhere within them."""
    spec, tree = SourceSpec(reference.place), following.session.tree
    address = reference.address(owner)
    if folder := following.loader.workspace.stand_in(address):
        source = local_source(folder)
    elif reference.kind == "ExternalArtifact" and (top := _generated(reference, owner, following)):
        return top
    elif reference.name == _BOOTSTRAP and _look_up(reference, owner, following) is None:
        if reference.kind != "GitRepository":
            following.report.warn(
                f"the source {address} is nowhere in the followed tree, so the working tree is "
                f"taken for it; {option_name('source')} can give another folder for that name"
            )
        source = following.working_tree(address)
    else:
        found = find_source(reference, owner, following)
        spec = read_spec(SourceSpec, found)
        with spec.place.child("url"):
            source, tree = _files_of(found, spec, following)
        for included in spec.include:
            tree = _with_included(tree, source, included, found, following)
    packed = Artifact(tree, following.open(source, False, tree), spec.ignore)
    return following.open(source, restricted=False, tree=packed)


def _files_of(found: Resource, spec: SourceSpec, following: Following) -> tuple[Source, FileTree]:
    kind, url, ref, tree = found.id.kind, spec.url, spec.ref, following.session.tree
    if source := url and following.local_repository(url, ref.pin):
        return source, tree
    address = f"{kind}/{namespace_of(found)}/{found.id.name}"
    if address == f"GitRepository/{_BOOTSTRAP}/{_BOOTSTRAP}":
        following.warn_of_pin(url, ref.pin)
        return following.working_tree(address), tree
    if kind == "GitRepository":
        versions = "" if ref.commit or ref.name else ref.semver
        name = ref.commit or ref.name or ref.tag or ref.branch or "master"
        location = GitLocation(url, name, submodules=spec.recurse_submodules)
        return following.download(location, versions), tree
    if kind == "OCIRepository":
        files = following.loader.workspace.downloads.oci_artifact(
            url, ref.tag, ref.semver, ref.digest, spec.layer_selector.media_type, spec.insecure
        )
        following.is_remote = True
        source = following.made_up_source(url)
        return source, Unpacked(tree, source.folder, files, files.__getitem__)
    raise InputError(
        f"the files of a {kind} cannot be downloaded; {option_name('source')} can give a folder "
        f"for {address}"
    )


def _with_included(
    tree: FileTree, source: Source, included: _Include, owner: Resource, following: Following
) -> FileTree:
    """Lay a folder of another GitRepository into a source."""
    other = open_source(included.repository.replace(kind="GitRepository"), owner, following)
    with included.place:
        start = other.enter(f"./{included.from_path}")
        folder = following.open(source).folder(f"./{included.to_path or included.repository.name}")
    return Unpacked(tree, folder, set(files_in(start, ".")), start.read_bytes)


def _generated(reference: SourceReference, owner: Resource, following: Following) -> Loader | None:
    for generator in following.find_all(_GENERATOR_GROUP, "ArtifactGenerator"):
        if namespace_of(generator) == reference.home(owner):
            spec = read_spec(_GeneratorSpec, generator)
            for artifact in spec.artifacts:
                if artifact.name == reference.name:
                    return _open_artifact(artifact, spec, generator, following)
    return None


def _open_artifact(
    artifact: ArtifactSpec, spec: _GeneratorSpec, generator: Resource, following: Following
) -> Loader:
    """Where the artifact is a part of one folder, its files keep their real names in messages."""

    def open_alias(alias: str) -> Loader:
        for each in spec.sources:
            if each.alias == alias:
                return open_source(each, generator, following)
        raise InputError(f"no source has the alias {alias}")

    files = copied_files(artifact, cache(open_alias))
    if (folder := common_folder(files)) and not following.is_download(folder):
        source = local_source(folder)
    else:
        source = following.made_up_source(f"ExternalArtifact {artifact.name}")
    tree = Unpacked(
        following.session.tree, source.folder, files, lambda path: content_of(files[path])
    )
    return following.open(source, restricted=False, tree=tree)
