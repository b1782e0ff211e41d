"""Chart.yaml, requirements.yaml and the lock files: decoded as Go does, and checked."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from pykustomize import yaml
from pykustomize.base.field_paths import spelled
from pykustomize.base.trees import KeyPath
from pykustomize.errors import ChartError
from pykustomize.go.versions import parse_version
from pykustomize.yaml.numbers import round_to_float32

# A shape is a type, `[shape]` for a list, or a dict from Go's field names to their shapes.
# `dict` is a map of strings, and `object` is anything.
_MAINTAINER = {"Name": str, "Email": str, "URL": str}
_DEPENDENCY = {
    "Name": str,
    "Version": str,
    "Repository": str,
    "Condition": str,
    "Tags": [str],
    "Enabled": bool,
    "ImportValues": [object],
    "Alias": str,
}
_METADATA = {
    "Name": str,
    "Home": str,
    "Sources": [str],
    "Version": str,
    "Description": str,
    "Keywords": [str],
    "Maintainers": [_MAINTAINER],
    "Icon": str,
    "APIVersion": str,
    "Condition": str,
    "Tags": str,
    "AppVersion": str,
    "Deprecated": bool,
    "Annotations": dict,
    "KubeVersion": str,
    "Dependencies": [_DEPENDENCY],
    "Type": str,
}
_LOCK = {"Generated": str, "Digest": str, "Dependencies": [_DEPENDENCY]}
_IRREGULAR_KEYS = {"APIVersion": "apiVersion", "URL": "url", "ImportValues": "import-values"}

# Helm strips control characters from every string but these.
_VERBATIM_FIELDS = {"Version", "APIVersion", "Type", "Alias"}


class _FieldError(Exception):
    def __init__(self, path: KeyPath, problem: str) -> None:
        self.path = path
        self.problem = problem


def read_metadata(
    files: Mapping[str, bytes], label: str
) -> tuple[dict[str, Any], dict[str, Any] | None]:
    """Return a chart's metadata, and its lock if it has one.

    Every field is present. A list or map left out is None.
    """
    if "Chart.yaml" not in files:
        raise ChartError("is not a chart: it has no Chart.yaml", label)
    metadata, lock = _blank(_METADATA), None
    # requirements.yaml, of charts with apiVersion v1, is read into the same record.
    for name in ("Chart.yaml", "requirements.yaml", "Chart.lock", "requirements.lock"):
        if name not in files:
            continue
        file = f"{label}/{name}"
        text = yaml.decode(files[name], file)
        tree = yaml.read(text, yaml.CONFIG, file, yaml.last_wins)
        try:
            if name.endswith(".lock"):
                lock = _blank(_LOCK) | _fields(tree, _LOCK, ())
                _check_lock(lock)
            else:
                metadata.update(_fields(tree, _METADATA, ()))
                _check(metadata)
        except _FieldError as error:
            message = f"{spelled(error.path) or 'the file'} {error.problem}"
            raise ChartError(message, file, yaml.locate(text, error.path)) from None
    metadata["APIVersion"] = metadata["APIVersion"] or "v1"
    return metadata, lock


def as_written(record: Mapping[str, Any]) -> dict[str, Any]:
    """Return a copy of metadata, a lock or a dependency, with the keys that Helm writes."""
    is_dependency = "Repository" in record
    return {
        _key_of(field): (
            list(map(as_written, value))
            if field in ("Maintainers", "Dependencies")
            else yaml.copy_tree(value)
        )
        for field, value in record.items()
        if value or (is_dependency and field in ("Name", "Repository"))
    }


def _key_of(field: str) -> str:
    return _IRREGULAR_KEYS.get(field) or field[0].lower() + field[1:]


def _blank(shape: Mapping[str, Any]) -> dict[str, Any]:
    return {field: kind() if kind in (str, bool) else None for field, kind in shape.items()}


def _fields(node: Any, shape: Mapping[str, Any], path: KeyPath) -> dict[str, Any]:
    """Decode the fields that a mapping gives. Keys match in any case; others are ignored."""
    if node is None:
        return {}
    if not isinstance(node, dict):
        raise _FieldError(path, "must be a mapping")
    by_key = {_key_of(field).lower(): field for field in shape}
    fields = {}
    for key in sorted(node):
        field = by_key.get(key.lower())
        if field is not None and node[key] is not None:
            value = _decode(node[key], shape[field], (*path, key))
            if shape[field] in (str, [str]) and field not in _VERBATIM_FIELDS:
                value = _printable(value) if type(value) is str else list(map(_printable, value))
            fields[field] = value
    return fields


def _decode(node: Any, shape: Any, path: KeyPath) -> Any:
    if shape is str:
        return _string(node, path)
    if shape is bool and not isinstance(node, bool):
        raise _FieldError(path, "must be true or false")
    if shape is dict:
        if not isinstance(node, dict):
            raise _FieldError(path, "must be a mapping")
        return {key: _string(value, (*path, key)) for key, value in node.items()}
    if isinstance(shape, list):
        if not isinstance(node, list):
            raise _FieldError(path, "must be a list")
        return [_decode(item, shape[0], (*path, i)) for i, item in enumerate(node)]
    if isinstance(shape, dict):
        if node is None:
            raise _FieldError(path, "is empty")
        return _blank(shape) | _fields(node, shape, path)
    return node


def _string(node: Any, path: KeyPath) -> str:
    if isinstance(node, dict | list):
        raise _FieldError(path, "must be a string")
    if isinstance(node, float):
        return yaml.format_float(round_to_float32(node))
    return yaml.text_at(node)


def _printable(text: str) -> str:
    if text.isprintable():
        return text
    spaced = (" " if c.isspace() and not "\x1c" <= c <= "\x1f" else c for c in text)
    return "".join(c for c in spaced if c.isprintable())


def _check(metadata: dict[str, Any]) -> None:
    name, version = metadata["Name"], metadata["Version"]
    if not name:
        raise _FieldError(("name",), "is required")
    if name in (".", "..") or "/" in name:
        raise _FieldError(("name",), f"{name!r} must not be a path")
    if not version:
        raise _FieldError(("version",), "is required")
    try:
        parse_version(version)
    except ValueError:
        raise _FieldError(("version",), f"{version!r} is not a semantic version") from None
    if metadata["Type"] not in ("", "application", "library"):
        raise _FieldError(("type",), "must be application or library")
    _check_dependencies(metadata["Dependencies"] or ())


def _check_dependencies(dependencies: Any) -> None:
    seen = set()
    for i, dependency in enumerate(dependencies):
        alias = dependency["Alias"]
        if not all(c.isascii() and (c.isalnum() or c in "-_") for c in alias):
            problem = f"{alias!r} may hold only letters, digits, '-' and '_'"
            raise _FieldError(("dependencies", i, "alias"), problem)
        name = alias or dependency["Name"]
        if name in seen:
            raise _FieldError(("dependencies", i), f"repeats the name or alias {name!r}")
        seen.add(name)


def _check_lock(lock: dict[str, Any]) -> None:
    if lock["Generated"] and not re.match(r"\d{4}-\d\d-\d\dT\d\d?:\d\d:\d\d", lock["Generated"]):
        raise _FieldError(("generated",), "must be a time such as 2024-05-01T12:00:00Z")
