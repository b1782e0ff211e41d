"""`vars`: expands `$(NAME)` in the fields that allow it, after all else."""

import re
from typing import Any

from pykustomize import yaml
from pykustomize.base.records import Record
from pykustomize.errors import ResourceError
from pykustomize.kube.field_specs import FieldSpec, KindFilter, SpecsByKind
from pykustomize.kube.fields import is_scalar
from pykustomize.kube.growth import Growth
from pykustomize.kube.resource import NO_SCOPE, Resource, ResourceId, split_api_version
from pykustomize.kube.resource_set import ResourceSet, best_matches
from pykustomize.kube.targets import ids_of
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.transformers.base import Transformer
from pykustomize.yaml.numbers import format_yaml_float


class ObjectReference(KindFilter):
    api_version: str
    name: str
    namespace: str

    @property
    def id(self) -> ResourceId:
        group, version = split_api_version(self.api_version)
        return ResourceId(
            group or self.group, version or self.version, self.kind, self.name, self.namespace
        )


class FieldReference(Record):
    field_path: str

    @property
    def path(self) -> str:
        """The path as a replacement spells it: `ports[0]` is `ports.0`."""
        return re.sub(r"\.?\[(\d+)\](?=\.|$)", r".\1", self.field_path or "metadata.name")


class Var(Record):
    name: str
    objref: ObjectReference
    fieldref: FieldReference

    def bind(self, resources: ResourceSet) -> None:
        """Mark the resource that it means, as that is known in its own kustomization."""
        wanted = self.objref.id
        if wanted.namespace or resources.key_of(wanted).namespace == NO_SCOPE:
            matches = resources.addressed_by(resources.key_of(wanted))
        else:
            named = resources.candidates([("name", wanted.name)])
            matches = [r for r in named if any(id_[:4] == wanted[:4] for id_ in ids_of(r))]
        matches = best_matches(matches, "")
        if len(matches) > 1:
            found = ", ".join(str(match.id) for match in matches[:3])
            raise self.place.error(f"the var {self.name} could mean {found}", ResourceError)
        for match in matches:
            match.var_names += (self.name,)

    def value(self, source: Resource | None) -> Any:
        from pykustomize.kube.replace import lookup

        if source is None:
            message = f"the var {self.name} refers to {self.objref.id}, which is not in the build"
            raise self.place.error(message, ResourceError)
        try:
            node = lookup(source.body, self.fieldref.path)
        except ResourceError as error:
            raise self.place.error(f"{source.id}: {error.message}", ResourceError) from None
        value = yaml.to_plain(node)
        return yaml.text_of(node) if value is None or type(value) is str else value


class VariableTransformer(Transformer):
    variables: list[Var]
    field_specs: list[FieldSpec]

    def apply(self, resources: ResourceSet, context: Context) -> None:
        if not self.variables:
            return
        sources = {name: resource for resource in resources for name in resource.var_names}
        values = {var.name: var.value(sources.get(var.name)) for var in self.variables}
        scalars = {name: value for name, value in values.items() if is_scalar(value)}
        expander = _Expander(scalars, context.growth)
        specs = SpecsByKind(self.field_specs)
        for resource in resources:
            with resource.place:
                for spec in specs[resource.id]:
                    for parent, key in spec.slots(resource):
                        parent[key] = expander.expand_field(parent[key], spec, resource)
            resources.refresh(resource)
        if unused := sorted(values.keys() - expander.used):
            context.report.warn(f"these vars were never used: {', '.join(unused)}")


class _Expander:
    def __init__(self, values: dict[str, Any], growth: Growth) -> None:
        self._values = values
        self._growth = growth
        self.used: set[str] = set()

    def expand_field(self, node: Any, spec: FieldSpec, owner: Resource) -> Any:
        if type(node) is dict:
            node.update({key: self._expand(value) for key, value in node.items()})
            return node
        if type(node) is not list:
            return self._expand(node)
        if not all(isinstance(item, str) for item in node):
            raise spec.misfit(owner, "with vars in the build, each of its items must be text")
        return [self._expand(item) for item in node]

    def _expand(self, node: Any) -> Any:
        if not isinstance(node, str) or "$" not in node:
            return node
        name = node[2:-1]
        if node == f"$({name})" and name in self._values:
            self.used.add(name)
            return self._values[name]
        # After the last `)` no reference can end, and searching on would take quadratic time.
        end = node.rfind(")") + 1
        return re.sub(r"\$\$|\$\(([^)]*)\)", self._text, node[:end]) + node[end:].replace("$$", "$")

    def _text(self, match: re.Match[str]) -> str:
        if match[1] is None:
            return "$"
        if match[1] not in self._values:
            return match[0]
        self.used.add(match[1])
        value = self._values[match[1]]
        text = format_yaml_float(value) if type(value) is float else yaml.text_of(value)
        self._growth.spend(len(text))
        return text
