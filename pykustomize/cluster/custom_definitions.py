"""What a CRD says of its kind. It is someone else's input, and may be malformed."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path
from typing import Any

from pykustomize.base.trees import items_at, node_at
from pykustomize.cluster.structure import INT_OR_STRING, KEEPS_UNKNOWN, ApiSchema
from pykustomize.kube.fields import Tree
from pykustomize.yaml import text_at, to_plain

EMBEDDED = "x-kubernetes-embedded-resource"

_TYPES = ("object", "array", "string", "boolean", "integer", "number")
_NUMBERS = (
    "minimum maximum multipleOf minLength maxLength minItems maxItems minProperties maxProperties"
)
_FLAGS = f"nullable exclusiveMinimum exclusiveMaximum {INT_OR_STRING} {KEEPS_UNKNOWN} {EMBEDDED}"
_TEXTS = "format pattern x-kubernetes-list-type rule message messageExpression fieldPath"


class Crd:
    def __init__(self, crd: Tree, is_ours: bool = False) -> None:
        """`is_ours` marks a CRD that comes with this package. A cluster may have an older one."""
        self.group = text_at(crd, "spec", "group")
        self.kind = text_at(crd, "spec", "names", "kind")
        self.is_namespaced = text_at(crd, "spec", "scope") == "Namespaced"
        self.is_ours = is_ours
        self._versions = {
            text_at(version, "name"): version
            for _, version in items_at(crd, "spec", "versions")
            if to_plain(version.get("served")) is True
        }
        self._schemas: dict[str, ApiSchema | None] = {}

    @property
    def served(self) -> list[str]:
        """The versions that are served, with the one that is stored first."""
        return sorted(self._versions, key=lambda name: not self._versions[name].get("storage"))

    def has_left(self, version: str) -> bool:
        """Say whether we can be sure that a version is not served."""
        may_be_older = self.is_ours and ("alpha" in version or "beta" in version)
        return bool(self._versions) and version not in self._versions and not may_be_older

    def drops_status(self, version: str) -> bool:
        return type(node_at(self._versions.get(version), ("subresources", "status"))) is dict

    def schema(self, version: str) -> ApiSchema | None:
        """Return None if the version is not served, or its schema is missing or malformed."""
        if version not in self._schemas:
            given = node_at(self._versions.get(version), ("schema", "openAPIV3Schema"))
            try:
                schema = given if self.is_ours else bare_schema(to_plain(given))
            except ValueError:
                schema = None
            self._schemas[version] = schema if text_at(schema, "type") == "object" else None
        return self._schemas[version]


@cache
def our_definitions() -> dict[tuple[str, str], Crd]:
    """Return Flux's and Argo CD's, by group and kind."""
    shared: list[Any] = []

    def resolved(mapping: dict[str, Any]) -> Any:
        # A part that is used twice is written once, before any use of it.
        if "$part" in mapping:
            shared.append(mapping["$part"])
        return shared[mapping["$ref"]] if "$ref" in mapping else mapping

    text = Path(__file__).with_name("custom_kinds.json").read_text("utf-8")
    crds = json.loads(text, object_hook=resolved)["crds"]
    definitions = (Crd(crd, is_ours=True) for crd in crds)
    return {(each.group, each.kind): each for each in definitions}


def bare_schema(schema: Any) -> ApiSchema:
    """Return the keywords that decide what is valid. Raises ValueError for a malformed one."""
    stated = {key: value for key, value in _of_class(schema, dict).items() if value is not None}
    return {key: _READERS[key](value) for key, value in stated.items() if key in _READERS}


def _of_class(value: Any, *classes: type) -> Any:
    if type(value) not in classes:
        raise ValueError
    return value


def _type(name: Any) -> str:
    return _TYPES[_TYPES.index(name)]


def _texts(items: Any) -> list[str]:
    return [_of_class(item, str) for item in _of_class(items, list)]


def _schemas(items: Any) -> list[ApiSchema]:
    return [bare_schema(item) for item in _of_class(items, list)]


def _fields(fields: Any) -> dict[str, ApiSchema]:
    return {name: bare_schema(field) for name, field in _of_class(fields, dict).items()}


# A rule of `x-kubernetes-validations` is read like a schema.
_READERS: dict[str, Any] = {
    **dict.fromkeys(_NUMBERS.split(), lambda value: _of_class(value, int, float)),
    **dict.fromkeys([*_FLAGS.split(), "optionalOldSelf"], lambda value: _of_class(value, bool)),
    **dict.fromkeys(_TEXTS.split(), lambda value: _of_class(value, str)),
    **dict.fromkeys(("required", "x-kubernetes-list-map-keys"), _texts),
    **dict.fromkeys(("allOf", "anyOf", "oneOf", "x-kubernetes-validations"), _schemas),
    **dict.fromkeys(("items", "not"), bare_schema),
    "type": _type,
    "properties": _fields,
    "additionalProperties": lambda value: value if type(value) is bool else bare_schema(value),
    "enum": lambda value: _of_class(value, list),
    "default": lambda value: value,
}
