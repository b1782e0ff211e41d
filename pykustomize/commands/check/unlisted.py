"""Finds the files of resources that lie beside a build's kustomizations, and that none reads."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from pykustomize.base.places import Place
from pykustomize.errors import BuildError
from pykustomize.kube.documents import read_objects
from pykustomize.kube.resource import Resource
from pykustomize.kustomize.kustomization import FILE_NAMES, Kustomization
from pykustomize.sources.files.paths import display_path, is_within, path_below
from pykustomize.sources.loader import Loader

_EXTENSIONS = (".yaml", ".yml", ".json")
_NOT_TO_APPLY = re.compile(r"(?<![a-z])(example|sample|template|tmpl|dist|test)s?(?![a-z])")
_PLACEHOLDER = re.compile(r"(?i):\s*[\"']?(_*(change.?me|replace|update_|todo|fixme)|<[\w -]+>)")
_DEPLOYS_FOLDERS = ("kustomize.toolkit.fluxcd.io", "argoproj.io")
_CONFIG_GROUPS = ("kustomize.config.k8s.io", "kpt.dev", "skaffold", "kind.x-k8s.io")


class Folder(NamedTuple):
    loader: Loader
    kustomization: Kustomization

    @property
    def place(self) -> Place:
        return self.kustomization.place

    def references(self) -> Iterator[tuple[str, Place]]:
        """Yield each file, base and component that it lists, with its entry."""
        for field in ("resources", "bases", "components"):
            for number, reference in enumerate(getattr(self.kustomization, field)):
                yield reference, self.place.child(field, number)

    def paths_in_comments(self) -> set[str]:
        """Return each word of its comments as a path, such as that of `# - extra.yaml`."""
        words = re.findall(r"[\w./@+-]+", " ".join(comments_in(self.place.text)))
        return {self.loader.path_of(word) for word in words if word.strip("./")}


class UnlistedFile(NamedTuple):
    """`entry` is how the kustomization in `folder` would list it."""

    folder: Folder
    entry: str
    real_path: str
    objects: list[Resource]


def comments_in(text: str) -> list[str]:
    return re.findall(r"(?<!\S)#(.*)", text)


def files_read(folders: list[Folder]) -> set[str]:
    return set().union(*(files.all_read for files in {each.loader.files for each in folders}))


def unlisted_files(folders: list[Folder], resources: list[Resource]) -> list[UnlistedFile]:
    read = files_read(folders)
    # Flux and Argo CD deploy a subfolder by its path, with no kustomization that lists it.
    only_used = any(resource.id.group in _DEPLOYS_FOLDERS for resource in resources)
    used = {os.path.dirname(path) for path in read} if only_used else None
    found = []
    for folder in folders:
        loader = folder.loader
        if not _is_local_file(folder):
            continue
        for path in _manifests_in(loader, used):
            entry, real_path = path_below(path, loader.root), loader.files.real_path(path)
            is_candidate = real_path not in read and is_within(real_path, loader.root)
            if is_candidate and (objects := _objects_in(loader, entry)):
                found.append(UnlistedFile(folder, entry, real_path, objects))
    return found


def _is_local_file(folder: Folder) -> bool:
    """A downloaded kustomization is someone else's, and one that is no file lists no files."""
    local_files = (display_path(os.path.join(folder.loader.root, name)) for name in FILE_NAMES)
    return folder.place.file in local_files


def _manifests_in(loader: Loader, used: set[str] | None) -> Iterator[str]:
    """Yield the YAML files in a folder, and in subfolders that are no kustomization or chart."""
    files = loader.files

    def enters(folder: str) -> bool:
        if not _may_be_applied(folder) or (used is not None and folder not in used):
            return False
        try:
            return {*FILE_NAMES, "Chart.yaml"}.isdisjoint(files.names_in(folder))
        except BuildError:
            return False

    with suppress(BuildError):  # a folder that cannot be listed
        for path in files.walk(loader.root, enters):
            if path.endswith(_EXTENSIONS) and _may_be_applied(path) and not files.is_folder(path):
                yield path


def _may_be_applied(path: str) -> bool:
    name = os.path.basename(path)
    return not (name.startswith(".") or _NOT_TO_APPLY.search(name.lower()))


def _objects_in(loader: Loader, entry: str) -> list[Resource]:
    try:
        text = loader.read_text(entry)
        located = read_objects(text, loader.display(entry)) if "apiVersion" in text else []
    except BuildError:
        return []
    objects = [Resource(body, place) for body, place in located]
    # A Secret with a placeholder is only an example. The real one is made elsewhere.
    if all(each.id.kind == "Secret" for each in objects) and _PLACEHOLDER.search(text):
        return []
    return [each for each in objects if each.id.version and each.id.group not in _CONFIG_GROUPS]
