"""Notices parameters that an ApplicationSet's template prints and its generators do not give."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pykustomize.base.reports import Mistake
from pykustomize.base.trees import KeyPath, value_at, walk
from pykustomize.base.wording import few_of
from pykustomize.gitops.argo.templates import Row, pieces_of
from pykustomize.gitops.rules import UNSET_VARIABLE
from pykustomize.kube.fields import Tree
from pykustomize.kube.resource import Resource

# What Go prints for a missing key, by itself and through printf.
_NO_VALUE = ("<no value>", "%!s(<nil>)")
_GO_PARAMETER = re.compile(r"(?<![^\s(|$-])(?:\.\w+)+")
_COPES_WITH_NO_VALUE = re.compile(r"\b(?:if|with|range|default|coalesce|or)\b")
_PARAMETER = re.compile(r"(?!(?:end|else)\Z)\.?[A-Za-z_][-\w./[\]]{0,200}")
_FROM_GENERATORS = ("values.", "metadata.labels.", "metadata.annotations.", "path.", "path[")
# These fields often hold templates for Helm, Grafana, Argo Workflows and the like.
_PASSED_ON = {"values", "valuesObject", "parameters", "patch", "env"}


class GeneratedApplication(NamedTuple):
    """An Application, and what it was made from. `patch` is the text of `templatePatch`."""

    application: Resource
    row: Row
    template: Tree
    patch: str


def find_unset(
    owner: Resource, generated: Sequence[GeneratedApplication], is_go: bool
) -> Iterator[Mistake]:
    """Yield one mistake for each field, for all the Applications."""
    folded_keys = {_folded(key) for each in generated for key in each.row}
    seen: set[KeyPath] = set()
    for each in generated:
        for path, text in walk(each.application.body):
            if not isinstance(text, str) or path in seen:
                continue
            if left := _no_value_in(text) if is_go else _tag_in(text, path, folded_keys):
                seen.add(path)
                yield _mistake(owner, each, path, left)


def _no_value_in(text: str) -> str:
    return next((mark for mark in _NO_VALUE if mark in text), "")


def _tag_in(text: str, path: KeyPath, folded_keys: set[str]) -> str:
    keys = (key for _, key in pieces_of(text) if _PARAMETER.fullmatch(key))
    return next(("{{" + key + "}}" for key in keys if _is_ours(key, path, folded_keys)), "")


def _is_ours(key: str, path: KeyPath, folded_keys: set[str]) -> bool:
    """Say whether a tag is meant for the generators, and not for another program."""
    if not _PASSED_ON.isdisjoint(path):
        return _folded(key) in folded_keys or key.startswith(_FROM_GENERATORS)
    return not key.startswith(".") or _folded(key[1:]) in folded_keys


def _folded(key: str) -> str:
    """`clusterName` and `cluster_name` are easily mixed up."""
    return key.lower().replace("_", "").replace("-", "")


def _mistake(owner: Resource, generated: GeneratedApplication, path: KeyPath, left: str) -> Mistake:
    application, row, template, patch = generated
    name = None
    if left in _NO_VALUE:
        name = _lacking(value_at(template, path), row) or _lacking(patch, row)
        advice = "correct the name, or give a `default`"
    elif left.startswith("{{."):
        advice = "take out the dot, or set `goTemplate: true`"
    else:
        advice = "correct the name, or give the parameter in every row"
    unset = name or "a parameter that is used here"
    message = f"no generator sets {unset}, so {application.id} gets {left}"
    return Mistake(UNSET_VARIABLE, str(owner.id), application.place.child(*path), message, advice)


def _lacking(template: Any, row: Row) -> str:
    """Name the parameters, such as `.values.tier`, that a Go template prints and a row lacks."""
    tags = (tag for _, tag in pieces_of(str(template)) if not _COPES_WITH_NO_VALUE.search(tag))
    names = dict.fromkeys(name for tag in tags for name in _GO_PARAMETER.findall(tag))
    return few_of([name for name in names if not _has(row, name)])


def _has(node: Any, name: str) -> bool:
    for key in name.split(".")[1:]:
        node = node.get(key) if isinstance(node, dict) else None
    return node is not None
