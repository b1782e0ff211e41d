"""Hides what must not be printed: a Secret's data, and private keys anywhere."""

from __future__ import annotations

import base64
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from pykustomize.base.trees import KeyPath, value_at
from pykustomize.kube.fields import texts_in
from pykustomize.kube.resource import Resource

MASK = "(hidden)"

# A shorter text, such as `admin`, is too likely to stand elsewhere by chance.
_SHORTEST_COPY = 8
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
_PEM_KEY = rf"-----BEGIN {_KEY_MARK}.*?(?:-----END {_KEY_MARK}|\Z)"
_AGE_KEY = r"AGE-SECRET-KEY-[A-Z0-9-]{59,}"
_PRIVATE_KEY = re.compile(f"{_PEM_KEY}|{_AGE_KEY}", re.DOTALL)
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


def is_secret_data(tree: Any, path: KeyPath) -> bool:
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
    """Put MASK in place of each PEM or age private key, and of the base64 that holds one."""
    text = _PRIVATE_KEY.sub(MASK, text)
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


class SecretTexts:
    """The values of the Secrets among some resources, to be hidden wherever they were copied to."""

    def __init__(self, resources: Iterable[Resource]) -> None:
        given = list(resources)
        names = "\n".join(f"{each.id.name}.{each.id.namespace}" for each in given)
        secrets = (text for each in given if each.id.kind == "Secret" for text in _data(each))
        # A Secret often holds the name of a host or a database too, which is in plain view anyway.
        hidden = {text for text in secrets if len(text) >= _SHORTEST_COPY and text not in names}
        self._texts = sorted(hidden, key=len, reverse=True)

    def hidden_in(self, text: str) -> str:
        for secret in self._texts:
            text = text.replace(secret, MASK)
        return text


def _data(secret: Resource) -> Iterator[str]:
    """Yield each value of a Secret, as it is and in base64."""
    for text in texts_in(secret.body.get("stringData")).values():
        yield from (text.strip(), base64.b64encode(text.encode(errors="replace")).decode())
    for text in texts_in(secret.body.get("data")).values():
        yield text
        with suppress(ValueError):
            yield base64.b64decode(text).decode().strip()
