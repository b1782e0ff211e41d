"""Divides output: into files, by resource or by followed object, or into a stream of roots."""

from __future__ import annotations

import os
from collections.abc import Mapping
from itertools import chain, count

from pykustomize.kube.resource import NO_SCOPE, Resource, to_yaml
from pykustomize.kustomize.run import Built
from pykustomize.yaml import Writer

OWN_FILE = "manifests.yaml"

_UNSAFE_CHARACTERS = str.maketrans(dict.fromkeys([*"/\\", *map(chr, range(32))], "_"))
_UNSAFE_ON_WINDOWS = str.maketrans(dict.fromkeys('<>:"|?*', "_"))


def joined(texts: Mapping[str, str]) -> str:
    """Return the texts of several roots as one stream, with a comment that names each."""
    return "".join(f"---\n# Root: {_one_line(name)}\n{text}" for name, text in texts.items())


def _one_line(name: str) -> str:
    """A line break in a folder's name must not end the comment."""
    return name if name.isprintable() else ascii(name)


def texts_by_file(built: Built, writer: Writer | None = None) -> dict[str, str]:
    """Return the text of the target's own objects, and of each followed object's, by file name."""
    texts = {OWN_FILE: to_yaml(built.own_resources, writer)}
    for part in built.parts:
        owner = part.owner.id
        stem = _stem(owner.kind, owner.namespace, owner.name)
        # Two clusters may each have an object of this name.
        names = chain([f"{stem}.yaml"], (f"{stem}_{number}.yaml" for number in count(2)))
        texts[next(name for name in names if name not in texts)] = to_yaml(part.resources, writer)
    return texts


def _stem(*words: str) -> str:
    stem = "_".join(filter(None, words)).lower().translate(_UNSAFE_CHARACTERS)
    return stem.translate(_UNSAFE_ON_WINDOWS) if os.name == "nt" else stem


def texts_by_resource(resources: list[Resource]) -> dict[str, str]:
    several_namespaces = len({resource.key.namespace for resource in resources} - {NO_SCOPE}) > 1
    named: dict[str, Resource] = {}
    for resource in resources:
        group, version, kind, name, namespace = resource.key
        prefix = namespace if several_namespaces and namespace != NO_SCOPE else ""
        stem = _stem(prefix, group, version, kind, name)
        other = named.setdefault(f"{stem}.yaml", resource)
        if other is not resource:
            raise resource.error(f"{resource.id} and {other.id} would both go to {stem}.yaml")
    return {name: to_yaml([resource]) for name, resource in named.items()}
