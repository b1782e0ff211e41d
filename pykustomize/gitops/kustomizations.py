"""Makes and edits kustomizations in memory, as the controllers do on their disks."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from pykustomize.base.places import Place
from pykustomize.kustomize.kustomization import FILE_NAMES, Kustomization
from pykustomize.sources.files.paths import path_below
from pykustomize.sources.loader import Loader

_TEXT_FIELDS = {"namespace": "namespace", "namePrefix": "name_prefix", "nameSuffix": "name_suffix"}

_Places = Mapping[Any, Place]
"""Places by their paths in a kustomization, such as `("components", 2)`."""


def has_kustomization(loader: Loader, folder: str = os.curdir) -> bool:
    return any(loader.is_file(os.path.join(folder, name)) for name in FILE_NAMES)


def manifests_below(
    loader: Loader, suffixes: tuple[str, ...], is_wanted: Callable[[str], bool] = lambda path: True
) -> Iterator[str]:
    """Yield, in lexical order, the files with these suffixes and the folders with a kustomization.

    Those folders are not entered. `is_wanted` is asked about absolute paths.
    """
    files = loader.files

    def enters(folder: str) -> bool:
        return is_wanted(folder) and not has_kustomization(loader, folder)

    for path in filter(is_wanted, files.walk(loader.root, enters)):
        is_manifest = path.endswith(suffixes) and not files.is_folder(path)
        if is_manifest or (files.is_real_folder(path) and has_kustomization(loader, path)):
            yield path_below(path, loader.root)


def listing(paths: Sequence[str], place: Place) -> Kustomization:
    """Return a kustomization that lists these paths, and whose errors point at `place`."""
    resources = [f"./{path}" for path in paths]  # so that none reads as a git address
    return Kustomization(_Patchwork(place, {("resources",): place}), resources=resources)


def edited(root: Kustomization, places: _Places, **fields: Any) -> Kustomization:
    """Replace some fields. `places` says where a key or an item, by its path, is written now.

    Example: `edited(root, {("namespace",): spec.child("targetNamespace")}, namespace="prod")`.
    An item that is a record, such as a patch, carries its own place.
    """
    return root.replace(place=_Patchwork(root.place, places), **fields)


def with_text(root: Kustomization, key: str, text: str, place: Place) -> Kustomization:
    """Replace `namespace`, `namePrefix` or `nameSuffix`. So prefixes do not add up."""
    return edited(root, {(key,): place}, **{_TEXT_FIELDS[key]: text})


def with_component(
    root: Kustomization, path: str, place: Place, loader: Loader, is_optional: bool
) -> Kustomization:
    if is_optional and not loader.files.is_folder(loader.path_of(path)):
        return root
    places = {("components", len(root.components)): place}
    return edited(root, places, components=[*root.components, path])


class _Patchwork(Place):
    """The place of a kustomization of which some fields are written in another file."""

    __slots__ = ("_elsewhere", "_own")

    def __init__(self, own: Place, elsewhere: _Places) -> None:
        super().__init__(own.file, own.text, own.start_line, own.path, own.outer)
        self._own = own
        self._elsewhere = elsewhere

    def child(self, *steps: str | int) -> Place:
        return (
            self._elsewhere.get(steps) or self._elsewhere.get(steps[:1]) or self._own.child(*steps)
        )
