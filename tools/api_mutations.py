"""Changes to an object, for tools/compare_with_server.py: realistic mistakes, and random ones."""

import random
from collections.abc import Callable
from typing import Any

from pykustomize.base.trees import KeyPath, node_at, walk
from pykustomize.cluster.structure import ApiSchema

TEXTS = [
    *("", " ", "x", "X", "a b", "a_b", "-a", "a-", "a.b", "a/b", "/a", "../a", "*", "1", "0", "-1"),
    *("50%", "150%", "1.5", "true", "None", "Always", "TCP", "10.0.0.1", "10.0.0.0/8", "é", "a:b"),
    *("x" * 64, "x" * 254, "example.com/a", "1Gi", "http", "a\n"),
]
NUMBERS = [0, 1, -1, 2, 101, 512, 80, 30080, 65536, 2**31, 10**6]
ANYTHING = [None, {}, [], True, False, 1.5, {"a": "b"}, ["a"], [{}], 1, "x"]

Mistake = Callable[[random.Random, Any, Any], bool]
"""Changes `parent[key]`, and returns True, if this mistake can be made there."""


def _misspell(chance: random.Random, parent: Any, key: Any) -> bool:
    if type(key) is not str or len(key) < 3:
        return False
    at = chance.randrange(len(key))
    typos = [key[:at] + key[at + 1 :], key.lower(), key + "s", key.capitalize()]
    parent[chance.choice(typos)] = parent.pop(key)
    return True


def _indent_too_little(chance: random.Random, parent: Any, key: Any) -> bool:
    if type(parent) is not dict or type(parent[key]) is not dict or not parent[key]:
        return False
    inner = chance.choice(list(parent[key]))
    parent[inner] = parent[key].pop(inner)
    return True


def _mistype(chance: random.Random, parent: Any, key: Any) -> bool:
    value = parent[key]
    if type(value) is str:
        parent[key] = int(value) if value.isdecimal() else {"true": True}.get(value, [value])
    elif type(value) is list:
        parent[key] = value[0] if value else {}
    else:
        parent[key] = [value] if type(value) is dict else str(value).lower()
    return True


def _drop(chance: random.Random, parent: Any, key: Any) -> bool:
    del parent[key]
    return True


def _repeat(chance: random.Random, parent: Any, key: Any) -> bool:
    if type(parent) is list:
        parent.append(parent[key])
    return type(parent) is list


def _garble(chance: random.Random, parent: Any, key: Any) -> bool:
    text = parent[key]
    if type(text) is str:
        endings = [text + ending for ending in ("_1", "-", " ", "B", "+1", "-x" * 30, "2")]
        parent[key] = chance.choice(
            [text.lower(), text.upper(), text.title(), f"/{text}", *endings]
        )
    return type(text) is str


def _miscount(chance: random.Random, parent: Any, key: Any) -> bool:
    number = parent[key]
    if type(number) is int:
        parent[key] = chance.choice([number * 10, number * 1000, -number, 0])
    return type(number) is int


MISTAKES: list[Mistake] = [_misspell, _indent_too_little, _mistype, _drop, _repeat, _miscount]
MISTAKES += [_garble] * 3


def _paths(body: Any) -> list[KeyPath]:
    return [path for path, _ in walk(body) if path and path[0] not in ("apiVersion", "kind")]


def realistic(chance: random.Random, body: Any, schema: ApiSchema) -> KeyPath:
    paths = _paths(body)
    while True:
        mistake = chance.choice(MISTAKES)
        for path in chance.sample(paths, len(paths)):
            if mistake(chance, node_at(body, path[:-1]), path[-1]):
                return path


def at_random(chance: random.Random, body: Any, schema: ApiSchema) -> KeyPath:
    """Drop any key, or put any text or number anywhere."""
    path = chance.choice(_paths(body))
    parent, roll = node_at(body, path[:-1]), chance.random()
    if roll < 0.25:
        del parent[path[-1]]
    elif roll < 0.35 and type(parent) is dict:
        parent[chance.choice(TEXTS)] = parent.pop(path[-1])
    else:
        like = {str: TEXTS, int: NUMBERS}.get(type(parent[path[-1]]), ANYTHING)
        parent[path[-1]] = chance.choice(like if roll < 0.9 else ANYTHING)
    return path


def added(chance: random.Random, body: Any, schema: ApiSchema) -> KeyPath:
    """Add a field that the schema knows, so that fields which no seed has are tried too."""
    path: KeyPath = ()
    while True:
        node = node_at(body, path)
        if type(node) is list and node and "items" in schema:
            path, schema = (*path, chance.randrange(len(node))), schema["items"]
            continue
        fields = sorted(schema.get("properties", {}).keys() - {"status", "apiVersion", "kind"})
        if type(node) is not dict or not fields:
            return at_random(chance, body, schema)
        deeper = [key for key in fields if type(node.get(key)) in (dict, list)]
        deeper = [key for key in deeper if "properties" in _item(schema["properties"][key])]
        if deeper and chance.random() < (0.75 if path else 0.98):
            key = chance.choice([key for key in deeper if key != "metadata"] or deeper)
            path, schema = (*path, key), schema["properties"][key]
        else:
            key = chance.choice(fields)
            node[key] = _example(chance, schema["properties"][key], 0)
            return (*path, key)


def _item(schema: ApiSchema) -> ApiSchema:
    return schema.get("items", schema)


def _example(chance: random.Random, schema: ApiSchema, depth: int) -> Any:
    kind, is_odd = schema.get("type"), chance.random() < 0.25
    if "properties" in schema:
        fields = schema["properties"] if depth < 5 else {}
        share = min(0.75, 3 / (len(fields) + 1))
        chosen = [key for key in fields if chance.random() < share]
        return {key: _example(chance, fields[key], depth + 1) for key in chosen}
    if kind == "array":
        return [
            _example(chance, schema["items"], depth + 1)
            for _ in range(chance.choice((0, 1, 1, 1, 2)))
        ]
    if kind == "object":
        key = chance.choice(TEXTS if is_odd else ["a", "cpu", "storage"])
        values = schema.get("additionalProperties")
        return {key: _example(chance, values if type(values) is dict else {}, depth + 1)}
    if kind == "boolean":
        return chance.random() < 0.5
    if kind == "integer" or (kind is None and chance.random() < 0.5):
        return chance.choice(NUMBERS) if is_odd else 1
    return chance.choice(TEXTS if is_odd else schema.get("enum") or ["a"])
