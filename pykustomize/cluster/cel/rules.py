"""Applies a schema's `x-kubernetes-validations` to an object."""

from __future__ import annotations

import base64
import re
from collections.abc import Iterator
from typing import Any

from pykustomize.base.trees import ABSENT, KeyPath, value_at
from pykustomize.cluster.cel.evaluation import evaluate
from pykustomize.cluster.cel.functions import call
from pykustomize.cluster.cel.syntax import Expression, parse, uses
from pykustomize.cluster.cel.values import Optional, RuleError, Unordered, UnsupportedError
from pykustomize.cluster.faults import Fault
from pykustomize.cluster.structure import ApiSchema, field_schema
from pykustomize.errors import LimitError

RULES = "x-kubernetes-validations"
_TRANSITION_ADVICE = "keep the old value, or make a new object under another name"


class RuleRun:
    """Takes objects that have been read by their schema, and so have its types and defaults."""

    def __init__(self, unread: list[KeyPath]) -> None:
        self.faults: list[Fault] = []
        self.unchecked = 0
        """The rules that we could not run."""
        self._unsound = {path[:length] for path in unread for length in range(len(path) + 1)}

    def check(self, value: Any, old: Any, schema: ApiSchema, path: KeyPath = ()) -> None:
        """`old` is the value that this one replaces, or ABSENT."""
        if value is None:
            return
        if path not in self._unsound:
            for rule in schema.get(RULES, ()):
                try:
                    self._apply(rule, value, old, schema, path)
                except (UnsupportedError, LimitError):
                    self.unchecked += 1
        if type(value) is dict:
            for key, each in value.items():
                if field := field_schema(schema, key):
                    self.check(each, value_at(old, (key,)), field, (*path, key))
        elif type(value) is list and "items" in schema:
            for index, before in enumerate(_earlier_items(value, old, schema)):
                self.check(value[index], before, schema["items"], (*path, index))

    def _apply(
        self, rule: ApiSchema, value: Any, old: Any, schema: ApiSchema, path: KeyPath
    ) -> None:
        tree = parse(rule.get("rule", ""))
        has_old, is_transition = old not in (ABSENT, None), uses(tree, "oldSelf")
        scope = {"self": _typed(value, schema)}
        if is_transition and rule.get("optionalOldSelf"):
            scope["oldSelf"] = Optional([_typed(old, schema)] if has_old else [])
        elif is_transition and has_old:
            scope["oldSelf"] = _typed(old, schema)
        elif is_transition:
            return
        try:
            if evaluate(tree, scope) is not False:
                return
            problem = f"breaks a rule of its CRD: {_message(rule)}"
        except RuleError:
            problem = f"lacks a value that a rule of its CRD needs: {_message(rule)}"
        inputs = tuple(dict.fromkeys((*path, *field) for field in _fields_read(tree)))
        target = (*path, *_field_path(rule.get("fieldPath", "")))
        fault = Fault(target, problem, others=tuple(filter(None, inputs)))
        if is_transition and has_old:
            fault = fault._replace(advice=_TRANSITION_ADVICE, is_about_change=True)
        self.faults.append(fault)


def _earlier_items(items: list[Any], old: Any, schema: ApiSchema) -> list[Any]:
    """Only in a list with keys does an item have an earlier self."""
    keys = schema.get("x-kubernetes-list-map-keys")
    if not keys or type(old) is not list:
        return [ABSENT] * len(items)

    def identity(item: Any) -> str:
        return repr([value_at(item, (key,)) for key in keys])

    earlier = {identity(item): item for item in old}
    return [earlier.get(identity(item), ABSENT) for item in items]


def _typed(value: Any, schema: ApiSchema) -> Any:
    """Return a value as CEL sees it. A field that is null is not there."""
    if type(value) is dict:
        fields = schema.get("properties", ())
        present = (key for key in value if value[key] is not None or key not in fields)
        return {key: _typed(value[key], field_schema(schema, key)) for key in present}
    if type(value) is list:
        items = [_typed(item, schema.get("items", {})) for item in value]
        is_ordered = schema.get("x-kubernetes-list-type", "atomic") == "atomic"
        return items if is_ordered else Unordered(items)
    try:
        match value, schema.get("format"):
            case int(), _ if schema.get("type") == "number":
                return float(value)
            case str(), "byte":
                return base64.b64decode(value)
            case str(), "duration":
                return call("duration", [value])
            case str(), "date-time":
                return call("timestamp", [value])
            case str(), "date":
                return call("timestamp", [f"{value}T00:00:00Z"])
    except (RuleError, ValueError, OverflowError):
        raise UnsupportedError from None
    return value


def _fields_read(tree: Expression) -> Iterator[KeyPath]:
    """Yield `a.b` for each `self.a.b`."""
    node, keys = tree, list[str | int]()
    while node.kind in ("[", "[?") and node.parts[1].kind == "constant":
        node, keys = node.parts[0], [node.parts[1].value, *keys]
    if node.kind == "name" and node.value == "self":
        yield tuple(keys)
    for part in node.parts:
        yield from _fields_read(part)


def _field_path(text: str) -> KeyPath:
    """`fieldPath` is written as `.a['b.c']`."""
    return tuple(bare or quoted for bare, quoted in re.findall(r"\.([^.\[]+)|\['(.*?)'\]", text))


def _message(rule: ApiSchema) -> str:
    text = rule.get("message") or _outline(rule.get("messageExpression", "")) or rule["rule"]
    return " ".join(text.split())


def _outline(expression: str) -> str:
    """Return the fixed words of a `messageExpression`. What it computes may be a secret."""

    def words(tree: Expression) -> str:
        if tree.kind == "call" and tree.value == "+":
            return "".join(map(words, tree.parts))
        if tree.kind == "method" and tree.value == "format":
            return words(tree.parts[0])
        return str(tree.value) if tree.kind == "constant" else "..."

    try:
        text = words(parse(expression))
    except UnsupportedError:
        return ""
    return text if text.strip(".") else ""
