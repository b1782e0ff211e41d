"""Turns `vars` into `replacements`. `$(NAME)` stays in the resources, as the text to replace."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pykustomize.base.places import Place
from pykustomize.commands.edit.deprecated import name_before_affixes
from pykustomize.commands.edit.draft import Draft
from pykustomize.commands.edit.file import Fields
from pykustomize.errors import InputError
from pykustomize.kube.dotted import is_dotted_literal
from pykustomize.kube.fields import Tree
from pykustomize.kube.resource import DEFAULT_NAMESPACE, ResourceId
from pykustomize.kustomize.transformers.variables import Var


def convert_vars(draft: Draft, expanded: list[Tree], unexpanded: list[Tree]) -> list[str]:
    """Find the targets by comparing a build that has these vars with one that lacks them.

    Return the vars that have no target, which are dropped.
    """
    unchanged = {(ResourceId.of(body), *field) for body in expanded for field in _texts(body)}
    uses = [
        (ResourceId.of(body), path, text)
        for body in unexpanded
        for path, text in _texts(body)
        if "$(" in text and (ResourceId.of(body), path, text) not in unchanged
    ]
    selectors = _selectors([ResourceId.of(body) for body in unexpanded], draft.fields)
    replacements: list[Tree | None] = []
    unused = []
    for tree in draft.fields.items("vars"):
        var = Var.read(tree, Place(""))
        targets: list[Tree] = []
        for id_, path, text in uses:
            for options in _options(var.name, text, f"{path} of {id_}"):
                _add_target(targets, selectors[id_], path, options)
        replacements.append({"source": _source(var), "targets": targets} if targets else None)
        if not targets:
            unused.append(var.name)
    draft.move("vars", "replacements", replacements)
    return unused


def _source(var: Var) -> Tree:
    source = var.objref.id._asdict() | {"fieldPath": var.fieldref.path}
    return {key: value for key, value in source.items() if value}


def _texts(node: Any, steps: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """Yield each string of a resource, after its path as a replacement spells it."""
    if isinstance(node, str):
        yield ".".join(steps), node
    elif isinstance(node, dict):
        for key, value in node.items():
            yield from _texts(value, (*steps, f"[{key}]" if "." in key else key))
    elif isinstance(node, list):
        names = [str(item.get("name", "")) if isinstance(item, dict) else "" for item in node]
        for index, (name, item) in enumerate(zip(names, node, strict=True)):
            # `[name=web]` outlasts a change of order, but it would select `web-proxy` too.
            is_unique = re.fullmatch(r"[\w-]+", name) and sum(name in n for n in names) == 1
            yield from _texts(item, (*steps, f"[name={name}]" if is_unique else str(index)))


def _selectors(ids: list[ResourceId], fields: Fields) -> dict[ResourceId, Tree]:
    """Leave out the namespace and the affixes where possible, since they are often changed."""
    namesakes = Counter((id_.kind, id_.name) for id_ in ids)
    selectors = {}
    for id_ in ids:
        name = name_before_affixes(id_.name, fields)
        selector = {"kind": id_.kind, "name": name if is_dotted_literal(name) else re.escape(name)}
        if namesakes[id_.kind, id_.name] > 1:
            selector["namespace"] = id_.namespace or DEFAULT_NAMESPACE
        selectors[id_] = selector
    return selectors


def _options(name: str, text: str, where: str) -> Iterator[Tree]:
    """Yield the options that pick out each `$(name)` in a text.

    The last comes first, so that a value which holds the delimiter does not shift the others.
    """
    reference = f"$({name})"
    for found in reversed(list(re.finditer(re.escape(reference), text))):
        before, after = text[: found.start()], text[found.end() :]
        if not (before or after):
            yield {}
        elif delimiter := _delimiter(before, reference, after):
            yield {"delimiter": delimiter, "index": before.count(delimiter)}
        else:
            raise InputError(
                f"no replacement can set {reference} in {where}: "
                "it must be the whole value, or have the same delimiter on both sides"
            )


def _delimiter(before: str, reference: str, after: str) -> str:
    """Return the shortest text at which a split leaves the reference as one part, or ""."""
    for length in range(1, len(reference) + 2):
        delimiter = after[:length] or before[-length:]
        parts = (before + reference + after).split(delimiter)
        if parts[before.count(delimiter)] == reference:
            return delimiter
    return ""


def _add_target(targets: list[Tree], select: Tree, path: str, options: Tree) -> None:
    for target in targets:
        if (target["select"], target.get("options", {})) == (select, options):
            target["fieldPaths"].append(path)
            return
    target = {"select": select, "fieldPaths": [path]}
    targets.append(target | {"options": options} if options else target)
