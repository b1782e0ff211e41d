"""Reads an object by an OpenAPI v3 schema, as the API server does before it applies any rule.

A schema is a dict without references. It may hold itself, as that of a CRD's own schema does.
"""

from __future__ import annotations

import base64
import re
from collections import deque
from collections.abc import Callable
from typing import Any

from pykustomize import limits
from pykustomize.base.trees import KeyPath
from pykustomize.base.wording import few_of, nearest
from pykustomize.cluster.faults import UNKNOWN_FIELD, Fault
from pykustomize.cluster.quantities import read_quantity
from pykustomize.go.durations import read_duration

ApiSchema = dict[str, Any]

INT_OR_STRING = "x-kubernetes-int-or-string"
KEEPS_UNKNOWN = "x-kubernetes-preserve-unknown-fields"

_CLASSES: dict[str, tuple[type, ...]] = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "int-or-string": (int, str),
    "quantity": (int, str, float),
}
_NOUNS = {
    "object": "a mapping",
    "array": "a list",
    "string": "text",
    "boolean": "true or false",
    "integer": "a whole number",
    "number": "a number",
    "int-or-string": "a whole number or text",
    "quantity": "a quantity",
}
_FOUND = {dict: "a mapping", list: "a list", str: "text", bool: "a boolean", float: "a fraction"}
_TIME = r"\d{4}-(0\d|1[0-2])-[0-3]\dT[0-2]?\d:[0-5]\d:[0-5]\d([.,]\d+)?(Z|[+-]\d\d:\d\d)"
_HINT_DEPTH = 4


def _is_base64(text: str) -> bool:
    try:
        base64.b64decode(re.sub(r"[\r\n]", "", text), validate=True)
    except ValueError:
        return False
    return True


def _fits_bits(bits: int) -> Callable[[Any], bool]:
    return lambda value: type(value) is not int or -(2 ** (bits - 1)) <= value < 2 ** (bits - 1)


class SchemaReading:
    """One object's reading. A CRD's dialect overrides `read`, `formats` and the like."""

    formats: dict[str, tuple[Callable[[Any], object], str]] = {  # noqa: RUF012
        "int32": (_fits_bits(32), "must fit in 32 bits"),
        "int64": (_fits_bits(64), "must fit in 64 bits"),
        "byte": (lambda text: _is_base64(str(text)), "must be base64"),
        "date-time": (
            lambda text: re.fullmatch(_TIME, str(text)),
            "must be a time such as 2030-01-31T12:00:00Z",
        ),
        "go-duration": (
            lambda text: read_duration(text) is not None,
            "must be a duration such as 90s or 1h30m",
        ),
        "quantity": (
            lambda value: read_quantity(value) is not None,
            "must be a quantity such as 500m, 2 or 512Mi",
        ),
    }

    def __init__(self) -> None:
        self.faults: list[Fault] = []
        self.bad_values: list[Fault] = []
        """What is not in its enum. The server reads that, and refuses it only where it checks."""
        self.unread: list[KeyPath] = []
        """Fields of a wrong type, and those that an unknown field was meant to be."""
        self.typed: list[tuple[str, dict[str, Any], KeyPath]] = []
        """Each mapping whose schema has an `x-type`, after that name."""
        self._around: list[tuple[ApiSchema, KeyPath]] = []
        """The mappings that are being read, from the outermost in."""

    def read(self, value: Any, schema: ApiSchema, path: KeyPath) -> Any:
        """Return a copy of a plain tree in which all has the type that the schema gives it.

        Unknown and null fields are left out, and what has a wrong type is made empty.
        """
        kind = schema.get("type") or _kind_of_untyped(schema)
        if kind is None:
            return value
        if type(value) not in _CLASSES[kind]:
            if type(value) is float and value.is_integer() and int in _CLASSES[kind]:
                return self.read(int(value), schema, path)
            return self.mistyped(value, schema, kind, path)
        if kind == "object":
            self._around.append((schema, path))
            value = self.read_mapping(value, schema, path)
            self._around.pop()
        elif kind == "array":
            value = self.read_list(value, schema, path)
        elif "format" in schema:
            fits, problem = self.formats.get(schema["format"], (None, ""))
            if fits and not fits(value):
                self.faults.append(Fault(path, problem))
                self.unread.append(path)
        if "enum" in schema:
            self.check_enum(value, schema["enum"], path)
        return value

    def mistyped(self, value: Any, schema: ApiSchema, kind: str, path: KeyPath) -> Any:
        """Go reads null, in a list or a map, as an empty value, and numbers in a list as bytes."""
        if value is None and kind == "object":
            return self.read({}, schema, path)
        is_numbers = type(value) is list and all(type(each) is int for each in value)
        if value is not None and not (is_numbers and schema.get("format") == "byte"):
            problem = f"must be {_NOUNS[kind]}, not {_FOUND.get(type(value), 'a number')}"
            self.faults.append(Fault(path, problem, _type_advice(value, kind)))
            self.unread.append(path)
        return _CLASSES[kind][0]()

    def read_mapping(self, mapping: dict[str, Any], schema: ApiSchema, path: KeyPath) -> Any:
        fields, others = schema.get("properties", {}), schema.get("additionalProperties")
        result: dict[str, Any] = {}
        if "x-type" in schema:
            self.typed.append((schema["x-type"], result, path))
        for key, value in mapping.items():
            if (field := fields.get(key)) is not None:
                if value is not None or field.get("nullable"):
                    result[key] = self.read(value, field, (*path, key))
            elif type(others) is dict:
                result[key] = self.read(value, others, (*path, key))
            elif others or schema.get(KEEPS_UNKNOWN):
                result[key] = value
            elif len(self.faults) < limits.FAULTS_PER_OBJECT:
                self.unknown(key, path)
            else:  # The search for advice is slow.
                self.faults.append(Fault((*path, key), UNKNOWN_FIELD))
        return result

    def read_list(self, items: list[Any], schema: ApiSchema, path: KeyPath) -> list[Any]:
        each = schema.get("items", {})
        result = [self.read(item, each, (*path, index)) for index, item in enumerate(items)]
        if len(result) > 1 and schema.get("x-kubernetes-list-type") in ("map", "set"):
            self.check_repeats(result, schema, path)
        return result

    def check_repeats(self, items: list[Any], schema: ApiSchema, path: KeyPath) -> None:
        """For a built-in kind, only server-side apply minds the keys of a list."""
        keys = schema.get("x-kubernetes-list-map-keys", ())
        fields = schema.get("items", {}).get("properties", {})
        first: dict[str, int] = {}
        for index, item in enumerate(items):
            if keys and type(item) is dict:
                item = [item.get(key, fields.get(key, {}).get("default")) for key in keys]
            if (earlier := first.setdefault(repr(item), index)) != index:
                what = f"the {' and '.join(keys)} of " if keys else ""
                problem, twin = f"repeats {what}an earlier item", (*path, earlier)
                others = tuple((*twin, key) for key in keys) or (twin,)
                self.faults.append(
                    Fault((*path, index), problem, "keep one of them", others, "server-side")
                )

    def check_enum(self, value: Any, allowed: list[Any], path: KeyPath) -> None:
        """Go cannot tell empty text from none, so the rules say where it is not allowed."""
        if value not in allowed and value != "":
            self.bad_values.append(not_among(value, allowed, path))

    def unknown(self, key: str, path: KeyPath) -> None:
        fields = self._around[-1][0].get("properties", {})
        alike = nearest(key, fields, likeness=0.8)
        meant = None if alike else self._place_for(key)
        if meant:
            advice = f"it belongs in {_shown(meant[:-1])}"
        elif alike := alike or nearest(key, fields, likeness=0.6):
            meant, advice = (*path, alike[0]), f"did you mean {alike[0]}?"
        else:
            advice = f"the fields here are {few_of(sorted(fields), 8)}" if fields else "remove it"
        self.faults.append(Fault((*path, key), UNKNOWN_FIELD, advice))
        if meant:
            self.unread.append(meant)

    def _place_for(self, key: str) -> KeyPath | None:
        """Return the nearest place, in steps up and down, where a field of this name is known."""
        waiting = deque([(*self._around[-1], 0)])
        seen = set()
        while waiting:
            schema, path, steps = waiting.popleft()
            fields = schema.get("properties", {})
            if key in fields:
                return (*path, key)
            if id(schema) in seen or steps == _HINT_DEPTH:
                continue
            seen.add(id(schema))
            if above := [each for each in self._around if len(each[1]) < len(path)]:
                waiting.append((*above[-1], steps + 1))
            for name, field in fields.items():
                if name != "status":
                    below = (*path, name, 0) if "items" in field else (*path, name)
                    waiting.append((field.get("items", field), below, steps + 1))
        return None


def field_schema(schema: ApiSchema, key: str) -> ApiSchema:
    """Return the schema of a mapping's value, or an empty one."""
    found = schema.get("properties", {}).get(key, schema.get("additionalProperties"))
    return found if type(found) is dict else {}


def not_among(value: Any, allowed: list[Any], path: KeyPath) -> Fault:
    names = [str(each) for each in allowed if each not in ("", None)]
    alike = nearest(str(value), names, likeness=0.7)
    advice = f"did you mean {alike[0]}?" if alike else ""
    return Fault(path, f"must be one of {few_of(names, 8)}", advice)


def _kind_of_untyped(schema: ApiSchema) -> str | None:
    if schema.get(INT_OR_STRING):
        return "quantity" if schema.get("format") == "quantity" else "int-or-string"
    return "object" if "properties" in schema else None


def _type_advice(value: Any, kind: str) -> str:
    if kind == "string" and type(value) not in (dict, list):
        return "put it in quotes"
    if kind == "array":
        return "start each item with a dash"
    if kind == "object" and type(value) is list:
        return "remove the dash"
    is_quoted_scalar = type(value) is str and re.fullmatch(r"-?[\d.]+|true|false", value)
    return "remove the quotes" if is_quoted_scalar and kind != "object" else ""


def _shown(path: KeyPath) -> str:
    steps = ("[]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(steps).removeprefix(".") or "the top of the object"
