"""The functions that Helm adds to Sprig's, except `include` and `tpl`."""

from __future__ import annotations

from typing import Any

from pykustomize import yaml
from pykustomize.errors import InputError
from pykustomize.go.steps import spend
from pykustomize.go.template import (
    EvaluationError,
    FunctionTable,
    NilList,
    NilMap,
    to_tree,
    type_of,
)
from pykustomize.go.template.budget import descend
from pykustomize.go.template.chance import leave_to_chance

FUNCTIONS = FunctionTable()

_JSON_KINDS = {dict: "object", list: "array", str: "string", float: "number", bool: "bool"}

# Template steps, for each line or item of a text. Python is slow at these formats.
_STEPS_TO_READ = 12
_STEPS_TO_WRITE = 10
_STEPS_TO_WRITE_PRETTY = 50
# For each character's worth of work by the full parser, which reads rare or invalid YAML.
_STEPS_PER_SLOW_WORK = 4


def _paid(text: str, steps_per_item: int) -> str:
    """Charge the templates for reading or writing a text, and return it."""
    items = 2 + text.count("\n") + text.count(",") // 2 + len(text) // 64
    spend(items * steps_per_item)
    return text


@FUNCTIONS.define("required", "string, any")
def _required(message: str, value: Any) -> Any:
    if value is None or value == "":
        raise EvaluationError(message)
    return value


@FUNCTIONS.define("lookup", "string, string, string, string")
def _lookup(api_version: str, kind: str, namespace: str, name: str) -> dict[str, Any]:
    """There is no cluster to ask."""
    return {}


leave_to_chance(FUNCTIONS, "lookup")


@FUNCTIONS.define("mustToYaml", "any")
def must_to_yaml(value: Any) -> str:
    return _paid(yaml.write(to_tree(value)), _STEPS_TO_WRITE).removesuffix("\n")


@FUNCTIONS.define("toYaml", "any")
def to_yaml(value: Any) -> str:
    try:
        return must_to_yaml(value)
    except (EvaluationError, InputError):
        return ""


@FUNCTIONS.define("toYamlPretty", "any")
def _to_yaml_pretty(value: Any) -> str:
    text = yaml.write_pretty(_without_json(value, 0))
    return _paid(text, _STEPS_TO_WRITE_PRETTY).removesuffix("\n")


def _without_json(value: Any, depth: int) -> Any:
    """Unlike toYaml, toYamlPretty keeps infinities, writes a nil map as {}, and bytes as a list."""
    if isinstance(value, dict):
        depth = descend(depth, len(value))
        return {key: _without_json(item, depth) for key, item in value.items()}
    if isinstance(value, list | bytes):
        depth = descend(depth, len(value))
        return [_without_json(item, depth) for item in value]
    return value if isinstance(value, float) else to_tree(value)


# The readers do not fail. They give the error's text in place of the result.


@FUNCTIONS.define("fromYaml", "string")
def _from_yaml(text: str) -> Any:
    try:
        return read_yaml(text, {})
    except EvaluationError as error:
        return {"Error": str(error)}


@FUNCTIONS.define("fromYamlArray", "string")
def _from_yaml_array(text: str) -> Any:
    try:
        return read_yaml(text, [])
    except EvaluationError as error:
        return [str(error)]


@FUNCTIONS.define("fromJson", "string")
def _from_json(text: str) -> Any:
    try:
        return _read_json(text, NilMap())
    except EvaluationError as error:
        return {"Error": str(error)}


@FUNCTIONS.define("fromJsonArray", "string")
def _from_json_array(text: str) -> Any:
    try:
        return _read_json(text, NilList())
    except EvaluationError as error:
        return [str(error)]


def _read_json(text: str, nil: Any) -> Any:
    try:
        return _expect(yaml.read_json(_paid(text, _STEPS_TO_READ)), nil)
    except InputError as error:
        from pykustomize.helm.json_errors import syntax_error

        spend(len(text) // 8)
        raise EvaluationError(syntax_error(text) or error.message) from None


def read_yaml(text: str, empty: Any) -> Any:
    """Return a map or a list, whichever `empty` is. Raises EvaluationError."""
    # A line in flow style may hold any number of nodes.
    spend((text.count("[") + text.count("{") + text.count(",") // 2) * _STEPS_TO_READ)
    try:
        value = yaml.read(
            _paid(text, _STEPS_TO_READ),
            yaml.VALUES,
            on_repeated_key=yaml.last_wins,
            on_slow_work=lambda work: spend(work * _STEPS_PER_SLOW_WORK),
        )
        if "&" in text and "*" in text:
            # Aliases can expand a short text greatly, so pay for the size of the result.
            to_tree(value)
        return _expect(value, empty)
    except InputError as error:
        line = f"line {error.line}: " if error.line else ""
        message = f"error converting YAML to JSON: yaml: {line}{error.message}"
    except EvaluationError as error:
        message = f"error unmarshaling JSON: while decoding JSON: {error}"
    raise EvaluationError(message)


def _expect(value: Any, for_null: Any) -> Any:
    """Return `for_null`, an empty map or list, in place of null. Refuse any other kind of value."""
    if value is None:
        return for_null
    if not isinstance(for_null, type(value)):
        found, wanted = _JSON_KINDS[type(value)], type_of(for_null)
        raise EvaluationError(f"json: cannot unmarshal {found} into Go value of type {wanted}")
    return value


@FUNCTIONS.define("mustToToml", "any")
def _must_to_toml(value: Any) -> str:
    from pykustomize.helm.toml import write_toml

    return _paid(write_toml(value), _STEPS_TO_WRITE)


@FUNCTIONS.define("toToml", "any")
def _to_toml(value: Any) -> str:
    try:
        return _must_to_toml(value)
    except EvaluationError as error:
        if value is None:
            raise
        return str(error)


@FUNCTIONS.define("fromToml", "string")
def _from_toml(text: str) -> Any:
    from pykustomize.helm.toml import read_toml

    spend(len(text) * 2)
    try:
        return read_toml(text)
    except EvaluationError as error:
        return {"Error": str(error)}
