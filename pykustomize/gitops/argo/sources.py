"""Opens the files of an Application's source, and settles how they are to be rendered."""

import posixpath
from collections.abc import Mapping
from typing import NamedTuple

from pykustomize import helm
from pykustomize.base.places import Place
from pykustomize.base.records import read_config
from pykustomize.base.trees import mapping_at
from pykustomize.errors import InputError
from pykustomize.gitops.argo.merge_patches import PatchedPlace, merge_patch
from pykustomize.gitops.argo.settings import ArgoSettings, cluster_of
from pykustomize.gitops.argo.specs import ApplicationSource, ApplicationSpec, Tools
from pykustomize.gitops.argo.variables import BuildVariables
from pykustomize.gitops.following import Following
from pykustomize.gitops.repositories import downloaded_repository, local_repository
from pykustomize.gitops.specs import read_record
from pykustomize.gitops.working_tree import SourceFiles
from pykustomize.go.versions import parse_constraint
from pykustomize.kube.fields import Tree
from pykustomize.kube.resource import Resource
from pykustomize.sources.charts.request import ChartRequest
from pykustomize.sources.charts.versions import TagFilter, as_version, is_exact
from pykustomize.sources.git.url import GitLocation
from pykustomize.sources.loader import Loader
from pykustomize.sources.urls import display_url

_OCI = "oci://"
_DIGEST = "sha256:"
_QUALIFIERS = {
    "forceCommonLabels",
    "labelWithoutSelector",
    "labelIncludeTemplates",
    "forceCommonAnnotations",
    "commonAnnotationsEnvsubst",
}


class Application(NamedTuple):
    owner: Resource
    spec: ApplicationSpec
    settings: ArgoSettings
    following: Following

    @property
    def cluster(self) -> str:
        return cluster_of(self.spec.destination, self.following)

    @property
    def instance_name(self) -> str:
        """Outside Argo CD's own namespace, an Application goes by NAMESPACE_NAME."""
        name, namespace = self.owner.id.name, self.owner.id.namespace
        return name if namespace in ("", self.settings.namespace) else f"{namespace}_{name}"


class OpenSource(NamedTuple):
    """`loader` is in the source's folder. `download` is the chart that its files come from."""

    spec: ApplicationSource
    tools: Tools
    loader: Loader
    download: ChartRequest | None
    variables: BuildVariables


def open_source(spec: ApplicationSource, application: Application) -> OpenSource:
    following = application.following
    download = _chart_request(spec)
    with spec.place.child("repoURL"):
        if download:
            loader = _open_chart(download, following)
        else:
            url, revision = spec.repo_url, spec.target_revision
            loader = open_repository(url, revision, following, spec.path, spec.tag_prefix)
    if not download:
        with spec.place.child("path"):
            loader = loader.enter(f"./{spec.path}")
    variables = BuildVariables(application.instance_name, application.spec, spec, following)
    return OpenSource(spec, _tools(spec, loader, application), loader, download, variables)


def open_repository(
    url: str, revision: str, following: Following, path: str = "", tag_prefix: str = ""
) -> Loader:
    """Return a loader at the top of a git repository or an OCI artifact, free to read all of it."""
    versions = revision if _is_range(revision) else ""
    if url.startswith(_OCI) and following.workspace.stand_in_file(url):
        registry, name = posixpath.split(url.rstrip("/"))
        return _open_chart(ChartRequest(registry, name), following)
    if url.startswith(_OCI) and not local_repository(url, following):
        digest = revision if revision.startswith(_DIGEST) else ""
        files = following.workspace.downloads.oci_artifact(url, revision, versions, digest)
        return _open_files(_without_chart_folder(files), url, following)
    is_prefixed = bool(tag_prefix and (versions or as_version(revision)))
    ref = tag_prefix + revision if is_prefixed else revision
    location = GitLocation(url, "" if ref == "HEAD" else ref)
    looks_like_tag = is_prefixed or is_exact(ref) or ref.startswith("refs/tags/")
    is_tag = looks_like_tag or following.working_tree.has_tag(ref)
    pin = ref if is_tag or versions or location.names_commit else ""
    source = local_repository(url, following, pin, location.ref, path)
    if source is None:
        tags = TagFilter(prefix=tag_prefix)
        source = downloaded_repository(location, following, pin, versions, tags)
    return following.open(source)


def _is_range(revision: str) -> bool:
    """A plain version, even one as short as `1.2`, is the name of a tag or a branch."""
    try:
        parse_constraint(revision)
    except ValueError:
        return False
    return as_version(revision) is None


def _without_chart_folder(files: dict[str, bytes]) -> dict[str, bytes]:
    """A packed chart has its files in one folder, which Argo CD takes for the artifact's top."""
    folders = {path.partition("/")[0] for path in files}
    if len(folders) == 1 and f"{min(folders)}/Chart.yaml" in files:
        return {path.partition("/")[2]: data for path, data in files.items()}
    return files


def _chart_request(spec: ApplicationSource) -> ChartRequest | None:
    """A URL with `oci://` names the chart itself. One with no scheme is a registry."""
    url, chart = spec.repo_url.rstrip("/"), spec.chart
    is_whole_chart = chart == posixpath.basename(url) if chart else spec.helm and spec.path == "."
    if url.startswith(_OCI) and is_whole_chart:
        url, chart = posixpath.split(url)
    if not chart:
        return None
    repository, version = url if "://" in url else _OCI + url, spec.target_revision
    if version.startswith(_DIGEST):
        return ChartRequest(repository, f"{chart}@{version}")
    return ChartRequest(repository, chart, version)


def _open_chart(request: ChartRequest, following: Following) -> Loader:
    """Values files may be among a chart's own files."""
    chart, url = helm.ChartSource(download=request), f"{request.repo}/{request.name}"
    stand_in = helm.stand_in_for(chart, following.workspace)
    if stand_in and following.loader.files.is_folder(stand_in):
        return following.open(SourceFiles(stand_in, GitLocation(url)))
    following.lookups.wait_for_chart(chart)
    return _open_files(following.workspace.chart_files(request), url, following)


def _open_files(files: Mapping[str, bytes], url: str, following: Following) -> Loader:
    following.has_downloaded = True
    loader = following.open(following.made_up_source(display_url(url)))
    loader.workspace.mount_chart(loader.root, files)
    return loader


def _tools(spec: ApplicationSource, loader: Loader, application: Application) -> Tools:
    """The folder's override files patch the blocks. Under `sources`, an empty block counts too."""
    tree = {
        tool: block
        for tool, block in spec.given().items()
        if tool in ("helm", "kustomize", "directory", "plugin")
        and (application.spec.sources or tool == "plugin" or _sets_something(block))
    }
    place = spec.place
    for name in (".argocd-source.yaml", f".argocd-source-{application.instance_name}.yaml"):
        if not loader.is_file(name):
            continue
        text, file = loader.read_text(name), loader.display(name)
        patch = read_config(text, file, application.following.report.warn) or {}
        if not isinstance(patch, dict):
            raise InputError("the file must be a mapping of a source's fields", file)
        tree, place = merge_patch(tree, patch), PatchedPlace(place, patch, Place(file, text))
    return read_record(Tools, tree, place)


def _sets_something(block: Tree) -> bool:
    """Any `valuesObject` counts, whatever it holds. An option that qualifies another does not."""
    options = {key: value for key, value in block.items() if key not in _QUALIFIERS}
    options["jsonnet"] = any(mapping_at(block, "jsonnet").values())
    return options.get("valuesObject") is not None or any(options.values())
