"""Reads a custom resource by its CRD, as the API server does with strict field validation."""

from __future__ import annotations

from typing import Any

from pykustomize import limits
from pykustomize.base.trees import ABSENT, KeyPath, mapping_at
from pykustomize.cluster.cel.rules import RuleRun
from pykustomize.cluster.custom_definitions import EMBEDDED, Crd
from pykustomize.cluster.custom_values import choice_faults, value_faults
from pykustomize.cluster.faults import Fault, Verdict
from pykustomize.cluster.rules import embedded_metadata_faults
from pykustomize.cluster.structure import (
    INT_OR_STRING,
    KEEPS_UNKNOWN,
    ApiSchema,
    SchemaReading,
    field_schema,
)
from pykustomize.errors import LimitError
from pykustomize.go.steps import ACTIVE_STEPS, StepBudget, spend
from pykustomize.kube.fields import Tree

_ANY_MAPPING = {"type": "object", KEEPS_UNKNOWN: True}


def judge_custom(definition: Crd, body: Tree, old: Tree | None = None) -> Verdict:
    """Judge all of a plain tree but its own metadata. `old` is the object that it replaces."""
    version = body["apiVersion"].rpartition("/")[2]
    schema = definition.schema(version)
    if schema is None:
        return Verdict([], is_whole=False)
    schema = _as_resource(schema)
    if definition.drops_status(version):
        body = {key: value for key, value in body.items() if key != "status"}
    reading = _CustomReading()
    outer_steps = ACTIVE_STEPS.set(StepBudget(limits.CRD_STEPS, "the CRD takes too many steps"))
    try:
        value = reading.read(body, schema, ())
        before = ABSENT if old is None else _CustomReading().read(old, schema, ())
        rules = RuleRun(reading.unread)
        rules.check(value, before, schema)
    except (LimitError, RecursionError):
        return Verdict(reading.faults, is_whole=False)
    finally:
        ACTIVE_STEPS.reset(outer_steps)
    return Verdict(reading.faults + rules.faults, is_whole=not rules.unchecked)


def _as_resource(schema: ApiSchema) -> ApiSchema:
    """An object has these three fields whether or not its schema lists them."""
    fields = {"apiVersion": {"type": "string"}, "kind": {"type": "string"}}
    fields |= schema.get("properties", {})
    metadata = fields.get("metadata", {}) | _ANY_MAPPING
    return schema | {"properties": fields | {"metadata": metadata}}


class _CustomReading(SchemaReading):
    formats = {}  # noqa: RUF012

    def read(self, value: Any, schema: ApiSchema, path: KeyPath) -> Any:
        spend(1)
        if value is None and schema.get("nullable"):
            return None
        value = schema.get("default") if value is None else value
        if "type" not in schema and not schema.get(INT_OR_STRING):
            return value
        if schema.get(EMBEDDED):
            required = [*schema.get("required", ()), "apiVersion", "kind"]
            schema = _as_resource(schema) | {"required": list(dict.fromkeys(required))}
            self._add(embedded_metadata_faults(mapping_at(value, "metadata"), (*path, "metadata")))
        unread_before = len(self.unread)
        value = super().read(value, schema, path)
        unread = self.unread[unread_before:]
        if path not in unread:
            faults = value_faults(value, schema, path)
            self._add([each for each in faults if each.path not in unread])
        if not unread:
            self._add(list(choice_faults(value, schema, path)))
        return value

    def _add(self, faults: list[Fault]) -> None:
        """The CEL rules around a field that is missing or wrong would only report it again."""
        self.faults += faults
        self.unread += [fault.path for fault in faults]

    def mistyped(self, value: Any, schema: ApiSchema, kind: str, path: KeyPath) -> Any:
        if value is not None:
            return super().mistyped(value, schema, kind, path)
        self._add([Fault(path, "must not be null", "remove it")])
        return None

    def read_mapping(self, mapping: dict[str, Any], schema: ApiSchema, path: KeyPath) -> Any:
        stated = {
            key: value
            for key, value in mapping.items()
            if value is not None or _keeps_null(field_schema(schema, key))
        }
        for key, field in schema.get("properties", {}).items():
            if "default" in field and stated.get(key) is None:
                is_null_kept = key in stated and field.get("nullable")
                stated[key] = None if is_null_kept else field["default"]
        return super().read_mapping(stated, schema, path)

    def read_list(self, items: list[Any], schema: ApiSchema, path: KeyPath) -> list[Any]:
        if schema.get(KEEPS_UNKNOWN):
            schema = schema | {"items": schema.get("items", {}) | {KEEPS_UNKNOWN: True}}
        return super().read_list(items, schema, path)

    def check_repeats(self, items: list[Any], schema: ApiSchema, path: KeyPath) -> None:
        """Here any way of applying minds them."""
        start = len(self.faults)
        if not any(each[: len(path)] == path for each in self.unread):
            super().check_repeats(items, schema, path)
        self.faults[start:] = [fault._replace(only=None) for fault in self.faults[start:]]

    def check_enum(self, value: Any, allowed: list[Any], path: KeyPath) -> None:
        """`value_faults` does that, with no exception for empty text."""


def _keeps_null(field: ApiSchema) -> bool:
    """The server drops a null field that it knows, unless that may be null or has a default."""
    return not field or field.get("nullable", False) or "default" in field
