"""`--output`: one file, or a folder with a file for each resource or each followed object."""

from __future__ import annotations

import os
from itertools import chain, count

from pykustomize.errors import InputError
from pykustomize.kube.resource import NO_SCOPE, Resource, to_yaml
from pykustomize.kustomize.run import Built
from pykustomize.sources.files.output import write_atomically, write_below
from pykustomize.sources.files.paths import system_path

OWN_FILE = "manifests.yaml"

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


def write_followed(built: Built, path: str) -> None:
    """A path that is not there yet is made a folder, unless it has a suffix such as `.yaml`."""
    path = system_path(path)
    is_folder = os.path.isdir(path) if os.path.exists(path) else not os.path.splitext(path)[1]
    if not is_folder:
        write_output(built.resources, path)
        return
    for name, text in texts_by_file(built).items():
        write_below(path, name, text.encode())


def texts_by_file(built: Built) -> dict[str, str]:
    """Return the text of the target's own objects, and of each followed object's, by file name."""
    texts = {OWN_FILE: to_yaml(built.own_resources)}
    for part in built.parts:
        owner = part.owner.id
        stem = _stem(owner.kind, owner.namespace, owner.name)
        # Two clusters may each have an object of this name.
        names = chain([f"{stem}.yaml"], (f"{stem}_{number}.yaml" for number in count(2)))
        texts[next(name for name in names if name not in texts)] = to_yaml(part.resources)
    return texts


def _stem(*words: str) -> str:
    stem = "_".join(filter(None, words)).lower().translate(_UNSAFE_CHARACTERS)
    return stem.translate(_UNSAFE_ON_WINDOWS) if os.name == "nt" else stem


def _by_file_name(resources: list[Resource]) -> dict[str, Resource]:
    several_namespaces = len({resource.key.namespace for resource in resources} - {NO_SCOPE}) > 1
    named: dict[str, Resource] = {}
    for resource in resources:
        group, version, kind, name, namespace = resource.key
        prefix = namespace if several_namespaces and namespace != NO_SCOPE else ""
        stem = _stem(prefix, group, version, kind, name)
        other = named.setdefault(f"{stem}.yaml", resource)
        if other is not resource:
            raise resource.error(f"{resource.id} and {other.id} would both go to {stem}.yaml")
    return named
