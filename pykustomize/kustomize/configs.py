"""Turns the objects under `generators`, `transformers` and `validators` into steps."""

from __future__ import annotations

from pykustomize import yaml
from pykustomize.base.wording import nearest
from pykustomize.errors import BuildError
from pykustomize.kube.origin import Origin
from pykustomize.kube.resource import Resource
from pykustomize.kustomize.context import AnyRecord, Context
from pykustomize.kustomize.generators.base import Generator
from pykustomize.kustomize.generators.chart_entry import HelmChartConfig, HelmGlobals
from pykustomize.kustomize.generators.data import ConfigMapGenerator, SecretGenerator
from pykustomize.kustomize.generators.exec_function import ExecGenerator
from pykustomize.kustomize.generators.iam_policy import IAMPolicyGenerator
from pykustomize.kustomize.layers import GeneratorStep, ListedChart, TransformerStep
from pykustomize.kustomize.steps import CHART_KIND, listed_chart
from pykustomize.kustomize.transformers import affixes, labels, patches
from pykustomize.kustomize.transformers.base import ObjectMeta, Transformer
from pykustomize.kustomize.transformers.exec_function import ExecFunction
from pykustomize.kustomize.transformers.images import ImageTagTransformer
from pykustomize.kustomize.transformers.name_hash import HashTransformer
from pykustomize.kustomize.transformers.namespace import NamespaceTransformer
from pykustomize.kustomize.transformers.replacements import ReplacementTransformer
from pykustomize.kustomize.transformers.replicas import ReplicaCountTransformer
from pykustomize.kustomize.transformers.value_add import ValueAddTransformer

_GENERATORS: dict[str, type[Generator]] = {
    kind.__name__: kind for kind in (ConfigMapGenerator, IAMPolicyGenerator, SecretGenerator)
}
_TRANSFORMERS: dict[str, type[Transformer]] = {
    kind.__name__: kind
    for kind in (
        affixes.PrefixSuffixTransformer,
        affixes.PrefixTransformer,
        affixes.SuffixTransformer,
        labels.AnnotationsTransformer,
        labels.LabelTransformer,
        patches.PatchJson6902Transformer,
        patches.PatchStrategicMergeTransformer,
        patches.PatchTransformer,
        HashTransformer,
        ImageTagTransformer,
        NamespaceTransformer,
        ReplacementTransformer,
        ReplicaCountTransformer,
        ValueAddTransformer,
    )
}


def generator_step(config: Resource, context: Context) -> GeneratorStep | ListedChart:
    if (config.id.api_version, config.id.kind) == ("builtin", CHART_KIND):
        entry = _read(HelmChartConfig, config, context)
        homes = HelmGlobals(entry.place, chart_home=entry.chart_home, config_home=entry.config_home)
        return listed_chart(entry, homes, _origin(config), context)
    return GeneratorStep(_generator(config, context), _origin(config))


def transformer_step(config: Resource, context: Context) -> TransformerStep:
    origin = _origin(config)
    return TransformerStep(_transformer(config, context), (origin,) if origin else ())


def _generator(config: Resource, context: Context) -> Generator:
    id_ = config.id
    if id_.api_version != "builtin":
        return ExecGenerator(config.place, function=ExecFunction.configured_by(config, context))
    if id_.kind not in _GENERATORS:
        raise _unknown(config, "generator", [*_GENERATORS, CHART_KIND])
    generator = _read(_GENERATORS[id_.kind], config, context)
    if isinstance(generator, ConfigMapGenerator):
        if generator.env:
            context.report.warn(f"{config.place}: env is ignored here, as in kustomize; use envs")
        return generator.replace(
            name=generator.name or id_.name, namespace=generator.namespace or id_.namespace, env=""
        )
    return generator


def _transformer(config: Resource, context: Context) -> Transformer:
    if config.id.api_version != "builtin":
        return ExecFunction.configured_by(config, context)
    if config.id.kind not in _TRANSFORMERS:
        raise _unknown(config, "transformer", list(_TRANSFORMERS))
    transformer = _read(_TRANSFORMERS[config.id.kind], config, context)
    if isinstance(transformer, NamespaceTransformer):
        return transformer.replace(metadata=ObjectMeta(config.place, namespace=config.id.namespace))
    return transformer


def _read(kind: type[AnyRecord], config: Resource, context: Context) -> AnyRecord:
    fields = {k: v for k, v in config.body.items() if k not in ("apiVersion", "kind", "metadata")}
    return context.read_leniently(kind, yaml.to_plain(fields), config.place)


def _origin(config: Resource) -> Origin | None:
    id_ = config.id
    return config.lineage.origin and config.lineage.origin.by(
        id_.api_version, id_.kind, id_.name, id_.namespace
    )


def _unknown(config: Resource, role: str, known: list[str]) -> BuildError:
    [meant] = nearest(config.id.kind, known)
    return config.place.error(f"{config.id.kind} is no builtin {role}; the nearest is {meant}")
