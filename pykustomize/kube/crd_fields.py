"""Field specs from the OpenAPI definitions that a kustomization lists under `crds`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pykustomize import limits
from pykustomize.base.places import Place
from pykustomize.errors import LimitError
from pykustomize.kube.field_config import NO_FIELDS, FieldConfig, NameReference
from pykustomize.kube.field_specs import FieldSpec
from pykustomize.kube.fields import Tree

_LISTS_BY_MARK = {
    "x-kubernetes-annotation": "common_annotations",
    "x-kubernetes-label-selector": "common_labels",
    "x-kubernetes-identity": "name_prefix",
}


def fields_from_definitions(definitions: Any, place: Place) -> FieldConfig:
    if type(definitions) is not dict or not all(type(d) is dict for d in definitions.values()):
        raise place.error(
            "`crds` takes OpenAPI definitions by type name; list a CRD under `resources`"
        )
    lists: dict[str, list[Any]] = {name: [] for name in _LISTS_BY_MARK.values()}
    references = []
    for type_name in definitions:
        if not {"kind", "apiVersion", "metadata"} <= _properties(definitions, type_name).keys():
            continue
        kind = type_name.rpartition(".")[2]
        for count, (path, marks) in enumerate(_fields(definitions, (type_name,), "")):
            if count > limits.CRD_FIELDS:
                message = f"{type_name} is past the limit of {limits.CRD_FIELDS:,} fields"
                raise place.error(message, LimitError)
            for mark in marks.keys() & _LISTS_BY_MARK.keys():
                lists[_LISTS_BY_MARK[mark]].append(FieldSpec(place, kind=kind, path=path))
            version = marks.get("x-kubernetes-object-ref-api-version")
            target = marks.get("x-kubernetes-object-ref-kind")
            if version is not None and target is not None:
                name_key = marks.get("x-kubernetes-object-ref-name-key", "name")
                spec = FieldSpec(place, kind=kind, path=f"{path}/{name_key}")
                references.append(
                    NameReference(place, kind=target, version=version, field_specs=[spec])
                )
    return NO_FIELDS.merge(FieldConfig(place, name_reference=references, **lists))


def _properties(definitions: Tree, type_name: str) -> Tree:
    node = definitions.get(type_name)
    for wanted in ("schema", "properties"):
        entries = node.items() if type(node) is dict else ()
        node = next((value for key, value in entries if key.lower() == wanted), None)
    return node if type(node) is dict else {}


def _fields(
    definitions: Tree, type_names: tuple[str, ...], prefix: str
) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield the path and the text attributes of each field of the last of these types."""
    for name, schema in _properties(definitions, type_names[-1]).items():
        entries = schema.items() if type(schema) is dict else ()
        marks = {key.lower(): value for key, value in entries if type(value) is str}
        yield prefix + name, marks
        inner = marks.get("$ref")
        if inner and inner not in type_names and len(type_names) < limits.YAML_DEPTH:
            yield from _fields(definitions, (*type_names, inner), f"{prefix}{name}/")
