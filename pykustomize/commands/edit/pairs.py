"""The commands that change labels and annotations."""

from __future__ import annotations

import re
from collections.abc import Iterable

from pykustomize.commands.edit.file import Fields, KustomizationFile
from pykustomize.errors import InputError

_ANNOTATION_KEY = (
    r"([a-zA-Z]([-a-zA-Z0-9.]{0,251}[a-zA-Z0-9])?/)?[a-zA-Z0-9]([-a-zA-Z0-9_.]{0,61}[a-zA-Z0-9])?"
)


def add_annotations(file: KustomizationFile, *pairs: str, force: bool) -> None:
    add_pairs(file.fields, "commonAnnotations", pairs, force)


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
        add_pairs(file.fields, "commonLabels", pairs, force)
        return
    entries = [Fields(tree) for tree in file.fields.items("labels")]
    for entry in entries:
        reach = bool(entry.get("includeSelectors")), bool(entry.get("includeTemplates"))
        if reach == (False, include_templates):
            break
    else:
        entry = Fields({"includeTemplates": True} if include_templates else {})
        entries.append(entry)
    add_pairs(entry, "pairs", pairs, force)
    file.fields.set("labels", [entry.tree for entry in entries])


def add_pairs(owner: Fields, field: str, pairs: Iterable[str], force: bool) -> None:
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


def set_annotations(file: KustomizationFile, *pairs: str) -> None:
    """kustomize checks the keys in this command alone."""
    for key, _ in map(_parse_pair, pairs):
        if not re.fullmatch(_ANNOTATION_KEY, key):
            raise InputError(f'"{key}" is not a valid annotation key, such as example.com/owner')
    add_annotations(file, *pairs, force=True)


def set_labels(file: KustomizationFile, *pairs: str) -> None:
    add_pairs(file.fields, "commonLabels", pairs, force=True)


def remove_annotations(file: KustomizationFile, keys: str, ignore_non_existence: bool) -> None:
    _remove_pairs(file.fields, "commonAnnotations", keys, ignore_non_existence)


def remove_labels(file: KustomizationFile, keys: str, ignore_non_existence: bool) -> None:
    _remove_pairs(file.fields, "commonLabels", keys, ignore_non_existence)


def _remove_pairs(owner: Fields, field: str, keys: str, may_be_absent: bool) -> None:
    remaining = dict(owner.get(field) or {})
    for key in keys.split(","):
        if not key:
            raise InputError("a key is empty; write KEY or KEY,KEY")
        if key in remaining:
            del remaining[key]
            owner.set(field, remaining.copy())
        elif not may_be_absent:
            raise InputError(f'"{key}" is not in {field}; --ignore-non-existence allows that')
