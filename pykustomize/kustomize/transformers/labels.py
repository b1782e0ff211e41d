"""`labels`, `commonLabels` and `commonAnnotations`."""

from pykustomize import yaml
from pykustomize.base.places import Place
from pykustomize.base.records import Record
from pykustomize.base.trees import KeyPath
from pykustomize.kube.field_config import FieldConfig
from pykustomize.kube.field_specs import FieldSpec, SpecsByKind, merge_specs
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.transformers.base import Transformer

_PAIR_CHARACTERS = 16  # what an entry counts for beside its text
OWN_LABELS = FieldSpec(Place(""), path="metadata/labels", create=True)


class LabelTransformer(Transformer):
    labels: dict[str, str]
    field_specs: list[FieldSpec]

    def apply(self, resources: ResourceSet, context: Context) -> None:
        _add_pairs(resources, self.labels, self.field_specs, context)

    def place_for(self, field: KeyPath) -> Place:
        return self._setting("labels", in_entry=("pairs",)).child(*field[-1:])


class AnnotationsTransformer(Transformer):
    annotations: dict[str, str]
    field_specs: list[FieldSpec]

    def apply(self, resources: ResourceSet, context: Context) -> None:
        _add_pairs(resources, self.annotations, self.field_specs, context)

    def place_for(self, field: KeyPath) -> Place:
        return self._setting("annotations").child(*field[-1:])


class Labels(Record):
    """An entry of a kustomization's `labels`."""

    pairs: dict[str, str]
    include_selectors: bool
    include_templates: bool
    fields: list[FieldSpec]

    def transformer(self, config: FieldConfig) -> LabelTransformer:
        specs = merge_specs(self.fields, config.labels)
        if self.include_selectors:
            specs = merge_specs(specs, config.common_labels)
        else:
            templates = config.template_labels if self.include_templates else []
            specs = merge_specs(specs, [*templates, OWN_LABELS])
        return LabelTransformer(self.place, labels=self.pairs, field_specs=specs)


def _add_pairs(
    resources: ResourceSet, pairs: dict[str, str], field_specs: list[FieldSpec], context: Context
) -> None:
    if not pairs:
        return
    size = sum(len(key) + len(text) + _PAIR_CHARACTERS for key, text in pairs.items())
    # In output order: if a patch gives the copies of a label different values, the last wins.
    specs = SpecsByKind(sorted(field_specs, key=lambda spec: spec.path))
    for resource in resources:
        mappings = []
        for spec in specs[resource.id]:
            for parent, key in spec.slots(resource, dict):
                if type(parent[key]) is dict:
                    mappings.append(parent[key])
                elif not yaml.is_null(parent[key]):
                    raise spec.misfit(resource, "it is not a mapping")
        context.growth.spend(size * len(mappings))
        for key, text in pairs.items():
            resource.quirks.add_to_all(mappings, key, text)
        resources.refresh(resource)
