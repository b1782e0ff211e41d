"""Hides what must not be printed: a Secret's data, and private keys anywhere."""

from __future__ import annotations

import base64
import re
from typing import Any

from pykustomize.compare import Indexes, value_at

MASK = "(hidden)"

_COPIES_OF_AN_OBJECT = (
    "kubectl.kubernetes.io/last-applied-configuration",
    "kapp.k14s.io/original",
    "kapp.k14s.io/original-diff",
    "objectset.rio.cattle.io/applied",
    "banzaicloud.com/last-applied",
)
SECRET_PATHS: list[tuple[str, ...]] = [
    *((key,) for key in ("data", "stringData", "binaryData")),
    *(("metadata", "annotations", key) for key in _COPIES_OF_AN_OBJECT),
]
_KEY_MARK = r"[A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)?-----"
_PEM_KEY = re.compile(rf"-----BEGIN {_KEY_MARK}.*?(?:-----END {_KEY_MARK}|\Z)", re.DOTALL)
_LINE_BREAKS = re.compile(r"(?:\s|\\[rn])+")
_BASE64 = re.compile(rf"[\w+/-]{{32,}}(?:{_LINE_BREAKS.pattern}[\w+/-]{{16,}})*={{0,2}}", re.ASCII)


def masked(tree: Any) -> Any:
    """Return a copy of a plain tree, of the same shape, with MASK for each secret in it."""
    if isinstance(tree, str):
        return without_private_keys(tree)
    if type(tree) is list:
        return [masked(item) for item in tree]
    if type(tree) is not dict:
        return tree
    copy = {key: masked(value) for key, value in tree.items()}
    if tree.get("kind") == "Secret":
        for *above, key in SECRET_PATHS:
            holder = value_at(copy, tuple(above))
            if type(holder) is dict and key in holder:
                holder[key] = all_hidden(holder[key])
    return copy


def is_secret_data(tree: Any, path: Indexes) -> bool:
    """Say whether a path leads to, or into, the data of a Secret that is anywhere in a tree."""
    return any(
        path[depth : depth + len(each)] == each
        and value_at(tree, (*path[:depth], "kind")) == "Secret"
        for each in SECRET_PATHS
        if each[-1] in path
        for depth in range(len(path))
    )


def all_hidden(tree: Any) -> Any:
    """Return a copy of a tree with MASK for every scalar but null."""
    if type(tree) is dict:
        return {key: all_hidden(value) for key, value in tree.items()}
    if type(tree) is list:
        return [all_hidden(item) for item in tree]
    return None if tree is None else MASK


def without_private_keys(text: str) -> str:
    """Put MASK in place of each PEM private key, and of each run of base64 that holds one."""
    text = _PEM_KEY.sub(MASK, text)
    return _BASE64.sub(lambda run: MASK if _encodes_private_key(run[0]) else run[0], text)


def _encodes_private_key(run: str) -> bool:
    digits = _LINE_BREAKS.sub("", run).rstrip("=")
    # Letters in front of the base64 may have joined the run, so try each alignment.
    for start in range(4):
        whole_groups = digits[start : len(digits) - (len(digits) - start) % 4]
        decoded = base64.urlsafe_b64decode(whole_groups).decode("latin-1")
        if without_private_keys(decoded) != decoded:
            return True
    return False
