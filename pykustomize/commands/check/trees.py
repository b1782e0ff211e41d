"""Looking around in an object."""

from __future__ import annotations

from typing import Any

from pykustomize.base.trees import KeyPath, items_at, mappings_in, node_at
from pykustomize.kube.fields import Tree
from pykustomize.yaml import text_at


def pod_specs_in(body: Tree) -> list[tuple[KeyPath, Tree]]:
    """Return each mapping that has containers, in an object of any kind."""
    if text_at(body, "kind") == "CustomResourceDefinition":
        return []
    return [
        (path, mapping)
        for path, mapping in mappings_in(body)
        if any(type(mapping.get(key)) is list for key in ("containers", "initContainers"))
    ]


def placed_items(node: Any, path: KeyPath, *keys: str) -> list[tuple[KeyPath, Tree]]:
    """Return the mappings in the lists under some keys, each with its path. `path` is `node`'s."""
    return [((*path, key, number), item) for key in keys for number, item in items_at(node, key)]


def containers_of(pod: Tree, path: KeyPath) -> list[tuple[KeyPath, Tree]]:
    return placed_items(pod, path, "initContainers", "containers")


def same_path_in(other: Any, node: Any, path: KeyPath) -> KeyPath:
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
