"""What kustomize takes from an OpenAPI v2 document, and the table that holds its builtin one."""

from __future__ import annotations

import os
from functools import cache
from typing import Any

from pykustomize.errors import InputError

KindKey = tuple[str, str]  # apiVersion and kind
Definition = dict[str, Any]

REFERENCE_PREFIX = "#/definitions/"
TABLE_PATH = os.path.join(os.path.dirname(__file__), "builtin_schema.txt")

_KINDS = "x-kubernetes-group-version-kind"
_STRATEGY = "x-kubernetes-patch-strategy"
_MERGE_KEY = "x-kubernetes-patch-merge-key"
_MERGE_KEYS = "x-kubernetes-list-map-keys"


class Api:
    """Definitions by name, and for each kind its definition's name and its scope."""

    __slots__ = ("cluster_scoped", "definitions", "kinds")

    def __init__(self) -> None:
        self.definitions: dict[str, Definition] = {}
        self.kinds: dict[KindKey, str] = {}
        self.cluster_scoped: dict[KindKey, bool] = {}


def read_document(document: Any) -> Api:
    if not isinstance(document, dict):
        raise InputError("an OpenAPI document must be a mapping")
    api = Api()
    api.definitions = _section(document, "definitions")
    for name, definition in api.definitions.items():
        kinds = definition.get(_KINDS)
        for kind in kinds if isinstance(kinds, list) else ():
            if key := _kind_key(kind):
                api.kinds[key] = name
    for path, operations in _section(document, "paths").items():
        if key := _kind_key(part(operations, "get").get(_KINDS)):
            namespaced = "namespaces/{namespace}" in path
            api.cluster_scoped[key] = api.cluster_scoped.get(key, True) and not namespaced
    return api


def part(definition: Definition, name: str) -> Definition:
    """Return the mapping under `name`, or an empty one."""
    value = definition.get(name)
    return value if isinstance(value, dict) else {}


def merge_keys(definition: Definition) -> tuple[str, ...] | None:
    """Return the keys by which a list merges: none for scalars, and None if it is replaced."""
    if "merge" not in str(definition.get(_STRATEGY)).split(","):
        return None
    if isinstance(keys := definition.get(_MERGE_KEYS), list):
        return tuple(map(str, keys))
    return (str(definition[_MERGE_KEY]),) if _MERGE_KEY in definition else ()


def merged_list(keys: list[str], items: Definition) -> Definition:
    return {"type": "array", "items": items, _STRATEGY: "merge", _MERGE_KEYS: keys}


def _section(document: Definition, name: str) -> dict[str, Definition]:
    section = document.get(name) or {}
    if not isinstance(section, dict):
        raise InputError(f"`{name}` of an OpenAPI document must be a mapping")
    return {key: part(section, key) for key in section}


def _kind_key(entry: Any) -> KindKey | None:
    if not isinstance(entry, dict):
        return None
    group, version, kind = entry.get("group"), entry.get("version"), entry.get("kind")
    if not isinstance(version, str) or not isinstance(kind, str):
        raise InputError(f"each {_KINDS} of an OpenAPI document needs a version and a kind")
    return f"{group}/{version}" if group else version, kind


@cache
def builtin_scopes() -> dict[KindKey, bool]:
    """Return, for each kind whose scope kustomize knows, whether it is cluster-scoped."""
    return {(row[0], row[1]): row[2] == "cluster" for row in _rows("scope ")}


@cache
def builtin_api() -> Api:
    api = Api()
    api.cluster_scoped = builtin_scopes()
    api.kinds = {(version, kind): name for version, kind, name in _rows("kind ")}
    for owner, field, keys, name in _rows("field "):
        value: Definition = {} if name == "-" else {"$ref": REFERENCE_PREFIX + name}
        if keys != "-":
            value = merged_list(keys[1:-1].replace(",", " ").split(), value)
        api.definitions.setdefault(owner, {"properties": {}})["properties"][field] = value
    return api


def _rows(prefix: str) -> list[list[str]]:
    with open(TABLE_PATH, encoding="utf-8") as table:
        return [line.split()[1:] for line in table if line.startswith(prefix)]
