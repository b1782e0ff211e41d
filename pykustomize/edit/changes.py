"""What each command does to a kustomization. The arguments are as the user typed them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from pykustomize.edit import paths
from pykustomize.edit.file import Fields, KustomizationFile, new_kustomization
from pykustomize.engine.kustomization import BUILD_METADATA
from pykustomize.errors import InputError
from pykustomize.kube.targets import is_dotted_literal
from pykustomize.sources.urls import display_url
from pykustomize.transformers.images import split_image
from pykustomize.yaml.numbers import INT64_MAX

_KEEP = "*"


def set_name_prefix(file: KustomizationFile, prefix: str) -> None:
    file.fields.set("namePrefix", prefix)


def set_name_suffix(file: KustomizationFile, suffix: str) -> None:
    file.fields.set("nameSuffix", suffix)


def set_namespace(file: KustomizationFile, namespace: str) -> None:
    file.fields.set("namespace", namespace)


def set_images(file: KustomizationFile, *images: str) -> None:
    entries = _by_name(_take_in(file, "images", "imageTags"))
    for name, wanted in dict(map(_parse_image, images)).items():
        entry = _entry_named(entries, name)
        for field, value in wanted.items():
            if value != _KEEP:
                entry.set(field, value)
    trees = [entry.tree for entry in entries]
    # kustomize sorts the entries, which makes a difference if two can apply to one image.
    file.fields.set("images", sorted(trees, key=_name_of) if _may_overlap(entries) else trees)


def _parse_image(argument: str) -> tuple[str, dict[str, str]]:
    """image = [name "="] new-name [":" tag] ["@" digest]"""
    name, reference = argument.split("=", 1) if "=" in argument else ("", argument)
    new_name, tag, digest = split_image(reference)
    if new_name == argument:
        raise InputError(f'"{argument}" sets nothing; write NAME:TAG, NAME@DIGEST or NAME=NEW_NAME')
    wanted = {"newName": name and new_name, "newTag": tag, "digest": digest, "tagSuffix": ""}
    return name or new_name, wanted


def _may_overlap(images: list[Fields]) -> bool:
    """One entry may give the name that another selects, and a name may be a pattern."""
    names = {_name_of(image.tree) for image in images}
    return not all(map(is_dotted_literal, names)) or any(
        image.get("newName") in names and image.get("newName") != image.get("name")
        for image in images
    )


def set_replicas(file: KustomizationFile, *replicas: str) -> None:
    entries = _by_name(file.fields.get("replicas") or [])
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
    entries = [*(file.fields.get(field) or []), *(file.fields.get(deprecated) or [])]
    file.fields.set(deprecated, [])
    return entries


def add_annotations(file: KustomizationFile, *pairs: str, force: bool) -> None:
    _add_pairs(file.fields, "commonAnnotations", pairs, force)


def add_labels(
    file: KustomizationFile,
    *pairs: str,
    force: bool,
    without_selector: bool,
    include_templates: bool,
) -> None:
    if not without_selector:
        if include_templates:
            raise InputError("--include-templates needs --without-selector")
        _add_pairs(file.fields, "commonLabels", pairs, force)
        return
    entries = [Fields(tree) for tree in file.fields.get("labels") or []]
    for entry in entries:
        reach = bool(entry.get("includeSelectors")), bool(entry.get("includeTemplates"))
        if reach == (False, include_templates):
            break
    else:
        entry = Fields({"includeTemplates": True} if include_templates else {})
        entries.append(entry)
    _add_pairs(entry, "pairs", pairs, force)
    file.fields.set("labels", [entry.tree for entry in entries])


def _add_pairs(owner: Fields, field: str, pairs: Iterable[str], force: bool) -> None:
    present = owner.get(field) or {}
    added = dict(sorted(dict(map(_parse_pair, pairs)).items()))
    for key in added:
        if key in present and not force:
            raise InputError(f'"{key}" is set already; --force replaces it')
    owner.set(field, present | added)


def _parse_pair(pair: str) -> tuple[str, str]:
    """pair = key [":" (value | '"' value '"')]"""
    if pair.startswith(":"):
        raise InputError("a label or annotation has no key; write KEY:VALUE")
    key, _, value = pair.partition(":")
    is_quoted = len(value) > 1 and value[0] == value[-1] == '"'
    return key, value[1:-1] if is_quoted else value


def add_resources(file: KustomizationFile, *patterns: str, no_verify: bool) -> None:
    found = list(patterns) if no_verify else paths.expand(patterns)
    _add_paths(file, "resources", _take_in(file, "resources", "bases"), found)


def add_components(file: KustomizationFile, *patterns: str) -> None:
    _add_paths(file, "components", [*(file.fields.get("components") or [])], paths.expand(patterns))


def _add_paths(file: KustomizationFile, field: str, listed: list[str], found: list[str]) -> None:
    for path in found:
        if path in listed:
            file.warnings.append(f"{display_url(path)} is in {field} already")
        elif path != file.name:
            listed.append(path)
    file.fields.set(field, listed)


def remove_resources(file: KustomizationFile, *patterns: str) -> None:
    for pattern in patterns:
        matches = paths.matcher(pattern)
        for field in "resources", "bases":
            if listed := file.fields.get(field):
                file.fields.set(field, [path for path in listed if not matches(path or "")])


def add_build_metadata(file: KustomizationFile, options: str) -> None:
    for option in _parse_build_metadata(options):
        listed = file.fields.get("buildMetadata") or []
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
    file = new_kustomization()
    found = paths.expand(_split_list(resources))
    if autodetect:
        found += paths.detect_resources(recursive)
    file.fields.set("resources", list(dict.fromkeys(found)))
    set_name_prefix(file, nameprefix)
    set_name_suffix(file, namesuffix)
    set_namespace(file, namespace)
    _add_pairs(file.fields, "commonLabels", _split_list(labels), force=False)
    _add_pairs(file.fields, "commonAnnotations", _split_list(annotations), force=False)
    file.save()


def _split_list(text: str) -> list[str]:
    return text.split(",") if text else []
