"""The repeated keys that kustomize accepts: among annotations, and in merge patches.

It notices a repeat only when it prints a resource. By then it has rewritten the annotations, and
of a patch it has merged the first value of each key.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from pykustomize import yaml
from pykustomize.errors import InputError, ResourceError
from pykustomize.kube.fields import Tree
from pykustomize.yaml import Repeat


def settle_in_resources(repeats: Sequence[Repeat], bodies: list[Any], file: str) -> list[str]:
    """Merge repeated `annotations` blocks, and refuse repeats outside them. Return warnings."""
    metadata = {id(body.get("metadata")): body for body in bodies if type(body) is dict}
    blocks = [r for r in repeats if r.key == "annotations" and id(r.mapping) in metadata]
    annotations = [block.earlier_value for block in blocks] + list(map(_annotations_of, bodies))
    among_annotations = set(map(id, _mappings(annotations)))
    warnings = []
    for repeat in repeats:
        if repeat.key != "<<" and id(repeat.mapping) in among_annotations:
            outcome = "only the last one counts"
        elif any(repeat is block for block in blocks) and _can_merge(repeat):
            outcome = "the blocks are merged, and the first wins where they differ"
        else:
            raise _refusal(repeat, file)
        warnings.append(f"{file}:{repeat.line}: {repeat.message}; {outcome}")
    for block in reversed(blocks):
        later, earlier = block.mapping["annotations"], block.earlier_value
        block.mapping["annotations"] = _entries(later) | _entries(earlier)
    return warnings


def _annotations_of(body: Any) -> Any:
    return _entries(_entries(body).get("metadata")).get("annotations")


def _entries(node: Any) -> Tree:
    return node if type(node) is dict else {}


def _can_merge(repeat: Repeat) -> bool:
    blocks = repeat.earlier_value, repeat.value
    return all(type(block) is dict or yaml.is_null(block) for block in blocks)


def _refusal(repeat: Repeat, file: str) -> InputError:
    error = repeat.error(file)
    if repeat.key in ("apiVersion", "kind"):
        return InputError(f"{error.message}; two objects need a line --- between", file, error.line)
    return error


def keep_first_values(repeats: Sequence[Repeat], file: str) -> None:
    """Give each key that a patch repeats its first value."""
    for repeat in reversed(repeats):
        if repeat.key == "<<":
            raise repeat.error(file)
        repeat.mapping[repeat.key] = repeat.earlier_value


def rewritten_block(metadata: Tree, key: str, repeats: Sequence[Repeat]) -> Any:
    """Return a patch's labels or annotations as they are once kustomize has rewritten them."""
    block = metadata.get(key)
    if not repeats:
        return block
    merged: Tree = {}
    for each in [block, *(r.value for r in repeats if r.mapping is metadata and r.key == key)]:
        merged = _entries(each) | _last_values(each, repeats) | merged
    return merged


def _last_values(mapping: Any, repeats: Sequence[Repeat]) -> Tree:
    return {repeat.key: repeat.value for repeat in repeats if repeat.mapping is mapping}


def repeats_in_copy(repeats: Sequence[Repeat], patch: Tree, copy: Tree) -> list[Repeat]:
    if not repeats:
        return []
    copies = dict(zip(map(id, _mappings(patch)), _mappings(copy), strict=True))
    return [r.replace(mapping=copies[id(r.mapping)]) for r in repeats if id(r.mapping) in copies]


def settle_after_merge(repeats: Sequence[Repeat], merged: Tree) -> None:
    """A mapping that the target lacked goes into it whole, and takes its repeats along."""
    in_target = set(map(id, _mappings(merged)))
    for repeat in repeats:
        if repeat.mapping is _annotations_of(merged):
            repeat.mapping[repeat.key] = yaml.copy_tree(repeat.value)
        elif id(repeat.mapping) in in_target:
            raise ResourceError(f"{repeat.message} in the patch")


def _mappings(node: Any) -> Iterator[Tree]:
    if type(node) is dict:
        yield node
        node = list(node.values())
    if type(node) is list:
        for child in node:
            yield from _mappings(child)
