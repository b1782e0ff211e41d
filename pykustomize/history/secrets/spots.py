"""Finds the secrets in a tree by where they stand, also in YAML or JSON that is held as text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from pykustomize import yaml
from pykustomize.base.field_paths import read_pointer
from pykustomize.base.trees import KeyPath, is_leaf, value_at
from pykustomize.errors import BuildError
from pykustomize.history.masking import Span, TextSearch
from pykustomize.history.secrets import looks
from pykustomize.history.secrets.names import is_named_secret

_COPIES_OF_AN_OBJECT = (
    "kubectl.kubernetes.io/last-applied-configuration",
    "kapp.k14s.io/original",
    "kapp.k14s.io/original-diff",
    "objectset.rio.cattle.io/applied",
    "banzaicloud.com/last-applied",
)
_DATA_OF_A_SECRET = {
    ("data",),
    ("binaryData",),
    *(("metadata", "annotations", key) for key in _COPIES_OF_AN_OBJECT),
}
_FLAG = re.compile(r"--?[A-Za-z][\w.-]*")
_REMEMBERED_TEXTS = 1024


class Spot(NamedTuple):
    """A node of a tree, with what the way to it says of it."""

    node: Any
    name: str = ""
    """Its key or, for the value of a variable, a flag or a patch, the name that it is given."""
    holder: str = ""
    """The name above that."""
    in_secret: tuple[str, ...] | None = None
    """Within a Secret, or a patch for one, the keys from its top."""
    is_data: bool = False
    """Whether it is a Secret's data, or a part of that."""

    @property
    def is_secret(self) -> bool:
        """Whether all of it is secret."""
        if self.is_data or self.node is None or isinstance(self.node, dict | list):
            return self.is_data
        return is_named_secret(self.holder, self.name, yaml.text_of(self.node))

    def at(self, path: KeyPath) -> Spot:
        spot = self
        for step in path:
            spot = spot.below(step)
        return spot

    def below(self, step: str | int) -> Spot:
        parent, node = self.node, value_at(self.node, (step,), None)
        if self.is_data:
            return Spot(node, is_data=True)
        if isinstance(step, int):
            flag = value_at(parent, (step - 1,))
            is_argument = isinstance(flag, str) and _FLAG.fullmatch(flag) and str(node)[:2] != "--"
            return Spot(node, flag) if is_argument else self._replace(node=node)
        if type(parent) is not dict:
            return self._named(node, step)
        if step == "value" and "op" in parent:
            spot = self
            for key in read_pointer(yaml.text_at(parent, "path")):
                spot = spot._named(node, key)
            return spot._replace(node=node)
        label = step == "value" and (yaml.text_at(parent, "name") or yaml.text_at(parent, "key"))
        if label:  # a variable, or a parameter such as `auth.password`
            above, _, name = label.rpartition(".")
            return Spot(node, name, above.rpartition(".")[2])
        if step == "patch" and "target" in parent:
            return Spot(node, in_secret=() if _may_select_secret(parent["target"]) else None)
        if step == "secretKey" and "remoteRef" in parent:  # an ExternalSecret names its key so
            return Spot(node)
        if parent.get("kind") == "Secret":
            return self._replace(in_secret=())._named(node, step)
        return self._named(node, step)

    def _named(self, node: Any, key: str) -> Spot:
        keys = None if self.in_secret is None else (*self.in_secret, key)
        is_data = self.is_data or key == "stringData" or keys in _DATA_OF_A_SECRET
        return Spot(node, key, self.name, keys, is_data)

    def leaves(self, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Spot]]:
        if is_leaf(self.node):
            yield path, self
            return
        for step in self.node if isinstance(self.node, dict) else range(len(self.node)):
            yield from self.below(step).leaves((*path, step))

    def secret_parts(self) -> Iterator[str]:
        """Yield each secret at or below it."""
        for _, leaf in self.leaves():
            if leaf.is_secret and leaf.node not in (None, {}, []):
                yield yaml.text_of(leaf.node)
            elif isinstance(leaf.node, str):
                yield from (leaf.node[start:end] for start, end in leaf.spans())

    def spans(self) -> tuple[Span, ...]:
        """Return the secret parts of a text."""
        return spans_in(self.node, self.in_secret == ())


def _may_select_secret(target: Any) -> bool:
    kind = yaml.text_at(target, "kind")
    return not kind.isalnum() or kind == "Secret"  # It may be empty, or a pattern.


@lru_cache(_REMEMBERED_TEXTS)
def spans_in(text: str, patches_secret: bool = False) -> tuple[Span, ...]:
    spans = [*looks.private_keys(text), *looks.logins(text), *looks.in_base64(text, spans_in)]
    if patches_secret or "stringData" in text or looks.may_name_secret(text):
        spans += looks.named_values(text)
        if ":" in text and ("\n" in text or text.lstrip().startswith(("{", "[", "- "))):
            spans += _in_documents(text, patches_secret)
    return tuple(spans)


def _in_documents(text: str, patches_secret: bool) -> list[Span]:
    """Read a text as YAML. If one of its secrets cannot be found in it again, all is secret."""
    try:
        documents = yaml.read_documents(text, yaml.RESOURCE, on_repeated_key=yaml.last_wins)
    except BuildError:
        return [(0, len(text))] if patches_secret else list(looks.blocks_in_template(text))
    trees = (each.value for each in documents if not is_leaf(each.value))
    spots = (Spot(tree, in_secret=() if patches_secret else None) for tree in trees)
    parts = {part.strip() for spot in spots for part in spot.secret_parts()} - {""}
    matches = list(TextSearch(parts).matches(text))
    is_whole = parts == {part for part, _ in matches}
    return [span for _, span in matches] if is_whole else [(0, len(text))]
