"""The schema of one build: which kinds are cluster-scoped, and which lists merge by key."""

from __future__ import annotations

from typing import Any

from pykustomize.base.field_paths import read_pointer
from pykustomize.kube import openapi
from pykustomize.kube.openapi import Api, Definition, KindKey
from pykustomize.kube.schema_comments import SchemaComments

# kustomize knows its own kind under any schema.
_KUSTOMIZATION_KIND = ("kustomize.config.k8s.io/v1beta1", "Kustomization")
_KUSTOMIZATION = {
    "properties": dict.fromkeys(
        ("configMapGenerator", "secretGenerator"), openapi.merged_list(["name"], {})
    )
}


class Shape:
    """What the schema says of one place in an object."""

    __slots__ = ("_definition", "_fields", "_schema", "merge_keys")

    def __init__(self, definition: Definition, schema: Schema) -> None:
        self._definition = definition
        self._schema = schema
        self._fields: dict[str, Shape | None] = {}
        self.merge_keys = openapi.merge_keys(definition)

    def field(self, name: str) -> Shape | None:
        if name not in self._fields:
            properties = openapi.part(self._definition, "properties")
            definition = properties.get(name, self._definition.get("additionalProperties"))
            self._fields[name] = self._schema.resolve(definition)
        return self._fields[name]

    def elements(self) -> Shape | None:
        if self._definition.get("type") not in ("array", ["array"]):
            return None
        return self._schema.resolve(self._definition.get("items"))


class Schema:
    """kustomize's builtin Kubernetes schema, or the document that `openapi: {path:}` names."""

    def __init__(self) -> None:
        self.comments = SchemaComments()
        self._is_chosen = False
        self._custom: Api | None = None
        self._builtin_in_use = False
        self._shapes: dict[int, Shape] = {}  # by the id of a definition, which the shape holds

    def keep_builtin(self) -> None:
        """Choose the builtin schema, as `openapi: {version:}` does, over any that a base names."""
        self._is_chosen = True

    def adopt(self, document: Any) -> None:
        """Take on a custom schema, unless the build has chosen one already.

        It replaces the builtin merge keys. But if it comes late, from a base, when the build has
        already merged a patch or met a kind of unknown scope, it adds to them.
        """
        if not self._is_chosen:
            self._is_chosen = True
            self._custom = openapi.read_document(document)
            self._shapes.clear()

    def is_cluster_scoped(self, api_version: str, kind: str) -> bool:
        key = (api_version, kind)
        known = openapi.builtin_scopes().get(key)
        if known is not None:
            return known
        if self._custom is not None:
            return self._custom.cluster_scoped.get(key, False)
        self._builtin_in_use = True
        return False

    def shape_of_kind(self, key: KindKey) -> Shape | None:
        if key == _KUSTOMIZATION_KIND:
            return self.resolve(_KUSTOMIZATION)
        for api in self._apis():
            if key in api.kinds:
                return self.resolve(api.definitions.get(api.kinds[key]))
        return None

    def displaces_builtin(self, key: KindKey) -> bool:
        """Say whether a kind has lost its built-in merge keys to a custom schema."""
        return key in openapi.builtin_api().kinds and self.shape_of_kind(key) is None

    def shape_of_field(self, shape: Shape | None, key: str, *mappings: Any) -> Shape | None:
        """A comment on the key, in the first of the mappings that has one, beats the schema."""
        if commented := self.comments.fields:
            for mapping in mappings:
                if found := commented.get((id(mapping), key)):
                    return self.resolve(found[0])
        return shape and shape.field(key)

    def resolve(self, definition: Any) -> Shape | None:
        """Follow references to a definition's shape. One that leads nowhere says nothing."""
        followed = set()
        while isinstance(definition, dict):
            reference = definition.get("$ref")
            if not reference or not isinstance(reference, str):
                if id(definition) not in self._shapes:
                    self._shapes[id(definition)] = Shape(definition, self)
                return self._shapes[id(definition)]
            if reference in followed:
                break
            followed.add(reference)
            definition = self._look_up(reference)
        return None

    def _look_up(self, reference: str) -> Definition | None:
        pointer = reference.partition(openapi.REFERENCE_PREFIX)[2]
        name, *steps = read_pointer(f"/{pointer}")
        for api in self._apis():
            if name in api.definitions:
                definition = api.definitions[name]
                for step in steps:
                    definition = openapi.part(definition, step)
                return definition
        return None

    def _apis(self) -> list[Api]:
        if self._custom is None:
            self._builtin_in_use = True
            return [openapi.builtin_api()]
        return [self._custom, openapi.builtin_api()] if self._builtin_in_use else [self._custom]
