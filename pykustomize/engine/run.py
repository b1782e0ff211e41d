"""One build, from its target to its finished resources."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from pykustomize.engine import kustomization, releases
from pykustomize.engine.finish import finish
from pykustomize.engine.kustomization import Kustomization
from pykustomize.engine.layers import GeneratorStep, Layer, TransformerStep
from pykustomize.engine.plan import Planner
from pykustomize.engine.walk import Accumulation
from pykustomize.errors import LimitError
from pykustomize.kube.growth import Growth
from pykustomize.kube.origin import Origin
from pykustomize.kube.resource import Resource
from pykustomize.kube.schema import Schema
from pykustomize.options import Options
from pykustomize.records import Place, plain_tree
from pykustomize.reports import Notes
from pykustomize.sources.files import Files, absolute_path
from pykustomize.sources.loader import Loader, Workspace
from pykustomize.transformers.base import Context

if TYPE_CHECKING:
    from pykustomize.generators.chart import ChartGenerator
    from pykustomize.sources.downloads import Downloads

Function = Callable[[list[Any]], Any]


class Built(NamedTuple):
    resources: list[Resource]
    notes: Notes
    files_read: list[str]


def build_target(
    target: str | Mapping[str, Any],
    options: Options,
    overlay: Mapping[str, bytes],
    functions: Sequence[Function],
) -> Built:
    """Build a folder, a git URL, or a kustomization that stands for one in the working folder."""
    start = target if isinstance(target, str) and os.path.isabs(target) else os.curdir
    with _workspace(options, overlay, start) as context:
        planner, loader = Planner(context), context.loader
        if isinstance(target, str):
            loader = loader.enter(target)
            root, file_name = planner.read(loader)
        else:
            place, file_name = Place("<kustomization>"), kustomization.FILE_NAMES[0]
            root = kustomization.from_tree(plain_tree(target, place), place, context.notes.warn)
        if options.namespace:
            root = root.replace(namespace=options.namespace)
        origin = Origin() if root.build_metadata else None
        layer = Layer(root, file_name, loader, origin, is_in_folder=isinstance(target, str))
        return _run(planner.complete(layer), context, functions)


def build_chart(
    chart: "ChartGenerator",
    options: Options,
    overlay: Mapping[str, bytes],
    functions: Sequence[Function],
) -> Built:
    with _workspace(options, overlay, os.curdir) as context:
        chart.await_download(context.loader)
        root = Layer(Kustomization(chart.place), "", context.loader, None)
        root.generators.append(GeneratorStep(chart, None))
        return _run(root, context, functions)


def _run(root: Layer, context: Context, functions: Sequence[Function]) -> Built:
    releases.assign_namespaces(root, context.options)
    built = Accumulation(context)
    built.add_layer(root)
    for function in functions:
        from pykustomize.transformers.python_function import PythonFunction

        place = Place(f"<transformer {getattr(function, '__name__', type(function).__name__)}>")
        built.transform(TransformerStep(PythonFunction(place, function=function), ()), context)
    resources = finish(built, root.kustomization, context)
    return Built(resources, context.notes, context.loader.workspace.local_files_read())


@contextmanager
def _workspace(options: Options, overlay: Mapping[str, bytes], start: str) -> Iterator[Context]:
    def open_downloads() -> "Downloads":
        from pykustomize.sources.downloads import Downloads

        return Downloads(options.cache_dir, options.offline, options.plain_http, options.progress)

    files = Files()
    workspace = Workspace(files, open_downloads)
    try:
        files.mount({absolute_path(path): data for path, data in overlay.items()})
        loader = Loader(workspace, files.real_path(absolute_path(start)), options.restricted)
        yield Context(loader, options, Schema(), Notes(), Growth())
    except RecursionError:
        raise LimitError("the input is nested past Python's recursion limit") from None
    finally:
        workspace.close()
