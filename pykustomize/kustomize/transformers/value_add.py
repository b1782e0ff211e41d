"""The ValueAddTransformer config: puts a value, by default the folder's name, into fields."""

import os
import posixpath

from pykustomize.base.records import Record
from pykustomize.kube.field_specs import split_path
from pykustomize.kube.fields import is_scalar, retyped
from pykustomize.kube.resource import Resource
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kube.targets import Selector
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.transformers.base import ObjectMeta, Transformer
from pykustomize.kustomize.transformers.namespace import NamespaceTransformer
from pykustomize.yaml import text_at


class ValueTarget(Record):
    selector: Selector
    field_path: str
    file_path_position: int

    def add(self, value: str, resource: Resource) -> None:
        if self.field_path == "metadata/namespace":
            metadata = ObjectMeta(self.place, namespace=value)
            NamespaceTransformer(self.place, metadata=metadata).move(resource, [])
            return
        from pykustomize.kube.field_path import reach

        with self.place:
            slot = reach(resource.body, split_path(self.field_path))
        if not is_scalar(slot.node):
            raise self.place.error(f"{self.field_path} of {resource.id} is not a single value")
        text = self._inserted(text_at(slot.node), value) if self.file_path_position else value
        slot.holder[slot.key] = retyped(slot.node, text)

    def _inserted(self, path: str, part: str) -> str:
        parts = [step for step in path.split("/") if step]
        parts.insert(self.file_path_position - 1, part)
        return posixpath.normpath("/" * path.startswith("/") + "/".join(parts))


class _TargetFile(Record):
    targets: list[ValueTarget]


class ValueAddTransformer(Transformer):
    value: str
    targets: list[ValueTarget]
    target_file_path: str

    def apply(self, resources: ResourceSet, context: Context) -> None:
        value = self.value.strip() or os.path.basename(context.loader.root)
        targets = list(self.targets)
        if self.target_file_path:
            tree, place = context.read_config(self.target_file_path)
            targets += context.read_leniently(_TargetFile, tree, place).targets
        if not targets:
            raise self.place.error("the transformer needs at least one target")
        for target in targets:
            if not target.field_path or target.file_path_position < 0:
                raise target.place.error("a target needs a fieldPath, and no negative position")
            for resource in target.selector.select(resources):
                target.add(value, resource)
                resources.refresh(resource)
