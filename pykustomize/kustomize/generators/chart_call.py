"""Turns the keywords of `render_chart` into a release."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from pykustomize import helm
from pykustomize.base.option_kinds import checked_text, checked_texts
from pykustomize.base.places import Place
from pykustomize.base.records import plain_tree
from pykustomize.errors import InputError
from pykustomize.kustomize.generators.chart_entry import NamespaceMetadata, PlannedRelease
from pykustomize.kustomize.generators.chart_spec import link_boundary
from pykustomize.sources.charts.request import ChartRequest
from pykustomize.sources.loader import Loader

SHARED_OPTIONS = (
    *("load_restrictor", "cache_dir", "offline", "plain_http", "ignore_index_digest"),
    *("files", "transformers"),
)
"""The keywords that mean what they do in `build`."""

_CALL = Place("<render_chart>")


def planned_release(keywords: Mapping[str, Any], loader: Loader) -> PlannedRelease:
    options = helm.ReleaseOptions(
        name=_text(keywords, "release_name"),
        name_template=_text(keywords, "name_template"),
        namespace=_text(keywords, "namespace"),
        kube_version=_text(keywords, "kube_version"),
        api_versions=checked_texts("api_versions", keywords["api_versions"]),
        include_crds=bool(keywords["include_crds"]),
        skip_hooks=bool(keywords["skip_hooks"]),
        skip_tests=bool(keywords["skip_tests"]),
    )
    spec = helm.ReleaseSpec(_source(keywords, loader), options, _layers(keywords, loader), _CALL)
    return PlannedRelease(spec, (), _new_namespace(keywords), bool(keywords["debug"]))


def _text(keywords: Mapping[str, Any], name: str) -> str:
    return "" if keywords[name] is None else checked_text(name, keywords[name])


def _source(keywords: Mapping[str, Any], loader: Loader) -> helm.ChartSource:
    chart, build = checked_text("the chart", keywords["chart"]), bool(keywords["dependency_build"])
    if repo := _text(keywords, "repo"):
        request = ChartRequest(repo, chart, _text(keywords, "version"), bool(keywords["devel"]))
        return helm.ChartSource(download=request, build_dependencies=build)
    path = loader.folder(chart)
    boundary = link_boundary(path, os.path.dirname(loader.path_of(chart)), loader)
    return helm.ChartSource(path, link_boundary=boundary, build_dependencies=build)


def _layers(keywords: Mapping[str, Any], loader: Loader) -> tuple[helm.ValueLayer, ...]:
    # The caller named these files, so they may be anywhere.
    anywhere = Loader(loader.workspace, loader.root, restricted=False)
    place = _CALL.child("values")
    values = plain_tree({} if keywords["values"] is None else keywords["values"], place)
    if type(values) is not dict:
        raise InputError(f"values must be a mapping, not {type(keywords['values']).__name__}")
    first = _text(keywords, "values_file")
    rest = checked_texts("additional_values_files", keywords["additional_values_files"])
    return (
        *([helm.ValuesFile(first, anywhere, _CALL)] if first else []),
        *([helm.InlineValues(values, place)] if values else []),
        *(helm.ValuesFile(path, anywhere, _CALL) for path in rest),
    )


def _new_namespace(keywords: Mapping[str, Any]) -> NamespaceMetadata | None:
    metadata, place = keywords["namespace_metadata"], _CALL.child("namespace_metadata")
    if not keywords["create_namespace"]:
        if metadata is not None:
            raise InputError("namespace_metadata needs create_namespace=True")
        return None
    if not keywords["namespace"]:
        raise InputError("create_namespace=True needs a namespace")
    return NamespaceMetadata.read(plain_tree(metadata, place), place)
