"""Looking around in trees of dicts and lists."""

from collections.abc import Callable, Iterator
from enum import Enum
from typing import Any

from pykustomize.yaml import KeyPath as KeyPath


class Absent(Enum):
    ABSENT = "absent"


ABSENT = Absent.ABSENT
"""Stands for the value of a field that is not there. None is a field that is null."""


def value_at(node: Any, path: KeyPath | None, default: Any = ABSENT) -> Any:
    if path is None:
        return default
    for step in path:
        if type(node) is list and type(step) is int and 0 <= step < len(node):
            node = node[step]
        elif type(node) is not dict or (node := node.get(step, ABSENT)) is ABSENT:
            return default
    return node


def node_at(node: Any, path: KeyPath) -> Any:
    """Like `value_at`, where a field that is not there is as good as null."""
    return value_at(node, path, None)


def mapping_at(node: Any, *path: str | int) -> dict[str, Any]:
    found = value_at(node, path)
    return found if type(found) is dict else {}


def items_at(node: Any, *path: str | int) -> list[tuple[int, dict[str, Any]]]:
    """Return the mappings in the list at a path, each with its index."""
    items = value_at(node, path)
    numbered = enumerate(items) if type(items) is list else ()
    return [(number, item) for number, item in numbered if type(item) is dict]


def is_leaf(node: Any) -> bool:
    """Say whether a node has no fields below it. An empty mapping or list has none."""
    return not (isinstance(node, dict | list) and node)


def walk(node: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    """Yield a node and then all that is below it, each after its path."""
    waiting = [(path, node)]
    while waiting:
        path, node = entry = waiting.pop()
        yield entry
        if type(node) is dict:
            waiting += [((*path, key), node[key]) for key in reversed(node)]
        elif type(node) is list:
            waiting += [((*path, index), node[index]) for index in reversed(range(len(node)))]


def mappings_in(node: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, dict[str, Any]]]:
    return (entry for entry in walk(node, path) if type(entry[1]) is dict)


def leaf_paths(node: Any, path: KeyPath = ()) -> list[KeyPath]:
    """Return the paths of the leaves, in the order of their keys."""
    return sorted(path for path, each in walk(node, path) if is_leaf(each))


def map_leaves(node: Any, change: Callable[[Any], Any]) -> Any:
    """Return a copy of a tree in which each scalar, but for the keys, is changed."""
    if type(node) is dict:
        return {key: map_leaves(value, change) for key, value in node.items()}
    if type(node) is list:
        return [map_leaves(item, change) for item in node]
    return change(node)


def map_texts(node: Any, change: Callable[[str], str]) -> Any:
    return map_leaves(node, lambda leaf: change(leaf) if isinstance(leaf, str) else leaf)
