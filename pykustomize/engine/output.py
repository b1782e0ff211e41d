"""`--output`: one file, or a file for each resource in a folder that exists."""

from __future__ import annotations

import os

from pykustomize.errors import InputError
from pykustomize.kube.resource import NO_SCOPE, Resource, to_yaml
from pykustomize.sources.output import write_atomically
from pykustomize.sources.paths import system_path

_UNSAFE_CHARACTERS = str.maketrans(dict.fromkeys([*"/\\", *map(chr, range(32))], "_"))
_UNSAFE_ON_WINDOWS = str.maketrans(dict.fromkeys('<>:"|?*', "_"))


def write_output(resources: list[Resource], path: str) -> None:
    """Nothing is written until all the text is ready."""
    path = system_path(path)
    if not os.path.isdir(path):
        if not os.path.basename(path):
            raise InputError("there is no such folder to write into; make it first", path)
        write_atomically(path, to_yaml(resources).encode())
        return
    texts = {name: to_yaml([resource]) for name, resource in _by_file_name(resources).items()}
    for name, text in texts.items():
        write_atomically(os.path.join(path, system_path(name)), text.encode(), follow_link=False)


def _by_file_name(resources: list[Resource]) -> dict[str, Resource]:
    several_namespaces = len({resource.key.namespace for resource in resources} - {NO_SCOPE}) > 1
    named: dict[str, Resource] = {}
    for resource in resources:
        group, version, kind, name, namespace = resource.key
        prefix = namespace if several_namespaces and namespace != NO_SCOPE else ""
        stem = "_".join(filter(None, (prefix, group, version, kind, name))).lower()
        stem = stem.translate(_UNSAFE_CHARACTERS)
        if os.name == "nt":
            stem = stem.translate(_UNSAFE_ON_WINDOWS)
        other = named.setdefault(f"{stem}.yaml", resource)
        if other is not resource:
            raise resource.error(f"{resource.id} and {other.id} would both go to {stem}.yaml")
    return named
