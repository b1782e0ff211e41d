"""The plan of a build: a tree of kustomizations with all that they list found and checked."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from pykustomize import yaml
from pykustomize.base.parses import ParseCache
from pykustomize.base.places import Place
from pykustomize.base.tuples import NamedTuple
from pykustomize.kube.documents import Located, read_objects
from pykustomize.kube.origin import Origin
from pykustomize.kustomize.kustomization import Kustomization
from pykustomize.kustomize.transformers.base import Transformer
from pykustomize.options import option_name
from pykustomize.sources.loader import Loader

if TYPE_CHECKING:
    from pykustomize.kustomize.generators.base import Generator
    from pykustomize.kustomize.generators.chart_entry import HelmChart, HelmGlobals, PlannedRelease


class ResourceFile:
    __slots__ = ("_parses", "file", "is_shared", "text")

    def __init__(self, file: str, text: str, parses: ParseCache) -> None:
        self.file = file
        self.text = text
        self.is_shared = parses.serves_many_builds
        """Whether the file may be needed again. If not, keeping and copying its parse is waste."""
        self._parses = parses

    def objects(self, warn: Callable[[str], None]) -> list[Located]:
        """Return the objects in the file, for the caller to change."""
        parse = partial(read_objects, self.text, self.file)
        if not self.is_shared:
            return parse(warn)
        key = "resources", self.file, self.text
        kept = self._parses.get_with_warnings(key, len(self.text), parse, warn)
        return [(yaml.copy_tree(body), place) for body, place in kept]


class FileUse(NamedTuple):
    file: ResourceFile
    origin: Origin | None


class GeneratorStep(NamedTuple):
    generator: Generator
    origin: Origin | None


class ListedChart:
    """A chart entry as one layer lists it. The plan makes a release of it."""

    __slots__ = ("entry", "globals", "origin")

    def __init__(self, entry: HelmChart, globals_: HelmGlobals, origin: Origin | None) -> None:
        self.entry = entry
        self.globals = globals_
        self.origin = origin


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
        self.generators: list[GeneratorStep | ListedChart] = []
        self.components: list[Layer] = []
        self.transformers: list[TransformerStep] = []
        """Those under `transformers`. The fields' own depend on field specs, which come later."""
        self.validators: list[TransformerStep] = []
        self.releases: dict[ListedChart, PlannedRelease] = {}
        self.pinned_releases: list[PlannedRelease] = []
        """The releases whose final namespace this layer set, in an entry or an override."""
        self.moved_releases: list[str] = []
        """The names of the releases here that an overlay gives another namespace."""
        self.written_namespace = kustomization.namespace

    def replace_namespace(self, namespace: str) -> None:
        self.kustomization = self.kustomization.replace(namespace=namespace)

    @property
    def namespace_place(self) -> Place:
        """Where its namespace is given: in the file, or by the option that replaced it."""
        if self.kustomization.namespace != self.written_namespace:
            return Place(option_name("namespace"))
        return self.kustomization.place.child("namespace")

    def builtin_origin(self, kind: str) -> Origin | None:
        return self.file_origin and self.file_origin.by("builtin", kind)
