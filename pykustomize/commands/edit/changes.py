"""The commands that set a field or change a plain list. Arguments are as the user typed them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from pykustomize.commands.edit import paths
from pykustomize.commands.edit.file import Fields, KustomizationFile, new_kustomization
from pykustomize.commands.edit.pairs import add_pairs
from pykustomize.errors import InputError
from pykustomize.kube.dotted import is_dotted_literal
from pykustomize.kustomize.image_argument import parse_image
from pykustomize.kustomize.kustomization import BUILD_METADATA
from pykustomize.sources.urls import display_url
from pykustomize.yaml.numbers import INT64_MAX


def set_name_prefix(file: KustomizationFile, prefix: str) -> None:
    file.fields.set("namePrefix", prefix)


def set_name_suffix(file: KustomizationFile, suffix: str) -> None:
    file.fields.set("nameSuffix", suffix)


def set_namespace(file: KustomizationFile, namespace: str) -> None:
    file.fields.set("namespace", namespace)


def set_images(file: KustomizationFile, *images: str) -> None:
    entries = _by_name(_take_in(file, "images", "imageTags"))
    for name, wanted in dict(map(parse_image, images)).items():
        entry = _entry_named(entries, name)
        for field, value in wanted.items():
            entry.set(field, value)
    trees = [entry.tree for entry in entries]
    # kustomize sorts the entries, which makes a difference if two can apply to one image.
    file.fields.set("images", sorted(trees, key=_name_of) if _may_overlap(entries) else trees)


def _may_overlap(images: list[Fields]) -> bool:
    """One entry may give the name that another selects, and a name may be a pattern."""
    names = {_name_of(image.tree) for image in images}
    return not all(map(is_dotted_literal, names)) or any(
        image.get("newName") in names and image.get("newName") != image.get("name")
        for image in images
    )


def set_replicas(file: KustomizationFile, *replicas: str) -> None:
    entries = _by_name(file.fields.items("replicas"))
    for argument in replicas:
        match = re.fullmatch(r"([^=]*)=([+-]?[0-9]{1,19})", argument)
        if match is None or abs(int(match[2])) > INT64_MAX:
            raise InputError(f'"{argument}" is not NAME=COUNT, as in web=3')
        _entry_named(entries, match[1]).set("count", int(match[2]))
    file.fields.set("replicas", [entry.tree for entry in entries])


def _name_of(entry: dict[str, Any] | None) -> str:
    return Fields(entry).get("name") or ""


def _by_name(trees: list[Any]) -> list[Fields]:
    """Of several entries with one name, kustomize's edit keeps the first."""
    entries: dict[str, Fields] = {}
    for tree in trees:
        entries.setdefault(_name_of(tree), Fields(tree))
    return list(entries.values())


def _entry_named(entries: list[Fields], name: str) -> Fields:
    """Find or add an entry. A list that is sorted, as kustomize leaves it, stays so."""
    names = [_name_of(entry.tree) for entry in entries]
    if name not in names:
        names = sorted([*names, name]) if names == sorted(names) else [*names, name]
        entries.insert(names.index(name), Fields({"name": name}))
    return entries[names.index(name)]


def _take_in(file: KustomizationFile, field: str, deprecated: str) -> list[Any]:
    """Return a list with the entries of its deprecated twin, which follow it in a build."""
    entries = file.fields.items(field) + file.fields.items(deprecated)
    file.fields.set(deprecated, [])
    return entries


def add_resources(file: KustomizationFile, *patterns: str, no_verify: bool) -> None:
    found = list(patterns) if no_verify else paths.expand(patterns)
    file.fields.set("resources", _take_in(file, "resources", "bases"))
    _add_paths(file, "resources", found)


def add_bases(file: KustomizationFile, folders: str) -> None:
    resources = _take_in(file, "resources", "bases")
    for folder in folders.split(","):
        if not paths.exists(folder):
            raise InputError(f'"{display_url(folder)}" does not exist')
        if folder in resources:
            raise InputError(f"{folder} is in resources already")
        resources.append(folder)
    file.fields.set("resources", resources)


def add_components(file: KustomizationFile, *patterns: str) -> None:
    _add_paths(file, "components", paths.expand(patterns))


def add_generators(file: KustomizationFile, *patterns: str) -> None:
    _add_paths(file, "generators", paths.expand_or_warn(patterns, file.warnings))


def add_transformers(file: KustomizationFile, *patterns: str) -> None:
    _add_paths(file, "transformers", paths.expand_or_warn(patterns, file.warnings))


def _add_paths(file: KustomizationFile, field: str, found: list[str]) -> None:
    listed = file.fields.items(field)
    for path in found:
        if path in listed:
            file.warnings.append(f"{display_url(path)} is in {field} already")
        elif path != file.name:
            listed.append(path)
    file.fields.set(field, listed)


def remove_resources(file: KustomizationFile, *patterns: str) -> None:
    _remove_paths(file, "resources", patterns)
    _remove_paths(file, "bases", patterns)


def remove_transformers(file: KustomizationFile, *patterns: str) -> None:
    _remove_paths(file, "transformers", patterns)


def _remove_paths(file: KustomizationFile, field: str, patterns: Iterable[str]) -> None:
    for matches in map(paths.matcher, patterns):
        if listed := file.fields.get(field):
            file.fields.set(field, [path for path in listed if not matches(path or "")])


def set_build_metadata(file: KustomizationFile, options: str) -> None:
    file.fields.set("buildMetadata", _parse_build_metadata(options))


def add_build_metadata(file: KustomizationFile, options: str) -> None:
    for option in _parse_build_metadata(options):
        listed = file.fields.items("buildMetadata")
        if option in listed:
            raise InputError(f"{option} is in buildMetadata already")
        file.fields.set("buildMetadata", [*listed, option])


def remove_build_metadata(file: KustomizationFile, options: str) -> None:
    unwanted = _parse_build_metadata(options)
    if listed := file.fields.get("buildMetadata"):
        file.fields.set("buildMetadata", [option for option in listed if option not in unwanted])


def _parse_build_metadata(options: str) -> list[str]:
    for option in options.split(","):
        if option not in BUILD_METADATA:
            raise InputError(f'"{option}" is not one of {", ".join(BUILD_METADATA)}')
    return options.split(",")


def create(
    *,
    resources: str,
    autodetect: bool,
    recursive: bool,
    nameprefix: str,
    namesuffix: str,
    namespace: str,
    labels: str,
    annotations: str,
) -> None:
    with new_kustomization() as file:
        found = paths.expand(_split_list(resources))
        if autodetect:
            found += paths.detect_resources(recursive)
        file.fields.set("resources", list(dict.fromkeys(found)))
        set_name_prefix(file, nameprefix)
        set_name_suffix(file, namesuffix)
        set_namespace(file, namespace)
        add_pairs(file.fields, "commonLabels", _split_list(labels), force=False)
        add_pairs(file.fields, "commonAnnotations", _split_list(annotations), force=False)
        file.save()


def _split_list(text: str) -> list[str]:
    return text.split(",") if text else []
