"""The kustomization file of the working directory, read for a change and saved as it was found."""

from __future__ import annotations

import codecs
import os
from typing import Any

from pykustomize import yaml
from pykustomize.edit.rewrite import read_fields, rewrite
from pykustomize.engine.kustomization import FILE_NAMES, Kustomization
from pykustomize.errors import InputError
from pykustomize.records import Place
from pykustomize.sources.files import Files, absolute_path
from pykustomize.sources.output import write_atomically

_MARKED_ENCODINGS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class Fields:
    """A mapping whose keys match in any letter case, as those of a kustomization do."""

    __slots__ = ("tree",)

    def __init__(self, tree: dict[str, Any] | None) -> None:
        self.tree = tree or {}

    def get(self, name: str) -> Any:
        return self.tree.get(self._key(name))

    def items(self, name: str) -> list[Any]:
        """Return a copy of a list, which is empty if the field is absent or null."""
        return list(self.get(name) or [])

    def set(self, name: str, value: Any) -> None:
        """An empty value removes the field."""
        if value == self.get(name):
            return
        key = self._key(name)
        self.tree[key] = value
        for spelling in self._spellings(name):
            if spelling != key or value in ("", [], {}):
                del self.tree[spelling]

    def _key(self, name: str) -> str:
        """Of several spellings, kustomize reads the one that sorts last."""
        return max(self._spellings(name), default=name)

    def _spellings(self, name: str) -> list[str]:
        return [key for key in self.tree if key.lower() == name.lower()]


class KustomizationFile:
    __slots__ = ("_data", "_text", "fields", "name", "warnings")

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.warnings: list[str] = []
        self._data = data
        self._text = yaml.decode(data, name).replace("\r\n", "\n").replace("\r", "\n")
        tree = read_fields(self._text, name)
        Kustomization.read(tree, Place(name, self._text))
        self.fields = Fields(yaml.copy_tree(tree))

    def save(self) -> None:
        """A file that would not change is not written."""
        if self.fields.tree == read_fields(self._text, self.name):
            return
        with Place(self.name):
            text = rewrite(self._text, self.fields.tree)
        mark = next(filter(self._data.startswith, _MARKED_ENCODINGS), b"")
        encoding = _MARKED_ENCODINGS.get(mark, "utf-8")
        if "\r\n".encode(encoding) in self._data:
            text = text.replace("\n", "\r\n")
        write_atomically(absolute_path(self.name), mark + text.encode(encoding))


def kustomizations_in(folder: str) -> list[str]:
    files = Files()
    return [n for n in FILE_NAMES if files.is_file(absolute_path(os.path.join(folder, n)))]


def open_kustomization() -> KustomizationFile:
    names = kustomizations_in(os.curdir)
    if not names:
        raise InputError(f"this folder has no {FILE_NAMES[0]}; `pykustomize create` makes one")
    if len(names) > 1:
        raise InputError(f"this folder has more than one kustomization: {', '.join(names)}")
    return KustomizationFile(names[0], Files().read_bytes(absolute_path(names[0])))


def new_kustomization() -> KustomizationFile:
    for name in kustomizations_in(os.curdir):
        raise InputError("already exists; `pykustomize edit` changes it", name)
    file = KustomizationFile(FILE_NAMES[0], b"")
    file.fields.set("apiVersion", "kustomize.config.k8s.io/v1beta1")
    file.fields.set("kind", "Kustomization")
    return file
