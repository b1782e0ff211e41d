"""The field specs of every transformer, as `configurations` and `crds` extend them."""

from typing import Any

from pykustomize.base.places import Place
from pykustomize.base.records import Record
from pykustomize.kube.field_specs import FieldSpec, KindFilter, merge_specs
from pykustomize.kube.order import KindOrder

_ORDER = KindOrder()


class NameReference(KindFilter):
    """The fields, in any kind of resource, that hold the name of a resource of this kind."""

    field_specs: list[FieldSpec]


class FieldConfig(Record):
    name_prefix: list[FieldSpec]
    name_suffix: list[FieldSpec]
    namespace: list[FieldSpec]
    common_labels: list[FieldSpec]
    labels: list[FieldSpec]
    template_labels: list[FieldSpec]
    common_annotations: list[FieldSpec]
    name_reference: list[NameReference]
    var_reference: list[FieldSpec]
    images: list[FieldSpec]
    replicas: list[FieldSpec]

    def _lists(self) -> dict[str, list[Any]]:
        return {name: getattr(self, name) for name, _ in self._fields.values()}

    def in_order(self) -> "FieldConfig":
        lists = self._lists().items()
        return FieldConfig(self.place, **{name: in_kind_order(specs) for name, specs in lists})

    def merge(self, other: "FieldConfig") -> "FieldConfig":
        mine, theirs = self._lists(), other._lists()
        references = _merge_references(mine.pop("name_reference"), other.name_reference)
        merged = {name: merge_specs(specs, theirs[name]) for name, specs in mine.items()}
        return FieldConfig(self.place, name_reference=references, **merged).in_order()


NO_FIELDS = FieldConfig(Place(""))


def in_kind_order(specs: list[Any]) -> list[Any]:
    """The order decides which of two overlapping specs is kept."""
    return sorted(specs, key=lambda spec: _ORDER.key(*spec.gvk))


def _merge_references(known: list[NameReference], more: list[NameReference]) -> list[NameReference]:
    merged: dict[tuple[str, str, str], NameReference] = {}
    for reference in (*known, *more):
        earlier = merged.setdefault(reference.gvk, reference)
        if earlier is not reference:
            specs = merge_specs(earlier.field_specs, reference.field_specs)
            merged[reference.gvk] = earlier.replace(field_specs=specs)
    return list(merged.values())
