"""Roots that a controller patches on their way to the cluster, so that a build is not the end."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from pykustomize.base.trees import items_at, mapping_at
from pykustomize.kube.resource import Resource
from pykustomize.yaml import text_at


class LaterPatch(NamedTuple):
    """A patch of the objects at or below a path in the repository. An empty `kind` is any."""

    path: str
    kind: str

    def may_change(self, folder: str, kind: str) -> bool:
        pattern = re.sub(r"\$\{[^}]*\}", "*", posixpath.normpath(f"/{self.path}").strip("/"))
        is_below = fnmatchcase(f"{folder.replace(os.sep, '/')}/", f"*/{pattern}/*") or not pattern
        return is_below and self.kind in ("", kind)


def later_patches(resources: Iterable[Resource]) -> Iterator[LaterPatch]:
    for resource in resources:
        spec, owner = mapping_at(resource.body, "spec"), (resource.id.group, resource.id.kind)
        if owner == ("kustomize.toolkit.fluxcd.io", "Kustomization"):
            yield from _patches(text_at(spec, "path"), spec)
        elif owner == ("argoproj.io", "Application"):
            sources = [mapping_at(spec, "source"), *(each for _, each in items_at(spec, "sources"))]
            for source in sources:
                yield from _patches(text_at(source, "path"), mapping_at(source, "kustomize"))


def _patches(path: str, holder: object) -> Iterator[LaterPatch]:
    for _, patch in items_at(holder, "patches"):
        # A patch of a Kustomization may hand it patches for other kinds.
        named = re.findall(r"\bkind\"?: *\"?(\w+)", text_at(patch, "patch"))
        kinds = {text_at(patch, "target", "kind"), *named} - {""}
        yield from (LaterPatch(path, kind) for kind in kinds or [""])
