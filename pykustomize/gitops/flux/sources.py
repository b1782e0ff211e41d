"""Finds the source object that a Flux object names, and opens its files."""

from functools import cache

from pykustomize.errors import InputError, ResourceError
from pykustomize.gitops.flux.artifacts import ArtifactSpec, CopiedTree, common_folder, copied_files
from pykustomize.gitops.flux.ignore import Artifact
from pykustomize.gitops.following import Following
from pykustomize.gitops.specs import namespace_of, read_spec
from pykustomize.gitops.working_tree import Source
from pykustomize.kube.resource import Resource
from pykustomize.options import option_name
from pykustomize.records import Record
from pykustomize.sources.git_url import GitLocation
from pykustomize.sources.loader import Loader
from pykustomize.sources.urls import display_url

SOURCE_GROUP = "source.toolkit.fluxcd.io"
_GENERATOR_GROUP = "source.extensions.fluxcd.io"
_BOOTSTRAP = "flux-system"


class SourceReference(Record):
    kind: str
    name: str
    namespace: str

    @property
    def is_bootstrap(self) -> bool:
        return (self.kind, self.name) == ("GitRepository", _BOOTSTRAP)


class Revision(Record):
    commit: str
    name: str
    digest: str
    semver: str
    tag: str
    branch: str


class SourceSpec(Record):
    url: str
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
        namespace = reference.namespace or namespace_of(owner)
        raise reference.place.error(
            f"its source, the {reference.kind} {namespace}/{reference.name}, is nowhere in the "
            f"followed tree; {option_name('supply')} can add it",
            ResourceError,
        )
    return source


def _look_up(reference: SourceReference, owner: Resource, following: Following) -> Resource | None:
    if not (reference.kind and reference.name):
        raise owner.place.child("spec").error("it needs a source, with a kind and a name")
    namespace = reference.namespace or namespace_of(owner)
    return following.find(SOURCE_GROUP, reference.kind, namespace, reference.name)


def open_source(reference: SourceReference, owner: Resource, following: Following) -> Loader:
    """Return a loader at the top of a source's files. It may read anywhere within them."""
    if reference.kind == "ExternalArtifact" and (top := _generated(reference, owner, following)):
        return top
    if reference.is_bootstrap and _look_up(reference, owner, following) is None:
        source, spec = following.working_tree(), SourceSpec(reference.place)
    else:
        spec = read_spec(SourceSpec, find_source(reference, owner, following))
        with spec.place.child("url"):
            source = _files_of(reference, spec, following)
    artifact = Artifact(following.session.tree, following.open(source, False), spec.ignore)
    return following.open(source, restricted=False, tree=artifact)


def _generated(reference: SourceReference, owner: Resource, following: Following) -> Loader | None:
    for generator in following.find_all(_GENERATOR_GROUP, "ArtifactGenerator"):
        if namespace_of(generator) == (reference.namespace or namespace_of(owner)):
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
        source = Source(folder, GitLocation(f"file://{folder}"))
    else:
        source = following.made_up_source(f"ExternalArtifact {artifact.name}")
    tree = CopiedTree(following.session.tree, source.folder, files)
    return following.open(source, restricted=False, tree=tree)


def _files_of(reference: SourceReference, spec: SourceSpec, following: Following) -> Source:
    if source := spec.url and following.local_repository(spec.url):
        return source
    if reference.is_bootstrap:
        return following.working_tree()
    if reference.kind == "GitRepository":
        return following.repository(_git_location(spec))
    advice = f"; {option_name('source')} can give a folder for {display_url(spec.url)}"
    raise InputError(
        f"the files of the {reference.kind} {reference.name} cannot be fetched"
        + (advice if spec.url else "")
    )


def _git_location(spec: SourceSpec) -> GitLocation:
    ref = spec.ref
    name = ref.commit or ref.name or ref.tag or ref.branch or "master"
    return GitLocation(spec.url, name, submodules=spec.recurse_submodules)
