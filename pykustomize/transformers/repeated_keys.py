"""Keys that a merge patch repeats.

kustomize merges the first one and never looks at the others. It fails only if a mapping of the
patch goes into the output whole. So the repeats are read under marked names, and taken out late.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pykustomize import yaml
from pykustomize.errors import ResourceError
from pykustomize.kube.fields import Tree

_MARK = " (repeated key "

Repeats = dict[int, tuple[Tree, str]]  # by a mapping's id: the mapping, and a key that it repeats


def mark_repeats(text: str, file: str) -> tuple[str, list[str]]:
    """Return the text with each repeat renamed, and the repeated keys."""
    found: list[tuple[str, int]] = []
    yaml.read_documents(text, yaml.RESOURCE, file, lambda key, line: found.append((key, line)))
    lines = text.split("\n")
    for number, (key, line) in enumerate(found):
        if line > len(lines):
            continue
        source = lines[line - 1]
        starts_line = source.lstrip(" \"'").startswith(key)
        before, name, after = source.partition(key) if starts_line else source.rpartition(key)
        if name:
            lines[line - 1] = f"{before}{name}{_MARK}{number}){after}"
    return "\n".join(lines), [key for key, _ in found]


def unmarked(key: str) -> str:
    return key.partition(_MARK)[0]


def take_repeats(patch: Tree) -> Repeats:
    repeats = {}
    for mapping in list(_mappings(patch)):
        for key in [key for key in mapping if _MARK in key]:
            del mapping[key]
            repeats[id(mapping)] = mapping, unmarked(key)
    return repeats


def refuse_surviving(repeats: Repeats, merged: Tree) -> None:
    for mapping in _mappings(merged):
        if id(mapping) in repeats:
            raise ResourceError(f'the key "{repeats[id(mapping)][1]}" is repeated in the patch')


def _mappings(node: Any) -> Iterator[Tree]:
    if type(node) is dict:
        yield node
        node = list(node.values())
    if type(node) is list:
        for child in node:
            yield from _mappings(child)
