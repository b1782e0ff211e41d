"""`namePrefix` and `nameSuffix`."""

from pykustomize import yaml
from pykustomize.base.places import Place
from pykustomize.base.trees import KeyPath
from pykustomize.kube.field_specs import FieldSpec, SpecsByKind
from pykustomize.kube.fields import set_text
from pykustomize.kube.resource import ResourceId
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.transformers.base import Transformer


class PrefixTransformer(Transformer):
    prefix: str
    field_specs: list[FieldSpec]

    def apply(self, resources: ResourceSet, context: Context) -> None:
        _add_affixes(self, resources, context, self.prefix, "")

    def place_for(self, field: KeyPath) -> Place:
        return self._setting("prefix")


class SuffixTransformer(Transformer):
    suffix: str
    field_specs: list[FieldSpec]

    def apply(self, resources: ResourceSet, context: Context) -> None:
        _add_affixes(self, resources, context, "", self.suffix)

    def place_for(self, field: KeyPath) -> Place:
        return self._setting("suffix")


class PrefixSuffixTransformer(PrefixTransformer):
    suffix: str

    def apply(self, resources: ResourceSet, context: Context) -> None:
        _add_affixes(self, resources, context, self.prefix, "")
        _add_affixes(self, resources, context, "", self.suffix)

    def place_for(self, field: KeyPath) -> Place:
        return self._setting("prefix" if self.prefix else "suffix")


def _add_affixes(
    config: PrefixTransformer | SuffixTransformer,
    resources: ResourceSet,
    context: Context,
    prefix: str,
    suffix: str,
) -> None:
    if not config.has("field_specs"):
        raise config.place.error("the transformer needs fieldSpecs")
    if not (prefix or suffix):
        return
    specs = SpecsByKind(config.field_specs)
    for resource in resources:
        if _has_fixed_name(resource.original_key):
            continue
        for spec in specs[resource.original_key]:
            if spec.path == "metadata/name":
                resource.remember_id()
                resource.lineage.prefixes += (prefix,) if prefix else ()
                resource.lineage.suffixes += (suffix,) if suffix else ()
            if spec.selects(resource.id):
                for parent, key in spec.scalar_slots(resource):
                    context.growth.spend(len(prefix + suffix))
                    set_text(parent, key, prefix + yaml.text_of(parent[key]) + suffix)
            resources.refresh(resource)


def _has_fixed_name(id_: ResourceId) -> bool:
    if id_.kind == "APIService":
        return id_.group == "apiregistration.k8s.io"
    return id_.kind in ("CustomResourceDefinition", "Namespace")
