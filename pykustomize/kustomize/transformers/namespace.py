"""`namespace`: moves plain resources. Charts are rendered in the right namespace instead."""

from pykustomize import yaml
from pykustomize.base.places import Place
from pykustomize.kube.field_specs import Field, FieldSpec, SpecsByKind
from pykustomize.kube.fields import is_scalar, set_string
from pykustomize.kube.resource import NO_SCOPE, Resource
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.transformers.base import ObjectMeta, Transformer
from pykustomize.yaml import KeyPath, text_at

_BINDINGS = ("RoleBinding", "ClusterRoleBinding")
# The field and the value by which each mode picks the subjects to move.
_SUBJECT_MODES = {
    "defaultOnly": ("name", "default"),
    "allServiceAccounts": ("kind", "ServiceAccount"),
    "none": None,
}


class NamespaceTransformer(Transformer):
    metadata: ObjectMeta
    field_specs: list[FieldSpec]
    unset_only: bool
    set_role_binding_subjects: str

    def apply(self, resources: ResourceSet, context: Context) -> None:
        if self.set_role_binding_subjects not in ("", *_SUBJECT_MODES):
            raise self.place.error(
                f"setRoleBindingSubjects must be one of {', '.join(_SUBJECT_MODES)}"
            )
        if not self.metadata.namespace:
            return
        specs = SpecsByKind(self.field_specs)
        cause = f"once {self.place.file} sets the namespace {self.metadata.namespace}"
        for resource in resources:
            if resource.placement is None:
                context.growth.spend(len(self.metadata.namespace))
                resource.remember_id()
                self.move(resource, specs[resource.id])
                resources.refresh(resource)
                resources.check_unique(cause)

    def move(self, resource: Resource, specs: list[FieldSpec]) -> None:
        slots: list[Field] = []
        if resource.key.namespace != NO_SCOPE:
            slots.append((resource.metadata, "namespace"))
        if resource.id.kind in _BINDINGS:
            slots += self.moved_subjects(resource)
        for spec in specs:
            if _applies(spec, resource):
                slots += spec.scalar_slots(resource)
        for parent, key in slots:
            if not is_scalar(parent.get(key)):
                raise resource.error(f"a {key} field of {resource.id} is not a single value")
            if not (self.unset_only and text_at(parent, key)):
                set_string(parent, key, self.metadata.namespace)

    def moved_subjects(self, binding: Resource) -> list[Field]:
        mode = _SUBJECT_MODES[self.set_role_binding_subjects or "defaultOnly"]
        subjects = binding.body.get("subjects")
        if mode is None or yaml.is_null(subjects):
            return []
        if type(subjects) is not list or not all(
            type(subject) is dict or yaml.is_null(subject) for subject in subjects
        ):
            raise binding.error(f"the subjects of {binding.id} must be a list of mappings")
        field, value = mode
        return [(subject, "namespace") for subject in subjects if text_at(subject, field) == value]

    def place_for(self, field: KeyPath) -> Place:
        is_config = self.metadata.place is self.place
        return self.place.child("metadata", "namespace") if is_config else self.metadata.place


def _applies(spec: FieldSpec, resource: Resource) -> bool:
    """Scope and the subject mode decide about some fields, whatever the specs say."""
    if spec.path == "metadata/name":
        return resource.id.api_version == "v1"
    if spec.path == "subjects/namespace":
        return spec.kind not in _BINDINGS
    return spec.path != "metadata/namespace"
