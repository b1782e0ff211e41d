"""Runs a CEL tree. The server has checked its types, so we do not."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pykustomize.cluster.cel.functions import TYPE_NAMES, call
from pykustomize.cluster.cel.syntax import Expression
from pykustomize.cluster.cel.values import Optional, RuleError, Type, UnsupportedError
from pykustomize.go.steps import spend

CelScope = dict[str, Any]

_LOOPS = {"all", "exists", "exists_one", "existsOne", "filter", "map"}
_LOOPS |= {"transformList", "transformMap"}
_NAMESPACES = {"format", "ip", "optional", "sets"}


def evaluate(tree: Expression, scope: CelScope) -> Any:
    spend(1)
    kind, name, parts, _ = tree
    match kind:
        case "constant":
            return name
        case "name" if name in scope:
            return scope[name]
        case "name" if name in TYPE_NAMES.values():
            return Type(name)
        case "[" | "[?":
            return _item(evaluate(parts[0], scope), evaluate(parts[1], scope), kind == "[?")
        case "&&" | "||":
            return _decide(((part, scope) for part in parts), decisive=kind == "||")
        case "?":
            return evaluate(parts[1 if _truth(parts[0], scope) else 2], scope)
        case "list":
            return [evaluate(part, scope) for part in parts]
        case "map":
            values = [evaluate(part, scope) for part in parts]
            return {_key(key): value for key, value in zip(values[::2], values[1::2], strict=True)}
        case "call" if name == "has" and len(parts) == 1 and parts[0].kind in ("[", "[?"):
            return bool(evaluate(parts[0]._replace(kind="[?"), scope))
        case "call":
            return call(name, [evaluate(part, scope) for part in parts])
        case "method":
            return _method(name, parts[0], parts[1:], scope)
    raise UnsupportedError


def _truth(tree: Expression, scope: CelScope) -> bool:
    value = evaluate(tree, scope)
    if type(value) is not bool:
        raise UnsupportedError
    return value


def _decide(tests: Iterable[tuple[Expression, CelScope]], decisive: bool) -> bool:
    """One decisive answer outweighs errors, even earlier ones: `error || true` is true."""
    failure: Exception | None = None
    for tree, scope in tests:
        try:
            if _truth(tree, scope) is decisive:
                return decisive
        except RuleError as error:
            failure = failure or error
        except UnsupportedError as error:
            failure = error
    if failure:
        raise failure
    return not decisive


def _key(value: Any) -> str | int:
    if not isinstance(value, str | int):
        raise UnsupportedError
    return value


def _item(holder: Any, key: Any, is_optional: bool) -> Any:
    if isinstance(holder, Optional):
        return _item(holder[0], key, is_optional=True) if holder else holder
    if isinstance(holder, dict):
        is_there = _key(key) in holder
    elif isinstance(holder, list) and type(key) is int:
        is_there = 0 <= key < len(holder)
    else:
        raise UnsupportedError
    if is_optional:
        return Optional([holder[key]] if is_there else [])
    if not is_there:
        raise RuleError
    return holder[key]


def _method(
    name: str, target: Expression, arguments: tuple[Expression, ...], scope: CelScope
) -> Any:
    if target.kind == "name" and target.value in _NAMESPACES and target.value not in scope:
        return call(f"{target.value}.{name}", [evaluate(each, scope) for each in arguments])
    value = evaluate(target, scope)
    if name in _LOOPS:
        return _loop(name, value, arguments, scope)
    if isinstance(value, Optional):
        match name, arguments:
            case "or", [other]:
                return value or evaluate(other, scope)
            case "orValue", [other]:
                return value[0] if value else evaluate(other, scope)
            case "optMap" | "optFlatMap", [variable, body]:
                results = [evaluate(body, each) for each in _turns([*value], [variable], scope)]
                return results[0] if results and name == "optFlatMap" else Optional(results)
    return call(name, [value, *(evaluate(each, scope) for each in arguments)])


def _loop(name: str, items: Any, arguments: tuple[Expression, ...], scope: CelScope) -> Any:
    """The arguments are one or two variables, perhaps a condition, and the body."""
    count = 2 if len(arguments) > 2 and name != "map" else 1
    if len(arguments) - count not in (1, 2):
        raise UnsupportedError
    variables, (*conditions, body) = arguments[:count], arguments[count:]
    turns = _turns(items, variables, scope)
    if name in ("all", "exists"):
        return _decide(((body, turn) for turn in turns), decisive=name == "exists")
    if name in ("exists_one", "existsOne"):
        return sum(_truth(body, turn) for turn in turns) == 1
    first = variables[0].value
    if name == "filter":
        return [turn[first] for turn in turns if _truth(body, turn)]
    chosen = (turn for turn in turns if all(_truth(each, turn) for each in conditions))
    if name == "transformMap":
        return {_key(turn[first]): evaluate(body, turn) for turn in chosen}
    return [evaluate(body, turn) for turn in chosen]


def _turns(items: Any, variables: Sequence[Expression], scope: CelScope) -> Iterator[CelScope]:
    """One variable takes a list's items or a map's keys. Of two, the first is the index or key."""
    names = [each.value for each in variables]
    if any(each.kind != "name" for each in variables) or not isinstance(items, list | dict):
        raise UnsupportedError
    if len(names) == 1:
        return ({**scope, names[0]: item} for item in items)
    pairs = items.items() if isinstance(items, dict) else enumerate(items)
    return ({**scope, names[0]: key, names[1]: item} for key, item in pairs)
