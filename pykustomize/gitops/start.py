"""The target of `--follow`, which may also be a chart or a folder of plain manifests."""

import os
from collections.abc import Iterator

from pykustomize.base.places import Place
from pykustomize.errors import InputError, NotAllowedError
from pykustomize.gitops.flux.ignore import WithoutIgnored
from pykustomize.gitops.kustomizations import has_kustomization, listing, manifests_below
from pykustomize.gitops.working_tree import WorkingTree
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.kustomization import FILE_NAMES
from pykustomize.kustomize.observer import Observer
from pykustomize.kustomize.run import (
    Built,
    Target,
    build_chart_folder,
    build_root,
    build_target,
    enter_target,
)
from pykustomize.kustomize.session import Session
from pykustomize.sources.loader import Loader

_CHART_FILE = "Chart.yaml"


def build_start(session: Session, target: Target, observer: Observer) -> tuple[Built, Loader]:
    """Return the target's own objects, and a loader in its folder."""
    loader = enter_target(session, target)
    try:
        return _build(session, target, loader, observer), loader
    except NotAllowedError as error:
        if error._lifted_by != "load_restrictor" or loader.checkout:
            raise
        observer.attempting(None)
        built = _build(session, target, _with_bounds_of_flux(session, loader), observer)
        if not any(each.id.group == "kustomize.toolkit.fluxcd.io" for each in built.resources):
            raise
        return built, loader


def _with_bounds_of_flux(session: Session, loader: Loader) -> Loader:
    """Flux builds a cluster's folder too, and lets it read all of its source but nothing else."""
    top, location, _ = WorkingTree(loader).source
    packed = session._replace(tree=WithoutIgnored(session.tree, loader.at(top)))
    return Loader(packed.new_loader().workspace, loader.root, False, top, location, True)


def _build(session: Session, target: Target, loader: Loader, observer: Observer) -> Built:
    with session.new_build(loader, observer) as context:
        if not isinstance(target, str) or has_kustomization(loader):
            return build_target(target, context)
        if loader.is_file(_CHART_FILE):
            return build_chart_folder(context)
        paths = list(_manifests(context, session))
        if not paths:
            folder = loader.display(os.curdir)
            raise InputError(f"{folder} holds no kustomization.yaml, no chart and no manifests")
        root = listing(paths, Place(loader.display(os.curdir)))
        return build_root(root, FILE_NAMES[0], context)


def _manifests(context: Context, session: Session) -> Iterator[str]:
    """Leave out what is hidden or ignored, charts, and YAML that is not meant for Kubernetes."""
    loader = context.loader
    packed = WithoutIgnored(session.tree, loader.at(WorkingTree(loader).source.folder))
    is_in_source = not packed.lacks(loader.root)

    def is_wanted(path: str) -> bool:
        is_hidden = os.path.basename(path).startswith(".")
        is_ignored = is_in_source and packed.lacks(path)
        return not (is_hidden or is_ignored or loader.is_file(os.path.join(path, _CHART_FILE)))

    for path in manifests_below(loader, (".yaml", ".yml", ".json"), is_wanted):
        if not loader.is_file(path) or _holds_objects(path, loader):
            yield path
        else:
            file = loader.display(path)
            message = f"{file}: left out, as it is no Kubernetes object"
            context.report.warn_alike(
                message, file, "are left out, as they are no Kubernetes objects"
            )


def _holds_objects(path: str, loader: Loader) -> bool:
    """A broken manifest counts, so that the build says what is wrong with it."""
    text = loader.read_text(path)
    return "apiVersion" in text and "metadata" in text
