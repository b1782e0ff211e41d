"""Sprig's map functions. `set`, `unset` and the merges change their first argument."""

from __future__ import annotations

from typing import Any

from pykustomize.go.template.budget import descend, reserve_items, sort_texts
from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.formatting import to_text
from pykustomize.go.template.signatures import FunctionTable
from pykustomize.go.template.trees import deep_copy
from pykustomize.go.template.values import Map, NilMap, Strings, type_of

FUNCTIONS = FunctionTable()

_Dict = dict[str, Any]


def _as_result(mapping: _Dict) -> _Dict:
    return mapping.as_plain() if isinstance(mapping, Map) else mapping


@FUNCTIONS.define("dict", "...any")
def make_dict(*pairs: Any) -> _Dict:
    made = {}
    items = iter(pairs)
    for key in items:
        made[key if type(key) is str else to_text(key)] = next(items, "")
    return made


@FUNCTIONS.define("get", "map, string")
def get(mapping: _Dict, key: str) -> Any:
    return mapping.get(key, "")


@FUNCTIONS.define("set", "map, string, any")
def set_key(mapping: _Dict, key: str, value: Any) -> _Dict:
    if type(mapping) is NilMap:
        raise EvaluationError("assignment to entry in nil map")
    mapping[key] = value
    return _as_result(mapping)


@FUNCTIONS.define("unset", "map, string")
def unset_key(mapping: _Dict, key: str) -> _Dict:
    if key in mapping:
        del mapping[key]
    return _as_result(mapping)


@FUNCTIONS.define("hasKey", "map, string")
def has_key(mapping: _Dict, key: str) -> bool:
    return key in mapping


@FUNCTIONS.define("pluck", "string, ...map")
def pluck(key: str, *mappings: _Dict) -> list[Any]:
    return [mapping[key] for mapping in mappings if key in mapping]


@FUNCTIONS.define("keys", "...map")
def keys(*mappings: _Dict) -> Strings:
    """Go's order is random. Sorted, a build is repeatable."""
    reserve_items(sum(map(len, mappings)), 1)
    return Strings(key for mapping in mappings for key in sort_texts(mapping))


@FUNCTIONS.define("values", "map")
def values(mapping: _Dict) -> list[Any]:
    return [mapping[key] for key in keys(mapping)]


@FUNCTIONS.define("pick", "map, ...string")
def pick(mapping: _Dict, *wanted: str) -> _Dict:
    return {key: mapping[key] for key in wanted if key in mapping}


@FUNCTIONS.define("omit", "map, ...string")
def omit(mapping: _Dict, *unwanted: str) -> _Dict:
    reserve_items(len(mapping))
    result = dict(mapping)
    for key in unwanted:
        result.pop(key, None)
    return result


@FUNCTIONS.define("dig", "...any")
def dig(*arguments: Any) -> Any:
    if len(arguments) < 3:
        raise EvaluationError("needs at least three arguments")
    *path, default, value = arguments
    if not all(isinstance(key, str) for key in path):
        raise EvaluationError("each key must be a string")
    for key in path:
        if type_of(value) != "map[string]interface {}":
            raise EvaluationError(f"expected map[string]interface {{}}; got {type_of(value)}")
        if key not in value:
            return default
        value = value[key]
    return value


@FUNCTIONS.define("deepCopy mustDeepCopy", "any")
def copy_deeply(value: Any) -> Any:
    if value is None:
        raise EvaluationError("cannot copy nil (is a value missing?)")
    return deep_copy(value)


@FUNCTIONS.define("merge mustMerge", "map, ...map")
def merge(target: _Dict, *sources: _Dict) -> _Dict:
    return _merge_all(target, sources, overwrite=False)


@FUNCTIONS.define("mergeOverwrite mustMergeOverwrite", "map, ...map")
def merge_overwrite(target: _Dict, *sources: _Dict) -> _Dict:
    return _merge_all(target, sources, overwrite=True)


def _merge_all(target: _Dict, sources: tuple[_Dict, ...], overwrite: bool) -> _Dict:
    for source in sources:
        if type(target) is NilMap and type(source) is not NilMap:
            target = {}
        _merge(target, source, overwrite, 0)
    return _as_result(target)


def _merge(target: _Dict, source: _Dict, overwrite: bool, depth: int) -> None:
    """Merge as mergo does: false, 0 and "" count as unset, and what is taken is not copied."""
    depth = descend(depth, len(source))
    takes_any = not isinstance(target, Map) or target.zero is None or type(source) is type(target)
    for key, new in list(source.items()):
        old = target.get(key)
        if isinstance(new, dict) and isinstance(old, dict) and type(old) is not NilMap:
            _merge(old, new, overwrite, depth)
            if old:
                continue
        if overwrite or (not old and new is not None):
            if not takes_any:
                raise EvaluationError(f"cannot merge {type_of(source)} into {type_of(target)}")
            target[key] = new
