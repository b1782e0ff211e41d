"""One build, from its target to its finished resources."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pykustomize.base.places import Place
from pykustomize.base.records import plain_tree
from pykustomize.base.reports import Report
from pykustomize.base.tuples import NamedTuple
from pykustomize.errors import BuildError
from pykustomize.kube.origin import Origin
from pykustomize.kube.quirks import Quirks
from pykustomize.kube.resource import Lineage, Resource
from pykustomize.kustomize import kustomization
from pykustomize.kustomize.context import Context, RenderedRelease
from pykustomize.kustomize.finish import finish
from pykustomize.kustomize.kustomization import Kustomization
from pykustomize.kustomize.layers import Layer, TransformerStep
from pykustomize.kustomize.plan import Planner
from pykustomize.kustomize.session import Session
from pykustomize.kustomize.transformers.base import Transformer
from pykustomize.kustomize.walk import Accumulation
from pykustomize.sources.files.reads import Reads
from pykustomize.sources.loader import Loader

if TYPE_CHECKING:
    from pykustomize.kustomize.generators.chart_entry import PlannedRelease

Target = str | Mapping[str, Any]


class Part(NamedTuple):
    """What one followed object deploys. `cluster` is empty for the target's own cluster."""

    owner: Resource
    resources: list[Resource]
    cluster: str
    rendered: list[RenderedRelease]

    @property
    def label(self) -> str:
        """The followed object as messages name it: `Kustomization flux-system/apps`."""
        return str(self.owner.id)


class Built(NamedTuple):
    """With `follow`, the first four fields cover the parts as well as the target itself."""

    resources: list[Resource]
    report: Report
    rendered: list[RenderedRelease]
    matched_arguments: set[str]
    """The URLs of `source`, and the patterns of `skip` and `only`, that matched something."""
    parts: Sequence[Part] = ()
    failures: Sequence[BuildError] = ()
    """With `keep_going`, an error for each followed object that failed, and so has no part."""
    reads: Reads = Reads()
    """What the whole build asked of the files. `building.build` fills it in."""
    left_out: Sequence[str] = ()
    """The followed objects that `skip` and `only` left out, as messages name them."""

    @property
    def own_resources(self) -> list[Resource]:
        """The resources that are in no part."""
        followed = {resource for part in self.parts for resource in part.resources}
        return [resource for resource in self.resources if resource not in followed]


def enter_target(session: Session, target: Target) -> Loader:
    """Return a loader in a target's folder. A mapping stands in the working folder."""
    if not isinstance(target, str):
        return session.new_loader()
    return session.new_loader(target if os.path.isabs(target) else os.curdir).enter(target)


def build_target(target: Target, context: Context) -> Built:
    """Build a folder, a git URL or a mapping. The context's loader is that of `enter_target`."""
    if isinstance(target, str):
        root, file_name = kustomization.load(context.loader, context.report.warn)
        return build_root(root, file_name, context)
    place = Place("<kustomization>")
    root = kustomization.from_tree(plain_tree(target, place), place, context.report.warn)
    return build_root(root, kustomization.FILE_NAMES[0], context, is_in_folder=False)


def build_root(
    root: Kustomization,
    file_name: str,
    context: Context,
    is_in_folder: bool = True,
    start_with: Iterable[Resource] = (),
) -> Built:
    """Build a kustomization whose paths start from the folder of `context.loader`.

    `start_with` are the resources of an earlier build, which it works on as if it listed them.
    """
    origin = Origin() if root.build_metadata else None
    layer = Layer(root, file_name, context.loader, origin, is_in_folder)
    if namespace := context.options["namespace"]:
        layer.replace_namespace(namespace)
    gathered = _gathered_again(start_with, context)
    gathered.add_layer(Planner(context).plan(layer))
    return _finished(gathered, layer.kustomization, context)


def transform_finished(
    resources: Iterable[Resource], transformers: Iterable[Transformer], context: Context
) -> list[Resource]:
    """Run more steps on the resources of a finished build, as a controller does."""
    gathered = _gathered_again(resources, context)
    for transformer in transformers:
        gathered.transform(TransformerStep(transformer, ()), context)
    context.observer.step(None)
    gathered.resources.check_unique()
    return list(gathered.resources)


def _gathered_again(resources: Iterable[Resource], context: Context) -> Accumulation:
    """Finished resources start afresh, as if they had been printed and read again."""
    gathered = Accumulation(context)
    for resource in resources:
        resource.lineage, resource.quirks = Lineage(), Quirks()
        context.observer.joining(resource)
        gathered.resources.add(resource)
    return gathered


def is_chart_folder(target: Target, loader: Loader) -> bool:
    is_chart = isinstance(target, str) and loader.is_file("Chart.yaml")
    return is_chart and not any(map(loader.is_file, kustomization.FILE_NAMES))


def build_chart_folder(context: Context) -> Built:
    """Build the chart in the loader's folder, with its own values."""
    from pykustomize.helm import ChartSource
    from pykustomize.kustomize.generators.chart_entry import HelmChart, PlannedRelease
    from pykustomize.kustomize.generators.chart_spec import link_boundary, release_spec

    loader, options = context.loader, context.options
    boundary = link_boundary(loader.root, os.pardir, loader)
    source = ChartSource(loader.root, None, boundary, options["helm_dependency_build"])
    entry = HelmChart(Place(loader.display("Chart.yaml")))
    spec = release_spec(entry, source, options["namespace"] or "", (), options)
    return build_release(PlannedRelease(spec), context)


def build_release(release: PlannedRelease, context: Context) -> Built:
    """Build one release, as a kustomization that lists nothing else would."""
    gathered = Accumulation(context)
    gathered.add_release(release, None, context)
    return _finished(gathered, Kustomization(release.spec.place), context)


def _finished(gathered: Accumulation, root: Kustomization, context: Context) -> Built:
    for function in context.options["transformers"]:
        from pykustomize.kustomize.transformers.python_function import PythonFunction

        place = Place(f"<transformer {getattr(function, '__name__', type(function).__name__)}>")
        gathered.transform(TransformerStep(PythonFunction(place, function=function), ()), context)
    resources, workspace = finish(gathered, root, context), context.loader.workspace
    return Built(resources, context.report, context.rendered, workspace.stand_ins_used)
