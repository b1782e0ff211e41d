"""What happens once, to the whole build: hashes, references, vars, order and annotations."""

from __future__ import annotations

from collections.abc import Iterator

from pykustomize.base.places import Place
from pykustomize.base.tuples import NamedTuple
from pykustomize.kube.documents import checked_kind
from pykustomize.kube.fields import set_strings
from pykustomize.kube.internal_annotations import KEYS as INTERNAL_KEYS
from pykustomize.kube.origin import ORIGIN_KEY, TRANSFORMATIONS_KEY, list_to_yaml
from pykustomize.kube.resource import Resource
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.kustomization import BUILD_METADATA, Kustomization
from pykustomize.kustomize.observer import Chore
from pykustomize.kustomize.transformers.base import Transformer
from pykustomize.kustomize.transformers.name_references import NameReferenceTransformer
from pykustomize.kustomize.transformers.sort import SortOptions
from pykustomize.kustomize.walk import Accumulation
from pykustomize.options import KUSTOMIZE_VERSION, option_name

_LOCAL_CONFIG = "config.kubernetes.io/local-config"


class Settling(NamedTuple):
    """The step that settles the namespaces of charts, as an observer sees it."""

    place: Place


def finish(built: Accumulation, root: Kustomization, context: Context) -> list[Resource]:
    resources, place, observer = built.resources, root.place, context.observer
    if context.rendered:
        from pykustomize.kustomize.generators.placement import settle

        observer.step(Settling(place))
        settle(resources, context.report)
    if built.neighbours:
        from pykustomize.kustomize.splits import report_splits

        report_splits(built.neighbours, resources, context.report)
    for transformer in _last_transformers(built, place):
        observer.step(transformer)
        transformer.apply(resources, context)
    for resource in resources:
        checked_kind(resource.body, resource.place)
        if resource.annotations.get(_LOCAL_CONFIG, "false") != "false":
            observer.step(Chore(_LOCAL_CONFIG, resource.place))
            resources.remove(resource)
    resources.check_unique()

    asked, asked_at = root.build_metadata, place.child("buildMetadata")
    for unknown in sorted(set(asked) - set(BUILD_METADATA)):
        context.report.warn(f'{place.file}: ignored the unknown buildMetadata "{unknown}"')
    if context.options["enable_managedby_label"] or "managedByLabel" in asked:
        from pykustomize.kustomize.transformers.labels import OWN_LABELS, LabelTransformer

        label = {"app.kubernetes.io/managed-by": f"kustomize-{KUSTOMIZE_VERSION}"}
        observer.step(Chore("managed-by label", asked_at))
        LabelTransformer(place, labels=label, field_specs=[OWN_LABELS]).apply(resources, context)
    annotating = Chore("buildMetadata", asked_at)
    for resource in resources:
        observer.step(annotating, resource)
        _finish_annotations(resource, asked)
    observer.step(None)
    return _order(root, context).sort(list(resources))


def _last_transformers(built: Accumulation, place: Place) -> Iterator[Transformer]:
    if any(resource.lineage.needs_hash for resource in built.resources):
        from pykustomize.kustomize.transformers.name_hash import HashTransformer

        yield HashTransformer(place)
    yield NameReferenceTransformer(place, references=built.fields.name_reference)
    if variables := list(built.variables.values()):
        from pykustomize.kustomize.transformers.variables import VariableTransformer

        yield VariableTransformer(
            place, variables=variables, field_specs=built.fields.var_reference
        )


def _order(root: Kustomization, context: Context) -> SortOptions:
    reorder = context.options["reorder"]
    if root.sort_options is None:
        return SortOptions(root.place, order="fifo" if reorder == "none" else "legacy")
    if reorder:
        flag = option_name("reorder")
        context.report.warn(f"{root.place.file}: its sortOptions are used, and {flag} is not")
    return root.sort_options


def _finish_annotations(resource: Resource, asked: list[str]) -> None:
    annotations = {k: text for k, text in resource.annotations.items() if k not in INTERNAL_KEYS}
    if "originAnnotations" not in asked:
        annotations.pop(ORIGIN_KEY, None)
    elif resource.lineage.origin is not None:
        annotations[ORIGIN_KEY] = resource.lineage.origin.to_yaml()
    earlier = annotations.pop(TRANSFORMATIONS_KEY, "")
    if "transformerAnnotations" in asked and (earlier or resource.lineage.transformations):
        annotations[TRANSFORMATIONS_KEY] = earlier + list_to_yaml(resource.lineage.transformations)
    set_strings(resource.metadata, "annotations", annotations)
