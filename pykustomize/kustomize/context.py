"""What the generators and transformers of a build are given to work with."""

from collections.abc import Sequence
from typing import Any, TypeVar

from pykustomize.base.places import Place
from pykustomize.base.records import Record, read_config
from pykustomize.base.reports import Report
from pykustomize.base.tuples import NamedTuple
from pykustomize.kube.growth import Growth
from pykustomize.kube.schema import Schema
from pykustomize.kustomize.observer import Observer
from pykustomize.options import BuildOptions
from pykustomize.sources.loader import Loader

AnyRecord = TypeVar("AnyRecord", bound=Record)


class RenderedRelease(NamedTuple):
    name: str
    chart: str
    version: str
    namespace: str
    repository: str
    place: Place
    has_default_namespace: bool = False
    """Whether nothing in the build gave it a namespace."""


class Context(NamedTuple):
    """`loader` is that of the kustomization that lists the generator or transformer."""

    loader: Loader
    options: BuildOptions
    schema: Schema
    report: Report
    growth: Growth
    observer: Observer
    rendered: list[RenderedRelease]
    moved_releases: Sequence[str] = ()
    """The releases among the resources that an overlay further out gave another namespace."""
    default_namespace: str = ""
    """What a chart that is given no namespace sees in place of `default`."""

    @property
    def places_charts(self) -> bool:
        """Say whether our namespace rules for charts apply, and not those of kustomize 5.8.1."""
        return self.options["helm_namespace_policy"] != "upstream"

    def read_config(self, reference: str) -> tuple[Any, Place]:
        text, file = self.loader.read_text(reference), self.loader.display(reference)
        return read_config(text, file, self.report.warn), Place(file, text)

    def read_leniently(self, kind: type[AnyRecord], tree: Any, place: Place) -> AnyRecord:
        """Outside kustomization files, kustomize takes numbers as text and skips unknown keys."""
        return kind.read(tree, place, numbers_as_text=True, on_unknown=self.report.warn)
