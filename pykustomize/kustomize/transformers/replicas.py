"""`replicas`."""

from pykustomize.base.places import Place
from pykustomize.base.records import Record
from pykustomize.base.trees import KeyPath
from pykustomize.errors import ResourceError
from pykustomize.kube.field_specs import FieldSpec
from pykustomize.kube.resource import ResourceId
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kube.targets import ids_of, nearest_resources
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.transformers.base import Transformer


class Replica(Record):
    name: str
    count: int


class ReplicaCountTransformer(Transformer):
    replica: Replica
    field_specs: list[FieldSpec]

    def apply(self, resources: ResourceSet, context: Context) -> None:
        name = self.replica.name
        matches = [
            (resource, spec)
            for resource in resources.candidates([("name", name)])
            for spec in self.field_specs
            if any(id_.name == name and spec.selects(id_) for id_ in ids_of(resource))
        ]
        if not matches:
            kinds = ", ".join(dict.fromkeys(spec.kind or "any" for spec in self.field_specs))
            nearest = nearest_resources(resources, ResourceId("", "", "Deployment", name, ""))
            raise self.place.error(
                f'nothing named "{name}" is of a kind that has replicas ({kinds}); {nearest}',
                ResourceError,
            )
        for resource, spec in matches:
            if spec.selects(resource.id):
                for parent, key in spec.scalar_slots(resource):
                    parent[key] = self.replica.count
                resources.refresh(resource)

    def place_for(self, field: KeyPath) -> Place:
        return self._setting("replica", "count", in_entry=("count",))
