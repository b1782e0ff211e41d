"""A directory source: manifests that are applied as they stand."""

from collections.abc import Iterator

from pykustomize import yaml
from pykustomize.base.places import Place
from pykustomize.errors import InputError
from pykustomize.gitops.argo.sources import Application, OpenSource
from pykustomize.gitops.argo.specs import DirectoryOptions
from pykustomize.gitops.files import manifest_pattern, walk
from pykustomize.kube.documents import Located, objects_in
from pykustomize.kube.resource import Resource
from pykustomize.sources.loader import Loader

_SUFFIXES = (".yaml", ".yml", ".json", ".jsonnet")
_SKIP_MARK = "+argocd:skip-file-rendering"
_SIGNS_OF_A_MANIFEST = ("apiVersion:", "kind:", "metadata:")


def read_directory(source: OpenSource, application: Application) -> list[Resource]:
    loader = source.loader
    resources: list[Resource] = []
    for path in _manifests(source.tools.directory, loader):
        text, file = loader.read_text(path), loader.display(path)
        if _SKIP_MARK in text:
            continue
        if path.endswith(".jsonnet"):
            raise InputError(f"{file} is Jsonnet, which is not supported")
        resources += (Resource(body, place) for body, place in _objects_in(text, file))
    return resources


def _manifests(options: DirectoryOptions, loader: Loader) -> Iterator[str]:
    with options.place:
        is_included = manifest_pattern(options.include or "*")
        is_excluded = manifest_pattern(options.exclude)
    for path, is_folder in walk(loader, may_enter=lambda folder: options.recurse):
        if not (is_folder or is_excluded(path)) and path.endswith(_SUFFIXES) and is_included(path):
            yield path


def _objects_in(text: str, file: str) -> list[Located]:
    """Argo CD passes over YAML that does not look meant for Kubernetes, even if it is broken."""
    is_manifest = file.endswith(".json") or all(sign in text for sign in _SIGNS_OF_A_MANIFEST)
    try:
        documents = yaml.read_documents(text, yaml.CONFIG, file, yaml.last_wins)
    except InputError:
        if is_manifest:
            raise
        return []
    located = [(d.value, Place(file, text, d.line)) for d in documents if d.value is not None]
    starts_with_kind = located and yaml.text_at(located[0][0], "kind")
    return objects_in(located, allow_generate_name=True) if is_manifest or starts_with_kind else []
