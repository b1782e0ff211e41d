"""The plan of a build: a tree of kustomizations with all that they list found and checked."""

from typing import NamedTuple

from pykustomize import yaml
from pykustomize.engine.kustomization import Kustomization
from pykustomize.generators.base import Generator
from pykustomize.kube.documents import Located, read_objects
from pykustomize.kube.origin import Origin
from pykustomize.sources.loader import Loader
from pykustomize.transformers.base import Transformer


class ResourceFile:
    """Parsed once, however many ways it is reached."""

    __slots__ = ("_objects", "file", "text", "uses")

    def __init__(self, file: str, text: str) -> None:
        self.file = file
        self.text = text
        self.uses = 0
        self._objects: list[Located] | None = None

    def parse(self) -> list[Located]:
        if self._objects is None:
            self._objects = read_objects(self.text, self.file)
        return self._objects

    def take(self) -> list[Located]:
        objects = self.parse()
        self.uses -= 1
        self._objects = objects if self.uses else None
        return [(yaml.copy_tree(body), place) for body, place in objects] if self.uses else objects


class FileUse(NamedTuple):
    file: ResourceFile
    origin: Origin | None


class GeneratorStep(NamedTuple):
    generator: Generator
    origin: Origin | None


class TransformerStep(NamedTuple):
    transformer: Transformer
    origins: tuple[Origin, ...]
    """One for each transformer that kustomize would run in its place."""


class Layer:
    """One visit to a kustomization. `origin` is None unless the root asks for build metadata."""

    def __init__(
        self,
        kustomization: Kustomization,
        file_name: str,
        loader: Loader,
        origin: Origin | None,
        is_in_folder: bool = True,
    ) -> None:
        self.kustomization = kustomization
        self.loader = loader
        self.origin = origin
        self.is_in_folder = is_in_folder
        """False for a caller's mapping, which no base can lead back to."""
        self.file_origin = origin and origin.below(file_name)
        self.sources: list[FileUse | Layer] = []
        self.generators: list[GeneratorStep] = []
        self.components: list[Layer] = []
        self.transformers: list[TransformerStep] = []
        """Those under `transformers`. The fields' own depend on field specs, which come later."""
        self.validators: list[TransformerStep] = []
        self.moved_releases: list[str] = []

    def builtin_origin(self, kind: str) -> Origin | None:
        return self.file_origin and self.file_origin.by("builtin", kind)
