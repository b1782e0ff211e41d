"""One build, from its target to its finished resources."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from pykustomize.context import Context, RenderedRelease
from pykustomize.engine import kustomization
from pykustomize.engine.finish import finish
from pykustomize.engine.kustomization import Kustomization
from pykustomize.engine.layers import Layer, TransformerStep
from pykustomize.engine.plan import Planner
from pykustomize.engine.session import Session
from pykustomize.engine.walk import Accumulation
from pykustomize.generators.chart_entry import PlannedRelease
from pykustomize.kube.origin import Origin
from pykustomize.kube.resource import Resource
from pykustomize.observer import UNOBSERVED, Observer
from pykustomize.records import Place, plain_tree
from pykustomize.reports import Report

Target = str | Mapping[str, Any]


class Built(NamedTuple):
    resources: list[Resource]
    report: Report
    rendered: list[RenderedRelease]
    files_read: list[str]
    stand_ins_used: set[str]


def build_target(session: Session, target: Target, observer: Observer = UNOBSERVED) -> Built:
    """Build a folder, a git URL, or a kustomization that stands for one in the working folder."""
    start = target if isinstance(target, str) and os.path.isabs(target) else os.curdir
    with session.new_build(session.new_loader(start), observer) as context:
        if isinstance(target, str):
            context = context._replace(loader=context.loader.enter(target))
            root, file_name = kustomization.load(context.loader, context.report.warn)
            return build_root(root, file_name, context)
        place = Place("<kustomization>")
        root = kustomization.from_tree(plain_tree(target, place), place, context.report.warn)
        return build_root(root, kustomization.FILE_NAMES[0], context, is_in_folder=False)


def build_root(
    root: Kustomization, file_name: str, context: Context, is_in_folder: bool = True
) -> Built:
    """Build a kustomization whose paths start from the folder of `context.loader`."""
    origin = Origin() if root.build_metadata else None
    layer = Layer(root, file_name, context.loader, origin, is_in_folder)
    if namespace := context.options["namespace"]:
        layer.replace_namespace(namespace)
    gathered = Accumulation(context)
    gathered.add_layer(Planner(context).plan(layer))
    return _finished(gathered, layer.kustomization, context)


def build_release(release: PlannedRelease, context: Context) -> Built:
    """Build one release, as a kustomization that lists nothing else would."""
    gathered = Accumulation(context)
    gathered.add_release(release, None, context)
    return _finished(gathered, Kustomization(release.spec.place), context)


def _finished(gathered: Accumulation, root: Kustomization, context: Context) -> Built:
    for function in context.options["transformers"]:
        from pykustomize.transformers.python_function import PythonFunction

        place = Place(f"<transformer {getattr(function, '__name__', type(function).__name__)}>")
        gathered.transform(TransformerStep(PythonFunction(place, function=function), ()), context)
    resources, workspace = finish(gathered, root, context), context.loader.workspace
    files_read = workspace.local_files_read()
    return Built(resources, context.report, context.rendered, files_read, workspace.stand_ins_used)
