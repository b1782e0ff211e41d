"""JSON patches (RFC 6902), read as leniently as kustomize reads them.

Beyond the RFC, `replace` may add a key to a mapping, an index may count back from the end, and a
missing key or `value` counts as null. Against it, only `replace` and `test` take the empty path.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from pykustomize.base.field_paths import read_pointer, write_pointer
from pykustomize.errors import InputError, ResourceError
from pykustomize.kube.growth import Growth
from pykustomize.kube.nodes import describe, is_collection, parse_int64
from pykustomize.yaml import (
    CONFIG,
    RESOURCE,
    Quoted,
    Spelled,
    copy_tree,
    last_wins,
    read,
    read_json,
    read_scalar,
    write_json,
)
from pykustomize.yaml.numbers import format_yaml_float
from pykustomize.yaml.styles import PLAIN, usual_style

_OPERATIONS = ("add", "remove", "replace", "move", "copy", "test")
_FIRST_WITH_EXPONENT = 1_000_000  # Go writes a float64 from here on as 1e+06
_LAST_EXACT_FLOAT = 2**53
_SHORT_TEXT = 1_000


def parse_json_patch(text: str, file: str | None = None) -> JsonPatch:
    """Read JSON if the text starts with `[`, and YAML otherwise."""
    if text.startswith("["):
        try:
            operations = read_json(text, file)
        except InputError as error:
            error.message += "; a patch that starts with [ must be JSON, not YAML"
            raise
    else:
        operations = read(text, CONFIG, file, on_repeated_key=last_wins)
    if operations is None:
        operations = []
    if type(operations) is not list or any(type(each) is not dict for each in operations):
        raise InputError("a JSON patch must be a list of mappings with `op` and `path`", file)
    return JsonPatch(through_json(operations, exact_integers=False))


class JsonPatch:
    """As in kustomize, an operation is checked only when there is an object to apply it to."""

    __slots__ = ("operations",)

    def __init__(self, operations: list[dict[str, Any]]) -> None:
        self.operations = operations

    def apply(
        self,
        body: dict[str, Any],
        growth: Growth,
        before_each: Callable[[int, dict[str, Any]], None] = lambda index, copy: None,
    ) -> dict[str, Any]:
        """Return a patched copy of an object. `before_each` sees it before each operation."""
        document = _Document(through_json(body), growth)
        for number, operation in enumerate(self.operations, 1):
            _check(operation, number)
            before_each(number - 1, document.root)
            try:
                document.perform(operation)
            except ResourceError as error:
                source = f" from {operation['from']} to" if "from" in operation else ""
                name = f"{operation['op']}{source} {operation['path']}".rstrip()
                raise ResourceError(
                    f"operation {number} of the JSON patch ({name}) fails: {error.message}"
                ) from None
        return document.root


def _check(operation: dict[str, Any], number: int) -> None:
    name = f"operation {number} of the JSON patch"
    if operation.get("op") not in _OPERATIONS:
        raise InputError(f"{name} needs an `op` that is one of {', '.join(_OPERATIONS)}")
    for field in ("path", "from") if operation["op"] in ("move", "copy") else ("path",):
        if not isinstance(operation.get(field), str):
            raise InputError(f"{name} ({operation['op']}) needs a `{field}` that is a string")


class _Document:
    """An object that is being patched."""

    __slots__ = ("_growth", "root")

    def __init__(self, root: dict[str, Any], growth: Growth) -> None:
        self.root = root
        self._growth = growth

    def perform(self, operation: dict[str, Any]) -> None:
        op, path, value = operation["op"], operation["path"], operation.get("value")
        if op == "test":
            if write_json(self._get(path) if path else self.root) != write_json(value):
                raise ResourceError("the object has another value there")
        elif op == "replace" and not path:
            if type(value) is not dict:
                raise ResourceError("the whole object can only be replaced by a mapping")
            self.root = copy_tree(value)
        elif op == "remove":
            self._change(op, path)
        else:
            if op in ("move", "copy"):
                value = self._get(operation["from"])
            if op == "move":
                self._change("remove", operation["from"])
            self._growth.add_tree(value, depth=path.count("/"))
            self._change("replace" if op == "replace" else "add", path, copy_tree(value))

    def _get(self, path: str) -> Any:
        holder, keys = self._resolve(path, adding=False)
        return holder.get(keys[-1]) if type(holder) is dict else holder[keys[-1]]

    def _change(self, op: str, path: str, value: Any = None) -> None:
        holder, keys = self._resolve(path, adding=op == "add")
        key = keys[-1]
        if op == "remove":
            if type(holder) is dict and key not in holder:
                raise _missing_key(holder, keys)
            del holder[key]
        elif op == "add" and type(holder) is list:
            holder.insert(int(key), value)
        else:
            holder[key] = value

    def _resolve(self, path: str, adding: bool) -> tuple[Any, list[str | int]]:
        """Return the collection that holds the path's end, and the exact keys that lead there."""
        # kustomize ignores whatever stands before the first slash.
        steps = read_pointer(path)
        if not steps:
            raise ResourceError("a path must start with `/`")
        holder: Any = self.root
        keys: list[str | int] = []
        for step in steps[:-1]:
            keys.append(_key_in(holder, step, keys, adding=False))
            if type(holder) is dict and step not in holder:
                raise _missing_key(holder, keys)
            holder = holder[keys[-1]]
            if not is_collection(holder):
                raise ResourceError(f"{write_pointer(keys)} is {describe(holder)}")
        keys.append(_key_in(holder, steps[-1], keys, adding))
        return holder, keys


def _key_in(holder: Any, step: str, above: list[str | int], adding: bool) -> str | int:
    if type(holder) is dict:
        return step
    places = len(holder) + 1 if adding else len(holder)
    index = len(holder) if adding and step == "-" else parse_int64(step)
    if index is None:
        raise ResourceError(f"{write_pointer(above)} is a list, and {step!r} is not an index")
    if not -places <= index < places:
        raise ResourceError(
            f"{write_pointer(above)} is a list of {len(holder)}, with no index {index}"
        )
    return index % places


def _missing_key(holder: dict[str, Any], keys: list[str | int]) -> ResourceError:
    message = f"the object has no {write_pointer(keys)}"
    if any(key.startswith(f"{keys[-1]}/") for key in holder):
        message += "; write a `/` inside a key as `~1`"
    return ResourceError(message)


def through_json(node: Any, exact_integers: bool = True) -> Any:
    """Return a copy, spelled as it is after kustomize's trip to JSON and back to YAML."""
    if type(node) is Spelled:
        node = node.value
    if isinstance(node, str):
        style = usual_style(node) if len(node) > _SHORT_TEXT else _style_of_short(node)
        return str(node) if style == PLAIN else Quoted(node)
    kind = type(node)
    if kind is dict:
        return {key: through_json(value, exact_integers) for key, value in node.items()}
    if kind is list:
        return [through_json(value, exact_integers) for value in node]
    if kind is int and (
        abs(node) < _FIRST_WITH_EXPONENT or (exact_integers and abs(node) > _LAST_EXACT_FLOAT)
    ):
        return node
    if kind is int or kind is float:
        return read_scalar(format_yaml_float(float(node)), RESOURCE)
    return node


# Each patch of an object takes all of its texts through JSON again.
_style_of_short = lru_cache(4096)(usual_style)
