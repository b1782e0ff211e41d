"""Looking around in an object."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pykustomize.kube.fields import Steps, Tree, is_scalar
from pykustomize.yaml import text_at


def mappings_in(node: Any, path: Steps = ()) -> Iterator[tuple[Steps, Tree]]:
    """Yield each mapping at any depth, with its path."""
    if type(node) is dict:
        yield path, node
    for step, child in node.items() if type(node) is dict else enumerate(node):
        if not is_scalar(child):
            yield from mappings_in(child, (*path, step))


def node_at(node: Any, path: Steps) -> Any:
    """Return the node at a path, or None."""
    for step in path:
        if type(node) is dict:
            node = node.get(step)
        elif type(node) is list and type(step) is int and step < len(node):
            node = node[step]
        else:
            return None
    return node


def mapping_at(node: Any, *path: str | int) -> Tree:
    found = node_at(node, path)
    return found if type(found) is dict else {}


def items_at(node: Any, key: str) -> list[tuple[int, Tree]]:
    """Return the mappings in the list under a key, each with its index."""
    items = node_at(node, (key,))
    numbered = enumerate(items) if type(items) is list else ()
    return [(number, item) for number, item in numbered if type(item) is dict]


def pod_specs_in(body: Tree) -> list[tuple[Steps, Tree]]:
    """Return each mapping that has containers, in an object of any kind."""
    if text_at(body, "kind") == "CustomResourceDefinition":
        return []
    return [
        (path, mapping)
        for path, mapping in mappings_in(body)
        if any(type(mapping.get(key)) is list for key in ("containers", "initContainers"))
    ]


def placed_items(node: Any, path: Steps, *keys: str) -> list[tuple[Steps, Tree]]:
    """Return the mappings in the lists under some keys, each with its path. `path` is `node`'s."""
    return [((*path, key, number), item) for key in keys for number, item in items_at(node, key)]


def containers_of(pod: Tree, path: Steps) -> list[tuple[Steps, Tree]]:
    return placed_items(pod, path, "initContainers", "containers")


def same_path_in(other: Any, node: Any, path: Steps) -> Steps:
    """Follow a path of `node` in another version of it, such as a patch, as far as it leads.

    An item of a list is found by its name, since patches reorder lists.
    """
    taken: list[str | int] = []
    for step in path:
        node = node_at(node, (step,))
        if type(other) is list and (name := text_at(node, "name")):
            names = [text_at(item, "name") for item in other]
            step = names.index(name) if name in names and node_at(names, (step,)) != name else step
        other = node_at(other, (step,))
        if other is None:
            break
        taken.append(step)
    return tuple(taken)
