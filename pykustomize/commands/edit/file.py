"""The kustomization file of the working directory, read for a change and saved as it was found."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pykustomize import yaml
from pykustomize.base.places import Place
from pykustomize.commands.edit.rewrite import read_fields, rewrite
from pykustomize.errors import InputError
from pykustomize.kustomize.kustomization import FILE_NAMES, Kustomization
from pykustomize.sources.files.output import locked_folder, write_atomically
from pykustomize.sources.files.paths import absolute_path, display_path
from pykustomize.sources.files.view import Files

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

    def has(self, name: str) -> bool:
        return bool(self._spellings(name))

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

    def remove(self, name: str) -> None:
        for spelling in self._spellings(name):
            del self.tree[spelling]

    def rename(self, old: str, new: str) -> None:
        self.tree[new] = self.get(old)
        self.remove(old)

    def _key(self, name: str) -> str:
        """Of several spellings, kustomize reads the one that sorts last."""
        return max(self._spellings(name), default=name)

    def _spellings(self, name: str) -> list[str]:
        return [key for key in self.tree if key.lower() == name.lower()]


class KustomizationFile:
    """`text` is the file as it was read, but that its lines end in "\\n"."""

    __slots__ = ("_data", "fields", "name", "text", "warnings")

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.warnings: list[str] = []
        self._data = data
        self.text = yaml.decode(data, name).replace("\r\n", "\n").replace("\r", "\n")
        tree = read_fields(self.text, name)
        Kustomization.read(tree, Place(name, self.text))
        self.fields = Fields(yaml.copy_tree(tree))

    def save(self) -> None:
        """Write the changes to `fields`. A file that would not change is not written."""
        if self.fields.tree != read_fields(self.text, self.name):
            with Place(self.name):
                self.write(rewrite(self.text, self.fields.tree))

    def write(self, text: str) -> None:
        """Replace the file, in the encoding and with the line ends that it had."""
        mark = next(filter(self._data.startswith, _MARKED_ENCODINGS), b"")
        encoding = _MARKED_ENCODINGS.get(mark, "utf-8")
        if "\r\n".encode(encoding) in self._data:
            text = text.replace("\n", "\r\n")
        path = absolute_path(self.name)
        # An editor takes no lock, and some file systems have none.
        if os.path.exists(path) and Files().read_bytes(path) != self._data:
            raise InputError("it was changed meanwhile, so try again", self.name)
        write_atomically(path, mark + text.encode(encoding))


def kustomizations_in(folder: str) -> list[str]:
    files = Files()
    return [n for n in FILE_NAMES if files.is_file(absolute_path(os.path.join(folder, n)))]


@contextmanager
def open_kustomization(folder: str = os.curdir) -> Iterator[KustomizationFile]:
    """Other commands that would change the file wait until the block ends."""
    names = kustomizations_in(folder)
    if not names:
        raise InputError(f"this folder has no {FILE_NAMES[0]}; `pykustomize create` makes one")
    if len(names) > 1:
        where = "this folder" if folder == os.curdir else display_path(folder)
        raise InputError(f"{where} has more than one kustomization: {', '.join(names)}")
    path = absolute_path(os.path.join(folder, names[0]))
    with locked_folder(os.path.dirname(os.path.realpath(path))):
        yield KustomizationFile(display_path(path), Files().read_bytes(path))


@contextmanager
def new_kustomization() -> Iterator[KustomizationFile]:
    with locked_folder(os.curdir):
        if existing := next(filter(os.path.lexists, FILE_NAMES), None):
            raise InputError("already exists; `pykustomize edit` changes it", existing)
        file = KustomizationFile(FILE_NAMES[0], b"")
        file.fields.set("apiVersion", "kustomize.config.k8s.io/v1beta1")
        file.fields.set("kind", "Kustomization")
        yield file
