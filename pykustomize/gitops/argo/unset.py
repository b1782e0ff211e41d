"""Notices parameters that an ApplicationSet's template prints and its generators do not give."""

import re
from collections.abc import Iterable, Iterator

from pykustomize.base.reports import Mistake
from pykustomize.base.trees import KeyPath, walk
from pykustomize.gitops.argo.templates import pieces_of
from pykustomize.gitops.rules import UNSET_VARIABLE
from pykustomize.kube.resource import Resource

# What Go prints for a missing key, by itself and through printf.
_NO_VALUE = ("<no value>", "%!s(<nil>)")
_PARAMETER = re.compile(r"(?!(?:end|else)\Z)\.?[A-Za-z_][-\w./[\]]{0,200}")
_FROM_GENERATORS = ("values.", "metadata.labels.", "metadata.annotations.", "path.", "path[")
# These fields often hold templates for Helm, Grafana, Argo Workflows and the like.
_PASSED_ON = {"values", "valuesObject", "parameters", "patch", "env"}


def find_unset(
    owner: Resource, applications: Iterable[Resource], keys: set[str], is_go: bool
) -> Iterator[Mistake]:
    """Yield one mistake for each field, for all the Applications. `keys` are those of any row."""
    folded_keys = set(map(_folded, keys))
    seen: set[KeyPath] = set()
    for application in applications:
        for path, text in walk(application.body):
            if not isinstance(text, str) or path in seen:
                continue
            left = _no_value_in(text) if is_go else _tag_in(text, path, folded_keys)
            if left:
                seen.add(path)
                yield _mistake(owner, application, path, left)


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


def _mistake(owner: Resource, application: Resource, path: KeyPath, left: str) -> Mistake:
    message = f"no generator sets a parameter that is used here, so {application.id} gets {left}"
    if left in _NO_VALUE:
        advice = "correct the name, or give a `default`; missingkey=error names the parameter"
    elif left.startswith("{{."):
        advice = "take out the dot, or set `goTemplate: true`"
    else:
        advice = "correct the name, or give the parameter in every row"
    return Mistake(UNSET_VARIABLE, str(owner.id), application.place.child(*path), message, advice)
