"""The objects that the option `supply` gives."""

import os
from collections.abc import Callable, Iterable, Iterator

from pykustomize.kube.documents import read_objects
from pykustomize.kube.resource import Resource
from pykustomize.kustomize.session import Session
from pykustomize.sources.loader import Loader


def read_supplied(session: Session, warn: Callable[[str], None]) -> list[Resource]:
    """The caller names these files and folders, so they may be anywhere."""
    here = session.new_loader()
    loader = Loader(here.workspace, here.root, restricted=False)
    return [
        Resource(body, place)
        for path in _files(loader, map(str, session.options["supply"]))
        for body, place in read_objects(loader.read_text(path), loader.display(path), warn)
    ]


def _files(loader: Loader, paths: Iterable[str]) -> Iterator[str]:
    files = loader.files
    for path in paths:
        if not files.is_folder(loader.path_of(path)):
            yield path
            continue
        for below in files.walk(loader.folder(path), _is_shown):
            is_manifest = below.endswith((".yaml", ".yml", ".json")) and files.is_file(below)
            if is_manifest and _is_shown(below) and not _is_kustomization(below):
                yield below


def _is_shown(path: str) -> bool:
    return not os.path.basename(path).startswith(".")


def _is_kustomization(path: str) -> bool:
    return os.path.basename(path).startswith("kustomization.")
