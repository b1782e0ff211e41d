"""The shape of every transformer, and what it is given to work with."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

from pykustomize.kube.growth import Growth
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kube.schema import Schema
from pykustomize.options import Options
from pykustomize.records import Place, Record, read_config
from pykustomize.reports import Notes
from pykustomize.sources.loader import Loader

AnyRecord = TypeVar("AnyRecord", bound=Record)


class Context(NamedTuple):
    """`loader` is that of the kustomization that lists the generator or transformer."""

    loader: Loader
    options: Options
    schema: Schema
    notes: Notes
    growth: Growth
    moved_releases: Sequence[str] = ()
    """The releases among the resources that an overlay further out gave another namespace."""

    def read_config(self, reference: str) -> tuple[Any, Place]:
        text, file = self.loader.read_text(reference), self.loader.display(reference)
        return read_config(text, file, self.notes.warn), Place(file, text)

    def read_leniently(self, kind: type[AnyRecord], tree: Any, place: Place) -> AnyRecord:
        """Outside kustomization files, kustomize takes numbers as text and skips unknown keys."""
        return kind.read(tree, place, numbers_as_text=True, on_unknown=self.notes.warn)


class Transformer(Record):
    """Its fields are those of the builtin config of the same name."""

    def apply(self, resources: ResourceSet, context: Context) -> None:
        raise NotImplementedError


class ObjectMeta(Record):
    name: str
    namespace: str
    labels: dict[str, str]
    annotations: dict[str, str]
