"""Turns a kustomization's own fields into generators and transformers, in kustomize's order."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pykustomize.base.places import Place
from pykustomize.base.tuples import NamedTuple
from pykustomize.errors import NotAllowedError
from pykustomize.kube.field_config import FieldConfig
from pykustomize.kube.origin import Origin
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.kustomization import Kustomization
from pykustomize.kustomize.layers import GeneratorStep, Layer, ListedChart, TransformerStep
from pykustomize.kustomize.transformers.base import ObjectMeta, Transformer
from pykustomize.kustomize.transformers.namespace import NamespaceTransformer
from pykustomize.options import option_name

if TYPE_CHECKING:
    from pykustomize.kustomize.generators.base import Generator
    from pykustomize.kustomize.generators.chart_entry import HelmChart, HelmGlobals

CHART_KIND = "HelmChartInflationGenerator"


class Generation(NamedTuple):
    """One run of a generator, as an observer sees it. `kustomization` lists the generator."""

    generator: Generator
    kustomization: Kustomization
    context: Context

    @property
    def place(self) -> Place:
        return self.generator.place


def own_generators(layer: Layer, context: Context) -> Iterator[GeneratorStep | ListedChart]:
    own = layer.kustomization
    for entry in (*own.config_map_generator, *own.secret_generator):
        generator = entry.replace(options=entry.options.over(own.generator_options))
        yield GeneratorStep(generator, layer.builtin_origin(type(entry).__name__))
    if own.helm_charts or own.helm_chart_inflation_generator:
        yield from _own_charts(layer, context)


def _own_charts(layer: Layer, context: Context) -> Iterator[ListedChart]:
    from pykustomize.kustomize.generators.chart_entry import HelmGlobals

    own = layer.kustomization
    legacy = own.helm_chart_inflation_generator
    globals_ = own.helm_globals or HelmGlobals(
        own.place,
        chart_home=next((old.chart_home for old in reversed(legacy) if old.chart_home), ""),
        config_home=next((old.helm_home for old in reversed(legacy) if old.helm_home), ""),
    )
    for old in legacy:
        if old.extra_args:
            context.report.warn(f"{old.place}: extraArgs is ignored, as it is in kustomize")
    modern = [old.modern(keep_namespace=context.places_charts) for old in legacy]
    for chart in (*own.helm_charts, *modern):
        yield listed_chart(chart, globals_, layer.builtin_origin(CHART_KIND), context)


def listed_chart(
    entry: HelmChart, globals_: HelmGlobals, origin: Origin | None, context: Context
) -> ListedChart:
    options, loader = context.options, context.loader
    if not (options["enable_helm"] or options["enable_alpha_plugins"]):
        message = f"rendering a chart needs {option_name('enable_helm')}"
        raise NotAllowedError(message, entry.place.file, entry.place.line)._unless("enable_helm")
    from pykustomize.kustomize.generators.chart_spec import chart_source

    with entry.place:
        source = chart_source(entry, globals_, loader, options)
    if source.download and not loader.files.is_folder(source.path):
        loader.workspace.offer_chart(source.path, source.download)
    return ListedChart(entry, globals_, origin)


def own_transformers(layer: Layer, fields: FieldConfig) -> Iterator[TransformerStep]:
    own = layer.kustomization
    for transformer in _transformers(layer, fields):
        kind, count = type(transformer).__name__, 1
        if kind == "Images":
            kind, count = "ImageTagTransformer", len(own.images + own.image_tags)
        origin = layer.builtin_origin(kind)
        yield TransformerStep(transformer, (origin,) * count if origin else ())


def _transformers(layer: Layer, fields: FieldConfig) -> Iterator[Transformer]:
    """Each is imported only if the kustomization uses it."""
    own, place = layer.kustomization, layer.kustomization.place
    if own.patches_strategic_merge:
        from pykustomize.kustomize.transformers.patches import PatchStrategicMergeTransformer

        yield PatchStrategicMergeTransformer(
            place.child("patchesStrategicMerge"), paths=own.patches_strategic_merge
        )
    yield from own.patches
    if own.namespace:
        metadata = ObjectMeta(layer.namespace_place, namespace=own.namespace)
        yield NamespaceTransformer(
            place.child("namespace"), metadata=metadata, field_specs=fields.namespace
        )
    if own.name_prefix:
        from pykustomize.kustomize.transformers.affixes import PrefixTransformer

        yield PrefixTransformer(
            place.child("namePrefix"), prefix=own.name_prefix, field_specs=fields.name_prefix
        )
    if own.name_suffix:
        from pykustomize.kustomize.transformers.affixes import SuffixTransformer

        yield SuffixTransformer(
            place.child("nameSuffix"), suffix=own.name_suffix, field_specs=fields.name_suffix
        )
    if own.labels or own.common_labels:
        from pykustomize.kustomize.transformers.labels import LabelTransformer

        yield from (entry.transformer(fields) for entry in own.labels)
        yield LabelTransformer(
            place.child("commonLabels"), labels=own.common_labels, field_specs=fields.common_labels
        )
    if own.common_annotations:
        from pykustomize.kustomize.transformers.labels import AnnotationsTransformer

        yield AnnotationsTransformer(
            place.child("commonAnnotations"),
            annotations=own.common_annotations,
            field_specs=fields.common_annotations,
        )
    for patch in own.patches_json6902:
        from pykustomize.kustomize.transformers.patches import PatchJson6902Transformer

        target = {"target": patch.target} if patch.target else {}
        yield PatchJson6902Transformer(patch.place, path=patch.path, json_op=patch.patch, **target)
    for replica in own.replicas:
        from pykustomize.kustomize.transformers.replicas import ReplicaCountTransformer

        yield ReplicaCountTransformer(replica.place, replica=replica, field_specs=fields.replicas)
    if images := own.images + own.image_tags:
        from pykustomize.kustomize.transformers.images import Images

        yield Images(
            place.child("images" if own.images else "imageTags"),
            images=images,
            field_specs=fields.images,
        )
    if own.replacements:
        from pykustomize.kustomize.transformers.replacements import ReplacementTransformer

        yield ReplacementTransformer(place.child("replacements"), replacements=own.replacements)
