"""Turns the keywords of `load_chart`, `render_chart` and `Chart.template` into what Helm takes."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any

from pykustomize import helm, yaml
from pykustomize.base.option_kinds import checked_text, checked_texts
from pykustomize.base.parses import ParseCache
from pykustomize.base.places import Place
from pykustomize.base.records import plain_tree
from pykustomize.base.trees import map_leaves
from pykustomize.errors import InputError
from pykustomize.go.template import Int64
from pykustomize.helm.assignments import Assignments
from pykustomize.helm.references import ChartReference
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.generators.chart_entry import NamespaceMetadata
from pykustomize.kustomize.generators.chart_spec import link_boundary
from pykustomize.kustomize.session import Session
from pykustomize.options import (
    BuildOptions,
    FilePath,
    checked_options,
    spelling_options,
)
from pykustomize.sources.charts.request import ChartRequest
from pykustomize.sources.files.reads import Reads
from pykustomize.sources.loader import Loader

TEMPLATE_CALL = Place("<template>")
_AS_IN_BUILD = (
    *("load_restrictor", "cache_dir", "offline", "plain_http", "ignore_index_digest"),
    *("files", "transformers"),
)
_OWN_NAMES = {"helm_kube_version": "kube_version", "helm_dependency_build": "dependency_build"}


def options_among(arguments: Mapping[str, Any]) -> BuildOptions:
    options: Any = {name: arguments[name] for name in _AS_IN_BUILD if name in arguments}
    return checked_options(options)


def chart_reference(
    chart: FilePath, repo: str | None, version: str | None, devel: bool
) -> ChartReference:
    return ChartReference(
        checked_text("the chart", chart),
        checked_text("repo", repo or ""),
        checked_text("version", version or ""),
        devel,
    )


def release_options(
    *,
    release_name: str | None,
    name_template: str | None = None,
    namespace: str | None,
    kube_version: str | None,
    api_versions: Sequence[str],
    **switches: bool,
) -> helm.ReleaseOptions:
    return helm.ReleaseOptions(
        name=checked_text("release_name", release_name or ""),
        name_template=checked_text("name_template", name_template or ""),
        namespace=checked_text("namespace", namespace or ""),
        kube_version=checked_text("kube_version", kube_version or ""),
        api_versions=checked_texts("api_versions", api_versions),
        **switches,
    )


def namespace_to_add(is_wanted: bool, name: str, metadata: object) -> NamespaceMetadata | None:
    if not is_wanted:
        if metadata is not None:
            raise InputError("namespace_metadata needs create_namespace=True")
        return None
    if not name:
        raise InputError("create_namespace=True needs a namespace")
    place = Place("<render_chart>").child("namespace_metadata")
    return NamespaceMetadata.read(plain_tree(metadata, place), place)


@contextmanager
def new_context(options: BuildOptions, parses: ParseCache) -> Iterator[tuple[Context, Reads]]:
    with closing(Session.start(options, parses)) as session:
        recording, reads = session.recording()
        with (
            spelling_options(as_flags=False, **_OWN_NAMES),
            recording.new_build(recording.new_loader()) as context,
        ):
            yield context, reads


def source_of(
    reference: ChartReference, dependency_build: bool, loader: Loader
) -> helm.ChartSource:
    """Take the name for that of a chart in `repo`, or else for a path."""
    name, repo, version, devel, *_ = reference
    if repo:
        request = ChartRequest(repo, name, version, devel)
        return helm.ChartSource(download=request, build_dependencies=dependency_build)
    path = loader.folder(name)
    boundary = link_boundary(path, os.path.dirname(loader.path_of(name)), loader)
    return helm.ChartSource(path, None, boundary, dependency_build)


def loaded_chart(reference: ChartReference, dependency_build: bool, loader: Loader) -> helm.Chart:
    workspace = loader.workspace
    if path := reference.local_path(workspace):
        source = source_of(reference._replace(name=path), dependency_build, loader)
        return helm.fetch_chart(source, workspace)
    chart = reference.download(workspace)
    if not dependency_build:
        return chart
    from pykustomize.helm.dependency_build import DependencyBuild

    return DependencyBuild(workspace).completed(chart, None)


def value_layers(
    files_below: Sequence[str],
    values: object,
    files_above: Sequence[str],
    loader: Loader,
    call: Place,
) -> tuple[helm.ValueLayer, ...]:
    # The caller named these files, so they may be anywhere.
    anywhere = Loader(loader.workspace, loader.root, restricted=False)
    place = call.child("values")
    table = plain_tree({} if values is None else values, place)
    if type(table) is not dict:
        raise InputError(f"values must be a mapping, not {type(values).__name__}")
    return (
        *(helm.ValuesFile(path, anywhere, call) for path in files_below),
        *([helm.InlineValues(table, place)] if table else []),
        *(helm.ValuesFile(path, anywhere, call) for path in files_above),
    )


def with_set(values: dict[str, Any], settings: object) -> dict[str, Any]:
    values, assignments = yaml.copy_tree(values) if settings else values, Assignments()
    if not isinstance(settings, Mapping):
        for text in checked_texts("set", settings):
            assignments.apply_flag(values, "set", text)
        return values
    for path, value in plain_tree(settings, TEMPLATE_CALL.child("set")).items():
        assignments.put(values, path, with_whole_numbers(value, Int64))
    return values


def with_whole_numbers(node: Any, kind: type[int]) -> Any:
    """Copy a tree, making each whole number a `kind`. In a values file Helm has only floats."""

    def converted(leaf: Any) -> Any:
        is_whole = type(leaf) in (int, float) and abs(leaf) < 2**63 and leaf == int(leaf)
        return kind(leaf) if is_whole else leaf

    return map_leaves(node, converted)
